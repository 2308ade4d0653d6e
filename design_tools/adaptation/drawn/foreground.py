"""Sorting what stands in front of a drawing's backdrop into one picture, lock-ups of words, and loose things."""

from design_tools.adaptation.drawn import lockups
from design_tools.adaptation.drawn.backdrop import Backdrop
from design_tools.adaptation.drawn.lockups import Lockup, gap_between
from design_tools.adaptation.drawn.parts import Cells, Part, as_one, box_around, share_of, spread, touching
from design_tools.adaptation.grouping import declared_role, is_code, level_with, share_inside
from design_tools.document.geometry import Box, union
from design_tools.document.layers import Text

Thing = list[Part]  # parts that touch
LEAST_SUBJECT = 0.03  # of the page, by its box


class Foreground:
    def __init__(self, backdrop: Backdrop) -> None:
        self.backdrop, self.chart, self.trim = backdrop, backdrop.chart, backdrop.trim
        self.short_side = min(self.trim[2:])
        worded = lockups.plated(backdrop.rest)
        art = [part for part in backdrop.rest if not any(part in lockup for lockup in worded)]
        self.bodies: dict[Part, Cells] = {}
        lamps = [[part] for part in art if self.is_high(part.box) and self.is_wired(part)]
        art = [part for part in art if [part] not in lamps]
        self.bodies = {part: self.in_view(part, body) for part in art if (body := self.body_of(part)) is not None}
        self.faint = [part for part in art if part not in self.bodies]
        self.loose = touching({part: cells & self.chart.page for part, cells in self.bodies.items()})
        self.loose.sort(key=lambda thing: -self.weight(thing))
        self.garlands = lamps + self.taken([thing for thing in self.loose if self.is_bunting(thing)])
        dust = [thing for thing in self.loose if max(box_around(thing)[2:]) < 0.015 * self.short_side]
        dust = self.taken(dust if len(dust) > 12 else [])  # stars or confetti, of which none is a bullet
        sizeable = (thing for thing in self.loose if self.seen(thing).area > LEAST_SUBJECT * self.trim.area)
        subjects = self.taken([thing for thing in sizeable if not (is_marked(thing) or self.is_in_corner(thing))][:1])
        self.picture = [part for thing in subjects for part in thing]
        self.great = [t for t in self.loose if subjects and self.weight(t) > 0.15 * self.weight(subjects[0])]
        painted = [lockup for lockup in worded if subjects and self.is_painted(lockup)]
        painted += self.captions([lockup for lockup in worded if subjects and lockup not in painted])
        self.free = lockups.merged([lockup for lockup in worded if lockup not in painted])
        self.picture += [part for lockup in painted for part in lockup]
        self.attach_carriers()
        self.attach_icons()
        self.free += self.take_marks()
        self.gather_picture()
        self.free += self.taken([thing for thing in self.loose if any(part.piece.texts for part in thing)])
        self.loose += dust
        self.subject = self.cells_of(self.picture)  # without its glows and shadows
        self.cuts = tuple(
            any(self.is_cut_off(part, side) for part in self.picture if part in self.bodies) for side in range(4)
        )
        self.picture += [part for part in self.faint if self.picture and self.shades_picture(part)]

    def taken(self, things: list[Thing]) -> list[Thing]:
        self.loose = [thing for thing in self.loose if thing not in things]
        return things

    def body_of(self, part: Part) -> Cells | None:
        """Where it shows. None for a glow, a soft shadow or a tone on a tone, which words may cross."""
        if min(part.box[2:]) < 2 * self.chart.cell:
            return part.cells if part.cells.any() else None
        density = share_of(self.chart.cells_in(part.box), part.cells)
        showing = part.showing_on(self.backdrop.pixels, 36 if density > 0.2 else 18)  # a hairline is pale on the map
        is_veil = density > 0.5 and min(part.box[2:]) > 14 * self.chart.cell
        is_blurred = part.is_pliant and bool(part.layer.filters) and share_of(part.cells, showing) < 0.7
        is_faint = (is_veil and share_of(part.cells, part.solid) < (0.6 if is_blurred else 0.25)) or share_of(
            part.cells, showing
        ) < 0.1
        return None if is_faint and not (part.piece.texts or part.is_crowd) else showing | part.solid

    def cells_of(self, parts: list[Part]) -> Cells:
        return self.chart.any_of(self.bodies.get(part, part.cells) for part in parts)

    def weight(self, thing: Thing) -> float:
        return self.chart.share(self.cells_of(thing))

    def seen(self, parts: list[Part]) -> Box:
        return self.chart.box_of(self.cells_of(parts) & self.chart.page)

    def in_view(self, part: Part, body: Cells) -> Cells:
        """Without what a band hides, such as the legs of a figure behind a wave."""
        shown = body & ~self.chart.any_of(band.solid for band in self.backdrop.bands if band.order > part.order)
        return shown if shown.any() else body

    def is_in_corner(self, thing: Thing) -> bool:
        top, right, bottom, left = (any(part.edges[side] for part in thing) for side in range(4))
        return (top or bottom) and (left or right) and self.seen(thing).area < 0.12 * self.trim.area

    def is_high(self, box: Box) -> bool:
        return box.bottom < 0.17 * self.trim.height

    def is_wired(self, part: Part) -> bool:
        band = self.band_of([part])
        return bool(band and self.is_high(band.box)) and not (part.piece.texts or is_marked([part]))

    def is_bunting(self, thing: Thing) -> bool:
        box = self.seen(thing)
        return self.is_high(box) and box.width > 0.4 * self.trim.width and any(any(part.edges) for part in thing)

    def band_of(self, thing: Thing) -> Part | None:
        """The band that a thing stands on or hangs from."""
        cells = spread(self.chart.any_of(part.cells for part in thing), 1)
        return next((band for band in reversed(self.backdrop.bands) if (band.cells & cells).any()), None)

    def captions(self, worded: list[Lockup]) -> list[Lockup]:
        """A row of short labels, each under the thing that it names."""

        def is_caption(lockup: Lockup) -> bool:
            box = box_around(lockup)
            above = Box(box.x, box.y - 0.1 * self.short_side, box.width, 0.1 * self.short_side)
            return as_one(lockup).characters <= 16 and bool((self.chart.cells_in(above) & things).any())

        things = self.cells_of([*self.picture, *(part for thing in self.loose for part in thing)])
        short = [lockup for lockup in worded if is_caption(lockup)]
        for one in short:
            row = [other for other in short if level_with(box_around(one), box_around(other))]
            gap = max(gap_between(union(map(box_around, row)), self.seen(self.picture)))
            if len(row) > 2 and gap < 0.1 * self.short_side:
                return row
        return []

    def is_painted(self, lockup: Lockup) -> bool:
        art = self.cells_of([*self.picture, *(part for thing in self.great for part in thing)])
        pale = (part.solid for part in self.faint if share_of(part.solid, spread(art, 3)) > 0.5)
        is_stub = any(part in self.backdrop.stubs for part in lockup)
        subject = self.chart.box_of(art & self.chart.page)
        return not is_stub and lockups.is_painted(lockup, self.chart.any_of([art, *pale]), subject)

    def attach_carriers(self) -> None:
        """Words never leave the shape that they are on, however little of it they cover."""
        for lockup in self.free:
            cells, order = self.cells_of(lockup), min(part.order for part in lockup)
            things = [*self.loose, *([part] for part in self.faint)]
            under = (part for thing in things for part in thing if part.order < order and self.weight([part]) < 0.25)
            if carriers := [part for part in under if share_of(cells, part.solid) > 0.7]:
                area = self.chart.any_of(part.filled for part in carriers)
                held = [t for t in things if set(t) & set(carriers) or share_of(self.cells_of(t), area) > 0.6]
                lockup += [part for thing in self.taken(held) for part in thing]
                self.faint = [part for part in self.faint if part not in lockup]
        self.free = lockups.merged(self.free)

    def attach_icons(self) -> None:
        """An icon, an underline or a flourish goes with its words, unless it is nearer to the picture."""
        subject, boxes = self.cells_of(self.picture), [box_around(lockup) for lockup in self.free]
        for thing in [thing for thing in self.loose if self.free and not any(any(part.edges) for part in thing)]:
            mark = box_around(thing)
            sizes = (min(max(part.piece.size for part in one), 0.07 * self.short_side) for one in self.free)
            is_sign = all(isinstance(part.layer, Text) for part in thing)
            gaps = [lockups.gap_to_mark(mark, box, size, is_sign) for box, size in zip(boxes, sizes, strict=True)]
            if (gap := min(gaps)) < self.short_side and not (
                self.chart.cells_in(mark.grown(max(0, gap))) & subject
            ).any():
                self.free[gaps.index(gap)] += self.taken([thing])[0]

    def take_marks(self) -> list[Lockup]:
        """Logos and codes, and the rules and rows of icons that stand between the lines of the message."""
        boxes, rows = [box_around(lockup) for lockup in self.free], list[Lockup]()
        marks = self.taken([thing for thing in self.loose if is_marked(thing)])
        for thing in self.loose:
            box = box_around(thing)
            gaps = [(other.y > box.y, *gap_between(other, box)) for other in boxes]
            sides = {below for below, across, down in gaps if across < 0 <= down < 0.12 * self.short_side}
            if len(sides) == 2 and share_inside(box, union(boxes)) > 0.9:
                self.taken([thing])
                if row := next((row for row in rows if level_with(box_around(row), box)), None):
                    row += thing
                else:
                    rows.append(list(thing))
        return marks + rows

    def gather_picture(self) -> None:
        """Takes in what is near, while that brings in no words."""
        words = self.cells_of([part for lockup in self.free for part in lockup])
        for thing in self.loose * 2 if self.picture else ():
            box, picture = self.seen(thing), self.seen(self.picture)
            both = union([box, picture])
            held = share_of(words, self.chart.cells_in(picture))
            more_words = share_of(words, self.chart.cells_in(both)) - held
            gap = max(gap_between(box, picture)) / self.short_side
            is_speck = gap < 0.04 and (more_words < 0.03 or held > 0.4) and both.area < 1.25 * picture.area
            if thing in self.loose and (is_speck or (thing in self.great and gap < 0.2 and more_words < 0.35)):
                self.picture += self.taken([thing])[0]

    def is_cut_off(self, part: Part, side: int) -> bool:
        """True if it stops just past the edge, so that the edge cannot be moved away from it."""
        cells = self.bodies[part]
        return self.chart.is_cut(cells, side) and not self.chart.depths(cells, side)[self.chart.rim // 2]

    def shades_picture(self, part: Part) -> bool:
        reach = self.chart.cells_in(self.chart.box_of(self.subject).grown(0.1 * self.short_side))
        return share_of(part.cells & self.chart.page, reach) > 0.7 or share_of(self.subject, part.cells) > 0.5


def is_marked(thing: Thing) -> bool:
    piece = as_one(thing)
    return declared_role(piece) in ("logo", "cta") or is_code(piece)
