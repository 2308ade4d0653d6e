"""The ways in which a drawing's picture and its words can share a page."""

import copy
import itertools
from collections.abc import Iterator
from functools import partial

from design_tools.adaptation.arrangements import OPPOSITE, Arrange, Plan, Rows, Side, fitted, part, strip
from design_tools.adaptation.drawn.anatomy import DrawnAnatomy
from design_tools.adaptation.drawn.lockups import gap_between
from design_tools.adaptation.drawn.parts import BOTTOM, LEFT, RIGHT, TOP, gaps_in
from design_tools.adaptation.elements import Piece, box_to_box
from design_tools.adaptation.spacing import Slot, slots_of
from design_tools.adaptation.stacking import Cell, height_of, rigid_cell
from design_tools.adaptation.target import Target
from design_tools.document.geometry import Box, Matrix, scaling, translation, union

SIDES: tuple[Side, ...] = "top", "right", "bottom", "left"


class Stage:
    """`seats` keeps the footer on its band. Without `clears`, words may lie across the bands."""

    def __init__(self, design: DrawnAnatomy, target: Target, seats: bool = False, clears: bool = True) -> None:
        self.design, self.target, self.seats, self.clears, self.trim = design, target, seats, clears, target.trim
        self.band_scale = min(target.scale, target.down * (1.1 if target.aspect < 2.8 else 0.8))
        self.gap = target.margin * (0.8 if not design.divide else 1.5)
        self.swell = (design.divide.far - design.divide.near) * self.edge_scale if design.divide else 0
        self.room = target.room
        if clears and design.eaves:
            self.room = self.room.overlap(
                self.trim.inset((design.eaves * self.band_scale + 0.3 * target.margin, 0, 0, 0))
            )

    @property
    def edge_scale(self) -> float:
        """Of the curve or the slant of a panel's edge."""
        return 0.8 * self.target.short_side / min(self.design.trim[2:])

    def arrangements(self) -> Iterator[tuple[str, Arrange]]:
        design, aspect = self.design, self.target.aspect
        if design.hero and aspect >= 0.95:
            for share in (0.16, 0.24, 0.34) if aspect > 2.8 else ():
                yield f"strip {share}", partial(self.beside, share, True)
            for share in (0.3, 0.38, 0.46, 0.54) if aspect <= 5.5 else ():
                yield f"beside {share}", partial(self.beside, share, False)
        if design.hero and aspect <= 1.5:
            for order, share in itertools.product(self.orders(), (0.34, 0.42, 0.5, 0.58)):
                yield f"{order} {share}", partial(self.stacked, order, share)
        if aspect > 2.8:
            yield "strip", partial(self.beside, 0, True)
        if aspect <= 5.5:
            yield "words", partial(self.beside, 0, False)

    def orders(self) -> list[str]:
        """Where the words can go, the source's own way first."""
        design = self.design
        if not design.has_hero_between:
            return ["above", "below"]
        before = {item.box.center[1] < design.hero_box.center[1] for item in design.items if not self.is_seated(item)}
        if len(before) == 2 and not design.divide:
            return ["around", "above", "below"]
        return ["above", "below"] if True in before else ["below", "above"]

    def is_seated(self, piece: Piece) -> bool:
        return self.seats and piece in self.design.footer

    def picture_in(self, region: Box, drop: float = 0.5, across: float = 0.5) -> Box:
        """As large as fits. A side that ran off the page does so again, or else is shown complete."""
        design, target, box = self.design, self.target, self.design.hero_box
        outer = [gap < 1 for gap in gaps_in(region, self.trim)]
        bleeds = [gap < 1 for gap in gaps_in(box, design.trim)]
        pinned = [at_edge and bled for at_edge, bled in zip(outer, bleeds, strict=True)]
        hidden = gaps_in(box, design.whole_box)
        safe = self.clear_of_buttons(region)
        air = [
            max(0.6 * target.margin + inset, clear, 0.4 * most)
            for inset, clear, most in zip(gaps_in(target.field, self.trim), safe, target.page.safe_area, strict=True)
        ]
        pads = [air[side] * (outer[side] and not pinned[side]) for side in range(4)]
        extra = [0 if outer[side] else hidden[side] for side in range(4)]
        if design.stands and outer[BOTTOM] and not pinned[BOTTOM]:
            below = design.trim.bottom - box.bottom
            extra[BOTTOM] = below if self.seats else min(below, 0.12 * box.height)
            pads[BOTTOM] = safe[BOTTOM]
        if design.stands and outer[BOTTOM]:  # the floor can be made deeper
            pads[BOTTOM] = max(pads[BOTTOM], self.lift, safe[BOTTOM] * (not design.cuts[BOTTOM]))
        top, right, bottom, left = extra
        frame, inside = box.inset((-top, -right, -bottom, -left)), region.inset((pads[0], pads[1], pads[2], pads[3]))
        scale = max(1e-3, min(inside.width / frame.width, inside.height / frame.height, 1.7 * target.scale))

        def share(start: int, end: int, otherwise: float) -> float:
            """Of the spare room, how much goes before it. An edge that cuts it off pulls hardest."""
            fills = frame[2 + (start == TOP)] * scale > 0.85 * inside[2 + (start == TOP)]
            pull = [pinned[side] * (3 if design.cuts[side] else fills or not design.divide) for side in (start, end)]
            if pull[0] == pull[1] < 3:
                return 0.5 if pull[0] else otherwise
            return float(pull[1] >= pull[0])

        x = inside.x + (inside.width - frame.width * scale) * share(LEFT, RIGHT, across)
        y = inside.y + (inside.height - frame.height * scale) * share(TOP, BOTTOM, 0.85 if design.stands else drop)
        return Box(x + left * scale, y + top * scale, box.width * scale, box.height * scale)

    def clear_of_buttons(self, region: Box) -> list[float]:
        """How far from each edge the picture must stay for the words on it to be in the safe area."""
        box, hero = self.design.hero_box, self.design.hero
        if not (hero and hero.texts):
            return [0] * 4
        scale = 0.7 * min(region.width / box.width, region.height / box.height)
        inside = gaps_in(union(text.ink for text in hero.texts), box)
        return [max(0, clear - gap * scale) for clear, gap in zip(self.target.page.safe_area, inside, strict=True)]

    @property
    def lift(self) -> float:
        """How much deeper the floor must be for the footer to clear the platform's own buttons."""
        design, clear = self.design, self.target.page.safe_area[BOTTOM]
        needed = 2 * union(item.box for item in design.footer).height - (design.trim.bottom - design.horizon)
        return max(0, clear + needed * min(self.band_scale, self.target.across)) if self.seats and clear else 0

    def floor_under(self, picture: Box | None) -> Matrix:
        design = self.design
        if picture and design.stands:
            return box_to_box(design.hero_box, picture)
        scale = min(self.band_scale, 0.3 * self.trim.height / max(1, design.trim.bottom - design.horizon))
        foot = translation(self.trim.center[0], self.trim.bottom - self.lift)
        return foot @ scaling(scale, scale) @ translation(-design.trim.center[0], -design.trim.bottom)

    def above_floor(self, zone: Box, floor: Matrix, margins: float = 0.4) -> Box:
        if not self.clears or self.design.horizon >= self.design.trim.bottom:
            return zone
        return zone.overlap(
            part(self.trim, "top", floor.point(0, self.design.horizon)[1] - margins * self.target.margin)
        )

    def unseated(self, rows: Rows) -> Rows:
        return [kept for row in rows if (kept := [piece for piece in row if not self.is_seated(piece)])]

    def with_footer(self, plan: Plan, rows: Rows, zone: Box) -> Plan | None:
        """On the floor, where it was across the words' part of the page."""
        design, target, floor = self.design, self.target, plan.floor
        seated, slots = [piece for row in rows for piece in row if self.is_seated(piece)], list(plan.slots)
        source = design.trim.grown(-design.margin * min(design.trim[2:]))
        if len(seated) > 1:
            zone = target.room
        band = part(self.trim, "bottom", self.trim.bottom - floor.point(0, design.horizon)[1])
        band = band.overlap(self.trim.inset(target.page.safe_area)).overlap(self.trim.grown(-0.25 * target.margin))
        for piece in seated:
            wanted = min(
                max(floor.scale, 0.85 * target.scale), target.scale, zone.width / union(one.box for one in seated).width
            )
            if not (cell := rigid_cell(target, piece, wanted, zone.width, 0.75 * band.height)):
                return None
            across = round(2 * min(1, max(0, (piece.box.x - source.x) / max(1, source.width - piece.box.width)))) / 2
            x = zone.x + (zone.width - cell.width) * (design.align if len(seated) == 1 else across)
            highest = band.y + min(0.5 * cell.height, (band.height - cell.height) / 2)
            y = min(max(floor.point(*piece.box.center)[1] - cell.height / 2, highest), band.bottom - cell.height)
            box = Box(x, y, cell.width, cell.height)
            if any(box.grown(2).overlap(slot.box).area for slot in slots) or (
                plan.hero and self.covers(plan.hero, box.grown(0.2 * target.margin))
            ):
                return None
            slots.append(Slot(cell, box, 0.5))
        return plan._replace(slots=slots)

    def covers(self, picture: Box, box: Box) -> bool:
        design = self.design
        return bool((design.chart.cells_in(box_to_box(picture, design.hero_box).box(box)) & design.subject_cells).any())

    def beside(self, share: float, in_line: bool, rows: Rows) -> Plan | None:
        design, target, trim = self.design, self.target, self.trim
        leans = design.cuts[LEFT] - design.cuts[RIGHT] or design.hero_box.center[0] < 0.42 * design.trim.width
        side: Side = "right" if leans > 0 else "left"
        picture, panel, zone = None, trim, self.room
        if share:
            region = part(trim, OPPOSITE[side], share * trim.width)
            picture = self.picture_in(
                region if design.stands else self.above_floor(region, self.floor_under(None), 0.1)
            )
            whole = box_to_box(design.hero_box, picture).box(design.whole_box)
            reach = whole.x if side == "left" else trim.right - whole.right
            panel = part(trim, side, reach - 0.45 * self.gap - self.swell / 2)
            zone = zone.overlap(part(trim, side, reach - self.gap - self.swell))
        floor = self.floor_under(picture)
        zone, words = self.above_floor(zone, floor), self.unseated(rows)
        if in_line:
            narrowed = copy.copy(target)
            narrowed.room = zone
            line = strip(narrowed, False, words) if zone.height > target.least_size else None
            slots = line.slots if line else None
            slots = (
                slots if slots is None or all(zone.grown(1).contains(slot.box) for slot in slots) or not share else None
            )
        else:
            found = fitted(target, words, zone.width, zone.height)
            slots = None if found is None else slots_of(target, found, zone, 0.5, design.align)
        if slots is None:
            return None
        plan = self.with_footer(Plan(slots, picture, side, panel, floor=floor), rows, zone)
        return plan if in_line or not plan else self.drawn_in(plan)

    def drawn_in(self, plan: Plan) -> Plan:
        """On a wide page, a picture that no edge holds comes in towards the words."""
        design, picture = self.design, plan.hero
        words = [slot.box for slot in plan.slots if not self.is_seated(slot.cell.piece)]
        if (
            not (picture and words)
            or design.divide
            or design.rails
            or min(gaps_in(design.hero_box, design.trim)[1::2]) < 1
        ):
            return plan
        slack = max(0, gap_between(union(words), picture)[0] - 2 * self.gap)
        moved = picture.moved(slack * (0.2 if design.align == 0.5 else 0.35) * (-1 if plan.side == "left" else 1), 0)
        is_clear = not any(self.covers(moved, slot.box) for slot in plan.slots)
        return plan._replace(hero=moved, floor=self.floor_under(moved)) if is_clear else plan

    def interlocked(self, picture: Box, slots: list[Slot], region: Box) -> Box:
        """The picture grows up into the room that short lines leave beside them."""
        design = self.design
        if design.divide or design.rails or design.align == 0.5:
            return picture
        for share in (0.7, 0.55, 0.4, 0.3, 0.2, 0.1):
            larger = self.picture_in(region.inset((-share * region.y, 0, 0, 0)), 1, 1 - design.align)
            is_clear = not any(self.covers(larger, slot.box.grown(0.7 * self.gap)) for slot in slots)
            horizon = self.above_floor(self.trim, self.floor_under(larger)).bottom
            if is_clear and larger.width > 1.08 * picture.width and all(slot.box.bottom <= horizon for slot in slots):
                return larger
        return picture

    def stacked(self, order: str, share: float, rows: Rows) -> Plan | None:
        design, target, trim, words = self.design, self.target, self.trim, self.unseated(rows)
        middle = design.hero_box.center[1]
        before = [row for row in words if order == "above" or (order == "around" and row[0].box.center[1] < middle)]
        room = self.room if design.stands else self.above_floor(self.room, self.floor_under(None))
        has_lower, gap = len(before) < len(words), self.gap + self.swell
        foot = trim.bottom if design.stands or not design.floor else room.bottom + 0.6 * target.margin
        top, bottom = room.y if before else 0, room.bottom if has_lower else foot
        gaps = gap * (bool(before) + has_lower)
        if (found := fitted(target, words, room.width, bottom - top - gaps - share * trim.height)) is None:
            return None
        upper = [row for row in found if any(row.cells[0].piece in pieces for pieces in before)]
        lower = [row if index else row._replace(gap=0, air=0) for index, row in enumerate(found[len(upper) :])]
        start, end = top + (height_of(upper) + gap) * bool(upper), bottom - (height_of(lower) + gap) * bool(lower)
        picture = self.picture_in(region := Box(0, start, trim.width, end - start))
        whole = box_to_box(design.hero_box, picture).box(design.whole_box)
        start, end = max(start, whole.y), min(end, whole.bottom)
        over, under = (
            Box(room.x, top, room.width, start - gap - top),
            Box(room.x, end + gap, room.width, bottom - end - gap),
        )
        slots = slots_of(target, upper, over, 0.55, design.align) + slots_of(target, lower, under, 0.35, design.align)
        picture = picture if lower else self.interlocked(picture, slots, region)
        side: Side = "top" if upper else "bottom"
        panel = part(trim, side, (start if upper else trim.bottom - end) - 0.45 * self.gap - self.swell / 2)
        return self.with_footer(Plan(slots, picture, side, panel, floor=self.floor_under(picture)), rows, room)


