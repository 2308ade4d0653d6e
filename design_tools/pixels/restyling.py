"""Filters that recolour a pixel by its neighbours or its place. The caller gives the result the layer's shape."""

import math
from functools import cache

import cv2
import numpy as np
import numpy.typing as npt

from design_tools.document import filters as nodes
from design_tools.document.color import Color
from design_tools.document.geometry import rotation, scaling, translation
from design_tools.document.paint import Stop
from design_tools.pixels.adjusting import LEVELS, looked_up, luma_of, ramp
from design_tools.pixels.planes import Floats, mixed, solid, to_bytes
from design_tools.pixels.resampling import FINEST_CELL, by_cells, gaussian, noise
from design_tools.pixels.stage import Stage, coordinates
from design_tools.render.surface import Patch, Pixels, Plane

SCREEN_TURNS = (-30, 30, -45)  # of cyan, magenta and yellow, from the black screen's angle


def restyled(pixels: Pixels, step: nodes.Restyling, stage: Stage) -> Pixels:
    match step:
        case nodes.Sharpen():
            return sharpened(pixels, step, stage)
        case nodes.ReduceNoise():
            return denoised(pixels, step, stage)
        case nodes.ShadowsHighlights():
            return relit(pixels, step, stage)
        case nodes.Grain():
            return grainy(solid(pixels), step, stage)
        case nodes.Vignette():
            return vignetted(solid(pixels), step, stage)
        case nodes.Halftone():
            return halftoned(pixels, step, stage)
        case nodes.Dither():
            return dithered(pixels, step, stage)
        case nodes.FindEdges():
            return opaque(255 - 1.5 * np.hypot(*slopes(pixels, step.radius * stage.scale)))
        case nodes.Emboss():
            (across, down), turn = slopes(pixels, step.radius * stage.scale), math.radians(step.angle)
            relief = (down * math.sin(turn) - across * math.cos(turn))[..., :3].mean(2, keepdims=True)
            return opaque(np.repeat(128 + relief * step.amount / 100, 4, 2))


def opaque(levels: npt.NDArray[np.floating]) -> Pixels:
    result = to_bytes(levels / 255)
    result[..., 3] = 255
    return result


def blurred_colors(pixels: Pixels, sigma: float) -> Pixels:
    return solid(gaussian(pixels, sigma))


def sharpened(pixels: Pixels, step: nodes.Sharpen, stage: Stage) -> Pixels:
    colors, soft, amount = solid(pixels), blurred_colors(pixels, step.radius * stage.scale), step.amount / 100
    sharp = np.asarray(cv2.addWeighted(colors, 1 + amount, soft, -amount, 0), np.uint8)
    return np.where(cv2.absdiff(colors, soft) >= step.threshold, sharp, colors) if step.threshold else sharp


def denoised(pixels: Pixels, step: nodes.ReduceNoise, stage: Stage) -> Pixels:
    """Lee's filter: smooth where the local detail is no more than noise, and keep it where it is more."""
    sigma, colors = step.radius * stage.scale, solid(pixels)
    soft = blurred_colors(pixels, sigma)
    detail = gaussian(luma_of(np.asarray(cv2.absdiff(colors, soft), np.uint8)), sigma)
    kept = to_bytes(1 - (step.amount / 5 / np.maximum(np.arange(256), 0.01)) ** 2)
    return mixed(soft, colors, kept[detail])


def relit(pixels: Pixels, step: nodes.ShadowsHighlights, stage: Stage) -> Pixels:
    """Each pixel's curve depends on how light it and its surroundings are. Black and white stay."""
    colors = solid(pixels)
    around = luma_of(blurred_colors(pixels, step.reach(stage.box) / 3 * stage.scale))
    light = np.asarray(cv2.addWeighted(around, 0.6, luma_of(colors), 0.4, 0), np.uint8)
    for amount, weights in ((step.shadows, 1 - LEVELS / 0.7), (step.highlights, (LEVELS - 0.3) / 0.7)):
        if amount:
            gain = 5.0 ** (amount / 100)
            curve = to_bytes(LEVELS * gain / (1 + LEVELS * (gain - 1)))
            shares = to_bytes(weights.clip(0) ** 1.5)[light]
            colors = mixed(colors, np.asarray(cv2.LUT(colors, curve), np.uint8), shares)
    return colors


def grainy(colors: Pixels, step: nodes.Grain, stage: Stage) -> Pixels:
    fields = [noise(stage, step.size, 3 * step.seed + n, colors.shape) for n in range(3 if step.colored else 1)]
    planes = [np.rint(field * (step.amount * 0.6)).astype(np.int16) for field in fields]
    grain = cv2.merge([*(planes * 3)[:3], np.zeros_like(planes[0])])
    return np.asarray(np.clip(grain + colors, 0, 255), np.uint8)


