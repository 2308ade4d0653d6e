"""Filter graphs, written as SVG and CSS write them."""

from typing import Annotated, Any

from msgspec.structs import replace
from pydantic import Field

from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.filter_graph import FilterGraph
from design_tools.editing.effect_stack import Step, with_one_changed, with_step
from design_tools.errors import DesignError
from design_tools.layout.pages import on_page
from design_tools.registry import tool
from design_tools.tools.arguments import LayerRef
from design_tools.tools.effects.effect_stack import Index

ROUGH = {
    "layer": "headline",
    "filter": '<feTurbulence baseFrequency=".04" numOctaves="2"/><feDisplacementMap in="SourceGraphic" scale="6"/>',
}


@tool(ROUGH, words="turbulence noise lighting roughen gooey torn edge ink stamp watercolour, primitives graph css")
def add_svg_filter(
    ctx: Context, doc: Document, layer: LayerRef, filter: Annotated[str, Field(min_length=1, max_length=50_000)]
) -> Document:
    """Add a live SVG filter: a <filter>, only its primitives, or CSS functions such as "sepia(.6) blur(2px)". It
    measures from the layer's top left. describe_layer lists its primitives."""
    from design_tools.formats.svg.typed_filters import typed_graphs  # brings in the SVG reader

    found = tree.find(doc, layer)
    graphs, notes = typed_graphs(filter, on_page(doc, found).placed.box, ctx.workspace)
    for note in notes:
        ctx.note(note)
    for graph in graphs:
        doc = with_step(doc, found.layer.id, graph)
    return doc


@tool(
    {"layer": "headline", "primitive": 2, "settings": {"scale": 12}},
    after=[("add_svg_filter", ROUGH)],
    words="change tweak primitive turbulence frequency seed flood colour light, rougher smoother texture",
)
def edit_svg_filter(
    doc: Document,
    layer: LayerRef,
    primitive: Annotated[int, Field(ge=1)],
    settings: dict[str, Any],
    *,
    index: Index | None = None,
) -> Document:
    """Change a primitive of a layer's SVG filter, by its number in describe_layer. `settings` are SVG attributes, such
    as baseFrequency or flood-color; a child's are light.azimuth or a.slope. `index` picks among several filters."""
    from design_tools.editing.filter_graphs import with_settings

    def change(graph: Step) -> Step:
        assert isinstance(graph, FilterGraph)
        steps = list(graph.primitives)
        if primitive > len(steps):
            raise DesignError(f"primitive: the filter has only {len(steps)}")
        steps[primitive - 1] = with_settings(steps[primitive - 1], settings, doc.swatches)
        return replace(graph, primitives=tuple(steps))

    if not settings:
        raise DesignError("settings: give at least one")
    return tree.edit(doc, layer, lambda old: with_one_changed(old, "svg_filter", index, change))
