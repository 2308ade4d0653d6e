"""A drawing taken apart, with a coarse map of where each part paints."""

import dataclasses
from collections.abc import Hashable, Iterable
from functools import cached_property

import cv2
import numpy as np
import numpy.typing as npt

from design_tools.adaptation.elements import (
    WHOLE_ROLES,
    Dismantler,
    Piece,
    box_to_box,
    drawn_alone,
    is_square_on,
    joined,
)
from design_tools.adaptation.grouping import manageable
from design_tools.checks.scene import Scene
from design_tools.document.geometry import Box, Outline, Sides, union
from design_tools.document.layers import Container, Frame, Layer, Shape, descendants, is_drawing
from design_tools.layout.placed import OnPage
from design_tools.render.surface import Pixels

Cells = npt.NDArray[np.bool_]
CELLS_ALONG, SURROUND = 200, 0.25  # the map runs past the page, by this share of its short side
MOST_OPENED = 120
TOP, RIGHT, BOTTOM, LEFT = range(4)


class Chart:
    """The grid that every part of one page is mapped on."""

    def __init__(self, scene: Scene) -> None:
        self.doc, self.trim = scene.doc, scene.page.trim_box
        self.cell = max(self.trim[2:]) / CELLS_ALONG
        across, down = (max(4, round(side / self.cell)) for side in self.trim[2:])
        self.rim = rim = max(2, round(SURROUND * min(across, down)))
        self.shape = down + 2 * rim, across + 2 * rim
        self.inward = box_to_box(self.trim, Box(rim, rim, across, down))
        self.page = self.cells_in(self.trim)
        self.area = across * down

    def pixels(self, layers: list[Layer]) -> Pixels:
        region = self.inward.inverse().box(Box(0, 0, self.shape[1], self.shape[0]))
        drawn = drawn_alone(self.doc, layers, region, max(self.shape))
        return np.asarray(cv2.resize(drawn, self.shape[::-1], interpolation=cv2.INTER_NEAREST), np.uint8)

    def cells_in(self, box: Box) -> Cells:
        x, y, width, height = self.inward.box(box).whole_pixels()
        cells = np.zeros(self.shape, bool)
        cells[max(0, y) : max(0, y + height), max(0, x) : max(0, x + width)] = True
        return cells

    def any_of(self, maps: Iterable[Cells]) -> Cells:
        cells = np.zeros(self.shape, bool)
        for one in maps:
            cells |= one
        return cells

    def box_of(self, cells: Cells) -> Box:
        return self.inward.inverse().box(Box(*cv2.boundingRect(cells.view(np.uint8))))

    def share(self, cells: Cells) -> float:
        """Of the page."""
        return np.count_nonzero(cells & self.page) / self.area

    def depths(self, cells: Cells, side: int) -> npt.NDArray[np.intp]:
        """How many cells are painted in each line along one side, from the page's last line outwards."""
        lines = np.rot90(cells, side)[: self.rim + 1, self.rim : -self.rim]
        return np.asarray(np.count_nonzero(lines, axis=1)[::-1])

    def reaches(self, cells: Cells, side: int) -> bool:
        return bool(self.depths(cells, side)[0])

    def is_cut(self, cells: Cells, side: int) -> bool:
        """True if it ends bluntly at or past the edge, where nobody was meant to see it end."""
        depths = self.depths(cells, side)
        ends = depths[np.flatnonzero(depths)[-2:]]  # the very last line may hold only a shadow or a round cap
        return bool(depths[0] and ends.max() >= 0.7 * depths[0])


@dataclasses.dataclass(eq=False)
class Part:
    piece: Piece
    chart: Chart

    @property
    def layer(self) -> Layer:
        return self.piece.elements[0].layer

    @property
    def order(self) -> int:
        return self.piece.elements[0].order

    @property
    def box(self) -> Box:
        return self.piece.box

    @cached_property
    def pixels(self) -> Pixels:
        return self.chart.pixels([element.layer for element in self.piece.elements])

    @cached_property
    def cells(self) -> Cells:
        """Where it paints at all. A text paints its whole box."""
        if self.piece.texts and not isinstance(self.layer, Container):
            return self.chart.any_of(self.chart.cells_in(box) for text in self.piece.texts for box in text.boxes)
        return self.pixels[..., 3] > 8

    @cached_property
    def solid(self) -> Cells:
        return self.pixels[..., 3] > 150

    @cached_property
    def filled(self) -> Cells:
        """With what it encloses, since an outlined button holds its label as a solid one does."""
        ways = ((slice(None, None, step),) * 2 for step in (1, -1))
        sweeps = [np.logical_or.accumulate(self.cells[way], axis)[way] for way in ways for axis in (0, 1)]
        return np.asarray(np.all(sweeps, axis=0))

    @property
    def is_crowd(self) -> bool:
        """True of all the lesser shapes of a crowded page. Some are the subject's details, so none can be scenery."""
        return len(self.piece.elements) > MOST_OPENED

    @property
    def is_pliant(self) -> bool:
        """True of one shape, whose points can be moved without distorting its stroke, its pattern or its filters."""
        return len(self.piece.elements) == 1 and isinstance(self.layer, Shape) and is_square_on(self.layer)

    @cached_property
    def edges(self) -> tuple[bool, ...]:
        return tuple(self.chart.reaches(self.cells, side) for side in range(4))

    def showing_on(self, under: Pixels, least: int = 36) -> Cells:
        """Where it stands out from a backdrop, as a glow or a tone on a tone does not."""
        own = self.pixels.astype(np.float32)
        change = np.abs(own[..., :3] - under[..., :3] * own[..., 3:] / 255).max(axis=2)
        return np.asarray((change > least) | ((own[..., 3] > 240) & (change > 24)))


