"""Start to tool list over stdio, against a bare server on the same SDK: python benchmarks/startup.py [RUNS]"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time

import psutil

BARE = """
import asyncio, mcp_types
from mcp.server import Server
from mcp.server.stdio import stdio_server

async def list_tools(ctx, params):
    return mcp_types.ListToolsResult(tools=[])

async def main():
    server = Server("bare", on_list_tools=list_tools)
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())

asyncio.run(main())
"""
HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "startup", "version": "1"}}
MESSAGES = [
    {"id": 1, "method": "initialize", "params": HELLO},
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/list"},
]


def start(arguments: list[str], home: str) -> tuple[float, float]:
    """Seconds on the clock, and seconds of the server process's CPU."""
    command, environment = [sys.executable, "-P", *arguments], os.environ | {"DESIGNER_RSI_HOME": home}
    began = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as server:
        for message in MESSAGES:
            server.stdin.write(json.dumps({"jsonrpc": "2.0"} | message).encode() + b"\n")
            server.stdin.flush()
            if "id" in message:
                assert "result" in json.loads(server.stdout.readline())
        return time.perf_counter() - began, sum(psutil.Process(server.pid).cpu_times()[:2])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        servers = ["-c", BARE], ["-m", "designer_rsi", "serve", "--workspace", home]
        runs = [[start(each, home) for each in servers] for _ in range(int(sys.argv[1]) if sys.argv[1:] else 15)]
    for index, kind in enumerate(("clock", "CPU")):
        bare, ours = (statistics.median(run[which][index] for run in runs) for which in (0, 1))
        print(f"{kind}: bare {bare * 1000:.0f} ms, ours {ours * 1000:.0f} ms, {ours / bare:.2f}x")
