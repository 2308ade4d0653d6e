"""A page's text objects regrouped into lines and paragraphs."""

import ctypes
import dataclasses
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import pypdfium2.raw as raw
from msgspec.structs import replace

from design_tools.document.geometry import Matrix, union
from design_tools.document.layers import Text
from design_tools.document.type_styles import TextStyle
from design_tools.formats.pdf_import.objects import Part, color_of, stroke_of
from design_tools.formats.pdf_import.sheet import Sheet, address, box_of, floats, matrix_of
from design_tools.formats.rebuilding.lettering import ANCHORS, Align, Row, in_place, text_of, wrapped
from design_tools.formats.rebuilding.shapes import scaled_stroke
from design_tools.formats.rebuilding.typefaces import Typefaces
from design_tools.limits import MAX_LENGTH, MAX_TEXT, within
from design_tools.text.fonts import font_named
from design_tools.text.spans import Piece, restyle_all

FILLED, STROKED, UNSEEN = (0, 2, 4, 6), (1, 2, 5, 6), (3, 7)  # PDF's text rendering modes
WORD_GAP, JUSTIFIED_GAP, NEAR = 0.6, 2, 0.12  # in ems
SPLIT_WORD = "\x02\ufffe"  # pdfium's marks for a hyphen that ends a line


@dataclass
class Strip:
    """Text on one baseline, in a space that `turn` takes to the page."""

    parts: list[Part]
    turn: Matrix
    pieces: list[Piece]
    left: float
    right: float
    baseline: float
    is_unseen: bool
    ends_in_space: bool  # one that the file has, and not one that pdfium supposes

    @property
    def size(self) -> float:
        return max(style.size for _, style in self.pieces)

    def edge(self, align: Align) -> float:
        return self.left + (self.right - self.left) * ANCHORS[align]

    def row(self, align: Align) -> Row:
        *rest, (text, style) = self.pieces
        return Row((*rest, (text.rstrip() or text, style)), self.edge(align), self.baseline, align)

    def is_beside(self, other: "Strip") -> bool:
        is_alike = (self.turn, self.is_unseen) == (other.turn, other.is_unseen)
        return is_alike and self.parts[0].enclosures == other.parts[0].enclosures


