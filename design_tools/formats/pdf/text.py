"""Set text as PDF text that copies out as it was typed."""

import dataclasses
import re
from collections.abc import Iterator
from itertools import groupby, pairwise

import skia

from design_tools.document.color import BLACK, Color
from design_tools.document.geometry import IDENTITY, Box, Matrix, scaling, translation
from design_tools.document.paint import Paint
from design_tools.document.type_styles import TextStyle
from design_tools.formats.pdf.fonts import Font, can_embed
from design_tools.formats.pdf.objects import concat, number, numbers, utf16
from design_tools.formats.pdf.paints import Paints
from design_tools.formats.pdf.pictures import Drawn
from design_tools.formats.pdf.word_breaks import runs_of
from design_tools.render.glyphs import SLANT, decoration_path, layer_space_path, run_font
from design_tools.render.paints import fill_paint
from design_tools.render.surface import blank, canvas_on, to_pillow
from design_tools.text.block import GlyphRun, Line, TextBlock
from design_tools.text.face import Face
from design_tools.text.fonts import face_for

FILLED, UNSEEN, CLIPPING = 0, 3, 7  # text rendering modes
ACTUAL = re.compile(r"/Span<</ActualText<\w+>>>BDC (.*?)EMC ")
WIDE_TRACKING = 0.04  # ems; from here readers take the gaps between letters for spaces
NARROW_SPACE = 0.22  # ems; below this readers miss the gap between two words
LARGEST_EMOJI = 2048  # pixels
LARGEST_OVERPRINTED = 24 / 72  # inches; what lies under larger black type would show through it


def clusters(run: GlyphRun) -> Iterator[tuple[str, list[int]]]:
    """The text of each cluster and the indices of its glyphs, left to right."""
    ends = dict(pairwise([*sorted(set(run.clusters)), len(run.text)]))
    for start, indices in groupby(range(len(run.glyphs)), run.clusters.__getitem__):
        yield run.text[start : ends[start]], list(indices)


def widest(run: GlyphRun, indices: list[int]) -> int:
    """The glyph that stands for its cluster."""
    return (
        indices[0]
        if len(indices) == 1
        else max(indices, key=lambda at: run.face.shaper.get_glyph_h_advance(run.glyphs[at]))
    )


def dots_and_vowels(run: GlyphRun) -> GlyphRun | None:
    """The other glyphs of right-to-left clusters. As text they would scramble what readers copy, so they are paths."""
    if not run.right_to_left:
        return None
    rest = [at for _, indices in clusters(run) for at in indices if at != widest(run, indices)]
    glyphs, positions = tuple(run.glyphs[at] for at in rest), tuple(run.positions[at] for at in rest)
    return dataclasses.replace(run, glyphs=glyphs, positions=positions) if rest else None


def has_narrow_space(run: GlyphRun) -> bool:
    """Tight tracking narrows a space on both of its sides."""
    tightening = 2 * min(0, run.style.letter_spacing)
    if not tightening or " " not in run.text:
        return False
    shaper = run.face.shaper
    space = shaper.get_glyph_h_advance(shaper.get_nominal_glyph(ord(" ")) or 0) / shaper.face.upem
    return bool(space + tightening < NARROW_SPACE)


def actual(text: str, content: str) -> str:
    return f"/Span<</ActualText<feff{utf16(text)}>>>BDC {content}EMC "