def vignetted(colors: Pixels, step: nodes.Vignette, stage: Stage) -> Pixels:
    x, y = coordinates(stage.unit() @ translation(*step.center), colors.shape)
    t = np.clip((np.sqrt(2 * x * x + 2 * y * y) - step.clear) / max(1 - step.clear, 1e-3), 0, 1)
    shade = np.full(colors.shape[:2], int.from_bytes([*step.color.rgb, 255], "little"), "<u4")[..., None]
    return mixed(colors, shade.view(np.uint8), to_bytes(t * t * (3 - 2 * t) * (step.amount / 100 * step.color.alpha)))


def slopes(pixels: Pixels, sigma: float) -> tuple[Floats, Floats]:
    """Across and down, scaled so that a hard edge gives about its own contrast at any blur."""
    sigma = min(max(sigma, 0.3), 50)
    soft = cv2.GaussianBlur(pixels.astype(np.float32), (0, 0), sigma, borderType=cv2.BORDER_REPLICATE)
    soft *= 255 / np.maximum(soft[..., 3:], 1e-3)
    across, down = (cv2.Sobel(soft, cv2.CV_32F, *order, scale=2.5 * sigma / 8) for order in ((1, 0), (0, 1)))
    return np.asarray(across, np.float32), np.asarray(down, np.float32)


def printed(light: Plane, ink: Color, paper: Color) -> Pixels:
    """Clear paper lets what is below show between the dots."""
    return looked_up(light, to_bytes(ramp([Stop(0, ink), Stop(1, paper)], LEVELS)))


@cache
def dot_radii() -> Floats:
    """For each level, the radius in cells of the dot that leaves that share of a cell uncovered."""
    offsets = np.linspace(-0.5, 0.5, 200)
    return np.asarray(np.quantile(np.hypot(*np.meshgrid(offsets, offsets)), 1 - LEVELS), np.float32)


def screened(light: Plane, stage: Stage, size: float, angle: float) -> Plane:
    cell = size * stage.scale
    u, v = coordinates(stage.matrix @ rotation(angle) @ scaling(size, size), light.shape)
    distance, radius = np.hypot(u - np.floor(u) - 0.5, v - np.floor(v) - 0.5), dot_radii()[light]
    # Dots and gaps that are smaller than a pixel fade away, and so does a screen too fine to show.
    ink = np.clip((radius - distance) * cell + 0.5, 0, 1) * np.minimum(1, 2 * cell * radius)
    clear = (1 - ink) * np.minimum(1, 2 * cell * (dot_radii()[0] - radius))
    return mixed(light, to_bytes(clear), min(1, max(0, (cell - 1.5) / 2)))


def halftoned(pixels: Pixels, step: nodes.Halftone, stage: Stage) -> Pixels:
    colors = blurred_colors(pixels, step.size * stage.scale / 4)
    if not step.colored:
        return printed(screened(luma_of(colors), stage, step.size, step.angle), step.ink, step.paper)
    inks = [screened(colors[..., n], stage, step.size, step.angle + turn) for n, turn in enumerate(SCREEN_TURNS)]
    return np.dstack([*inks, colors[..., 3]])


@cache
def bayer() -> Floats:
    order = np.zeros((1, 1), np.float32)
    for _ in range(3):
        order = np.block([[4 * order, 4 * order + 2], [4 * order + 3, 4 * order + 1]])
    return (order + 0.5) / 64


def dithered(pixels: Pixels, step: nodes.Dither, stage: Stage) -> Pixels:
    """An ordered pattern, since error diffusion would come out differently in every region and size."""

    def quantised(cells: Patch) -> Pixels:
        colors, steps = solid(cells.pixels), step.levels - 1
        rows, columns = (np.arange(len(colors)) + cells.y) % 8, (np.arange(colors.shape[1]) + cells.x) % 8
        levels = (colors if step.colored else luma_of(colors)[..., None]) * np.float32(steps / 255)
        result = to_bytes(np.floor(levels + bayer()[np.ix_(rows, columns)][..., None]) / steps)
        return result if step.colored else printed(result[..., 0], step.ink, step.paper)

    if step.size * stage.scale >= FINEST_CELL:
        return by_cells(pixels, stage, step.size, quantised)
    return solid(pixels) if step.colored else printed(luma_of(solid(pixels)), step.ink, step.paper)
