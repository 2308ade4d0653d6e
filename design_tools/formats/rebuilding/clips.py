"""Clips and masks. Here a mask's box is in page space until it is put on a layer."""

from collections.abc import Sequence

import skia
from msgspec.structs import replace

from design_tools.document.geometry import IDENTITY, Box, Matrix
from design_tools.document.layers import Frame, Group, Image, Layer, Shape
from design_tools.document.masks import Mask
from design_tools.layout.placed import Placed
from design_tools.render.extent import ink_box
from design_tools.vector.outlines import outline_in, tight_box


def outline_mask(path: skia.Path) -> Mask:
    box = tight_box(path)
    return Mask(source=outline_in(path, box), box=box)


def rectangle_of(path: skia.Path) -> Box | None:
    return tight_box(path) if path.isRect() else None


def is_plain_group(layer: Layer) -> bool:
    return isinstance(layer, Group) and not (layer.effects or layer.filters or layer.masks or layer.x or layer.y)


def framed(layer: Layer, box: Box) -> Frame:
    """A frame keeps its own box, so what it clips or masks can be edited without moving the clip."""
    if isinstance(layer, Group) and is_plain_group(layer):
        frame = Frame(
            id=layer.id,
            name=layer.name,
            visible=layer.visible,
            opacity=layer.opacity,
            blend=layer.blend,
            isolated=layer.isolated,
        )
        inside = layer.children
    else:
        frame, inside = Frame(), (layer,)
    children = tuple(replace(child, x=plain(child.x) - box.x, y=plain(child.y) - box.y) for child in inside)
    return replace(frame, x=box.x, y=box.y, width=box.width, height=box.height, children=children)


def plain(length: object) -> float:
    assert isinstance(length, int | float)  # readers never make percentages
    return length


def masked(placed: Placed, masks: Sequence[Mask]) -> Layer:
    layer, box = placed.layer, placed.bounds
    is_simple = isinstance(layer, Shape | Image) and not layer.effects and placed.matrix[:4] == IDENTITY[:4]
    if not (is_simple and box.area):
        box = masks[0].box.overlap(box.grown(1))
        layer = framed(layer, box := box if box.area else Box(box.x, box.y, 1, 1))
    to_unit = Matrix(box.width, 0, 0, box.height, box.x, box.y).inverse()
    return replace(layer, masks=(*layer.masks, *(replace(mask, box=to_unit.box(mask.box)) for mask in masks)))


def clipped(placed: Placed, path: skia.Path) -> Layer:
    """The layer, showing only inside a path. A rectangle that cuts nothing off is forgotten."""
    box = rectangle_of(path)
    if box and box.grown(1.01).contains(ink_box(placed, placed.matrix)):
        return placed.layer
    if box and not isinstance(placed.layer, Shape | Image):
        return replace(framed(placed.layer, box), clip=True)
    return masked(placed, [outline_mask(path)])