class Lettering:
    def __init__(self, sheet: Sheet, typefaces: Typefaces) -> None:
        self.sheet, self.typefaces, self.page = sheet, typefaces, sheet.page.get_textpage()
        within(count := self.page.count_chars(), MAX_TEXT, "characters on a page")
        self.indices: dict[int | None, list[int]] = {}
        owner = None
        for at in range(count):
            if not raw.FPDFText_IsGenerated(self.page, at):
                owner = address(raw.FPDFText_GetTextObject(self.page, at))
            self.indices.setdefault(owner, []).append(at)

    def strip_of(self, part: Part) -> Strip | None:
        """None for an object whose letters the file does not name."""
        handle, matrix = part.handles[0], part.matrix @ Matrix(d=-1)
        indices = self.indices.get(address(handle), [])
        codes = "".join(chr(min(raw.FPDFText_GetUnicode(self.page, at), 0x10FFFF)) for at in indices)
        codes = codes.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        text = "".join("-" if c in SPLIT_WORD else c for c in codes if c >= " " or c in SPLIT_WORD)
        zoom, real = math.hypot(matrix.c, matrix.d), [at for at in indices if self.is_inked(at)]
        size = floats(raw.FPDFTextObj_GetFontSize, 1, handle)[0] * zoom
        if not text or not 0.01 < size < MAX_LENGTH / 10:
            return None
        turn = Matrix(*(round(value / zoom, 3) + 0.0 for value in matrix[:4]))
        x, baseline = turn.inverse().point(matrix.e, matrix.f)
        reach = [x] if not real else []
        for at in real:
            reach += self.reach(at, turn.inverse() @ self.sheet.matrix, size, bool(turn.a and turn.b))
        mode = raw.FPDFTextObj_GetTextRenderMode(handle)
        pieces = [(text, self.style_of(part, size, mode))]
        return Strip(
            [part], turn, pieces, min(reach), max(reach), baseline, mode in UNSEEN, self.ends_in_space(indices)
        )

    def ends_in_space(self, indices: list[int]) -> bool:
        own = [at for at in indices if not raw.FPDFText_IsGenerated(self.page, at)]
        return bool(own) and not self.is_inked(own[-1])

    def is_inked(self, at: int) -> bool:
        return not raw.FPDFText_IsGenerated(self.page, at) and raw.FPDFText_GetUnicode(self.page, at) != 32

    def reach(self, at: int, to_strip: Matrix, size: float, is_slanted: bool) -> list[float]:
        start = to_strip.point(*floats(raw.FPDFText_GetCharOrigin, 2, self.page, at))[0]
        box = to_strip.box(box_of(*self.page.get_charbox(at, loose=True)))
        return [start, start + size / 2 if is_slanted else box.right]

    def style_of(self, part: Part, size: float, mode: int) -> TextStyle:
        handle, name = part.handles[0], ctypes.create_string_buffer(256)
        raw.FPDFFont_GetBaseFontName(raw.FPDFTextObj_GetFont(handle), name, len(name))
        postscript = name.value.decode(errors="ignore").rpartition("+")[2].replace(",", "-") or "sans-serif"
        self.typefaces.face(TextStyle(font=postscript))
        family, weight, italic = font_named(postscript, self.typefaces.files)
        space = part.matrix.scale / (matrix_of(handle).scale or 1)
        return TextStyle(
            font=family,
            size=round(size, 2),
            weight=weight or 400,
            italic=italic,
            fill=color_of(raw.FPDFPageObj_GetFillColor, handle) if mode in FILLED + UNSEEN else None,
            stroke=scaled_stroke(stroke_of(handle, space), space) if mode in STROKED else None,
        )

    def regrouped(self, parts: list[Part]) -> Iterator[Part]:
        """Text objects that follow one another, as a part for each paragraph."""
        lines: list[Strip] = []
        for part in parts:
            if strip := self.strip_of(part):
                if lines and extend(lines[-1], strip):
                    continue
                if strip.pieces[0][0].strip():
                    lines.append(strip)
                elif part.bounds.area:
                    yield part
            elif lines and lines[-1].parts[-1].bounds.grown(lines[-1].size / 2).overlap(part.bounds).area:
                lines[-1].parts.append(part)  # a mark or a ligature's part, whose text a neighbour holds
            elif part.bounds.area:
                yield part
        for block in paragraphs(lines):
            own = [part for line in block for part in line.parts]
            yield dataclasses.replace(
                own[0],
                handles=[part.handles[0] for part in own],
                bounds=union(part.bounds for part in own),
                layer=replace(self.layer_of(block), visible=not block[0].is_unseen),
            )

    def layer_of(self, block: list[Strip]) -> Text:
        align = alignment(block) or "left"
        rows, turn = [line.row(align) for line in block], block[0].turn
        widest, size = max(line.right - line.left for line in block), block[0].size
        is_justified = len(block) > 2 and align == "left" and shares_edge(block[:-1], "right")
        spacing = 0.0 if is_justified else self.tracking(max(block, key=lambda line: line.right - line.left))

        def spaced(layer: Text) -> Text:
            return restyle_all(layer, lambda style: replace(style, letter_spacing=spacing))

        if len(block) > 1:
            flowing = spaced(text_of(rows, ["" if row.text.endswith("-") else " " for row in rows]))
            if is_justified:
                flowing = replace(flowing, paragraph=replace(flowing.paragraph, align="justify"))
            if layer := wrapped(flowing, rows, widest + (0.05 if is_justified else NEAR * size), turn, self.typefaces):
                return layer
        return in_place(spaced(text_of(rows)), rows[0], turn, self.typefaces)

    def tracking(self, line: Strip) -> float:
        """The letter spacing that makes a line as long as it was. Another font's widths say nothing about it."""
        row = line.row("left")
        if len(row.text) < 2 or not all(self.typefaces.has(style) for _, style in row.pieces):
            return 0
        extra = (line.right - line.left - self.typefaces.set(text_of([row])).width) / line.size
        return round(extra / (len(row.text) - 1), 4) if abs(extra) > NEAR else 0


def extend(line: Strip, strip: Strip) -> bool:
    """Adds a strip to the line, if it runs on from it."""
    gap, drop = (strip.left - line.right) / line.size, (strip.baseline - line.baseline) / line.size
    if not (
        line.is_beside(strip) and -0.6 < gap < (JUSTIFIED_GAP if line.ends_in_space else WORD_GAP) and abs(drop) < 0.55
    ):
        return False
    text, style = strip.pieces[0]
    if abs(drop) > 0.02:
        style = replace(style, baseline_shift=round(-drop * line.size / style.size, 3))
    if line.pieces[-1][0].endswith(" "):
        text = text.lstrip()
    line.pieces += [(text, style)] if text else []
    line.parts += strip.parts
    line.ends_in_space = strip.ends_in_space
    line.right = max(line.right, strip.right) if text.strip() else line.right
    return True


def shares_edge(block: list[Strip], align: Align) -> bool:
    return all(abs(line.edge(align) - block[0].edge(align)) < NEAR * block[0].size for line in block)


def alignment(block: list[Strip]) -> Align | None:
    aligns: tuple[Align, ...] = ("left", "center", "right")
    return next((align for align in aligns if shares_edge(block, align)), None)


def paragraphs(lines: list[Strip]) -> list[list[Strip]]:
    blocks: list[list[Strip]] = []
    for line in lines:
        longer = [*blocks[-1][:2], *blocks[-1][2:][-1:], line] if blocks else []
        steps = [below.baseline - above.baseline for above, below in pairwise(longer)]
        is_next = bool(longer) and line.is_beside(longer[0]) and abs(line.size - longer[0].size) < 0.02 * line.size
        if (
            is_next
            and 0.7 < steps[-1] / line.size < 1.9
            and abs(steps[-1] - steps[0]) < NEAR * line.size
            and alignment(longer)
        ):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks
