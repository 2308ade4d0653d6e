"""What the examples share: a real MCP client on a real server. Run one as `python examples/NAME.py FOLDER`."""

import asyncio
import base64
import json
import sys
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

from mcp import Client, StdioServerParameters


class Designer:
    """`await designer.batch(...)` calls that tool. Each picture in a reply is saved in the workspace."""

    def __init__(self, client, folder):
        self.client, self.folder = client, folder
        self.calls = self.characters = 0

    async def call(self, tool, /, **arguments):
        result = await self.client.call_tool(tool, arguments)
        if result.is_error:
            raise RuntimeError(result.content[0].text)
        reply = json.loads(result.content[0].text)
        self.calls += 1
        self.characters += len(json.dumps({k: v for k, v in reply.items() if k != "skills"}, separators=(",", ":")))
        for number, picture in enumerate(result.content[1:]):
            (self.folder / f"reply-{self.calls}{'b' * number}.jpg").write_bytes(base64.b64decode(picture.data))
        return reply

    def __getattr__(self, tool):
        return lambda **arguments: self.call(tool, **arguments)


def step(tool, /, **args):
    """One entry of a batch."""
    return {"tool": tool, "args": args}


@asynccontextmanager
async def connect(folder, home=None):
    """One chat. Its server starts with nothing remembered, unless it is given a `home`."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as empty:
        arguments = ["-P", "-m", "designer_rsi", "serve", "--workspace", str(folder)]
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env={"DESIGNER_RSI_HOME": home or empty})
        ) as client:
            yield Designer(client, folder)


def run(job):
    async def main():
        async with connect(Path(sys.argv[1] if len(sys.argv) > 1 else "out").absolute()) as designer:
            await job(designer)
            print(f"{designer.calls} calls, {designer.characters:,} characters of replies; see {designer.folder}")

    asyncio.run(main())
