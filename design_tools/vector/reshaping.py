"""Giving a layer a new outline while it stays where it is and keeps its look."""

from collections.abc import Sequence
from typing import Any

import skia
from msgspec.structs import replace

from design_tools.document.color import BLACK
from design_tools.document.geometry import IDENTITY, NO_SIDES, Box, Matrix, translation
from design_tools.document.layers import Adjustment, BaseLayer, Frame, Group, Image, Layer, Shape, Text
from design_tools.document.masks import Mask
from design_tools.document.paint import Paint, Pattern, Stroke
from design_tools.document.scaling import scaled
from design_tools.document.tree import Kind
from design_tools.errors import DesignError
from design_tools.layout.place import own_matrix
from design_tools.layout.placed import Placed, walk
from design_tools.render.masks import mask_box
from design_tools.vector.outlines import outline_in, tight_box, transformed


def paints_of(layer: Layer) -> tuple[Paint | None, Stroke | None]:
    source = layer.style if isinstance(layer, Text) else layer
    return getattr(source, "fill", None), getattr(source, "stroke", None)


def shared_fields(layer: Layer) -> dict[str, Any]:
    return {name: getattr(layer, name) for name in BaseLayer.__struct_fields__}


def as_group(placed: Placed, shapes: Sequence[Shape], box: Box) -> Group:
    """A group that takes a layer's place. The shapes, which fill `box`, are in the layer's local space."""
    group = replace(Group(**shared_fields(placed.layer)), width=None, height=None, children=tuple(shapes))
    return unmoved(placed.matrix, group, box)


def require_vector(placed: Placed) -> None:
    """A shape cannot stand in for a picture."""
    for inner in walk((placed,)):
        if isinstance(inner.layer, Text) and inner.layer.saved:
            raise DesignError(f"{inner.layer.name!r} shows another program's pixels; use text_to_outlines first")
        if isinstance(inner.layer, Image | Adjustment):
            raise DesignError(f"{inner.layer.name!r} has no outline; use mask_from_shape on a picture, or trace_image")


def as_shape(placed: Placed) -> Shape:
    """A shape that stands in for any layer, in the paint of the first thing that the layer shows."""
    if isinstance(placed.layer, Shape):
        return placed.layer
    fill, stroke = next((pair for inner in walk((placed,)) if any(pair := paints_of(inner.layer))), (BLACK, None))
    own_stroke = stroke if isinstance(placed.layer, Text | Frame) and fill else None
    return Shape(**shared_fields(placed.layer), fill=fill or (stroke.paint if stroke else None), stroke=own_stroke)


def reshaped(placed: Placed, path: skia.Path, **changes: Any) -> Shape:
    """`path` is in the layer's local space. The box becomes tight, and masks and patterns do not slip."""
    box, shape = tight_box(path), replace(as_shape(placed), **changes)
    form = outline_in(path, box)

    def held(mask: Mask) -> Mask:
        x, y, width, height = mask_box(mask, placed).moved(-box.x, -box.y)
        wide, tall = box.width or 1, box.height or 1
        return replace(mask, box=Box(x / wide, y / tall, width / wide, height / tall), on_picture=False)

    if isinstance(fill := shape.fill, Pattern):
        fill = replace(fill, matrix=translation(placed.box.x - box.x, placed.box.y - box.y) @ fill.matrix)
    masks = tuple(map(held, shape.masks))
    shape = replace(shape, form=form, width=form.width, height=form.height, radius=NO_SIDES, fill=fill, masks=masks)
    return unmoved(placed.matrix @ translation(box.x, box.y), shape, Box(0, 0, form.width, form.height))


def unmoved(matrix: Matrix, layer: Kind, box: Box) -> Kind:
    """The x and y at which a layer keeps its matrix, now that it turns about the centre of another box."""
    own = own_matrix(layer, box)
    return replace(layer, x=round(matrix.e - own.e, 6), y=round(matrix.f - own.f, 6))


def baked(placed: Placed, path: skia.Path) -> Shape:
    """A free-standing shape with no transform of its own, so that its box is what it covers."""
    shape, linear = as_shape(placed), Matrix(*placed.matrix[:4])
    if linear == IDENTITY or shape.masks or shape.distortion:  # the last two need the space that they were made in
        return reshaped(placed, path, anchor=None)
    upright = replace(scaled(shape, linear.scale), rotation=0, skew=(0, 0), flip_x=False, flip_y=False, matrix=IDENTITY)
    return reshaped(Placed(upright, placed.bounds, IDENTITY), transformed(path, placed.matrix), anchor=None)
