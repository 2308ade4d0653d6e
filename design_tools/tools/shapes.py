"""Drawing shapes."""

from typing import Unpack

from msgspec.structs import replace

from design_tools.document.color import BLACK
from design_tools.document.document import Document
from design_tools.document.geometry import NO_SIDES
from design_tools.document.layers import Shape
from design_tools.registry import tool
from design_tools.tools.arguments import Distance, PaintArg, SidesArg
from design_tools.tools.placement import Placement, add_layer, stroke_of, visible


class ShapeOptions(Placement, total=False):
    fill: PaintArg
    stroke: PaintArg
    stroke_width: Distance


def painted(shape: Shape, options: ShapeOptions) -> Shape:
    """Black unless it is given a fill or a stroke."""
    stroke = stroke_of(options.get("stroke"), options.get("stroke_width", 1))
    return replace(shape, fill=visible(options.get("fill", None if stroke else BLACK)), stroke=stroke)


@tool({"x": 20, "y": 20, "width": 200, "height": 80, "radius": 12, "fill": "#e4572e"}, words="box square panel card")
def add_rectangle(doc: Document, *, radius: SidesArg = NO_SIDES, **options: Unpack[ShapeOptions]) -> Document:
    """Add a rectangle. `fill` is a colour or a CSS gradient."""
    return add_layer(doc, painted(Shape(name="rectangle", radius=radius), options), options)


@tool({"x": 20, "y": 20, "width": 80, "height": 80, "fill": "gold"}, words="circle oval dot ring")
def add_ellipse(doc: Document, **options: Unpack[ShapeOptions]) -> Document:
    """Add an ellipse or a circle."""
    return add_layer(doc, painted(Shape(name="ellipse", form="ellipse"), options), options)
