"""Set lines as paragraphs, lists, notes and links."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from design_tools.document.geometry import union
from design_tools.document.layers import Text
from design_tools.document.type_styles import ParagraphStyle
from design_tools.formats.pdf.objects import string
from design_tools.formats.pdf.tags.elements import Element, Sheet, Slot
from design_tools.formats.pdf.word_breaks import divides_word, runs_of
from design_tools.layout.placed import OnPage
from design_tools.text.block import GlyphRun, Line

NUMBERING = {"a": "LowerAlpha", "A": "UpperAlpha", "i": "LowerRoman", "I": "UpperRoman"}
NAMED_HEADING, CONTENTS_ENTRY = re.compile(r"(?:heading|h)[ _-]?([1-9])"), re.compile(r"contents ([1-9])")
COUNTER = re.compile(r"\(?(?:\d+|([aAiI]))[.):]?")


class Paragraph(NamedTuple):
    """One that could be a heading."""

    element: Element
    layer: Text
    name: str  # of its style
    size: float


class OpenList(NamedTuple):
    style: ParagraphStyle
    element: Element
    body: Element  # of its last item


@dataclass
class Prose:
    """One layer's text, or a thread's, whose paragraphs and lists run on from frame to frame."""

    parent: Element
    language: str  # the document's
    paragraphs: list[Paragraph]
    unfinished: Element | None = None
    note: Element | None = None
    lists: list[OpenList] = field(default_factory=list)
    inline: tuple[str, str, Element] | None = None  # the link and the language that are running, and their element

    def read(self, here: OnPage, sheet: Sheet) -> list[Slot | None]:
        """The slot of each run."""
        block, layer = here.placed.text, here.layer
        assert block and isinstance(layer, Text)
        slots, slot = list[Slot | None](), None
        for line in block.lines:
            own: dict[GlyphRun, Slot] = {}
            drawn = runs_of(line)
            if line.text.strip():
                runs = [run for run in (drawn[:-1] if divides_word(line) else drawn) if not is_leader(run, line)]
                if not self.unfinished:
                    own = self.begin(line, runs, block.part or layer, here, sheet)
                    slot = None
                body = [run for run in runs if run not in own]
                for run in body[::-1] if is_right_to_left(body) else body:
                    slot = own[run] = self.slot_for(run, slot, here, sheet)
                if slot and line.ends_paragraph:
                    slot.words += " "
            slots += map(own.get, drawn)
            if line.ends_paragraph:
                self.unfinished = self.inline = None
        return slots

    def begin(self, line: Line, runs: list[GlyphRun], layer: Text, here: OnPage, sheet: Sheet) -> dict[GlyphRun, Slot]:
        """Opens a paragraph. Returns the runs of its bullet or number."""
        style, name = (runs[0].style.paragraph if runs else None) or layer.paragraph, (layer.style_name or "").lower()
        label = Slot(sheet, line.text.partition(" ")[0] + " " if style.marker else "")
        labelled = [Element("Lbl", [label])] if style.marker else []
        if name == "footnote":
            if not self.note:
                self.note = self.parent.add("Note")
            self.note.kids += labelled
            self.unfinished = self.note.add("P")
        elif style.marker and not NAMED_HEADING.fullmatch(name):
            (item := self.item(style)).kids += labelled
            self.unfinished = item.add("LBody")
            self.lists[-1] = self.lists[-1]._replace(body=self.unfinished)
        else:
            self.unfinished = self.paragraph(name, style)
            self.unfinished.kids += labelled
            self.unfinished.areas.append((sheet, here.matrix.box(line.box)))
            size = max(runs, key=lambda run: len(run.text)).size * here.matrix.scale if runs else 0
            if self.parent.kids[-1] is self.unfinished and self.unfinished.tag == "P":
                self.paragraphs.append(Paragraph(self.unfinished, layer, name, size))
        return dict.fromkeys(opening(runs, len(label.words) - 1), label) if labelled else {}

    def paragraph(self, name: str, style: ParagraphStyle) -> Element:
        """What its words go into."""
        while self.lists and self.lists[-1].style.inset >= style.inset:
            self.lists.pop()
        if self.lists:  # an item's later paragraph
            return self.lists[-1].body.add("P")
        if entry := CONTENTS_ENTRY.fullmatch(name):
            contents = self.parent
            for _ in range(int(entry[1])):
                contents = contents.continued("TOC")
            return contents.add("TOCI").add("P")
        match name:
            case "quote":
                return self.parent.continued("BlockQuote").add("P")
            case "code":
                return self.parent.add("P").add("Code")
        return self.parent.add("Caption" if name == "caption" else "P")

    def item(self, style: ParagraphStyle) -> Element:
        lists, level = self.lists, (style.inset, style.marker)
        while (
            lists and lists[-1].style.inset >= style.inset and (lists[-1].style.inset, lists[-1].style.marker) != level
        ):
            lists.pop()
        if not lists or lists[-1].style.inset < style.inset:
            counter = COUNTER.fullmatch(style.marker)
            numbering = NUMBERING.get(counter[1], "Decimal") if counter else "Disc"
            element = (lists[-1].body if lists else self.parent).add("L", A={"O": "List", "ListNumbering": numbering})
            lists.append(OpenList(style, element, element))
        return lists[-1].element.add("LI")

    def slot_for(self, run: GlyphRun, last: Slot | None, here: OnPage, sheet: Sheet) -> Slot:
        assert self.unfinished
        link, language = run.style.link, "" if run.style.language == self.language else run.style.language
        if not self.inline or self.inline[:2] != (link, language):
            holder = self.unfinished
            if link.startswith("#") and run.style.baseline_shift > 0:  # a footnote's mark
                holder = holder.add("Reference")
            if link or language:
                holder = holder.add("Link" if link else "Span", Lang=string(language) if language else None)
                holder.target = link
            self.inline, last = (link, language, holder), None
        holder = self.inline[2]
        if link:
            add_area(holder, sheet, here, run)
        if not last:
            holder.kids.append(last := Slot(sheet))
        last.words += run.text
        return last


def add_area(link: Element, sheet: Sheet, here: OnPage, run: GlyphRun) -> None:
    """One for each line."""
    box = (here.matrix @ run.matrix).box(run.box)
    if link.areas and link.areas[-1][0] is sheet and (last := link.areas[-1][1]).y < box.center[1] < last.bottom:
        box = union((link.areas.pop()[1], box))
    link.areas.append((sheet, box))


def is_leader(run: GlyphRun, line: Line) -> bool:
    return "\t" in line.text and run.text.strip() not in line.text


def is_right_to_left(runs: list[GlyphRun]) -> bool:
    return sum([len(run.text) * (1 if run.right_to_left else -1) for run in runs]) > 0


def opening(runs: list[GlyphRun], length: int) -> list[GlyphRun]:
    """The first runs, as far as they lie within so many characters."""
    return [run for run in runs if (length := length - len(run.text)) >= 0]
