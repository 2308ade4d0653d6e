"""How far a layer's ink can reach, and how far away a pixel can still affect it."""

import math

from design_tools.document.effects import (
    BackdropBlur,
    Bevel,
    DropShadow,
    Effect,
    LongShadow,
    OutlineEffect,
    Reflection,
    SoftEffect,
)
from design_tools.document.filter_graph import FilterGraph
from design_tools.document.filters import Filter
from design_tools.document.geometry import IDENTITY, Box, Matrix, union
from design_tools.document.layers import Adjustment, Frame, Group, Image, Shape
from design_tools.document.memo import memoized
from design_tools.document.paint import ImageFill, Stroke
from design_tools.formats.raster_reader import picture_pixels
from design_tools.layout.placed import Placed
from design_tools.pixels.graph.plan import plan_of
from design_tools.render.distortion import distorted_box
from design_tools.render.surface import is_opaque

EVERYWHERE = Box(-1e9, -1e9, 2e9, 2e9)
STROKED = Shape, Image, Frame
SMOOTHING = 4  # pixels by which smoothing and rounding can carry ink past its box


def stroke_reach(stroke: Stroke | None) -> float:
    return stroke.width * (max(1.5, stroke.miter_limit) if stroke.join == "miter" else 1.5) if stroke else 0


def effect_reach(effect: Effect) -> float:
    match effect:
        case SoftEffect():
            offset = max(abs(getattr(effect, "dx", 0)), abs(getattr(effect, "dy", 0)))
            return 3 * effect.blur + abs(effect.spread) + offset
        case LongShadow():
            return effect.length
        case OutlineEffect():
            return effect.width
        case Bevel():
            return 2 * effect.size + 3 * effect.soften
    return 0


def outline_reach(placed: Placed) -> float:
    return max((one.outer_width for one in placed.layer.effects if isinstance(one, OutlineEffect)), default=0)


def filter_reach(placed: Placed) -> float:
    return sum(step.reach(placed.box) for step in placed.layer.filters)


def backdrop_reach(layers: tuple[Placed, ...]) -> float:
    """How far these layers carry the pixels that lie below them, in their parent's units."""
    return sum(map(carried_by, layers))


@memoized
def carried_by(placed: Placed) -> float:
    layer = placed.layer
    if not (layer.effects or layer.filters or placed.children):
        return 0
    reach = sum(3 * effect.radius + 1 for effect in layer.effects if isinstance(effect, BackdropBlur))
    reach += filter_reach(placed) if isinstance(layer, Adjustment) else backdrop_reach(placed.children)
    return reach * placed.matrix.scale if layer.visible else 0


def sources_of(view: Box, placed: Placed, matrix: Matrix, more: float = 0) -> Box:
    """Where the layer must be drawn for `view` to come out right. `more` is further reach, in the layer's units."""
    effects = placed.layer.effects
    reach = filter_reach(placed) + outline_reach(placed) + max(map(effect_reach, effects), default=0)
    reach += backdrop_reach(placed.children) + more
    lines = (mirror_line(placed, matrix, effect) for effect in effects if isinstance(effect, Reflection))
    return union([view, *(view._replace(y=2 * line - view.bottom) for line in lines)]).grown(reach * matrix.scale + 2)


def keeps_shape(placed: Placed) -> bool:
    """Filters work inside an opaque photo, and inside a group that one fills, and leave its edges crisp."""
    layer = placed.layer
    photo = layer if isinstance(layer, Image) else getattr(layer, "fill", None)
    if isinstance(photo, Image | ImageFill):
        return is_opaque(picture_pixels(photo.picture, 64, 64))
    whole = (child for child in placed.children if child.layer.visible and not child.layer.masks)
    return any(child.bounds.contains(placed.box.grown(-0.5)) and keeps_shape(child) for child in whole)


def children_boxes(children: list[Placed], matrix: Matrix) -> list[Box]:
    if is_upright(matrix):  # plain layers' boxes are known already
        known = [footprint(child) for child in children if not child.children and not child.layer.effects]
        children = [child for child in children if child.children or child.layer.effects]
        return [matrix.box(union(known))] * bool(known) + [ink_box(one, matrix @ one.matrix) for one in children]
    return [ink_box(child, matrix @ child.matrix) for child in children]


