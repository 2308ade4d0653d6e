"""Giving fitted rows their places, and sharing out the room that is left."""

import itertools
from typing import NamedTuple

from design_tools.adaptation.stacking import Cell, Row, breadth_of, depth_of, height_of, leading_of, piles_of
from design_tools.adaptation.target import Target
from design_tools.document.geometry import Box, union


class Slot(NamedTuple):
    cell: Cell
    box: Box
    align: float


def slots_of(target: Target, rows: list[Row], zone: Box, drop: float, align: float, spread: bool = True) -> list[Slot]:
    """Positions rows in a zone. Spare height goes where the source had it, and then `drop` of the rest goes above."""
    if len(rows) > 1:  # let it breathe a little before leaving the rest empty
        looser = 1 + min(0.35, 0.4 * max(0, zone.height - height_of(rows)) / max(1, sum(row.gap for row in rows)))
        rows = [row._replace(gap=row.gap * (1 if row.cells[0].piece.role == "headline" else looser)) for row in rows]
    spare, air = max(0, zone.height - height_of(rows)), [row.air * spread for row in rows]
    head, foot = len(rows) > 2 and air[1] > 0, len(rows) > 2 and air[-1] > 0 and is_footer(target, rows[-1])
    if len(rows) == 2 and air[1]:
        head, foot = rows[0].cells[0].piece.role == "logo", is_footer(target, rows[1])
    head = head and target.design.trim.height * 0.2 > rows[0].cells[0].piece.box.y
    extra = [min(0.5 * one * target.scale, spare * one / max(1, 2 * sum(air))) for one in air]
    if target.design.overlay:  # the space was left for the photo
        extra = [min(1.2 * one * target.down, spare * one / max(1, sum(air))) for one in air]
    spare -= sum(extra)
    if head and foot:
        drop = 0.5
    # A logo holds the top and a footer the bottom, and the message floats between them.
    if head:
        extra[1] += spare * drop
    if foot:
        extra[-1] += spare * (1 - drop)
    if zone.width < 0.85 * target.room.width and rows:  # a row must not spread far past the lines around it
        wide = max(breadth_of(row.cells, 0.8 * row.height) for row in rows)
        zone = zone.inset((0, max(0, zone.width - wide) * (1 - align), 0, max(0, zone.width - wide) * align))
    slots, y = [], zone.y + (0 if head else spare * drop)
    for row, more in zip(rows, extra, strict=True):
        y += row.gap + more
        slots += abreast(row, zone, y, align)
        y += row.height
    return slots


def is_footer(target: Target, row: Row) -> bool:
    piece = row.cells[0].piece
    return piece.box.bottom > 0.86 * target.design.trim.height and (piece.role != "cta" or target.aspect > 0.7)


def abreast(row: Row, zone: Box, y: float, align: float) -> list[Slot]:
    cells, piles, spare = row.cells, piles_of(row.cells), zone.width - breadth_of(row.cells, 0)
    spans = [union(cell.piece.box for cell in pile) for pile in piles]
    gaps = [right.x - left.right for left, right in itertools.pairwise(spans)]
    apart = any(gap > 3 * max(cell.piece.size for cell in cells) or gap < 0 for gap in gaps)
    gap = spare / len(gaps) if apart else min(spare / len(gaps), max(gaps) * cells[0].scale) if gaps else 0
    if gaps and all(cell.piece.role == "headline" for cell in cells):
        apart, gap = False, min(spare / len(gaps), 0.28 * cells[0].piece.size * cells[0].scale)
    drops = [cell.setting.baseline * cell.scale for cell in cells if cell.setting and cell.setting.lines == 1]
    x, slots = zone.x + (spare - gap * len(gaps)) * align, []
    for index, pile in enumerate(piles):
        own, width = index / len(gaps) if apart else align, max(cell.width for cell in pile)
        on_baseline = len(drops) == len(cells) == len(piles)
        top = y + (max(drops) - drops[index] if on_baseline else (row.height - depth_of(pile)) / 2)
        for count, cell in enumerate(pile):
            top += leading_of(cell) * bool(count)
            slots.append(Slot(cell, Box(x + (width - cell.width) * own, top, cell.width, cell.height), own))
            top += cell.height
        x += width + gap
    return slots
