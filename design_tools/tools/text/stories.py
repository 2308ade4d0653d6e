"""Long text that flows through pages."""

from typing import Annotated

from pydantic import Field

from design_tools.context import Context, Reply
from design_tools.document.document import Document
from design_tools.editing.importing import flattened_entry
from design_tools.errors import DesignError
from design_tools.formats.manuscripts import manuscript_of
from design_tools.limits import MAX_TEXT
from design_tools.registry import tool
from design_tools.story.inserting import with_new_story, with_passage
from design_tools.tools.arguments import LayerRefs, PageRef


@tool(
    {"markdown": "# Notes\n\nDoors open at *eight*.", "into": ["body"]},
    words="report book manuscript Markdown Word docx footnotes contents chapter, insert paragraph, long document",
    kind="edit",
)
def flow_story(
    ctx: Context,
    doc: Document,
    path: str | None = None,
    markdown: Annotated[str, Field(max_length=MAX_TEXT)] | None = None,
    *,
    into: LayerRefs | None = None,
    page: PageRef | None = None,
    after: str | None = None,
    before: str | None = None,
) -> Reply:
    """Flow a .md or .docx, or `markdown`, `into` boxes or a `page`'s columns, adding pages. Or add it to a story
    `after` or `before` a block (its name, or words in it); by default at the end."""
    if (path is None) == (markdown is None):
        raise DesignError("give path or markdown, and not both")
    if sum(place is not None for place in (into, page, after, before)) > 1:
        raise DesignError("give only one of into, page, after and before")
    source = ctx.workspace.existing(path) if path is not None else ctx.workspace.resolve("the text.md")
    manuscript = manuscript_of(source.read_bytes() if markdown is None else markdown.encode(), source, ctx.workspace)
    if after is not None or before is not None or (doc.has_story and into is None and page is None):
        doc = with_passage(doc, manuscript, before if after is None else after, is_before=before is not None)
    else:
        doc = with_new_story(doc, manuscript, into, page)
    return Reply(flattened_entry(manuscript.losses), doc=doc)
