"""Drawing set text."""

from functools import lru_cache

import skia

from design_tools.document.color import BLACK, Color
from design_tools.document.geometry import IDENTITY, Box
from design_tools.render.paints import draw_path, paint_on
from design_tools.render.surface import skia_matrix, skia_rect
from design_tools.text.block import Decoration, GlyphRun, TextBlock

SLANT = -0.21  # 12 degrees
# Skia thins dark letters and thickens light ones for screens, unless they have a mask filter. This one does nothing.
TRUE_COVERAGE = skia.MaskFilter.MakeBlur(skia.kNormal_BlurStyle, 0.01, False)
LARGEST_SKEWED = 120  # pixels to the em; on larger letters it does not show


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
    builder.allocRunPos(run_font(run), run.glyphs, run.positions)
    return builder.make()


def glyph_outlines(run: GlyphRun) -> skia.Path:
    path, font = skia.Path(), run_font(run)
    for glyph, position in zip(run.glyphs, run.positions, strict=True):
        if outline := font.getPath(glyph):
            path.addPath(outline, *position)
    return path


@lru_cache(1024)
def run_path(run: GlyphRun) -> skia.Path:
    """The run's glyph outlines, in the run's own space. A stroked run's have no overlaps, which would show."""
    return merged(glyph_outlines(run)) if run.style.stroke else glyph_outlines(run)


def merged(path: skia.Path) -> skia.Path:
    try:
        return skia.Simplify(path)
    except RuntimeError:  # Skia gives up on a few outlines, which still fill rightly
        return path


def layer_space_path(run: GlyphRun) -> skia.Path:
    path = skia.Path(run_path(run))
    path.transform(skia_matrix(run.matrix))
    return path


def decoration_path(decoration: Decoration) -> skia.Path:
    path = skia.Path.RRect(skia.RRect.MakeRectXY(skia_rect(decoration.box), decoration.radius, decoration.radius))
    path.transform(skia_matrix(decoration.matrix))
    return path


def draw_text(canvas: skia.Canvas, block: TextBlock, box: Box, opacity: float = 1) -> None:
    for decoration in block.decorations:
        draw_path(canvas, decoration_path(decoration), box, decoration.paint, None, opacity)
    for run in block.runs:
        fill, stroke = run.style.fill, run.style.stroke
        # A gradient belongs to the layer's box, so it must not turn with the run.
        if not run.face.is_color and (stroke or (run.matrix != IDENTITY and not isinstance(fill, Color))):
            draw_path(canvas, layer_space_path(run), box, fill, stroke, opacity)
        elif run.glyphs and (fill or stroke):
            paint = BLACK if not fill or (run.face.is_color and not isinstance(fill, Color)) else fill
            canvas.save()
            canvas.concat(skia_matrix(run.matrix))
            brush = paint_on(canvas, paint, box, opacity)
            if not run.face.is_color and canvas.getTotalMatrix().mapRadius(run.size) < LARGEST_SKEWED:
                brush.setMaskFilter(TRUE_COVERAGE)
            canvas.drawTextBlob(run_blob(run), 0, 0, brush)
            canvas.restore()
