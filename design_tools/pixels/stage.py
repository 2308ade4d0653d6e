"""Where a layer lies on the pixels that a filter is given."""

from typing import NamedTuple

import numpy as np

from design_tools.document.geometry import Box, Matrix, translation
from design_tools.pixels.planes import Floats


class Stage(NamedTuple):
    """Patterns are fixed to the layer, not to the pixels, so every scale and region shows the same picture."""

    matrix: Matrix  # the layer's space to the array's
    box: Box

    @property
    def scale(self) -> float:
        return self.matrix.scale

    def moved(self, dx: float, dy: float) -> "Stage":
        return Stage(translation(dx, dy) @ self.matrix, self.box)

    def unit(self) -> Matrix:
        """The box's unit square to the array."""
        return self.matrix @ Matrix(self.box.width or 1, 0, 0, self.box.height or 1, self.box.x, self.box.y)


def coordinates(space: Matrix, shape: tuple[int, ...]) -> tuple[Floats, Floats]:
    """Each pixel's centre in a space that `space` maps to the array. The two broadcast to `shape`."""
    a, b, c, d, e, f = space.inverse()
    x, y = np.arange(shape[1])[None] + 0.5, np.arange(shape[0])[:, None] + 0.5
    across, down = (a * x + e).astype(np.float32), (d * y + f).astype(np.float32)
    if b or c:
        return across + (c * y).astype(np.float32), down + (b * x).astype(np.float32)
    return across, down
