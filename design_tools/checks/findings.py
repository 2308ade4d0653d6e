"""What a check reports, and how a reply lists it."""

from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple

from design_tools.document import tree
from design_tools.document.addressing import short_reference
from design_tools.document.document import Document
from design_tools.errors import DesignError

Severity = Literal["error", "warning"]
Fix = tuple[str, dict[str, Any]]  # a tool and its arguments
FINDINGS_SHOWN = 25


class Finding(NamedTuple):
    rule: str
    severity: Severity
    layer: str | None  # an id, as is `layer` in a fix; the reply turns it into a name. None means the whole page.
    message: str  # short, with the measurement
    fixes: tuple[Fix, ...] = ()  # best first
    page: str | None = None  # an id


def first_fix(finding: Finding) -> Fix | None:
    return finding.fixes[0] if finding.fixes else None


def report(
    doc: Document, findings: Iterable[Finding], offset: int = 0, fix_for: Callable[[Finding], Fix | None] = first_fix
) -> dict[str, Any]:
    """One reply's worth of findings, errors first, with the totals and the `next` offset if there are more."""
    ordered = sorted(findings, key=lambda finding: finding.severity != "error")
    errors = sum(finding.severity == "error" for finding in ordered)
    shown = [entry(doc, finding, fix_for(finding)) for finding in ordered[offset : offset + FINDINGS_SHOWN]]
    more = {"next": offset + FINDINGS_SHOWN} if offset + FINDINGS_SHOWN < len(ordered) else {}
    return {"findings": shown, "errors": errors, "warnings": len(ordered) - errors} | more


def entry(doc: Document, finding: Finding, fix: Fix | None) -> dict[str, Any]:
    found = located(doc, finding.layer) if finding.layer else None
    name = found.layer.name[:80] if found else finding.layer
    result: dict[str, Any] = {"rule": finding.rule, "layer": name, "severity": finding.severity}
    result["message"] = finding.message[:240]
    if finding.page and len(doc.pages) > 1:
        result["page"] = doc.page(finding.page).name
    if fix:
        tool, args = fix
        named: dict[str, Any] = {"layer": reference(doc, args["layer"])} if "layer" in args else {}
        named |= {"layers": [reference(doc, one) for one in args["layers"]]} if "layers" in args else {}
        result["fix"] = {"tool": tool, "args": args | named}
    return result


def located(doc: Document, layer_id: str) -> tree.Found | None:
    try:
        return tree.find(doc, layer_id)
    except DesignError:
        return None


def reference(doc: Document, layer_id: str) -> str:
    found = located(doc, layer_id)
    return short if found and len(short := short_reference(doc, found)) < 120 else layer_id
