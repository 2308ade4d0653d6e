"""Artwork that stops on a die line, or too soon after it. It is measured in pixels, so masks and cut-outs count."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import skia
from msgspec.structs import replace

from design_tools.document.geometry import Point
from design_tools.layout.placed import PlacedPage
from design_tools.render.page import render_page
from design_tools.vector.outlines import tight_box

MOST_PIXELS, MOST_SAMPLES = 3_000_000, 1_500
PIXEL, SLACK, SHORTEST_EDGE = 0.15, 0.3, 10  # in mm; along less than the last, a shape only crosses the cut
UNLIKE = 20  # levels in one channel


class Shortfall(NamedTuple):
    at: Point  # just inside the cut
    reach: float  # how far the artwork runs past it


def shortfalls(art: PlacedPage, die: skia.Path, dies: list[skia.Path], bleed: float, mm: float) -> Iterator[Shortfall]:
    """`art` is the page without its die lines, and `mm` the length of a millimetre."""
    region = tight_box(die).grown(bleed + 2 * mm)
    scale = min(1 / (PIXEL * mm), math.sqrt(MOST_PIXELS / region.area))
    slack = max(SLACK * mm, 1.5 / scale)
    distances = np.array([-slack, *np.linspace(slack, max(slack, bleed - slack), 12)])
    whole = render_page(art, scale, region)
    layers = render_page(PlacedPage(replace(art.page, background=None), art.children), scale, region)
    for points, normals, spacing in stations(die, dies, slack, mm):
        rays = (points[:, None] + normals[:, None] * distances - complex(region.x, region.y)) * scale
        rows, columns = (
            axis.astype(int).clip(0, side - 1) for axis, side in zip((rays.imag, rays.real), whole.shape, strict=False)
        )
        seen = whole[rows, columns].astype(int)
        on_paper = seen[..., :3] + 255 - seen[..., 3:]
        differs = np.abs(on_paper[:, 1:] - on_paper[:, :1]).max(axis=2) > UNLIKE
        # A photo changes as it runs on, so only a step on the line itself, or bare page beyond it, is an end.
        ended = differs & (layers[rows, columns, 3] < 64)[:, 1:] & (layers[rows[:, :1], columns[:, :1], 3] >= 64)
        ended[:, 0] |= np.abs(on_paper[:, 1] - on_paper[:, 0]).max(axis=1) > 2 * UNLIKE
        reaches = np.where(ended.any(axis=1), distances.clip(0)[ended.argmax(axis=1)], np.nan)
        least = max(2, math.ceil(min(SHORTEST_EDGE * mm / spacing, len(points) / 5)))
        for start in range(0, len(points) - least + 1, max(1, least // 4)):
            if np.ptp(reaches[start : start + least]) <= 1.5 * slack:
                at = points[middle := start + least // 2] - 2 * slack * normals[middle]
                yield Shortfall((at.real, at.imag), float(reaches[middle]))


def stations(
    die: skia.Path, dies: list[skia.Path], slack: float, mm: float
) -> Iterator[tuple[np.ndarray, np.ndarray, float]]:
    """For each closed contour: points along it, the way to the waste at each (0 if there is none), and their step."""
    ruler, others = skia.PathMeasure(die, False), [one for one in dies if one.getBounds().intersects(die.getBounds())]
    while length := ruler.getLength():
        count, points, normals = min(MOST_SAMPLES, math.ceil(length / mm)), [], []
        for number in range(count if ruler.isClosed() else 0):
            (x, y), (dx, dy) = ruler.getPosTan(length * (number + 0.5) / count)
            sides = (side * complex(-dy, dx) for side in (1, -1))
            waste = (
                n for n in sides if not any(one.contains(x + n.real * slack, y + n.imag * slack) for one in others)
            )
            points.append(complex(x, y))
            normals.append(next(waste, 0j))
        if points:
            yield np.array(points), np.array(normals), length / count
        if not ruler.nextContour():
            return
