"""Writing pages as a PowerPoint deck, one slide for each."""

import io
from datetime import UTC, datetime
from typing import Any

import pptx
from msgspec.structs import replace
from pptx.oxml.ns import qn
from pptx.util import Emu

from design_tools.document.color import WHITE
from design_tools.document.document import Document, Page
from design_tools.document.geometry import IDENTITY, Matrix
from design_tools.document.layers import Layer, Shape, Text, descendants
from design_tools.document.paint import Paint
from design_tools.formats.exporting import legal, note_layers
from design_tools.formats.flattening.flatten import flatten
from design_tools.formats.flattening.glass import with_glass_apart
from design_tools.formats.flattening.items import Where
from design_tools.formats.job import Export
from design_tools.formats.pptx.abilities import PptxAbilities
from design_tools.formats.pptx.drawing import Element, Slide, fill_of, tag
from design_tools.formats.pptx.layers import drawn_items
from design_tools.formats.pptx.layouts import Layout, fit_master, new_layout
from design_tools.formats.pptx.paragraphs import can_reflow
from design_tools.formats.pptx.placeholders import NUMBER, by_role, holders_on, number_ranges
from design_tools.formats.pptx.terms import PER_INCH
from design_tools.formats.pptx.theme import follow_theme, is_opened_deck, theme_of, write_theme
from design_tools.layout.pages import lay_out, place_on
from design_tools.layout.placed import Placed, PlacedPage

SHORTEST_SIDE, LONGEST_SIDE = PER_INCH, 56 * PER_INCH  # PowerPoint's limits
LONGEST_PROPERTY, LAST_FIRST_NUMBER = 255, 9_999


def write(job: Export) -> bytes:
    deck = Deck(job)
    for master in job.doc.masters if len(job.pages) == len(job.doc.pages) else ():
        page = next((page for page in job.pages if page.master == master.id), job.pages[0])
        if not master.is_component and page.trim_box == job.pages[0].trim_box:
            deck.layout_for(master, page)
    for number, page in enumerate(job.pages):
        job.progress(number, len(job.pages))
        deck.add_slide(page)
    note_layers(job, list(dict.fromkeys(deck.rasterised)), "PowerPoint cannot express these, so they are pictures")
    note_layers(job, deck.refitted, "a deck has one size, so these pages are fitted into the first's")
    note_layers(job, list(deck.fonts), "fonts are not embedded, so whoever opens it needs")
    job.fonts += deck.fonts
    note_layers(job, [name for name, rounded in deck.fonts.items() if rounded], "weights became regular or bold in")
    return deck.saved()


