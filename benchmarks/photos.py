"""CPU time of placing, previewing and cutting out a 12 MP JPEG. Run as `python -m benchmarks.photos`."""

import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from PIL import Image
from skimage import data

from tests.bench import Bench

RUNS = 5


def main():
    times = defaultdict(list)
    enlarged = np.asarray(Image.fromarray(data.coffee()).resize((4000, 3000), Image.Resampling.BICUBIC))
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        for run in range(RUNS + 1):  # the first pays for imports, and is left out
            grain = np.random.default_rng(run).integers(-4, 5, (3000, 4000, 1), np.int16)
            Image.fromarray((enlarged + grain).clip(0, 255).astype(np.uint8)).save(bench.work / "a.jpg", quality=88)
            bench.new(1080, 1350)
            for label, tool, arguments in [
                ("place and preview", "place_image", {"name": "p", "path": "a.jpg", "width": 1080, "height": 810}),
                ("resize and preview", "resize_layer", {"layer": "p", "width": 900, "height": 700}),
                ("smart crop and preview", "smart_crop", {"layer": "p"}),
                ("remove background and preview", "remove_background", {"layer": "p"}),
            ]:
                start = time.process_time()
                bench.call(tool, **arguments)
                bench.preview()
                times[label].append(time.process_time() - start)
        print(f"a JPEG of {(bench.work / 'a.jpg').stat().st_size / 1e6:.1f} MB; the median of {RUNS}")
    for label, seconds in times.items():
        print(f"{label}: {statistics.median(seconds[1:]) * 1000:.0f} ms")


if __name__ == "__main__":
    main()
