"""A primitive's pixels, which stay in the colour space that they were made in until another is asked for."""

from typing import Any, NamedTuple

import numpy as np
import skia

from design_tools.document.geometry import Box
from design_tools.render.surface import Patch, Pixels, blank, canvas_on, cropped, image_of

TO_LINEAR, TO_SRGB = skia.ColorFilters.SRGBToLinearGamma(), skia.ColorFilters.LinearToSRGBGamma()


class Result(NamedTuple):
    patch: Patch
    is_linear: bool | None = None  # None for black, which is the same in both spaces

    def over(self, area: Box, linear: bool | None = None) -> Pixels:
        """Clear wherever it has no pixels. They may be shared. With no `linear`, in its own space."""
        part = cropped(self.patch, area)
        if not part.pixels.size:
            return blank(area).pixels
        pixels = np.ascontiguousarray(part.pixels)
        if linear is not None and self.is_linear not in (None, linear):
            pixels = recolored(pixels, TO_LINEAR if linear else TO_SRGB)
        if part.box == area:
            return pixels
        cropped(whole := blank(area), part.box).pixels[:] = pixels
        return whole.pixels


CLEAR = Result(blank(Box(0, 0, 1, 1)))


def laid(top: Pixels, bottom: Pixels, **paint: Any) -> Pixels:
    """Draws on `bottom` itself."""
    canvas_on(bottom).drawImage(image_of(top), 0, 0, paint=skia.Paint(**paint))
    return bottom


def recolored(pixels: Pixels, change: skia.ColorFilter) -> Pixels:
    return laid(pixels, np.empty_like(pixels), ColorFilter=change, BlendMode=skia.BlendMode.kSrc)


def through(pixels: Pixels, step: skia.ImageFilter) -> Pixels:
    return laid(pixels, np.zeros_like(pixels), ImageFilter=step)


def stacked(layers: list[Result], area: Box, linear: bool) -> Result:
    """Bottom first. Only pixels that mix go through linear light, whose eight bits would band the dark ones."""
    pixels = layers[0].over(area, False).copy() if layers else blank(area).pixels
    for layer in layers[1:]:
        top = layer.over(area, False)
        mixing = np.flatnonzero((top[..., 3] - np.uint8(1) < 254) & (pixels[..., 3] > 0)) if linear else np.arange(0)
        pair = [in_linear_rows(one, mixing) for one in (top, pixels)] if mixing.size else None
        laid(top, pixels)
        if pair:
            pixels.view("<u4").ravel()[mixing] = recolored(laid(*pair), TO_SRGB).view("<u4").ravel()[: mixing.size]
    return Result(Patch(pixels, int(area.x), int(area.y)), False)


def in_linear_rows(pixels: Pixels, places: np.ndarray) -> Pixels:
    """Some of the pixels, as a picture of a width that Skia can draw."""
    chosen = np.pad(pixels.view("<u4").ravel()[places], (0, -places.size % 1024))
    return recolored(chosen.view(np.uint8).reshape(-1, 1024, 4), TO_LINEAR)
