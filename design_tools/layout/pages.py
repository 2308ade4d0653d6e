"""Laying out whole pages."""

from design_tools.document.document import Document, Page
from design_tools.document.tree import Found
from design_tools.layout.place import Scope, place_freely
from design_tools.layout.placed import OnPage, PlacedPage
from design_tools.layout.text_flow import flow_text


def lay_out(doc: Document, page: Page) -> PlacedPage:
    return flow_text(doc, page, place_page)


def place_page(doc: Document, page: Page) -> PlacedPage:
    scope = Scope(fonts=doc.fonts)
    kept: tuple[Scope, PlacedPage] | None = page.__dict__.get("placed")
    if kept is None or kept[0] != scope:
        children = place_freely(page.children, page.width, page.height, page.trim_box.inset(page.margins), scope)
        kept = page.__dict__["placed"] = scope, PlacedPage(page, children)
    return kept[1]


def on_page(doc: Document, found: Found) -> OnPage:
    """Where a layer really is."""
    return lay_out(doc, found.page).at([layer.id for layer in (*found.ancestors, found.layer)])
