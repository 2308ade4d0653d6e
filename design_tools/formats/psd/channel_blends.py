"""Blending in a file's own channels, at full precision. psd-tools has the formulas for RGB, grey and CMYK."""

from typing import Any, NamedTuple

import numpy as np
from psd_tools.composite.blend import get_blend_func
from psd_tools.constants import BlendMode as TheirMode

from design_tools.document.effects import BlendMode
from design_tools.formats.psd.descriptors import BLENDS
from design_tools.pixels.blending import NEUTRAL, TINY
from design_tools.pixels.planes import Floats
from design_tools.render.surface import Plane

Share = Floats | float  # one number, or height x width x 1
TINTING = ("multiply", "screen", "linear-burn", "linear-dodge")


class Sheet(NamedTuple):
    """Straight colours, height x width x channels, and their alpha, height x width x 1. All run from 0 to 1."""

    colors: Floats
    alpha: Floats

    def opaque(self) -> "Sheet":
        return Sheet(self.colors, np.ones_like(self.alpha))

    def copy(self) -> "Sheet":
        return Sheet(self.colors.copy(), self.alpha.copy())


def clear_sheet(height: int, width: int, channels: int) -> Sheet:
    return Sheet(np.zeros((height, width, channels), np.float32), np.zeros((height, width, 1), np.float32))


def shares_of(levels: Plane) -> Floats:
    return np.divide(levels, 255, dtype=np.float32)


def faded_to(before: Sheet, after: Sheet, amount: Share) -> Sheet:
    if isinstance(amount, float | int) and amount == 1:
        return after
    arriving = after.alpha * amount
    alpha = before.alpha * (1 - amount) + arriving
    return Sheet(before.colors + (after.colors - before.colors) * (arriving / np.maximum(alpha, TINY)), alpha)


def blended(below: Floats, above: Floats, mode: BlendMode, model: str) -> Floats:
    """`model` is the colour mode, as Pillow names it."""
    if mode in ("normal", "dissolve"):
        return above
    if below.shape[2] == 1 and mode in ("darker-color", "lighter-color"):
        mode = "darken" if mode == "darker-color" else "lighten"
    if model == "LAB" and (result := in_lab(below, above, mode)) is not None:
        return result
    return np.asarray(get_blend_func(TheirMode(BLENDS[mode][0]))(below, above))


def in_lab(below: Floats, above: Floats, mode: BlendMode) -> Floats | None:
    """None for a mode that treats lightness, a and b alike."""
    (dim, tint), (light, color) = ((one[..., :1], one[..., 1:] - 0.5) for one in (below, above))
    chroma, own_chroma = (np.linalg.norm(one, axis=2, keepdims=True) + TINY for one in (tint, color))
    parts: tuple[Any, Any]
    match mode:
        case "darker-color" | "lighter-color":
            return np.where(light < dim if mode == "darker-color" else light > dim, above, below)
        case "luminosity":
            parts = light, tint
        case "color":
            parts = dim, color
        case "hue":
            parts = dim, color * chroma / own_chroma
        case "saturation":
            parts = dim, tint * own_chroma / chroma
        case _ if mode in TINTING:
            parts = blended(dim, light, mode, "L"), tint + color
        case _:
            return None
    return np.dstack([parts[0], parts[1] + 0.5]).clip(0, 1)


def laid(backdrop: Sheet, colors: Floats, mode: BlendMode, model: str, fill: Share = 1) -> Sheet:
    """Opaque colours over a whole backdrop. Fill opacity weakens eight modes' colours, and fades the others."""
    below, whole = backdrop.colors, np.ones_like(backdrop.alpha)
    if mode == "normal":
        return faded_to(backdrop, Sheet(colors, whole), fill)
    if mode in NEUTRAL and model != "LAB":
        neutral = NEUTRAL[mode] / 255
        met = blended(below, np.asarray(neutral + (colors - neutral) * fill, np.float32), mode, model)
    elif mode == "hard-mix" and np.any(np.less(fill, 1)):
        met = np.clip((below - (1 - colors) * fill) / np.maximum(1 - fill, np.float32(TINY)), 0, 1)
    else:
        met = below + (blended(below, colors, mode, model) - below) * fill
    return faded_to(Sheet(colors, whole * fill), Sheet(met, whole), backdrop.alpha)


def over(backdrop: Sheet, above: Sheet, mode: BlendMode, model: str, opacity: float = 1) -> Sheet:
    return faded_to(backdrop, laid(backdrop, above.colors, mode, model), above.alpha * opacity)
