"""Copy and font files for the text tests, and measurements made without the engine."""

from functools import cache

import numpy as np
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

from design_tools.text.packaged import packaged_cuts

MONO = {"font": "JetBrains Mono", "size": 10}  # every letter is 0.6 em, so 6 px, wide
PROSE = (
    "The estuary changes completely between one tide and the next. Wading birds follow the retreating water, "
    "and photographers follow the birds, carrying extraordinary quantities of equipment across the marshes. "
    "Nobody remembers a quieter morning, although the wardens keep meticulous records of everything."
)


def block(bench, name="t"):
    return bench.placed(name).placed.text


def lines(bench, name="t"):
    return [line.text for line in block(bench, name).lines]


def ink(pixels):
    """Left, top, right and bottom of what is dark."""
    ys, xs = np.nonzero(pixels[..., :3].min(axis=2) < 128)
    return xs.min(), ys.min(), xs.max() + 1, ys.max() + 1


@cache
def table_font(path, index=0):
    return TTFont(path, fontNumber=index, lazy=True)


def packaged_font(family):
    return table_font(min(packaged_cuts(family), key=lambda cut: cut.italic).source)


def glyph_names(run):
    order = table_font(run.face.path, run.face.index).getGlyphOrder()
    return [order[glyph] for glyph in run.glyphs]


def square_font(family="Blocks", style="Regular", weight=400, advance=1000, characters="AB"):
    """Its letters are solid squares of half an em."""
    builder, pen = FontBuilder(1000), TTGlyphPen(None)
    pen.moveTo((0, 0))
    for point in ((0, 500), (500, 500), (500, 0)):
        pen.lineTo(point)
    pen.closePath()
    builder.setupGlyphOrder([".notdef", "square"])
    builder.setupCharacterMap(dict.fromkeys(map(ord, characters), "square"))
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "square": pen.glyph()})
    builder.setupHorizontalMetrics({".notdef": (advance, 0), "square": (advance, 0)})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": family, "styleName": style, "psName": f"{family}PS-{style}"})
    builder.setupOS2(usWeightClass=weight)
    builder.setupPost()
    return builder.font
