"""Fragments of text at fixed places become lines, and lines become text layers that land on the same places."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec.structs import replace

from design_tools.document.geometry import Matrix, translation
from design_tools.document.layers import Text
from design_tools.document.type_styles import ParagraphStyle, TextStyle
from design_tools.formats.rebuilding.shapes import paint_in, posed, stroke_in
from design_tools.formats.rebuilding.typefaces import Typefaces
from design_tools.text.block import Line
from design_tools.text.spans import Piece, from_pieces, restyle_all

Align = Literal["left", "center", "right"]
Direction = Literal["auto", "ltr", "rtl"]
ANCHORS: dict[str, float] = {"left": 0, "center": 0.5, "right": 1}
SLACK = 0.02  # in ems: how far a line may land from where it was


class Row(NamedTuple):
    pieces: tuple[Piece, ...]
    x: float  # of its left edge, centre or right edge
    baseline: float
    align: Align = "left"
    direction: Direction = "auto"

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.pieces)

    @property
    def size(self) -> float:
        return main_style(self.pieces).size


def main_style(pieces: Sequence[Piece]) -> TextStyle:
    shares = Counter[TextStyle]()
    for text, style in pieces:
        shares[style] += len(text.strip())
    return max(shares, key=shares.__getitem__)


def text_of(rows: Sequence[Row], joints: Sequence[str] = ()) -> Text:
    """Not yet in place. `joints` go between the rows, and are line breaks by default."""
    pieces = list(rows[0].pieces)
    for row, joint in zip(rows[1:], joints or "\n" * len(rows), strict=False):
        pieces += [(joint, pieces[-1][1]), *row.pieces]
    style = main_style(pieces)
    paragraph = ParagraphStyle(align=rows[0].align, direction=rows[0].direction)
    if len(rows) > 1:
        leading = (rows[-1].baseline - rows[0].baseline) / (len(rows) - 1)
        paragraph = replace(paragraph, line_height=round(leading / style.size, 5))
    return from_pieces(Text(text="", style=style, paragraph=paragraph), pieces)


def advance(pieces: Sequence[Piece], typefaces: Typefaces) -> float:
    """How far the pen moves, counting the spaces and letter spacing at the end, which a line's width may not."""
    stop = "|", replace(pieces[-1][1], letter_spacing=0, features=(("kern", 0),))
    with_stop, alone = (typefaces.set(text_of([Row(some, 0, 0)])).width for some in ((*pieces, stop), (stop,)))
    return with_stop - alone


def widened(pieces: Sequence[Piece], gap: float) -> list[Piece]:
    """With this much more room after the last character."""
    *rest, (text, style) = pieces
    spaced = replace(style, letter_spacing=round(style.letter_spacing + gap / style.size, 4))
    return [*rest, *([(text[:-1], style)] if len(text) > 1 else []), (text[-1:], spaced)]


def anchor_of(line: Line, align: Align) -> float:
    return line.box.x + line.box.width * ANCHORS[align]


def lands_on(lines: Sequence[Line], rows: Sequence[Row]) -> bool:
    if len(lines) != len(rows):
        return False
    misses = [
        complex(anchor_of(line, row.align) - row.x, line.baseline - row.baseline)
        for line, row in zip(lines, rows, strict=True)
    ]
    return all(abs(miss - misses[0]) <= 2 * SLACK * rows[0].size for miss in misses)


def continues(block: Sequence[Row], row: Row) -> bool:
    """Whether `row` is the next line of a block: on the same edge, and one even step further down."""
    last, size = block[-1], row.size
    step = row.baseline - last.baseline
    is_even = len(block) < 2 or abs(step - (block[1].baseline - block[0].baseline)) <= 4 * SLACK * size
    is_alike = row[3:] == last[3:] and abs(size - last.size) < SLACK * size
    return is_alike and is_even and 0.6 * size < step < 2.6 * size and abs(row.x - last.x) <= 2 * SLACK * size


def blocks_of(rows: Sequence[Row]) -> list[list[Row]]:
    blocks: list[list[Row]] = []
    for row in rows:
        if blocks and continues(blocks[-1], row):
            blocks[-1].append(row)
        else:
            blocks.append([row])
    return blocks


def text_layers(rows: Sequence[Row], matrix: Matrix, typefaces: Typefaces) -> Iterator[Text]:
    """`matrix` takes the rows' space to the page."""
    for block in blocks_of(rows):
        is_whole = len(block) == 1 or lands_on(typefaces.set(text_of(block)).lines, block)
        for part in [block] if is_whole else [[row] for row in block]:
            yield in_place(text_of(part), part[0], matrix, typefaces)


def in_place(layer: Text, first: Row, matrix: Matrix, typefaces: Typefaces, width: float | None = None) -> Text:
    block = typefaces.set(layer, width)
    line = block.lines[0]
    to_page = matrix @ translation(first.x - anchor_of(line, first.align), first.baseline - line.baseline)
    return painted_in(replace(layer, width=width), width or block.width, block.height, to_page)


def painted_in(layer: Text, width: float, height: float, to_page: Matrix) -> Text:
    def repainted(style: TextStyle) -> TextStyle:
        frame = width, height, to_page
        return replace(style, fill=paint_in(style.fill, *frame), stroke=stroke_in(style.stroke, *frame))

    return posed(restyle_all(layer, repainted), width, height, to_page)


def letters_of(text: str) -> str:
    """What stays the same however a text is wrapped, hyphenated or capitalised."""
    return "".join(filter(str.isalnum, text)).casefold()


def wrapped(layer: Text, rows: Sequence[Row], width: float | None, matrix: Matrix, typefaces: Typefaces) -> Text | None:
    """The layer in a box of this width, if it then breaks into just these rows."""
    lines = typefaces.set(layer, width).lines
    shown = [line for line in lines if line.text.strip()]
    if [letters_of(line.text) for line in shown] != [letters_of(row.text) for row in rows] or shown[0] is not lines[0]:
        return None
    return in_place(layer, rows[0], matrix, typefaces, width) if lands_on(shown, rows) else None
