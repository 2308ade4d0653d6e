"""Adding and changing text."""

from typing import Annotated, Literal, Unpack

from msgspec.structs import replace
from pydantic import Field

from design_tools.document import tree
from design_tools.document.color import BLACK
from design_tools.document.document import Document
from design_tools.document.layers import Text
from design_tools.document.type_styles import DEFAULT_FONT, ParagraphStyle, TextStyle
from design_tools.registry import tool
from design_tools.tools.arguments import Copy, LayerRef, PaintArg, Size
from design_tools.tools.placement import Placement, add_layer


@tool(
    {"text": "Blue Hour", "x": 40, "y": 40, "size": 64, "font": "Fraunces"}, words="type headline caption title words"
)
def add_text(
    doc: Document,
    text: Copy,
    *,
    size: Size = 32,
    color: PaintArg = BLACK,
    font: str = DEFAULT_FONT,
    weight: Annotated[int, Field(ge=1, le=1000)] = 400,
    italic: bool = False,
    align: Literal["start", "left", "center", "right", "justify"] = "start",
    line_height: Annotated[float, Field(gt=0, le=10)] = 1.2,
    letter_spacing: Annotated[float, Field(ge=-1, le=5)] = 0,
    case: Literal["none", "upper", "lower", "title"] = "none",
    min_size: Size | None = None,
    **place: Unpack[Placement],
) -> Document:
    """Add text. It wraps at `width`, and with `min_size` shrinks to fit its box. `letter_spacing` is in ems."""
    style = TextStyle(
        font=font, size=size, weight=weight, italic=italic, fill=color, letter_spacing=letter_spacing, case=case
    )
    paragraph = ParagraphStyle(align=align, line_height=line_height)
    return add_layer(doc, Text(text=text, style=style, paragraph=paragraph, min_size=min_size), place)


@tool({"layer": "headline", "text": "Golden Hour"}, words="change edit copy wording rewrite")
def set_text(doc: Document, layer: LayerRef, text: Copy) -> Document:
    """Change a text layer's words and keep its formatting."""
    return tree.edit_as(doc, layer, Text, lambda old: replace(old, text=text, spans=()))
