"""Gradients as shaders. Skia takes one sample for each pixel, so a sudden change of colour is smoothed here."""

import math
from functools import lru_cache
from itertools import pairwise

import numpy as np
import skia

from design_tools.document.geometry import Box, Matrix, rotation, translation
from design_tools.document.gradients import GradientGeometry, gradient_geometry
from design_tools.document.paint import Gradient
from design_tools.render.surface import skia_color, skia_matrix
from design_tools.vector.outlines import between

SPREADS = {"pad": skia.TileMode.kClamp, "repeat": skia.TileMode.kRepeat, "reflect": skia.TileMode.kMirror}
SAMPLES = 16  # across one pixel of a ramp
HARD_STOP = 0.005  # of the ramp; stops that are further apart are a smooth blend, however small it is drawn
ROTATED_GRID = (0.125, 0.375), (-0.125, -0.375), (0.375, -0.125), (-0.375, 0.125)  # in pixels
Ramp = tuple[list[int], list[float]]


def gradient_shader(gradient: Gradient, box: Box, scale: float) -> skia.Shader | None:
    geometry = gradient_geometry(gradient, box.width, box.height)
    start, end, start_radius, radius, matrix = geometry
    matrix = translation(box.x, box.y) @ matrix
    ramp = [skia_color(stop.color) for stop in gradient.stops], [stop.at for stop in gradient.stops]
    if gradient.kind == "conic":
        turned = matrix @ translation(*end) @ rotation((gradient.angle or 0) - 90)
        return sweep(ramp, turned, scale, has_edge(gradient, 1 / 720))
    if (pixel := pixel_share(gradient, geometry) / scale) and has_edge(gradient, pixel):
        # An edge at either end needs room beyond it.
        low, high = (-pixel * (gradient.kind == "linear"), 1 + pixel) if gradient.spread == "pad" else (0, 1)
        ramp = smoothed(gradient, pixel, low, high)
        start, end = between(start, end, low), between(start, end, high)
        radius = max(0, start_radius + (radius - start_radius) * high)
    rest = *ramp, SPREADS[gradient.spread], 0, skia_matrix(matrix)
    if gradient.kind == "linear":
        return skia.GradientShader.MakeLinear([start, end], *rest)
    return skia.GradientShader.MakeTwoPointConical(start, start_radius, end, radius, *rest)


def pixel_share(gradient: Gradient, geometry: GradientGeometry) -> float:
    """How much of the ramp one of the layer's pixels spans. It is 0 for a gradient without extent."""
    (x0, y0), (x1, y1), start_radius, radius, matrix = geometry
    if gradient.kind == "linear":
        # The lines of equal colour need not be square to the axis once the matrix has stretched them.
        level = math.hypot(matrix.a * (y0 - y1) + matrix.c * (x1 - x0), matrix.b * (y0 - y1) + matrix.d * (x1 - x0))
        length = level and matrix.scale**2 * ((x1 - x0) ** 2 + (y1 - y0) ** 2) / level
    else:
        length = abs(radius - start_radius) * matrix.scale
    return 1 / length if length > 1e-6 else 0


def has_edge(gradient: Gradient, pixel: float) -> bool:
    stops = gradient.stops
    if (gradient.spread == "repeat" or gradient.kind == "conic") and stops[0].color != stops[-1].color:
        return True
    sudden = min(pixel, HARD_STOP)
    return any(after.at - before.at < sudden and after.color != before.color for before, after in pairwise(stops))


@lru_cache(256)
def smoothed(gradient: Gradient, pixel: float, low: float, high: float) -> Ramp:
    """The ramp from `low` to `high`, averaged over the width of a pixel."""
    places = np.maximum.accumulate(np.clip([stop.at for stop in gradient.stops], 0, 1).round(7))
    colors = np.array([(stop.color.alpha * 255, *stop.color.rgb) for stop in gradient.stops])
    # Two more stops just inside an edge keep a clear colour's hue out of it.
    reach = [0.5, 0.5 - 1 / SAMPLES] if np.ptp(colors[:, 0]) else [0.5]
    knots = np.add.outer([0, *places, 1], np.multiply([*reach, *np.negative(reach)], pixel))
    knots = np.unique(np.clip([low, *knots.flat, high], low, high))
    at = np.add.outer(knots, ((np.arange(SAMPLES) + 0.5) / SAMPLES - 0.5) * pixel)
    at = {"pad": at, "repeat": at % 1, "reflect": 1 - abs(at % 2 - 1)}[gradient.spread]
    alpha, *channels = (np.interp(at, places, channel) for channel in colors.T)
    means = [alpha.mean(axis=1), *(np.average(channel, axis=1, weights=alpha + 1e-6) for channel in channels)]
    packed = np.round(means).astype(np.int64).T @ [1 << 24, 1 << 16, 1 << 8, 1]
    return packed.tolist(), ((knots - low) / (high - low)).tolist()


def sweep(ramp: Ramp, matrix: Matrix, scale: float, is_edged: bool) -> skia.Shader:
    """A pixel spans more of the ramp nearer the centre, so no one smoothed ramp would do."""

    def shifted(x: float, y: float) -> skia.Shader:
        moved = skia_matrix(translation(x / scale, y / scale) @ matrix)
        return skia.GradientShader.MakeSweep(0, 0, *ramp, localMatrix=moved)

    if not is_edged:
        return shifted(0, 0)
    a, b, c, d = (shifted(*offset) for offset in ROTATED_GRID)
    return skia.Shaders.Lerp(0.5, skia.Shaders.Lerp(0.5, a, b), skia.Shaders.Lerp(0.5, c, d))
