"""What ten times the layers cost, in CPU time: `python -m benchmarks.growth [KIND...]`."""

import gc
import math
import multiprocessing
import random
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from design_tools.limits import MAX_BATCH
from tests.bench import Bench

SIDE = 4000


def sprinkled(number, rng):
    return {"x": rng.uniform(100, SIDE - 200), "y": rng.uniform(100, SIDE - 200)}


def apart(number, rng):
    columns = math.ceil(math.sqrt(5000))
    return {"x": 100 + number % columns * 53, "y": 100 + number // columns * 53}


def heaped(number, rng):
    return {"x": rng.uniform(100, 1000), "y": rng.uniform(100, 1000)}


def piled(number, rng):
    return {"x": 100 + rng.uniform(0, 40), "y": 100 + rng.uniform(0, 40)}


def shape(number, size):
    tool = "add_rectangle" if number % 4 < 2 else "add_ellipse"
    return tool, {"width": 3 * size, "height": 2 * size, "fill": f"#{number * 9973 % 0xFFFFFF:06x}"}


def words(number, size):
    return "add_text", {"text": f"No {number}", "size": size}


def mixed(number, size):
    return (shape if number % 2 else words)(number, size)


def button(number, size):
    return "add_button", {"text": f"Go {number}", "size": size}


# What is added, where, its size, and how many in the smaller run.
KINDS = {
    f"{make.__name__}-{spot.__name__}": (
        make,
        spot,
        (8 if make is button else 12) if spot in (apart, sprinkled) else 40,
        100 if make is button else 500,
    )
    for make in (shape, words, mixed, button)
    for spot in (apart, sprinkled, heaped, piled)
}


def seconds(kind, times):
    """To add the layers in full batches, and to check them."""
    make, spot, size, count = KINDS[kind]
    rng, count = random.Random(1), count * times
    calls = [(tool, args | spot(n, rng)) for n in range(count) for tool, args in [make(n, size)]]
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        bench.new(SIDE, SIDE).run(*[(tool, args | {"x": 9, "y": 9}) for tool, args in calls[-4:]])
        bench.check_design()  # imports and fonts are paid for
        bench.new(SIDE, SIDE)
        gc.freeze()  # as in a worker
        gc.set_threshold(20_000)
        began = time.process_time()
        for start in range(0, count, MAX_BATCH):
            bench.run(*calls[start : start + MAX_BATCH])
        added = time.process_time()
        bench.check_design()
        return added - began, time.process_time() - added


if __name__ == "__main__":
    print(f"{'':18}{'layers':>12}{'add, ms':>16}{'ratio':>7}{'check, ms':>18}{'ratio':>7}")
    # Each run has a new process, so that none gains from another's caches.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for kind in sys.argv[1:] or KINDS:
            few, many = (pool.submit(seconds, kind, times).result() for times in (1, 10))
            row = "".join(f"{1000 * a:9.0f}{1000 * b:8.0f}{b / a:7.1f}" for a, b in zip(few, many, strict=True))
            print(f"{kind:18}{KINDS[kind][3]:6}{10 * KINDS[kind][3]:6}{row}", flush=True)
