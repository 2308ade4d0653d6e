"""From pixels to figures: luminance, contrast, and how much of the letters is lost."""

from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from design_tools.checks.lettering import Labels, share_by_glyph
from design_tools.document.luminance import LUMINANCE, contrast, to_linear
from design_tools.pixels.lab import lab_of_levels
from design_tools.render.surface import Pixels

Values = npt.NDArray[np.float64]
Marked = npt.NDArray[np.bool_]
LINEAR = to_linear(np.arange(256) / 255)


class Loss(NamedTuple):
    """Ink that does not show."""

    share: float = 0
    worst_glyph: float = 0
    glyphs_gone: float = 0  # the share of glyphs that are almost wholly lost


def luminance(pixels: Pixels) -> Values:
    """Of premultiplied pixels, as if they were opaque."""
    if pixels[:, 3].min(initial=255) < 255:
        pixels = np.minimum(255, pixels * (255 / np.maximum(1, pixels[:, 3:]))).astype(np.uint8)
    return np.asarray(LINEAR[pixels[:, :3]] @ LUMINANCE)


def lab_of(pixels: Pixels) -> npt.NDArray[np.float32]:
    """Of premultiplied pixels, on mid grey where they are clear."""
    return lab_of_levels(pixels[:, :3] + (255 - pixels[:, 3:]) // 2)


def spread(picture: np.ndarray) -> np.ndarray:
    """The range of each channel among each pixel and its eight neighbours, which is high along an edge."""
    high = low = np.pad(picture, [(1, 1), (1, 1), (0, 0)][: picture.ndim], "edge")
    for _ in "xy":
        high = np.maximum(np.maximum(high[:-2], high[2:]), high[1:-1]).swapaxes(0, 1)
        low = np.minimum(np.minimum(low[:-2], low[2:]), low[1:-1]).swapaxes(0, 1)
    return np.asarray(high - low)


def ratio(one: Values, other: Values) -> Values:
    return np.asarray(contrast(np.maximum(one, other), np.minimum(one, other)))


def median_by_glyph(glyphs: Labels, values: Values) -> Values:
    """Indexed by glyph number; NaN for a glyph with no pixels."""
    counts = np.bincount(glyphs)
    ordered = values[np.argsort(glyphs * 32.0 + values)]
    middles = np.minimum(len(values) - 1, np.cumsum(counts) - counts + counts // 2)
    return np.where(counts > 0, ordered[middles], np.nan)


def loss_of(glyphs: Labels, lost: Marked) -> Loss:
    if not lost.any():
        return Loss()
    shares = share_by_glyph(glyphs, lost)
    return Loss(float(lost.mean()), float(shares.max()), float((shares > 0.85).mean()))


def worst(glyphs: Labels, ratios: Values) -> float:
    """The contrast of the worst letters: one bad letter in a short line counts, a speck of a photo does not."""
    counts = np.bincount(glyphs)
    letters = np.sort(median_by_glyph(glyphs, ratios)[counts >= max(1, 0.3 * np.median(counts[counts > 0]))])
    second = letters[1] if len(letters) > 12 else letters[0]
    return float(min(second, 1.5 * letters[0], 1.8 * np.percentile(ratios, 10)))
