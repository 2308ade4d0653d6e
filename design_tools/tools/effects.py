"""Shadows, glows and other layer effects."""

from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.effects import DropShadow
from design_tools.registry import tool
from design_tools.tools.arguments import ColorArg, Distance, LayerRef, Length, default


@tool({"layer": "card", "dy": 12, "blur": 16}, words="elevation lift depth")
def add_drop_shadow(
    doc: Document,
    layer: LayerRef,
    *,
    dx: Length = 0,
    dy: Length = 8,
    blur: Distance = 12,
    color: ColorArg = default("#0004"),
) -> Document:
    """Cast a soft shadow behind a layer, following its shape. `blur` is a standard deviation."""
    shadow = DropShadow(dx=dx, dy=dy, blur=blur, color=color)
    return tree.edit(doc, layer, lambda old: replace(old, effects=(*old.effects, shadow)))
