"""How many injected faults check_design reports, and how fast it is: `python -m benchmarks.check_accuracy [SEED]`."""

import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

from design_tools.document.layers import Text, descendants
from design_tools.errors import DesignError
from tests.bench import Bench
from tests.designs import DESIGNS, build
from tests.more_designs import DECORATIVE, MORE_DESIGNS


def hex_of(rgb):
    return "#" + bytes(round(channel) for channel in rgb).hex()


class Victim:
    """A text layer, measured from exported pixels and not by the checks."""

    def __init__(self, bench, layer, rng):
        self.name, self.layer, self.rng, self.page = layer.name, layer, rng, bench.document.pages[0]
        shown = bench.pixels(width=round(self.page.width))
        bench.set_opacity(layer=self.name, opacity=0)
        hidden = bench.pixels(width=round(self.page.width))
        bench.undo()
        rows, columns = np.nonzero(np.abs(shown - hidden).max(axis=2) > 60)
        self.x, self.y, self.width, self.height = map(int, (columns.min(), rows.min(), np.ptp(columns), np.ptp(rows)))
        self.ink, self.ground = (np.median(pixels[rows, columns, :3], axis=0) for pixels in (shown, hidden))
        self.bare = not layer.effects and not layer.style.highlight

    def patch(self, share, fill, **more):
        width = self.width * share
        box = {"x": self.x + self.rng.random() * (self.width - width), "y": self.y - 2, "height": self.height + 4}
        return "add_rectangle", {"name": "fault", "width": width, "fill": fill} | box | more

    def faults(self):
        name, rng, size = self.name, self.rng, self.layer.style.size
        if self.bare:
            near = self.ground + (self.ink - self.ground) * rng.uniform(0, 0.16)
            yield "faint colour", [("format_text", {"layer": name, "color": hex_of(near)})]
        if self.bare and self.layer in self.page.children:  # in a frame, the patch would be stacked beside the text
            behind = "reorder_layer", {"layer": "fault", "below": name}
            yield "part on its own colour", [self.patch(rng.uniform(0.25, 0.5), hex_of(self.ink)), behind]
        yield "faded", [("set_opacity", {"layer": name, "opacity": rng.uniform(0.05, 0.16)})]
        yield "covered", [self.patch(rng.uniform(0.2, 1), hex_of(rng.randrange(256) for _ in "rgb"))]
        yield "veiled", [self.patch(1, hex_of(self.ground), opacity=rng.uniform(0.85, 0.95))]
        lost = rng.uniform(0.2, 0.7) * self.width
        dx = rng.choice((self.page.width - self.x - self.width + lost, -self.x - lost))
        yield "off the page", [("move_layer", {"layer": name, "dx": dx})]
        other = {"name": "fault", "text": "Extra words", "size": min(size, 60), "color": hex_of(self.ink)}
        at = {"x": self.x + rng.random() * self.width / 2, "y": self.y + rng.uniform(-0.5, 0.1) * min(size, 60)}
        yield "collision", [("add_text", other | at)]
        yield "overflow", [("resize_layer", {"layer": name, "width": self.width / 2, "height": 0.5 * size})]
        kept = [self.x - 9, self.y - 9, self.width * rng.uniform(0.4, 0.8), self.height + 18]
        yield "clipped", [("mask_from_shape", {"layer": name, "shape": "rectangle", "region": kept})]
        yield "missing glyph", [("set_text", {"layer": name, "text": self.layer.text[:-2] + "\u0378"})]
        yield "placeholder", [("set_text", {"layer": name, "text": "{{Name}}"})]


def errors_of(bench):
    return [finding for finding in bench.check_design()["findings"] if finding["severity"] == "error"]


def accuracy(bench, rng):
    tried, caught, fixes, false_alarms = Counter(), Counter(), Counter(), 0
    for title, design in (DESIGNS | MORE_DESIGNS).items():
        false_alarms += len(alarms := errors_of(build(bench, design)))
        print(*(f"false alarm in {title}: {alarm}\n" for alarm in alarms), end="")
        texts = [layer for layer in descendants(bench.document.pages[0].children) if isinstance(layer, Text)]
        for layer in (layer for layer in texts if layer.name not in DECORATIVE):
            for kind, calls in Victim(bench, layer, rng).faults():
                try:
                    bench.run(*calls)
                except DesignError:
                    continue  # a stack's child cannot be moved
                named = [e for e in errors_of(bench) if e["layer"] == layer.name or repr(layer.name) in e["message"]]
                tried[kind] += 1
                caught[kind] += bool(named)
                print(end="" if named else f"missed: {kind}, {title}/{layer.name}\n")
                if fixable := next((error for error in named if "fix" in error), None):
                    bench.batch(calls=[fixable["fix"]])
                    left = [(error["rule"], error["layer"]) for error in errors_of(bench)]
                    fixes.update(offered=1, worked=(fixable["rule"], fixable["layer"]) not in left)
                    bench.undo()
                bench.undo()
    print(*(f"{kind:24}{caught[kind]:4} of {tried[kind]}" for kind in tried), sep="\n")
    print(f"caught {caught.total()} of {tried.total()} ({caught.total() / tried.total():.1%})")
    print(f"{false_alarms} errors on untouched designs; {fixes['worked']} of {fixes['offered']} fixes worked")


def milliseconds(step):
    began = time.process_time()
    step()
    return 1000 * (time.process_time() - began)


def speed(bench):
    bench.new(340, 220).add_text(name="who", text="{{Name}}", x=20, y=80, size=30)
    bench.merge_data(csv="Name\n" + "\n".join(f"Guest {number}" for number in range(1000)))
    first, page = milliseconds(bench.check_design), bench.document.pages[500].name

    def edit_and_check(number):
        bench.set_text(layer=f"{page}/who", text=f"Visitor {number}")
        bench.check_design()

    again = statistics.median(milliseconds(lambda n=n: edit_and_check(n)) for n in range(9))
    print(f"1,000 badges, CPU time: first check {first:.0f} ms; an edit and a check {again:.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        accuracy(Bench(Path(folder)), random.Random(int(sys.argv[1]) if len(sys.argv) > 1 else 1))
        speed(Bench(Path(folder)))
