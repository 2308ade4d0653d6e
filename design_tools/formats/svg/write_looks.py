"""Masks, blurs and shadows as SVG's own elements."""

import skia
from msgspec.structs import replace
from PIL import Image as Pillow

from design_tools.document.color import WHITE, Color
from design_tools.document.effects import DropShadow
from design_tools.document.filters import GaussianBlur
from design_tools.document.geometry import IDENTITY, Box, Matrix, Outline, scaling, translation
from design_tools.document.layers import Image
from design_tools.document.masks import Mask
from design_tools.document.paint import Gradient, Stop
from design_tools.formats.rebuilding.shapes import keeps_angles
from design_tools.formats.svg.sheet import Attributes, Sheet, given, node
from design_tools.formats.svg.write_paints import clip_of, colored, painted, path_node
from design_tools.layout.placed import Placed, walk
from design_tools.render.extent import ink_box
from design_tools.render.masks import mask_box, mask_coverage
from design_tools.render.paths import outline_path
from design_tools.vector.outlines import transformed


def has_svg_filters(placed: Placed, matrix: Matrix) -> bool:
    """A blurred photo is never one: the sharp original would travel with it."""
    layer = placed.layer
    if layer.distortion or layer.fill_opacity < 1:
        return False
    if not layer.filters:
        return True
    is_blur = len(layer.filters) == 1 and isinstance(layer.filters[0], GaussianBlur) and keeps_angles(matrix)
    return is_blur and all(
        not isinstance(here.layer, Image) and not hasattr(getattr(here.layer, "fill", None), "picture")
        for here in walk((placed,))
    )


def has_svg_effects(placed: Placed, matrix: Matrix) -> bool:
    fill = getattr(placed.layer, "fill", None)
    shows_through = isinstance(fill, Color) and fill.alpha < 1
    return all(
        isinstance(one, DropShadow) and not (one.spread or one.contour or shows_through) and keeps_angles(matrix)
        for one in placed.layer.effects
    )


def filter_of(sheet: Sheet, ink: Box, *steps: object) -> Attributes:
    region = ink.grown(2)._asdict()
    element = node("filter", *steps, filterUnits="userSpaceOnUse", color_interpolation_filters="sRGB", **region)
    return {"filter": sheet.define(element)}


def blur_of(sheet: Sheet, placed: Placed) -> list[Attributes]:
    blurs = (one for one in placed.layer.filters if isinstance(one, GaussianBlur))
    return [
        filter_of(sheet, ink_box(placed, IDENTITY), node("feGaussianBlur", stdDeviation=blur.radius)) for blur in blurs
    ]


def shadows_of(sheet: Sheet, placed: Placed, parent: Matrix) -> list[Attributes]:
    """In the parent's space, so that they do not turn with the layer. Older programs have no feDropShadow."""
    steps, merge = [], node("feMerge")
    zoom = placed.matrix.scale
    unturned = Matrix(*parent[:4]).inverse() @ scaling(parent.scale * zoom, parent.scale * zoom)
    for number, shadow in enumerate(one for one in placed.layer.effects if isinstance(one, DropShadow)):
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
