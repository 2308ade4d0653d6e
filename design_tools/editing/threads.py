"""Text that runs on through frames and pages."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.document import Document, Page
from design_tools.document.layers import Text, new_id
from design_tools.document.tree import Found
from design_tools.errors import DesignError
from design_tools.layout.pages import on_page
from design_tools.text.block import TextBlock

MOST_FRAMES = 1000


def with_flow(layer: Text, **fields: Any) -> Text:
    return replace(layer, flow=replace(layer.flow, **fields))


def frames_of(doc: Document, story: str) -> list[Found]:
    frames = [f for f in tree.every_layer(doc) if isinstance(f.layer, Text) and f.layer.flow.story == story]
    return sorted(frames, key=lambda found: tree.as_kind(found.layer, Text).flow.order)


def block_in(doc: Document, found: Found) -> TextBlock:
    block = on_page(doc, found).placed.text
    assert block
    return block


def note_overset(ctx: Context, doc: Document, edited: Iterable[Found]) -> Document:
    """The frame that an edit overfills may be pages away from the layer that was edited."""
    for story in {found.layer.flow.story for found in edited if isinstance(found.layer, Text)}:
        if story and block_in(doc, last := frames_of(doc, story)[-1]).overflow:
            ctx.note(f"the thread does not fit: it is cut off in {last.path!r}; thread_text can add_pages")
    return doc


def with_enough_pages(ctx: Context, doc: Document, story: str) -> Document:
    """New pages are like the last frame's, with only a frame on them. Twice as many are tried each time."""
    *earlier, last = frames_of(doc, story)
    frame, bounds = tree.as_kind(last.layer, Text), on_page(doc, last).bounds
    if not block_in(doc, last).overflow:
        return doc
    if last.page not in doc.pages:
        raise DesignError("pages cannot be added to a thread on a master")
    blank = replace(frame, text="", spans=(), anchor=None, item=None, link=None, **bounds._asdict())
    at, names, added = doc.pages.index(last.page) + 1, {page.name for page in doc.pages}, list[Page]()
    for count in (1, 4, 16, 64, 256, MOST_FRAMES):
        for number in range(len(added) + 1, count + 1):
            names.add(name := tree.unique_name(f"page {at + number}", names))
            own = with_flow(blank, order=frame.flow.order + number, wraps=())
            own = replace(own, id=new_id(), name=f"{(earlier or [last])[0].layer.name} {len(earlier) + number + 1}")
            added.append(replace(last.page, id=new_id(), name=name, children=(own,), linked_to=None, adaptation=None))
        trial = replace(doc, pages=(*doc.pages[:at], *added, *doc.pages[at:]))
        used = [page for page in added if block_in(trial, Found(page, (), page.children[0])).lines]
        if len(used) < len(added):
            ctx.note(f"added {len(used)} pages")
            return replace(doc, pages=(*doc.pages[:at], *used, *doc.pages[at:]))
    raise DesignError(f"the text needs more than {MOST_FRAMES:,} pages; use a larger frame or smaller type")
