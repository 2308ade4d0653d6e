"""Running every rule on a page, and proving that a fix works."""

from collections.abc import Iterator

from design_tools.checks import legibility, pictures, polish, setting
from design_tools.checks.findings import Finding, Fix
from design_tools.checks.lettering import Lettering
from design_tools.checks.scene import Scene, look, reach
from design_tools.context import Context
from design_tools.document.document import Document, Page
from design_tools.document.geometry import Box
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
PAGE_RULES = {
    pictures.empty_page: ("empty-page",),
    pictures.qr_codes: ("qr-code",),
    pictures.images: ("stretched", "low-resolution"),
    polish.alignment: ("alignment",),
    polish.fonts: ("fonts",),
    polish.hierarchy: ("hierarchy",),
}


def check_page(doc: Document, page: Page, brief: str = "") -> tuple[Finding, ...]:
    """The result is kept on the page, so an edit to a long document rechecks only the pages that it changed."""
    placed = lay_out(doc, page)
    key = placed.children, doc.medium, doc.dpi, brief
    if (kept := page.__dict__.get("findings")) is None or kept[0] != key:
        scene = Scene(doc, placed, brief)
        found = [*text_findings(scene, scene.texts), *(finding for rule in PAGE_RULES for finding in rule(scene))]
        kept = key, tuple(finding._replace(page=page.id) for finding in found)
        page.__dict__["findings"] = None if scene.depends_on_neighbours else kept
    result: tuple[Finding, ...] = kept[1]
    return result


def text_findings(scene: Scene, texts: list[Lettering]) -> Iterator[Finding]:
    for text in texts:
        yield from setting.content(scene, text)
        for rule in () if scene.is_decorative(text) else TEXT_RULES:
            yield from rule(scene, text)


class Prover:
    """Tries fixes on a copy of the document, so that only one which works is offered."""

    def __init__(self, ctx: Context, doc: Document, brief: str = "") -> None:
        self.ctx, self.doc, self.brief, self.scenes = ctx, doc, brief, dict[str, Scene]()

    def fix_for(self, finding: Finding) -> Fix | None:
        """The first fix that clears the finding and brings no new error; best of all, no new warning either."""
        page = self.doc.page(finding.page)
        known = {(old.rule, old.layer, old.severity) for old in check_page(self.doc, page, self.brief)}
        fallback = None
        for fix in finding.fixes:
            if not (fixed := tried(self.ctx, self.doc, fix)):
                continue
            warns = False
            for left in self.rechecked(page, fixed, finding):
                is_new = (left.rule, left.layer, left.severity) not in known
                is_worse = is_new and (left.severity == "error" or fallback is not None)
                if is_worse or (left.rule, left.layer) == (finding.rule, finding.layer):
                    break
                warns |= is_new
            else:
                if not warns:
                    return fix
                fallback = fix
        return fallback

    def rechecked(self, page: Page, fixed: Document, finding: Finding) -> Iterator[Finding]:
        """The findings in the part of the page that a fix has touched, the likeliest to rule it out first."""
        if not (changed := next((one for one in fixed.pages if one.id == page.id), None)):
            return
        if page.id not in self.scenes:
            self.scenes[page.id] = Scene(self.doc, lay_out(self.doc, page))
        before, after = self.scenes[page.id], Scene(fixed, lay_out(fixed, changed), self.brief)
        touched = {order for area in changed_areas(before, after) for order in after.near(area)}
        texts = [text for text in after.texts if text.order in touched or text.layer.id == finding.layer]
        rules = [rule for rule, names in PAGE_RULES.items() if finding.rule in names or "qr-code" in names]
        yield from text_findings(after, sorted(texts, key=lambda text: text.layer.id != finding.layer))
        yield from (found for rule in rules for found in rule(after))


def changed_areas(before: Scene, after: Scene) -> Iterator[Box]:
    if len(before.items) != len(after.items):
        yield after.page.bleed_box
        return
    for old, new in zip(before.items, after.items, strict=True):
        if (old.placed is not new.placed and look(old.placed) != look(new.placed)) or old.matrix != new.matrix:
            yield from (reach(old), reach(new))


def tried(ctx: Context, doc: Document, fix: Fix) -> Document | None:
    try:
        tool = load_tool(fix[0])
        supplied = {"ctx": Context(ctx.store, ctx.workspace)} if "ctx" in tool.parameters else {}
        result = tool.function(doc=doc, **supplied, **tool.arguments(fix[1], doc))
    except DesignError:
        return None  # the layer is locked, or its frame decides that
    fixed: Document | None = result if isinstance(result, Document) else result.doc
    return fixed
