"""A turned pattern as whole shapes. Readers round each tile's place, which breaks lines that run from tile to tile."""

import math

import skia
from msgspec.structs import replace

from design_tools.document.color import Color
from design_tools.document.geometry import Box
from design_tools.document.paint import Mark, Pattern
from design_tools.errors import DesignError
from design_tools.render.glyphs import merged
from design_tools.render.paths import outline_path
from design_tools.vector.booleans import combined, stroked
from design_tools.vector.outlines import transformed

MOST_TILES_ACROSS, MOST_POINTS = 1_000, 60_000
Coat = tuple[skia.Path, Color]


def seamless(pattern: Pattern, area: Box) -> list[Coat] | None:
    """One path for each paint, over an area of the pattern's space. None where tiles do as well, or have to do."""
    matrix, width, height = pattern.matrix, pattern.width, pattern.height
    if pattern.picture or abs(matrix.a * matrix.b) + abs(matrix.c * matrix.d) < 1e-9:
        return None
    columns = range(math.floor(area.x / width), math.ceil(area.right / width))
    rows = range(math.floor(area.y / height), math.ceil(area.bottom / height))
    if max(len(columns), len(rows)) > MOST_TILES_ACROSS or not all(map(is_flat, pattern.marks)):
        return None
    tile, coats = skia.Rect(width, height), [coat for mark in pattern.marks for coat in coats_of(mark)]
    if all(tile.makeInset(width / 100, height / 100).contains(path.computeTightBounds()) for path, _ in coats):
        return None
    whole, points = list[Coat](), 0
    for path, color in coats:
        try:
            part = combined(path, skia.Path.Rect(tile), "intersect")
        except DesignError:
            return None
        if part.countPoints() * len(columns) > MOST_POINTS / 10:
            return None
        row = repeated(part, [(column * width, 0) for column in columns])
        if row.getSegmentMasks() == int(skia.Path.kLine_SegmentMask):  # a stripe comes down to four points
            row = merged(row)
        if (points := points + row.countPoints() * len(rows)) > MOST_POINTS:
            return None
        whole.append((repeated(row, [(0, number * height) for number in rows]), color))
    return whole


def is_flat(mark: Mark) -> bool:
    fill, stroke = mark.fill, mark.stroke
    is_plain = not stroke or (isinstance(stroke.paint, Color) and stroke.align == "center" and not stroke.behind_fill)
    return is_plain and isinstance(fill, Color | None) and not (fill and stroke and mark.opacity < 1)


def coats_of(mark: Mark) -> list[Coat]:
    box = Box(0, 0, mark.outline.width, mark.outline.height)
    path = outline_path(mark.outline, box.width, box.height)
    coats = [(path, mark.fill)] if isinstance(mark.fill, Color) else []
    if mark.stroke and mark.stroke.width > 0 and isinstance(mark.stroke.paint, Color):
        coats.append((stroked(path, mark.stroke), mark.stroke.paint))
    return [
        (transformed(shape, mark.matrix), replace(color, alpha=color.alpha * mark.opacity)) for shape, color in coats
    ]


def repeated(path: skia.Path, offsets: list[tuple[float, float]]) -> skia.Path:
    result = skia.Path()
    result.setFillType(path.getFillType())
    for x, y in offsets:
        result.addPath(path, x, y)
    return result
