"""Pages, masters and page numbers."""

import re
from typing import Annotated, Any

from msgspec.structs import replace
from pydantic import Field, WithJsonSchema

from design_tools.context import Context, Reply
from design_tools.document import tree
from design_tools.document.document import Document, Page
from design_tools.document.layers import Instance, Text
from design_tools.document.paint import visible
from design_tools.document.presets import page_size
from design_tools.document.transfer import copies_of, unlinked, with_stories_kept
from design_tools.document.type_styles import DEFAULT_FONT, TextStyle
from design_tools.editing.pages import (
    emptied,
    folio_anchor,
    ink_for,
    master_named,
    names_of,
    number_of,
    require_free_name,
    under_master,
    with_new_pages,
    with_pages,
)
from design_tools.errors import DesignError
from design_tools.limits import MAX_PAGES, within
from design_tools.registry import tool
from design_tools.text.optical_size import optical_scale
from design_tools.tools.arguments import LayerRefs, Name, PageRef, PaintArg, PositionArg, Size, page_reference, parsed
from design_tools.tools.layers.grouping import move_into


def page_references(value: Any, doc: Document) -> list[int | str]:
    """Also one page alone, and ranges: '2-6'."""
    result: list[int | str] = []
    for one in value if isinstance(value, list) and value else [value]:
        span = re.fullmatch(r"(\d{1,5})-(\d{1,5})", one) if isinstance(one, str) else None
        if span and int(span[1]) <= int(span[2]) and all(page.name != one for page in doc.pages):
            result += range(int(span[1]), int(span[2]) + 1)
        else:
            result.append(page_reference(one, doc))
        within(len(result), MAX_PAGES, "pages")
    return result


PageRefs = Annotated[
    list[int | str], parsed(page_references), WithJsonSchema({"type": "array", "items": {"type": "string"}})
]


@tool({"name": "back"}, words="new slide artboard insert blank, one more, extra, back side, second page", kind="edit")
def add_page(
    doc: Document,
    *,
    name: Name | None = None,
    count: Annotated[int, Field(ge=1, le=1_000)] = 1,
    after: PageRef | None = None,
    size: str | None = None,
    background: PaintArg | None = None,
    master: str | None = None,
) -> Reply:
    """Add blank pages at the end or `after` a page (0 is the start), with the size, margins and master of the one
    before. `size` is a preset or '90x55mm'. `master` may be 'none'."""
    at = len(doc.pages) if after is None else 0 if after in (0, "0") else number_of(doc, after)
    page = next((one for one in reversed(doc.pages[:at]) if not one.linked_to), doc.pages[0])
    if master is not None:
        page = under_master(page, None if master == "none" else master_named(doc, master))
    if size:
        width, height, safe_area = page_size(size, None, None, doc.dpi)
        page = replace(page, width=width, height=height, safe_area=safe_area)
    if background:
        page = replace(page, background=visible(background))
    return with_new_pages(doc, [emptied(page) for _ in range(count)], at, name)


@tool({"page": 1}, words="copy slide clone, another like this", kind="edit")
def duplicate_page(doc: Document, page: PageRef, name: Name | None = None, after: PageRef | None = None) -> Reply:
    """Copy a page and its layers, to just after it or `after` another. Address the copies as 'NAME/layer'."""
    source = doc.pages[number_of(doc, page) - 1]
    copy = replace(emptied(source), children=copies_of(source.children), numbered=source.numbered)
    return with_new_pages(doc, [copy], number_of(doc, page if after is None else after), name)


@tool({"page": 1, "name": "front"}, words="slide title label master")
def rename_page(doc: Document, page: PageRef, name: Name) -> Document:
    """Rename a page, a master or a component."""
    if (sheet := doc.page(page)).name != name:
        require_free_name(doc, name)
    roots = tuple(replace(root, name=name) for root in sheet.children) if sheet.is_component else sheet.children
    return doc.with_page(replace(sheet, name=name, children=roots))


@tool({"page": 2}, after=[("add_page", {})], words="remove slide master component")
def delete_page(ctx: Context, doc: Document, page: PageRef) -> Document:
    """Delete a page, a master, or a component that has no instances. Other sizes of a page stay, unlinked."""
    gone = doc.page(page)
    if [one.id for one in doc.pages] == [gone.id]:
        raise DesignError("a document needs one page; use delete_layers or delete_document")
    for found in tree.every_layer(doc) if gone.is_component else ():
        if isinstance(found.layer, Instance) and found.layer.component == gone.children[0].id:
            raise DesignError(f"{found.path!r} is an instance of it; delete or ungroup its instances first")

    def without_it(sheet: Page) -> Page:
        if sheet.linked_to == gone.id:
            ctx.note(f"{sheet.name!r} no longer follows another page")
            return replace(sheet, linked_to=None, adaptation=None, children=tuple(map(unlinked, sheet.children)))
        return replace(sheet, master=None) if sheet.master == gone.id else sheet

    pages, masters = (tuple(without_it(one) for one in kind if one is not gone) for kind in (doc.pages, doc.masters))
    return with_stories_kept(replace(doc, pages=pages, masters=masters), gone.children)


