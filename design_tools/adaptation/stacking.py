"""Fitting the message into a column: how large each part can be, and how it wraps."""

import math
import re
from typing import NamedTuple

from msgspec.structs import replace

from design_tools.adaptation.anatomy import Anatomy
from design_tools.adaptation.elements import Piece, alone
from design_tools.adaptation.target import Target
from design_tools.checks.lettering import run_ink
from design_tools.document.geometry import Box, union
from design_tools.document.layers import Text
from design_tools.document.type_styles import TextFlow
from design_tools.text.spans import map_paragraphs, scaled_text

WIDTH_STEP = 1.05  # text is measured at widths this far apart, and every size shares the measurements
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff]")


class Setting(NamedTuple):
    """A text wrapped at one width, at the source's size."""

    layer: Text
    width: float
    ink: Box
    lines: int


class Cell(NamedTuple):
    piece: Piece
    scale: float
    width: float
    height: float
    setting: Setting | None = None


class Row(NamedTuple):
    cells: tuple[Cell, ...]
    gap: float  # above it
    parted: bool  # in the source it stood well apart from the row above

    @property
    def height(self) -> float:
        return max(cell.height for cell in self.cells)


class Slot(NamedTuple):
    cell: Cell
    box: Box
    align: float


def height_of(rows: list[Row]) -> float:
    return sum(row.height + row.gap for row in rows)


def ink_of(design: Anatomy, layer: Text) -> tuple[Box, int]:
    block = alone(design.doc, replace(layer, x=0, y=0)).text
    runs = block.runs if block else []
    return union(ink for run in runs if (ink := run_ink(run)).area), len(block.lines) if block else 0


class Typesetter:
    """Measures one text at any width."""

    def __init__(self, design: Anatomy, piece: Piece, layer: Text) -> None:
        self.design, self.settings = design, dict[tuple[int, bool], Setting]()
        fitted = piece.texts[0].block.size / piece.texts[0].layer.style.size
        layer = scaled_text(layer, fitted) if fitted != 1 else layer
        layer = replace(layer, width=None, height=None, min_size=None, vertical_align="top", flow=TextFlow(snap=False))
        self.layer = map_paragraphs(
            layer, lambda style: replace(style, hyphenation=None, balance=piece.characters < 160)
        )
        # A break inside a headline or a sentence was made for one width. One between the lines of a list was not.
        soft = r"\n" if piece.role == "headline" else r"(?<![.:!?\n])\n(?=[a-z])"
        self.flowing = re.sub(soft, " ", layer.text)
        self.lines, self.breaks = len(piece.texts[0].block.lines), layer.text.count("\n")
        self.natural = {keep: self.width_of(text) for keep, text in ((True, layer.text), (False, self.flowing))}
        word = self.width_of(re.sub("[ \t]", "\n", layer.text))
        self.narrowest = min(word, 5 * piece.size) if UNSPACED.search(layer.text) else word
        if "\t" in layer.text:
            self.natural = dict.fromkeys((True, False), max(self.natural[True], piece.box.width))

    def width_of(self, text: str) -> float:
        return alone(self.design.doc, replace(self.layer, text=text)).box.width + 0.04 * self.layer.style.size

    def at(self, width: float, keep_breaks: bool) -> Setting:
        natural = self.natural[keep_breaks]
        step = max(0, math.ceil(math.log(natural / width, WIDTH_STEP) - 1e-6))
        key = step, keep_breaks or self.flowing == self.layer.text
        if key not in self.settings:
            text, wide = self.layer.text if keep_breaks else self.flowing, natural / WIDTH_STEP**step
            layer = replace(self.layer, text=text, width=max(wide, self.narrowest))
            self.settings[key] = Setting(layer, max(wide, self.narrowest), *ink_of(self.design, layer))
        return self.settings[key]


def typesetter(design: Anatomy, piece: Piece, layer: Text) -> Typesetter:
    if "typesetter" not in piece.__dict__:
        piece.__dict__["typesetter"] = Typesetter(design, piece, layer)
    kept: Typesetter = piece.__dict__["typesetter"]
    return kept


def least_scale(target: Target, piece: Piece) -> float:
    least, box = target.least_size, piece.box
    smallest = min(
        (run.size * t.here.matrix.scale for t in piece.texts for run in t.runs if not run.style.baseline_shift),
        default=0,
    )
    if piece.role == "code":
        return (76 if target.printed else 110) / max(1, min(box.width, box.height))
    if piece.role == "logo":
        by_height = least * (1.3 if box.width > 3.5 * box.height else 2.2 if box.width < 1.6 * box.height else 1.6)
        return max(
            min(by_height / max(1, box.height), target.scale * 2.4), 0.72 * least / piece.size if smallest else 0
        )
    if not smallest:
        return 0
    boost = {"headline": 1.3, "cta": 1.04, "legal": 0.78, "subhead": 1.06}.get(piece.role, 1)
    return max(least * boost / piece.size, min(1, boost) * 0.9 * least / smallest)


