"""Links that can be clicked in a PDF."""

from typing import Annotated

from msgspec.structs import replace
from pydantic import Field

from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.editing.text import edit_text, ranges_of
from design_tools.errors import DesignError
from design_tools.reading.links import is_address
from design_tools.registry import tool
from design_tools.text.spans import restyle_ranges
from design_tools.tools.arguments import LayerRef, PageRef
from design_tools.tools.text.text_arguments import Words


@tool({"layer": "headline", "url": "https://example.com"}, words="hyperlink clickable URL website email, jump to page")
def set_link(
    doc: Document,
    layer: LayerRef,
    url: Annotated[str, Field(max_length=2_000)] | None = None,
    *,
    to_page: PageRef | None = None,
    match: Words | None = None,
) -> Document:
    """Make a layer, or the words that `match` in it, a link in PDFs. Neither `url` nor `to_page` removes it."""
    if url and to_page is not None:
        raise DesignError("give url or to_page, not both")
    if url and not is_address(url := url.strip()):
        raise DesignError(f"url: {url[:60]!r} must start with https://, http://, mailto: or tel:")
    target = url or ("" if to_page is None else f"#{doc.page(to_page).id}")
    if not match:
        return tree.update(doc, layer, href=target)
    return edit_text(
        doc, layer, lambda old: restyle_ranges(old, ranges_of(old, match, None), lambda s: replace(s, link=target))
    )
