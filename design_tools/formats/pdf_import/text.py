"""A page's text objects as text layers."""

import dataclasses
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pypdfium2.raw as raw
from msgspec.structs import replace

from design_tools.document.geometry import Matrix, union
from design_tools.document.layers import Text
from design_tools.document.type_styles import TextStyle
from design_tools.formats.pdf_import import lines
from design_tools.formats.pdf_import.lines import NEAR, Letter, Strip
from design_tools.formats.pdf_import.objects import Part, color_of, stroke_of
from design_tools.formats.pdf_import.sheet import Handle, Sheet, address, box_of, floats, matrix_of
from design_tools.formats.pdf_import.spelling import UNKNOWN, Spelling
from design_tools.formats.pdf_import.unicode_maps import Doubt
from design_tools.formats.pdf_import.used_fonts import Code, UsedFont, styles_of
from design_tools.formats.rebuilding.lettering import in_place, text_of, wrapped
from design_tools.formats.rebuilding.shapes import scaled_stroke
from design_tools.formats.rebuilding.typefaces import Typefaces
from design_tools.limits import MAX_LENGTH, MAX_TEXT, within
from design_tools.text.spans import restyle_all

FILLED, STROKED, UNSEEN = (0, 2, 4, 6), (1, 2, 5, 6), (3, 7)  # PDF's text rendering modes
UNKERNED = (("kern", 0),)
MOST_UNKNOWN = 1 / 3  # of a paragraph's letters, for it to be worth keeping as text


