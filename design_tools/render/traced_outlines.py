"""Where Photoshop's stroke effect lies. A partly clear pixel holds an edge, as far along as it is opaque."""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from design_tools.document.effects import OutlineEffect
from design_tools.pixels.planes import Floats, to_bytes
from design_tools.render.surface import Plane

Side = Literal["outside", "inside"]
FINE_STEPS, COARSE_STEPS, LARGEST_FINE = 8, 2, 1_500_000  # levels of coverage that are told apart; pixels


class Band(NamedTuple):
    side: Side
    coverage: Plane


def distance_from(coverage: Plane) -> Floats:
    """Pixels from the nearest edge of what is covered at all. It is never below -0.5."""
    import cv2

    steps = FINE_STEPS if coverage.size <= LARGEST_FINE else COARSE_STEPS
    ranks = np.concatenate([[0], 1 + np.round(np.arange(1, 256) * steps / 255)]).astype(np.uint8)[coverage]
    nearest = np.full(coverage.shape, 1e6, np.float32)
    for rank in np.flatnonzero(np.bincount(ranks.ravel())[1:]):
        away = cv2.distanceTransform((ranks <= rank).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        np.minimum(nearest, away + np.float32(0.5 - rank / steps), out=nearest)
    return nearest


class Tracing:
    """`shape` is traced, and `alpha` is how much of it is painted. A picture's pixel is `grain` of theirs wide."""

    def __init__(self, alpha: Plane, shape: Plane, scale: float, grain: float) -> None:
        self.alpha, self.shape, self.scale, self.grain = alpha, shape, scale, grain

    @cached_property
    def beyond(self) -> Floats:
        return self.measured(self.shape)

    @cached_property
    def within(self) -> Floats:
        return self.measured(~self.shape)

    def measured(self, coverage: Plane) -> Floats:
        """Enlarging a picture softens its edges, which must not widen its stroke."""
        import cv2

        if self.grain < 1.5:
            return distance_from(coverage)
        size = coverage.shape[1], coverage.shape[0]
        small = max(1, round(size[0] / self.grain)), max(1, round(size[1] / self.grain))
        coarse = distance_from(np.asarray(cv2.resize(coverage, small, interpolation=cv2.INTER_AREA)))
        return np.asarray(cv2.resize(coarse * self.grain, size, interpolation=cv2.INTER_LINEAR), np.float32)

    def bands(self, outline: OutlineEffect) -> Iterator[Band]:
        """Each is a share of its own side of the layer."""
        outer, inner = outline.outer_width * self.scale, (outline.width - outline.outer_width) * self.scale
        outside = to_bytes(outer + 0.5 - self.beyond) if outer else np.zeros_like(self.alpha)
        if inner:
            yield Band("inside", inside := to_bytes(inner + 0.5 - self.within))
        if self.shape is not self.alpha:
            unpainted = (self.shape - self.alpha) / np.maximum(~self.alpha, np.float32(1))
            outside = to_bytes(((1 - unpainted) * outside + unpainted * (inside if inner else 0)) / 255)
        if outside.any():
            yield Band("outside", outside)

    def depth(self, outline: OutlineEffect) -> Plane:
        """From 0 at the stroke's outer edge to 255 at its inner edge."""
        outward = np.where(self.shape > 127, -self.within, self.beyond) / self.scale
        return to_bytes((outline.outer_width - outward) / outline.width)
