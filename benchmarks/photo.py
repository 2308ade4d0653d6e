"""Times photo edits with their previews, a full export and a cut-out: `python -m benchmarks.photo`."""

import resource
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

from PIL import Image, ImageChops
from skimage import data as photos

from design_tools.engine import Engine

SIZE, SMALLER = (6000, 4000), (4000, 3000)
RUNS = 5
EDITS: list[tuple[str, dict[str, Any]]] = [
    ("adjust_curves", {"points": [[0, 0], [64, 52], [192, 204], [255, 255]]}),
    ("adjust_hue_saturation", {"hue": 10, "saturation": 15}),
    ("sharpen", {"radius": 2}),
    ("add_vignette", {}),
    ("gaussian_blur", {"radius": 12}),
]

CUTTING: list[tuple[str, dict[str, Any]]] = [
    ("place_image", {"name": "p", "path": "photo.jpg", "width": 1080, "height": 810}),
    ("resize_layer", {"layer": "p", "width": 900, "height": 700}),
    ("smart_crop", {"layer": "p"}),
    ("remove_background", {"layer": "p"}),
]


class Timer:
    def __init__(self, folder: Path) -> None:
        self.engine, self.doc = Engine(folder / "home", [folder]), ""

    def start(self, width: int, height: int) -> None:
        self.doc = self.engine.call("create_document", {"brief": "Timing", "width": width, "height": height}).data[
            "doc"
        ]

    def run(self, *calls: tuple[str, dict[str, Any]]) -> tuple[float, float]:
        """Milliseconds on the clock, and of processor time."""
        clock, processor = time.perf_counter(), time.process_time()
        for tool, arguments in calls:
            self.engine.call(tool, {"doc": self.doc, **arguments})
        return 1000 * (time.perf_counter() - clock), 1000 * (time.process_time() - processor)


def report(label: str, runs: list[tuple[float, float]]) -> None:
    clock, processor = map(statistics.median, zip(*runs, strict=True))
    print(f"{label:44}{clock:7.0f} ms{processor:7.0f} ms of processor time")


def write_photo(folder: Path, size: tuple[int, int]) -> None:
    """With new grain each time, so that nothing is known of it."""
    enlarged = Image.open(Path(photos.data_dir, "coffee.png")).resize(size)
    ImageChops.add(enlarged, Image.effect_noise(size, 6).convert("RGB"), offset=-128).save(folder / "photo.jpg")


def time_photo(timer: Timer, folder: Path) -> None:
    write_photo(folder, SIZE)
    timer.start(*SIZE)
    report("load 24 MP and preview", [timer.run(("place_image", {"name": "p", "path": "photo.jpg"}), ("preview", {}))])
    for tool, arguments in EDITS:
        report(f"{tool} and preview", [timer.run((tool, {"layer": "p", **arguments}), ("preview", {}))])
    report("export all five as JPEG", [timer.run(("export", {"path": "out.jpg"}))])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"{'peak memory':44}{peak:7.0f} MB")


def time_cutting(timer: Timer, folder: Path) -> None:
    runs = defaultdict(list)
    for _ in range(RUNS + 1):
        write_photo(folder, SMALLER)
        timer.start(1080, 1350)
        for call in CUTTING:
            runs[call[0]].append(timer.run(call, ("preview", {})))
    for tool, times in runs.items():
        report(f"12 MP: {tool} and preview", times[1:])  # the first pays for imports


def time_many_layers(timer: Timer) -> None:
    timer.start(2000, 1000)
    dots = [{"name": f"d{n}", "x": n % 100 * 20, "y": n // 100 * 20, "width": 30, "height": 30} for n in range(5000)]
    for first in range(0, len(dots), 1000):
        timer.run(("batch", {"calls": [{"tool": "add_ellipse", "args": dot} for dot in dots[first : first + 1000]]}))
    report("first preview of 5,000 layers", [timer.run(("preview", {}))])
    moves = [("move_layer", {"layer": "d2550", "x": 1000 + n, "y": 500}) for n in range(1, 10)]
    report("move one of them and preview", [timer.run(move, ("preview", {})) for move in moves])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        time_photo(Timer(Path(scratch)), Path(scratch))
        time_cutting(Timer(Path(scratch)), Path(scratch))
        time_many_layers(Timer(Path(scratch)))
