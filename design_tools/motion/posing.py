"""A page at one moment, as a pure function of its placed boxes. Time comes after layout, so nothing reflows."""

import dataclasses
import math
from typing import NamedTuple

from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.color import Color
from design_tools.document.geometry import IDENTITY, NO_SIDES, Box, Matrix, Sides, rotation, scaling, translation, union
from design_tools.document.layers import Frame, Image, Shape
from design_tools.document.memo import KeyedMemo
from design_tools.document.motion import Property
from design_tools.layout.placed import Placed, PlacedPage
from design_tools.motion.splitting import letters_box, moves
from design_tools.motion.values import FACTORS, Moment, Tint, in_force, is_absent, tint_of, value_of
from design_tools.render.extent import ink_box
from design_tools.render.images import picture_box, shown_box

SMALLEST_SCALE = 0.001  # a matrix must keep an inverse
CUTS: tuple[Property, ...] = "cut_top", "cut_right", "cut_bottom", "cut_left"
EXTENTS, LAST_POSED = KeyedMemo[tuple[Box, Box]](), KeyedMemo[Placed]()


class Pose(NamedTuple):
    """All in the page's space. The content moves by `inner`, shows through `window`, and then moves by `move`."""

    move: Matrix = IDENTITY
    opacity: float = 1
    window: Box | None = None
    radius: Sides = NO_SIDES
    inner: Matrix = IDENTITY
    zoom: Matrix = IDENTITY  # of a photo inside its box
    tint: Tint | None = None


AT_REST, ABSENT = Pose(), Pose(opacity=0)


def body_of(placed: Placed) -> Box:
    """What a layer turns about. For text, that is its letters and not its box."""
    if placed.text and placed.text.runs:
        return letters_box(placed.text.runs)
    if placed.text and placed.text.decorations:
        return union(decoration.box for decoration in placed.text.decorations)
    if placed.children and not isinstance(placed.layer, Frame):
        return union(child.matrix.box(body_of(child)) for child in placed.children if child.layer.visible)
    return placed.box


def extents(placed: Placed, matrix: Matrix) -> tuple[Box, Box]:
    """Its body and all its ink, on the page."""
    if kept := EXTENTS.get(placed, matrix):
        return kept
    body = matrix.box(body_of(placed))
    is_bare_text = placed.text and not (placed.layer.effects or placed.layer.filters or placed.layer.distortion)
    ink = body.grown(0.1 * placed.text.size * matrix.scale) if placed.text and is_bare_text else ink_box(placed, matrix)
    return EXTENTS.keep(placed, matrix, (body, ink))


def about(box: Box, origin: tuple[float, float], change: Matrix) -> Matrix:
    x, y = box.x + box.width * origin[0], box.y + box.height * origin[1]
    return translation(x, y) @ change @ translation(-x, -y) if change != IDENTITY else IDENTITY


def pose_of(placed: Placed, matrix: Matrix, page: Box, now: Moment) -> Pose:
    """`matrix` maps the resting layer to the page."""
    if not placed.layer.motion:
        return AT_REST
    (body, ink), turned, tint = extents(placed, matrix), IDENTITY, None
    total: dict[str, float] = dict.fromkeys(FACTORS, 1)
    for animation, share in in_force(placed.layer.motion, now):
        if is_absent(animation, share):
            return ABSENT
        values = {curve.of: value_of(curve, share) for curve in animation.curves}
        wide, tall = (
            max(SMALLEST_SCALE, values.get("scale", 1) * values.get(side, 1)) for side in ("scale_x", "scale_y")
        )
        turned = about(body, animation.origin, rotation(values.get("rotation", 0) % 360) @ scaling(wide, tall)) @ turned
        for name, value in values.items():
            total[name] = total[name] * value if name in FACTORS else total.get(name, 0) + value
        tint = tint_of(animation.colors, share) if animation.colors else tint
    off_x, off_y, sink, unit = total.get("off_x", 0), total.get("off_y", 0), total.get("sink", 0), min(page[2:])
    dx = total.get("x", 0) * unit + off_x * max(0, ink.right if off_x < 0 else page.width - ink.x)
    dy = total.get("y", 0) * unit + off_y * max(0, ink.bottom if off_y < 0 else page.height - ink.y)
    top, right, bottom, left = (min(1, max(0, total.get(side, 0))) for side in CUTS)
    cuts = top * ink.height, right * ink.width, bottom * ink.height, left * ink.width
    focus = 0.5 + total.get("focus_x", 0), 0.5 + total.get("focus_y", 0)
    zoom = about(body, focus, scaling(*[max(1, total["zoom"])] * 2))
    is_photo = isinstance(placed.layer, Image)
    return Pose(
        move=translation(dx, dy) @ turned @ (IDENTITY if is_photo else zoom),
        opacity=min(1, max(0, total["opacity"])),
        window=ink.inset(cuts) if sink or any(cuts) else None,
        inner=translation(0, sink * ink.height),
        zoom=zoom if is_photo else IDENTITY,
        tint=tint,
    )


