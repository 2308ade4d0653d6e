"""An agent command that answers by the stand-in's rules. Named `claude` or `codex`, it speaks as that program does.

It writes what it was given to the folder $FAKE_AGENT_LOG, and says $FAKE_AGENT_SAYS instead while that file exists.
"""

import base64
import json
import os
import random
import subprocess
import sys
import tomllib
from pathlib import Path

from designer_rsi.demo.stand_in.api import StandIn
from designer_rsi.demo.stand_in.designer import next_call


def server_entry(name, words):
    if name == "codex":
        settings = tomllib.loads("\n".join(w.removeprefix("--config=") for w in words if w.startswith("--config=")))
        return settings.get("mcp_servers", {}).get("designer-rsi")
    given = words[words.index("--mcp-config") + 1] if "--mcp-config" in words else None
    path = given if name == "claude" else os.environ.get("DESIGNER_RSI_MCP_CONFIG")
    return path and json.loads(Path(path).read_text())["mcpServers"]["designer-rsi"]


def design(prompt, entry):
    with subprocess.Popen([entry["command"], *entry["args"]], stdin=-1, stdout=-1, text=True) as server:

        def ask(method, **params):
            print(
                json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}),
                file=server.stdin,
                flush=True,
            )
            return json.loads(server.stdout.readline())["result"]

        ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "fake", "version": "1"})
        print('{"jsonrpc": "2.0", "method": "notifications/initialized"}', file=server.stdin, flush=True)
        messages = [{"content": prompt}]
        while call := next_call(messages, 0, random.Random()):
            messages.append({"content": [{"tool_use_id": ""} | ask("tools/call", name=call[0], arguments=call[1])]})
    return "Done."


def main(name, words):
    prompt, jpegs = sys.stdin.read(), [path.read_bytes() for path in sorted(Path().glob("*.jpg"))]
    if name == "claude":
        *pictures, text = json.loads(prompt)["message"]["content"]
        prompt, jpegs = text["text"], [base64.b64decode(picture["source"]["data"]) for picture in pictures]
    seen = {"words": words, "prompt": prompt, "files": os.listdir(), "variables": list(os.environ)}  # noqa: PTH208
    Path(os.environ["FAKE_AGENT_LOG"], f"{os.getpid()}.json").write_text(json.dumps(seen))
    if fails := (notice := Path(os.environ["FAKE_AGENT_SAYS"])).exists():
        said = notice.read_text()
    elif entry := server_entry(name, words):
        said = design(prompt, entry)
    else:
        schema = json.JSONDecoder().raw_decode(prompt.partition("with nothing else:\n")[2])[0]
        said = f"```json\n{json.dumps(StandIn().answer(schema, prompt, jpegs))}\n```"
    usage = {"input_tokens": 900, "output_tokens": 100}
    if name == "claude":
        print(json.dumps({"type": "system", "subtype": "init"}))
        said = json.dumps({"type": "result", "subtype": "success", "is_error": fails, "result": said, "usage": usage})
    elif name == "codex" and fails:
        said = json.dumps({"type": "turn.failed", "error": {"message": said}})
    elif name == "codex":
        print(json.dumps({"type": "item.completed", "item": {"type": "agent_message", "text": said}}))
        said = json.dumps({"type": "turn.completed", "usage": usage | {"cached_input_tokens": 500}})
    print(said)
    return fails


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
