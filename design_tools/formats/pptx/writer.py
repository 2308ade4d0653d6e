"""Writing pages as a PowerPoint deck, one slide for each."""

import io
from datetime import UTC, datetime
from typing import Any

import pptx
from pptx.util import Emu

from design_tools.document.color import Color
from design_tools.document.document import Document
from design_tools.document.geometry import IDENTITY, Matrix
from design_tools.document.layers import Shape
from design_tools.formats.exporting import legal, note_layers
from design_tools.formats.flattening.flatten import flatten
from design_tools.formats.flattening.glass import with_glass_apart
from design_tools.formats.flattening.items import Where
from design_tools.formats.job import Export
from design_tools.formats.pptx.abilities import PptxAbilities
from design_tools.formats.pptx.drawing import PER_INCH, Slide, fill_of, tag
from design_tools.formats.pptx.layers import drawn_items
from design_tools.layout.pages import lay_out
from design_tools.layout.placed import Placed

SHORTEST_SIDE, LONGEST_SIDE = PER_INCH, 56 * PER_INCH  # PowerPoint's limits
BLANK_LAYOUT, LONGEST_PROPERTY = 6, 255


def write(job: Export) -> bytes:
    first = job.pages[0]
    zoom = max(PER_INCH / job.doc.dpi, SHORTEST_SIDE / min(first.width, first.height))
    zoom = min(zoom, LONGEST_SIDE / max(first.width, first.height))
    width, height = (max(SHORTEST_SIDE, round(side * zoom)) for side in (first.width, first.height))
    deck = blank_deck(job.doc, width, height)
    rasterised, fonts, refitted = list[str](), dict[str, bool](), list[str]()
    for number, page in enumerate(job.pages):
        job.progress(number, len(job.pages))
        zoom = min(width / page.width, height / page.height)
        device = Matrix(zoom, 0, 0, zoom, (width - page.width * zoom) / 2, (height - page.height * zoom) / 2)
        sheet = deck.slides.add_slide(deck.slide_layouts[0])
        sheet.name = legal(page.name)
        placed = with_glass_apart(lay_out(job.doc, page))
        slide = Slide(job, sheet.part, placed, device, job.picture_scale(page), rasterised, fonts)
        layers, is_other_shape = placed.children, max(device.e, device.f) > zoom / 2
        refitted += [repr(page.name)] * is_other_shape
        if page.background and (is_other_shape or not isinstance(page.background, Color)):
            layers = (Placed(Shape(name="background", fill=page.background), page.trim_box, IDENTITY), *layers)
        elif page.background:
            ground = tag("p:bgPr", fill_of(slide, page.name, page.background, page.trim_box), tag("a:effectLst"))
            sheet.element.cSld.insert(0, tag("p:bg", ground))
        items = flatten(layers, PptxAbilities(device), view := page.trim_box)
        drawn = drawn_items(slide, items, Where.top(view))
        sheet.element.cSld.spTree.extend(one.element for one in drawn)
    note_layers(job, list(dict.fromkeys(rasterised)), "PowerPoint cannot express these, so they are pictures")
    note_layers(job, refitted, "a deck has one size, so these pages are fitted into the first's")
    note_layers(job, list(fonts), "fonts are not embedded, so whoever opens it needs")
    job.fonts += fonts
    note_layers(job, [name for name, is_rounded in fonts.items() if is_rounded], "weights became regular or bold in")
    deck.save(output := io.BytesIO())
    return output.getvalue()


def blank_deck(doc: Document, width: int, height: int) -> Any:
    """python-pptx's template, with only its blank layout and none of its own details."""
    deck: Any = pptx.Presentation()
    deck.slide_width, deck.slide_height = Emu(width), Emu(height)
    deck.element.sldSz.attrib.pop("type", None)
    for number, layout in enumerate(list(deck.slide_layouts)):
        if number != BLANK_LAYOUT:
            deck.slide_layouts.remove(layout)
    for holder in (*deck.slide_master.placeholders, *deck.slide_layouts[0].placeholders):
        holder.element.getparent().remove(holder.element)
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
