"""What a check reports, and how a reply lists it."""

from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple

from design_tools.document import tree
from design_tools.document.document import Document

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
    found = next(tree.every_layer(doc, finding.layer), None) if finding.layer else None
    name = found.layer.name if found else finding.layer
    result: dict[str, Any] = {"rule": finding.rule, "layer": name and name[:80], "severity": finding.severity}
    result["message"] = finding.message[:240]
    if finding.page and len(doc.pages) > 1:
        result["page"] = doc.page(finding.page).name
    if fix:
        tool, args = fix
        named = {key: reference(doc, args[key]) for key in ("layer",) if key in args}
        named |= {key: [reference(doc, one) for one in args[key]] for key in ("layers",) if key in args}
        result["fix"] = {"tool": tool, "args": args | named}
    return result


def reference(doc: Document, layer_id: str) -> str:
    """The shortest name or path that means this layer alone, or else its id."""
    if not (found := next(tree.every_layer(doc, layer_id), None)) or not 0 < len(found.path) < 120:
        return layer_id
    name = found.layer.name
    namesakes = [other for other in tree.every_layer(doc, name) if other.layer.id != layer_id]
    if not name or set(found.path) & set("*?[") or "/" in name + found.page.name:
        return layer_id
    if all(other.page.linked_to and not found.page.linked_to for other in namesakes):
        return name
    return layer_id if any(other.page.name == found.page.name for other in namesakes) else f"{found.page.name}/{name}"
