"""Masks, blurs and shadows as SVG's own elements."""

import skia
from msgspec.structs import replace
from PIL import Image as Pillow

from design_tools.document.color import WHITE
from design_tools.document.effects import DropShadow, Effect
from design_tools.document.filter_graph import FilterGraph
from design_tools.document.filters import GaussianBlur
from design_tools.document.geometry import IDENTITY, Box, Matrix, Outline, scaling, translation
from design_tools.document.masks import Mask
from design_tools.document.paint import Gradient, Stop
from design_tools.drawing.tree import Group
from design_tools.formats.svg.sheet import Attributes, Sheet, given, node
from design_tools.formats.svg.write_filters import graph_looks
from design_tools.formats.svg.write_paints import clip_of, colored, painted, path_node
from design_tools.layout.placed import Placed
from design_tools.render.extent import flat_box, ink_box
from design_tools.render.masks import mask_box, mask_coverage
from design_tools.render.paths import outline_path
from design_tools.vector.outlines import transformed


def filter_of(sheet: Sheet, ink: Box, *steps: object) -> Attributes:
    region = ink.grown(2)._asdict()
    element = node("filter", *steps, filterUnits="userSpaceOnUse", color_interpolation_filters="sRGB", **region)
    return {"filter": sheet.define(element)}


def filters_of(sheet: Sheet, group: Group) -> list[Attributes]:
    """The steps that `says_filters` lets through."""
    placed, looks = group.placed, []
    for at, step in enumerate(group.filters):
        if isinstance(step, FilterGraph):
            looks += graph_looks(sheet, step, placed.box, flat_box(placed, IDENTITY, group.filters[:at]))
        elif isinstance(step, GaussianBlur):
            ink = flat_box(placed, IDENTITY, group.filters[: at + 1])
            looks.append(filter_of(sheet, ink, node("feGaussianBlur", stdDeviation=step.radius)))
    return looks


def shadows_of(sheet: Sheet, placed: Placed, effects: tuple[Effect, ...], parent: Matrix) -> list[Attributes]:
    """In the parent's space, so that they do not turn with the layer. Older programs have no feDropShadow."""
    steps, merge = [], node("feMerge")
    zoom = placed.matrix.scale
    unturned = Matrix(*parent[:4]).inverse() @ scaling(parent.scale * zoom, parent.scale * zoom)
    for number, shadow in enumerate(one for one in effects if isinstance(one, DropShadow)):
        dx, dy = unturned.point(shadow.dx, shadow.dy)
        color = replace(shadow.color, alpha=shadow.color.alpha * shadow.opacity)
        steps += [
            given(node("feGaussianBlur", stdDeviation=shadow.blur * zoom), {"in": "SourceAlpha"}),
            node("feOffset", dx=dx, dy=dy, result="shape"),
            given(node("feFlood"), colored(color, "flood-color", "flood-opacity")),
            node("feComposite", in2="shape", operator="in", result=f"shadow{number}"),
        ]
        merge.append(given(node("feMergeNode"), {"in": f"shadow{number}"}))
    merge.append(given(node("feMergeNode"), {"in": "SourceGraphic"}))
    return [filter_of(sheet, ink_box(placed, placed.matrix), *steps, merge)] if steps else []


def masks_of(sheet: Sheet, placed: Placed, matrix: Matrix, view: Box) -> list[Attributes]:
    """`view` is the part of the page that can show."""
    area = ink_box(placed, IDENTITY).grown(1).overlap(matrix.inverse().box(view).grown(1))
    return [one_mask(sheet, placed, mask, area, sheet.scale * matrix.scale) for mask in placed.layer.masks]


def one_mask(sheet: Sheet, placed: Placed, mask: Mask, area: Box, zoom: float) -> Attributes:
    source, box, region = mask.source, mask_box(mask, placed), area._asdict()
    is_whole = not (mask.feather or mask.inverted) and mask.strength == 1
    if isinstance(source, Outline) and is_whole:
        path: skia.Path = transformed(outline_path(source, box.width, box.height), translation(box.x, box.y))
        return {"clip-path": clip_of(sheet, path_node(path))}
    if isinstance(source, Gradient) and is_whole:
        white = replace(source, stops=tuple(Stop(at, replace(WHITE, alpha=color.alpha)) for at, color in source.stops))
        content = given(node("rect", **region), painted(sheet, white, box, reach=max(area[2:])))
    else:
        pixels = Box(*scaling(zoom, zoom).box(area).whole_pixels())
        alone = replace(placed, layer=replace(placed.layer, masks=(mask,)))
        grey = Pillow.fromarray(mask_coverage(alone, scaling(zoom, zoom), pixels))
        content = sheet.picture(grey, scaling(1 / zoom, 1 / zoom).box(pixels))
    return {"mask": sheet.define(node("mask", content, maskUnits="userSpaceOnUse", **region))}