def tinted(placed: Placed, tint: Tint) -> Placed:
    """A text's letters, a shape's or frame's fill or else its stroke, or everything in a group."""
    layer = placed.layer
    if block := placed.text:
        lines = []
        for line in block.lines:
            runs = (dataclasses.replace(run, style=tree.rewrite(run.style, Color, tint.of)) for run in line.runs)
            lines.append(dataclasses.replace(line, runs=tuple(runs)))
        return replace(placed, text=dataclasses.replace(block, lines=tuple(lines)))
    if isinstance(layer, Shape | Frame) and layer.fill:
        return replace(placed, layer=replace(layer, fill=tree.rewrite(layer.fill, Color, tint.of)))
    if isinstance(layer, Shape | Frame) and layer.stroke:
        return replace(placed, layer=replace(layer, stroke=tree.rewrite(layer.stroke, Color, tint.of)))
    return replace(placed, children=tuple(tinted(child, tint) for child in placed.children))


def zoomed(layer: Image, box: Box, zoom: Matrix) -> Image:
    """`zoom` is in the layer's own space."""
    whole, seen = picture_box(layer, box), zoom.inverse().box(shown_box(layer, box))
    onto_picture = Matrix(whole.width, 0, 0, whole.height, whole.x, whole.y).inverse()
    return replace(layer, crop=onto_picture.box(seen))


def posed(placed: Placed, parent: Matrix, page: Box, now: Moment) -> Placed:
    """The layer as it is at that moment. One that is not moving stays the same object, and so keeps its pixels."""
    if not moves(placed):
        return placed
    matrix = parent @ placed.matrix
    pose = pose_of(placed, matrix, page, now)
    children = tuple(posed(child, matrix, page, now) for child in placed.children)
    key = pose, parent, children
    return LAST_POSED.get(placed, key) or LAST_POSED.keep(
        placed, key, in_pose(replace(placed, children=children), parent, pose)
    )


def in_pose(placed: Placed, parent: Matrix, pose: Pose) -> Placed:
    placed = tinted(placed, pose.tint) if pose.tint else placed
    layer, matrix = placed.layer, parent @ placed.matrix
    if pose.zoom != IDENTITY and isinstance(layer, Image) and placed.box.area:
        layer = zoomed(layer, placed.box, matrix.inverse() @ pose.zoom @ matrix)
    layer = replace(layer, opacity=layer.opacity * pose.opacity, visible=pose.opacity > 0)
    if not (window := pose.window):
        moved = placed.matrix if pose.move == IDENTITY else parent.inverse() @ pose.move @ matrix
        return replace(placed, layer=layer, matrix=moved)
    corner = translation(window.x, window.y)
    inside = replace(placed, layer=replace(layer, clipped=False), matrix=corner.inverse() @ pose.inner @ matrix)
    frame = Frame(id=layer.id, clip=True, clipped=layer.clipped)
    size = Box(0, 0, max(0, window.width), max(0, window.height))
    return Placed(frame, size, parent.inverse() @ pose.move @ corner, (inside,))


def at(placed: PlacedPage, now: Moment) -> PlacedPage:
    return replace(placed, children=tuple(posed(one, IDENTITY, placed.page.trim_box, now) for one in placed.children))


def largest_zoom(placed: Placed, names: tuple[Property, ...]) -> float:
    """How far its animations can enlarge it."""
    curves = (curve for one in placed.layer.motion for curve in one.curves if curve.of in names)
    return math.prod(max(1, *(value for _, value in curve.keys)) for curve in curves)
