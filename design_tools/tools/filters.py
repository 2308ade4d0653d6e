"""Blurs, sharpening and stylising filters."""

from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.filters import GaussianBlur
from design_tools.registry import tool
from design_tools.tools.arguments import Distance, LayerRef


@tool({"layer": "photo", "radius": 8}, words="soften defocus out of focus")
def gaussian_blur(doc: Document, layer: LayerRef, radius: Distance) -> Document:
    """Blur a layer evenly. `radius` is a standard deviation."""
    return tree.edit(doc, layer, lambda old: replace(old, filters=(*old.filters, GaussianBlur(radius=radius))))
