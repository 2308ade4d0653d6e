"""Opening a PDF's pages as a document."""

from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from msgspec.structs import replace

from design_tools.document.color import Color
from design_tools.document.document import Document, Page
from design_tools.document.tree import rewrite
from design_tools.errors import DesignError
from design_tools.formats.job import Imported
from design_tools.formats.pdf_import.fonts import with_legible_fonts
from design_tools.formats.pdf_import.illustrator import refuse_placeholder, refuse_postscript
from design_tools.formats.pdf_import.inks import InkValues
from design_tools.formats.pdf_import.mending import Mender, assembled
from design_tools.formats.pdf_import.objects import Part, image_of, parts_of, shape_of
from design_tools.formats.pdf_import.sheet import Sheet, with_members
from design_tools.formats.pdf_import.streams import streams_in
from design_tools.formats.pdf_import.text import Lettering
from design_tools.formats.pdf_import.unicode_maps import Doubt
from design_tools.formats.pdf_import.used_fonts import UNSTATED
from design_tools.formats.rebuilding.names import losses, with_names
from design_tools.formats.rebuilding.proof import MAX_FLATTENED_PIXELS, flat_layer, on_grid, trimmed
from design_tools.formats.rebuilding.typefaces import Typefaces
from design_tools.limits import MAX_LAYERS, within
from design_tools.storage.workspace import Workspace

MAX_PDF_PAGES = 200
LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)


def read(data: bytes, path: Path, workspace: Workspace) -> Imported:
    refuse_postscript(data, path.name)
    if b"%PDF-" in data[:1024] and b"%%EOF" not in data[-65_536:].rpartition(b"endobj")[2]:
        raise DesignError(f"{path.name} is cut short; ask for a new copy")
    reading, inks = Reading(Typefaces(workspace)), InkValues(streams_in(data, path.name), data)
    try:
        with pdfium.PdfDocument(data) as pdf:
            within(len(pdf), MAX_PDF_PAGES, f"pages in {path.name}")
            refuse_placeholder(pdf, data, path.name)
            legible, reading.doubts = with_legible_fonts(pdf)
        with pdfium.PdfDocument(legible or data) as pdf:
            pages = tuple(reading.page(Sheet(page, reading.spend), f"page {n}") for n, page in enumerate(pdf, 1))
    except pdfium.PdfiumError as error:
        if getattr(error, "err_code", None) in LOCKED:
            raise DesignError(f"{path.name} is encrypted; ask for a copy without a password") from None
        raise DesignError(f"{path.name} is damaged, empty or not a PDF; ask for a new copy") from None
    flattened = [
        f"{page.name}/{loss}" if len(pages) > 1 else loss
        for page in pages
        for loss in losses(page.children, reading.reasons)
    ]
    if inks.inks:
        pages = tuple(replace(rewrite(page, Color, inks.restored), background=page.background) for page in pages)
    document = Document(medium="print", pages=pages, fonts=reading.typefaces.files)
    return Imported(document, flattened, reading.notes() + inks.notes())


@dataclass
class Reading:
    typefaces: Typefaces
    reasons: dict[str, str] = field(default_factory=dict)
    kept_fonts: list[set[str]] = field(default_factory=list)  # the missing fonts of each text that shows pixels
    doubts: dict[str, Doubt] = field(default_factory=dict)
    links: int = 0
    objects: int = 0
    pixels: int = 0

    def spend(self, pixels: int) -> None:
        self.pixels += pixels
        within(self.pixels, 2 * MAX_FLATTENED_PIXELS, "pixels to draw in one PDF; split it into fewer pages")

    def page(self, sheet: Sheet, name: str) -> Page:
        self.objects += sum(1 for _ in with_members(sheet.objects))
        within(self.objects, 3 * MAX_LAYERS, "objects in the PDF")
        lettering, parts = Lettering(sheet, self.typefaces, self.doubts), list[Part]()
        for kind, same in groupby(parts_of(sheet), lambda part: part.kind):
            for part in lettering.regrouped(list(same)) if kind == raw.FPDF_PAGEOBJ_TEXT else same:
                if kind in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE):
                    part.layer = shape_of(part) if kind == raw.FPDF_PAGEOBJ_PATH else image_of(part, sheet)
                parts.append(part)
        Mender(sheet, self.typefaces, self.reasons, self.kept_fonts).mend(parts)
        layers = assembled(parts, self.typefaces)
        if count := raw.FPDFPage_GetAnnotCount(sheet.page):
            area = on_grid(sheet.area, sheet.resolution)
            if cutting := trimmed(sheet.picture(area, sheet.resolution, flags=raw.FPDF_ANNOT), area):
                layers += (replace(flat_layer(cutting), name="annotations"),)
                self.reasons[layers[-1].id] = "comments, stamps and form fields"
            self.links += count
        width, height = (round(side, 3) for side in sheet.trim[2:])
        return Page(name=name, width=width, height=height, bleed=sheet.bleed, children=with_names(layers))

    def notes(self) -> list[str]:
        notes = ["links and other annotations are no longer active"] if self.links else []
        if self.kept_fonts:
            missing = sorted(set[str]().union(*self.kept_fonts) - {UNSTATED})
            advice = f"; put {', '.join(missing[:8])} in the workspace's fonts folder" if missing else ""
            notes.append(f"{len(self.kept_fonts)} text layers show the PDF's pixels until they are edited{advice}")
        return notes
