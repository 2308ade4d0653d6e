"""Where text runs: columns, threads and wraps."""

from typing import Annotated, Literal

from msgspec.structs import replace
from pydantic import Field

from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.addressing import is_glob
from design_tools.document.document import Document
from design_tools.document.layers import Text
from design_tools.document.tree import Found
from design_tools.document.type_styles import Wrap
from design_tools.editing.text import edit_each
from design_tools.editing.threads import MOST_FRAMES, frames_of, note_overset, with_enough_pages, with_flow
from design_tools.errors import DesignError
from design_tools.layout.pages import on_page
from design_tools.limits import within
from design_tools.registry import tool
from design_tools.text.spans import from_pieces, slicer
from design_tools.tools.arguments import Distance, LayerRef, LayerRefs

MOST_OBSTACLES = 50


@tool({"layer": "body", "columns": 2}, words="newspaper magazine two three column gutter")
def set_text_columns(
    doc: Document,
    layer: LayerRef,
    columns: Annotated[int, Field(ge=1, le=20)],
    gutter: Distance | None = None,
    balance: bool = True,
) -> Document:
    """Run a text layer in columns. With `balance` they end level; without, each fills the layer's height first."""

    def divided(found: Found) -> Text:
        old, width = tree.as_kind(found.layer, Text), on_page(doc, found).placed.box.width
        gap = old.style.size * 1.5 if gutter is None else gutter
        if old.flow.vertical:
            width = on_page(doc, found).placed.box.height
        if columns > 1 and (old.height if old.flow.vertical else old.width) is None:
            side = "height" if old.flow.vertical else "width"
            raise DesignError(f"{old.name!r} needs a {side} before it can have columns; use resize_layer")
        if gap * (columns - 1) >= width > 0:
            raise DesignError(f"the gutters leave no room for text in {width:.0f}px")
        return with_flow(old, columns=columns, gutter=gap, even_columns=balance)

    return edit_each(doc, tree.find_all(doc, layer), divided)


@tool(
    {"layers": ["first", "second"]},
    after=[
        ("add_text", {"name": "first", "text": "One long story. " * 9, "width": 200, "height": 80, "size": 16}),
        ("add_text", {"name": "second", "text": "", "x": 240, "width": 200, "height": 80}),
    ],
    words="link flow continue story frames pages overset autoflow book article, overflow into second text box",
)
def thread_text(ctx: Context, doc: Document, layers: LayerRefs, add_pages: bool = False) -> Document:
    """Flow one story through text layers in order, across pages. Each needs a width and a height; the later ones may be
    empty. The first holds all the copy and formatting. `add_pages` adds pages until it fits."""
    founds = tree.find_all(doc, layers)
    within(len(founds), MOST_FRAMES, "frames")
    head, *rest = frames = [tree.as_kind(found.layer, Text) for found in founds]
    if head.flow.story not in (None, head.id) and (earlier := frames_of(doc, head.flow.story or "")):
        before = [found.layer.id for found in earlier]
        if before[0] == head.flow.story:  # it extends the thread that its first layer is in
            return thread_text(ctx, doc, before[: before.index(head.id)] + [f.id for f in frames], add_pages)
    is_thread = bool(rest or add_pages)
    for frame in frames if is_thread else ():
        if frame.width is None or (frame.height is None and (add_pages or frame is not frames[-1])):
            raise DesignError(f"{frame.name!r} needs a width and a height to be threaded; use resize_layer")
        if frame.flow.track:
            raise DesignError(f"{frame.name!r} is on a path, so it cannot be threaded")
    if add_pages and head.flow.story and not rest:
        return note_overset(ctx, with_enough_pages(ctx, doc, head.id), founds)
    pieces = slicer(head)(0, len(head.text))
    for frame in (frame for frame in rest if frame.text):
        own = slicer(frame)(0, len(frame.text))
        pieces += [("\n", head.style)] * bool(pieces) + [
            (text, replace(s, paragraph=s.paragraph or frame.paragraph)) for text, s in own
        ]
    stories = {frame.id for frame in frames if frame.flow.story == frame.id}
    loosed = [found for story in stories for found in frames_of(doc, story)]
    doc = edit_each(doc, loosed, lambda found: with_flow(tree.as_kind(found.layer, Text), story=None, order=0))
    threaded = {head.id: from_pieces(head, pieces)} | {
        frame.id: replace(frame, text="", spans=(), style=head.style, paragraph=head.paragraph) for frame in rest
    }
    for order, (key, frame) in enumerate(threaded.items()):
        threaded[key] = with_flow(replace(frame, saved=None), story=head.id if is_thread else None, order=order)
    doc = edit_each(doc, tree.find_all(doc, list(threaded)), lambda found: threaded[found.layer.id])
    doc = with_enough_pages(ctx, doc, head.id) if add_pages else doc
    return note_overset(ctx, doc, [tree.find(doc, head.id)])


@tool({"layer": "body", "around": ["dot"], "gap": 12}, words="runaround avoid flow picture image contour shape")
def wrap_text_around(
    doc: Document,
    layer: LayerRef,
    around: LayerRefs,
    *,
    gap: Distance | None = None,
    shape: Literal["contour", "box", "none"] = "contour",
    both_sides: bool = False,
) -> Document:
    """Keep a text layer's lines clear of other layers, also after they move. A contour follows a shape or a cut-out;
    'none' removes the wrap. Lines take the wider side unless `both_sides`."""

    def wrapped(found: Found) -> Text:
        old = tree.as_kind(found.layer, Text)
        if old.flow.vertical or old.flow.track:
            raise DesignError(f"{old.name!r} is vertical or on a path, so it cannot wrap around a layer")
        targets = (tree.find_all(doc, n) if is_glob(n) else [tree.find(doc, n, found.page.id)] for n in around)
        ids = {one.layer.id for group in targets for one in group if one.page is found.page} - {
            old.id,
            *(outer.id for outer in found.ancestors),
        }
        if not ids:
            raise DesignError("text cannot wrap around itself, or around a frame that it is in")
        clear = old.style.size * 0.8 if gap is None else gap
        wraps = [wrap for wrap in old.flow.wraps if wrap.target not in ids]
        if shape != "none":
            wraps += [
                Wrap(target=key, gap=clear, contour=shape == "contour", both_sides=both_sides) for key in sorted(ids)
            ]
        within(len(wraps), MOST_OBSTACLES, "layers to wrap around")
        return with_flow(old, wraps=tuple(wraps))

    return edit_each(doc, tree.find_all(doc, layer), wrapped)
