"""A page's findings with those of its client: written rules, and a logo that shows and is never recoloured."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from design_tools.checks.brand import is_logo, logos_on
from design_tools.checks.client_rules import rule_findings
from design_tools.checks.design import Prover, tried
from design_tools.checks.findings import Finding, Fix
from design_tools.checks.logo_ground import unseen_logos
from design_tools.clients.book import CLIENTS, client_book
from design_tools.clients.rules import Rule
from design_tools.context import Context
from design_tools.document.document import Document, Page
from design_tools.document.layers import Text
from design_tools.errors import DesignError
from design_tools.layout.pages import lay_out
from design_tools.layout.placed import walk
from design_tools.storage.assets import MissingAsset


class ForClient:
    def __init__(self, ctx: Context, doc: Document, brief: str = "") -> None:
        self.ctx, self.doc, self.prover = ctx, doc, Prover(ctx, doc, brief)

    @cached_property
    def rules(self) -> list[Rule]:
        """A copy that a batch has only just made is for the client of its original."""
        if not (self.ctx.store.home / CLIENTS).exists():
            return []
        try:
            with client_book(self.ctx.store.home) as book:
                client, is_sent = book.work([self.ctx.current or "", *self.ctx.drafts])
                return [rule for rule in book.in_force(client, is_sent) if rule.check]
        except DesignError as error:
            self.ctx.note(f"the client's rules were not checked: {error}")
            return []

    def findings(self, page: Page, general: Iterable[Finding]) -> list[Finding]:
        general = list(general)
        try:
            lettering = self.logo_lettering(page) if any(one.rule == "contrast" for one in general) else set()
            kept = [one for one in general if not (one.rule == "contrast" and one.layer in lettering)]
            return kept + list(self.own_findings(self.doc, page, is_suspect=len(kept) < len(general)))
        except MissingAsset:
            return general

    def own_findings(self, doc: Document, page: Page, is_suspect: bool) -> Iterator[Finding]:
        if self.rules:
            yield from rule_findings(doc, page, self.rules)
        if is_suspect or doc.brand or self.rules:
            yield from unseen_logos(doc, page)

    def logo_lettering(self, page: Page) -> set[str]:
        """The type inside logos. Where the logo is all that there is to read, it is the design, and may be changed."""
        layers = list(lay_out(self.doc, page).walk())
        logos = [logo for logo in logos_on(layers) if not isinstance(logo.layer, Text)]
        inside = {here.layer.id for logo in logos for here in walk((logo.placed,))}
        has_copy = any(isinstance(h.layer, Text) and h.layer.id not in inside and not is_logo(h.layer) for h in layers)
        return inside if has_copy or self.doc.brand else set()

    def fix_for(self, finding: Finding) -> Fix | None:
        """One that clears it and breaks no rule, whichever check found it."""
        is_own = finding.rule.startswith("rule-") or finding.rule == "logo-contrast"
        if not (finding.fixes and (is_own or self.rules)):
            return self.prover.fix_for(finding)
        page, is_logo_lost = self.doc.page(finding.page), finding.rule == "logo-contrast"

        def broken(doc: Document) -> set[tuple[str, str | None]]:
            found = self.own_findings(doc, doc.page(page.id), is_logo_lost)
            return {(one.rule, one.layer) for one in found}

        allowed = broken(self.doc) - {(finding.rule, finding.layer)}
        fixes = [fix for fix in finding.fixes if (fixed := tried(self.ctx, self.doc, fix)) and broken(fixed) <= allowed]
        return self.prover.fix_for(finding._replace(fixes=tuple(fixes)))
