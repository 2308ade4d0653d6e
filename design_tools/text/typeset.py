"""Shaping, wrapping and fitting a text layer."""

import re
from functools import lru_cache

import uharfbuzz as hb

from design_tools.document.geometry import Box
from design_tools.document.layers import Text
from design_tools.document.type_styles import FontFile, ParagraphStyle, TextStyle
from design_tools.text.block import GlyphRun, Line, TextBlock
from design_tools.text.fonts import Face, face_for


def typeset(layer: Text, width: float | None, height: float | None, fonts: tuple[FontFile, ...]) -> TextBlock:
    """Sets a layer's text in a box. A side that is None takes what the text needs."""
    size = layer.style.size
    while True:
        block = set_block(layer.text, layer.style, layer.paragraph, layer.vertical_align, size, width, height, fonts)
        if not block.overflow or layer.min_size is None or size <= layer.min_size:
            return block
        size = max(layer.min_size, size * 0.96)


def shape(text: str, face: Face, style: TextStyle, size: float, x: float, baseline: float) -> GlyphRun:
    buffer = hb.Buffer()
    buffer.add_codepoints(list(map(ord, text)))
    buffer.guess_segment_properties()
    hb.shape(face.shaper, buffer, dict(style.features))
    unit, pen, positions = size / face.shaper.face.upem, x, []
    for step in buffer.glyph_positions or ():
        positions.append((pen + step.x_offset * unit, baseline - step.y_offset * unit))
        pen += step.x_advance * unit + style.letter_spacing * size
    extents = face.shaper.get_font_extents("ltr")
    box = Box(x, baseline - extents.ascender * unit, pen - x, (extents.ascender - extents.descender) * unit)
    glyphs, clusters = (tuple(getattr(info, key) for info in buffer.glyph_infos) for key in ("codepoint", "cluster"))
    return GlyphRun(face, size, style, text, glyphs, tuple(positions), clusters, box)


@lru_cache(4096)
def set_block(
    text: str,
    style: TextStyle,
    paragraph: ParagraphStyle,
    vertical_align: str,
    size: float,
    width: float | None,
    height: float | None,
    fonts: tuple[FontFile, ...],
) -> TextBlock:
    face, rows = face_for(style, fonts), list[tuple[str, bool]]()
    for source in (text.upper() if style.case == "upper" else text).split("\n"):
        row = ""
        for word in re.findall(r"\s*\S+", source):
            if row and width is not None and shape(row + word, face, style, size, 0, 0).box.width > width + 0.01:
                rows.append((row, False))
                row, word = "", word.lstrip()
            row += word
        rows.append((row, True))
    boxes, leading = [shape(row, face, style, size, 0, 0).box for row, _ in rows], size * paragraph.line_height
    wide, tall = max(box.width for box in boxes), leading * len(rows)
    top = 0 if height is None else (height - tall) * {"top": 0, "center": 0.5, "bottom": 1}[vertical_align]
    lines = []
    for (row, last), box in zip(rows, boxes, strict=True):
        x = ((width or wide) - box.width) * {"center": 0.5, "right": 1}.get(paragraph.align, 0)
        baseline = top + (leading - box.height) / 2 - box.y
        run = shape(row, face, style, size, x, baseline)
        lines.append(Line((run,), row, Box(x, top, box.width, leading), baseline, last))
        top += leading
    overflow = (width is not None and wide > width + 0.5) or (height is not None and tall > height + 0.5)
    runs = [line.runs[0] for line in lines]
    missing = {run.text[at] for run in runs for glyph, at in zip(run.glyphs, run.clusters, strict=True) if not glyph}
    return TextBlock(tuple(lines), wide, tall, size, overflow, "".join(sorted(missing)))
