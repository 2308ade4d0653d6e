"""Blurring, warping and tiling arrays with OpenCV. Edges are taken to continue."""

import math
from collections.abc import Callable
from functools import lru_cache

import cv2
import numpy as np

from design_tools.document.geometry import Matrix, scaling, translation
from design_tools.pixels.planes import Floats, shrinking
from design_tools.pixels.stage import Stage
from design_tools.render.surface import Patch, Pixels

NOISE_SIDE = 512
FINEST_CELL = 0.4  # pixels; a finer grid would only cost memory


def warped(array: Pixels, matrix: Matrix, shape: tuple[int, ...]) -> Pixels:
    """`matrix` maps the array onto the result."""
    a, b, c, d, e, f = translation(-0.5, -0.5) @ matrix @ translation(0.5, 0.5)
    rows = np.array([[a, c, e], [b, d, f]], float)
    return np.asarray(cv2.warpAffine(array, rows, (shape[1], shape[0]), borderMode=cv2.BORDER_REPLICATE), np.uint8)


def resized(array: Pixels, width: int, height: int, how: int = cv2.INTER_AREA) -> Pixels:
    return np.asarray(cv2.resize(array, (max(1, width), max(1, height)), interpolation=how), np.uint8)


def gaussian(array: Pixels, sigma: float) -> Pixels:
    if sigma < 0.05:
        return array
    (height, width), (step, left) = array.shape[:2], shrinking(min(sigma, 2 * max(array.shape)))
    if step == 1:
        return np.asarray(cv2.GaussianBlur(array, (0, 0), left, borderType=cv2.BORDER_REPLICATE), np.uint8)
    wide, tall = math.ceil(width / step), math.ceil(height / step)
    whole = np.asarray(cv2.copyMakeBorder(array, 0, -height % step, 0, -width % step, cv2.BORDER_REPLICATE), np.uint8)
    small = np.asarray(cv2.GaussianBlur(resized(whole, wide, tall), (0, 0), left, borderType=cv2.BORDER_REPLICATE))
    return np.ascontiguousarray(resized(small, wide * step, tall * step, cv2.INTER_LINEAR)[:height, :width])


def by_cells(pixels: Pixels, stage: Stage, size: float, change: Callable[[Patch], Pixels]) -> Pixels:
    """Averages square cells that start at the box's corner, changes them, and draws them with crisp edges."""
    grid = stage.matrix @ translation(stage.box.x, stage.box.y) @ scaling(size, size)
    x, y, columns, rows = grid.inverse().box(Patch(pixels, 0, 0).box).whole_pixels()
    fine = min(math.ceil(grid.scale - 1e-6), max(1, 2 * max(pixels.shape) // max(columns, rows)))
    grid @= translation(x, y)
    spread = warped(pixels, scaling(fine, fine) @ grid.inverse(), (rows * fine, columns * fine))
    cells = change(Patch(resized(spread, columns, rows), x, y))
    if grid.scale < 1:
        cells = resized(cells, round(columns * grid.scale), round(rows * grid.scale))
    else:
        cells = resized(cells, columns * fine, rows * fine, cv2.INTER_NEAREST_EXACT)
    return warped(cells, grid @ scaling(columns / cells.shape[1], rows / cells.shape[0]), pixels.shape)


@lru_cache(12)
def noise_tile(seed: int, side: int) -> Floats:
    """Gaussian noise that repeats, averaged down to `side` as shrinking the picture would."""
    noise = np.random.default_rng(seed).standard_normal((NOISE_SIDE, NOISE_SIDE), np.float32)
    return np.asarray(cv2.resize(noise, (side, side), interpolation=cv2.INTER_AREA), np.float32)


def noise(stage: Stage, size: float, seed: int, shape: tuple[int, ...], smooth: bool = False) -> Floats:
    """A new value every `size` units of the layer, with a deviation near 1."""
    side = max(1, min(NOISE_SIDE, round(NOISE_SIDE * size * stage.scale)))
    step = size * NOISE_SIDE / side
    onto = stage.matrix @ translation(stage.box.x, stage.box.y) @ scaling(step, step)
    a, b, c, d, e, f = translation(-0.5, -0.5) @ onto.inverse() @ translation(0.5, 0.5)
    flags = cv2.WARP_INVERSE_MAP | (cv2.INTER_CUBIC if smooth else cv2.INTER_LINEAR)
    rows = np.array([[a, c, e % side], [b, d, f % side]], float)
    field = cv2.warpAffine(noise_tile(seed, side), rows, (shape[1], shape[0]), flags=flags, borderMode=cv2.BORDER_WRAP)
    return np.asarray(field, np.float32)
