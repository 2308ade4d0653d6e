"""A real `designer-rsi serve --http` process, and clients for it."""

import os
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Thread

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

COMMAND = [sys.executable, "-P", "-m", "designer_rsi"]


@dataclass
class Served:
    process: subprocess.Popen
    url: str  # without /mcp
    home: Path
    work: Path

    @property
    def token(self):
        return (self.home / "token").read_text(encoding="utf-8").strip()

    @property
    def bearer(self):
        return {"Authorization": f"Bearer {self.token}"}

    @asynccontextmanager
    async def client(self, mode="auto", **options):
        # Without `verify`, each client would spend longer loading certificates than calling.
        async with (
            httpx2.AsyncClient(headers=self.bearer, timeout=120, trust_env=False, verify=False) as http,
            Client(streamable_http_client(f"{self.url}/mcp", http_client=http), mode=mode, **options) as client,
        ):
            yield client


def echo(lines):
    with suppress(ValueError):  # the pipe was closed
        for line in lines:
            print(line, end="", file=sys.stderr)


@contextmanager
def serving(folder, *options):
    home, work = folder / "home", folder / "work"
    command = [*COMMAND, "serve", "--http", "0", "--workspace", str(work), *options]
    environment = os.environ | {"DESIGNER_RSI_HOME": str(home)}
    folder.mkdir(exist_ok=True)
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            line = process.stderr.readline()
            assert line.startswith("Serving "), line + process.stderr.read()
            process.stderr.readline()
            Thread(target=echo, args=[process.stderr], daemon=True).start()
            yield Served(process, line.split()[1].removesuffix("/mcp"), home, work)
        finally:
            process.terminate()
            process.wait()
