"""Running every rule on a page, and proving that a fix works."""

from collections.abc import Iterator
from typing import NamedTuple

from design_tools.checks import legibility, pictures, polish, setting
from design_tools.checks.artwork import artwork
from design_tools.checks.assets import missing_assets
from design_tools.checks.collisions import collisions
from design_tools.checks.drowning import drowning
from design_tools.checks.findings import Finding, Fix, Severity
from design_tools.checks.legibility import is_harmed
from design_tools.checks.lettering import Lettering
from design_tools.checks.probe import read
from design_tools.checks.scene import CROWD, Scene, look, reach
from design_tools.context import Context, Progress
from design_tools.document.document import Document, Page
from design_tools.document.geometry import Box
from design_tools.document.memo import KeyedMemo
from design_tools.errors import DesignError
from design_tools.layout.pages import lay_out
from design_tools.layout.placed import OnPage
from design_tools.manifest import load_tool
from design_tools.storage.assets import MissingAsset

TEXT_RULES = (
    setting.overflow,
    setting.off_page,
    collisions,
    legibility.legibility,
    drowning,
    polish.small_type,
    polish.margins,
    polish.widow,
)
PAGE_RULES = {
    setting.lost_endings: ("overflow",),
    pictures.empty_page: ("empty-page",),
    pictures.qr_codes: ("qr-code",),
    pictures.images: ("stretched", "low-resolution"),
    polish.alignment: ("alignment",),
    polish.fonts: ("fonts",),
    polish.hierarchy: ("hierarchy",),
}
TOLERATED = ("alignment", "widow", "margin", "hierarchy")  # the new warnings that a fix for an error may bring
FINDINGS = KeyedMemo[tuple[Finding, ...]]()


def check_page(
    doc: Document, page: Page, brief: str = "", progress: Progress = lambda done, total: None
) -> tuple[Finding, ...]:
    if not (missing := missing_assets(doc, page)):
        return apply_rules(doc, page, brief, progress)
    try:
        return (*missing, *apply_rules(doc, page, brief, progress))
    except MissingAsset:
        return tuple(missing)


def apply_rules(doc: Document, page: Page, brief: str, progress: Progress) -> tuple[Finding, ...]:
    """The result is kept on the page, so an edit to a long document rechecks only the pages that it changed."""
    placed = lay_out(doc, page)
    key = placed.children, doc.medium, doc.dpi, brief
    if (findings := FINDINGS.get(page, key)) is None:
        scene = Scene(doc, placed, brief)
        found: list[Finding] = []
        for done, text in enumerate(scene.texts):
            progress(done, len(scene.texts))
            found += text_findings(scene, [text])
        found += (finding for rule in PAGE_RULES for finding in rule(scene))
        findings = tuple(finding._replace(page=page.id) for finding in found)
        if not scene.depends_on_neighbours:
            FINDINGS.keep(page, key, findings)
    return findings


def text_findings(scene: Scene, texts: list[Lettering]) -> Iterator[Finding]:
    for text in texts:
        yield from setting.content(scene, text)
        if scene.is_decorative(text) or scene.is_echo(text):
            continue
        is_sound = True
        for finding in (finding for rule in TEXT_RULES for finding in rule(scene, text)):
            is_sound &= finding.severity != "error"
            yield finding
        if is_sound:  # or else the artwork has most likely been named already
            yield from artwork(scene, text)


class Before(NamedTuple):
    scene: Scene
    known: set[tuple[str, str | None, Severity]]  # each finding's rule, layer and severity
    faulty: set[str | None]  # the layers that have an error


