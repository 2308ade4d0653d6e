"""Checking what a screen reader gets."""

from typing import Annotated, Any

from pydantic import Field

from design_tools.checks.accessibility import missing_alt_text, missing_language
from design_tools.checks.findings import report
from design_tools.document.document import Document
from design_tools.document.summary import clipped
from design_tools.layout.pages import lay_out
from design_tools.reading.passages import passages_of
from design_tools.registry import tool
from design_tools.tools.arguments import PageRef

ORDER_SHOWN = 80


@tool({}, words="alt text missing, screen reader, tagged PDF/UA, reading order, WCAG, section 508, accessible")
def check_accessibility(
    doc: Document, page: PageRef | None = None, offset: Annotated[int, Field(ge=0)] = 0
) -> dict[str, Any]:
    """Find pictures without alt text on all pages, and list a `page`'s layers in the order that its PDF is read."""
    order = [clipped(passage.here.layer.name, 60) for passage in passages_of(lay_out(doc, doc.page(page)))]
    more = {"more_in_order": len(order) - ORDER_SHOWN} if len(order) > ORDER_SHOWN else {}
    findings = [*missing_language(doc), *missing_alt_text(doc)]
    return report(doc, findings, offset) | {"reading_order": order[:ORDER_SHOWN]} | more
