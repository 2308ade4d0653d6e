"""Skia draws a variable font's letters as fontTools works them out."""

import pytest
import skia
from fontTools.pens.areaPen import AreaPen
from fontTools.ttLib import TTFont

from design_tools.text.face import Face
from design_tools.text.packaged import packaged_cuts
from design_tools.text.variations import shared_peaks


def upright(family):
    return next(cut for cut in packaged_cuts(family) if not cut.italic)


@pytest.mark.parametrize("family", ["Work Sans", "Montserrat", "Nunito", "DM Sans"])
def test_a_letters_weight_does_not_depend_on_the_letters_before_it(family):
    source = upright(family).source
    reference = TTFont(source)
    outlines = reference.getGlyphSet(location={"wght": 600})
    font = skia.Font(Face(family, source, axes=(("wght", 600),)).typeface, reference["head"].unitsPerEm)
    font.setHinting(skia.FontHinting.kNone)
    for letter in "los":
        area, surface = AreaPen(outlines), skia.Surface(1200, 1200)
        outlines[letter].draw(area)
        surface.getCanvas().translate(100, 1000)
        surface.getCanvas().drawPath(font.getPath(font.unicharToGlyph(ord(letter))), skia.Paint(AntiAlias=True))
        assert surface.toarray()[..., 3].sum() / 255 == pytest.approx(abs(area.value), rel=0.02)


def test_a_cut_off_table_gives_only_what_is_there():
    gvar = TTFont(upright("Work Sans").source).reader["gvar"]
    assert set(shared_peaks(gvar[: len(gvar) // 2])) <= set(shared_peaks(gvar))
    assert not list(shared_peaks(b""))
