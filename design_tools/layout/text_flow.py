"""Text whose lines depend on other layers: threads, wraps and the baseline grid."""

from collections.abc import Callable

from design_tools.document.document import Document, Page
from design_tools.layout.placed import PlacedPage


def flow_text(doc: Document, page: Page, place_page: Callable[[Document, Page], PlacedPage]) -> PlacedPage:
    return place_page(doc, page)