@tool({"pages": ["2", "1"]}, after=[("add_page", {})], words="move slide sort sequence, swap order, first last")
def reorder_pages(doc: Document, pages: PageRefs, after: PageRef = 0) -> Document:
    """Put these pages, in this order, at the start or `after` another. The rest keep their order."""
    numbers = dict.fromkeys(number_of(doc, page) for page in pages)
    if (at := 0 if after in (0, "0") else number_of(doc, after)) in numbers:
        raise DesignError("after: must be a page that is not being moved")
    rest = [number for number in range(1, len(doc.pages) + 1) if number not in numbers]
    order = [*(n for n in rest if n <= at), *numbers, *(n for n in rest if n > at)]
    return replace(doc, pages=tuple(doc.pages[number - 1] for number in order))


@tool({"name": "base", "layers": ["row"]}, words="parent page slide template header footer running, same on every page")
def create_master(
    doc: Document, name: Name, *, layers: LayerRefs | None = None, pages: PageRefs | None = None
) -> Document:
    """Make a master, whose layers show behind those of `pages` (by default, all that have no master). Add to it with
    `page: NAME`, or move existing `layers` onto it."""
    users = [doc.pages[number_of(doc, page) - 1] for page in pages] if pages else []
    users = users or [page for page in doc.pages if not (page.master or page.linked_to)]
    model = tree.find_all(doc, layers)[0].page if layers else (users or doc.pages)[0]
    master = replace(emptied(model), name=require_free_name(doc, name), master=None, is_component=False)
    doc = replace(doc, masters=(*doc.masters, master))
    if users:
        doc = with_pages(doc, [page.id for page in users], lambda page: replace(page, master=master.id))
    return move_into(doc, layers, page=master.id) if layers else doc


@tool(
    {"master": "none"}, after=[("create_master", {"name": "base"})], words="parent page slide layout remove, use assign"
)
def apply_master(doc: Document, master: str, pages: PageRefs | None = None) -> Document:
    """Give `pages` (['2-6']; all by default) a master's layers, background, margins and grids. 'none' removes it."""
    sheet = None if master == "none" else master_named(doc, master)
    chosen = [number_of(doc, page) for page in pages] if pages else list(doc.page_numbers)
    return with_pages(doc, chosen, lambda page: under_master(page, sheet))


@tool({"format": "{page} / {pages}"}, words="folio numbering pagination slide counter")
def add_page_numbers(
    doc: Document,
    *,
    format: Annotated[str, Field(max_length=200)] = "{page}",
    at: PositionArg = (1, 1),
    in_margin: bool = True,
    size: Size | None = None,
    color: PaintArg | None = None,
    font: str | None = None,
    weight: Annotated[int, Field(ge=1, le=1000)] = 400,
    start: Annotated[int, Field(ge=0, le=1_000_000)] = 1,
    pages: PageRefs | None = None,
) -> Document:
    """Number `pages` (all by default), lasting as they are added or moved. `format` holds {page}, {page:02} or {pages}.
    It is a text layer 'page number' on each master, `at` 'bottom right'. Call again to change it."""
    if not re.search(r"\{page", format):
        raise DesignError("format: must hold {page}, as in 'Page {page} of {pages}'")
    wanted = {doc.page(page).id for page in pages} if pages else set(doc.page_numbers)
    doc = with_pages(doc, list(doc.page_numbers), lambda page: replace(page, numbered=page.id in wanted))
    bare = [page for page in doc.pages if not (page.master or page.linked_to)]
    for ink in dict.fromkeys(map(ink_for, bare)):  # light and dark pages cannot share one number
        alike: list[int | str] = [page.id for page in bare if ink_for(page) == ink]
        doc = create_master(doc, tree.unique_name("numbers", names_of(doc)), pages=alike)
    for key in {page.master for page in doc.pages if not page.linked_to}:
        master = doc.page(key)
        small = 9 * doc.dpi / 72 if doc.medium == "print" else max(12, round(min(master.width, master.height) / 42))
        family = font or (doc.brand and doc.brand.body_font) or DEFAULT_FONT
        style = TextStyle(font=family, size=size or small, weight=weight, fill=color or ink_for(master))
        style = replace(style, optical_scale=optical_scale(doc, master))
        anchor = folio_anchor(master, at, style.size, in_margin)
        folio = Text(name="page number", text=format, style=style, folio=True, anchor=anchor)
        others = (layer for layer in master.children if not (isinstance(layer, Text) and layer.folio))
        doc = doc.with_page(replace(master, children=(*others, folio)))
    return replace(doc, first_number=start)
