"""The ways in which a picture and a message can share a page."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal, NamedTuple

from design_tools.adaptation.elements import Piece
from design_tools.adaptation.stacking import Column, Row, Slot, height_of, rigid_cell, slots_of
from design_tools.adaptation.target import Target
from design_tools.document.geometry import Box, union

Side = Literal["top", "right", "bottom", "left"]
Rows = list[list[Piece]]


class Plan(NamedTuple):
    slots: list[Slot]
    hero: Box | None = None
    side: Side | None = None  # of the page, where the words are
    panel: Box | None = None  # all of the words' part of the page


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
        for share in (0.42, 0.58, 0.75, 1):
            yield f"over {share}", partial(over, target, share)
    if aspect >= 0.95 and not (design.overlay and design.has_card):
        for share in (0.3, 0.38, 0.46, 0.54):
            yield f"beside {share}", partial(beside, target, share)
    if aspect <= 1.5 and not (design.overlay and design.has_card):
        for share in (0.26, 0.34, 0.42, 0.5, 0.58):
            yield f"stacked {share}", partial(stacked, target, share)


def padding(target: Target) -> float:
    return 0.8 * target.margin if target.design.has_card else 0


def fitted(target: Target, rows: Rows, width: float, height: float) -> list[Row] | None:
    """The headline keeps its own line breaks unless it can be much larger without them."""
    if min(width, height) < target.least_size:
        return None
    kept = Column(target, rows, width).fit(height)
    if not any(piece.role == "headline" and piece.text and "\n" in piece.text.text for row in rows for piece in row):
        return kept
    freed = Column(target, rows, width, keep_breaks=False).fit(height)
    return freed if not kept or (freed and headline_scale(freed) > 1.25 * headline_scale(kept)) else kept


def headline_scale(rows: list[Row]) -> float:
    return min((cell.scale for row in rows for cell in row.cells if cell.piece.role == "headline"), default=1)


def drop_of(target: Target) -> float:
    """How far down its spare height the source has its message."""
    box, page = target.design.message_box, target.design.trim
    share = box.y / max(1, page.height - box.height)
    return 0 if share < 0.25 else 1 if share > 0.7 else 0.5


def column_in(target: Target, rows: Rows, zone: Box, drop: float, most: float = 1) -> list[Slot] | None:
    zone, design = zone.grown(-padding(target)), target.design
    found = fitted(target, rows, zone.width, zone.height * most)
    if found is None:
        return None
    lone_logo = len(found) > 1 and all(cell.piece.role == "logo" for cell in found[0].cells) and found[1].parted
    if lone_logo and not design.has_card and drop < 1 and not any(row.parted for row in found[2:]):
        # The logo holds the top, and the message floats in what is left.
        head, rest = found[0], [found[1]._replace(gap=0, parted=False), *found[2:]]
        below = zone.inset((head.height + found[1].gap, 0, 0, 0))
        return slots_of([head], zone, design.align, 0) + slots_of(rest, below, design.align, 0.55)
    return slots_of(found, zone, design.align, drop, spread=not design.has_card)


def words_only(target: Target, rows: Rows) -> Plan | None:
    design, room = target.design, target.room
    if design.align != 0.5 and target.aspect > 1.4 and design.decorations:  # leave the decoration its corner
        spare = room.width * 0.24
        room = room.inset((0, spare * (1 - design.align), 0, spare * design.align))
    slots = column_in(target, rows, room, 0.5 if target.aspect > 1.15 or design.hero else drop_of(target))
    return None if slots is None else Plan(slots, panel=target.trim)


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


def over(target: Target, share: float, rows: Rows) -> Plan | None:
    """Words on a photo that fills the page."""
    design, room, drop = target.design, target.room, drop_of(target)
    central = design.align == 0.5 and drop == 0.5
    if target.aspect > 1.3 and not central and share < 1:
        slots = column_in(target, rows, part(room, side := words_side(target), room.width * share), 0.5)
    else:
        side = "top" if drop == 0 else "bottom"
        narrower = room.width * 0.2 * (target.aspect > 1.3 and central)
        slots = column_in(target, rows, room.inset((0, narrower, 0, narrower)), drop, share)
    return None if slots is None else Plan(slots, target.trim, side, target.trim)


def picture_field(target: Target) -> Box:
    design = target.design
    if design.overlay or design.bleeds:
        return target.trim
    return target.room


def beside(target: Target, share: float, rows: Rows) -> Plan | None:
    design, room, side = target.design, target.room, words_side(target)
    field, other = picture_field(target), "left" if side == "right" else "right"
    picture = part(field, "left" if other == "left" else "right", field.width * share)
    gap = target.margin * (0 if design.overlay else 1 if design.bleeds or design.panel else 0.8)
    edge = picture.x if side == "left" else picture.right
    panel = part(target.trim, side, edge if side == "left" else target.trim.right - edge)
    if design.panel and not design.has_card and not design.bleeds:
        panel = part(target.trim, side, panel.width - gap * 0.7)
    zone = room.overlap(part(panel, side, panel.width - gap))
    if design.overlay:  # the photo runs on under the words, and fades there
        picture = part(field, "left" if other == "left" else "right", field.width * min(1, share + 0.2))
    slots = column_in(target, rows, zone, 0.5)
    return None if slots is None else Plan(slots, picture, side, panel)


def stacked(target: Target, share: float, rows: Rows) -> Plan | None:
    """The picture above, below or between the words, as in the source. It takes the height that they leave."""
    design, trim, pad = target.design, target.trim, padding(target)
    room, middle = target.room.grown(-pad), design.hero_box.center[1]
    before = [row for row in rows if row[0].box.center[1] < middle]
    level = design.hero_box.height > 0.6 * design.trim.height and not design.overlay
    if design.overlay:
        before = rows if drop_of(target) == 0 else []
    elif design.panel or level:
        before = rows if design.message_box.center[1] < middle - 0.1 * design.trim.height else []
        if level and not (design.panel or design.bleeds):
            before = [row for row in rows[:1] if row[0].role == "logo"]
    if design.bleeds and len(before) < len(rows) and target.smallness > 0.5 and target.aspect > 0.7:
        before = []
    field, gap = picture_field(target), target.margin * (0.2 if design.overlay else 0.95) + pad
    gap *= 1 if design.bleeds else 1.6 if design.panel else 0.8
    top, bottom = room.y if before else field.y, room.bottom if len(before) < len(rows) else field.bottom
    gaps = gap * (bool(before) + (len(before) < len(rows)))
    found = fitted(target, rows, room.width, bottom - top - gaps - share * trim.height)
    if found is None:
        return None
    upper = [row for row in found if any(row.cells[0].piece in pieces for pieces in before)]
    lower = [row._replace(gap=0) if not index else row for index, row in enumerate(found[len(upper) :])]
    height = bottom - top - gaps - height_of(upper) - height_of(lower)
    wanted = field.width * (1.75 if design.photo else design.hero_box.height / max(1, design.hero_box.width))
    spare = max(0, height - wanted)
    above = height_of(upper) + spare * (0.5 if lower else 1) * bool(upper)
    below = height_of(lower) + spare * (0.5 if upper else 1) * bool(lower)
    picture = Box(field.x, top + (above + gap) * bool(upper), field.width, height - spare)
    slots = slots_of(upper, Box(room.x, top, room.width, above), design.align, 0.5)
    slots += slots_of(lower, Box(room.x, bottom - below, room.width, below), design.align, 0.4)
    side: Side = "bottom" if len(lower) >= len(upper) else "top"
    cut = 0 if design.bleeds else gap * 0.45
    panel = part(trim, side, (trim.bottom - picture.bottom if side == "bottom" else picture.y) - cut)
    if design.overlay:
        picture = part(trim, "top" if side == "bottom" else "bottom", min(trim.height, picture.height * 1.3))
    return Plan(slots, picture, side, panel)


def strip(target: Target, pictured: bool, rows: Rows) -> Plan | None:
    """One line: picture, words, logo, button."""
    design, trim, pad = target.design, target.trim, 0.6 * padding(target)
    side_margin = max(target.margin, min(0.24 * trim.height, 0.035 * trim.width))
    gap, room = side_margin, target.room.inset((pad, side_margin - target.margin + pad) * 2)
    picture, panel = None, trim
    if pictured:
        field = picture_field(target)
        shape = 1.55 if design.photo else design.hero_box.width / max(1, design.hero_box.height)
        if not design.photo:
            field = Box(
                room.x, target.field.y + 0.06 * trim.height, room.width, target.field.height - 0.12 * trim.height
            )
        picture = part(field, "left", min(shape * field.height, (0.26 if target.aspect < 5 else 0.2) * trim.width))
        panel = part(trim, "right", trim.width - picture.right - gap * 0.6 * (not design.bleeds))
        start = max(panel.x + gap + pad if design.panel else 0, picture.right + gap * (0.5 if design.overlay else 1))
        room = room.overlap(part(trim, "right", trim.width - start))
        if design.overlay:
            picture = trim if design.has_card else part(trim, "left", picture.width * 1.45)
    slots, ends = [], [piece for row in rows for piece in row if piece.role in ("cta", "logo", "code")]
    for piece in sorted(ends, key=lambda piece: piece.role != "cta"):
        wanted = min(target.scale * 1.15, 0.2 * trim.height / piece.size if piece.size else 9)
        height = room.height * (1 if piece.role == "code" else 0.92 if trim.height < 70 else 0.7)
        cell = rigid_cell(target, piece, wanted, 0.3 * trim.width, height)
        if not cell or room.width < cell.width + gap:
            return None
        first = piece.role == "logo" and not pictured
        box = part(room, "left" if first else "right", cell.width)
        slots.append(Slot(cell, Box(box.x, room.center[1] - cell.height / 2, cell.width, cell.height), 0.5))
        taken = cell.width + gap * (1.2 if first else 0.9)
        room = room.inset((0, 0, 0, taken) if first else (0, taken, 0, 0))
    words = [kept for row in rows if (kept := [piece for piece in row if piece not in ends])]
    found = fitted(target, words, room.width, room.height * (0.94 if trim.height > 70 else 1))
    if found is None or len(found) > (2 if trim.height < 12 * target.least_size else 4):
        return None
    align = design.align if not ends or (design.align == 0.5 and (pictured or len(ends) > 1)) else 0
    return Plan(slots + slots_of(found, room, align, 0.5, spread=False), picture, "right", panel)


def words_box(plan: Plan) -> Box:
    return union(slot.box for slot in plan.slots)
