"""Time a 1080x1920 story at 30 frames a second to MP4: `python -m benchmarks.motion [SECONDS...] [--still-photo]`.

Each length runs in a process of its own, so that its peak memory is its own.
"""

import argparse
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from PIL import Image
from skimage import data

from design_tools.engine import Engine

LINES = [("title", "SUMMER FIELD", 120, 1180), ("subtitle", "Notes from the meadow", 60, 1340)]
STORY = [
    ("place_image", {"name": "photo", "path": "photo.jpg", "x": 0, "y": 0, "width": 1080, "height": 1920}),
    (
        "add_rectangle",
        {"name": "card", "x": 60, "y": 1120, "width": 960, "height": 520, "radius": 48, "fill": "#1b1464"},
    ),
    ("add_drop_shadow", {"layer": "card", "dx": 0, "dy": 12, "blur": 16, "color": "#00000080"}),
    *(
        ("add_text", {"name": n, "text": text, "size": size, "x": 110, "y": y, "color": "white"})
        for n, text, size, y in LINES
    ),
    (
        "add_rectangle",
        {"name": "pill", "x": 110, "y": 1470, "width": 360, "height": 110, "radius": 55, "fill": "#ffcc00"},
    ),
    ("add_ellipse", {"name": "dot", "x": 780, "y": 260, "width": 200, "height": 200, "fill": "#ff6b6b"}),
    ("animate", {"layer": "card", "effect": "float in", "start": 0, "duration": 0.7}),
    ("animate", {"layer": "title", "effect": "float in", "start": 0.4, "duration": 0.7}),
    ("animate", {"layer": "subtitle", "effect": "fade in", "start": 0.8, "duration": 0.6}),
    ("animate", {"layer": "pill", "effect": "zoom in", "start": 1.2, "duration": 0.7}),
    ("set_keyframes", {"layer": "dot", "keyframes": [{"time": 0, "x": -680}, {"time": 6, "x": 0}], "repeat": 0}),
]


def measure(seconds, still_photo):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        Image.fromarray(data.coffee()).resize((4000, 2667), Image.Resampling.BICUBIC).save(folder / "photo.jpg")
        engine = Engine(folder / "home", [folder])
        doc = engine.call("create_document", {"brief": "A story", "width": 1080, "height": 1920}).data["doc"]
        steps = [*STORY, *[("animate", {"layer": "photo", "effect": "ken burns"})] * (not still_photo)]
        calls = [{"tool": tool, "args": args} for tool, args in [*steps, ("set_scene", {"duration": seconds})]]
        engine.call("batch", {"doc": doc, "calls": calls})
        start, cpu = time.perf_counter(), time.process_time()
        size = engine.call("export", {"doc": doc, "path": "story.mp4"}).data["kb"]
        wall, cpu = time.perf_counter() - start, time.process_time() - cpu
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
        return f"{seconds:4g} s story: {wall:.2f} s ({cpu:.2f} s of CPU), {size:,.0f} KB, peak memory {peak:.0f} MB"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seconds", type=float, nargs="*", default=[6, 24])
    parser.add_argument("--still-photo", action="store_true", help="do not zoom the photo, which fills the frame")
    options = parser.parse_args()
    for length in options.seconds:
        with ProcessPoolExecutor(1) as process:
            print(process.submit(measure, length, options.still_photo).result())
