"""Carrying an edit to the pages that are linked to its page."""

from design_tools.context import Context
from design_tools.document.document import Document


def follow_links(ctx: Context, before: Document, after: Document) -> Document:
    return after
