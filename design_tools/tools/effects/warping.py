"""Perspective, warps, and turning a layer into pixels."""

from typing import Annotated

from msgspec.structs import replace
from pydantic import Field

from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.distortions import Perspective, Warp, WarpStyle
from design_tools.document.document import Document
from design_tools.document.effects import BackdropBlur
from design_tools.document.layers import Adjustment, Frame, Layer, descendants, new_id
from design_tools.document.units import resolve
from design_tools.drawing.lowering import lower
from design_tools.editing.effect_stack import with_step
from design_tools.editing.layer_pixels import baked
from design_tools.errors import DesignError
from design_tools.layout.pages import on_page
from design_tools.registry import tool
from design_tools.tools.arguments import LayerRef, PointArg
from design_tools.tools.effects.effect_stack import Slider
from design_tools.vector.perspective import is_convex, tilted

Tilt = Annotated[float, Field(ge=-80, le=80)]
PRINT_DPI = 300


@tool(
    {"layer": "photo", "turn": 25},
    words="mockup corner pin onto screen wall billboard 3d distort keystone, screenshot on laptop or phone",
)
def set_perspective(
    doc: Document,
    layer: LayerRef,
    *,
    corners: Annotated[list[PointArg], Field(min_length=4, max_length=4)] | None = None,
    turn: Tilt = 0,
    tilt: Tilt = 0,
) -> Document:
    """Pin a layer's `corners` to four page points, clockwise from its top left. Or `turn` its right side away and
    `tilt` its top away, in degrees."""
    if bool(corners) == bool(turn or tilt):
        raise DesignError("give either corners, or turn and tilt; remove_effect takes a perspective off")
    here = on_page(doc, tree.find(doc, layer))
    if not (box := here.placed.box).area:
        raise DesignError(f"{layer!r} has no area to distort")
    local = [here.matrix.inverse().point(*corner) for corner in corners] if corners else tilted(box, turn, tilt)
    shares = [((x - box.x) / box.width, (y - box.y) / box.height) for x, y in local]
    if not is_convex(shares):
        raise DesignError("corners: go round the shape in order, with no crossing, dent or three in a line")
    return with_step(doc, layer, Perspective(corners=(shares[0], shares[1], shares[2], shares[3])))


@tool(
    {"layer": "headline", "style": "arc", "bend": 30},
    words="bend curve curved text envelope distort banner, bulge flag wave arch twist",
)
def warp_layer(
    doc: Document, layer: LayerRef, style: WarpStyle, *, bend: Slider = 40, vertical: bool = False
) -> Document:
    """Bend any layer, which stays editable. It replaces an earlier warp or perspective."""
    return with_step(doc, layer, Warp(style=style, bend=bend, vertical=vertical))


@tool({"layer": "headline"}, words="flatten merge bake convert to image bitmap pixels")
def rasterize_layer(
    ctx: Context, doc: Document, layer: LayerRef, *, scale: Annotated[float, Field(ge=0.05, le=16)] | None = None
) -> Document:
    """Replace a layer or group with its pixels and effects, at `scale` (default 2, or 300 ppi for print)."""
    found = tree.find(doc, layer)
    old, here = found.layer, on_page(doc, found)
    if isinstance(old, Adjustment):
        raise DesignError("an adjustment layer has no pixels; group it with what it adjusts, and rasterize the group")
    frosting = tuple(effect for effect in old.effects if isinstance(effect, BackdropBlur))
    others = replace(old, blend="normal", effects=tuple(effect for effect in old.effects if effect not in frosting))
    if lower(replace(here.placed, layer=others)).reads_backdrop:
        ctx.note(f"parts of {old.name!r} blended with what is behind it, and are now plain pixels")
    scale = scale or (max(1, PRINT_DPI / doc.dpi) if doc.medium == "print" else 2)
    image = baked(here.placed, scale * (here.ancestors[-1].matrix.scale if here.ancestors else 1) or 1)
    new: Layer = image
    is_followed = any(one.anchor and one.anchor.target == old.id for one in descendants(found.parent.children))
    bounds, has_place = here.placed.bounds, old.anchor or is_followed or getattr(found.parent, "flow", None)
    if has_place and (image.width, image.height) != bounds[2:]:  # a frame holds its place in the layout
        offset = {"x": resolve(image.x, 0) - bounds.x, "y": resolve(image.y, 0) - bounds.y}
        inner = replace(image, id=new_id(), name=f"{old.name} pixels", **offset)
        new = Frame(x=bounds.x, y=bounds.y, width=bounds.width, height=bounds.height, children=(inner,))
    kept = "id", "name", "anchor", "item", "visible", "opacity", "blend", "clipped", "role", "alt", "href", "link"
    return tree.edit(doc, layer, lambda _: replace(new, effects=frosting, **{key: getattr(old, key) for key in kept}))
