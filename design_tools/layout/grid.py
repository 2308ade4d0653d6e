"""Cells in columns and rows, after CSS grid."""

from itertools import accumulate, product
from typing import NamedTuple

from design_tools.document.arrangement import Fraction, Grid, Item
from design_tools.document.layers import Layer, Text
from design_tools.layout.placed import Placed
from design_tools.layout.stack import SHARE, Placer


class Cell(NamedTuple):
    layer: Layer
    columns: range
    rows: range


def cells_of(layers: list[Layer], count: int) -> list[Cell]:
    """Each layer takes the next free place that its span fits."""
    cells: list[Cell] = []
    taken: set[tuple[int, int]] = set()
    cursor = 0
    for layer in layers:
        item = layer.item or Item()
        while True:
            row, column = divmod(cursor, count)
            cell = Cell(layer, range(column, column + min(item.column_span, count)), range(row, row + item.row_span))
            if cell.columns.stop <= count and taken.isdisjoint(product(cell.columns, cell.rows)):
                break
            cursor += 1
        taken.update(product(cell.columns, cell.rows))
        cells.append(cell)
    return cells


def column_widths(flow: Grid, cells: list[Cell], width: float | None, place: Placer) -> list[float]:
    def content(column: int) -> float:
        alone = (cell.layer for cell in cells if cell.columns == range(column, column + 1))
        return max((place(layer, None, None).bounds.width for layer in alone), default=0)

    shares = {n: track.value for n, track in enumerate(flow.tracks) if isinstance(track, Fraction)}
    fixed = [0 if isinstance(t, Fraction) else content(n) if t is None else t for n, t in enumerate(flow.tracks)]
    if width is None:
        unit = max((content(n) / share for n, share in shares.items()), default=0)
    else:
        unit = max(0, width - sum(fixed) - flow.gap * (len(fixed) - 1)) / (sum(shares.values()) or 1)
    return [size + unit * shares.get(n, 0) for n, size in enumerate(fixed)]


def grid(
    flow: Grid, layers: list[Layer], width: float | None, height: float | None, place: Placer
) -> tuple[list[Placed], float, float]:
    """The layers in their places, and the width and height that they take."""
    cells = cells_of(layers, len(flow.tracks))
    lefts = [0, *accumulate(size + flow.gap for size in column_widths(flow, cells, width, place))]

    def align(layer: Layer) -> str:
        return (layer.item and layer.item.align) or flow.align

    def sized(cell: Cell, tall: float | None) -> Placed:
        layer, wide = cell.layer, lefts[cell.columns.stop] - lefts[cell.columns.start] - flow.gap
        stretch = align(layer) == "stretch"
        spreads = layer.width is None and (stretch or place(layer, None, None).box.width > wide)
        hugs = isinstance(layer, Text) and layer.vertical_align == "top" and not layer.min_size
        deepens = layer.height == "fill" or (layer.height is None and stretch and not hugs)
        return place(layer, wide if spreads or layer.width == "fill" else None, tall if deepens else None)

    rows = [flow.row_height or 0.0] * max((cell.rows.stop for cell in cells), default=0)
    if flow.row_height is None:
        for cell in sorted(cells, key=lambda cell: len(cell.rows)):
            # In a frame of known height, what fills takes its share of that and asks for nothing.
            needed = 0 if height and cell.layer.height == "fill" else sized(cell, None).bounds.height
            lack = needed - sum(rows[row] for row in cell.rows) - flow.row_gap * (len(cell.rows) - 1)
            for row in cell.rows:
                rows[row] += max(0, lack) / len(cell.rows)
        if height is not None and rows:
            room = max(0, height - flow.row_gap * (len(rows) - 1))
            spare = room - sum(rows)
            rows = [row + spare / len(rows) if spare >= 0 else row * room / sum(rows) for row in rows]
    tops = [0, *accumulate(size + flow.row_gap for size in rows)]
    result = []
    for cell in cells:
        x, y = lefts[cell.columns.start], tops[cell.rows.start]
        wide, tall = lefts[cell.columns.stop] - flow.gap - x, tops[cell.rows.stop] - flow.row_gap - y
        placed, share = sized(cell, tall), SHARE.get(align(cell.layer), 0)
        own = placed.bounds
        result.append(placed.moved(x + (wide - own.width) * share - own.x, y + (tall - own.height) * share - own.y))
    return result, lefts[-1] - flow.gap, max(0, tops[-1] - flow.row_gap)
