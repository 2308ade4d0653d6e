"""Light on a surface whose height is its input's opacity."""

import math

import numpy as np
import skia

from design_tools.document.filter_graph import FeDiffuseLighting, FeDistantLight, FeSpecularLighting, FeSpotLight
from design_tools.document.geometry import Matrix
from design_tools.document.luminance import to_linear
from design_tools.pixels.graph.results import through
from design_tools.render.surface import Pixels


def lit(surface: Pixels, step: FeDiffuseLighting | FeSpecularLighting, matrix: Matrix) -> Pixels:
    """Heights grow with `matrix`, as they do in Chromium, so that slopes are the same at every size."""
    light, zoom, levels = step.light, matrix.scale, step.lighting_color.rgb
    is_linear = step.color_interpolation_filters == "linearRGB"
    color = skia.Color(*(round(255 * to_linear(level / 255)) if is_linear else level for level in levels))
    where: tuple[object, ...]
    if isinstance(light, FeDistantLight):
        turn, rise = math.radians(light.azimuth), math.radians(light.elevation)
        x, y = Matrix(*matrix[:4]).point(math.cos(turn), math.sin(turn))
        level = math.cos(rise) / math.hypot(x, y)
        kind, where = "Distant", (skia.Point3(x * level, y * level, math.sin(rise)),)
    else:
        kind, where = "Point", (skia.Point3(*matrix.point(light.x, light.y), light.z * zoom),)
    if isinstance(light, FeSpotLight):
        target = skia.Point3(*matrix.point(light.points_at_x, light.points_at_y), light.points_at_z * zoom)
        focus = min(128, light.specular_exponent) if light.specular_exponent >= 0 else 1
        kind, where = "Spot", (*where, target, focus, 90)
    if isinstance(step, FeDiffuseLighting):
        finish, constants = "Diffuse", [max(0, step.diffuse_constant)]
    else:
        finish, constants = "Specular", [max(0, step.specular_constant), max(1, min(128, step.specular_exponent))]
    make = getattr(skia.ImageFilters, f"{kind}Lit{finish}")
    pixels = through(surface, make(*where, color, step.surface_scale * zoom, *constants))
    if isinstance(light, FeSpotLight) and light.limiting_cone_angle is not None:
        dimmed = pixels[..., :3] if isinstance(step, FeDiffuseLighting) else pixels  # diffuse light is opaque
        heights = surface[..., 3] * np.float32(step.surface_scale * zoom / 255)
        dimmed[:] = dimmed * cone_cover(heights, light, light.limiting_cone_angle, matrix)[..., None] + 0.5
    return pixels


def cone_cover(heights: np.ndarray, light: FeSpotLight, degrees: float, matrix: Matrix) -> np.ndarray:
    """How much of each pixel is in the cone. Skia fades its edge over degrees, and so dims all of a narrow beam."""
    x, y, z = (*matrix.point(light.x, light.y), light.z * matrix.scale)
    target = (*matrix.point(light.points_at_x, light.points_at_y), light.points_at_z * matrix.scale)
    aim = np.subtract(target, (x, y, z))
    ax, ay, az = (aim / (np.linalg.norm(aim) or 1)).tolist()
    rows, columns = np.arange(len(heights), dtype=np.float32)[:, None], np.arange(heights.shape[1], dtype=np.float32)
    dx, dy, dz = columns + (0.5 - x), rows + (0.5 - y), heights - z
    inside = dx * ax + dy * ay + dz * az - np.sqrt(dx**2 + dy**2 + dz**2) * math.cos(math.radians(degrees))
    return np.asarray(np.clip(0.5 + inside / (np.hypot(*np.gradient(inside)) + 1e-9), 0, 1))