class Lettering:
    def __init__(self, sheet: Sheet, typefaces: Typefaces, doubts: dict[str, Doubt]) -> None:
        self.sheet, self.typefaces, self.page = sheet, typefaces, sheet.page.get_textpage()
        within(count := self.page.count_chars(), MAX_TEXT, "characters on a page")
        self.indices = defaultdict[int | None, list[int]](list)
        self.codes: dict[int, Code] = {}  # of the characters that the file has, and pdfium did not add
        owner, fonts = None, dict[int | None, UsedFont]()
        for at in range(count):
            if not raw.FPDFText_IsGenerated(self.page, at):
                owner = address(handle := raw.FPDFText_GetTextObject(self.page, at))
                self.codes[at] = self.code_at(at)
                if font := raw.FPDFTextObj_GetFont(handle):
                    fonts.setdefault(address(font), UsedFont(font)).codes.append(self.codes[at])
            self.indices[owner].append(at)
        styled = zip(fonts.items(), styles_of(fonts.values(), typefaces), strict=True)
        self.spellings = {key: Spelling(font, style, doubts, sheet, typefaces) for (key, font), style in styled}

    def code_at(self, at: int) -> Code:
        if raw.FPDFText_IsHyphen(self.page, at) == 1:  # at the end of a line, where pdfium gives a mark of its own
            return Code("-")
        character = chr(min(raw.FPDFText_GetUnicode(self.page, at), 0x10FFFF))
        return Code(character, raw.FPDFText_HasUnicodeMapError(self.page, at) != 1)

    def strip_of(self, part: Part) -> Strip | None:
        """None for an object that has no letters of its own."""
        handle, matrix = part.handles[0], part.matrix @ Matrix(d=-1)
        spelling, zoom = self.spellings.get(address(raw.FPDFTextObj_GetFont(handle))), math.hypot(matrix.c, matrix.d)
        size = floats(raw.FPDFTextObj_GetFontSize, 1, handle)[0] * zoom
        if not spelling or not 0.01 < size < MAX_LENGTH / 10:
            return None
        turn = Matrix(*(round(value / zoom, 3) + 0.0 for value in matrix[:4]))
        x, baseline = turn.inverse().point(matrix.e, matrix.f)
        mode = raw.FPDFTextObj_GetTextRenderMode(handle)
        style = self.style_of(part, replace(spelling.style, size=round(size, 2)), mode)
        if not (letters := lines.single_spaced(self.letters_of(handle, spelling, style, turn))):
            return None
        reach = [side for letter in letters if not letter.is_space for side in (letter.left, letter.right)] or [x]
        return Strip([part], turn, letters, min(reach), max(reach), baseline, style.size, mode in UNSEEN)

    def letters_of(self, handle: Handle, spelling: Spelling, style: TextStyle, turn: Matrix) -> Iterator[Letter]:
        to_strip, half = turn.inverse() @ self.sheet.matrix, ""
        for at in self.indices.get(address(handle), []):
            if at not in self.codes:
                yield from [Letter(" ", style, is_supposed=True)] * (raw.FPDFText_GetUnicode(self.page, at) == 32)
                continue
            text = half + spelling.text_of(self.codes[at])
            if half := text if "\ud800" <= text <= "\udbff" else "":
                continue
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
            if text in (" ", "\t"):
                yield Letter(" ", style)
            elif text >= " ":
                start = to_strip.point(*floats(raw.FPDFText_GetCharOrigin, 2, self.page, at))[0]
                box = to_strip.box(box_of(*self.page.get_charbox(at, loose=True)))
                yield Letter(text, style, start, start + style.size / 2 if turn.a and turn.b else box.right)

    def style_of(self, part: Part, style: TextStyle, mode: int) -> TextStyle:
        handle = part.handles[0]
        space = part.matrix.scale / (matrix_of(handle).scale or 1)
        return replace(
            style,
            fill=color_of(raw.FPDFPageObj_GetFillColor, handle) if mode in FILLED + UNSEEN else None,
            stroke=scaled_stroke(stroke_of(handle, space), space) if mode in STROKED else None,
        )

    def regrouped(self, parts: list[Part]) -> Iterator[Part]:
        """Text objects that follow one another, as a part for each paragraph."""
        strips: list[Strip] = []
        for part in parts:
            if strip := self.strip_of(part):
                if strips and lines.extend(strips[-1], strip):
                    continue
                if strip.text.strip():
                    strips.append(strip)
                elif part.bounds.area:
                    yield part
            elif strips and strips[-1].parts[-1].bounds.grown(strips[-1].size / 2).overlap(part.bounds).area:
                strips[-1].parts.append(part)  # a mark or a ligature's part, whose text a neighbour holds
            elif part.bounds.area:
                yield part
        for strip in strips:
            lines.untrack(strip)
        for block in lines.paragraphs(lines.with_spread_words_joined(strips)):
            own = [part for line in block for part in line.parts]
            letters = "".join(line.text for line in block).replace(" ", "")
            is_legible = letters.count(UNKNOWN) <= MOST_UNKNOWN * len(letters) or block[0].is_unseen
            yield dataclasses.replace(
                own[0],
                handles=[part.handles[0] for part in own],
                bounds=union(part.bounds for part in own),
                layer=replace(self.layer_of(block), visible=not block[0].is_unseen) if is_legible else None,
            )

    def layer_of(self, block: list[Strip]) -> Text:
        align = lines.alignment(block) or "left"
        rows, turn = [line.row(align) for line in block], block[0].turn
        widest = max(block, key=lambda line: line.width)
        is_stretched = lines.is_flush(block) and lines.is_stretched(block)
        is_justified = is_stretched or (len(lines.full_lines(block)) > 1 and lines.is_flush(block))
        spacing = {} if is_justified else self.spacing(widest)

        def spaced(layer: Text) -> Text:
            return restyle_all(layer, lambda style: replace(style, **spacing))

        if len(block) > 1:
            flowing = spaced(text_of(rows, ["" if row.text.endswith("-") else " " for row in rows]))
            width = widest.width + (0.05 if is_justified else NEAR * widest.size)
            if is_justified:
                indent = block[0].left - block[1].left
                indent = round(indent, 2) if indent > NEAR * widest.size else 0
                flowing = replace(flowing, paragraph=replace(flowing.paragraph, align="justify", indent=indent))
            if is_stretched:  # it is a paragraph even if we break it elsewhere, and then it keeps its pixels
                return in_place(flowing, rows[0], turn, self.typefaces, width)
            ours = width if is_justified else self.typefaces.set(spaced(text_of(rows))).width + 0.05
            for room in dict.fromkeys((width, ours)):
                if layer := wrapped(flowing, rows, room, turn, self.typefaces):
                    return layer
        return in_place(spaced(text_of(rows)), rows[0], turn, self.typefaces)

    def spacing(self, line: Strip) -> dict[str, Any]:
        """The settings that make a line as long as it was. Another font's widths say nothing about them."""
        row = line.row("left")
        if len(row.text) < 2 or UNKNOWN in row.text or not all(self.typefaces.has_widths(s) for _, s in row.pieces):
            return {}

        def shortfall(**settings: Any) -> float:
            layer = restyle_all(text_of([row]), lambda style: replace(style, **settings))
            return (line.width - self.typefaces.set(layer).width) / line.size

        if abs(extra := shortfall()) <= NEAR:
            return {}
        if abs(shortfall(features=UNKERNED)) < NEAR / 2:  # as Word sets text unless it is asked to kern
            return {"features": UNKERNED}
        return {"letter_spacing": round(extra / (len(row.text) - 1), 4)}
