"""What a drawn page is made of: ground, bands, a panel, one picture, lock-ups of words, and loose ornaments."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from design_tools.adaptation import grouping
from design_tools.adaptation.anatomy import Anatomy
from design_tools.adaptation.drawn import lockups
from design_tools.adaptation.drawn.lockups import Lockup
from design_tools.adaptation.drawn.parts import (
    BOTTOM,
    LEFT,
    RIGHT,
    TOP,
    Cells,
    DrawingDismantler,
    Part,
    as_one,
    box_around,
    share_of,
    spread,
    touching,
)
from design_tools.adaptation.elements import Element, Piece, is_square_on
from design_tools.adaptation.grouping import declared_role, share_inside
from design_tools.checks.scene import Scene
from design_tools.document.geometry import Box
from design_tools.document.layers import Container, Group, Shape, descendants
from design_tools.layout.placed import PlacedPage
from design_tools.render.page import render_page

LEAST_SUBJECT = 0.03  # of the page, by its box


class Divide(NamedTuple):
    """A panel that parts the words from the picture, with the lines along its edge."""

    parts: list[Part]
    side: int  # of the page, which it lies along
    holds_words: bool
    near: float  # the least and the greatest depth of its edge
    far: float


def is_drawn(scene: Scene) -> bool:
    """True if a drawing fills the page, and no photo that could be recropped is its subject."""
    trim = scene.page.trim_box
    return any(
        isinstance(one.layer, Group)
        and (port := one.layer.viewport)
        and one.layer.visible
        and one.matrix.box(Box(0, 0, port.width, port.height)).overlap(trim).area > 0.9 * trim.area
        and len(one.bounds.overlap(trim)) and one.bounds.overlap(trim).area > 0.5 * trim.area
        for one in scene.placed.children
    )


class DrawnAnatomy(Anatomy):
    def __init__(self, scene: Scene) -> None:
        self.scene, self.doc, self.page, self.trim = scene, scene.doc, scene.page, scene.page.trim_box
        self.panel, self.overlay, self.scrims, self.riders, self.art = None, False, [], [], []
        dismantler = DrawingDismantler(scene)
        self.chart, self.left = dismantler.chart, dismantler.parts()
        self.pieces = [part.piece for part in self.left]
        self.grounds = [part.piece for part in self.taken([p for p in self.left if self.is_backdrop(p)])]
        self.grounds = self.grounds or self.ground_inside()
        self.borders = [part.piece for part in self.taken([p for p in self.left if self.is_frame(p)])]
        panels = self.taken([part for part in self.left if self.is_panel(part)])
        spanning = self.taken([p for p in self.left if p.edges[LEFT] and p.edges[RIGHT] and self.is_scenery(p)])
        self.auras = [part for part in spanning if self.is_aura(part)]
        self.bands = [part for part in spanning if part not in self.auras]
        self.backdrop = self.pixels_of([*self.grounds, *self.borders, *(p.piece for p in (*panels, *spanning))])
        self.divide = self.divide_among(panels)
        self.left += [part for part in panels if not (self.divide and part in self.divide.parts)]
        self.left.sort(key=lambda part: part.order)
        self.sort_foreground()
        self.sort_bands()
        self.rows = grouping.rows_of(self.items, any)

    def taken(self, parts: list[Part]) -> list[Part]:
        self.left = [part for part in self.left if part not in parts]
        return parts

    def pixels_of(self, pieces: list[Piece]) -> np.ndarray:
        """On the page's own colour, and carried on past its edges."""
        elements = sorted((element for piece in pieces for element in piece.elements), key=lambda e: e.order)
        own, rim = self.chart.pixels([element.layer for element in elements]).astype(np.float32), self.chart.rim
        paper = render_page(PlacedPage(self.page, ()), 2 / max(self.trim[2:])).mean(axis=(0, 1))
        inside = (own + paper * (1 - own[..., 3:] / 255))[rim:-rim, rim:-rim]
        return np.pad(inside.astype(np.uint8), ((rim, rim), (rim, rim), (0, 0)), "edge")

    def is_scene(self, part: Part) -> bool:
        """True of a whole illustration that one filter or mask holds together."""
        detailed = isinstance(part.layer, Container) and len(list(descendants(part.layer.children))) > 3
        return detailed and self.chart.share(part.solid) > 0.6 and part.layer.blend == "normal"

    def is_scenery(self, part: Part) -> bool:
        is_deep = part.box.overlap(self.trim).height > 0.5 * self.trim.height
        is_object = is_deep and isinstance(part.layer, Container) and self.chart.share(part.solid) > 0.15
        return not part.piece.texts and not is_object and declared_role(part.piece) != "image"

    def is_backdrop(self, part: Part) -> bool:
        if part.piece.texts or self.is_scene(part) or self.coverage(part.piece) < 0.9 and not part.piece.elements[0].bounds.contains(self.trim):
            return False
        fills = part.piece.elements[0].bounds.contains(self.trim.grown(-2))
        is_texture = self.chart.share(part.solid) < 0.1 and not self.is_frame(part)
        return is_texture or (fills and (isinstance(part.layer, Shape) or self.chart.share(part.cells) > 0.9 or all(part.edges)))

    def ground_inside(self) -> list[Piece]:
        """A copy of the ground of an illustration that cannot be taken apart, to carry on around it."""
        layer = self.left[0].layer if self.left and self.is_scene(self.left[0]) else None
        while isinstance(layer, Container) and layer.children:
            layer = layer.children[0]
        if not (isinstance(layer, Shape) and layer.form == "rectangle" and layer.fill):
            return []
        x, y, width, height = self.trim
        copy = Shape(id="ground", name="ground", x=x, y=y, width=width, height=height, fill=layer.fill)
        return [Piece([Element(copy, self.trim, self.trim, -1, ())])]

    def is_frame(self, part: Part) -> bool:
        if not (isinstance(part.layer, Shape) and is_square_on(part.layer)) or self.coverage(part.piece) < 0.65:
            return False
        square = share_of(self.chart.cells_in(part.box), lockups.filled(part)) > 0.93
        return square and self.trim.grown(-2).contains(part.box)

    def is_panel(self, part: Part) -> bool:
        return isinstance(part.layer, Shape) and is_square_on(part.layer) and part.edges[TOP] and part.edges[BOTTOM] and not all(part.edges) and (
            part.edges[LEFT] or part.edges[RIGHT] or part.box.width < 0.12 * self.trim.width
        )

    def is_aura(self, part: Part) -> bool:
        """True of a great shape behind the subject, which is complete where it runs off the page."""
        is_deep = part.box.overlap(self.trim).height > 0.4 * self.trim.height
        return is_deep and not (self.chart.is_cut(part.cells, LEFT) and self.chart.is_cut(part.cells, RIGHT))

    def divide_among(self, panels: list[Part]) -> Divide | None:
        """The panel that the headline is on; or else the one that most of the art is on."""
        lead = grouping.leading([part.piece for part in self.left])
        art = [part.solid for part in self.left if not part.piece.texts]
        shapes = [p for p in (*panels, *self.bands) if isinstance(p.layer, Shape) and is_square_on(p.layer)]
        shapes = [p for p in shapes if sum(p.edges) == 3 and 0.15 < self.chart.share(p.cells) < 0.8]
        if not (lead and art and shapes):
            return None
        words, picture = self.chart.cells_in(lead.box), np.any(art, axis=0) & self.chart.page
        held = {part: (share_of(words, part.cells), share_of(picture, part.cells)) for part in shapes}
        parting = [p for p, (a, b) in held.items() if (a > 0.95 and b < 0.45) or (a < 0.05 and b > 0.55 + 0.3 * (p in self.bands))]
        if not (panel := max(parting, key=lambda part: (held[part][0] > 0.5, part.order), default=None)):
            return None
        side, rim = (panel.edges.index(False) + 2) % 4, self.chart.rim
        depths = np.count_nonzero(np.rot90(panel.cells, side)[rim:-rim, rim:-rim], axis=0) * self.chart.cell
        near, far = float(depths.min()), float(depths.max())
        edge = self.trim.inset(tuple((near - 0.1 * far) * (at == side) for at in range(4)))
        outer = self.trim.inset(tuple(1.15 * far * (at == side) for at in range(4)))
        alike = panels if panel in panels else [p for p in self.bands if isinstance(p.layer, Shape) and is_square_on(p.layer)]
        along = [p for p in alike if share_inside(p.box, outer) < 0.05 and share_inside(p.box, edge) > 0]
        self.bands = [band for band in self.bands if band not in along and band is not panel]
        return Divide([panel, *(p for p in along if p is not panel)], side, held[panel][0] > 0.5, near, far)

    def sort_foreground(self) -> None:
        chart, worded = self.chart, lockups.plated(self.left)
        self.taken([part for lockup in worded for part in lockup])
        showing = {part: part.showing_on(self.backdrop) for part in self.left}
        faint = [part for part, cells in showing.items() if share_of(part.cells, cells) < 0.1 or self.is_haze(part)]
        bodies = {part: cells | part.solid for part, cells in showing.items() if part not in faint}
        things = touching({part: cells & chart.page for part, cells in bodies.items()})

        def cells_of(parts: list[Part]) -> Cells:
            return np.any([np.zeros(chart.shape, bool), *(bodies.get(part, part.cells) for part in parts)], axis=0)

        things.sort(key=lambda thing: -chart.share(cells_of(thing)))
        main = things[0] if things and self.coverage(as_one(things[0])) > LEAST_SUBJECT else []
        great = [t for t in things if main and chart.share(cells_of(t)) > 0.15 * chart.share(cells_of(main))]
        art = cells_of([part for thing in great for part in thing])
        body = art | cells_of([p for p in faint if share_of(art, p.solid) > 0.3 or share_of(p.solid, spread(art, 3)) > 0.5]) & np.any([art, *(p.solid for p in faint)], axis=0)
        painted = [one for one in worded if main and lockups.is_painted(one, body, chart.box_of(art & chart.page))]
        free = lockups.merged([one for one in worded if one not in painted])
        picture = [*main, *(part for lockup in painted for part in lockup)]
        loose = [thing for thing in things if thing is not main]
        for thing in list(loose):
            if not any(any(part.edges) for part in thing) and (owner := lockups.owner_of(box_around(thing), free)):
                owner += thing
                loose.remove(thing)
        free += self.marks_among(loose, free)
        words = cells_of([part for lockup in free for part in lockup])
        for thing in list(loose) * 2 if main else ():
            if thing in loose and self.joins(chart.box_of(cells_of(thing) & chart.page), chart.box_of(cells_of(picture) & chart.page), words, thing in great):
                picture += thing
                loose.remove(thing)
        self.subject_cells = cells_of(picture)
        self.cuts = tuple(any(self.is_cut_off(cells_of([part]), side) for part in picture) for side in range(4))
        reach = chart.cells_in(chart.box_of(self.subject_cells).grown(0.1 * min(self.trim[2:])))
        picture += [p for p in faint if main and (share_of(p.cells & chart.page, reach) > 0.7 or share_of(self.subject_cells, p.cells) > 0.5)]
        self.name_parts(picture, free)
        self.trimmings = {thing[0]: band for thing in () for band in ()}
        self.hung = [(as_one(thing), band) for thing in loose if (band := self.band_of(thing))]
        self.decorations = [as_one(thing) for thing in loose if not self.band_of(thing)]
        self.decorations += [part.piece for part in faint if part not in picture]

    def is_haze(self, part: Part) -> bool:
        """True of a glow or a soft shadow."""
        return not part.piece.texts and share_of(self.chart.cells_in(part.box), part.cells) > 0.5 and share_of(part.cells, part.solid) < 0.25 and min(part.box[2:]) > 6 * self.chart.cell

    def is_cut_off(self, cells: Cells, side: int) -> bool:
        return self.chart.is_cut(cells, side) and not self.chart.depths(cells, side)[self.chart.rim // 2]

    def joins(self, thing: Box, picture: Box, words: Cells, is_great: bool) -> bool:
        """True if it is near the picture, and the two together take in no more of the words."""
        gap, both = max(lockups.gap_between(thing, picture)), self.chart.box_of(self.chart.cells_in(thing) | self.chart.cells_in(picture))
        taken_in = share_of(words, self.chart.cells_in(both)) - share_of(words, self.chart.cells_in(picture))
        return gap < (0.2 if is_great else 0.04) * min(self.trim[2:]) and taken_in < (0.2 if is_great else 0.03) and (is_great or both.area < 1.25 * picture.area)

    def marks_among(self, loose: list[list[Part]], free: list[Lockup]) -> list[Lockup]:
        """Takes out the logos, the codes, and the rows of icons that stand between the lines of the message."""
        column, marks = box_around([part for lockup in free for part in lockup]), list[Lockup]()
        for thing in list(loose):
            box, piece = box_around(thing), as_one(thing)
            between = [box_around(one) for one in free if lockups.gap_between(box_around(one), box)[0] < 0]
            gaps = [(other.y > box.y, lockups.gap_between(other, box)[1]) for other in between]
            close = {below for below, gap in gaps if 0 <= gap < 0.12 * min(self.trim[2:])}
            is_marked = declared_role(piece) in ("logo", "cta") or grouping.is_code(piece)
            if is_marked or (len(close) == 2 and share_inside(box, column) > 0.9):
                loose.remove(thing)
                if row := next((m for m in marks if not is_marked and grouping.level_with(box_around(m), box)), None):
                    row += thing
                else:
                    marks.append(list(thing))
        return marks

    def band_of(self, thing: list[Part]) -> Part | None:
        """The band that a small thing stands on or hangs from."""
        cells = spread(np.any([part.cells for part in thing], axis=0), 1)
        return next((band for band in reversed(self.bands) if (band.cells & cells).any()), None)

    def name_parts(self, picture: list[Part], free: list[Lockup]) -> None:
        self.items = [as_one(lockup) for lockup in free]
        grouping.assign_roles([item for item in self.items if item.texts], self.trim)
        for item in (item for item in self.items if not item.texts):
            item.role = "code" if grouping.is_code(item) else declared_role(item) or "rule"
        self.headline = max((p for p in self.items if p.role == "headline"), key=lambda p: p.size, default=None)
        self.hero = as_one(picture) if picture else None
        self.hero_box = self.chart.box_of(self.subject_cells & self.chart.page)
        self.whole_box = self.chart.box_of(self.subject_cells)  # with what runs off the page
        self.photo = None

    def sort_bands(self) -> None:
        height, bare = self.trim.height, self.pixels_of([*self.grounds, *(p.piece for p in (self.divide.parts if self.divide else ()))])
        self.floor = [p for p in self.bands if p.edges[BOTTOM] or p.box.center[1] > 0.65 * height]
        self.ceiling = [p for p in self.bands if p not in self.floor and (p.edges[TOP] or p.box.center[1] < 0.12 * height)]

        def bold(bands: list[Part]) -> Cells:
            return np.any([np.zeros(self.chart.shape, bool), *(band.showing_on(bare) for band in bands)], axis=0) & self.chart.page

        def met(bands: list[Part]) -> bool:
            return any((spread(band.cells, 1) & self.subject_cells).any() for band in bands)

        floor, ceiling = bold(self.floor), bold(self.ceiling)
        self.stands, self.hangs = met(self.floor), met(self.ceiling) and not met(self.floor)
        self.horizon = self.chart.box_of(floor).y if self.chart.share(floor) > 0.004 else height
        self.eaves = self.chart.box_of(ceiling).bottom if self.chart.share(ceiling) > 0.002 else 0
        self.footer = [item for item in self.items if item.box.y > self.horizon and item is not self.headline]

    @property
    def leads_with_photo(self) -> bool:
        pieces = [self.hero] if self.hero else self.grounds
        photos = [e for piece in pieces for e in piece.elements if e.is_photo and e.layer.blend == "normal" and e.layer.opacity > 0.45]
        return any(e.box.overlap(self.trim).area > 0.6 * (self.hero_box if self.hero else self.trim).area for e in photos)
