"""Sizing and positioning one layer."""

import math
from collections.abc import Hashable, Sequence
from functools import lru_cache

from msgspec.structs import replace

from design_tools.document.arrangement import Grid
from design_tools.document.components import expanded, require_finite
from design_tools.document.document import Document
from design_tools.document.geometry import (
    IDENTITY,
    NO_SIDES,
    Box,
    Matrix,
    Outline,
    Sides,
    rotation,
    scaling,
    translation,
    union,
)
from design_tools.document.layers import Adjustment, Frame, Group, Image, Instance, Layer, Shape, Text
from design_tools.document.memo import KeyedMemo, Memo
from design_tools.document.node import Node
from design_tools.document.siblings import Running
from design_tools.document.type_styles import Fonts
from design_tools.document.units import Extent, resolve
from design_tools.layout.anchors import apply_anchors
from design_tools.layout.grid import grid
from design_tools.layout.placed import Placed
from design_tools.layout.stack import mark_of, stack
from design_tools.text.typeset import typeset

Size = float | None  # None is unknown, or free to hug
KEPT_LAYOUTS = 12
FREE, ANCHORED = Running[Layer, Placed](), Running[Layer, bool]()
LAYOUTS, PLACED_FREELY = Memo[dict[Hashable, Placed]](), KeyedMemo[Placed]()


class Scope(Node, frozen=True, kw_only=True):
    """All that a layer's layout needs from outside its own branch."""

    fonts: Fonts = ()
    components: tuple[Frame, ...] = ()
    insets: Sides = NO_SIDES  # the page's margins, or a free frame's padding


def scope_of(doc: Document) -> Scope:
    return checked_scope(doc.fonts, doc.components)


@lru_cache(64)
def checked_scope(fonts: Fonts, components: tuple[Frame, ...]) -> Scope:
    require_finite(components)
    return Scope(fonts=fonts, components=components)


@lru_cache(1024)
def inset_by(scope: Scope, insets: Sides) -> Scope:
    return replace(scope, insets=insets)


def place(layer: Layer, room_x: Size, room_y: Size, scope: Scope, width: Size = None, height: Size = None) -> Placed:
    """Lays a layer out in a parent of the given size. `width` and `height` overrule the layer's own."""
    if isinstance(layer, Instance):
        layer = expanded(layer, scope.components)
    # Results live on the immutable node, so an edit redoes only its own branch and they are freed with it.
    kept = LAYOUTS.get(layer) or LAYOUTS.keep(layer, {})
    if (placed := kept.get(key := (room_x, room_y, scope, width, height))) is None:
        if len(kept) >= KEPT_LAYOUTS:
            kept.clear()
        x, y = resolve(layer.x, room_x or 0), resolve(layer.y, room_y or 0)
        # A band that bleeds off one edge is not held by the far margin.
        top, right, bottom, left = (0, 0, 0, 0) if layer.bleeds and min(x, y) <= 0 else scope.insets
        width = extent(layer.width, room_x, x, left, right) if width is None else width
        height = extent(layer.height, room_y, y, top, bottom) if height is None else height
        content = place_content(layer, width, height, room_x, room_y, scope)
        matrix = translation(x, y) @ own_matrix(layer, content.box)
        placed = kept[key] = Placed(layer, content.box, matrix, content.children, content.text)
    return placed


def extent(size: Extent, room: Size, offset: float, before: float, after: float) -> Size:
    if size is None or isinstance(size, int | float):
        return size
    if room is None:
        return None
    if size != "fill":
        return resolve(size, room)
    # What starts inside the margins ends at them; what starts outside runs to the edge.
    return max(0, room - offset - (after if offset > 0 and offset >= before - 0.01 else 0))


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
            inside = Box(0, 0, room_x or 0, room_y or 0).inset(scope.insets)
            children = place_freely(layer.children, room_x, room_y, inside, scope)
            return Placed(layer, union([child.bounds for child in children if child.layer.visible]), IDENTITY, children)
        case Frame():
            return place_frame(layer, width, height, scope)


