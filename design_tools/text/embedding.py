"""Making sure that a document carries the fonts that an edit has brought into it."""

from design_tools.context import Context
from design_tools.document.document import Document
from design_tools.document.layers import Text
from design_tools.document.tree import Found
from design_tools.text.fonts import face_for


def embed_fonts(ctx: Context, doc: Document, changed: list[Found]) -> Document:
    for found in changed:
        if isinstance(found.layer, Text) and not found.layer.saved:
            for style in {span.style for span in found.layer.runs()}:
                if (family := face_for(style, doc.fonts).family).lower() != style.font.lower():
                    ctx.note(f"font {style.font!r} is missing; {family} replaced it")
    return doc
