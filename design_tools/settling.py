"""What follows from every edit, and what the reply says about it."""

from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from design_tools.adaptation.links import follow_links
from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.addressing import short_reference
from design_tools.document.census import census
from design_tools.document.document import Document
from design_tools.document.layers import Image, Layer, Text
from design_tools.document.tree import Found, changed_layers
from design_tools.formats.rebuilding.names import MADE_UP
from design_tools.layout.overflow import overflow_of
from design_tools.layout.pages import lay_out, on_page
from design_tools.layout.place import scope_of
from design_tools.layout.placed import OnPage
from design_tools.layout.repositioning import keep_followers
from design_tools.limits import MAX_DOCUMENT_LAYERS, MAX_LAYERS, MAX_NESTING, MAX_PAGES, within
from design_tools.render.images import picture_box
from design_tools.storage.lost_assets import naming_lost_assets
from design_tools.text.embedding import embed_fonts

BOXES_SHOWN, LAYERS_WATCHED = 16, 200


def settle(ctx: Context, before: Document, after: Document) -> Document:
    require_limits(before, after)
    after = keep_followers(before, after)
    changed = list(changed_layers(before, after))
    if stale := [found.layer.id for found in changed if shows_stale_pixels(before, found.layer)]:
        after = tree.edit_as(after, stale, Text, lambda text: replace(text, saved=None))
        changed = list(changed_layers(before, after))
    with naming_lost_assets(after):
        after = embed_fonts(ctx, after, changed)
        if after.has_story:
            from design_tools.story.reflow import reflowed

            after = reflowed(before, after, ctx.note)
        return follow_links(ctx, before, after)


def require_limits(before: Document, after: Document) -> None:
    """A document that is already past a limit may still be edited, if that does not make it larger."""
    within(len(after.pages), MAX_PAGES, "pages")
    scope_of(after)  # refuses a component that holds itself
    old, new = census(before), census(after, before)
    within(new.layers, max(old.layers, MAX_DOCUMENT_LAYERS), "layers in the document")
    within(new.layers - old.layers, MAX_LAYERS, "new layers")
    within(new.depth, max(old.depth, MAX_NESTING), "levels of nesting")


def shows_stale_pixels(before: Document, layer: Layer) -> bool:
    if not (isinstance(layer, Text) and layer.saved):
        return False
    setting = attrgetter("text", "style", "spans", "paragraph", "flow", "width", "height", "min_size")
    return any(setting(old.layer) != setting(layer) for old in tree.every_layer(before, layer.id))


def describe_change(ctx: Context, before: Document | None, after: Document) -> dict[str, Any]:
    """The boxes of what changed. Laying it out also refuses an edit that cannot be laid out."""
    if before is None:
        return {}
    changed = [found for found in changed_layers(before, after) if not found.page.linked_to]
    changed, news = sorted(changed or changed_layers(before, after), key=listing_order), dict[str, int]()
    if after.has_story:
        from design_tools.story.changes import story_news, without_moved

        news = story_news(before, after, changed := without_moved(before, changed))
    for page in {found.page.id: found.page for found in changed[:LAYERS_WATCHED]}.values():
        with naming_lost_assets(after):
            lay_out(after, page)
    boxes: dict[str, list[int]] = {}
    for found in changed[:LAYERS_WATCHED]:
        here = on_page(after, found)
        note_surprises(ctx, here)
        if len(boxes) < BOXES_SHOWN and not (len(changed) > BOXES_SHOWN and is_nameless_part(found)):
            name = short_reference(after, found) if found.drawings_around else found.layer.name
            boxes[found.path if name in boxes else name] = here.bounds.rounded()
    cut = {"more_boxes": len(changed) - len(boxes)} if len(changed) > len(boxes) else {}
    return ({"boxes": boxes} | cut if boxes else {}) | news


def is_nameless_part(found: Found) -> bool:
    return bool(found.drawings_around and MADE_UP.fullmatch(found.layer.name))


def listing_order(found: Found) -> tuple[bool, bool, int]:
    """The caller's layers and all text, then the parts of drawings. In each, what was given a name is first."""
    is_part = bool(found.drawings_around) and not isinstance(found.layer, Text)
    return is_part, bool(MADE_UP.fullmatch(found.layer.name)), len(found.ancestors)


def note_surprises(ctx: Context, here: OnPage) -> None:
    layer, block = here.layer, here.placed.text
    if isinstance(layer, Text) and block:
        if overflow := overflow_of(here.placed):
            ctx.note(f"{layer.name!r} {overflow}")
        elif block.size < layer.style.size - 0.5:
            ctx.note(f"{layer.name!r} shrank to {block.size:.0f}px to fit")
        if block.missing:
            ctx.note(f"{layer.name!r}: no font has {block.missing[:20]!r}")
    elif isinstance(layer, Image) and here.placed.box.area:
        zoom = picture_box(layer, here.placed.box).width * here.matrix.scale / layer.picture.width
        if zoom > 1.5:
            ctx.note(f"{layer.name!r} is enlarged {zoom:.1f} times and will look soft")
