"""What readers return and writers are given."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from design_tools.document.document import Document, Page
from design_tools.document.press import Press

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
    marks: bool = False
    press: Press | None = None  # the printer's own profile
    max_bytes: int | None = None
    progress: Callable[[float, float], None] = lambda done, total: None
    notes: list[str] = field(default_factory=list)  # the writer adds whatever the format could not keep
    fonts: list[str] = field(default_factory=list)  # the writer adds those that an editor must have installed
    fps: float | None = None
    loops: int | None = None  # how many times a film plays; 0 is for ever
    url: str | None = None  # where a click on a banner leads

    def scale(self, page: Page) -> float:
        """Output pixels for each of the document's."""
        if self.width:
            return self.width / page.width
        return (self.ppi or (PRINT_PPI if self.doc.medium == "print" else self.doc.dpi)) / self.doc.dpi

    def picture_scale(self, page: Page) -> float:
        """The same for pictures inside a vector file, which is looked at more closely."""
        if self.width or self.ppi:
            return self.scale(page)
        if self.profile == "print" or self.doc.medium == "print":
            return PRINT_PPI / self.doc.dpi
        return 2
