"""Where a text layer's glyphs really put ink."""

import math
from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np
import numpy.typing as npt
import skia

from design_tools.checks.warping import bends_of, warped_glyphs
from design_tools.document.color import Color
from design_tools.document.geometry import IDENTITY, Box, Matrix, scaling, translation, union
from design_tools.document.layers import Text
from design_tools.layout.placed import OnPage
from design_tools.render.glyphs import run_font, run_path
from design_tools.render.surface import blank, canvas_on, skia_matrix
from design_tools.text.block import GlyphRun, TextBlock
from design_tools.text.caches import kept_by_length

Labels = npt.NDArray[np.uint32]
PIXELS_TO_THE_EM, MOST_PIXELS = 20, 600_000
OUTSIDE = {"inside": 0, "center": 0.5, "outside": 1}


class Lettering:
    """A text layer with something to show, measured on the page."""

    def __init__(self, here: OnPage, layer: Text, block: TextBlock, order: int) -> None:
        self.here, self.layer, self.block, self.order = here, layer, block, order
        self.runs, self.boxes, self.ink, self.size = measured(block, here.matrix)
        self.bends = bends_of((*here.ancestors, here))
        if self.bends and self.runs:
            self.boxes = [glyph.box(IDENTITY) for glyph in warped_glyphs(block, here.matrix, self.bends)]
            self.ink = union(self.boxes)

    @cached_property
    def words(self) -> str:
        return " ".join(line.text for line in self.block.lines)

    @property
    def wording(self) -> str:
        """As it was typed, with no hyphens from line breaks."""
        return (self.block.part or self.layer).text

    @cached_property
    def opacity(self) -> float:
        fill = self.layer.style.fill
        own = self.layer.opacity * self.layer.fill_opacity * (fill.alpha if isinstance(fill, Color) else 1)
        return own * math.prod(parent.layer.opacity for parent in self.here.ancestors)

    @property
    def is_upright(self) -> bool:
        matrix = self.here.matrix
        return abs(matrix.b) + abs(matrix.c) < 1e-3 and all(abs(run.matrix.b) < 1e-3 for run in self.runs)

    @property
    def is_diagonal(self) -> bool:
        """Turned further than the jaunty tilt of a headline."""
        turns = (self.here.matrix @ run.matrix for run in self.runs)
        return any(abs(turn.b) > 0.2 * abs(turn.a) for turn in turns)

    @cached_property
    def rim(self) -> float:
        """How far a stroke reaches beyond the glyphs, in ems."""
        strokes = ((run.style.stroke, run.size) for run in self.runs if run.style.stroke)
        return max((stroke.width * OUTSIDE[stroke.align] / size for stroke, size in strokes), default=0)

    def is_beside(self, other: "Lettering") -> bool:
        """True of words that are set side by side to read as one, such as "25", "%" and "off"."""
        shared = self.ink.grown(0.5 * max(self.size, other.size)).overlap(other.ink)
        level = min(self.ink.bottom, other.ink.bottom) - max(self.ink.y, other.ink.y)
        across = self.ink.overlap(other.ink).width
        is_level = level > 0.6 * min(self.ink.height, other.ink.height)
        return bool(shared.area) and is_level and across < 0.5 * min(self.ink.width, other.ink.width)

    def window(self, area: Box, fine: bool = False) -> tuple[Box, float]:
        """`area` on a pixel grid that resolves the glyphs. Scales are powers of two, so that pictures are reused."""
        smallest = min(run.size for run in self.runs) * self.here.matrix.scale
        wanted = 2.0 ** (fine + math.ceil(math.log2(PIXELS_TO_THE_EM / max(smallest, self.size / 4, 0.01))))
        while (area.width * wanted + 2) * (area.height * wanted + 2) > MOST_PIXELS:
            wanted /= 2
        x, y, width, height = scaling(wanted, wanted).box(area).whole_pixels()
        return Box(x / wanted, y / wanted, max(1, width) / wanted, max(1, height) / wanted), wanted

    def labels(self, region: Box, scale: float, fatten: float = 0, backwards: bool = False) -> Labels:
        """For each pixel, the number from 1 of the glyph that inks it, or 0. `fatten` is in ems.

        Where glyphs overlap it is the last of them, or `backwards` the first.
        """
        pixels = blank(Box(0, 0, round(region.width * scale), round(region.height * scale))).pixels
        canvas, number = canvas_on(pixels), 0
        view = scaling(scale, scale) @ translation(-region.x, -region.y)
        for matrix, size, outlines in self.outlines():
            paint = skia.Paint(StrokeWidth=2 * fatten * size, StrokeJoin=skia.Paint.kRound_Join)
            paint.setStyle(skia.Paint.kStrokeAndFill_Style if fatten else skia.Paint.kFill_Style)
            paint.setBlendMode(skia.BlendMode.kDstOver if backwards else skia.BlendMode.kSrcOver)
            canvas.setMatrix(skia_matrix(view @ matrix))
            for outline in outlines:
                number += 1
                paint.setColor(0xFF000000 | int.from_bytes(number.to_bytes(3), "little"))
                canvas.drawPath(outline, paint)
        return np.asarray(pixels.view("<u4")[..., 0] & np.uint32(0xFFFFFF))

    def outlines(self) -> Iterator[tuple[Matrix, float, list[skia.Path]]]:
        """The glyphs in sets, each with its matrix to the page and its type size before that."""
        matrix = self.here.matrix
        if not self.bends:
            return ((matrix @ run.matrix, run.size, glyph_outlines(run)) for run in self.runs)
        glyphs = (one for one in warped_glyphs(self.block, matrix, self.bends) if not one.run.face.is_color)
        return ((IDENTITY, one.run.size * matrix.scale, [one.path()]) for one in glyphs)

    def ink_in(self, space: OnPage) -> Box:
        """The ink's box in a layer's own space, which is before any warp that the two share."""
        inward, shared = space.matrix.inverse(), bends_of((*space.ancestors, space))
        if bends := tuple(bend for bend in self.bends if bend not in shared):
            return union(glyph.box(inward) for glyph in warped_glyphs(self.block, self.here.matrix, bends))
        return union((inward @ self.here.matrix @ run.matrix).box(run_ink(run)) for run in self.runs)


