"""Serving a desk to an agent's process. The server stays in the sidecar, so it shares its engine and sees each call."""

import asyncio
import contextlib
import json
import secrets
import sys
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any, NamedTuple

from mcp.server.stdio import stdio_server

from evolution.models.desk import Desk
from server.app import build_server

SERVER_NAME = "designer-rsi"
LONGEST_MESSAGE = 1 << 26


class Launch(NamedTuple):
    """How an agent starts the server."""

    command: str
    args: list[str]
    config: Path  # the same, as an `mcpServers` file


class Outgoing(NamedTuple):
    """A socket as the text file that the SDK writes to."""

    writer: asyncio.StreamWriter

    async def write(self, text: str) -> None:
        self.writer.write(text.encode())

    async def flush(self) -> None:
        await self.writer.drain()


@contextlib.asynccontextmanager
async def hosting(desk: Desk) -> AsyncIterator[Launch]:
    secret, connections = secrets.token_hex(16), set[asyncio.Task[None]]()

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        streams: tuple[Any, Any] = reader, Outgoing(writer)
        with contextlib.closing(writer):
            if secrets.compare_digest((await reader.readline()).strip(), secret.encode()):
                server = build_server(desk, watch=False)
                async with stdio_server(*streams) as (incoming, outgoing):
                    await server.run(incoming, outgoing, server.create_initialization_options())

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        connections.add(asyncio.create_task(serve(reader, writer)))

    with tempfile.TemporaryDirectory(prefix="designer-rsi-", ignore_cleanup_errors=True) as folder:
        listener = await asyncio.start_server(accept, "127.0.0.1", 0, limit=LONGEST_MESSAGE)
        (address := Path(folder, "address")).write_text(f"{listener.sockets[0].getsockname()[1]} {secret}", "utf-8")
        args = ["-I", str(Path(__file__).with_name("bridge.py")), str(address)]
        launch = Launch(sys.executable, args, Path(folder, "mcp.json"))
        entry = {"mcpServers": {SERVER_NAME: {"command": launch.command, "args": args}}}
        launch.config.write_text(json.dumps(entry), "utf-8")
        try:
            yield launch
        finally:
            listener.close()
            for connection in connections:
                connection.cancel()
            await asyncio.gather(*connections, return_exceptions=True)  # an agent that was killed left one broken
