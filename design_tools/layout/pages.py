"""Laying out whole pages, with their masters."""

import re

from msgspec.structs import replace

from design_tools.document.document import Document, Page
from design_tools.document.layers import Container, Layer, Text
from design_tools.document.memo import KeyedMemo
from design_tools.document.tree import Found
from design_tools.document.type_styles import Span
from design_tools.layout.bleed import bled
from design_tools.layout.place import inset_by, place_freely, scope_of
from design_tools.layout.placed import OnPage, Placed, PlacedPage
from design_tools.layout.text_flow import flow_text
from design_tools.text.spans import replace_ranges

SECTION = "{section}"
PLACED, ARRANGED = KeyedMemo[PlacedPage](), KeyedMemo[PlacedPage]()


def lay_out(doc: Document, page: Page) -> PlacedPage:
    return flow_text(doc, page, place_page)


def place_page(doc: Document, page: Page) -> PlacedPage:
    master = next((sheet for sheet in doc.masters if sheet.id == page.master), None)
    numbers = None
    if master and page.numbered:
        last = doc.first_number + len(doc.page_numbers) - 1
        numbers = doc.page_numbers.get(page.linked_to or page.id, doc.first_number), last
    key = scope_of(doc), master, numbers
    if (result := PLACED.get(page, key)) is None:
        children = arranged(doc, page).children
        if master:
            shared = place_on(doc, page, numbered(master.children, numbers, page.section or ""))
            folios = tuple(placed for placed in shared if isinstance(placed.layer, Text) and placed.layer.folio)
            children = (
                *(placed for placed in shared if not any(placed is folio for folio in folios)),
                *children,
                *folios,
            )
        result = PLACED.keep(page, key, PlacedPage(page, bled(children, page) if page.bleed else children))
    return result


def arranged(doc: Document, page: Page) -> PlacedPage:
    """A page's own layers at the trim size, before bleed and text flow: the geometry that edits start from."""
    key = scope_of(doc)
    return ARRANGED.get(page, key) or ARRANGED.keep(page, key, PlacedPage(page, place_on(doc, page, page.children)))


def place_on(doc: Document, page: Page, layers: tuple[Layer, ...]) -> tuple[Placed, ...]:
    inside = page.trim_box.inset(page.insets)
    return place_freely(layers, page.width, page.height, inside, inset_by(scope_of(doc), page.insets))


def numbered(layers: tuple[Layer, ...], numbers: tuple[int, int] | None, section: str) -> tuple[Layer, ...]:
    """A master's layers as one page shows them."""

    def shown(layer: Layer) -> Layer:
        if isinstance(layer, Text) and SECTION in layer.text:
            layer = replace_ranges(layer, [(*at.span(), section) for at in re.finditer(SECTION, layer.text)])
            layer = layer if layer.text.strip() else replace(layer, visible=False)
        if isinstance(layer, Text) and layer.folio:
            return with_numbers(layer, *numbers) if numbers else replace(layer, visible=False)
        if isinstance(layer, Container) and (children := numbered(layer.children, numbers, section)) != layer.children:
            return replace(layer, children=children)
        return layer

    return tuple(map(shown, layers))


def with_numbers(layer: Text, page: int, pages: int) -> Text:
    def filled(text: str) -> str:
        return re.sub(r"\{page(s?)(?::0(\d))?\}", lambda at: str(pages if at[1] else page).zfill(int(at[2] or 0)), text)

    spans = (Span(len(filled(layer.text[:start])), len(filled(layer.text[:end])), s) for start, end, s in layer.spans)
    return replace(layer, text=filled(layer.text), spans=tuple(spans))


def on_page(doc: Document, found: Found) -> OnPage:
    """Where a layer really is."""
    return lay_out(doc, found.page).at(found.ids)
