"""Pictures, fonts and colour tables whose files have gone."""

from design_tools.checks.findings import Finding
from design_tools.document.document import Document, Page
from design_tools.document.layers import descendants
from design_tools.layout.pages import lay_out
from design_tools.storage.assets import MissingAsset
from design_tools.storage.lost_assets import REMEDY, Lost, gone_from, lost_by, what_is_lost


def missing_assets(doc: Document, page: Page) -> list[Finding]:
    if not (gone := gone_from((page, *doc.masters, *doc.fonts))):
        return []
    try:
        lost = list(lost_by(doc, page, (here.layer for here in lay_out(doc, page).walk()), gone))
    except MissingAsset:  # a font, without which there is no layout to say what shows
        lost = list(lost_by(doc, page, descendants(page.children), gone)) or [Lost(None, what_is_lost(doc, gone))]
    said = ((layer.id if layer else None, f"the file for {what} is gone; {REMEDY}") for layer, what in lost)
    return [Finding("missing-asset", "error", layer, message, (), page.id) for layer, message in said]
