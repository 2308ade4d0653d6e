"""Frames and automatic layout."""

from typing import Literal, Unpack

from design_tools.document.arrangement import Align, Justify, Stack
from design_tools.document.document import Document
from design_tools.document.geometry import NO_SIDES
from design_tools.document.layers import Frame
from design_tools.registry import tool
from design_tools.tools.arguments import Distance, PaintArg, SidesArg
from design_tools.tools.placement import Placement, add_layer, stroke_of, visible


@tool({"name": "copy", "x": 40, "y": 40, "width": 300, "direction": "column", "spacing": 12}, words="container flexbox")
def add_frame(
    doc: Document,
    *,
    direction: Literal["column", "row", "free"] = "column",
    spacing: Distance = 0,
    padding: SidesArg = NO_SIDES,
    align: Align = "start",
    justify: Justify = "start",
    fill: PaintArg | None = None,
    radius: SidesArg = NO_SIDES,
    stroke: PaintArg | None = None,
    stroke_width: Distance = 1,
    clip: bool = False,
    **place: Unpack[Placement],
) -> Document:
    """Add a box that stacks the layers given it as `parent`, `spacing` apart, and hugs them unless it has a size."""
    flow = None if direction == "free" else Stack(direction=direction, gap=spacing, align=align, justify=justify)
    look = Frame(
        flow=flow, padding=padding, radius=radius, fill=visible(fill), stroke=stroke_of(stroke, stroke_width), clip=clip
    )
    return add_layer(doc, look, place)
