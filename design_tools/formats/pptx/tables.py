"""Tables as PowerPoint's own, read from where their cells lie."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from design_tools.content.tables import CELL_NAME
from design_tools.document.color import Color
from design_tools.document.geometry import Box, Matrix
from design_tools.document.layers import Frame, Shape, Text
from design_tools.document.paint import Paint
from design_tools.formats.pptx.drawing import Element, Slide, graphic_frame, own_fill, tag
from design_tools.formats.pptx.paragraphs import as_set, paragraphs_of
from design_tools.formats.pptx.runs import Pen
from design_tools.formats.pptx.terms import ANCHORS, NO_STYLE, PER_POINT
from design_tools.layout.placed import OnPage, Placed, walk

CLOSE = 0.05  # pixels


class Cell(NamedTuple):
    box: Box
    fill: Paint | None
    words: OnPage


def cells_in(table: Placed) -> list[Cell] | None:
    """A frame holds one cell of a table that was opened, or a row of one of ours. None if it holds anything else."""
    cells: list[Cell] = []
    frames = [here for here in walk(table.children) if len(here.ancestors) == 0 and isinstance(here.layer, Frame)]
    for here, below in zip(frames, [*frames[1:], None], strict=False):
        texts, box = list(walk(here.placed.children, (here,))), here.bounds
        if not (texts and all(isinstance(one.layer, Text) and CELL_NAME.search(one.layer.name) for one in texts)):
            return None
        if isinstance(table.layer, Frame) and table.layer.flow:  # a row reaches over its rule to the next
            box = box._replace(height=(below.bounds.y if below else table.box.bottom) - box.y)
        between = ((one.bounds.right + other.bounds.x) / 2 for one, other in pairwise(texts))
        for (left, right), words in zip(pairwise((box.x, *between, box.right)), texts, strict=True):
            cells.append(Cell(box._replace(x=left, width=right - left), getattr(here.layer, "fill", None), words))
    return cells


def edges(places: Iterable[float]) -> list[float]:
    ordered = sorted(places)
    return ordered[:1] + [at for before, at in pairwise(ordered) if at - before > CLOSE]


def table_of(slide: Slide, table: Placed, matrix: Matrix, has_header: bool) -> Element | None:
    """None if it has been made into something that a table cannot be."""
    others = [one for one in table.children if one.layer.visible and not isinstance(one.layer, Frame)]
    if not (cells := cells_in(table)) or not all(isinstance(one.layer, Shape) for one in others):
        return None
    if any(own_fill(cell.fill, cell.box) is None or cell.box.width <= CLOSE for cell in cells):
        return None
    xs = edges(at for cell in cells for at in (cell.box.x, cell.box.right))
    ys = edges(at for cell in cells for at in (cell.box.y, cell.box.bottom))
    grid: dict[tuple[int, int], Element] = {}
    for cell in cells:
        left, right = (bisect_left(xs, at - CLOSE) for at in (cell.box.x, cell.box.right))
        top, bottom = (bisect_left(ys, at - CLOSE) for at in (cell.box.y, cell.box.bottom))
        near = [rule for rule in others if rule.bounds.overlap(cell.box.grown(CLOSE)).area]
        for row, column in ((row, column) for row in range(top, bottom) for column in range(left, right)):
            is_first = (row, column) == (top, left)
            grid[row, column] = tag(
                "a:tc",
                *(cell_parts(slide, cell, near, matrix.scale) if is_first else ()),
                gridSpan=right - left if column == left and right - left > 1 else None,
                rowSpan=bottom - top if row == top and bottom - top > 1 else None,
                hMerge=1 if column > left else None,
                vMerge=1 if row > top else None,
            )
    if len(grid) != (len(xs) - 1) * (len(ys) - 1):
        return None
    columns = (tag("a:gridCol", w=(right - left) * matrix.scale) for left, right in pairwise(xs))
    rows = (
        tag("a:tr", *(grid[row, column] for column in range(len(xs) - 1)), h=(bottom - top) * matrix.scale)
        for row, (top, bottom) in enumerate(pairwise(ys))
    )
    style = tag("a:tableStyleId")
    style.text = NO_STYLE
    content = tag("a:tbl", tag("a:tblPr", style, firstRow=int(has_header)), tag("a:tblGrid", *columns), *rows)
    area = Box(xs[0], ys[0], xs[-1] - xs[0], ys[-1] - ys[0])
    return graphic_frame(slide.label(table.layer), area, matrix, "table", content)


def cell_parts(slide: Slide, cell: Cell, rules: list[Placed], zoom: float) -> tuple[Element, Element]:
    box, inner, layer, block = cell.box, cell.words.bounds, cell.words.layer, cell.words.placed.text
    assert isinstance(layer, Text) and block
    paragraphs = paragraphs_of(Pen(slide, cell.words.placed.box, zoom / PER_POINT), as_set(layer, block))
    top = inner.y - box.y
    margins = {"L": inner.x - box.x, "R": box.right - inner.right, "T": top, "B": min(top, box.bottom - inner.bottom)}
    sides = {
        "L": box._replace(width=0),
        "R": box._replace(x=box.right, width=0),
        "T": box._replace(height=0),
        "B": box._replace(y=box.bottom, height=0),
    }
    settings = tag(
        "a:tcPr",
        *(border(f"a:ln{name}", side, rules, zoom) for name, side in sides.items()),
        own_fill(cell.fill, box),
        anchor=ANCHORS[layer.vertical_align],
        **{f"mar{name}": max(0, margin) * zoom for name, margin in margins.items()},
    )
    return tag("a:txBody", tag("a:bodyPr"), tag("a:lstStyle"), *paragraphs), settings


def border(kind: str, side: Box, rules: list[Placed], zoom: float) -> Element:
    for rule in reversed(rules):
        if isinstance(fill := getattr(rule.layer, "fill", None), Color) and rule.bounds.grown(CLOSE).contains(side):
            return tag(kind, own_fill(fill, side), w=min(rule.bounds.width, rule.bounds.height) * zoom)
    return tag(kind, tag("a:noFill"), w=0)
