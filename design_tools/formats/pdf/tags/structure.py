"""A document's logical structure, gathered page by page."""

from functools import cached_property
from typing import Any

from design_tools.content.tables import CELL_NAME
from design_tools.document.geometry import Box
from design_tools.document.layers import Text, recipe_of
from design_tools.formats.exporting import note_layers
from design_tools.formats.job import Export
from design_tools.formats.pdf.objects import PdfFile, rectangle, string
from design_tools.formats.pdf.tags.elements import Element, Sheet, Slot
from design_tools.formats.pdf.tags.headings import bookmarks, promote
from design_tools.formats.pdf.tags.links import Links
from design_tools.formats.pdf.tags.marking import Marking, Parents
from design_tools.formats.pdf.tags.prose import Paragraph, Prose
from design_tools.formats.pdf.tags.tree import TreeWriter
from design_tools.layout.placed import OnPage, PlacedPage
from design_tools.reading.language import language_of
from design_tools.reading.passages import Passage, passages_of, story_of


class Structure:
    def __init__(self, job: Export, file: PdfFile) -> None:
        self.job, self.file, self.document = job, file, Element("Document")
        self.language = language_of(job.doc, job.pages)
        self.parents: Parents = []
        self.paragraphs: list[Paragraph] = []
        self.threads: dict[str, Prose] = {}
        self.tables: dict[str, tuple[Element, set[int]]] = {}  # the last of each story, with its columns
        self.pages: list[tuple[PlacedPage, Sheet]] = []
        self.shared: set[str] = set()  # the masters' layers that have been read
        self.undescribed: list[tuple[Slot, str]] = []
        self.title = ""

    def read(self, page: PlacedPage, sheet: Sheet) -> Marking:
        """Adds a page's content, and returns what its drawing is to be marked by."""
        self.pages.append((page, sheet))
        marking = Marking(self.file, self.parents)
        for passage in passages_of(page):
            if not self.is_furniture(passage.here, page):
                self.passage(passage, self.document, sheet, marking)
            elif passage.kind == "text":
                is_high = passage.here.bounds.center[1] < page.page.height / 2
                marking.furniture[passage.here.layer.id] = "Header" if is_high else "Footer"
                marking.expect(passage.here)
        return marking

    def is_furniture(self, here: OnPage, page: PlacedPage) -> bool:
        """A master's content is read on the first page that shows it, and its page numbers never."""
        layer = here.layer
        if not page.page.master or (here.ancestors[0] if here.ancestors else here).layer.id in page.page.keys:
            return False
        is_known = layer.id in self.shared
        self.shared.add(layer.id)
        return is_known or (isinstance(layer, Text) and layer.folio)

    def passage(self, passage: Passage, parent: Element, sheet: Sheet, marking: Marking) -> None:
        here, before = passage.here, len(parent.kids)
        marking.expect(here)
        if passage.kind == "table":
            self.table(passage, parent, sheet, marking)
        elif passage.kind == "figure":
            figure = parent.add("Figure", Alt=string(passage.alt) if passage.alt else None)
            figure.about["A"] = {"O": "Layout", "Placement": "Block", "BBox": rectangle(sheet.matrix.box(here.bounds))}
            figure.kids.append(slot := Slot(sheet))
            marking.figures[here.layer.id] = slot
            if not passage.alt:
                self.undescribed.append((slot, here.layer.name))
        else:
            prose = Prose(parent, self.language, self.paragraphs if parent is self.document else [])
            if isinstance(here.layer, Text) and (story := here.layer.flow.story):
                prose = self.threads.setdefault(story, prose)
            marking.texts[here.layer.id] = prose.read(here, sheet)
        if passage.linked and len(parent.kids) > before:
            link_first(
                parent, before, Element("Link", [], {}, [(sheet, passage.linked.bounds)], passage.linked.layer.href)
            )

    def table(self, passage: Passage, parent: Element, sheet: Sheet, marking: Marking) -> None:
        """One that goes on from another frame is the same table, and its repeated header is not read again."""
        recipe, cells = recipe_of(passage.here.layer), dict[tuple[int, int], Element]()
        key, goes_on, has_header = story_of(passage.here), recipe["kind"] != "table", recipe.get("header")
        if not goes_on or key not in self.tables:
            self.tables[key] = new_table(parent, passage.alt), set()
        table, columns = self.tables[key]
        named = [(CELL_NAME.search(one.here.layer.name), one) for one in passage.cells]
        places = [(int(found[1]), int(found[2]), one) for found, one in named if found]
        columns.update(range(1, len(recipe["rows"][0]) + 1) if "rows" in recipe else (at for _, at, _ in places))
        for row in sorted({row for row, _, _ in places}):
            line, is_header = table.add("TR"), has_header and row == 1
            for column in sorted(columns):
                cells[row, column] = (
                    line.add("TH", A={"O": "Table", "Scope": "Column"}) if is_header else line.add("TD")
                )
        for row, column, one in places:
            self.passage(one, cells.get((row, column), parent), sheet, marking)
        for one in (one for found, one in named if not (found or goes_on)):
            self.passage(one, parent, sheet, marking)

    @property
    def is_accessible(self) -> bool:
        return not any(slot.marks for slot, _ in self.undescribed)

    @cached_property
    def places(self) -> dict[str, tuple[Sheet, Box]]:
        """Where a link within the file may lead, once all its pages are read."""
        places = {}
        for page, sheet in reversed(self.pages):
            places[f"#{page.page.id}"] = sheet, page.page.trim_box
            places |= {f"#{here.layer.id}": (sheet, here.bounds) for here in page.walk()}
        return places

    def finish(self) -> dict[str, Any]:
        """The catalogue's entries. PDF/X allows no annotation on the printed area, so a print file has no links."""
        job, file, is_print = self.job, self.file, self.job.profile == "print"
        headings = promote(self.paragraphs)
        titles = [one.element.words for one in self.paragraphs if one.name == "title"]
        self.title = next(filter(None, [*titles, *(heading.words for heading in headings[:1])]), "")
        if not is_print:
            names = list(dict.fromkeys(name for slot, name in self.undescribed if slot.marks))
            note_layers(job, names, "for an accessible PDF, set_alt_text (or set_role 'decoration') on")
        links = None if is_print else Links(file, self.parents, lambda target: self.places.get(target))
        return {
            "StructTreeRoot": TreeWriter(file, self.parents, links, job.outline_text).write(self.document),
            "MarkInfo": {"Marked": True},
            "Lang": string(self.language),
            "ViewerPreferences": {"DisplayDocTitle": True},
            "Outlines": bookmarks(file, headings) if headings and len(job.pages) > 1 else None,
        }


def link_first(parent: Element, at: int, link: Element) -> None:
    """Puts a figure inside the link, or the link around the words of the first paragraph from `at`."""
    holder = parent.kids[at]
    assert isinstance(holder, Element)
    if holder.tag == "Figure":
        link.kids, parent.kids[at] = [holder], Element("P", [link])
        return
    while isinstance(inner := holder.kids[-1] if holder.kids else None, Element) and holder.tag not in ("P", "LBody"):
        holder = inner
    link.kids, holder.kids = holder.kids, [link]


def new_table(parent: Element, summary: str) -> Element:
    """It takes in the caption above it, unless that is a figure's."""
    before = [kid.tag for kid in parent.kids[-2:] if isinstance(kid, Element)]
    caption = [parent.kids.pop()] if before[-1:] == ["Caption"] and before[0] not in ("Figure", "Table") else []
    table = parent.add("Table", A={"O": "Table", "Summary": string(summary)} if summary else None)
    table.kids += caption
    return table