def share_of(cells: Cells, within: Cells) -> float:
    return int(np.count_nonzero(cells & within)) / max(1, int(np.count_nonzero(cells)))


def spread(cells: Cells, by: int) -> Cells:
    return np.asarray(cv2.dilate(cells.view(np.uint8), np.ones((2 * by + 1,) * 2, np.uint8)) > 0)


def gaps_in(box: Box, outer: Box) -> Sides:
    return box.y - outer.y, outer.right - box.right, outer.bottom - box.bottom, box.x - outer.x


def box_around(parts: list[Part]) -> Box:
    return union(part.box for part in parts)


def as_one(parts: list[Part]) -> Piece:
    return joined([part.piece for part in parts])


def paints_in(layer: Layer) -> list[Hashable]:
    return [(one.fill, one.stroke) for one in descendants((layer,)) if isinstance(one, Shape)]


def is_pattern(layer: Layer) -> bool:
    """True of rays, stripes or a grid: many shapes in a paint or two."""
    return len(paints := paints_in(layer)) >= 6 and len(set(paints)) <= 2


def touching(parts: dict[Part, Cells]) -> list[list[Part]]:
    """The parts in sets that hang together."""
    sets: dict[tuple[Part, ...], Cells] = {}
    for part, cells in parts.items():
        near = spread(cells, 1)
        met = [members for members, held in sets.items() if (near & held).any()]
        together = part.chart.any_of([cells, *map(sets.pop, met)])
        sets[(*(one for members in met for one in members), part)] = together
    return [list(members) for members in sets]


class DrawingDismantler(Dismantler):
    """In SVG a group more often lends a font or a colour than it makes one thing of its children."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.chart = Chart(scene)

    def parts(self) -> list[Part]:
        parts = [Part(piece, self.chart) for piece in manageable(self.pieces())]
        for part in parts:
            first, *others = part.piece.elements
            if isinstance(first.layer, Container) and not first.texts and not others and part.cells.any():
                seen = self.chart.box_of(part.cells)  # a clipped group's box holds what is cut away
                part.piece = Piece([dataclasses.replace(first, box=seen.overlap(first.box.grown(self.chart.cell)))])
        return sorted(parts, key=lambda part: part.order)

    def opens(self, here: OnPage) -> bool:
        layer = here.layer
        if not any(is_drawing(one.layer) for one in (*here.ancestors, here)):
            return super().opens(here)
        if not isinstance(layer, Container) or layer.role in WHOLE_ROLES or "logo" in layer.name.lower():
            return False
        looks = layer.filters or layer.effects or layer.distortion or layer.clipped or layer.blend != "normal"
        if looks or abs(here.matrix.b) > 1e-3 or self.is_cropped(here):
            return False
        if is_drawing(layer) and not here.ancestors and here.bounds.overlap(self.trim).area > 0.5 * self.trim.area:
            return True
        if id(here.placed) in self.copy:
            return True
        if len(layer.children) > MOST_OPENED or layer.opacity < 1:
            return False
        shown = here.bounds.overlap(self.trim)
        if shown.width > 0.98 * self.trim.width and shown.height < 0.4 * self.trim.height:
            return False  # a garland or a row of clouds
        if shown.area > 0.9 * self.trim.area and is_pattern(layer):
            return False
        if shown.area > 0.6 * self.trim.area or shown.height > 0.98 * self.trim.height:
            return True
        painted = self.chart.pixels([self.detached(here)])[..., 3] > 8
        return int(cv2.connectedComponents(spread(painted, 3).view(np.uint8))[0]) > 2  # scattered things

    def is_cropped(self, here: OnPage) -> bool:
        """True if a mask or a frame cuts it, other than to the page."""
        layer, page = here.layer, self.trim.grown(-1)
        if isinstance(layer, Frame) and layer.clip:
            return bool(layer.masks) or any(layer.radius) or not here.bounds.contains(page)
        own = here.matrix @ box_to_box(Box(0, 0, 1, 1), here.placed.box)
        return not all(
            isinstance(mask.source, Outline) and len(mask.source.points) <= 5 and own.box(mask.box).contains(page)
            for mask in layer.masks
        )
