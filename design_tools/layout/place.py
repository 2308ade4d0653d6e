"""Sizing and positioning one layer."""

import math
from typing import Any

from design_tools.document.geometry import IDENTITY, Box, Matrix, Outline, rotation, scaling, translation, union
from design_tools.document.layers import Adjustment, Frame, Group, Image, Layer, Shape, Text
from design_tools.document.node import Node
from design_tools.document.type_styles import FontFile
from design_tools.document.units import Extent, resolve
from design_tools.layout.anchors import apply_anchors
from design_tools.layout.placed import Placed
from design_tools.layout.stack import stack
from design_tools.text.typeset import typeset

Size = float | None  # None is unknown, or free to hug
KEPT_LAYOUTS = 6


class Scope(Node, frozen=True, kw_only=True):
    """All that a layer's layout needs from outside its own branch."""

    fonts: tuple[FontFile, ...] = ()


def place(layer: Layer, room_x: Size, room_y: Size, scope: Scope, width: Size = None, height: Size = None) -> Placed:
    """Lays a layer out in a parent of the given size. `width` and `height` overrule the layer's own."""
    # Results live on the immutable node, so an edit redoes only its own branch and they are freed with it.
    kept: dict[Any, Placed] = layer.__dict__.setdefault("placed", {})
    if (placed := kept.get(key := (room_x, room_y, scope, width, height))) is None:
        if len(kept) >= KEPT_LAYOUTS:
            kept.clear()
        x, y = resolve(layer.x, room_x or 0), resolve(layer.y, room_y or 0)
        width = extent(layer.width, room_x, x) if width is None else width
        height = extent(layer.height, room_y, y) if height is None else height
        content = place_content(layer, width, height, room_x, room_y, scope)
        matrix = translation(x, y) @ own_matrix(layer, content.box)
        placed = kept[key] = Placed(layer, content.box, matrix, content.children, content.text)
    return placed


def extent(size: Extent, room: Size, offset: float) -> Size:
    if size is None or isinstance(size, int | float):
        return size
    if room is None:
        return None
    return max(0, room - offset) if size == "fill" else resolve(size, room)


def own_matrix(layer: Layer, box: Box) -> Matrix:
    if not (layer.rotation or layer.flip_x or layer.flip_y or any(layer.skew)):
        return layer.matrix
    x, y = layer.matrix.point(*box.center)
    skew = Matrix(1, math.tan(math.radians(layer.skew[1])), math.tan(math.radians(layer.skew[0])), 1)
    flip = scaling(-1 if layer.flip_x else 1, -1 if layer.flip_y else 1)
    return translation(x, y) @ rotation(layer.rotation) @ skew @ flip @ translation(-x, -y) @ layer.matrix


def place_content(layer: Layer, width: Size, height: Size, room_x: Size, room_y: Size, scope: Scope) -> Placed:
    def boxed(natural_width: float, natural_height: float) -> Box:
        return Box(0, 0, natural_width if width is None else width, natural_height if height is None else height)

    match layer:
        case Text(saved=Image() as saved):
            pixels = place(saved, None, None, scope)
            return Placed(layer, boxed(pixels.bounds.right, pixels.bounds.bottom), IDENTITY, (pixels,))
        case Text():
            block = typeset(layer, width, height, scope.fonts)
            return Placed(layer, boxed(block.width, block.height), IDENTITY, text=block)
        case Image():
            wide, tall = layer.picture.width * layer.crop.width, layer.picture.height * layer.crop.height
            zoom = width / wide if width is not None else height / tall if height is not None else 1
            return Placed(layer, boxed(wide * zoom, tall * zoom), IDENTITY)
        case Shape():
            natural = (layer.form.width, layer.form.height) if isinstance(layer.form, Outline) else (100, 100)
            return Placed(layer, boxed(*natural), IDENTITY)
        case Adjustment():
            return Placed(layer, boxed(room_x or 0, room_y or 0), IDENTITY)
        case Group():
            children = place_freely(layer.children, room_x, room_y, Box(0, 0, room_x or 0, room_y or 0), scope)
            return Placed(layer, union(child.bounds for child in children if child.layer.visible), IDENTITY, children)
        case Frame():
            return place_frame(layer, width, height, scope)


def place_freely(layers: tuple[Layer, ...], width: Size, height: Size, inside: Box, scope: Scope) -> tuple[Placed, ...]:
    return apply_anchors([place(layer, width, height, scope) for layer in layers], inside)


def place_frame(frame: Frame, width: Size, height: Size, scope: Scope) -> Placed:
    top, right, bottom, left = frame.padding
    inner_x = None if width is None else max(0, width - left - right)
    inner_y = None if height is None else max(0, height - top - bottom)
    flowing: list[Placed] = []
    if frame.flow:
        members = [c for c in frame.children if c.visible and not c.anchor and not (c.item and c.item.absolute)]
        flowing, wide, tall = stack(
            frame.flow, members, inner_x, inner_y, lambda child, w, h: place(child, inner_x, inner_y, scope, w, h)
        )
        wide, tall = wide + left + right, tall + top + bottom
    else:
        used = union(place(child, width, height, scope).bounds for child in frame.children if child.visible)
        wide, tall = used.right + right, used.bottom + bottom
    box = Box(0, 0, wide if width is None else width, tall if height is None else height)
    in_flow = {placed.layer.id: placed.moved(left, top) for placed in flowing}
    children = [in_flow.get(child.id) or place(child, box.width, box.height, scope) for child in frame.children]
    return Placed(frame, box, IDENTITY, apply_anchors(children, box.inset(frame.padding)))