def flat_box(placed: Placed, matrix: Matrix, steps: tuple[Filter, ...] | None = None) -> Box:
    """Around the content and its filters, or just these, before distortion and effects."""
    layer = placed.layer
    edge = stroke_reach(layer.stroke) if isinstance(layer, STROKED) else 0
    boxes = [] if isinstance(layer, Group) else [matrix.box(placed.box.grown(edge))]
    if placed.text:
        for run in placed.text.runs:
            boxes.append((matrix @ run.matrix).box(run.box.grown(run.size * 0.6 + stroke_reach(run.style.stroke))))
        boxes += [(matrix @ decoration.matrix).box(decoration.box) for decoration in placed.text.decorations]
    if placed.children and not (isinstance(layer, Frame) and layer.clip):
        shown = (child for child in placed.children if child.layer.visible and not isinstance(child.layer, Adjustment))
        boxes += children_boxes(list(shown), matrix)
    box = boxes[0] if len(boxes) == 1 else union(boxes or [matrix.box(placed.box)])
    for step in layer.filters if steps is None else steps:
        if isinstance(step, FilterGraph):
            ink = plan_of(step, placed.box, matrix, box).ink
            box = ink if step.strength == 1 else union([box, ink])
        elif step.moves_ink and not keeps_shape(placed):
            box = box.grown(step.reach(placed.box) * matrix.scale)
    return box


def body_box(placed: Placed, matrix: Matrix) -> Box:
    """Around the layer without its effects."""
    if placed.layer.distortion:
        return matrix.box(distorted_box(placed.layer.distortion, placed.box, flat_box(placed, IDENTITY)))
    return flat_box(placed, matrix)


def mirror_line(placed: Placed, matrix: Matrix, reflection: Reflection) -> float:
    """The device row that a reflection turns about. Text stands on its last baseline."""
    box, distortion = placed.box, placed.layer.distortion
    if placed.text and placed.text.lines:
        box = box._replace(height=placed.text.lines[-1].baseline - box.y)
    box = distorted_box(distortion, placed.box, box) if distortion else box
    return matrix.box(box).bottom + reflection.gap * matrix.scale / 2


def ink_box(placed: Placed, matrix: Matrix) -> Box:
    """A box around all that the layer draws, after `matrix` maps its local space."""
    body = body_box(placed, matrix)
    if not placed.layer.effects:
        return body
    scale = matrix.scale
    boxes = [body := body.grown(outline_reach(placed) * scale)]
    for effect in placed.layer.effects:
        if isinstance(effect, Reflection):
            boxes.append(body._replace(y=2 * mirror_line(placed, matrix, effect) - body.bottom))
        elif isinstance(effect, LongShadow):
            turn, length = math.radians(effect.angle), effect.length * scale
            boxes.append(body.moved(length * math.cos(turn), length * math.sin(turn)))
        elif isinstance(effect, SoftEffect):  # it is blurred where the layer is, and then moved
            boxes.append(blurred := body.grown((3 * effect.blur + max(0, effect.spread)) * scale))
            if isinstance(effect, DropShadow):
                boxes.append(blurred.moved(effect.dx * scale, effect.dy * scale))
        elif isinstance(effect, Bevel) and effect.style != "inner":
            boxes.append(body.grown(effect_reach(effect) * scale))
    return union(boxes).grown(2)


@memoized
def footprint(placed: Placed) -> Box:
    """All that the layer can change, in its parent's space. It holds while the parent is upright on the page."""
    holds_adjustment = placed.children and any(footprint(one) is EVERYWHERE for one in placed.children)
    return EVERYWHERE if holds_adjustment or isinstance(placed.layer, Adjustment) else ink_box(placed, placed.matrix)


def is_upright(matrix: Matrix) -> bool:
    """It neither turns nor stretches, so effects point the same way on both sides of it."""
    return not matrix.b and not matrix.c and matrix.a > 0 and abs(matrix.a - matrix.d) < matrix.a / 200


def footprint_on(placed: Placed, parent: Matrix) -> Box:
    box = footprint(placed)
    return (
        box if box is EVERYWHERE else parent.box(box) if is_upright(parent) else ink_box(placed, parent @ placed.matrix)
    )
