"""How many injected faults check_design reports, and how fast it is.

`python -m benchmarks.check_accuracy [SEED] [FILE...]` uses the files, such as SVGs, in place of the test designs.
"""

import random
import shutil
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

from design_tools.checks.scene import Scene
from design_tools.errors import DesignError
from design_tools.layout.pages import lay_out
from tests.bench import Bench
from tests.designs import DESIGNS, build
from tests.more_designs import DECORATIVE, MORE_DESIGNS


def hex_of(rgb):
    return "#" + bytes(round(channel) for channel in rgb).hex()


class Victim:
    """A text layer, measured from exported pixels and not by the checks."""

    def __init__(self, bench, text, rng):
        self.layer, self.size, self.rng, self.page = text.layer, text.size, rng, bench.document.pages[0]
        self.name, self.own_size = text.layer.id, text.block.size
        self.bare = not (text.layer.effects or text.layer.style.highlight or text.layer.style.stroke)
        shown = bench.pixels(page=1, width=round(self.page.width))
        bench.set_opacity(layer=self.name, opacity=0)
        hidden = bench.pixels(page=1, width=round(self.page.width))
        bench.undo()
        rows, columns = np.nonzero(np.abs(shown - hidden).max(axis=2) > 60)
        self.x, self.y, self.width, self.height = map(int, (columns.min(), rows.min(), np.ptp(columns), np.ptp(rows)))
        self.rightmost = int(columns.max()) + 1, int(rows[columns.argmax()])
        self.ink, self.ground = (np.median(pixels[rows, columns, :3], axis=0) for pixels in (shown, hidden))

    def patch(self, share, fill, **more):
        width = self.width * share
        box = {"x": self.x + self.rng.random() * (self.width - width), "y": self.y - 2, "height": self.height + 4}
        return "add_rectangle", {"name": "fault", "width": width, "fill": fill} | box | more

    def faults(self):
        name, rng, size = self.name, self.rng, self.size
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

    def subtle_faults(self):
        """Those that a warning is enough for."""
        name, rng, size, own, ink = self.name, self.rng, self.size, self.own_size, hex_of(self.ink)
        art = {"name": "fault"}
        x, y = self.x + rng.uniform(0.15, 0.85) * self.width, self.y + self.height / 2
        lean, reach = rng.uniform(-1, 1) * size, self.height / 2 + 1.5 * size
        thread = art | {"start": [x - lean, y - reach], "end": [x + lean, y + reach], "stroke": ink}
        thread["stroke_width"] = max(2, rng.uniform(0.03, 0.08) * size)
        yield "line over it", [("add_line", thread)]
        if self.layer in self.page.children:
            yield "line under it", [("add_line", thread), ("reorder_layer", {"layer": "fault", "below": name})]
        side, (x, y) = rng.uniform(1, 2) * size, self.rightmost
        disc = {"x": x - rng.uniform(0, 0.05) * size, "y": y - side / 2, "width": side, "height": side, "fill": ink}
        yield "shape grazes it", [("add_ellipse", art | disc)]
        words = self.layer.text.split()
        if sum(map(len, words)) > 3:
            yield "letters piled", [("format_text", {"layer": name, "letter_spacing": -rng.uniform(0.2, 0.4)})]
        if len(words) > 1 and len(words[-1]) > 2:
            yield "tiny in part", [("format_span", {"layer": name, "match": words[-1], "size": 5 * own / size})]
        script = {"layer": name, "font": "Great Vibes", "case": "none", "line_height": rng.uniform(0.69, 0.78)}
        lines = "set_text", {"layer": name, "text": "Joyfully\nHeld Back"}
        if self.width > 4 * size and not self.layer.flow.track:
            yield "script lines tangle", [lines, ("format_text", script)]
        if self.bare:
            stroke = {"layer": name, "color": ink, "width": rng.uniform(0.25, 0.4) * own}
            yield "drowned by stroke", [("set_stroke", stroke)]
            step = rng.uniform(0.08, 0.14) * own
            shadow = {"layer": name, "color": ink, "dx": step, "dy": step, "blur": rng.uniform(0, 0.02) * own}
            yield "drowned by shadow", [("add_drop_shadow", shadow)]


SUBTLE_RULES = ("crossed", "touching", "collision", "drowned", "small-type", "covered", "contrast")


def findings_on(bench, layer):
    findings = bench.check_design()["findings"]
    return [found for found in findings if found["layer"] == layer.name or repr(layer.name) in found["message"]]


def kind_of(finding):
    return finding["rule"], finding["layer"], finding["severity"]


def trials(bench, text, rng):
    """Each fault's kind, whether it was caught, and whether the fix worked, if one was offered."""
    known = set(map(kind_of, findings_on(bench, text.layer)))
    victim = Victim(bench, text, rng)
    for is_subtle, faults in enumerate((victim.faults(), victim.subtle_faults())):
        for kind, calls in faults:
            try:
                bench.run(*calls)
            except DesignError:
                continue  # a stack's child cannot be moved
            new = [found for found in findings_on(bench, text.layer) if kind_of(found) not in known]
            named = [f for f in new if (f["rule"] in SUBTLE_RULES if is_subtle else f["severity"] == "error")]
            worked = None
            if fixable := next((found for found in named if "fix" in found), None):
                bench.batch(calls=[fixable["fix"]])
                worked = kind_of(fixable) not in map(kind_of, findings_on(bench, text.layer))
                bench.undo()
            bench.undo()
            yield kind, bool(named), worked


def accuracy(bench, titles, rng, most_texts=3):
    """`titles` opens each design on the bench as it names it."""
    tried, caught, fixes, alarms = Counter(), Counter(), Counter(), Counter()
    for title in titles:
        reply = bench.check_design()
        alarms.update(error=reply["errors"], warning=reply["warnings"])
        print(*(f"untouched {title}: {finding}\n" for finding in reply["findings"]), end="")
        scene = Scene(bench.document, lay_out(bench.document, bench.document.pages[0]))
        texts = [text for text in scene.copy if text.layer.name not in DECORATIVE and text.order not in scene.faces]
        for text in rng.sample(texts, min(most_texts, len(texts))):
            for kind, is_caught, worked in trials(bench, text, rng):
                tried[kind] += 1
                caught[kind] += is_caught
                fixes[worked] += 1
                print(end="" if is_caught else f"missed: {kind}, {title}/{text.layer.name}\n", flush=True)
    print(*(f"{kind:24}{caught[kind]:4} of {tried[kind]}" for kind in tried), sep="\n")
    print(f"caught {caught.total()} of {tried.total()} ({caught.total() / tried.total():.1%})")
    print(f"on untouched designs: {alarms['error']} errors and {alarms['warning']} warnings")
    print(f"{fixes[True]} of {fixes[True] + fixes[False]} fixes worked")


def designs(bench, paths):
    for path in paths:
        bench.open_document(path=shutil.copy(path, bench.work), brief="A design")
        yield Path(path).name
    for title, design in () if paths else (DESIGNS | MORE_DESIGNS).items():
        build(bench, design)
        yield title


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
        bench, seed = Bench(Path(folder)), int(sys.argv[1]) if len(sys.argv) > 1 else 1
        accuracy(bench, designs(bench, sys.argv[2:]), random.Random(seed))
        speed(Bench(Path(folder)))