class Texts:
    def __init__(self, paints: Paints, outlined: bool, notes: list[str]) -> None:
        self.paints, self.file, self.inks = paints, paints.file, paints.inks
        self.outlined, self.notes = outlined, notes
        self.fonts: dict[Face, Font] = {}
        self.drawn: dict[tuple[TextBlock, Box, float, float], list[str]] = {}

    def decorations(self, block: TextBlock, box: Box, scale: float) -> str:
        return "".join([self.paints.fill(decoration_path(mark), box, mark.paint, scale) for mark in block.decorations])

    def runs(self, block: TextBlock, box: Box, scale: float, inches: float) -> list[str]:
        """What draws each run. `scale` is pixels, and `inches` inches of paper, for each of the block's units."""
        if (key := (block, box, scale, inches)) not in self.drawn:
            self.drawn[key] = [run for line in block.lines for run in self.line(line, box, scale, inches)]
        return self.drawn[key]

    def line(self, line: Line, box: Box, scale: float, inches: float) -> list[str]:
        drawn = [self.painted(run, box, scale, inches) if run.glyphs else "" for run in runs_of(line)]
        is_turned = any(run.matrix != IDENTITY for run in line.runs) and not any(run.right_to_left for run in line.runs)
        if is_turned and not self.outlined:  # readers take each letter of a column or a curve for a line of its own
            return [actual(line.text, ACTUAL.sub(r"\1", "".join(drawn))), *[""] * (len(drawn) - 1)]
        return drawn

    def painted(self, run: GlyphRun, box: Box, scale: float, inches: float) -> str:
        stroke = None if run.face.is_color else run.style.stroke
        edge = self.paints.stroke(layer_space_path(run), box, stroke, scale) if stroke else ""
        body = placed(run, self.filled(run, run.style.fill, box, scale, inches))
        return edge + body if stroke and stroke.behind_fill else body + edge

    def unseen(self, block: TextBlock) -> list[str]:
        """Text that can be found and copied, for a layer that is shown some other way."""
        return [placed(run, self.stand_in(run)) if run.glyphs else "" for line in block.lines for run in runs_of(line)]

    def filled(self, run: GlyphRun, paint: Paint | None, box: Box, scale: float, inches: float) -> str:
        if run.face.is_color and (paint or run.style.stroke):
            return self.emoji(run, paint if isinstance(paint, Color) else BLACK, scale) + self.stand_in(run)
        if not paint:
            return self.stand_in(run)
        unturned = "" if run.matrix == IDENTITY else concat(run.matrix.inverse())  # a gradient is the layer's own

        def outlines(part: GlyphRun | None) -> str:
            return f"q {unturned}{self.paints.fill(layer_space_path(part), box, paint, scale)}Q\n" if part else ""

        if self.outlined or not is_plain(run):
            if not (self.outlined or can_embed(run.face)):
                self.notes.append(f"{run.face.family} does not allow embedding, so its letters are outlines")
            return outlines(run) + self.stand_in(run)
        marks = outlines(dots_and_vowels(run))
        if isinstance(paint, Color):
            is_small = run.size * inches <= LARGEST_OVERPRINTED + 1e-6
            state = self.file.overprint() if is_small and paint.alpha == 1 and self.inks.is_black_ink(paint) else ""
            return (
                f"q {state}{marks}{self.file.alpha(paint.alpha)}{self.inks.select(paint)}{self.shown(run, FILLED)}Q\n"
            )
        flood = self.paints.flood(paint, box, run.matrix.box(run.box.grown(run.size)), scale)
        return f"{marks}q {self.shown(run, CLIPPING)}{unturned}{flood}Q\n"

    def stand_in(self, run: GlyphRun) -> str:
        if self.outlined:
            return ""
        if is_plain(run):
            return f"q {self.shown(run, UNSEEN)}Q\n"
        face, starts = face_for(TextStyle(), ()), tuple(dict.fromkeys(run.clusters))
        glyph = face.shaper.get_nominal_glyph(ord("n"))
        step = face.shaper.get_glyph_h_advance(glyph) / face.shaper.face.upem * run.size
        positions = tuple((step * index, run.positions[0][1]) for index in range(len(starts)))
        plain = dataclasses.replace(run, face=face, glyphs=(glyph,) * len(starts), positions=positions, clusters=starts)
        stretch = translation(run.box.x, 0) @ scaling(max(run.box.width, 0.01) / (step * len(starts)), 1)
        return f"q {concat(stretch)}{self.shown(plain, UNSEEN)}Q\n"

    def shown(self, run: GlyphRun, mode: int) -> str:
        if (font := self.fonts.get(run.face)) is None:
            font = self.fonts[run.face] = Font(self.file, run.face)
        (pen, baseline), em, rise = run.positions[0], 1000 / run.size, 0.0
        start = Matrix(1, 0, -SLANT * run.face.synthetic_slant, -1, pen, baseline)
        body, is_clear = "", run.style.letter_spacing <= WIDE_TRACKING and not has_narrow_space(run)
        for text, indices in clusters(run):
            # Readers turn right-to-left text back into typing order letter by letter, even within a ligature.
            text, main = text[::-1] if run.right_to_left else text, widest(run, indices)
            glyphs = ""
            for at in [main] if run.right_to_left else indices:
                (x, y), code = run.positions[at], font.code(run.glyphs[at], text if at == main else "")
                if abs(baseline - y - rise) > 1e-4:
                    glyphs += f"]TJ {number(rise := baseline - y)} Ts["
                if abs(kern := (pen - x) * em) > 0.01:
                    glyphs += number(kern, 2)
                glyphs += f"<{code:04x}>"
                pen = x + font.widths[code] / em
            is_ambiguous = font.meanings[code] != text
            is_clear = is_clear and len(indices) == 1 and not is_ambiguous
            body += f"]TJ {actual(text, f'[{glyphs}]TJ ')}[" if is_ambiguous and run.right_to_left else glyphs
        body = f"[{body}]TJ ".replace("[]TJ ", "")
        setting = f"{font.name} {number(run.size)} Tf {numbers(start)} Tm" + f" {mode} Tr" * bool(mode)
        return f"BT {setting} {body if is_clear or run.right_to_left else actual(run.text, body)}ET\n"

    def emoji(self, run: GlyphRun, paint: Paint, scale: float) -> str:
        """Each colour glyph as a picture, which all its uses at this size share."""
        em = min(LARGEST_EMOJI, max(96, round(run.size * scale)))

        def drawn(glyph: int) -> Drawn | None:
            font = run_font(dataclasses.replace(run, size=em))
            bounds = font.getBounds([glyph])[0]
            if bounds.isEmpty():
                return None
            patch = blank(Box(bounds.x(), bounds.y(), bounds.width(), bounds.height()))
            builder = skia.TextBlobBuilder()
            builder.allocRunPos(font, [glyph], [skia.Point(0, 0)])
            canvas_on(patch.pixels).drawTextBlob(builder.make(), -patch.x, -patch.y, fill_paint(paint, run.box))
            return Drawn(to_pillow(patch.pixels), patch.box)

        content, zoom = "", run.size / em
        for glyph, (x, y) in zip(run.glyphs, run.positions, strict=True):
            picture = self.paints.pictures.draw((run.face, glyph, em, paint), lambda glyph=glyph: drawn(glyph))  # type: ignore[misc]
            content += f"q {concat(Matrix(zoom, 0, 0, zoom, x, y))}{picture}Q\n"
        return content

    def embed_fonts(self) -> None:
        for font in self.fonts.values():
            font.embed()


def is_plain(run: GlyphRun) -> bool:
    """Its font can draw it as it is. PDF/X forbids the missing-character glyph."""
    return can_embed(run.face) and not run.face.synthetic_bold and all(run.glyphs)


def placed(run: GlyphRun, content: str) -> str:
    return content if run.matrix == IDENTITY else f"q {concat(run.matrix)}{content}Q\n"
