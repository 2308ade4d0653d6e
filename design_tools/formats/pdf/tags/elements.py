"""The structure tree, as it is built before the pages are drawn."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from design_tools.document.geometry import Box, Matrix
from design_tools.formats.pdf.objects import Raw


@dataclass(eq=False, slots=True)
class Sheet:
    """A page of the file."""

    reference: Raw
    matrix: Matrix  # from the document's page to the file's
    annotations: list[Raw] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Slot:
    """A place in the tree for something drawn. It stays empty if that turns out not to show."""

    sheet: Sheet
    words: str = ""
    marks: list[tuple[Raw | None, int]] = field(default_factory=list)  # the form, if not the page, and the number
    parent: str = "null"


@dataclass(eq=False, slots=True)
class Element:
    tag: str
    kids: "list[Element | Slot]" = field(default_factory=list)
    about: dict[str, Any] = field(default_factory=dict)
    areas: list[tuple[Sheet, Box]] = field(default_factory=list)  # where a link is clicked, or a paragraph starts
    target: str = ""  # a link's

    def add(self, tag: str, **about: Any) -> "Element":
        self.kids.append(kid := Element(tag, about=about))
        return kid

    def continued(self, tag: str) -> "Element":
        """Its last child if that is of this kind, or else a new one."""
        last = self.kids[-1] if self.kids else None
        return last if isinstance(last, Element) and last.tag == tag else self.add(tag)

    def slots(self) -> Iterator[Slot]:
        for kid in self.kids:
            yield from (kid,) if isinstance(kid, Slot) else kid.slots()

    @property
    def words(self) -> str:
        """Only those that are in the file, so that a title or a bookmark gives away none that are hidden."""
        return " ".join("".join([slot.words for slot in self.slots() if slot.marks]).split())