class Deck:
    def __init__(self, job: Export) -> None:
        first = job.pages[0]
        zoom = max(PER_INCH / job.doc.dpi, SHORTEST_SIDE / min(first.width, first.height))
        zoom = min(zoom, LONGEST_SIDE / max(first.width, first.height))
        self.width, self.height = (max(SHORTEST_SIDE, round(side * zoom)) for side in (first.width, first.height))
        self.job, self.theme, self.file = job, theme_of(job.doc), blank_deck(job.doc, self.width, self.height)
        self.rasterised, self.fonts, self.refitted = list[str](), dict[str, bool](), list[str]()
        self.layouts: dict[str | None, Layout] = {}
        self.first_number = min(job.doc.page_numbers.get(first.id, 1), LAST_FIRST_NUMBER)
        self.file.element.set("firstSlideNum", str(self.first_number))

    def device_for(self, page: Page) -> Matrix:
        zoom = min(self.width / page.width, self.height / page.height)
        return Matrix(zoom, 0, 0, zoom, (self.width - page.width * zoom) / 2, (self.height - page.height * zoom) / 2)

    def slide_on(self, sheet: Any, placed: PlacedPage) -> Slide:
        device, scale = self.device_for(placed.page), self.job.picture_scale(placed.page)
        return Slide(
            self.job, sheet.part, with_glass_apart(placed), device, scale, self.rasterised, self.fonts, self.theme
        )

    def layout_for(self, master: Page | None, page: Page) -> Layout:
        """Drawn as `page` shows it. A master's hidden headline and body are its placeholders."""
        if (key := master.id if master else None) in self.layouts:
            return self.layouts[key]
        sheet, doc = new_layout(self.file.slide_master, master.name if master else "Plain"), self.job.doc
        layers, ground = master.children if master else (), master.background if master else page.background
        bare = replace(page, children=(), background=ground)
        shared = tuple(one for one in place_on(doc, bare, layers) if not has_number(one.layer))
        slide = self.slide_on(sheet, PlacedPage(bare, shared))
        self.layouts[key] = layout = Layout(sheet, slide)
        set_ground(sheet, slide, ground)
        sheet.element.cSld.spTree.extend(elements_of(slide, slide.page.children))
        hidden = [one for one in layers if isinstance(one, Text) and not one.visible and can_reflow(one)]
        slide.holders = by_role(hidden)
        prompts = tuple(replace(one, visible=True) for one in hidden if one.id in slide.holders)
        layout.adopt(tag("p:spTree", *elements_of(slide, place_on(doc, bare, prompts))))
        return layout

    def add_slide(self, page: Page) -> None:
        doc, device = self.job.doc, self.device_for(page)
        master = doc.page(page.master) if page.master else None
        is_other_shape = max(device.e, device.f) > device.a / 2
        layout = self.layout_for(None if is_other_shape else master, page)
        model = layout.slide.page.page
        if (model.trim_box, model.insets) != (page.trim_box, page.insets):  # its master's layers lie elsewhere
            layout = self.layout_for(None, page)
        sheet = self.file.slides.add_slide(layout.sheet)
        tree = sheet.element.cSld.spTree
        del tree[2:]  # the empty placeholders that python-pptx copies
        sheet.name = legal(page.name)
        slide = self.slide_on(sheet, placed := lay_out(doc, page))
        shared = {one.layer.id for one in layout.slide.page.children}
        layers = with_glass_apart(
            replace(placed, children=tuple(c for c in placed.children if c.layer.id not in shared))
        ).children
        slide.holders = holders_on(
            tuple(one for one in layers if not (master and one.layer.id in master.keys)),
            may_guess=not is_opened_deck(doc),
        )
        number = self.first_number + len(self.file.slides) - 1
        if master and doc.page_numbers.get(page.id) == number:
            slide.numbers = number_ranges(master, number, max(doc.page_numbers.values()))
            slide.holders |= dict.fromkeys(list(slide.numbers)[:1], NUMBER)
        if is_other_shape:
            self.refitted.append(repr(page.name))
            ground = Placed(Shape(name="background", fill=page.background), page.trim_box, IDENTITY)
            layers = (ground, *layers) if page.background else layers
        elif page.background != layout.slide.page.page.background:
            set_ground(sheet, slide, page.background)
        tree.extend(elements_of(slide, layers))
        layout.adopt(tree)
        if page.speaker_notes:
            sheet.notes_slide.notes_text_frame.text = legal(page.speaker_notes)
        if page.skipped:
            sheet.element.set("show", "0")

    def saved(self) -> bytes:
        write_theme(self.file.slide_master, self.theme)
        for part in self.file.part.package.iter_parts():
            if part.partname.startswith(("/ppt/slides/", "/ppt/slideLayouts/", "/ppt/charts/")):
                follow_theme(part._element, self.theme)
        list_notes_master(self.file)
        self.file.save(output := io.BytesIO())
        return output.getvalue()


def has_number(layer: Layer) -> bool:
    return any(isinstance(one, Text) and one.folio for one in descendants((layer,)))


def elements_of(slide: Slide, layers: tuple[Placed, ...]) -> list[Element]:
    items = flatten(layers, PptxAbilities(slide.device), view := slide.page.page.trim_box)
    return [one.element for one in drawn_items(slide, items, Where.top(view))]


def set_ground(sheet: Any, slide: Slide, paint: Paint | None) -> None:
    fill = fill_of(slide, "background", paint or WHITE, slide.page.page.trim_box)
    sheet.element.cSld.insert(0, tag("p:bg", tag("p:bgPr", fill, tag("a:effectLst"))))


def list_notes_master(file: Any) -> None:
    """python-pptx links it without listing it."""
    for key, link in file.part.rels.items():
        if link.reltype.endswith("/notesMaster"):
            file.element.insert(1, tag("p:notesMasterIdLst", entry := tag("p:notesMasterId")))
            entry.set(qn("r:id"), key)


def blank_deck(doc: Document, width: int, height: int) -> Any:
    """python-pptx's template, with none of its own layouts or details."""
    deck: Any = pptx.Presentation()
    fit_master(deck.slide_master, width / deck.slide_width, height / deck.slide_height)
    deck.slide_width, deck.slide_height = Emu(width), Emu(height)
    deck.element.sldSz.attrib.pop("type", None)
    for layout in list(deck.slide_layouts):
        deck.slide_layouts.remove(layout)
    for owner in (deck.part, deck.part.package):
        for key in [
            key for key, link in owner._rels.items() if link.reltype.endswith(("thumbnail", "printerSettings"))
        ]:
            owner._rels.pop(key)
    details = deck.core_properties
    details.created = details.modified = datetime.now(UTC)
    about = {"title": doc.title, "author": doc.author, "subject": doc.subject, "language": doc.language}
    for name, value in (about | {"keywords": ", ".join(doc.keywords), "comments": "", "last_modified_by": ""}).items():
        setattr(details, name, legal(value)[:LONGEST_PROPERTY])
    return deck
