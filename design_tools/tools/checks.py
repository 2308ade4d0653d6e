"""Checking a design."""

from typing import Annotated, Any

from pydantic import Field

from design_tools.checks.design import Prover, check_page
from design_tools.checks.findings import Finding, report
from design_tools.context import Context
from design_tools.document.document import Document
from design_tools.registry import tool


@tool(
    {},
    words="lint review audit problems mistakes readable legible contrast overflow overlap accessibility, anything "
    "wrong, errors, quality, proofread, critique, QA",
)
def check_design(
    ctx: Context, doc: Document, offset: Annotated[int, Field(ge=0)] = 0, brief: str = ""
) -> dict[str, Any]:
    """Find unreadable, overflowing or colliding text and other faults on all pages. Each `fix` is a batch call that
    clears its finding. Role `decoration` exempts text, but not the `brief`'s copy (default: as logged)."""
    findings: list[Finding] = []
    for done, page in enumerate(doc.pages):
        ctx.progress(done, len(doc.pages))
        findings += check_page(doc, page, brief)
    return report(doc, findings, offset, Prover(ctx, doc, brief).fix_for)
