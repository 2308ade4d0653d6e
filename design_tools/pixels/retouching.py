"""Applying a layer's retouching steps to its picture, at any resolution."""

from collections.abc import Sequence

import numpy as np
import numpy.typing as npt
import skia

from design_tools.document.geometry import Box, scaling
from design_tools.document.luminance import LUMINANCE
from design_tools.document.retouch import Clone, DodgeBurn, Repair, Retouch, Spot
from design_tools.formats.raster_reader import picture_pixels
from design_tools.render.surface import Pixels, canvas_on, image_of, skia_rect

TONE_PEAKS = {"shadows": 0.0, "midtones": 0.5, "highlights": 1.0}
LINEAR = skia.SamplingOptions(skia.FilterMode.kLinear)


def retouched(pixels: Pixels, steps: Sequence[Retouch]) -> Pixels:
    pixels = pixels.copy()
    for step in steps:
        if isinstance(step, Repair):
            lay_over(pixels, step)
            continue
        window, weight = spot_weights(step.spot, pixels.shape)
        if weight.size:
            old = pixels[window].astype(np.float32)
            new = cloned(pixels, window, step) if isinstance(step, Clone) else exposed(old, step)
            pixels[window] = old + (new - old) * weight[..., None] + 0.5
    return pixels


def lay_over(pixels: Pixels, repair: Repair) -> None:
    box = scaling(pixels.shape[1], pixels.shape[0]).box(repair.box)
    patch = picture_pixels(repair.patch, round(box.width), round(box.height))
    paint = skia.Paint(BlendMode=skia.BlendMode.kSrcATop)
    canvas_on(pixels).drawImageRect(image_of(patch), skia_rect(box), LINEAR, paint)


def spot_weights(spot: Spot, shape: tuple[int, ...]) -> tuple[tuple[slice, slice], npt.NDArray[np.float32]]:
    """The rows and columns that a spot touches, and how strongly it acts on each pixel there."""
    box = scaling(shape[1], shape[0]).box(spot.box)
    x, y, width, height = box.overlap(Box(0, 0, shape[1], shape[0])).whole_pixels()
    across = np.abs(np.arange(x, x + width, dtype=np.float32) + 0.5 - box.center[0])[None] * 2 / box.width
    down = np.abs(np.arange(y, y + height, dtype=np.float32) + 0.5 - box.center[1])[:, None] * 2 / box.height
    depth = 1 - (np.hypot(across, down) if spot.round else np.maximum(across, down))
    ramp = (depth / max(spot.softness, 1e-4)).clip(0, 1)
    return (slice(y, y + height), slice(x, x + width)), ramp * ramp * (3 - 2 * ramp)


def cloned(pixels: Pixels, window: tuple[slice, slice], clone: Clone) -> npt.NDArray[np.float32]:
    rows, columns = (
        (np.arange(part.start, part.stop) + round(offset * size)).clip(0, size - 1)
        for part, offset, size in zip(window, clone.offset[::-1], pixels.shape, strict=False)
    )
    source = pixels[np.ix_(rows, columns)].astype(np.float32)
    result: npt.NDArray[np.float32] = source * clone.opacity + pixels[window] * np.float32(1 - clone.opacity)
    return result


def exposed(old: npt.NDArray[np.float32], step: DodgeBurn) -> npt.NDArray[np.float32]:
    """A change of exposure in linear light, taking sRGB as a gamma of 2.2."""
    colour, alpha = old[..., :3], old[..., 3:]
    stops = np.full_like(alpha, step.stops)
    if step.tones != "all":
        tone = (colour @ np.array(LUMINANCE, np.float32))[..., None] / np.maximum(alpha, 1)
        stops *= np.exp(-np.square((tone - TONE_PEAKS[step.tones]) / 0.35))
    return np.dstack([np.minimum(colour * np.exp2(stops / 2.2), alpha), alpha])
