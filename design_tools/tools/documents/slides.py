"""What a page has only as a slide."""

from typing import Annotated

from msgspec.structs import replace
from pydantic import Field

from design_tools.context import Reply
from design_tools.document.document import Document
from design_tools.limits import MAX_REPLY_CHARACTERS
from design_tools.registry import tool
from design_tools.tools.arguments import PageRef

LONGEST_NOTES = MAX_REPLY_CHARACTERS // 2


@tool(
    {"page": 1, "text": "Thank the growers."},
    words="presenter script talk track, hide slide in PowerPoint",
    kind="edit",
)
def set_speaker_notes(
    doc: Document,
    page: PageRef,
    text: Annotated[str, Field(max_length=LONGEST_NOTES)] | None = None,
    *,
    skipped: bool | None = None,
) -> Reply:
    """Set a slide's speaker notes for PPTX, or with no `text` read them. A `skipped` slide is hidden in the show."""
    old = doc.page(page)
    new = replace(
        old,
        speaker_notes=old.speaker_notes if text is None else text,
        skipped=old.skipped if skipped is None else skipped,
    )
    told = {"speaker_notes": new.speaker_notes[:LONGEST_NOTES], "skipped": new.skipped} if text is None else {}
    return Reply(told, doc=doc.with_page(new))
