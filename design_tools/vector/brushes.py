"""Brush strokes, as outlines."""

import cmath
import math
from typing import Literal

import numpy as np
import skia

from design_tools.document.geometry import Box, scaling, translation
from design_tools.render.surface import skia_matrix
from design_tools.vector.contours import Points, distances, flattened, path_of, points_at, polygon
from design_tools.vector.curves import smoothed
from design_tools.vector.outlines import tight_box, transformed
from design_tools.vector.tracing import traced_exactly

Brush = Literal["ink", "round", "calligraphy", "marker", "dry"]
SHEET_SIDE, BRISTLES = 1_600, 46
NIBS = {"calligraphy": (0.16, -40), "marker": (0.35, -75)}  # thickness as a share of the size, and degrees


def brushed(points: list[complex], size: float, brush: Brush, pressure: list[float] | None, seed: int) -> skia.Path:
    """The nib is stamped along the line on a fine sheet, which is then traced, so loops leave no seams."""
    line = flattened(smoothed(polygon(points, closed=False)))
    box: Box = tight_box(path_of([polygon(line)])).grown(size)
    zoom = min(SHEET_SIDE / max(box.width, box.height), 160 / size)
    matrix = scaling(zoom, zoom) @ translation(-box.x, -box.y)
    length = distances(line)[-1]
    shares = np.linspace(0, 1, min(6_000, round(length * zoom) + 2))
    spine = points_at(line, shares * length)
    if pressure:
        widths = np.interp(shares, np.linspace(0, 1, len(pressure)), pressure)
    else:
        widths = 0.06 + 0.94 * np.sin(np.pi * shares**0.75) ** 0.8 if brush == "ink" else np.ones_like(shares)
    sheet = np.zeros((math.ceil(box.height * zoom), math.ceil(box.width * zoom)), np.uint8)
    canvas = skia.Canvas(sheet, colorType=skia.kAlpha_8_ColorType)
    canvas.concat(skia_matrix(matrix))
    radii = np.maximum(widths * size / 2, 1.2 / zoom)
    if brush == "dry":
        drag_bristles(canvas, spine, radii, np.random.default_rng(seed))
    else:
        stamp(canvas, spine, radii, brush)
    return transformed(traced_exactly(sheet > 127), matrix.inverse())


def stamp(canvas: skia.Canvas, spine: Points, radii: np.ndarray, brush: Brush) -> None:
    ink = skia.Paint(AntiAlias=False)
    for at, radius in zip(spine.tolist(), radii.tolist(), strict=True):
        if brush in NIBS:
            thickness, degrees = NIBS[brush]
            edge = cmath.rect(radius, math.radians(degrees))
            corners = (at + edge * (x + 1j * y * thickness) for x, y in ((1, 1), (-1, 1), (-1, -1), (1, -1)))
            canvas.drawPath(path_of([polygon(corners)]), ink)
        else:
            canvas.drawCircle(at.real, at.imag, radius, ink)


def drag_bristles(canvas: skia.Canvas, spine: Points, radii: np.ndarray, random: np.random.Generator) -> None:
    """Each bristle lands late and runs dry early, the outer ones most of all."""
    sideways, count = np.exp(1j * np.angle(np.gradient(spine) * 1j)) * radii, len(spine)
    for place in np.linspace(-0.95, 0.95, BRISTLES):
        first = random.uniform(0, 0.03 + 0.1 * place**4)
        last = 1 - random.uniform(0, 0.22 + 0.25 * place**4)
        wobble = np.interp(np.linspace(0, 9, count), np.arange(10), random.normal(0, 0.014, 10))
        hair = (spine + sideways * (place + wobble))[int(first * count) : math.ceil(last * count) + 1]
        width, parts = radii.mean() * random.uniform(0.06, 0.15), 12
        for part, stops in enumerate(np.array_split(np.arange(len(hair)), parts)):
            if len(stops):
                thinning = min(1, (parts - part) / 4)
                pen = skia.Paint(Style=skia.Paint.kStroke_Style, StrokeWidth=width * thinning)
                pen.setStrokeCap(skia.Paint.kRound_Cap)
                canvas.drawPath(path_of([polygon([*hair[stops[0] : stops[-1] : 8], hair[stops[-1]]], False)]), pen)
