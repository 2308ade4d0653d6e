"""CPU time of one edit in a large document, and of large batches. Run as `python -m benchmarks.editing`."""

import statistics
import tempfile
import time
from pathlib import Path

from design_tools.engine import Engine

ROUNDS = 30
SETUPS = {
    "": [],
    " with bleed and an anchor": [("set_bleed", {"bleed": 10}), ("add_text", {"text": "Caption", "below": "r4999"})],
    " in a group": [("group_layers", {"layers": ["r*"]})],
    " in a stack": [
        ("group_layers", {"layers": ["r*"], "name": "all"}),
        ("set_stack_layout", {"layer": "all", "direction": "column"}),
    ],
}


def square(number, **more):
    args = {"name": f"r{number}", "x": number % 100 * 10, "y": number // 100 * 10, "width": 8, "height": 8}
    return {"tool": "add_rectangle", "args": args | more}


def main():
    with tempfile.TemporaryDirectory() as folder:
        engine = Engine(Path(folder) / "home", [Path(folder)])

        def timed(tool, **arguments):
            start = time.process_time()
            engine.call(tool, arguments)
            return 1000 * (time.process_time() - start)

        def new():
            return engine.call("create_document", {"brief": "Timing", "width": 1000, "height": 1000}).data["doc"]

        def edits(label, doc):
            for tool, arguments in {
                "resize_layer": lambda n: {"layer": f"r{n * 7}", "width": n + 1},
                "set_opacity": lambda n: {"layer": f"r{n * 7}", "opacity": 0.5},
                "add_ellipse": lambda n: {"x": n, "y": n},
                "delete_layers": lambda n: {"layers": [f"r{n * 7}"]},
            }.items():
                middle = statistics.median(timed(tool, doc=doc, **arguments(n)) for n in range(ROUNDS))
                print(f"{label}, {tool}: {middle:.1f} ms")

        for label, setup in SETUPS.items():
            doc = new()
            for start in range(0, 5000, 1000):
                cost = timed("batch", doc=doc, calls=[square(n) for n in range(start, start + 1000)])
                if not setup:
                    print(f"batch of 1,000 adds to {start:,} layers: {cost:.0f} ms")
            engine.call("batch", {"doc": doc, "calls": [{"tool": tool, "args": args} for tool, args in setup]})
            edits(f"5,000 layers{label}", doc)
        doc = new()
        engine.call("add_page", {"doc": doc, "count": 199})
        engine.call("add_page_numbers", {"doc": doc})
        engine.call("batch", {"doc": doc, "calls": [square(n, page=n % 200 + 1) for n in range(2000)]})
        edits("200 pages", doc)


if __name__ == "__main__":
    main()
