"""Carrying an edit to the pages that are linked to its page."""

from msgspec.structs import replace

from design_tools.context import Context
from design_tools.document.document import Document, Page
from design_tools.layout.pages import lay_out


def follow_links(ctx: Context, before: Document, after: Document) -> Document:
    if not any(page.linked_to for page in after.pages):
        return after
    old, new = ({page.id: page for page in doc.pages} for doc in (before, after))
    pages = tuple(followed(ctx, before, after, old, new, page) if page.linked_to else page for page in after.pages)
    return replace(after, pages=pages)


def followed(
    ctx: Context, before: Document, after: Document, old: dict[str, Page], new: dict[str, Page], page: Page
) -> Page:
    from design_tools.adaptation import overrides, sizes  # they bring in the renderer, which a plain edit never needs

    source, old_source, was = new.get(page.linked_to or ""), old.get(page.linked_to or ""), old.get(page.id)
    if not source or (not was and page.children and not overrides.followers(page)):
        return replace(page, linked_to=None)  # its source is gone, or it is a copy of a size
    if not was or not old_source or was.adaptation != page.adaptation:
        return page  # just made, or made again
    stale = (was.width, was.height, was.bleed, was.safe_area) != (page.width, page.height, page.bleed, page.safe_area)
    if page is not was and not stale:
        page = overrides.recorded(was, page, old_source, source)
        stale = overrides.as_seen_by(page, source) != overrides.as_seen_by(was, source)
    if not stale and lay_out(after, source) == lay_out(before, old_source):
        return page
    page = sizes.refreshed(after, page, source)
    earlier = was.adaptation.dropped if was.adaptation else ()
    if lost := [name for name in (page.adaptation.dropped if page.adaptation else ()) if name not in earlier]:
        ctx.note(f"{page.name} no longer has room for {', '.join(lost[:8])}")
    return page
