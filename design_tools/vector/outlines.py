"""Skia paths as outlines and shape layers."""

import math
from collections.abc import Iterator
from typing import Any

import skia

from design_tools.document.geometry import Box, Matrix, Outline, Point
from design_tools.document.layers import Shape
from design_tools.errors import DesignError
from design_tools.render.surface import skia_matrix

MOVE, LINE, QUAD, CONIC, CUBIC, CLOSE, DONE = range(7)  # skia.Path.Verb
LETTERS = {MOVE: "M", LINE: "L", QUAD: "Q", CUBIC: "C", CLOSE: "Z"}


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def segments_of(path: skia.Path) -> Iterator[tuple[str, list[Point]]]:
    """M, L, Q, C and Z with their points. A conic becomes one cubic, within 0.03% of a quarter circle's radius."""
    walker = skia.Path.RawIter(path)
    while (verb := int((step := walker.next())[0])) != DONE:
        points = [(point.fX, point.fY) for point in step[1]]
        if verb == CONIC:
            (start, corner, end), weight = points, walker.conicWeight()
            pull = 4 * weight / (3 * (1 + weight))
            yield "C", [between(start, corner, pull), between(end, corner, pull), end]
        else:
            yield LETTERS[verb], points[:1] if verb == MOVE else [] if verb == CLOSE else points[1:]


def tight_box(path: skia.Path) -> Box:
    bounds = path.computeTightBounds()
    return Box(bounds.x(), bounds.y(), bounds.width(), bounds.height())


def outline_in(path: skia.Path, box: Box) -> Outline:
    """The path as an outline that is drawn for `box`, which need not be tight."""
    if not path.isFinite():
        raise DesignError("the path is too large to draw")
    digits = max(3, 6 - math.ceil(math.log10(max(box.width, box.height, 1e-6))))  # Skia's floats hold no more
    segments = list(segments_of(path))
    return Outline(
        verbs="".join(verb for verb, _ in segments),
        points=tuple((round(x - box.x, digits), round(y - box.y, digits)) for _, points in segments for x, y in points),
        width=round(box.width, digits),
        height=round(box.height, digits),
        even_odd=path.getFillType() == skia.PathFillType.kEvenOdd,
    )


def shape_of(path: skia.Path, **fields: Any) -> Shape:
    """A shape layer with a tight box, lying where the path lies in its parent."""
    box = tight_box(path)
    form = outline_in(path, box)
    return Shape(form=form, x=round(box.x, 6), y=round(box.y, 6), width=form.width, height=form.height, **fields)


def transformed(path: skia.Path, matrix: Matrix) -> skia.Path:
    result = skia.Path(path)
    result.transform(skia_matrix(matrix))
    return result
