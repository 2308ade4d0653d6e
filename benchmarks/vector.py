"""How often booleans and icons come out right. Run as `python -m benchmarks.vector`."""

import io
import time
from collections import Counter

import numpy as np
import resvg_py
import skia
from PIL import Image

from design_tools.content.icons import icon_outline, query
from design_tools.errors import DesignError
from design_tools.render.paths import outline_path
from design_tools.vector.booleans import OPERATIONS, combined

SIDE = 96


def icon_differences():
    """For each icon, the pixels that differ from resvg's drawing of its source by more than half."""
    for name, svg in query("select name, svg from icons"):
        ours = np.zeros((SIDE, SIDE), np.uint8)
        canvas = skia.Canvas(ours, colorType=skia.kAlpha_8_ColorType)
        canvas.drawPath(outline_path(icon_outline(name), SIDE, SIDE), skia.Paint(AntiAlias=True))
        theirs = np.asarray(Image.open(io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_string=svg, width=SIDE)))))[..., 3]
        yield name, int((np.abs(ours.astype(int) - theirs) > 127).sum())


def tangle(random):
    """Closed cubics on a coarse grid, which cross themselves and often touch."""
    points = (random.integers(0, 9, (5, 6)) * 25.0).tolist()
    path = skia.Path().moveTo(*points[-1][4:])
    for curve in points:
        path.cubicTo(*curve)
    return path.close()


def boolean_outcomes(count):
    """Skia's own answer and ours, each judged by 2,000 random points."""
    random = np.random.default_rng(0)
    for number in range(count):
        one, other, operation = tangle(random), tangle(random), list(OPERATIONS)[number % 4]
        (code, logic), points = OPERATIONS[operation], random.uniform(0, 200, (2_000, 2)).tolist()
        expected = logic(*(np.array([path.contains(*point) for point in points]) for path in (one, other)))
        for maker, make, how in (("Skia alone", skia.Op, code), ("checked", combined, operation)):
            try:
                result = make(one, other, how)
            except (RuntimeError, DesignError):
                yield maker, "refused"
                continue
            misses = (np.array([result.contains(*point) for point in points]) != expected).sum()
            yield maker, "wrong" if misses > 10 else "right"


if __name__ == "__main__":
    print(sorted(Counter(boolean_outcomes(1_000)).items()))
    start, differences = time.process_time(), dict(icon_differences())
    worst = sorted(differences.items(), key=lambda entry: -entry[1])[:5]
    print(f"{len(differences)} icons in {time.process_time() - start:.0f} s; worst: {worst}")
