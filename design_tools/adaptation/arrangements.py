"""The ways in which a picture and a message can share a page."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal, NamedTuple

from design_tools.adaptation.elements import Piece
from design_tools.adaptation.grouping import is_plated
from design_tools.adaptation.spacing import Slot, slots_of
from design_tools.adaptation.stacking import Column, Row, height_of, rigid_cell
from design_tools.adaptation.target import Target
from design_tools.document.geometry import IDENTITY, Box, Matrix, union

Side = Literal["top", "right", "bottom", "left"]
OPPOSITE: dict[Side, Side] = {"top": "bottom", "bottom": "top", "left": "right", "right": "left"}
Rows = list[list[Piece]]


class Plan(NamedTuple):
    slots: list[Slot]
    hero: Box | None = None
    side: Side | None = None  # of the page, where the words are
    panel: Box | None = None  # all of the words' part of the page
    carded: bool = False  # the source's card floats behind the words; otherwise it fills `panel`
    floor: Matrix = IDENTITY  # from the source to the page, for what a drawing's picture stands on


Arrange = Callable[[Rows], Plan | None]


def arrangements(target: Target) -> Iterator[tuple[str, Arrange]]:
    design, aspect = target.design, target.aspect
    if aspect > 2.8:
        yield "strip", partial(strip, target, False)
        if design.hero:
            yield "strip with picture", partial(strip, target, True)
    if aspect > 5.5:
        return
    yield "words", partial(words_only, target)
    if not design.hero:
        return
    if design.overlay:
        for share in (0.42, 0.5, 0.6, 0.75, 1):
            yield f"over {share}", partial(over, target, share)
    if aspect >= 0.95:
        for share in (0.3, 0.38, 0.46, 0.54):
            yield f"beside {share}", partial(beside, target, share)
    if aspect <= 1.5:
        for share in (0.26, 0.34, 0.42, 0.5, 0.58):
            yield f"stacked {share}", partial(stacked, target, share)


def padding(target: Target) -> float:
    return 0.85 * target.margin if target.design.has_card else 0


def fitted(target: Target, rows: Rows, width: float, height: float) -> list[Row] | None:
    """The headline keeps its own line breaks unless it can be much larger without them."""
    if min(width, height) < target.least_size:
        return None
    kept = Column(target, rows, width).fit(height)
    if target.aspect > 2.8 and (run_on := headline_run_on(rows)) != rows:
        inline = Column(target, run_on, width).fit(height)
        kept = inline if not kept or (inline and headline_scale(inline) > headline_scale(kept)) else kept
    if not any(piece.role == "headline" and piece.text and "\n" in piece.text.text for row in rows for piece in row):
        return kept
    freed = Column(target, rows, width, keep_breaks=False).fit(height)
    much = 1.08 if target.aspect > 5 else 1.25
    return freed if not kept or (freed and headline_scale(freed) > much * headline_scale(kept)) else kept


def headline_run_on(rows: Rows) -> Rows:
    """A headline that has a layer for each of its lines, on one line."""
    runs = itertools.groupby(rows, lambda row: all(piece.role == "headline" for piece in row))
    return [row for leads, run in runs for row in ([list(itertools.chain(*run))] if leads else run)]


def headline_scale(rows: list[Row]) -> float:
    return min((cell.scale for row in rows for cell in row.cells if cell.piece.role == "headline"), default=1)


def drop_of(target: Target) -> float:
    """How far down its spare height the source has its message."""
    box, page = target.design.message_box, target.design.trim
    share = box.y / max(1, page.height - box.height)
    return 0 if share < 0.25 else 1 if share > 0.7 else 0.5


def column_in(target: Target, rows: Rows, zone: Box, drop: float, most: float = 1, pad: float = 0) -> list[Slot] | None:
    zone = zone.grown(-pad)
    found = fitted(target, rows, zone.width, zone.height * most)
    return None if found is None else slots_of(target, found, zone, drop, target.design.align, spread=not pad)


def words_only(target: Target, rows: Rows) -> Plan | None:
    design, room = target.design, target.room
    if design.align != 0.5 and target.aspect > 1.4 and design.decorations:  # leave the decoration its corner
        spare = room.width * 0.24
        room = room.inset((0, spare * (1 - design.align), 0, spare * design.align))
    pad = padding(target) * (not design.overlay and 0.4 < target.aspect < 2.8)
    slots = column_in(
        target, rows, room, 0.5 if not 0.5 < target.aspect <= 1.15 or design.hero else drop_of(target), pad=pad
    )
    if slots is None:
        return None
    on, off = ([slot.box for slot in slots if (slot.cell.piece in design.on_header) == held] for held in (True, False))
    if on and off and target.aspect <= 2.8:
        held, rest, trim = union(on), union(off), target.trim
        if held.bottom < rest.y:
            return Plan(slots, side="top", panel=part(trim, "top", (held.bottom + rest.y) / 2))
        if rest.bottom < held.y:
            return Plan(slots, side="bottom", panel=part(trim, "bottom", trim.bottom - (rest.bottom + held.y) / 2))
    return Plan(slots, panel=target.trim, carded=bool(pad))


def words_side(target: Target) -> Side:
    design = target.design
    if design.overlay:
        return "right" if design.message_box.center[0] > 0.6 * design.trim.width or design.align == 1 else "left"
    return "right" if design.hero_box.center[0] < 0.42 * design.trim.width else "left"


def part(box: Box, side: Side, length: float) -> Box:
    """The strip of a box along one side."""
    if side in ("left", "right"):
        return Box(box.x if side == "left" else box.right - length, box.y, length, box.height)
    return Box(box.x, box.y if side == "top" else box.bottom - length, box.width, length)


def is_central(target: Target) -> bool:
    return target.design.align == 0.5 and drop_of(target) == 0.5


def over(target: Target, share: float, rows: Rows) -> Plan | None:
    """Words on a photo that fills the page."""
    room, drop, pad = target.room, drop_of(target), padding(target)
    central = is_central(target)
    if target.aspect > 1.3 and not central and share < 1:
        slots = column_in(target, rows, part(room, side := words_side(target), room.width * share), 0.5, pad=pad)
    else:
        side = "top" if drop == 0 else "bottom"
        narrower = room.width * 0.2 * (target.aspect > 1.3 and central)
        slots = column_in(target, rows, room.inset((0, narrower, 0, narrower)), drop, share, pad)
    return None if slots is None else Plan(slots, target.trim, side, target.trim, carded=bool(pad))


def picture_field(target: Target) -> Box:
    if target.design.bleeds:
        return target.field if target.design.borders and not target.design.overlay else target.trim
    # A cut-out has air of its own, so it can come closer to the edge than words can.
    return target.room if target.design.photo else target.room.grown(0.3 * target.margin)


def beside(target: Target, share: float, rows: Rows) -> Plan | None:
    design, room, side, field = target.design, target.room, words_side(target), picture_field(target)
    picture = part(field, OPPOSITE[side], field.width * share)
    gap = target.margin * (0 if design.fades else 1 if design.bleeds or design.panel else 0.8)
    panel = part(target.trim, side, picture.x if side == "left" else target.trim.right - picture.right)
    if design.panel and not design.bleeds:
        panel = part(target.trim, side, panel.width - gap * 0.7)
    zone = room.overlap(part(panel, side, panel.width - gap))
    if design.fades:  # the photo runs on under the words, and fades there
        picture = part(field, OPPOSITE[side], field.width * min(1, share + 0.2))
    slots = column_in(target, rows, zone, 0.5)
    return None if slots is None else Plan(slots, picture, side, panel)


def rows_above_picture(target: Target, rows: Rows) -> Rows:
    design = target.design
    middle, logo = design.hero_box.center[1], [row for row in rows[:1] if all(p.role == "logo" for p in row)]
    if design.overlay:
        on_top = design.fades and logo and logo[0][0].box.y < 0.2 * design.trim.height
        return rows if drop_of(target) == 0 else logo if on_top else []
    if design.panel:
        return rows if design.message_box.center[1] < middle - 0.1 * design.trim.height else []
    if not design.has_hero_between:
        return [] if design.bleeds else logo
    before = [row for row in rows if row[0].box.center[1] < middle]
    cramped = design.bleeds and len(before) < len(rows) and target.smallness > 0.5 and target.aspect > 0.7
    return [] if cramped else before


def stacked(target: Target, share: float, rows: Rows) -> Plan | None:
    """The picture above, below or between the words, as in the source. It takes the height that they leave."""
    design, trim, room, field = target.design, target.trim, target.room, picture_field(target)
    before = rows_above_picture(target, rows)
    gap = target.margin * (0.2 if design.fades else 0.95 if design.bleeds else 1.5 if design.panel else 0.75)
    top, bottom = room.y if before else field.y, room.bottom if len(before) < len(rows) else field.bottom
    gaps = gap * (bool(before) + (len(before) < len(rows)))
    found = fitted(target, rows, room.width, bottom - top - gaps - share * trim.height)
    if found is None:
        return None
    upper = [row for row in found if any(row.cells[0].piece in pieces for pieces in before)]
    lower = [row._replace(gap=0, air=0) if not index else row for index, row in enumerate(found[len(upper) :])]
    height = bottom - top - gaps - height_of(upper) - height_of(lower)
    wanted = field.width * (2 if design.photo else design.hero_box.height / max(1, design.hero_box.width))
    spare = max(0, height - wanted)
    above = height_of(upper) + spare * (0.5 if lower else 1) * bool(upper)
    below = height_of(lower) + spare * (0.5 if upper else 1) * bool(lower)
    picture = Box(field.x, top + (above + gap) * bool(upper), field.width, height - spare)
    if not ((upper and lower) or design.bleeds):  # with words on one side only, the pair is centred
        picture = picture.moved(0, 0.4 * spare * (-1 if upper else 1))
        above, below = above - 0.4 * spare * bool(upper), below - 0.4 * spare * bool(lower)
    near = 0.5 if design.bleeds else 0.25
    slots = slots_of(target, upper, Box(room.x, top, room.width, above), 1 - near, design.align)
    slots += slots_of(target, lower, Box(room.x, bottom - below, room.width, below), near, design.align)
    side: Side = "bottom" if len(lower) >= len(upper) else "top"
    cut = 0 if design.bleeds else gap * 0.45
    panel = part(trim, side, (trim.bottom - picture.bottom if side == "bottom" else picture.y) - cut)
    if design.fades:
        picture = part(trim, OPPOSITE[side], min(trim.height, (trim.height - panel.height) * 1.3))
    return Plan(slots, picture, side, panel)


def strip(target: Target, pictured: bool, rows: Rows) -> Plan | None:
    """One line: picture, words, logo, button."""
    design, trim = target.design, target.trim
    gap = max(target.margin, min(0.24 * trim.height, 0.035 * trim.width))
    room, picture, panel = target.room.inset((0, gap - target.margin) * 2), None, trim
    if pictured:
        field = picture_field(target)
        shape = 1.55 if design.photo else design.hero_box.width / max(1, design.hero_box.height)
        field = field if design.photo else Box(room.x, field.y, room.width, field.height)
        picture = part(field, "left", min(shape * field.height, (0.3 if target.aspect < 5 else 0.2) * trim.width))
        panel = part(trim, "right", trim.width - picture.right - gap * 0.6 * (not design.bleeds))
        start = max(panel.x + gap if design.panel else 0, picture.right + gap * (1.3 if design.fades else 1))
        room = room.overlap(part(trim, "right", trim.width - start))
        picture = part(trim, "left", picture.width * 1.35) if design.fades else picture
    deep = trim.height > 14 * target.least_size  # then the logo can stay with the words
    at_end = ("cta", "code") if deep else ("cta", "code", "logo")
    slots, ends = [], [piece for row in rows for piece in row if piece.role in at_end or is_sticker(target, piece)]
    for piece in sorted(ends, key=lambda piece: piece.role != "cta"):
        wanted = min(target.scale * 1.35, 0.17 * trim.height / piece.size if piece.size else 9)
        height = room.height * (
            1 if piece.role == "code" or is_sticker(target, piece) else 0.92 if trim.height < 70 else 0.7
        )
        cell = rigid_cell(target, piece, wanted, 0.34 * trim.width, height)
        if not cell or room.width < cell.width + gap:
            return None
        first = piece.role == "logo" and not pictured
        box = part(room, "left" if first else "right", cell.width)
        slots.append(Slot(cell, Box(box.x, room.center[1] - cell.height / 2, cell.width, cell.height), 0.5))
        taken = cell.width + gap * (1.3 if piece.role == "logo" else 0.9)
        room = room.inset((0, 0, 0, taken) if first else (0, taken, 0, 0))
    words = [kept for row in rows if (kept := [piece for piece in row if piece not in ends])]
    found = fitted(target, words, room.width, room.height * (0.86 if trim.height > 70 else 0.94))
    if found is None or len(found) > (5 if deep else 2):
        return None
    align = design.align % 1 if not ends else 0.5 if design.align == 0.5 and len(ends) > 1 and not pictured else 0
    plan = Plan(slots + slots_of(target, found, room, 0.5, align, spread=False), picture, "right", panel)
    return mirrored(plan, trim) if design.align == 1 else plan


def mirrored(plan: Plan, trim: Box) -> Plan:
    def flipped(box: Box) -> Box:
        return box._replace(x=trim.right - box.right)

    slots = [Slot(slot.cell, flipped(slot.box), 1 - slot.align) for slot in plan.slots]
    return Plan(slots, plan.hero and flipped(plan.hero), "left", plan.panel and flipped(plan.panel))


def is_sticker(target: Target, piece: Piece) -> bool:
    return piece.role == "detail" and is_plated(piece) and piece.box.width < 1.5 * piece.box.height


def words_box(plan: Plan) -> Box:
    return union(slot.box for slot in plan.slots)
