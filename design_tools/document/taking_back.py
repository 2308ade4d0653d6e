"""Taking one edit out of a document that has been edited further since."""

from typing import Any

from msgspec.structs import replace

from design_tools.document.document import Document
from design_tools.document.layers import BaseLayer, Text
from design_tools.document.type_styles import ParagraphStyle, TextStyle

Parts = tuple[Any, ...]  # pages or layers


def taken_back(doc: Document, before: Document, after: Document) -> Document:
    """`doc` without the edit from `before` to `after`. Whatever a later edit has set again stays."""
    return replace(
        doc,
        pages=parts_back(doc.pages, before.pages, after.pages) or doc.pages,
        masters=parts_back(doc.masters, before.masters, after.masters),
    )


def parts_back(now: Parts, before: Parts, after: Parts) -> Parts:
    old, new = ({part.id: part for part in parts} for parts in (before, after))
    kept = [
        node_back(part, old[part.id], new[part.id]) if part.id in old and part.id in new else part
        for part in now
        if part.id in old or part.id not in new
    ]
    present = {part.id: part for part in kept}
    shared = present.keys() & old.keys() & new.keys()
    if [key for key in present if key in shared] == [key for key in new if key in shared]:
        as_ordered = (present[key] for key in old if key in shared)
        kept = [next(as_ordered) if part.id in shared else part for part in kept]
    for at, part in enumerate(before):
        if part.id not in new and part.id not in present:
            below = {one.id for one in before[:at]}
            kept.insert(max((place for place, one in enumerate(kept, 1) if one.id in below), default=0), part)
    return tuple(kept)


def node_back(now: Any, before: Any, after: Any) -> Any:
    if now == after:
        return before
    if before == after:
        return now
    if not type(now) is type(before) is type(after):  # as when a picture took a shape's place
        is_swap = type(now) is type(after) and isinstance(before, BaseLayer)
        return replace(before, **{key: field_back(key, now, before, after) for key in "xy"}) if is_swap else now
    result = replace(now, **{name: field_back(name, now, before, after) for name in now.__struct_fields__})
    if isinstance(now, Text):  # spans count the characters of one text
        source = now if result.text == now.text else before
        return result if now.text == before.text == after.text else replace(result, spans=source.spans)
    return result


def field_back(name: str, *nodes: Any) -> Any:
    now, before, after = (getattr(node, name) for node in nodes)
    if name == "children":
        return parts_back(now, before, after)
    if isinstance(now, TextStyle | ParagraphStyle):
        return node_back(now, before, after)
    return before if now == after else now
