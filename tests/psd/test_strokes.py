"""Photoshop's stroke effect, against psd-tools' compositor or a known colour."""

import numpy as np
import pytest
from psd_tools import PSDImage
from psd_tools.psd.tagged_blocks import TaggedBlock

from design_tools.document.color import BLACK, WHITE
from design_tools.document.paint import Stop
from design_tools.formats.psd.descriptors import Choice, degrees, percent, pixels
from design_tools.formats.psd.write_paints import ramp_of
from tests.psd.building import MIDDLE, SIDE, assert_color, effect, layer, opened, stroke, style
from tests.psd.viewers import composited, share_wrong

RED, BLUE, PAPER = (255, 0, 0), (0, 0, 255), (255, 255, 255)


def disc(softness):
    return np.round(255 * np.clip((8 - np.hypot(*(np.indices((20, 20)) - 9.3))) / softness + 0.5, 0, 1))


def outlined(bench, alpha=255, box=MIDDLE, **effects):
    top = layer("top", BLUE, box, alpha, **{"lmfx" if "frameFXMulti" in effects else "lfx2": style(**effects)})
    return opened(bench, layer("paper", PAPER, alpha=None) + top)


def gradient(kind):
    ramp = ramp_of((Stop(0, BLACK), Stop(1, WHITE)))
    return {"Grad": ramp, "Type": Choice("GrdT", kind), "Angl": degrees(90), "Scl": percent(1)}


@pytest.mark.parametrize("softness", [1, 4], ids=["crisp", "feathered"])
@pytest.mark.parametrize("position", ["OutF", "CtrF", "InsF"])
def test_a_stroke_follows_every_partly_clear_pixel(bench, position, softness):
    assert "flattened" not in outlined(bench, disc(softness), (6, 6, 20, 20), FrFX=stroke(2, position))
    assert share_wrong(composited(bench.work / "built.psd"), bench.pixels()) == 0


@pytest.mark.parametrize("kind", ["Lnr", "Rdl", "Dmnd"])
def test_a_strokes_gradient_spans_the_layer_and_the_stroke(bench, kind):
    outlined(bench, FrFX=stroke(4, **gradient(kind)))
    assert share_wrong(composited(bench.work / "built.psd"), bench.pixels()) == 0


def test_a_shape_burst_runs_across_the_stroke_and_is_written_back(bench):
    assert "flattened" not in outlined(bench, FrFX=stroke(4, **gradient("shapeburst")))
    for _ in range(2):
        picture = bench.pixels()
        for levels in (picture[16, 4:8, 0], picture[4:8, 16, 0]):
            assert np.abs(levels - [32, 96, 160, 223]).max() <= 2
        bench.open_document(path=bench.export(path="out.psd", overwrite=True)["path"], brief="A test")


@pytest.mark.parametrize(("overprint", "expected"), [(False, (255, 128, 128)), (True, (128, 0, 128))])
def test_a_sheer_stroke_replaces_the_paint_under_it_unless_it_overprints(bench, overprint, expected):
    assert "flattened" not in outlined(bench, FrFX=stroke(3, "InsF", opacity=0.5, overprint=overprint))
    assert_color((picture := bench.pixels())[16, 9], expected)
    assert_color(picture[16, 16], BLUE)


def test_a_wide_stroke_on_top_hides_a_narrow_one(bench):
    outlined(bench, frameFXMulti=[stroke(5), stroke(2, color=(0, 255, 0))])
    assert_color(bench.pixels()[16, 7], RED)


def test_an_enlarged_picture_keeps_its_strokes_width(bench):
    outlined(bench, disc(1), (6, 6, 20, 20), FrFX=stroke(2))
    widths = [(255 - bench.pixels(width=SIDE * zoom)[15 * zoom, :, 1]).sum() / 255 / zoom for zoom in (1, 4)]
    assert widths == pytest.approx([20, 20], abs=0.5)


@pytest.mark.parametrize("settings", [{"fill": "linear-gradient(#00f0, #00f8)"}, {"fill": "none", "stroke": "blue"}])
def test_a_shape_is_stroked_along_its_path_however_it_is_filled(bench, settings):
    bench.new(SIDE, SIDE).add_rectangle(name="card", x=4, y=4, width=24, height=24, **settings)
    plain, file = bench.pixels(), PSDImage.open(bench.export(path="out.psd")["path"])
    file.find("card").tagged_blocks[b"lfx2"] = TaggedBlock(key=b"lfx2", data=style(FrFX=stroke(4, "InsF")))
    file.save(bench.work / "client.psd")
    bench.open_document(path="client.psd", brief="A test")
    assert_color((picture := bench.pixels())[16, 6], RED)
    assert_color(picture[16, 16], plain[16, 16], 6)


def test_a_precise_glow_fades_evenly(bench):
    outlined(bench, OrGl=effect("OrGl", blur=pixels(7), GlwT=Choice("BETE", "PrBL"), Inpr=percent(0.5)))
    assert np.abs(bench.pixels()[16, 1:8, 0] - np.arange(7, 0, -1) * 255 / 8).max() <= 16
