"""Shadows, glows and other layer effects."""

from typing import Annotated, Literal

from pydantic import Field

from design_tools.document import effects as fx
from design_tools.document.color import WHITE
from design_tools.document.document import Document
from design_tools.editing.effect_stack import with_step
from design_tools.registry import tool
from design_tools.tools.arguments import Angle, ColorArg, LayerRef, PaintArg, Share, default
from design_tools.tools.effects.effect_stack import Radius, Reach, Shift


@tool({"layer": "card", "dy": 12, "blur": 16}, words="elevation lift depth float, under, raised off page")
def add_drop_shadow(
    doc: Document,
    layer: LayerRef,
    *,
    dx: Shift = 0,
    dy: Shift = 8,
    blur: Radius = 12,
    spread: Shift = 0,
    color: ColorArg = default("#0004"),
) -> Document:
    """Cast a soft shadow behind a layer, following its shape. `blur` is a standard deviation."""
    return with_step(doc, layer, fx.DropShadow(dx=dx, dy=dy, blur=blur, spread=spread, color=color))


@tool({"layer": "dot", "dy": 6}, words="inset pressed recessed cut out letterpress, sunken, engraved, carved")
def add_inner_shadow(
    doc: Document,
    layer: LayerRef,
    *,
    dx: Shift = 0,
    dy: Shift = 4,
    blur: Radius = 4,
    spread: Shift = 0,
    color: ColorArg = default("#0008"),
) -> Document:
    """Shade inside a layer's edge, so that it looks sunken."""
    return with_step(doc, layer, fx.InnerShadow(dx=dx, dy=dy, blur=blur, spread=spread, color=color))


Intensity = Annotated[float, Field(ge=0, le=10)]


@tool({"layer": "headline", "color": "#3df"}, words="neon halo aura shine light, luminous, radiant")
def add_outer_glow(
    doc: Document,
    layer: LayerRef,
    *,
    color: ColorArg = WHITE,
    blur: Radius = 12,
    spread: Radius = 0,
    intensity: Intensity = 1.5,
) -> Document:
    """Surround a layer with a glow. For neon, add a tight one and a wide one."""
    return with_step(doc, layer, fx.OuterGlow(color=color, blur=blur, spread=spread, intensity=intensity))


@tool({"layer": "card", "color": "#3df"}, words="rim light lit from within")
def add_inner_glow(
    doc: Document,
    layer: LayerRef,
    *,
    color: ColorArg = WHITE,
    blur: Radius = 8,
    spread: Radius = 0,
    intensity: Intensity = 1.5,
    source: Literal["edge", "center"] = "edge",
) -> Document:
    """Light a layer inside, from its edge or its centre."""
    glow = fx.InnerGlow(color=color, blur=blur, spread=spread, intensity=intensity, source=source)
    return with_step(doc, layer, glow)


@tool({"layer": "headline", "length": 30}, words="flat extrude 3d block retro")
def add_long_shadow(
    doc: Document,
    layer: LayerRef,
    *,
    length: Reach = 60,
    angle: Angle = 45,
    color: ColorArg = default("#0004"),
    fade: bool = False,
) -> Document:
    """Drag a layer's shape into a hard shadow or extrusion. `angle` is clockwise from the right."""
    return with_step(doc, layer, fx.LongShadow(length=length, angle=angle, color=color, fade=fade))


@tool(
    {"layer": "headline", "width": 3, "paint": "gold"},
    words="sticker border stroke around cutout contour keyline, edge round text, die-cut look, white outline",
)
def add_outline(
    doc: Document,
    layer: LayerRef,
    *,
    width: Radius = 4,
    paint: PaintArg = WHITE,
    position: Literal["outside", "center", "inside"] = "outside",
) -> Document:
    """Trace all that a layer shows, such as a cut-out or a group, in a colour or gradient."""
    return with_step(doc, layer, fx.OutlineEffect(width=width, paint=paint, position=position))


@tool({"layer": "dot", "size": 10}, words="3d raised embossed debossed chiselled button metal")
def add_bevel(
    doc: Document,
    layer: LayerRef,
    *,
    size: Radius = 6,
    style: Literal["inner", "outer", "emboss", "pillow"] = "inner",
    technique: Literal["smooth", "chisel"] = "smooth",
    depth: Annotated[float, Field(ge=-10, le=10)] = 1,
    angle: Angle = 120,
    highlight: ColorArg = default("#fffb"),
    shadow: ColorArg = default("#0008"),
) -> Document:
    """Raise a layer's edges, or sink them with a negative `depth`. Light `angle` is anticlockwise from the right."""
    bevel = fx.Bevel(
        size=size, style=style, technique=technique, depth=depth, angle=angle, highlight=highlight, shadow=shadow
    )
    return with_step(doc, layer, bevel)


@tool(
    {"layer": "photo", "paint": "linear-gradient(#0000, #000a)"},
    words="tint scrim darken wash colour silhouette, colour cast over photo, veil, dim",
)
def add_overlay(
    doc: Document, layer: LayerRef, paint: PaintArg, *, opacity: Share = 1, blend: fx.BlendMode = "normal"
) -> Document:
    """Cover a layer's shape with a colour or gradient, such as a scrim on a photo under text."""
    return with_step(doc, layer, fx.Overlay(paint=paint, opacity=opacity, blend=blend))


@tool({"layer": "dot"}, words="silk sheen gloss")
def add_satin(
    doc: Document,
    layer: LayerRef,
    *,
    dx: Shift = 10,
    dy: Shift = 4,
    blur: Radius = 6,
    color: ColorArg = default("#0006"),
    invert: bool = True,
) -> Document:
    """Shade a layer's interior with silky folds that follow its shape."""
    return with_step(doc, layer, fx.Satin(dx=dx, dy=dy, blur=blur, color=color, invert=invert))


@tool({"layer": "row", "radius": 16}, words="frosted glass glassmorphism background behind, glassy translucent panel")
def add_backdrop_blur(
    doc: Document, layer: LayerRef, *, radius: Radius = 16, saturation: Annotated[float, Field(ge=0, le=4)] = 1
) -> Document:
    """Blur what lies behind a layer. Give the layer a see-through fill, such as #fff4."""
    return with_step(doc, layer, fx.BackdropBlur(radius=radius, saturation=saturation))


@tool({"layer": "card"}, words="mirror glossy floor product water")
def add_reflection(
    doc: Document, layer: LayerRef, *, gap: Reach = 0, depth: Share = 0.5, opacity: Share = 0.35
) -> Document:
    """Mirror a layer below itself, fading out over `depth`, a share of its height."""
    return with_step(doc, layer, fx.Reflection(gap=gap, depth=depth, opacity=opacity))
