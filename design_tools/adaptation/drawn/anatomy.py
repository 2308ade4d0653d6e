"""A drawn page's anatomy, in the terms that words are fitted by, with its bands besides."""

from design_tools.adaptation import grouping
from design_tools.adaptation.anatomy import Anatomy
from design_tools.adaptation.drawn.backdrop import Backdrop
from design_tools.adaptation.drawn.foreground import Foreground
from design_tools.adaptation.drawn.lockups import gap_between
from design_tools.adaptation.drawn.parts import BOTTOM, TOP, Cells, DrawingDismantler, Part, as_one, spread
from design_tools.adaptation.elements import Piece
from design_tools.checks.scene import Scene
from design_tools.document.geometry import Box
from design_tools.document.layers import Group


def is_drawn(scene: Scene) -> bool:
    """True if a drawing was fitted to the whole page, and takes up most of it."""
    trim = scene.page.trim_box
    drawings = ((one, one.layer.viewport) for one in scene.placed.children if isinstance(one.layer, Group))
    return any(
        one.matrix.box(Box(0, 0, port.width, port.height)).overlap(trim).area > 0.9 * trim.area
        for one, port in drawings
        if port and one.layer.visible and one.bounds.overlap(trim).area > 0.3 * trim.area
    )


def untucked(row: list[Piece]) -> list[list[Piece]]:
    """A line that was tucked in beside a lock-up's short line gets a row of its own."""
    tucked = [
        p
        for p in row
        if any(o is not p and grouping.share_inside(p.box, o.box) > 0.5 and o.box.area > p.box.area for o in row)
    ]
    return [[piece for piece in row if piece not in tucked], *([piece] for piece in tucked)]


class DrawnAnatomy(Anatomy):
    """`hero` is the picture, with any words that are painted on it. `items` are the lock-ups that can leave it."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.doc, self.page, self.trim = scene, scene.doc, scene.page, scene.page.trim_box
        self.photo, self.panel, self.overlay, self.scrims, self.riders, self.art = None, None, False, [], [], []
        dismantler = DrawingDismantler(scene)
        parts, self.chart = dismantler.parts(), dismantler.chart
        self.pieces = [part.piece for part in parts]
        self.backdrop = back = Backdrop(self.chart, self.page, parts)
        front = Foreground(back)
        self.grounds, self.borders, self.divide = back.grounds, back.borders, back.divide
        self.hero = as_one(front.picture) if front.picture else None
        self.subject_cells, self.cuts = front.subject, front.cuts
        self.hero_box = self.chart.box_of(front.subject & self.chart.page)
        self.whole_box = self.chart.box_of(front.subject)  # with what runs off the page
        self.items = [as_one(lockup) for lockup in front.free]
        self.assign_roles()
        self.rows = [row for level in grouping.rows_of(self.items, any) for row in untucked(level)]
        self.sort_bands(front)
        stubs = self.chart.any_of(part.cells for part in back.stubs)
        self.notches = [as_one(thing) for thing in front.loose if (front.cells_of(thing) & stubs).any()]
        loose = [(thing, front.band_of(thing)) for thing in front.loose if not (front.cells_of(thing) & stubs).any()]
        self.hung = [(as_one(thing), band) for thing, band in loose if band]
        self.decorations = [as_one(thing) for thing, band in loose if not band]
        self.decorations += [part.piece for part in front.faint if part not in front.picture]

    def assign_roles(self) -> None:
        # An ampersand or a quotation mark is decoration, but the lock-up that holds it is not.
        read = {i: Piece([e for e in i.elements if e.texts or e.layer.role != "decoration"]) for i in self.items}
        grouping.assign_roles([piece for piece in read.values() if piece.texts], self.trim)
        for item, piece in read.items():
            item.role = piece.role
        self.headline = lead = max((p for p in self.items if p.role == "headline"), key=lambda p: p.size, default=None)
        for item, piece in read.items():
            declared = grouping.declared_role(piece)
            if not item.texts:
                plain = "rule" if item.box.height < 0.03 * min(self.trim[2:]) else "body"
                item.role = "code" if grouping.is_code(item) else declared or plain
            elif lead and not declared and item.role != "cta" and item.characters < 24:
                is_close = (
                    max(gap_between(item.box, lead.box)) < (1.6 if item.size > 0.95 * lead.size else 0.6) * item.size
                )
                item.role = "headline" if is_close and item.size > 0.65 * lead.size else item.role

    def sort_bands(self, front: Foreground) -> None:
        """Into the floor, the ceiling, and rails across the middle."""
        height, bands = self.trim.height, self.backdrop.bands
        self.floor = [band for band in bands if band.edges[BOTTOM] or band.box.center[1] > 0.65 * height]
        high = [p for p in bands if p not in self.floor and (p.edges[TOP] or p.box.center[1] < 0.12 * height)]
        self.rails = [band for band in bands if band not in (*self.floor, *high)]
        hanging = {
            band: [p for thing in front.garlands if front.band_of(thing) is band for p in thing] for band in high
        }
        self.ceiling = [Part(as_one([band, *held]), self.chart) for band, held in hanging.items()]
        self.ceiling += [Part(as_one(t), self.chart) for t in front.garlands if front.band_of(t) not in high]
        floor, ceiling = self.bold(self.floor), self.bold(self.ceiling)
        self.horizon = self.chart.box_of(floor).y if self.chart.share(floor) > 0.004 else height
        touches = any((spread(band.cells, 3) & self.subject_cells).any() for band in self.floor)
        self.stands = touches or self.hero_box.bottom > self.horizon + self.chart.cell
        self.eaves = self.chart.box_of(ceiling).bottom if self.chart.share(ceiling) > 0.002 else 0
        lead = self.headline if self.headline and not (self.hero and self.hero.size > self.headline.size) else None
        self.footer = [item for item in self.items if item.box.y > self.horizon and item is not lead]

    def bold(self, bands: list[Part]) -> Cells:
        return self.chart.any_of(band.showing_on(self.backdrop.without_bands) for band in bands) & self.chart.page

    @property
    def has_hero_between(self) -> bool:
        words = self.headline.box if self.headline else self.trim
        return bool(self.hero) and -gap_between(words, self.hero_box)[0] > 0.5 * min(words.width, self.hero_box.width)

    @property
    def leads_with_photo(self) -> bool:
        """Then it is better recropped, as in a design that was built of layers."""
        pieces, area = ([self.hero], self.hero_box.area) if self.hero else (self.grounds, self.trim.area)
        photos = (element for piece in pieces for element in piece.elements if element.is_photo)
        plain = (photo for photo in photos if photo.layer.blend == "normal" and photo.layer.opacity > 0.45)
        return any(photo.box.overlap(self.trim).area > 0.6 * area for photo in plain)