def place_freely(layers: tuple[Layer, ...], width: Size, height: Size, inside: Box, scope: Scope) -> tuple[Placed, ...]:
    mark = mark_of(width, height, scope)

    def placed_all(some: Sequence[Layer]) -> list[Placed]:
        known, keep = PLACED_FREELY.get, PLACED_FREELY.keep
        return [known(one, mark) or keep(one, mark, place(one, width, height, scope)) for one in some]

    siblings = FREE.over(layers, mark, placed_all)
    if not any(ANCHORED.over(layers, None, lambda some: [layer.anchor is not None for layer in some])):
        return tuple(siblings)
    whole = Box(0, 0, width or 0, height or 0)
    return apply_anchors(siblings.copy(), inside, whole, lambda layer, w, h: place(layer, width, height, scope, w, h))


def flows(layer: Layer) -> bool:
    """Whether a stack or grid would position this child."""
    return layer.visible and not layer.anchor and not (layer.item and layer.item.absolute)


def place_frame(frame: Frame, width: Size, height: Size, scope: Scope) -> Placed:
    top, right, bottom, left = frame.padding
    inner_x = None if width is None else max(0, width - left - right)
    inner_y = None if height is None else max(0, height - top - bottom)
    bare, padded = inset_by(scope, NO_SIDES), inset_by(scope, frame.padding)

    def place_member(child: Layer, child_width: Size, child_height: Size) -> Placed:
        return place(child, inner_x, inner_y, bare, child_width, child_height)

    members: list[Placed] = []
    wide = tall = 0.0
    if frame.flow:
        flowing = list(filter(flows, frame.children))
        if isinstance(frame.flow, Grid):
            members, wide, tall = grid(frame.flow, flowing, inner_x, inner_y, place_member)
            members = [placed.moved(left, top) for placed in members]
        else:
            room = mark_of(inner_x, inner_y, bare)
            members, wide, tall = stack(frame.flow, flowing, inner_x, inner_y, place_member, room, (left, top))
        wide, tall = wide + left + right, tall + top + bottom
    elif width is None or height is None:
        wide, tall = hugged(frame, width, height, padded)
    box = Box(0, 0, wide if width is None else width, tall if height is None else height)
    inside = box.inset(frame.padding)
    if not members:
        return Placed(frame, box, IDENTITY, place_freely(frame.children, box.width, box.height, inside, padded))

    if len(members) == len(frame.children):
        return Placed(frame, box, IDENTITY, tuple(members))

    def place_other(child: Layer, child_width: Size = None, child_height: Size = None) -> Placed:
        return place(child, box.width, box.height, padded, child_width, child_height)

    in_flow = {placed.layer.id: placed for placed in members}
    children = [in_flow.get(child.id) or place_other(child) for child in frame.children]
    return Placed(frame, box, IDENTITY, apply_anchors(children, inside, box, place_other))


def hugged(frame: Frame, width: Size, height: Size, scope: Scope) -> tuple[float, float]:
    """The size that a free frame's children need. Those that fill it have no say."""
    top, right, bottom, left = frame.padding
    natural = [place(child, width, height, scope).box for child in frame.children if child.anchor and child.visible]
    least = max((box.width for box in natural), default=0), max((box.height for box in natural), default=0)
    inside = Box(left, top, width - left - right if width else least[0], height - top - bottom if height else least[1])
    shown = [child for child in place_freely(frame.children, width, height, inside, scope) if child.layer.visible]
    wide = max((c.bounds.right for c in shown if c.layer.width != "fill"), default=union(c.box for c in shown).width)
    tall = max((c.bounds.bottom for c in shown if c.layer.height != "fill"), default=union(c.box for c in shown).height)
    return max(0, wide + right), max(0, tall + bottom)