class Prover:
    """Tries fixes on a copy of the document, so that only one which works is offered."""

    def __init__(self, ctx: Context, doc: Document, brief: str = "") -> None:
        self.ctx, self.doc, self.brief, self.pages = ctx, doc, brief, dict[str, Before]()

    def before(self, page: Page) -> Before:
        if page.id not in self.pages:
            known = {(old.rule, old.layer, old.severity) for old in check_page(self.doc, page, self.brief)}
            faulty = {layer for _, layer, severity in known if severity == "error"}
            self.pages[page.id] = Before(Scene(self.doc, lay_out(self.doc, page)), known, faulty)
        return self.pages[page.id]

    def fix_for(self, finding: Finding) -> Fix | None:
        """The first fix that clears the finding and keeps the design; best of all, with no new warning."""
        try:
            return self.best_fix(finding) if finding.fixes else None
        except MissingAsset:
            return None

    def best_fix(self, finding: Finding) -> Fix | None:
        page = self.doc.page(finding.page)
        known = self.before(page).known
        fallback = None
        for fix in finding.fixes:
            if not (fixed := tried(self.ctx, self.doc, fix)):
                continue
            warns = False
            for left in self.rechecked(page, fixed, finding):
                is_new = (left.rule, left.layer, left.severity) not in known
                is_worse = is_new and (left.rule not in TOLERATED or finding.severity != "error" or bool(fallback))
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
        before = self.before(page)
        after = Scene(fixed, lay_out(fixed, changed), self.brief, before.scene)
        touched = {order for area in changed_areas(before.scene, after) for order in after.near(area)}
        texts = [text for text in after.texts if text.order in touched or text.layer.id == finding.layer]
        if len(texts) > CROWD:  # in a pile, it is enough not to spoil the texts that are sound
            texts = [text for text in texts if text.layer.id == finding.layer or text.layer.id not in before.faulty]
        rules = [rule for rule, names in PAGE_RULES.items() if {finding.rule, "qr-code"} & {*names}]
        yield from text_findings(after, sorted(texts, key=lambda text: text.layer.id != finding.layer))
        yield from (found for rule in rules for found in rule(after))
        if any(spoils(before.scene, after, text) for text in texts):
            yield finding
        added = [one for one in fixed.pages if one.id not in self.doc.places]
        for one in added[:1] + added[1:][-1:]:  # those between are like the first
            yield from check_page(fixed, one, self.brief)


def spoils(before: Scene, after: Scene, text: Lettering) -> bool:
    """True if a fix has parted a text from its shadow or put it on artwork. The rules might take either as meant."""
    old = before.text_at.get(before.order_of.get(text.layer.id, -1))
    if not old:
        return False
    if is_harmed((was := read(before, old)).covered) and not is_harmed(read(after, text).covered):
        return read(after, text).on_edges > 0  # brought out from under the artwork, it must not lie across it
    if old.ink == text.ink:
        return False
    shadows = {copy.layer.id: copy.ink for copy in before.copies_of(old)}
    if shadows and any(shadows.get(other.layer.id) == other.ink for other in after.texts):
        return True
    return not was.is_buried and read(after, text).on_edges > 1.25 * was.on_edges


def changed_areas(before: Scene, after: Scene) -> Iterator[Box]:
    if before.order_of.keys() != after.order_of.keys():
        yield after.page.bleed_box
        return
    raised, lowered = list[OnPage](), list[OnPage]()
    for order, new in enumerate(after.items):
        old = before.items[was := before.order_of[new.layer.id]]
        if (old.placed is not new.placed and look(old.placed) != look(new.placed)) or old.matrix != new.matrix:
            yield from (reach(old), reach(new))
        if order != was:
            (raised if order > was else lowered).append(new)
    yield from map(reach, raised if len(raised) < len(lowered) else lowered)  # the others only made way


def tried(ctx: Context, doc: Document, fix: Fix) -> Document | None:
    try:
        tool = load_tool(fix[0])
        supplied = {"ctx": Context(ctx.store, ctx.workspace)} if "ctx" in tool.parameters else {}
        result = tool.function(doc=doc, **supplied, **tool.arguments(fix[1], doc))
    except DesignError:
        return None  # the layer is locked, or its frame decides that
    fixed: Document | None = result if isinstance(result, Document) else result.doc
    return fixed
