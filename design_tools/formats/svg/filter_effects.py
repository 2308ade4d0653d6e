"""Filters that are only a blur or drop shadows, as CSS, Figma, Illustrator and Inkscape write them, become effects.

Those have tools of their own, and other formats can keep them live.
"""

import math
from typing import NamedTuple

from msgspec.structs import replace

from design_tools.document import filter_graph as fe
from design_tools.document.color import BLACK, Color
from design_tools.document.effects import DropShadow
from design_tools.document.filter_graph import FilterGraph, Input, Primitive
from design_tools.document.filters import GaussianBlur
from design_tools.document.geometry import IDENTITY, Matrix, union
from design_tools.document.layers import Group, Image, Layer
from design_tools.document.tree import parts
from design_tools.formats.rebuilding.proof import difference, on_grid, our_picture
from design_tools.formats.rebuilding.shapes import keeps_angles
from design_tools.formats.svg import values
from design_tools.formats.svg.scope import Scope
from design_tools.layout.placed import Placed, walk
from design_tools.limits import MAX_PICTURE_SIDE
from design_tools.render.extent import flat_box, ink_box, keeps_shape

PROOF_SIDE, MAX_BLUR, MOST_SHEETS = 160, 500, 20


class Copy(NamedTuple):
    """One sheet of a filter's result: the element itself, its shape in one colour, or a flood."""

    color: Color | None = None  # None keeps the element's own colours
    dx: float = 0
    dy: float = 0
    blur: float = 0
    spread: float = 0
    is_flood: bool = False


Sheets = tuple[Copy, ...]  # bottom first


def sheets_of(graph: FilterGraph) -> Sheets | None:
    results: dict[Input, Sheets] = {"SourceGraphic": (Copy(),), "SourceAlpha": (Copy(BLACK),)}
    for number, step in enumerate(graph.primitives, 1):
        sheets = after(step, [results[name] for name in step.inputs]) if len(set(step.spread)) == 1 else None
        if sheets is None or len(sheets) > MOST_SHEETS:
            return None
        results[number] = sheets
    return results[len(graph.primitives)]


def after(step: Primitive, inputs: list[Sheets]) -> Sheets | None:
    match step, inputs:
        case fe.FeFlood(flood_color=color), _:
            return (Copy(color, is_flood=True),) if color.alpha else ()
        case fe.FeMerge(), _:
            return sum(inputs, ())
        case ((fe.FeBlend(mode="normal") | fe.FeComposite(operator="over")), [top, bottom]):
            return bottom + top
        case fe.FeOffset(dx=dx, dy=dy), [sheets]:
            return tuple(one._replace(dx=one.dx + dx, dy=one.dy + dy) for one in sheets)
        case fe.FeGaussianBlur(std_deviation=(sigma, _)), [[one]]:
            return (one._replace(blur=math.hypot(one.blur, sigma)),)
        case fe.FeMorphology(operator=operator, radius=(radius, _)), [[one]] if one.color and not one.blur:
            return (one._replace(spread=radius * (1 if operator == "dilate" else -1)),)
        case fe.FeDropShadow(flood_color=color, dx=dx, dy=dy, std_deviation=(sigma, _)), [[one]] if one == Copy():
            return Copy(color, dx, dy, sigma), one
        case fe.FeComposite(operator="in"), [[Copy(is_flood=True, color=Color() as color)], [one]]:
            return (one._replace(color=values.faded(color, one.color.alpha if one.color else 1)),)
        case fe.FeComposite(operator="out"), [[one], _] if one.color:
            return (one,)  # a shadow cut away under its own opaque shape looks the same as a whole one
        case fe.FeColorMatrix(type="matrix", values=matrix), [[one]] if is_one_color(matrix):
            power = 1 / 2.2 if step.color_interpolation_filters == "linearRGB" else 1
            red, green, blue = (round(255 * max(0, min(1, level)) ** power) for level in matrix[4:15:5])
            alpha = max(0, min(1, matrix[18] * (one.color.alpha if one.color else 1)))
            return (one._replace(color=Color(red=red, green=green, blue=blue, alpha=alpha)),)
    return None


def is_one_color(matrix: fe.Numbers) -> bool:
    return len(matrix) == 20 and not any(matrix[at] for at in (0, 1, 2, 15, 16, 17))


def is_beyond_doubt(graph: FilterGraph, plain: Placed) -> bool:
    """True of one blur or shadow that its region hardly cuts, of colours that would mix alike in either space."""
    step, *more = graph.primitives
    if more or (step.x, step.y, step.width, step.height) != (None,) * 4 or keeps_shape(plain):
        return False
    colors = set(parts(plain.layer, Color))
    if isinstance(step, fe.FeDropShadow):
        mixes_alike = all(color.alpha == 1 for color in colors) and all(
            here.layer.opacity == 1 and not isinstance(here.layer, Image) for here in walk((plain,))
        )
    else:
        mixes_alike = len({color.rgb for color in colors}) == 1
    if not (mixes_alike or step.color_interpolation_filters == "sRGB"):
        return False
    ink = flat_box(plain, graph.matrix.inverse())
    seen = union([ink, ink.moved(*step.shift).grown(max(step.spread) * 2 / 3)])
    return not graph.region or graph.frame(plain.box).box(graph.region).contains(seen)


def as_effects(plain: Placed, filtered: Placed, scope: Scope) -> Layer | None:
    """`filtered` is `plain` with one more graph. Regions and colour spaces can change its look, so that is compared."""
    graph, layer, zoom = filtered.layer.filters[-1], plain.layer, scope.matrix.scale
    if not isinstance(graph, FilterGraph) or not keeps_angles(scope.matrix) or not (sheets := sheets_of(graph)):
        return None
    *shadows, top = sheets
    is_plain = top == Copy(blur=top.blur) and all(one.color and not one.is_flood for one in shadows)
    if not is_plain or any(one.blur * zoom > MAX_BLUR for one in sheets):
        return None
    if layer.rotation or layer.matrix != IDENTITY or layer.filters:
        layer = Group(children=(layer,))
    effects = []
    for one in shadows:
        dx, dy = Matrix(*scope.matrix[:4]).point(one.dx, one.dy)
        effects.append(
            DropShadow(dx=dx, dy=dy, blur=one.blur * zoom, spread=one.spread * zoom, color=one.color or BLACK)
        )
    layer = replace(layer, effects=tuple(effects), filters=(GaussianBlur(radius=top.blur * zoom),) if top.blur else ())
    if is_beyond_doubt(graph, plain):
        return layer
    placed = scope.job.typefaces.placed(layer)
    if not (area := ink_box(placed, placed.matrix).overlap(scope.job.page)).area:
        return layer
    if (key := (scope.entered[-1], graph.primitives, round(zoom, 1))) not in scope.job.alike:
        area = on_grid(area, size := min(PROOF_SIDE / max(area[2:]), MAX_PICTURE_SIDE / max(scope.job.page[2:])))
        unlike = difference(our_picture((placed,), area, size), our_picture((filtered,), area, size)) > 20
        scope.job.alike[key] = unlike.mean() <= 0.004
    return layer if scope.job.alike[key] else None
