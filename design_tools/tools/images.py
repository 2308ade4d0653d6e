"""Placing and cropping pictures."""

from typing import Literal, Unpack

from design_tools.context import Context
from design_tools.document.document import Document
from design_tools.document.geometry import NO_SIDES
from design_tools.document.layers import Image
from design_tools.formats.raster_reader import import_picture
from design_tools.registry import tool
from design_tools.tools.arguments import PositionArg, SidesArg
from design_tools.tools.placement import Placement, add_layer


@tool({"path": "photo.jpg", "x": 0, "y": 0, "width": 300, "height": 200}, words="add insert photo picture")
def place_image(
    ctx: Context,
    doc: Document,
    path: str,
    *,
    fit: Literal["cover", "contain", "stretch"] = "cover",
    focus: PositionArg = (0.5, 0.5),
    radius: SidesArg = NO_SIDES,
    **place: Unpack[Placement],
) -> Document:
    """Place a picture file. It covers its box, cropped around `focus` ('top', '30% 40%')."""
    source = ctx.workspace.existing(path)
    picture = import_picture(source.read_bytes(), source.name)
    return add_layer(doc, Image(picture=picture, fit=fit, focus=focus, radius=radius), place)
