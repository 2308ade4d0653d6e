"""Photoshop's blend modes: Skia's where they agree, and arithmetic for the rest."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import skia

from design_tools.document.effects import BlendMode
from design_tools.document.geometry import Matrix
from design_tools.pixels.planes import Floats, alpha_of, masked, mixed, solid, to_bytes
from design_tools.render.surface import Patch, Pixels, Surface, cropped

Mode = skia.BlendMode
Anchor = tuple[int, int]  # the pixel that dissolve's speckles are fixed to
NATIVE: dict[BlendMode, skia.BlendMode] = {
    "normal": Mode.kSrcOver, "darken": Mode.kDarken, "multiply": Mode.kMultiply, "color-burn": Mode.kColorBurn,
    "lighten": Mode.kLighten, "screen": Mode.kScreen, "color-dodge": Mode.kColorDodge, "overlay": Mode.kOverlay,
    "hard-light": Mode.kHardLight, "difference": Mode.kDifference, "exclusion": Mode.kExclusion, "hue": Mode.kHue,
    "saturation": Mode.kSaturation, "color": Mode.kColor, "luminosity": Mode.kLuminosity,
    "soft-light": Mode.kSoftLight,
}  # fmt: skip
# Fill opacity moves these modes' colours towards the one that changes nothing, where it fades the others.
NEUTRAL: dict[BlendMode, int] = {
    "color-burn": 255, "linear-burn": 255, "color-dodge": 0, "linear-dodge": 0, "difference": 0,
    "vivid-light": 128, "linear-light": 128,
}  # fmt: skip
LUMA = np.array([0.3, 0.59, 0.11], np.float32)
TINY, ROWS = 1e-6, 128


def luma(colors: Floats) -> Floats:
    return np.asarray(colors[..., :1] * LUMA[0] + colors[..., 1:2] * LUMA[1] + colors[..., 2:3] * LUMA[2])


def vivid_light(below: Floats, above: Floats) -> Any:
    burnt = np.where(above > 0, 1 - (1 - below) / np.maximum(2 * above, TINY), 0)
    return np.where(above < 0.5, burnt, np.where(above < 1, below / np.maximum(2 - 2 * above, TINY), 1))


FORMULAS: dict[BlendMode, Callable[[Floats, Floats], Any]] = {
    "linear-burn": lambda b, a: b + a - 1,
    "linear-dodge": lambda b, a: b + a,
    "darker-color": lambda b, a: np.where(luma(a) < luma(b), a, b),
    "lighter-color": lambda b, a: np.where(luma(a) > luma(b), a, b),
    "vivid-light": vivid_light,
    "linear-light": lambda b, a: b + 2 * a - 1,
    "pin-light": lambda b, a: np.clip(b, 2 * a - 1, 2 * a),
    "hard-mix": lambda b, a: (b + a + np.where(b > 0.5, 0.002, -0.002) > 1).astype(np.float32),
    "subtract": lambda b, a: b - a,
    "divide": lambda b, a: b / np.maximum(a, TINY),
}


def blend(surface: Surface, patch: Patch, mode: BlendMode, opacity: float = 1, anchor: Anchor = (0, 0)) -> None:
    if mode in NATIVE:
        surface.draw(patch, NATIVE[mode], opacity)
        return
    above = cropped(patch, surface.wanted)
    if not above.pixels.size:
        return
    if mode == "dissolve":
        surface.draw(dissolved(above, opacity, anchor))
        return
    below = surface.under(above.box)
    for top in range(0, len(below.pixels), ROWS):
        rows = slice(top, top + ROWS)
        below.pixels[rows] = blended(below.pixels[rows], above.pixels[rows], mode, opacity)
    surface.put(below)


def blended(below: Pixels, above: Pixels, mode: BlendMode, opacity: float) -> Pixels:
    under, over = below / np.float32(255), above * np.float32(opacity / 255)
    colors = (np.divide(solid(pixels)[..., :3], 255, dtype=np.float32) for pixels in (below, above))
    both = under[..., 3:] * over[..., 3:]
    result = over * (1 - under[..., 3:]) + under * (1 - over[..., 3:])
    result[..., :3] += both * np.clip(FORMULAS[mode](*colors), 0, 1)
    result[..., 3:] += both
    return to_bytes(result)


def anchor_of(matrix: Matrix, x: int = 0, y: int = 0) -> Anchor:
    """A layer's origin, among pixels that start at `x` and `y`."""
    return math.floor(matrix.e + 1e-4) - x, math.floor(matrix.f + 1e-4) - y


@cache
def speckles() -> Pixels:
    return np.random.default_rng(0).integers(0, 255, (512, 512), np.uint8)


def dissolved(patch: Patch, opacity: float, anchor: Anchor) -> Patch:
    rows = (np.arange(patch.pixels.shape[0]) + patch.y - anchor[1]) % 512
    columns = (np.arange(patch.pixels.shape[1]) + patch.x - anchor[0]) % 512
    shown = patch.pixels[..., 3] * np.float32(opacity) > speckles()[np.ix_(rows, columns)]
    return patch._replace(pixels=masked(solid(patch.pixels), shown * np.uint8(255)))


def blend_fill(surface: Surface, colors: Pixels, mode: BlendMode, fill_opacity: float, anchor: Anchor) -> None:
    """Lays opaque colours over a whole surface."""
    backdrop = surface.pixels.copy() if mode in NEUTRAL and fill_opacity < 1 else None
    blend(surface, Patch(colors, 0, 0), mode, fill_opacity, anchor)
    if backdrop is not None:
        neutral, weakened = np.full_like(colors, NEUTRAL[mode]), Surface(backdrop.copy())
        neutral[..., 3] = 255
        blend(weakened, Patch(mixed(neutral, colors, fill_opacity), 0, 0), mode)
        surface.pixels[:] = mixed(surface.pixels, weakened.pixels, alpha_of(backdrop))