def kept_whole(design: DrawnAnatomy, target: Target) -> Plan:
    """Everything where it was, as large as fits, against any edge that cuts the picture off."""
    scale, source, trim = min(target.across, target.down), design.trim, target.trim
    words = [item.box for item in design.items] + [text.ink for text in (design.hero.texts if design.hero else ())]
    content, safe = union(words or [source]), trim.inset(target.page.safe_area)
    if words:
        scale = min(scale, safe.width / max(1, content.width), safe.height / max(1, content.height))

    def start(axis: int, first: int, last: int) -> float:
        cuts = design.cuts[first], design.cuts[last]
        middle = 0.7 if axis and design.floor else 0.5
        at = (trim[2 + axis] - source[2 + axis] * scale) * (middle if cuts[0] == cuts[1] else cuts[1])
        least = safe[axis] - content[axis] * scale
        return min(max(at, least), least + safe[2 + axis] - content[2 + axis] * scale) if words else at

    matrix = translation(start(0, LEFT, RIGHT), start(1, TOP, BOTTOM)) @ scaling(scale, scale)
    # Words that stand beside a picture which an edge holds move out into the spare width.
    is_apart = design.hero and not (design.has_hero_between or design.divide or design.backdrop.stubs)
    shift = trim.center[0] - matrix.box(source).center[0]
    leaning = (design.hero_box.center[0] > source.center[0]) == (shift < 0) and not any(target.page.safe_area[1::2])
    boxes = {item: matrix.box(item.box).moved(1.5 * shift if is_apart and leaning else 0, 0) for item in design.items}
    slots = [Slot(Cell(item, scale, box.width, box.height), box, 0.5) for item, box in boxes.items()]
    return Plan(slots, matrix.box(design.hero_box) if design.hero else None, floor=matrix)
