"""The shape that a layer cuts out of the text around it."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from design_tools.document.color import BLACK
from design_tools.document.geometry import Matrix, scaling
from design_tools.document.layers import Shape
from design_tools.document.type_styles import Wrap
from design_tools.layout.placed import Placed

RESOLUTION = 800  # rows and columns that a contour is traced at


@dataclass(frozen=True, eq=False)
class Silhouette:
    """The leftmost and rightmost ink of each row of pixels that has any."""

    ys: NDArray[np.float64]
    lefts: NDArray[np.float64]
    rights: NDArray[np.float64]
    gap: float
    both_sides: bool

    def span(self, top: float, bottom: float) -> tuple[float, float] | None:
        near = slice(*self.ys.searchsorted((top - self.gap, bottom + self.gap)))
        if near.start >= near.stop:
            return None
        away = np.maximum(0, np.maximum(top - self.ys[near], self.ys[near] - bottom))
        reach = np.sqrt(np.maximum(0, self.gap**2 - away**2))
        return float((self.lefts[near] - reach).min()), float((self.rights[near] + reach).max())


@dataclass(frozen=True)
class Block:
    left: float
    top: float
    right: float
    bottom: float
    both_sides: bool

    def span(self, top: float, bottom: float) -> tuple[float, float] | None:
        return (self.left, self.right) if top < self.bottom and bottom > self.top else None


@lru_cache(256)
def obstacle_of(placed: Placed, matrix: Matrix, wrap: Wrap) -> Silhouette | Block:
    """`matrix` maps the layer's space to the text's. A contour follows what is drawn, masks and cut-outs too."""
    from design_tools.render.compositor import render_layer  # rendering imports layout

    box, layer = matrix.box(placed.box), placed.layer
    scale = RESOLUTION / max(box.width, box.height, 1)
    solid = replace(layer, effects=(), opacity=1, fill_opacity=1)
    if isinstance(solid, Shape):
        solid = replace(solid, fill=BLACK)
    zoom = scaling(scale, scale)
    view = zoom.box(box).grown(RESOLUTION / 4)
    patch = render_layer(replace(placed, layer=solid), zoom @ matrix, view) if wrap.contour else None
    if not patch or not (ink := patch.pixels[..., 3] > 64).any():
        box = box.grown(wrap.gap)
        return Block(box.x, box.y, box.right, box.bottom, wrap.both_sides)
    rows = np.flatnonzero(ink.any(axis=1))
    lefts, rights = ink[rows].argmax(axis=1), ink.shape[1] - ink[rows, ::-1].argmax(axis=1)
    ys = (rows + patch.y + 0.5) / scale
    return Silhouette(ys, (lefts + patch.x) / scale, (rights + patch.x) / scale, wrap.gap, wrap.both_sides)