@kept_by_length(lambda result: sum(len(run.text) for run in result[0]))
def measured(block: TextBlock, matrix: Matrix) -> tuple[list[GlyphRun], list[Box], Box, float]:
    """The runs that have ink, their boxes and the box around them on the page, and the largest size there."""
    runs = [run for run in block.runs if run_ink(run).area]
    boxes = [(matrix @ run.matrix).box(run_ink(run)) for run in runs]
    return runs, boxes, union(boxes), max((run.size for run in runs), default=block.size) * matrix.scale


@lru_cache(8192)
def run_ink(run: GlyphRun) -> Box:
    if run.face.is_color:
        return run.box
    bounds = run_path(run).getBounds()
    return Box(bounds.left(), bounds.top(), bounds.width(), bounds.height())


@lru_cache(1024)
def glyph_outlines(run: GlyphRun) -> list[skia.Path]:
    if run.face.is_color:
        return []
    font = run_font(run)
    outlines = [(font.getPath(glyph), position) for glyph, position in zip(run.glyphs, run.positions, strict=True)]
    inked = [(outline, position) for outline, position in outlines if outline and not outline.isEmpty()]
    for outline, position in inked:
        outline.offset(*position)
    return [outline for outline, _ in inked]


def share_by_glyph(glyphs: Labels, marked: npt.NDArray[np.bool_]) -> npt.NDArray[np.float64]:
    """How much of each glyph is marked, given each ink pixel's glyph. Specks, such as full stops, are left out."""
    ink = np.bincount(glyphs)
    sizeable = ink >= max(1, 0.3 * np.median(ink[ink > 0]))
    return np.asarray(np.bincount(glyphs, marked)[sizeable] / ink[sizeable])
