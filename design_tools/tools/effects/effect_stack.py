"""Adding to, editing and removing from a layer's effects, filters and adjustments."""

from typing import Annotated, Any

from msgspec.structs import replace
from pydantic import AfterValidator, Field

from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.effects import BlendMode
from design_tools.document.filter_graph import FilterGraph
from design_tools.editing.effect_stack import MOST_STEPS, Step, maker_of, with_one_changed
from design_tools.errors import DesignError, unknown
from design_tools.manifest import load_tool
from design_tools.registry import tool
from design_tools.tools.arguments import Distance, LayerRef, Length, Share, Size


def between(low: float, high: float) -> AfterValidator:
    def check(pixels: float) -> float:
        if not low <= pixels <= high:
            raise DesignError(f"must be from {low:g} to {high:g} px")
        return pixels

    return AfterValidator(check)


Radius = Annotated[Distance, between(0, 1000)]
Reach = Annotated[Distance, between(0, 5000)]
Shift = Annotated[Length, between(-5000, 5000)]
Cell = Annotated[Size, between(0.25, 1000)]
Percent = Annotated[float, Field(ge=0, le=100)]
Slider = Annotated[float, Field(ge=-100, le=100)]
Level = Annotated[float, Field(ge=0, le=255)]
Seed = Annotated[int, Field(ge=0, le=1_000_000)]

Index = Annotated[int, Field(ge=1, le=MOST_STEPS)]
SHADOWED = [("add_drop_shadow", {"layer": "card"})]


@tool(
    {"layer": "card", "effect": "drop_shadow", "settings": {"blur": 24}},
    after=SHADOWED,
    words="change tweak softer stronger weaker fade existing shadow filter adjustment blend, reduce increase, less "
    "more, too strong",
)
def edit_effect(
    doc: Document,
    layer: LayerRef,
    effect: str,
    *,
    settings: dict[str, Any] | None = None,
    opacity: Share | None = None,
    blend: BlendMode | None = None,
    index: Index | None = None,
) -> Document:
    """Change an effect, filter, adjustment or warp. `effect` is the tool that made it, and `settings` are that tool's
    arguments. `opacity` fades it. `index` picks among several of a kind (default: the last)."""
    if not settings and opacity is None and blend is None:
        raise DesignError("give settings, opacity or blend")

    def change(step: Step) -> Step:
        if settings and isinstance(step, FilterGraph):
            raise DesignError("settings: those of an SVG filter belong to its primitives; use edit_svg_filter")
        fields, maker = step.__struct_fields__, load_tool(maker_of(step))
        given = {name: value for name, value in (settings or {}).items() if value is not None}
        editable = [name for name in maker.parameters if name in fields and maker.name != "set_perspective"]
        for name in given.keys() - editable:
            raise unknown(f"editable setting of {maker.name} called", name, editable)
        checked = maker.arguments(maker.example | given, doc)
        values = {name: checked[name] for name in given}
        for name, field, value in (("opacity", "strength", opacity), ("blend", "blend", blend)):
            if value is not None:
                if name not in fields and field not in fields:
                    raise DesignError(f"{name}: {maker.name} has none")
                values[name if name in fields else field] = value
        return replace(step, **values)

    return tree.edit(doc, layer, lambda old: with_one_changed(old, effect, index, change))


@tool(
    {"layer": "card", "effect": "drop_shadow"},
    after=SHADOWED,
    words="delete clear reset shadow blur filter unwarp, no more, turn off, without glow",
)
def remove_effect(doc: Document, layer: LayerRef, effect: str, *, index: Index | None = None) -> Document:
    """Take an effect, filter, adjustment or warp off a layer. `effect` is the tool that made it, or "all"."""
    if effect == "all":
        return tree.edit(doc, layer, lambda old: replace(old, effects=(), filters=(), distortion=None))
    return tree.edit(doc, layer, lambda old: with_one_changed(old, effect, index, lambda _: None))
