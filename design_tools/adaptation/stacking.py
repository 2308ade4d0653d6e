"""Fitting the message into a column: how large each part can be, and how it wraps."""

import itertools
import math
from typing import NamedTuple

from design_tools.adaptation.elements import Piece
from design_tools.adaptation.measuring import Setting, typesetter
from design_tools.adaptation.target import Target
from design_tools.document.geometry import union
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
        return max(map(depth_of, piles_of(self.cells)))


def piles_of(cells: tuple[Cell, ...]) -> list[list[Cell]]:
    """The cells of a row from left to right, with those that stood one above another in a pile."""
    piles: list[list[Cell]] = []
    for cell in cells:
        box, last = cell.piece.box, piles[-1][0].piece if piles else None
        if last and box.x < last.box.center[0] and not cell.piece.role == last.role == "headline":
            piles[-1] = sorted([*piles[-1], cell], key=lambda one: one.piece.box.y)
        else:
            piles.append([cell])
    return piles


def leading_of(cell: Cell) -> float:
    return 0.55 * cell.piece.size * cell.scale


def depth_of(pile: list[Cell]) -> float:
    return sum(cell.height for cell in pile) + sum(map(leading_of, pile[1:]))


def breadth_of(cells: tuple[Cell, ...], gap: float) -> float:
    return sum(max(cell.width for cell in pile) + gap for pile in piles_of(cells)) - gap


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
            fits = len(piles_of(sized)) > 1 and breadth_of(sized, 1.5 * self.target.least_size) <= self.width
            stacked = sorted(itertools.chain(*piles_of(sized)), key=lambda cell: cell.piece.role == "cta")
            for line in [sized] if fits else [(cell,) for cell in stacked]:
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
