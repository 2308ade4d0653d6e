"""Light on a surface whose height is its input's opacity."""

import math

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
        cone = min(90, abs(light.limiting_cone_angle or 90))
        kind, where = "Spot", (*where, target, min(128, light.specular_exponent), cone)
    if isinstance(step, FeDiffuseLighting):
        finish, constants = "Diffuse", [max(0, step.diffuse_constant)]
    else:
        finish, constants = "Specular", [max(0, step.specular_constant), max(1, min(128, step.specular_exponent))]
    make = getattr(skia.ImageFilters, f"{kind}Lit{finish}")
    return through(surface, make(*where, color, step.surface_scale * zoom, *constants))
