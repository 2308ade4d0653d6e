"""Dropping the font files that a document no longer needs."""

from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.layers import Text
from design_tools.document.type_styles import StandIn, TextStyle
from design_tools.text.embedding import is_lacking
from design_tools.text.font_names import name_key, names_in
from design_tools.text.fonts import font_named


def without_font(doc: Document, family: str) -> Document:
    """Drops a family's files, unless a style still names it or some letter has no other font."""
    others = tuple(file for file in doc.fonts if isinstance(file, StandIn) or name_key(file.family) != family)
    if others == doc.fonts:
        return doc
    names = {name for style in tree.parts(doc, TextStyle) for name in names_in(style.font)}
    letters = {letter for text in tree.parts(doc, Text) for letter in text.text}
    is_named = any(name_key(font_named(name, doc.fonts).family) == family for name in names)
    is_needed = is_named or any(is_lacking(one, others) and not is_lacking(one, doc.fonts) for one in letters)
    return doc if is_needed else replace(doc, fonts=others)
