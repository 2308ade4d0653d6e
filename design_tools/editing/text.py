"""Finding the layers, words and paragraphs that an edit means, and restyling them."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.addressing import instance_parts, layers_of
from design_tools.document.document import Document
from design_tools.document.layers import Container, Layer, Text
from design_tools.document.tree import Found
from design_tools.document.type_styles import TextStyle
from design_tools.errors import DesignError
from design_tools.text.spans import (
    Range,
    map_paragraphs,
    paragraph_ranges,
    restyle_all,
    restyle_paragraphs,
    restyle_ranges,
)


def text_layers(doc: Document, references: str | Sequence[str]) -> list[Found]:
    """A group or a frame stands for the text inside it, and a threaded frame for its whole thread."""
    matches, founds = tree.find_all(doc, references), dict[str, Found]()
    for match in matches:
        inner = [match]
        if isinstance(match.layer, Container):
            inner = list(layers_of(match.page, None, (*match.ancestors, tree.opened(doc, match.layer))))
        for own in (*inner, *instance_parts(doc, (one for one in inner if one is not match))):
            if isinstance(own.layer, Text):
                story = own.layer.flow.story
                head = next(tree.every_layer(doc, story), own) if story else own
                founds[head.layer.id] = head
    if not founds:
        tree.as_kind(matches[0].layer, Text)
    return list(founds.values())


def edit_each(doc: Document, founds: Sequence[Found], change: Callable[[Found], Layer]) -> Document:
    return tree.substitute(doc, founds, lambda found: [change(found)])


def edit_text(doc: Document, references: str | Sequence[str], change: Callable[[Text], Text]) -> Document:
    return edit_each(doc, text_layers(doc, references), lambda found: change(tree.as_kind(found.layer, Text)))


def ranges_of(layer: Text, match: str | None, occurrence: int | None = None) -> list[Range]:
    """Where `match` is in the copy; all of the copy without one. Case counts only if it tells matches apart."""
    if match is None:
        return [(0, len(layer.text))]
    found = list(re.finditer(re.escape(match), layer.text)) or list(re.finditer(re.escape(match), layer.text, re.I))
    if not found:
        raise DesignError(f"{layer.name!r} does not contain {match[:60]!r}; it says {layer.text[:80]!r}")
    if occurrence and occurrence > len(found):
        raise DesignError(f"{layer.name!r} has {match[:60]!r} only {len(found)} times")
    return [one.span() for one in (found[occurrence - 1 : occurrence] if occurrence else found)]


def restyle(doc: Document, layer: str, match: str | None, change: Callable[[TextStyle], TextStyle]) -> Document:
    return edit_text(
        doc,
        layer,
        lambda old: restyle_ranges(old, ranges_of(old, match), change) if match else restyle_all(old, change),
    )


def chosen_paragraphs(layer: Text, numbers: list[int] | None, match: str | None = None) -> list[Range] | None:
    """Paragraphs by number or by what they contain; None for all. Empty ones are not counted."""
    if not numbers and not match:
        return None
    ranges = [(start, end) for start, end in paragraph_ranges(layer.text) if layer.text[start:end].strip()]
    for number in numbers or ():
        if not 1 <= abs(number) <= len(ranges):
            raise DesignError(f"{layer.name!r} has no paragraph {number}; it has {len(ranges)}, counted from 1")
    picked = {ranges[number - (number > 0)] for number in numbers or ()}
    starts = {layer.text.rfind("\n", 0, start) + 1 for start, _ in ranges_of(layer, match)} if match else set()
    return sorted(picked | {one for one in ranges if one[0] in starts})


def set_fields(doc: Document, layer: str, numbers: list[int] | None, **fields: Any) -> Document:
    def change(old: Text) -> Text:
        if numbers:
            return restyle_paragraphs(old, chosen_paragraphs(old, numbers), **fields)
        return map_paragraphs(old, lambda style: replace(style, **fields))

    return edit_text(doc, layer, change)
