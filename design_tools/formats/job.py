"""What readers return and writers are given."""

from dataclasses import dataclass, field
from typing import Literal

from design_tools.document.document import Document, Page

PRINT_PPI = 300


@dataclass
class Imported:
    document: Document
    flattened: list[str] = field(default_factory=list)  # "layer: why it is no longer editable"
    notes: list[str] = field(default_factory=list)


@dataclass
class Export:
    doc: Document
    pages: tuple[Page, ...]  # exactly one for a format without pages
    width: int | None = None
    ppi: float | None = None
    quality: int = 90
    profile: Literal["screen", "print"] = "screen"
    outline_text: bool = False
    notes: list[str] = field(default_factory=list)  # the writer adds whatever the format could not keep

    def scale(self, page: Page) -> float:
        """Output pixels for each of the document's."""
        if self.width:
            return self.width / page.width
        return (self.ppi or (PRINT_PPI if self.doc.medium == "print" else self.doc.dpi)) / self.doc.dpi
