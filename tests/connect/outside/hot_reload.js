// node hot_reload.js SKILL_FILE (URL | COMMAND...): edits the skill while connected, and prints what the SDK saw.
import { appendFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import * as types from "@modelcontextprotocol/sdk/types.js";

const [file, command, ...args] = process.argv.slice(2), uri = "skill://poster/SKILL.md";
const requestInit = { headers: { Authorization: `Bearer ${process.env.TOKEN}` } };
const client = new Client({ name: "hot-reload", version: "1" });
const heard = ["PromptListChanged", "ResourceListChanged", "ResourceUpdated"].map(name => new Promise(resolve =>
  client.setNotificationHandler(types[`${name}NotificationSchema`], ({ method }) => resolve(method))));
const read = async () => (await client.readResource({ uri })).contents[0].text;

await client.connect(command.startsWith("http://")
  ? new StreamableHTTPClientTransport(new URL(command), { requestInit })
  : new StdioClientTransport({ command, args, env: process.env }));
await client.subscribeResource({ uri });
const before = await read();
appendFileSync(file, "\nAdded while connected.\n");
console.log(JSON.stringify({ heard: await Promise.all(heard), added: (await read()).slice(before.length).trim() }));
await client.close();
