"""Perspective and warps: where each point of a layer goes, and drawing its pixels there."""

import math
from functools import lru_cache

import numpy as np
import numpy.typing as npt
import skia

from design_tools.document.distortions import Distortion, Envelope, Perspective, Warp
from design_tools.document.geometry import Box, Matrix
from design_tools.render.surface import Patch, Pixels, canvas_on, image_of, skia_matrix

Grid = npt.NDArray[np.float64]
STEPS = 64


def projected(perspective: Perspective, u: Grid, v: Grid) -> tuple[Grid, Grid]:
    homography = skia.Matrix()
    square, corners = Box(0, 0, 1, 1).corners, perspective.corners
    homography.setPolyToPoly([skia.Point(*point) for point in square], [skia.Point(*point) for point in corners])
    a, b, c, d, e, f, g, h, i = homography.get9()
    nearest = min(g * x + h * y + i for x, y in square)
    depth = np.maximum(g * u + h * v + i, nearest / 2)  # a margin may lie past the horizon
    return (a * u + b * v + c) / depth, (d * u + e * v + f) / depth


def enveloped(envelope: Envelope, u: Grid, v: Grid) -> tuple[Grid, Grid]:
    across, down = (np.array([math.comb(3, n) * t**n * (1 - t) ** (3 - n) for n in range(4)]) for t in (u, v))
    x, y = np.einsum("rcp,c...,r...->p...", np.reshape(envelope.points, (4, 4, 2)), across, down)
    return x, y


def bent(warp: Warp, u: Grid, v: Grid, aspect: float) -> tuple[Grid, Grid]:
    """`aspect` is the width over the height."""
    bend, x, y = warp.bend / 100, 2 * u - 1, 2 * v - 1
    hump = 1 - x**2
    match warp.style:
        case "arc" if abs(bend) > 1e-3:
            # The inner edge keeps its length and its middle, and bends through half a turn at full bend.
            inner, side = aspect / (abs(bend) * math.pi), math.copysign(1, bend)
            radius, turn = inner + (1 - side * y) / 2, x * abs(bend) * math.pi / 2
            return 0.5 + radius * np.sin(turn) / aspect, 0.5 + side * (0.5 + inner - radius * np.cos(turn))
        case "arc-lower":
            return u, v + bend * hump * v
        case "arc-upper":
            return u, v - bend * hump * (1 - v)
        case "arch":
            return u, v - bend * hump * aspect / 4
        case "bulge":
            return u, v + bend * hump * y / 2
        case "flag":
            return u, v + bend * np.sin(math.pi * x) / 2
        case "wave":
            return u, v + bend * np.sin(math.pi * x) * (1 - y**2) / 4
        case "fish":
            return u, v - bend * np.sin(math.pi * x) * y / 2.5
        case "rise":
            return u, v - bend * np.sin(math.pi * x / 2) / 2
        case "fisheye":
            swell = bend * np.maximum(0, 1 - x**2 - y**2) ** 2 / 2.5
            return u + x * swell, v + y * swell
        case "squeeze":
            return u - bend * x * (1 - y**2) / 4, v + bend * y * hump / 4
        case "twist":
            turn = bend * math.pi * np.maximum(0, 1 - np.hypot(x, y)) ** 2
            return (1 + x * np.cos(turn) - y * np.sin(turn)) / 2, (1 + x * np.sin(turn) + y * np.cos(turn)) / 2
    return u, v


def distorted(distortion: Distortion, box: Box, xs: Grid, ys: Grid) -> tuple[Grid, Grid]:
    """Where points go, in the space of the layer whose box is `box`."""
    width, height = box.width or 1, box.height or 1
    u, v = (xs - box.x) / width, (ys - box.y) / height
    if isinstance(distortion, Perspective):
        u, v = projected(distortion, u, v)
    elif isinstance(distortion, Envelope):
        u, v = enveloped(distortion, u, v)
    elif distortion.vertical:
        v, u = bent(distortion, v, u, height / width)
    else:
        u, v = bent(distortion, u, v, width / height)
    return box.x + u * width, box.y + v * height


@lru_cache(64)
def mesh(distortion: Distortion, box: Box, part: Box) -> tuple[Grid, Grid]:
    """A grid of points over `part`, and where they go."""
    xs, ys = np.meshgrid(np.linspace(part.x, part.right, STEPS + 1), np.linspace(part.y, part.bottom, STEPS + 1))
    return np.dstack([xs, ys]), np.dstack(distorted(distortion, box, xs, ys))


def distorted_box(distortion: Distortion, box: Box, part: Box) -> Box:
    points = mesh(distortion, box, part)[1]
    (x, y), (right, bottom) = points.min((0, 1)).tolist(), points.max((0, 1)).tolist()
    return Box(x, y, right - x, bottom - y)


def magnification(distortion: Distortion, box: Box) -> float:
    """The most that any part of the box is enlarged, within reason."""
    before, after = mesh(distortion, box, box)
    stretches = (
        np.linalg.norm(np.diff(after, axis=axis), axis=2).max() / (np.diff(before, axis=axis).max() or 1)
        for axis in (0, 1)
    )
    return float(np.clip(max(stretches), 1, 3))


def draw_distorted(target: Pixels, flat: Patch, zoom: float, distortion: Distortion, box: Box, matrix: Matrix) -> None:
    """`flat` is the undistorted layer at `zoom`, with a clear margin that smooths its edges."""
    before, after = mesh(distortion, box, Box(*(value / zoom for value in flat.box)))
    corner = np.arange((STEPS + 1) ** 2).reshape(STEPS + 1, -1)[:-1, :-1].reshape(-1, 1)
    triangles = corner + np.array([0, 1, STEPS + 1, 1, STEPS + 2, STEPS + 1])
    positions, sources = (
        [skia.Point(*point) for point in grid.reshape(-1, 2).tolist()] for grid in (after, before * zoom - flat[1:])
    )
    vertices = skia.Vertices(skia.Vertices.kTriangles_VertexMode, positions, sources, None, triangles.ravel().tolist())
    sampling = skia.SamplingOptions(skia.FilterMode.kLinear, skia.MipmapMode.kLinear)
    shader = image_of(flat.pixels).withDefaultMipmaps().makeShader(skia.TileMode.kClamp, skia.TileMode.kClamp, sampling)
    canvas = canvas_on(target)
    canvas.setMatrix(skia_matrix(matrix))
    canvas.drawVertices(vertices, skia.Paint(Shader=shader), skia.BlendMode.kModulate)
