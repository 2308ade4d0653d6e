"""A server's memory over thousands of mixed calls, on ever new documents: `python -m benchmarks.memory [--calls N]`."""

import argparse
import contextlib
import os
import random
import tempfile
from pathlib import Path

import psutil

from benchmarks.kill_soak import Connection
from design_tools import manifest
from tests.bench import Bench


def calls_on_one_document(chance, tools):
    """A random few of the tools' examples, with new words and a preview of a new size."""
    words = " ".join(f"{chance.getrandbits(24):x}" for _ in range(40))
    yield "add_text", {"text": words, "width": 400, "size": chance.uniform(8, 30)}
    for tool in chance.sample(tools, 8):
        yield from (*tool.after, (tool.name, tool.example))
    yield "gaussian_blur", {"layer": "photo", "radius": chance.uniform(1, 9)}
    yield "preview", {"max_size": chance.randint(400, 1_500)}
    yield "check_design", {}


def main(calls):
    chance = random.Random(1)
    tools = [tool for tool in manifest.engine_tools().values() if "doc" in tool.parameters]
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder)).sample()
        client = Connection(os.environ | {"DESIGNER_RSI_HOME": str(bench.home), "HOME": folder}, bench.work)
        server, made, shown = psutil.Process(client.process.pid), 0, 0
        while made < calls:
            doc = client.call("duplicate_document", doc=bench.doc)["doc"]
            for name, arguments in calls_on_one_document(chance, tools):
                made += 1
                with contextlib.suppress(RuntimeError):  # an earlier example may have removed what this one needs
                    client.call(name, **{"doc": doc} | arguments)
            if made >= shown + calls / 16:
                shown = made
                sizes = (f"{one.pid}: {one.memory_info().rss / 1e6:.0f} MB" for one in (server, *server.children()))
                print(f"{made:6} calls; server and workers", *sizes, sep="   ", flush=True)
        client.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=4_000)
    main(parser.parse_args().calls)
