"""Laying pages out on press sheets."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec.structs import replace

from design_tools.document.census import inside
from design_tools.document.document import Document, Page
from design_tools.document.geometry import Box, union
from design_tools.document.layers import Frame, Layer
from design_tools.document.units import parse_length
from design_tools.errors import DesignError
from design_tools.limits import MAX_DOCUMENT_LAYERS, MAX_PAGES, within
from design_tools.production.flat_pages import pages_as_frames
from design_tools.production.marks import MARK_GAP, MARK_LENGTH, crop_marks, marks_layer

Scheme = Literal["single", "duplex", "booklet"]
SLACK = 1e-6


class Plan(NamedTuple):
    """Where the trimmed pages lie on a sheet, row by row."""

    sheet: Box
    columns: int
    rows: int
    cells: list[Box]
    bleed: float  # between cells it may be cut short, to half the gap
    gap: float


def plan_sheet(page: Page, sizes: list[tuple[float, float]], gap: float, margin: float, scheme: Scheme) -> Plan:
    """Uses whichever of `sizes` holds the most. `margin` is kept clear outside the bleed."""

    def count(size: tuple[float, float]) -> tuple[int, int]:
        room = (side - 2 * (margin + page.bleed) + gap for side in size)
        columns, rows = (max(0, math.floor(next(room) / (side + gap) + SLACK)) for side in (page.width, page.height))
        return (2 * (columns >= 2), min(rows, 1)) if scheme == "booklet" else (columns, rows)

    width, height = size = max(sizes, key=lambda size: math.prod(count(size)))
    columns, rows = count(size)
    if not columns * rows:
        what = "two pages side by side do" if scheme == "booklet" else "the page does"
        raise DesignError(f"{what} not fit this sheet with the bleed and margin; choose a larger sheet, or margin 0")
    within(columns * rows, 2_000, "pages on one sheet")
    step_x, step_y = page.width + gap, page.height + gap
    left, top = (width - columns * step_x + gap) / 2, (height - rows * step_y + gap) / 2
    cells = [page.trim_box.moved(left + x * step_x, top + y * step_y) for y in range(rows) for x in range(columns)]
    return Plan(Box(0, 0, width, height), columns, rows, cells, page.bleed, gap)


def sides(count: int, plan: Plan, scheme: Scheme) -> Iterator[dict[int, int]]:
    """For each side of each sheet, the page that each cell takes."""
    each = len(plan.cells)
    if scheme == "booklet":
        last = math.ceil(count / 4) * 4 - 1
        for inner in range((last + 1) // 2):
            pair = (inner, last - inner) if inner % 2 else (last - inner, inner)
            yield {cell: page for cell, page in enumerate(pair) if page < count}
    elif scheme == "duplex":  # the sheet is turned left to right, so each back is in the mirrored column
        for first in range(0, count, 2 * each):
            fronts = dict(enumerate(range(first, min(count, first + 2 * each), 2)))
            yield fronts
            yield {cell + plan.columns - 1 - 2 * (cell % plan.columns): page + 1 for cell, page in fronts.items()}
    else:
        for first in range(0, count, each):
            yield dict(enumerate(range(first, min(count, first + each))))


def reach(plan: Plan, cell: Box) -> Box:
    """The whole bleed on the outside of the block of pages, and up to the middle of each gap."""
    block, inner = union((plan.cells[0], plan.cells[-1])), min(plan.bleed, plan.gap / 2)
    distances = cell.y - block.y, block.right - cell.right, block.bottom - cell.bottom, cell.x - block.x
    top, right, bottom, left = (-plan.bleed if distance < SLACK else -inner for distance in distances)
    return cell.inset((top, right, bottom, left))


def marks_for(plan: Plan, scheme: Scheme, dpi: float) -> Layer:
    block = union(plan.cells)
    outside = block.grown(max(plan.bleed, parse_length(MARK_GAP, dpi)))
    length = min(parse_length(MARK_LENGTH, dpi), outside.x, outside.y)
    if length < parse_length("1mm", dpi):
        raise DesignError("the margin leaves no room for crop marks; widen it, or pass marks: false")
    return marks_layer(crop_marks([block] if scheme == "booklet" else plan.cells, outside, length), dpi)


def imposed(doc: Document, plan: Plan, scheme: Scheme, copies: int, marks: bool) -> Document:
    """The sheets, as a document. Copies are collated: every page, and then every page again."""
    count = len(doc.pages)
    within(count * copies, 20 * MAX_PAGES, "pages to impose")
    within(copies * sum(1 + inside(page, doc.components).layers for page in doc.pages), MAX_DOCUMENT_LAYERS, "layers")
    layout = list(sides(count * copies, plan, scheme))
    within(len(layout), MAX_PAGES, "sheets")
    cells = {page: plan.cells[cell] for side in layout for cell, page in side.items()}
    areas = [reach(plan, cells[page]).moved(-cells[page].x, -cells[page].y) for page in range(len(cells))]
    frames: list[Frame] = []
    for first in range(0, len(areas), count):
        frames += pages_as_frames(doc, doc.pages, areas[first : first + count])
    sheets = []
    for number, side in enumerate(layout, 1):
        layers: list[Layer] = [
            replace(
                frames[page], name=f"item {page + 1}", x=cells[page].x + areas[page].x, y=cells[page].y + areas[page].y
            )
            for page in side.values()
        ]
        layers += [marks_for(plan, scheme, doc.dpi)] if marks else []
        sheets.append(
            Page(name=f"sheet {number}", width=plan.sheet.width, height=plan.sheet.height, children=tuple(layers))
        )
    return replace(doc, pages=tuple(sheets), masters=(), medium="print")
