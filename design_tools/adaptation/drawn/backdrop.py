"""What lies behind a drawing's subject and its words, and can be carried on to other edges."""

from typing import NamedTuple

import numpy as np

from design_tools.adaptation.drawn.parts import (
    BOTTOM,
    LEFT,
    RIGHT,
    TOP,
    Chart,
    Part,
    gaps_in,
    is_pattern,
    paints_in,
    share_of,
)
from design_tools.adaptation.elements import Element, Piece
from design_tools.adaptation.grouping import declared_role, leading
from design_tools.document.document import Page
from design_tools.document.geometry import Box
from design_tools.document.layers import Adjustment, Container, Shape, descendants
from design_tools.layout.placed import PlacedPage
from design_tools.render.page import render_page
from design_tools.render.surface import Pixels


class Divide(NamedTuple):
    """A panel that parts the words from the picture, with the lines along its edge."""

    parts: list[Part]
    side: int  # of the page, which it lies along
    holds_words: bool
    near: float  # the least and the greatest depth of its edge
    far: float


class Backdrop:
    def __init__(self, chart: Chart, page: Page, parts: list[Part]) -> None:
        self.chart, self.page, self.trim, self.rest = chart, page, chart.trim, parts
        self.grounds = [part.piece for part in self.taken([part for part in parts if self.is_ground(part)])]
        self.grounds = self.grounds or self.ground_inside()
        self.borders = [part.piece for part in self.taken([part for part in self.rest if self.is_border(part)])]
        spanning = self.taken([part for part in self.rest if self.is_spanning(part)])
        self.auras = [part for part in spanning if self.is_aura(part)]
        self.bands = [part for part in spanning if part not in self.auras]
        panels = [part for part in self.rest if self.is_panel(part)]
        self.divide = self.divide_among(panels)
        parting = self.taken(self.divide.parts if self.divide else [])
        self.stubs = [part for part in panels if part not in parting]
        self.bands = [band for band in self.bands if band not in parting]
        self.bands += self.taken([part for part in self.rest if self.spans_panel(part)])
        plain = [*self.grounds, *self.borders, *(part.piece for part in parting)]
        self.without_bands = self.pixels_of(plain)
        self.pixels = self.pixels_of([*plain, *(part.piece for part in (*self.bands, *self.auras))])

    def taken(self, parts: list[Part]) -> list[Part]:
        self.rest = [part for part in self.rest if part not in parts]
        return parts

    def pixels_of(self, pieces: list[Piece]) -> Pixels:
        """On the page's own colour, and carried on past its edges."""
        elements = sorted((element for piece in pieces for element in piece.elements), key=lambda e: e.order)
        own, rim = self.chart.pixels([element.layer for element in elements]).astype(np.float32), self.chart.rim
        paper = render_page(PlacedPage(self.page, ()), 2 / max(self.trim[2:])).mean(axis=(0, 1))
        inside = (own + paper * (1 - own[..., 3:] / 255))[rim:-rim, rim:-rim]
        return np.pad(inside.astype(np.uint8), ((rim, rim), (rim, rim), (0, 0)), "edge")

    def is_scene(self, part: Part) -> bool:
        """True of a whole illustration that one filter or mask holds together."""
        detailed = isinstance(part.layer, Container) and len(list(descendants(part.layer.children))) > 3
        return (
            detailed
            and not is_pattern(part.layer)
            and self.chart.share(part.solid) > 0.6
            and part.layer.blend == "normal"
        )

    def is_ground(self, part: Part) -> bool:
        if part.piece.texts or part.is_crowd or self.is_scene(part) or self.is_border(part):
            return False
        if isinstance(part.layer, Adjustment):
            return True
        bounds = part.piece.elements[0].bounds
        is_texture = self.chart.share(part.solid) < 0.1 and bounds.overlap(self.trim).area > 0.85 * self.trim.area
        fills = all(part.edges) and bounds.contains(self.trim.grown(-2))
        return is_texture or fills

    def ground_inside(self) -> list[Piece]:
        """A copy of the ground of an illustration that cannot be taken apart, to carry on around it."""
        layer = self.rest[0].layer if self.rest and self.is_scene(self.rest[0]) else None
        while isinstance(layer, Container) and layer.children:
            layer = layer.children[0]
        if not (isinstance(layer, Shape) and layer.form == "rectangle" and layer.fill):
            return []
        copy = Shape(id="ground", name="ground", width=self.trim.width, height=self.trim.height, fill=layer.fill)
        return [Piece([Element(copy, self.trim, self.trim, -1, ())])]

    def is_border(self, part: Part) -> bool:
        if not part.is_pliant or part.box.area < 0.65 * self.trim.area or not self.trim.grown(-2).contains(part.box):
            return False
        return share_of(self.chart.cells_in(part.box), part.filled) > 0.93

    def is_spanning(self, part: Part) -> bool:
        depth = part.box.overlap(self.trim).height / self.trim.height
        is_deep = depth > (0.5 if part.edges[BOTTOM] or part.edges[TOP] else 0.2)
        is_object = is_deep and len(set(paints_in(part.layer))) > 3 and self.chart.share(part.solid) > 0.15
        is_subject = is_object or part.is_crowd or part.piece.texts or declared_role(part.piece) == "image"
        return part.edges[LEFT] and part.edges[RIGHT] and not is_subject

    def is_aura(self, part: Part) -> bool:
        """True of a great shape behind the subject, which is complete where it runs off the page."""
        is_deep = part.box.overlap(self.trim).height > 0.4 * self.trim.height
        return is_deep and not (self.chart.is_cut(part.cells, LEFT) and self.chart.is_cut(part.cells, RIGHT))

    def is_panel(self, part: Part) -> bool:
        """True of a panel down one side, and of a line from head to foot."""
        is_line = part.box.width < 0.12 * self.trim.width
        is_sided = part.edges[LEFT] != part.edges[RIGHT]
        return part.is_pliant and part.edges[TOP] and part.edges[BOTTOM] and (is_sided or is_line)

    def spans_panel(self, part: Part) -> bool:
        """True of a table top or a floor that runs from the page's side to the divide."""
        if not (self.divide and self.divide.side % 2 and part.is_pliant and part.edges[BOTTOM]) or part.edges[TOP]:
            return False
        depth = gaps_in(part.box, self.trim)[self.divide.side]
        ends = (depth, depth + part.box.width)
        meets = any(
            self.divide.near - 2 * self.chart.cell <= end <= self.divide.far + 2 * self.chart.cell for end in ends
        )
        return meets and part.edges[LEFT] != part.edges[RIGHT] and part.box.height < 0.4 * self.trim.height

    def divide_among(self, panels: list[Part]) -> Divide | None:
        """The panel that the headline is on; or else the one that most of the art is on."""
        chart, lead = self.chart, leading([part.piece for part in self.rest])
        art = [part.solid for part in self.rest if not part.piece.texts and part not in panels]
        bands = [band for band in self.bands if band.is_pliant]
        shapes = [p for p in (*panels, *bands) if sum(p.edges) == 3 and 0.15 < chart.share(p.solid) < 0.8]
        if not (lead and art and shapes):
            return None
        words, picture = chart.cells_in(lead.box), chart.any_of(art) & chart.page

        def parts_them(part: Part) -> bool:
            worded, pictured = share_of(words, part.cells), share_of(picture, part.cells)
            return pictured < 0.45 if worded > 0.95 else worded < 0.05 and pictured > (0.85 if part in bands else 0.55)

        held = {part: share_of(words, part.cells) > 0.5 for part in shapes if parts_them(part)}
        if not (panel := max(held, key=lambda part: (held[part], part.order), default=None)):
            return None
        side, rim = (panel.edges.index(False) + 2) % 4, chart.rim
        depths = np.count_nonzero(np.rot90(panel.cells, side)[rim:-rim, rim:-rim], axis=0) * chart.cell
        near, far = float(depths.min()), float(depths.max())

        def ends_at_edge(box: Box) -> bool:
            return 0.85 * near <= gaps_in(box, self.trim)[side] + box[3 - side % 2] <= 1.15 * far

        along = [p for p in (panels if panel in panels else bands) if p is not panel and ends_at_edge(p.box)]
        return Divide([panel, *along], side, held[panel], near, far)
