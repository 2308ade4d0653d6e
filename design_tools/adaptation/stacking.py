"""Fitting the message into a column: how large each part can be, and how it wraps."""

import itertools
import math
from typing import NamedTuple

from design_tools.adaptation.elements import Piece
from design_tools.adaptation.measuring import Setting, typesetter
from design_tools.adaptation.target import Target
from design_tools.document.geometry import Box, union
from design_tools.document.layers import Text


class Cell(NamedTuple):
    piece: Piece
    scale: float
    width: float
    height: float
    setting: Setting | None = None


class Row(NamedTuple):
    cells: tuple[Cell, ...]
    gap: float  # above it
    air: float = 0  # the empty space above it in the source, if that was a great deal

    @property
    def height(self) -> float:
        return max(cell.height for cell in self.cells)


class Slot(NamedTuple):
    cell: Cell
    box: Box
    align: float


def height_of(rows: list[Row]) -> float:
    return sum(row.height + row.gap for row in rows)


def least_scale(target: Target, piece: Piece) -> float:
    least, box = target.least_size, piece.box
    smallest = min(
        (run.size * t.here.matrix.scale for t in piece.texts for run in t.runs if not run.style.baseline_shift),
        default=0,
    )
    if piece.role == "code":
        return (76 if target.printed else 110) / max(1, min(box.width, box.height))
    if piece.role == "logo":
        if isinstance(piece.elements[0].layer, Text) and len(piece.elements) == 1:
            return least / piece.size
        by_height = least * (1.3 if box.width > 3.5 * box.height else 2.2 if box.width < 1.6 * box.height else 1.6)
        return max(
            min(by_height / max(1, box.height), target.scale * 2.4), 0.85 * least / piece.size if smallest else 0
        )
    if not smallest:
        return 0
    boost = {"headline": 1.3, "cta": 1.04, "legal": 0.9, "subhead": 1.06}.get(piece.role, 1)
    return max(least * boost / piece.size, 0.9 * least / smallest)


def rigid_cell(target: Target, piece: Piece, wanted: float, width: float, height: float = math.inf) -> Cell | None:
    box, least = piece.box, least_scale(target, piece)
    scale = min(max(wanted, least), width / max(box.width, 0.01), height / max(box.height, 0.01))
    if piece.role == "rule" and box.width > 0.6 * target.design.message_box.width:
        return Cell(piece, wanted, width, max(1, box.height * wanted))
    slack = 0.8 if piece.role == "logo" else 0.97
    return Cell(piece, scale, box.width * scale, box.height * scale) if scale >= slack * least else None


