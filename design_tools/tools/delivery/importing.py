"""Another file's page as a layer."""

from typing import Unpack

from design_tools.context import Context, Reply
from design_tools.document.document import Document
from design_tools.editing.importing import Fit, place_file
from design_tools.registry import tool
from design_tools.tools.arguments import PageRef
from design_tools.tools.placement import Placement


@tool({"path": "logo.svg", "x": 20, "y": 20, "width": 80}, words="place insert logo vector artwork embed", kind="edit")
def import_file(
    ctx: Context,
    doc: Document,
    path: str,
    *,
    fit: Fit = "contain",
    from_page: PageRef | None = None,
    **place: Unpack[Placement],
) -> Reply:
    """Bring an SVG, PDF, AI, PSD or package into this document as an editable group, fitted to the box. `path` may be
    inline SVG markup."""
    return place_file(ctx, doc, path, place, fit, from_page)
