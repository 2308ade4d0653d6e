"""Fills that are drawn from pixels: pictures and meshes."""

from functools import lru_cache

import numpy as np
import skia

from design_tools.document.geometry import Box, scaling, translation
from design_tools.document.layers import Image
from design_tools.document.paint import ImageFill, Mesh
from design_tools.formats.raster_reader import picture_pixels
from design_tools.render.surface import FORMAT, skia_matrix

MESH_SAMPLES = 129
MESH_SOFTNESS = 0.25  # how far round a point its colour stays nearly level


def stretched(image: skia.Image, over: Box, edge: skia.TileMode) -> skia.Shader:
    matrix = translation(over.x, over.y) @ scaling(over.width / image.width(), over.height / image.height())
    return image.makeShader(edge, edge, skia.SamplingOptions(skia.FilterMode.kLinear), skia_matrix(matrix))


def image_shader(fill: ImageFill, box: Box, scale: float) -> skia.Shader:
    from design_tools.render.images import picture_box  # which strokes its pictures with paints

    room = Box(0, 0, box.width or 1, box.height or 1)
    whole = picture_box(Image(picture=fill.picture, fit=fill.fit, focus=fill.focus), room)
    pixels = picture_pixels(fill.picture, round(whole.width * scale), round(whole.height * scale))
    edge = skia.TileMode.kDecal if fill.fit == "contain" else skia.TileMode.kClamp
    # A copy, since the shader may outlive the cached pixels.
    return stretched(skia.Image.fromarray(pixels, **FORMAT), whole.moved(box.x, box.y), edge)


@lru_cache(64)
def mesh_image(mesh: Mesh) -> skia.Image:
    """Radial basis interpolation, which is smooth and passes through every point's colour."""
    places = np.array([complex(*point.at) for point in mesh.points])
    colors = np.array([[*np.multiply(color.rgb, color.alpha), 255 * color.alpha] for _, color in mesh.points])

    def basis(at: np.ndarray) -> np.ndarray:
        return np.asarray(np.hypot(np.abs(at[..., None] - places), MESH_SOFTNESS))

    # The weights sum to zero, so that colours level off beyond the outer points.
    system = np.pad(basis(places), (0, 1), constant_values=1)
    system[-1, -1] = 0
    weights = np.linalg.lstsq(system, np.pad(colors, ((0, 1), (0, 0))), rcond=1e-9)[0]
    steps = np.linspace(0, 1, MESH_SAMPLES)
    values = basis(steps + 1j * steps[:, None]) @ weights[:-1] + weights[-1]
    pixels = np.clip(values, 0, np.clip(values[..., 3:], 0, 255)).round().astype(np.uint8)
    return skia.Image.fromarray(pixels, **FORMAT)


def mesh_shader(mesh: Mesh, box: Box) -> skia.Shader:
    # The outer samples' centres lie on the box's edges.
    dx, dy = (max(side, 1) / (MESH_SAMPLES - 1) for side in (box.width, box.height))
    over = Box(box.x - dx / 2, box.y - dy / 2, dx * MESH_SAMPLES, dy * MESH_SAMPLES)
    return stretched(mesh_image(mesh), over, skia.TileMode.kClamp)
