"""Times every tool's example through MCP, and each command, on a small and a large document. Slowest first.

python -m benchmarks.every_tool [--top 25]
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from PIL import Image

from benchmarks.kill_soak import COMMAND, Connection
from design_tools import manifest
from server.catalogue import everything
from tests.bench import Bench


def make_large(bench):
    """The sample, with a 12 MP photo, 2,000 more layers on its page and 30 more pages."""
    chance = random.Random(7)
    for name in ("photo.jpg", "other.jpg"):
        Image.open(bench.work / name).resize((4200, 2800)).save(bench.work / name, quality=90)
    bench.replace_image(layer="photo", path="photo.jpg")

    def spot():
        return {"x": chance.uniform(0, 590), "y": chance.uniform(0, 280), "width": 6, "height": 6}

    bench.run(
        *[
            ("add_ellipse", {"name": f"speck {n}", "fill": f"#{chance.getrandbits(24):06x}"} | spot())
            for n in range(2_000)
        ]
    )
    for number in range(30):
        text = {
            "name": f"story {number}",
            "text": f"Page {number} tells its own story. " * 40,
            "size": 14,
            "width": 500,
        }
        bench.run(
            ("add_page", {"name": f"extra {number}"}),
            ("add_text", text | {"page": f"extra {number}", "x": 50, "y": 50}),
        )


def milliseconds(action):
    began = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - began)


def time_tools(bench, environment):
    """Each tool runs twice on fresh copies, and the second counts: the first pays for its imports."""
    client, times, tools = Connection(environment, bench.work), {}, manifest.engine_tools()

    def files():
        """Exports, and the brand kits and templates that were saved."""
        return {*bench.work.rglob("*"), *bench.home.glob("*/*.zip")}

    kept = files()
    for name, entry in everything().items():
        for _ in range(2):
            doc = client.call("duplicate_document", doc=bench.doc)["doc"]
            doc = client.call("start_revision", doc=doc, brief="A benchmark")["doc"]
            client.call("set_opacity", doc=doc, layer="dot", opacity=0.9)  # something to undo
            client.call("preview", doc=doc)

            def call(tool, arguments, doc=doc):
                return client.call(
                    tool, **({"doc": doc} if "doc" in everything()[tool]["schema"]["properties"] else {}) | arguments
                )

            try:
                for earlier in tools[name].after if name in tools else ():
                    call(*earlier)
                times[name] = milliseconds(lambda name=name, entry=entry: call(name, entry["example"]))
            except RuntimeError as refusal:
                print(f"  not timed, {name}: {str(refusal).splitlines()[0][:100]}")
                break
            finally:
                for file in files() - kept:
                    if file.is_file():
                        file.unlink()
    client.close()
    return times


def time_commands(bench, environment):
    folder, doc = ["--workspace", bench.work], json.dumps({"doc": bench.doc})
    commands = {
        "--help": ["--help"],
        "call describe_document": ["call", "describe_document", doc, *folder],
        "convert": ["convert", bench.work / "photo.jpg", bench.work / "converted.pdf"],
        "doctor": ["doctor", *folder],
        "install --print": ["install", "cursor", "--print"],
        "evolve status": ["evolve", "status"],
        "evolve run --dry-run": ["evolve", "run", "--dry-run"],
        "skills list": ["skills", "list"],
        "skills history": ["skills", "history", "flyer"],
        "skills export": ["skills", "export", bench.work / "skills"],
        "clean": ["clean"],
    }
    run = {"env": environment, "capture_output": True, "check": True}
    return {
        f"$ {name}": milliseconds(lambda w=words: subprocess.run([*COMMAND, *w], **run))
        for name, words in commands.items()
    }


def main(top):
    results = []
    for is_large in (False, True):
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(Path(folder)).sample()
            if is_large:
                make_large(bench)
            environment = {name: value for name, value in os.environ.items() if not name.startswith("ANTHROPIC_")}
            environment |= {"DESIGNER_RSI_HOME": str(bench.home), "HOME": folder}
            results.append((time_tools(bench, environment), time_commands(bench, environment)))
    (small, small_commands), (large, large_commands) = results
    print(f"{'ms':28}{'small':>9}{'large':>9}{'ratio':>8}")
    rows = [("median tool", *(statistics.median(times.values()) for times in (small, large)))]
    rows += [
        (name, small[name], large[name]) for name in sorted(small.keys() & large, key=large.get, reverse=True)[:top]
    ]
    rows += [(name, small_commands[name], large_commands[name]) for name in small_commands]
    for name, one, other in rows:
        print(f"{name:28}{one:9.1f}{other:9.1f}{other / one:7.1f}x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--top", type=int, default=25)
    main(parser.parse_args().top)
