"""What a story says about itself: its contents, page references, and the numbers of notes, figures and tables."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from design_tools.document.layers import Container, Layer, Text
from design_tools.document.type_styles import TextStyle
from design_tools.story.blocks import heading_level
from design_tools.story.measuring import fields_in
from design_tools.story.theme import CONTENTS_LEVELS, Theme
from design_tools.text.spans import Piece, from_pieces

NUMBER = re.compile(r"\d+|\?")


def title_of(heading: Text) -> str:
    words = "".join(heading.text[start:end] for start, end, style in heading.runs() if style.field != "note")
    return " ".join(words.split())


def is_entry(block: Layer) -> bool:
    return block.style_name in CONTENTS_LEVELS


def with_contents(blocks: list[Layer], pages: dict[str, int], theme: Callable[[], Theme]) -> Iterator[Layer]:
    """An entry for each heading follows the block whose style is "contents heading"."""
    old = {block.id: block for block in blocks if isinstance(block, Text) and is_entry(block)}
    is_listed = False
    for block in blocks:
        if block.id not in old:
            yield block
        if block.style_name == "contents heading" and not is_listed:
            is_listed = True
            headings = [
                one for one in blocks if isinstance(one, Text) and 0 < heading_level(one) <= len(CONTENTS_LEVELS)
            ]
            for number, heading in enumerate([one for one in headings if one.visible], 1):
                key, style = f"{heading.id}-entry", CONTENTS_LEVELS[heading_level(heading) - 1]
                entry = old[key] if key in old and old[key].style_name == style else theme().text(style)
                words, name = f"{title_of(heading)}\t{pages.get(heading.id, 0)}", f"entry {number}"
                if (entry.text, entry.name) != (words, name):
                    linked = replace(entry.style, link=f"#{heading.id}")
                    entry = from_pieces(replace(entry, id=key, name=name), [(words, linked)])
                yield entry


class Numbering:
    """Goes through a story in reading order, and writes each field's number."""

    def __init__(self, footnotes: dict[str, Text], pages: dict[str, int]) -> None:
        self.footnotes, self.pages = footnotes, pages
        self.notes, self.counts = dict[str, int](), Counter[str]()
        self.captions = dict[str, int]()
        self.has_lost_target = False

    def count(self, blocks: list[Layer]) -> None:
        for block in blocks:
            for style in fields_in(block):
                if style.field == "note" and style.link[1:] in self.footnotes:
                    self.notes.setdefault(style.link[1:], len(self.notes) + 1)
                elif style.field in ("figure", "table") and not style.link and block.id not in self.captions:
                    self.counts[style.field] += 1
                    self.captions[block.id] = self.counts[style.field]

    def value(self, style: TextStyle, block: Layer) -> str:
        known = self.pages if style.field == "page" else self.notes if style.field == "note" else self.captions
        number = known.get(style.link[1:] or block.id)
        self.has_lost_target |= number is None and style.field != "note"
        return str(number) if number is not None else "" if style.field == "note" else "?"

    def written(self, block: Layer) -> Layer:
        if not fields_in(block):
            return block
        if isinstance(block, Container):
            children = tuple(map(self.written, block.children))
            return block if children == block.children else replace(block, children=children)
        assert isinstance(block, Text)
        if all(block.text[start:end] == self.value(style, block) for start, end, style in block.spans if style.field):
            return block
        return from_pieces(block, self.pieces(block))

    def pieces(self, text: Text) -> Iterator[Piece]:
        """Words that were typed against a field took its style, and go back to being plain text."""
        for start, end, style in text.runs():
            words, plain = text.text[start:end], replace(text.style, paragraph=style.paragraph)
            if not style.field:
                yield words, style
            elif found := NUMBER.search(words):
                yield from ((words[: found.start()], plain), (self.value(style, text), style))
                yield words[found.end() :], plain
            else:
                yield words, plain

    def numbered_notes(self) -> dict[str, Text]:
        notes = {}
        for key, number in self.notes.items():
            note, name = self.written(self.footnotes[key]), f"footnote {number}"
            assert isinstance(note, Text)
            if (note.name, note.paragraph.marker) != (name, str(number)):
                note = replace(note, name=name, paragraph=replace(note.paragraph, marker=str(number)))
            notes[key] = note
        return notes
