"""Checking a design."""

import itertools
from typing import Annotated, Any

from pydantic import Field

from design_tools.checks.accessibility import is_long_read, missing_alt_text
from design_tools.checks.design import check_page
from design_tools.checks.findings import FINDINGS_SHOWN, Finding, Fix, report
from design_tools.checks.for_client import ForClient
from design_tools.checks.motion import check_motion
from design_tools.context import Context, Progress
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
    steps, client, proved = len(doc.pages) + 1, ForClient(ctx, doc, brief), itertools.count()

    def within(step: int) -> Progress:
        return lambda done, total: ctx.progress(step + done / total, steps)

    def fix_for(finding: Finding) -> Fix | None:
        within(steps - 1)(next(proved), FINDINGS_SHOWN)
        return client.fix_for(finding)

    for done, page in enumerate(doc.pages):
        ctx.progress(done, steps)
        findings += client.findings(page, check_page(doc, page, brief, within(done)))
    findings += missing_alt_text(doc) if is_long_read(doc) else ()
    findings += check_motion(doc)
    return report(doc, findings, offset, fix_for)
