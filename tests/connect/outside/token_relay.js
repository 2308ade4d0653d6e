// node token_relay.js URL: passes requests on with the token added, since the conformance suite cannot send one.
import { createServer, request } from "node:http";

const relay = createServer((incoming, outgoing) => {
  const headers = [...incoming.rawHeaders, "Authorization", `Bearer ${process.env.TOKEN}`];
  const onward = request(process.argv[2], { method: incoming.method, headers, agent: false }, answer => {
    outgoing.writeHead(answer.statusCode, answer.rawHeaders).flushHeaders();
    answer.pipe(outgoing);
  });
  incoming.pipe(onward).on("error", () => outgoing.destroy());
  outgoing.on("close", () => onward.destroy());
});
relay.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${relay.address().port}/mcp`));
