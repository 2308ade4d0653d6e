"""Dividing a box among pictures, with no gaps left over."""

import math
from collections.abc import Sequence
from itertools import accumulate, groupby

from design_tools.document.geometry import Box


def collage_cells(aspects: Sequence[float], room: Box, layout: str, spacing: float) -> list[Box]:
    """One cell for each picture, given their widths over their heights."""
    # Cells are cut from a box that is one spacing larger, and each then gives that up.
    cells = divided(aspects, room.grown(spacing / 2), layout)
    return [snapped(cell.grown(-spacing / 2), room) for cell in cells]


def snapped(cell: Box, room: Box) -> Box:
    """Inner edges lie on whole pixels, so that no seam is half covered."""
    x, y, right, bottom = (
        end if abs(at - end) < 1e-6 else round(at)
        for at, end in zip((cell.x, cell.y, cell.right, cell.bottom), room.corners[2] * 2, strict=True)
    )
    return Box(x, y, right - x, bottom - y)


def divided(aspects: Sequence[float], box: Box, layout: str) -> list[Box]:
    if layout == "feature" and len(aspects) > 1:
        share = 2 / 3 if len(aspects) <= 4 else 1 / 2
        first, rest = split(box, [share, 1 - share], across=box.width > box.height)
        return [first, *divided(aspects[1:], rest, "grid")]
    if layout == "grid":
        aspects = [math.prod(aspect ** (1 / len(aspects)) for aspect in aspects)] * len(aspects)
    options = [in_rows(aspects, box, count, layout == "grid") for count in range(1, len(aspects) + 1)]
    return min(options, key=lambda cells: cropping(aspects, cells) + (layout == "grid") * unevenness(cells))


def cropping(aspects: Sequence[float], cells: list[Box]) -> float:
    return max(abs(math.log(cell.width / cell.height / aspect)) for aspect, cell in zip(aspects, cells, strict=True))


def unevenness(cells: list[Box]) -> float:
    return 2 * math.log(max(cell.area for cell in cells) / min(cell.area for cell in cells))


def in_rows(aspects: Sequence[float], box: Box, count: int, even: bool) -> list[Box]:
    row_width = sum(aspects) / count
    numbered = [
        ((end - aspect / 2) // row_width, aspect) for aspect, end in zip(aspects, accumulate(aspects), strict=True)
    ]
    rows = [[aspect for _, aspect in row] for _, row in groupby(numbered, key=lambda pair: pair[0])]
    bands = split(box, [1 if even else 1 / sum(row) for row in rows], across=False)
    return [cell for band, row in zip(bands, rows, strict=True) for cell in split(band, row, across=True)]


def split(box: Box, weights: Sequence[float], across: bool) -> list[Box]:
    unit = (box.width if across else box.height) / sum(weights)
    spans = [((end - weight) * unit, weight * unit) for weight, end in zip(weights, accumulate(weights), strict=True)]
    if across:
        return [Box(box.x + start, box.y, size, box.height) for start, size in spans]
    return [Box(box.x, box.y + start, box.width, size) for start, size in spans]
