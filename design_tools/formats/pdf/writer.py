"""Pages, their boxes and printer's marks."""

import math
from collections.abc import Hashable
from typing import Any

from design_tools.document.document import Page
from design_tools.document.geometry import Box, Matrix
from design_tools.document.press import packaged_press
from design_tools.formats.flattening.glass import with_glass_apart
from design_tools.formats.job import Export
from design_tools.formats.pdf.inks import Inks
from design_tools.formats.pdf.layers import Layers
from design_tools.formats.pdf.metadata import describe
from design_tools.formats.pdf.objects import PdfFile, Raw, concat, rectangle
from design_tools.formats.pdf.paints import Paints, clip_to_box
from design_tools.formats.pdf.pictures import Pictures
from design_tools.formats.pdf.tags.elements import Sheet
from design_tools.formats.pdf.tags.marking import Marking
from design_tools.formats.pdf.tags.structure import Structure
from design_tools.formats.pdf.text import Texts
from design_tools.layout.pages import lay_out
from design_tools.layout.placed import PlacedPage
from design_tools.production.marks import page_marks

LONGEST_SIDE = 14_400  # points; a larger page is measured in larger units
PAGES_IN_A_BRANCH = 100


class Writer:
    def __init__(self, job: Export) -> None:
        self.job, self.file = job, PdfFile()
        self.press = (job.press or packaged_press()) if job.profile == "print" else None
        self.paints = Paints(Pictures(Inks(self.file, self.press), job.quality))
        self.texts = Texts(self.paints, job.outline_text, job.notes)
        self.drawn: dict[Hashable, str] = {}
        self.structure, self.sheets = Structure(job, self.file), list[tuple[Sheet, dict[str, Any]]]()

    def content(self, placed: PlacedPage, view: Box, marking: Marking) -> str:
        return Layers(self.job, self.paints, self.texts, placed, self.drawn, marking).page_content(view)

    def page(self, page: Page, parent: Raw) -> Raw:
        """Draws it. Its object is written last, once links know where they lead."""
        job, file = self.job, self.file
        media = shown = page.bleed_box if self.press or job.marks else page.trim_box
        marks, media = page_marks(page, job.doc.dpi) if job.marks else (None, media)
        unit = math.ceil(max(media[2:]) * 72 / job.doc.dpi / LONGEST_SIDE)
        zoom = 72 / job.doc.dpi / unit
        matrix = Matrix(zoom, 0, 0, -zoom, -media.x * zoom, media.bottom * zoom)
        placed, sheet = with_glass_apart(lay_out(job.doc, page)), Sheet(file.reserve(), matrix)
        marking = self.structure.read(placed, sheet)
        content, key = marking.numbered(f"q {clip_to_box(shown)}{self.content(placed, shown, marking)}Q\n")
        if marks:
            content += self.content(lay_out(job.doc, marks), media, Marking(file, []))
        boxes = {"MediaBox": media, "BleedBox": shown, "TrimBox": page.trim_box}
        about = {
            "Type": "Page",
            "Parent": parent,
            **{name: [round(edge, 4) + 0 for edge in rectangle(matrix.box(box))] for name, box in boxes.items()},
            "UserUnit": unit if unit > 1 else None,
            "Group": {"S": "Transparency", "CS": self.paints.inks.space},
            "Resources": file.resources_of(content),
            "Contents": file.stream({}, f"q {concat(matrix)}{content}Q".encode()),
            "StructParents": key,
            "Tabs": "S",
        }
        self.sheets.append((sheet, about))
        return sheet.reference

    def page_tree(self) -> Raw:
        file, pages, branches = self.file, self.job.pages, []
        root = file.reserve()
        for first in range(0, len(pages), PAGES_IN_A_BRANCH):
            branch, leaves = file.reserve(), list[Raw]()
            for page in pages[first : first + PAGES_IN_A_BRANCH]:
                self.job.progress(first + len(leaves), len(pages))
                leaves.append(self.page(page, branch))
            branches.append(
                file.add({"Type": "Pages", "Parent": root, "Kids": leaves, "Count": len(leaves)}, at=branch)
            )
        return file.add({"Type": "Pages", "Kids": branches, "Count": len(pages)}, at=root)


def write(job: Export) -> bytes:
    writer = Writer(job)
    pages = writer.page_tree()
    writer.texts.embed_fonts()
    structure, tags = writer.structure, writer.structure.finish()
    for sheet, about in writer.sheets:
        writer.file.add(about | {"Annots": sheet.annotations or None}, at=sheet.reference)
    catalog, info = describe(writer.file, job.doc, writer.press, structure.title, structure.is_accessible)
    return writer.file.finish(writer.file.add({"Type": "Catalog", "Pages": pages} | catalog | tags), info)
