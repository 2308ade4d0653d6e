"""One paragraph, measured once and then broken at any width."""

import re
from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Any, TypeVar

from design_tools.document.type_styles import ParagraphStyle, TextStyle
from design_tools.text import icu
from design_tools.text.caches import kept_by_length
from design_tools.text.fonts import Fonts, face_for
from design_tools.text.items import Item, itemize
from design_tools.text.languages import east_asian_language
from design_tools.text.shaping import Shaped, shape_item
from design_tools.text.spans import Piece

LINE_SEPARATOR, SOFT_HYPHEN = "\u2028", "\u00ad"
SPACES = " \u2002\u2003\u2009\u200b\u3000" + LINE_SEPARATOR  # these hang past the end of a line
CONTROLS = {code: "\u2060" for code in (*range(32), *range(127, 160)) if code != 9}
CONTROLS |= dict.fromkeys([11, 12, 0x85, 0x2029], LINE_SEPARATOR) | dict.fromkeys(range(0xD800, 0xE000), "\ufffd")
WORD_START = re.compile(r"(?<![\w'’\u0300-\u036f])\w")
KEPT_RESULTS = 48
Result = TypeVar("Result")


class Paragraph:
    """Equal paragraphs are one object, so what was worked out for one outlives edits to the others."""

    def __init__(self, pieces: tuple[Piece, ...], style: ParagraphStyle, vertical: bool, kana: bool, fonts: Fonts):
        self.pieces = tuple(cased(pieces))  # never empty: an empty paragraph still has a height
        self.text = "".join(text for text, _ in self.pieces)
        self.style, self.vertical, self.fonts = style, vertical, fonts
        self.first_style = pieces[0][1]
        guess = "" if self.text.isascii() else east_asian_language(self.text, kana)
        self.language = self.first_style.language or guess
        self.right_to_left = style.direction == "rtl" or (
            style.direction == "auto" and icu.reads_right_to_left(self.text)
        )
        self.items = itemize(self.pieces, self.right_to_left, vertical, guess, fonts)
        self.item_ends = [item.end for item in self.items]
        self.results: dict[Hashable, Any] = {}

    def kept(self, key: Hashable, make: Callable[[], Result]) -> Result:
        if key not in self.results:
            if len(self.results) > KEPT_RESULTS:
                self.results.clear()
            self.results[key] = make()
        result: Result = self.results[key]
        return result

    @cached_property
    def reach(self) -> list[float]:
        """The width of the text before each offset."""
        advances = [0.0] * len(self.text)
        for item in self.items:
            shaped, start = shape_item(self.text, item, self.language, item.start, item.end), item.start
            for cluster, advance in zip(shaped.clusters, shaped.advances, strict=True):
                advances[start + cluster] += advance
        return list(accumulate(advances, initial=0.0))

    @cached_property
    def breaks(self) -> list[int]:
        """What follows a tab stays with it, so that a price never starts a line."""
        breaks = icu.line_breaks(self.text, "en@lb=strict")
        if "\t" not in self.text:
            return breaks
        return sorted({at for at in breaks if "\t" not in self.text[at - 1 : at + 1]}.union(self.forced_breaks))

    @cached_property
    def forced_breaks(self) -> list[int]:
        return [*(found.end() for found in re.finditer(LINE_SEPARATOR, self.text[:-1])), len(self.text)]

    @cached_property
    def phrase_breaks(self) -> list[int]:
        """Japanese and Korean may break inside a word, but look better if they do not."""
        phrases = set(icu.line_breaks(self.text, f"{self.language[:2]}@lw=phrase"))
        return [at for at in self.breaks if at in phrases]

    @property
    def share_before(self) -> float:
        """How much of a line's spare room lies to its left."""
        shares = {"left": 0, "center": 0.5, "right": 1, "end": 1 - self.right_to_left}
        return shares.get(self.style.align, float(self.right_to_left))

    def trimmed(self, start: int, end: int) -> int:
        while end > start and self.text[end - 1] in SPACES:
            end -= 1
        return end

    def items_in(self, start: int, end: int) -> list[Item]:
        ends = self.item_ends
        return self.items[bisect_right(ends, start) : bisect_right(ends, end - 1) + 1] if start < end else []

    def width(self, start: int, end: int, hyphen: bool = False) -> float:
        if (end := self.trimmed(start, end)) == start:
            return 0
        last = self.items[bisect_right(self.item_ends, end - 1)]
        extra = sum(self.hyphen(last).advances) if hyphen else 0
        if last.style.letter_spacing:
            extra -= self.hyphen(last).spacing
        return self.reach[end] - self.reach[start] + extra

    def hyphen(self, item: Item) -> Shaped:
        return self.kept((item.style, item.script, item.stance), lambda: shape_item("", item, self.language, 0, 0, "-"))

    def extent(self, start: int, end: int) -> tuple[float, float]:
        """How far a line reaches above and below its baseline: as in CSS, by the named font and not by fallbacks."""
        styles = {item.style for item in self.items_in(start, end)} or {self.first_style}
        above, below = zip(*(half_leading(style, self.style.line_height, self.fonts) for style in styles), strict=True)
        return max(above), max(below)

    def between(self, start: int, end: int) -> list[Piece]:
        return [(self.text[max(start, i.start) : min(end, i.end)], i.style) for i in self.items_in(start, end)]


@lru_cache(4096)
def half_leading(style: TextStyle, line_height: float, fonts: Fonts) -> tuple[float, float]:
    metrics = face_for(style, fonts).metrics
    above = (line_height + metrics.ascent - metrics.descent) / 2
    return above * style.size, (line_height - above) * style.size


def cased(pieces: tuple[Piece, ...]) -> Iterator[Piece]:
    before = " "
    for text, style in pieces:
        shown = text if text.isprintable() else text.translate(CONTROLS)
        if style.case == "title":
            starts = {found.start() - 1 for found in WORD_START.finditer(before + shown)}
            shown = "".join(letter.title() if at in starts else letter for at, letter in enumerate(shown))
        elif style.case != "none":
            shown = icu.recased(shown, style.case == "upper", style.language)
        before = text[-1:] or before
        yield shown, style


paragraph_of = kept_by_length(lambda paragraph: len(paragraph.text))(Paragraph)
