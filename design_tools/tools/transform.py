"""Moving, sizing and turning layers."""

from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.registry import tool
from design_tools.tools.arguments import LayerRef, OffsetArg


@tool({"layer": "headline", "x": 40, "y": 60}, words="position nudge shift")
def move_layer(doc: Document, layer: LayerRef, *, x: OffsetArg | None = None, y: OffsetArg | None = None) -> Document:
    """Put a layer's top left at x, y in its parent."""
    return tree.update(doc, layer, x=x, y=y)
