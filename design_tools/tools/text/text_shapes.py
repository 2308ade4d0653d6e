"""Text on paths, and text as paths."""

from typing import Literal

import skia
from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.arrangement import Item
from design_tools.document.document import Document
from design_tools.document.geometry import IDENTITY
from design_tools.document.layers import BaseLayer, Frame, Layer, Shape, Text
from design_tools.document.type_styles import TextFlow, Track
from design_tools.editing.text import edit_each
from design_tools.editing.text_outlines import outlined
from design_tools.errors import DesignError
from design_tools.layout.pages import on_page
from design_tools.limits import within
from design_tools.registry import tool
from design_tools.render.paths import layer_path
from design_tools.text.spans import restyle_paragraphs
from design_tools.text.typeset import typeset
from design_tools.tools.arguments import LayerRef, Share, Size
from design_tools.vector.outlines import outline_in, tight_box, transformed
from design_tools.vector.text_paths import arc_under, crest, reversed_path

MOST_OUTLINED = 20_000


@tool({"layer": "date", "path": "dot"}, words="curve arc arch circle seal badge bend round wavy")
def text_on_path(
    doc: Document,
    layer: LayerRef,
    path: LayerRef | None = None,
    radius: Size | None = None,
    *,
    flip: bool = False,
    at: Share | None = None,
    align: Literal["start", "center", "end"] = "center",
    position: Literal["above", "center", "below"] | None = None,
) -> Document:
    """Set text along a copy of a shape's `path`, or arch it where it is with a `radius`. It centres on the top of a
    closed shape; `flip` puts it along the bottom, or reverses an open path. `at` is a share of the path's length.
    With neither a path nor a radius, the text is made straight again."""
    found = tree.find(doc, layer)
    old, here = tree.as_kind(found.layer, Text), on_page(doc, found)
    if old.flow.track and path is None and radius is None:
        straight_layer = replace(old, flow=TextFlow(stays_inside=True), width=None, height=None)
        return edit_each(doc, [found], lambda _: straight_layer)
    if (path is None) == (radius is None) or old.flow.story:
        raise DesignError("threaded text cannot go on a path" if old.flow.story else "give either a path or a radius")
    if path is not None:
        guide = on_page(doc, tree.find(doc, path, found.page.id))
        to_parent = here.ancestors[-1].matrix.inverse() if here.ancestors else IDENTITY
        line = transformed(layer_path(guide.placed), to_parent @ guide.matrix)
    else:
        straight = typeset(replace(old, flow=TextFlow()), None, None, doc.fonts)
        line = arc_under(straight, here.placed.bounds, radius or 1, flip)
    ruler = skia.PathMeasure(line, False)
    if ruler.getLength() < 0.01:
        raise DesignError("there is no length to set text along")
    share, is_closed = {"start": 0, "center": 0.5, "end": 1}[align], ruler.isClosed()
    if is_closed:
        line = line if crest(line, flip)[1] else reversed_path(line)
        share = crest(line, flip)[0]
    elif flip and path:
        line = reversed_path(line)
    drop = {"above": 0, "center": 0.5, "below": 1}[position or ("below" if flip and is_closed else "above")]
    box = tight_box(line)
    track = Track(outline=outline_in(line, box), at=share if at is None else at, drop=drop)
    in_flow = isinstance(found.parent, Frame) and found.parent.flow
    new = replace(
        restyle_paragraphs(old, None, align=align),
        flow=TextFlow(track=track),
        item=Item(absolute=True) if in_flow else None,
        **box._asdict(),
    )
    new = replace(new, anchor=None, matrix=IDENTITY, rotation=0, skew=(0, 0), flip_x=False, flip_y=False)
    return edit_each(doc, [found], lambda _: new)


@tool({"layer": "headline"}, words="convert create outlines curves vector paths expand wordmark logo, outline fonts")
def text_to_outlines(doc: Document, layer: LayerRef, letters: bool = False) -> Document:
    """Turn text into a shape that looks the same and needs no font. Text in several colours, or split into `letters`,
    becomes a frame of shapes. Emoji stay text."""

    def converted(found: tree.Found) -> Layer:
        old = tree.as_kind(found.layer, Text)
        if old.flow.story:
            raise DesignError(f"{old.name!r} is threaded; take it out of its thread with thread_text first")
        if old.saved:
            raise DesignError(f"{old.name!r} shows another program's pixels; edit its text or font first")
        within(len(old.text), MOST_OUTLINED, "characters to outline")
        placed = on_page(doc, found).placed
        if not placed.text or not (parts := list(outlined(placed.text, placed.box, letters, doc.fonts))):
            raise DesignError(f"{old.name!r} has no letters to outline")
        kept = {key: getattr(old, key) for key in BaseLayer.__struct_fields__}
        kept |= {"width": placed.box.width, "height": placed.box.height, "alt": old.alt or old.text[:200]}
        if len(parts) == 1 and isinstance(parts[0], Shape) and not letters:
            return replace(parts[0], **kept)
        names = set[str]()
        for index, part in enumerate(parts):
            names.add(name := tree.unique_name(part.name, names))
            parts[index] = replace(part, name=name)
        return Frame(children=tuple(parts), **kept)

    return edit_each(doc, tree.find_all(doc, layer), converted)
