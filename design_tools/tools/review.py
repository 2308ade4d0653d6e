"""Looking at a design."""

from typing import Annotated

from pydantic import Field

from design_tools.context import Context, Reply
from design_tools.document.document import Document
from design_tools.registry import tool
from design_tools.render.previews import encode_preview, page_picture, pages_sheet
from design_tools.tools.arguments import BoxArg, PageRef

PAGES_SHOWN = 24


@tool({"max_size": 800}, words="look see render show view zoom screenshot", kind="read")
def preview(
    ctx: Context,
    doc: Document,
    page: PageRef | None = None,
    max_size: Annotated[int, Field(ge=16)] = 1024,
    region: BoxArg | None = None,
) -> Reply:
    """See the design: all pages, one `page`, or a close-up of a `region` [x, y, width, height]."""
    if page is None and region is None and len(doc.pages) > 1:
        if len(doc.pages) > PAGES_SHOWN:
            ctx.note(f"these are the first {PAGES_SHOWN} of {len(doc.pages)} pages")
        picture = pages_sheet(doc, doc.pages[:PAGES_SHOWN], max(400, max_size * 3 // 2))
    else:
        picture = page_picture(doc, doc.page(page), max_size, region)
    return Reply({"size": picture.size}, [encode_preview(picture)])