def rigid_cell(target: Target, piece: Piece, wanted: float, width: float, height: float = math.inf) -> Cell | None:
    box, least = piece.box, least_scale(target, piece)
    scale = min(max(wanted, least), width / max(box.width, 0.01), height / max(box.height, 0.01))
    if piece.role == "rule" and box.width > 0.6 * target.design.message_box.width:
        return Cell(piece, wanted, width, max(1, box.height * wanted))
    slack = 0.8 if piece.role == "logo" else 0.9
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
        setter = typesetter(self.design, piece, piece.text)
        if self.keep_breaks and setter.breaks and setter.lines == setter.breaks + 1:
            return self.width / setter.natural[True]
        narrow = self.width < 0.8 * piece.box.width * self.target.scale
        most = setter.lines + (1 + (self.width < 0.55 * piece.box.width * self.target.scale)) * narrow
        scale = min(self.largest, self.width / setter.narrowest)
        while setter.at(self.width / scale, self.keep_breaks).lines > max(most, setter.breaks + 1):
            scale /= WIDTH_STEP
        return scale

    def cell(self, piece: Piece, zoom: float, width: float) -> Cell | None:
        target, lead = self.target, self.design.headline
        headline = min(zoom * self.largest, self.headline_limit)
        wanted = headline if piece.role == "headline" else target.scale * min(1.15, zoom**0.75 * 1.2)
        if lead and piece.texts and piece.role not in ("headline", "logo"):
            wanted = min(wanted, headline * max(1, lead.size / piece.size / 1.9))
        if not piece.text:
            return rigid_cell(target, piece, wanted, width)
        setter, least = typesetter(self.design, piece, piece.text), least_scale(target, piece)
        scale = min(max(wanted, least), width / setter.narrowest)
        if piece.role != "headline" and setter.lines == setter.breaks + 1:
            unwrapped = width / setter.natural[True]  # a little smaller is better than a new line
            scale = unwrapped if max(least, 0.82 * scale) <= unwrapped < scale else scale
        if scale < least * 0.999 or (piece.role == "headline" and least > self.headline_limit * 1.3):
            return None
        scale = math.floor(scale * piece.size * 2 + 1e-6) / 2 / piece.size
        keep = self.keep_breaks if piece.role == "headline" else setter.natural[True] * scale <= width
        measure = min(width, 34 * piece.size * scale) if piece.role != "legal" else width
        setting = setter.at(measure / scale, keep)
        return Cell(piece, scale, setting.ink.width * scale, setting.ink.height * scale, setting)

    def at(self, zoom: float) -> list[Row] | None:
        rows: list[Row] = []
        for pieces in self.rows:
            cells = [self.cell(piece, zoom, self.width) for piece in pieces]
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
            return Row(cells, 0, False)
        upper, lower = union(cell.piece.box for cell in above), union(cell.piece.box for cell in cells)
        between = [i.box for i in self.design.items if upper.bottom <= i.box.center[1] <= lower.y]
        gap = min(box.y for box in (lower, *between)) - upper.bottom
        widest = max(gap, lower.y - max(box.bottom for box in (upper, *between)))
        both = (*above, *cells)
        sizes = [cell.piece.size * cell.scale for cell in both if cell.piece.texts] or [self.target.least_size]
        small, large, roles = min(sizes), max(sizes), {cell.piece.role for cell in both}
        scale = min(cell.scale for cell in both)
        if roles == {"headline"}:
            return Row(cells, min(max(gap * scale, 0.08 * small), 0.4 * small), False)
        least = (0.95 if roles & {"cta", "logo", "code"} else 0.6) * min(small, 2.5 * self.target.least_size)
        most = max(least, 0.9 * small + 0.3 * large) * (1.35 if roles & {"cta", "logo"} else 1)
        wanted = gap * scale if gap > 0 else small
        return Row(cells, min(max(wanted, least), most), widest > 0.11 * self.design.trim.height)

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


def slots_of(rows: list[Row], zone: Box, align: float, drop: float, spread: bool = True) -> list[Slot]:
    """Positions rows in a zone. Spare height goes where the source had it, or else `drop` of it goes above."""
    spare = max(0, zone.height - height_of(rows))
    springs = [row for row in rows if row.parted and spread]
    if not springs and len(rows) > 1:  # let it breathe a little before leaving the rest empty
        looser = 1 + min(0.35, 0.4 * spare / max(1, sum(row.gap for row in rows)))
        rows = [row._replace(gap=row.gap * (1 if row.cells[0].piece.role == "headline" else looser)) for row in rows]
        spare = max(0, zone.height - height_of(rows))
    slots, y = [], zone.y + (0 if springs else spare * drop)
    for row in rows:
        y += row.gap + (spare / len(springs) if row in springs else 0)
        slots += abreast(row, zone, y, align)
        y += row.height
    return slots


def abreast(row: Row, zone: Box, y: float, align: float) -> list[Slot]:
    cells, spare = row.cells, zone.width - sum(cell.width for cell in row.cells)
    gaps = [(b.piece.box.x - a.piece.box.right) for a, b in zip(cells, cells[1:], strict=False)]
    apart = any(gap > 4 * max(cell.piece.size for cell in cells) or gap < 0 for gap in gaps)
    gap = spare / len(gaps) if apart else min(spare / len(gaps), max(gaps) * cells[0].scale) if gaps else 0
    x, slots = zone.x + (spare - gap * len(gaps)) * align, []
    for index, cell in enumerate(cells):
        own = index / len(gaps) if apart else align
        slots.append(Slot(cell, Box(x, y + (row.height - cell.height) / 2, cell.width, cell.height), own))
        x += cell.width + gap
    return slots
