"""Running every rule on a page, and proving that a fix works."""

from collections.abc import Iterator

from design_tools.checks import legibility, pictures, polish, setting
from design_tools.checks.findings import Finding, Fix
from design_tools.checks.scene import Scene
from design_tools.context import Context
from design_tools.document.document import Document, Page
from design_tools.errors import DesignError
from design_tools.layout.pages import lay_out
from design_tools.manifest import load_tool

TEXT_RULES = (
    setting.overflow,
    setting.off_page,
    setting.collisions,
    legibility.legibility,
    polish.small_type,
    polish.margins,
    polish.widow,
)
PAGE_RULES = (pictures.empty_page, pictures.qr_codes, pictures.images, polish.alignment, polish.fonts, polish.hierarchy)


def check_page(doc: Document, page: Page) -> tuple[Finding, ...]:
    """The result is kept on the page, so an edit to a long document rechecks only the pages that it changed."""
    placed = lay_out(doc, page)
    key = placed.children, doc.medium, doc.dpi, len(doc.pages) > 1
    if (kept := page.__dict__.get("findings")) is None or kept[0] != key:
        findings = tuple(finding._replace(page=page.id) for finding in run_rules(Scene(doc, placed)))
        kept = page.__dict__["findings"] = key, findings
    result: tuple[Finding, ...] = kept[1]
    return result


def run_rules(scene: Scene) -> Iterator[Finding]:
    for text in scene.texts:
        yield from setting.content(scene, text)
    for text in scene.copy:
        for text_rule in TEXT_RULES:
            yield from text_rule(scene, text)
    for rule in PAGE_RULES:
        yield from rule(scene)


def proven_fix(ctx: Context, doc: Document, finding: Finding) -> Fix | None:
    """The first fix that clears the finding and brings no new error; best of all, no new warning either."""
    before = {(old.rule, old.layer, old.severity) for old in check_page(doc, doc.page(finding.page))}
    fallback = None
    for fix in finding.fixes:
        if not (fixed := tried(ctx, doc, fix)):
            continue
        page = next((page for page in fixed.pages + fixed.masters if page.id == finding.page), None)
        after = check_page(fixed, page) if page else ()
        if any(left.rule == finding.rule and finding.layer in (left.layer, None) for left in after):
            continue
        new = {left.severity for left in after if (left.rule, left.layer, left.severity) not in before}
        if not new:
            return fix
        if "error" not in new:
            fallback = fallback or fix
    return fallback


def tried(ctx: Context, doc: Document, fix: Fix) -> Document | None:
    try:
        tool = load_tool(fix[0])
        supplied = {"ctx": Context(ctx.store, ctx.workspace)} if "ctx" in tool.parameters else {}
        result = tool.function(doc=doc, **supplied, **tool.arguments(fix[1], doc))
    except DesignError:
        return None  # the layer is locked, or its frame decides that
    fixed: Document | None = result if isinstance(result, Document) else result.doc
    return fixed
