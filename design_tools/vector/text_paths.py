"""The paths that text is set along."""

import math

import skia

from design_tools.document.geometry import Box
from design_tools.render.surface import skia_rect
from design_tools.text.block import TextBlock
from design_tools.vector.outlines import tight_box

SAMPLES = 720


def arc_under(block: TextBlock, box: Box, radius: float, flip: bool) -> skia.Path:
    """An arc, a little longer than the text, whose middle is where the middle of the baseline was."""
    sweep, side = min(359.9, math.degrees(block.width * 1.15 / radius)), -1 if flip else 1
    x, y = box.center[0], box.y + block.lines[0].baseline + side * radius
    arc = skia.Path()
    arc.addArc(skia_rect(Box(x, y, 0, 0).grown(radius)), side * (-90 - sweep / 2), side * sweep)
    return arc


def reversed_path(path: skia.Path) -> skia.Path:
    result = skia.Path()
    result.reverseAddPath(path)
    return result


def crest(path: skia.Path, bottom: bool) -> tuple[float, bool]:
    """The share of a closed path's length that is at its top or bottom, and whether it runs rightwards there."""
    ruler, box = skia.PathMeasure(path, False, 4), tight_box(path)
    goal = box.center[0], box.bottom if bottom else box.y
    steps = [ruler.getPosTan(ruler.getLength() * n / SAMPLES) for n in range(SAMPLES)]
    nearest = min(range(SAMPLES), key=lambda n: math.dist(tuple(steps[n][0]), goal))
    return nearest / SAMPLES, steps[nearest][1].x() >= 0
