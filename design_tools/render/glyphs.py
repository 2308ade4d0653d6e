"""Drawing set text."""

from functools import lru_cache

import skia

from design_tools.document.geometry import Box
from design_tools.render.paints import draw_path, fill_paint
from design_tools.render.surface import skia_matrix
from design_tools.text.block import GlyphRun, TextBlock

SLANT = -0.21  # 12 degrees


def run_font(run: GlyphRun) -> skia.Font:
    font = skia.Font(run.face.typeface, run.size)
    font.setSubpixel(True)
    font.setHinting(skia.FontHinting.kNone)
    font.setLinearMetrics(True)
    font.setBaselineSnap(False)
    font.setEmbolden(run.face.synthetic_bold)
    font.setSkewX(SLANT if run.face.synthetic_slant else 0)
    return font


@lru_cache(8192)
def run_blob(run: GlyphRun) -> skia.TextBlob:
    builder = skia.TextBlobBuilder()
    builder.allocRunPos(run_font(run), run.glyphs, [skia.Point(*position) for position in run.positions])
    return builder.make()


@lru_cache(1024)
def run_path(run: GlyphRun) -> skia.Path:
    """The run's glyph outlines, in the run's own space."""
    path, font = skia.Path(), run_font(run)
    for glyph, position in zip(run.glyphs, run.positions, strict=True):
        if outline := font.getPath(glyph):
            path.addPath(outline, *position)
    return path


def draw_text(canvas: skia.Canvas, block: TextBlock, box: Box, opacity: float = 1) -> None:
    for run in block.runs:
        if run.glyphs:
            canvas.save()
            canvas.concat(skia_matrix(run.matrix))
            if run.style.stroke:
                draw_path(canvas, run_path(run), box, run.style.fill, run.style.stroke, opacity)
            elif run.style.fill:
                canvas.drawTextBlob(run_blob(run), 0, 0, fill_paint(run.style.fill, box, opacity))
            canvas.restore()
