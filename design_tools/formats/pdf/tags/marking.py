"""Marking all that a page draws, as a part of the structure tree or else as an artifact."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from design_tools.document.geometry import Box
from design_tools.formats.pdf.objects import PdfFile, Raw
from design_tools.formats.pdf.tags.elements import Slot
from design_tools.layout.placed import OnPage, Placed

ARTIFACT = "/Artifact BMC\n"
NOTHING = "0 0 0 0 re n\n"
UNNUMBERED = re.compile("\0(\\d+)\0")  # a mark's number depends on the stream that it ends up in
Parents = list[list[Slot] | Raw]  # by key: the slots of a stream's marks, or the element of an annotation


def artifact(content: str) -> str:
    return content and f"{ARTIFACT}{content}EMC\n"


class Marking:
    """For one page. It is told what is content before the page is drawn."""

    def __init__(self, file: PdfFile, parents: Parents) -> None:
        self.file, self.parents = file, parents
        self.figures: dict[str, Slot] = {}  # by layer id, as are the next three
        self.texts: dict[str, Sequence[Slot | None]] = {}  # one for each run
        self.furniture: dict[str, str] = {}  # "Header" or "Footer"
        self.mixed: set[str] = set()  # layers that cannot be marked as a whole
        self.pending: list[Slot] = []
        self.figure: Slot | None = None  # the one that is being drawn
        self.is_inside = False  # a mark is open, and marks do not nest

    def expect(self, here: OnPage) -> None:
        self.mixed.update([outer.layer.id for outer in here.ancestors])

    def merge(self, base: Placed, clipped: Sequence[Placed]) -> None:
        """These are about to be drawn as one picture, in the base's turn."""
        if any(self.figures_in(clipped)):
            self.mixed.add(base.layer.id)

    def layer(self, placed: Placed, draw: Callable[[], str]) -> str:
        if self.is_inside:
            return draw()
        key, outer = placed.layer.id, self.figure
        self.figure, self.is_inside = self.figures.get(key, outer), not self.is_mixed(placed)
        content, is_whole, self.is_inside = draw(), self.is_inside, False
        if is_whole and content and key in self.furniture:
            content = f"/Artifact<</Type/Pagination/Subtype/{self.furniture[key]}>>BDC\n{content}EMC\n"
        elif is_whole:
            content = self.art(content or NOTHING * bool(placed.layer.href))  # a link may lie on a clear shape
        self.figure = outer
        return content

    def is_mixed(self, placed: Placed) -> bool:
        return not self.is_inside and (placed.layer.id in self.mixed or placed.layer.id in self.texts)

    def art(self, content: str) -> str:
        """Anything but words that are read."""
        return content if self.is_inside else self.marked(self.figure, content)

    def pixels(self, content: str, layers: Sequence[Placed]) -> str:
        """One picture of several layers. The first figure among them has it, and the others have a mark of nothing."""
        if self.is_inside or not content:
            return content
        first, *others = list(self.figures_in(layers)) or [self.figure]
        return self.marked(first, content) + "".join(self.marked(other, NOTHING) for other in others)

    def figures_in(self, layers: Sequence[Placed]) -> Iterator[Slot | None]:
        for placed in layers:
            if placed.layer.id in self.figures:
                yield self.figures[placed.layer.id]
            if placed.layer.id in self.mixed:
                yield from self.figures_in(placed.children)

    def words(self, placed: Placed, runs: Sequence[str]) -> str:
        """`runs` is what draws each run of the layer's text."""
        if self.is_inside or not (slots := self.texts.get(placed.layer.id)):
            return self.art("".join(runs))
        stretches = groupby(zip(slots, runs, strict=True), key=itemgetter(0))
        return "".join([self.marked(slot, "".join([run for _, run in own]), "Span") for slot, own in stretches])

    def marked(self, slot: Slot | None, content: str, tag: str = "Figure") -> str:
        if not (slot and content):
            return artifact(content)
        self.pending.append(slot)
        return f"/{tag}<</MCID \0{len(self.pending) - 1}\0>>BDC\n{content}EMC\n"

    def numbered(self, content: str, form: Raw | None = None) -> tuple[str, int | None]:
        """A finished stream, and its key in the parent tree if it has marks."""
        slots = list[Slot]()

        def number(found: re.Match[str]) -> str:
            slots.append(slot := self.pending[int(found[1])])
            slot.marks.append((form, len(slots) - 1))
            return str(len(slots) - 1)

        content = UNNUMBERED.sub(number, content)
        if slots:
            self.parents.append(slots)
        return content, len(self.parents) - 1 if slots else None

    def group(self, content: str, box: Box) -> str:
        """A transparency group. One that has marks is its page's own, and is never shared."""
        if "\0" not in content:
            return self.file.group(content, box)
        content, key = self.numbered(content, form := self.file.reserve())
        return self.file.group(content, box, key, form)
