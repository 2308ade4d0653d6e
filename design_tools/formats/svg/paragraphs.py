"""Copy that a file leaves to be wrapped, as one text layer."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple, get_args

from msgspec.structs import replace

from design_tools.document.layers import Text
from design_tools.document.type_styles import ParagraphStyle, TextAlign, TextStyle
from design_tools.formats.rebuilding.lettering import main_style
from design_tools.formats.svg import values
from design_tools.formats.svg.characters import Chain, Character, keeps_spaces
from design_tools.formats.svg.fonts import font_style
from design_tools.formats.svg.scope import Scope
from design_tools.limits import MAX_LENGTH, MAX_TEXT, within
from design_tools.text.face import Face
from design_tools.text.spans import Piece, from_pieces

KEEPS_BREAKS = ("pre", "pre-wrap", "pre-line", "break-spaces")
# How far a program's line reaches above and below its baseline, given a size and a height, which is None if normal.
Leading = Callable[[Face, float, float | None], tuple[float, float]]


class Paragraph(NamedTuple):
    block: Chain  # what aligns it, and gives it a height when it is empty
    characters: list[Character]
    marker: str = ""


@dataclass
class Copy:
    paragraphs: list[Paragraph] = field(default_factory=list)
    open: list[Character] = field(default_factory=list)
    marker: str = ""  # of the open paragraph
    length: int = 0

    def add(self, text: str | None, chain: Chain, block: Chain) -> None:
        """Spaces collapse, and line feeds break, as `white-space` says."""
        scope, text = chain[-1][1], text or ""
        self.length += len(text)
        within(self.length, MAX_TEXT, "characters")
        keeps = keeps_spaces(scope)
        for number, line in enumerate(text.split("\n") if scope.style.get("white-space") in KEEPS_BREAKS else [text]):
            if number:
                self.end(block, even_if_empty=True)
            for letter in re.sub("[\t\r\n]", " ", line):
                if keeps or letter != " " or (self.open and self.open[-1].text != " "):
                    self.open.append(Character(letter, chain))

    def end(self, block: Chain, even_if_empty: bool = False) -> None:
        if self.open and self.open[-1].text == " " and not keeps_spaces(self.open[-1].chain[-1][1]):
            self.open.pop()
        if self.open or even_if_empty:
            self.paragraphs.append(Paragraph(block, self.open, self.marker))
            self.open, self.marker = [], ""


def line_reach(paragraph: Paragraph, leading: Leading) -> tuple[float, float]:
    """Above and below the baseline. As in CSS, every element around the letters holds a line open."""
    chains = {id(one.chain): one.chain for one in paragraph.characters}.values()
    reaches = []
    for _, scope in (link for chain in (paragraph.block, *chains) for link in chain):
        size, zoom = scope.font_size, scope.matrix.scale
        given = values.quantity(text := scope.style.get("line-height"))
        height = None if not given else scope.length(text) if given[1] else given[0] * size
        within(max(height or 0, size) * zoom, MAX_LENGTH, "pixels in the height of a line")
        above, below = leading(scope.job.typefaces.face(font_style(scope)), size, height)
        reaches.append((above * zoom, below * zoom))
    return max(above for above, _ in reaches), max(below for _, below in reaches)


def alignment(scope: Scope) -> TextAlign:
    given: Any = scope.style.get("text-align", "start").removeprefix("-webkit-")
    return given if given in get_args(TextAlign) else "start"


def text_from(
    paragraphs: list[Paragraph],
    style_of: Callable[[Chain], TextStyle],
    leading: Leading,
    align: Callable[[Scope], TextAlign] = alignment,
) -> Text:
    """Not yet in place. Its sizes are the page's."""
    settled: list[tuple[list[Piece], ParagraphStyle]] = []
    for paragraph in paragraphs:
        runs = (list(same) for _, same in groupby(paragraph.characters, lambda one: id(one.chain)))
        pieces = [("".join(one.text for one in run), style_of(run[0].chain)) for run in runs]
        pieces, scope = pieces or [("", style_of(paragraph.block))], paragraph.block[-1][1]
        height = sum(line_reach(paragraph, leading)) / max(style.size for _, style in pieces)
        direction: Any = "rtl" if scope.style.get("direction") == "rtl" else "auto"
        setting = ParagraphStyle(align=align(scope), direction=direction, marker=paragraph.marker)
        settled.append((pieces, replace(setting, line_height=round(max(height, 0.01), 4))))
    base = max(settled, key=lambda one: sum(len(text) for text, _ in one[0]))[1]
    whole: list[Piece] = []
    for pieces, setting in settled:
        ended = (*pieces, ("\n", pieces[-1][1]))
        whole += [(text, style if setting == base else replace(style, paragraph=setting)) for text, style in ended]
    layer = Text(text="", style=replace(main_style(whole), paragraph=None), paragraph=base)
    return from_pieces(layer, whole[:-1])
