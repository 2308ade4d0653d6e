"""Looking at a document as it was."""

from typing import Annotated

from pydantic import Field

from design_tools.context import Context, Reply
from design_tools.document.document import Document
from design_tools.registry import tool
from design_tools.render.previews import encode_preview, page_picture


@tool({"revision": 1}, words="look at an earlier older approved state", kind="read")
def preview_revision(
    ctx: Context,
    doc: Document,
    revision: Annotated[int, Field(ge=1, le=10**9)],
    max_size: Annotated[int, Field(ge=16)] = 1024,
) -> Reply:
    """See the first page of an earlier revision, without going back to it."""
    earlier = ctx.store.load(ctx.store.revision(ctx.draft().id, revision))
    picture = page_picture(earlier, earlier.pages[0], max_size)
    return Reply({"size": picture.size}, [encode_preview(picture)])