class Column:
    """The message at any `zoom`, where 1 is as large as it should ever be."""

    def __init__(self, target: Target, rows: list[list[Piece]], width: float, keep_breaks: bool = True) -> None:
        self.target, self.design, self.rows, self.width = target, target.design, rows, width
        self.keep_breaks = keep_breaks
        self.largest = target.scale * (1.12 + 0.5 * target.smallness + 0.25 * (self.design.hero is None))
        self.headline_limit = min(
            (self.limit(p) for row in rows for p in row if p.role == "headline"), default=math.inf
        )

    def limit(self, piece: Piece) -> float:
        """The scale past which a headline would break a word, or break into too many lines."""
        if not piece.text:
            return self.width / max(1, piece.box.width)
        is_part = sum(item.role == "headline" for item in self.design.items) > 1
        if len(piece.texts[0].words) <= 12 and "\n" not in piece.text.text and is_part:
            return self.width / typesetter(self.design, piece, piece.text, self.target.scale).natural[True]
        narrowed = self.width / (piece.box.width * self.target.scale)
        scale, least = self.largest, least_scale(self.target, piece) / 2
        while scale > least:
            setter = typesetter(self.design, piece, piece.text, scale)
            if self.keep_breaks and setter.breaks and setter.lines == setter.breaks + 1:
                fits = scale * setter.natural[True] <= self.width
            else:
                most = max(setter.lines + (narrowed < 0.8) + (narrowed < 0.58) + (narrowed < 0.4), setter.breaks + 1)
                fits = scale * setter.narrowest <= self.width
                fits = fits and setter.at(self.width / scale, self.keep_breaks).lines <= most
            if fits:
                break
            scale /= 1.03
        return scale

    def cell(self, piece: Piece, zoom: float) -> Cell | None:
        target, lead, width = self.target, self.design.headline, self.width
        headline = min(zoom * self.largest, self.headline_limit)
        wanted = headline if piece.role == "headline" else target.scale * min(1.15, zoom**0.75 * 1.2)
        if lead and piece.texts and piece.role not in ("headline", "logo"):
            wanted = min(wanted, headline * max(1, lead.size / piece.size / 1.9))
        if not piece.text:
            return rigid_cell(target, piece, wanted, width)
        least = least_scale(target, piece)
        setter = typesetter(self.design, piece, piece.text, scale := max(wanted, least))
        scale = min(scale, width / setter.narrowest)
        if piece.role != "headline" and setter.lines == setter.breaks + 1:
            unwrapped = 0.98 * width / setter.natural[True]  # a little smaller is better than a new line
            scale = (
                unwrapped
                if max(least, min(0.82 * scale, 0.95 * max(target.across, 0.7 * target.scale))) <= unwrapped < scale
                else scale
            )
        if scale < least * 0.999 or (piece.role == "headline" and least > self.headline_limit * 1.3):
            return None
        scale = (
            max(0.5, math.floor(scale * piece.size * 2 + 1e-6) / 2, math.ceil(least * piece.size * 2 - 0.4) / 2)
            / piece.size
        )
        setter = typesetter(self.design, piece, piece.text, scale)
        keep = self.keep_breaks if piece.role == "headline" else setter.natural[True] * scale <= width
        measure = min(width, 34 * piece.size * scale) if piece.role != "legal" else width
        setting = setter.at(measure / scale, keep)
        return Cell(piece, scale, setting.ink.width * scale, setting.ink.height * scale, setting)

    def at(self, zoom: float) -> list[Row] | None:
        rows: list[Row] = []
        for pieces in self.rows:
            cells = [self.cell(piece, zoom) for piece in pieces]
            if not all(cells):
                return None
            sized = tuple(cell for cell in cells if cell)
            abreast = sum(cell.width for cell in sized) + 1.5 * self.target.least_size * (len(sized) - 1) <= self.width
            stacked = sorted(sized, key=lambda cell: cell.piece.role == "cta")
            for line in [sized] if abreast else [(cell,) for cell in stacked]:
                rows.append(self.row(line, rows[-1].cells if rows else ()))
        return rows

    def row(self, cells: tuple[Cell, ...], above: tuple[Cell, ...]) -> Row:
        if not above:
            return Row(cells, 0)
        upper, lower = union(cell.piece.box for cell in above), union(cell.piece.box for cell in cells)
        boxes = [item.box for item in self.design.items] + [self.design.hero_box] * self.design.has_hero_between
        between = [box for box in boxes if upper.bottom <= box.center[1] <= lower.y]
        gap = min(box.y for box in (lower, *between)) - upper.bottom
        widest = max(gap, lower.y - max(box.bottom for box in (upper, *between)))
        both = (*above, *cells)
        sizes = [cell.piece.size * cell.scale for cell in both if cell.piece.texts] or [self.target.least_size]
        small, large, roles = min(sizes), max(sizes), {cell.piece.role for cell in both}
        scale = min(cell.scale for cell in both)
        header = self.design.on_header
        if (above[0].piece in header) != (cells[0].piece in header) and self.target.aspect <= 2.8:
            return Row(cells, 1.7 * self.target.margin)
        if roles == {"headline"}:
            return Row(cells, min(max(gap * scale, 0.08 * small), 0.4 * small))
        least = (0.95 if roles & {"cta", "logo", "code"} else 0.6) * min(small, 2.5 * self.target.least_size)
        most = max(least, 0.9 * small + 0.3 * large) * (1.35 if roles & {"cta", "logo"} else 1)
        wanted = min(gap * scale if gap > 0 else small, 0.09 * self.target.trim.height)
        return Row(cells, min(max(wanted, least), most), widest * (widest > 0.11 * self.design.trim.height))

    def fit(self, height: float) -> list[Row] | None:
        """As large as the height allows, or None if even the least legible size is too tall."""
        best, low, high = None, 0.2, 1.0
        for zoom in (high, low, *[None] * 5):
            tried = zoom or (low + high) / 2
            rows = self.at(tried)
            if rows is not None and height_of(rows) <= height:
                if zoom == 1:
                    return rows
                best, low = rows, tried
            elif zoom == low:
                return None
            else:
                high = tried
        return best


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
        wide = max(sum(cell.width + 1.5 * cell.height * bool(n) for n, cell in enumerate(r.cells)) for r in rows)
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
    cells, spare = row.cells, zone.width - sum(cell.width for cell in row.cells)
    gaps = [right.piece.box.x - left.piece.box.right for left, right in itertools.pairwise(cells)]
    apart = any(gap > 3 * max(cell.piece.size for cell in cells) or gap < 0 for gap in gaps)
    gap = spare / len(gaps) if apart else min(spare / len(gaps), max(gaps) * cells[0].scale) if gaps else 0
    if gaps and all(cell.piece.role == "headline" for cell in cells):
        apart, gap = False, min(spare / len(gaps), 0.25 * cells[0].piece.size * cells[0].scale)
    drops = [cell.setting.baseline * cell.scale for cell in cells if cell.setting and cell.setting.lines == 1]
    x, slots = zone.x + (spare - gap * len(gaps)) * align, []
    for index, cell in enumerate(cells):
        own = index / len(gaps) if apart else align
        down = max(drops) - drops[index] if len(drops) == len(cells) else (row.height - cell.height) / 2
        slots.append(Slot(cell, Box(x, y + down, cell.width, cell.height), own))
        x += cell.width + gap
    return slots
