"""A document imposed on a named sheet."""

from typing import Any

from design_tools.document.document import Document
from design_tools.document.presets import find_preset
from design_tools.document.units import parse_length
from design_tools.errors import DesignError
from design_tools.production.imposing import Scheme, imposed, plan_sheet

SHEET_MARGIN = "6mm"


def sheets_of(
    doc: Document,
    sheet: str,
    scheme: Scheme,
    copies: int | None = None,
    gap: float | None = None,
    margin: float | None = None,
    marks: bool = True,
) -> tuple[Document, dict[str, Any]]:
    """The imposed document, and what a reply says about it."""
    page, preset = doc.pages[0], find_preset(sheet)
    if odd := next((p for p in doc.pages if abs(p.width - page.width) + abs(p.height - page.height) > 0.01), None):
        raise DesignError(f"{odd.name!r} is not the size of {page.name!r}; a sheet takes pages of one size")
    if scheme == "duplex" and len(doc.pages) % 2:
        raise DesignError("duplex needs a back after each front, and the number of pages is odd")
    size = parse_length(preset.width, doc.dpi), parse_length(preset.height, doc.dpi)
    is_turned = sheet.strip().lower().endswith(("landscape", "portrait"))
    gap = 0 if scheme == "booklet" else 2 * page.bleed if gap is None else gap
    margin = parse_length(SHEET_MARGIN, doc.dpi) if margin is None else margin
    plan = plan_sheet(page, [size] if is_turned else [size, size[::-1]], gap, margin, scheme)
    if scheme == "booklet" or (copies is None and len(doc.pages) > 1 + (scheme == "duplex")):
        copies = 1
    result = imposed(doc, plan, scheme, copies or len(plan.cells), marks)
    return result, {"pages": len(result.pages), "across": plan.columns, "down": plan.rows}
