"""Moving, sizing and turning layers."""

import math
from typing import Annotated, Literal

from msgspec.structs import replace
from pydantic import Field

from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.addressing import outermost
from design_tools.document.document import Document
from design_tools.document.layers import Group, Layer
from design_tools.document.tree import Found
from design_tools.document.units import resolve
from design_tools.editing.sizing import frame_around, magnified, resized_group
from design_tools.errors import DesignError
from design_tools.layout.repositioning import resting, shifted
from design_tools.registry import tool
from design_tools.tools.arguments import Angle, ExtentArg, LayerRef, Length, OffsetArg, PositionArg

Slant = Annotated[float, Field(ge=-80, le=80)]


@tool({"layer": "headline", "x": 40, "y": 60}, words="position nudge shift, up down left right, higher lower, closer")
def move_layer(
    ctx: Context,
    doc: Document,
    layer: LayerRef,
    *,
    x: OffsetArg | None = None,
    y: OffsetArg | None = None,
    dx: Length = 0,
    dy: Length = 0,
) -> Document:
    """Put the top left of a layer's box at x, y in its frame or page, or nudge it by dx, dy. A nudge keeps its
    anchor."""
    matches = outermost(tree.find_all(doc, layer))
    moving = {found.layer.id for found in matches}

    def move(found: Found) -> list[Layer]:
        anchor = found.layer.anchor
        if x is None and y is None:
            follows = anchor.holds if anchor and anchor.target in moving else (False, False)
            return [shifted(doc, found, (not follows[0]) * dx or None, (not follows[1]) * dy or None, keep_anchor=True)]
        here = resting(doc, found)
        space, room = frame_around(found, here)
        box = (space.inverse() @ here.matrix).box(here.placed.box)
        across, down = space._replace(e=0, f=0).point(
            0 if x is None else resolve(x, room.width) - box.x, 0 if y is None else resolve(y, room.height) - box.y
        )
        across, down = across + dx, down + dy
        moved = shifted(
            doc, found, across if across or x is not None else None, down if down or y is not None else None
        )
        if anchor and not moved.anchor:
            ctx.note(f"{moved.name!r} is no longer anchored; dx and dy would have kept its anchor")
        for axis, given, whole in (("x", x, room.width), ("y", y, room.height)):
            own = getattr(moved, axis)
            if given is not None and isinstance(own, float) and math.isclose(own, resolve(given, whole), abs_tol=1e-9):
                moved = replace(moved, **{axis: given})  # a percentage lasts
        return [moved]

    return tree.substitute(doc, matches, move)


@tool(
    {"layer": "card", "width": 180},
    words="size wider taller stretch full bleed extend, width height, narrower shorter longer, box 300 wide, tall",
)
def resize_layer(
    ctx: Context,
    doc: Document,
    layer: LayerRef,
    *,
    width: ExtentArg | None = None,
    height: ExtentArg | None = None,
    bleed: bool | None = None,
) -> Document:
    """Set a box's size: a length, '50%', 'fill' or 'hug'. Text rewraps and images recrop; a group scales. With
    `bleed`, edges on the page's edge run on to the bleed."""

    def resize(found: Found) -> list[Layer]:
        result = tree.changed(found.layer, bleeds=bleed)
        if isinstance(result, Group):
            return [resized_group(ctx, doc, found._replace(layer=result), [width, height])]
        a, b, c, d, _, _ = resting(doc, found).matrix
        for side, given, zoom in (("width", width, math.hypot(a, b)), ("height", height, math.hypot(c, d))):
            if isinstance(given, float):
                result = replace(result, **{side: given if math.isclose(zoom, 1) or not zoom else given / zoom})
            elif given is not None:
                result = replace(result, **{side: None if given == "hug" else given})
        return [result]

    return tree.substitute(doc, outermost(tree.find_all(doc, layer)), resize)


@tool(
    {"layer": "row", "factor": 1.5},
    words="bigger smaller enlarge shrink proportionally, too small, too big, twice, half",
)
def scale_layer(
    doc: Document, layer: LayerRef, factor: Annotated[float, Field(ge=0.001, le=1000)], origin: PositionArg = (0.5, 0.5)
) -> Document:
    """Enlarge or reduce a layer with its type, strokes, radii, padding and effects. `origin` ('top left') stays put."""
    matches = outermost(tree.find_all(doc, layer))
    return tree.substitute(doc, matches, lambda found: [magnified(doc, found, factor, origin)])


@tool({"layer": "card", "angle": -8}, words="turn tilt spin straighten, sideways, diagonal, 90 degrees")
def rotate_layer(doc: Document, layer: LayerRef, angle: Angle, relative: bool = False) -> Document:
    """Set a layer's angle, in degrees clockwise about its centre. `relative` adds to the angle that it has."""
    return tree.edit(
        doc, layer, lambda old: replace(old, rotation=math.remainder(angle + old.rotation * relative, 360))
    )


@tool({"layer": "photo"}, words="mirror reverse upside down, face other way, horizontally vertically, left to right")
def flip_layer(doc: Document, layer: LayerRef, direction: Literal["horizontal", "vertical"] = "horizontal") -> Document:
    """Mirror a layer about its centre, as it is seen."""

    def flip(old: Layer) -> Layer:
        turned = replace(old, rotation=-old.rotation, skew=(-old.skew[0], -old.skew[1]))
        if direction == "horizontal":
            return replace(turned, flip_x=not old.flip_x)
        return replace(turned, flip_y=not old.flip_y)

    return tree.edit(doc, layer, flip)


@tool({"layer": "card", "x": -12}, words="shear slant lean")
def skew_layer(doc: Document, layer: LayerRef, x: Slant = 0, y: Slant = 0) -> Document:
    """Slant a layer about its centre, in degrees, as CSS skew(x, y) does."""
    if abs(1 - math.tan(math.radians(x)) * math.tan(math.radians(y))) < 0.01:
        raise DesignError("these two angles would flatten the layer to a line; make one smaller")
    return tree.update(doc, layer, skew=(x, y))
