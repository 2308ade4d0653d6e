"""Blend modes, groups, clipping and adjustment layers."""

from typing import get_args

import numpy as np
import pytest
from PIL import Image
from psd_tools.composite import blend as reference

from design_tools.document.color import BLACK
from design_tools.document.effects import BlendMode, DropShadow
from design_tools.drawing.lowering import lower, lower_all
from design_tools.formats.flattening import rasters
from design_tools.formats.flattening.abilities import depends_on_backdrop
from design_tools.formats.flattening.flatten import flatten
from design_tools.formats.flattening.glass import with_glass_apart
from design_tools.formats.pdf.abilities import PdfAbilities
from design_tools.layout.pages import lay_out
from design_tools.render.page import render_page
from design_tools.render.surface import to_pillow
from tests.compositing.scenes import PHOTO, drawn, drawn_with, error, with_picture, with_square


def test_blend_modes_agree_with_another_implementation(bench):
    above = np.random.default_rng(0).integers(1, 255, PHOTO.shape, np.uint8)
    Image.fromarray(above).save(bench.work / "top.png")
    with_picture(bench).place_image(name="top", path="top.png", x=0, y=0, width=128, height=128)
    for mode in set(get_args(BlendMode)) - {"dissolve"}:
        formula = getattr(reference, mode.replace("-", "_"))
        full = 255 * np.clip(formula(*(np.float32(part / 255) for part in (PHOTO, above))), 0, 1)
        actual = drawn_with(bench, top={"blend": mode, "opacity": 0.6})
        assert np.percentile(abs(actual - (0.6 * full + 0.4 * PHOTO)), 98) <= 2.5, mode


def test_dissolve_shows_whole_pixels_as_often_as_the_opacity(bench):
    inside = drawn_with(with_square(bench, "#000"), s={"blend": "dissolve", "opacity": 0.3})[60:140, 60:140, 0]
    assert set(inside.ravel()) == {0, 255} and (inside == 0).mean() == pytest.approx(0.3, abs=0.02)


@pytest.fixture
def grouped(bench):
    """A cyan square in a frame, over a yellow page."""
    bench.new(background="#ffff00").add_frame(name="g", direction="free", x=0, y=0, width=200, height=200)
    bench.add_rectangle(name="s", parent="g", x=60, y=60, width=80, height=80, fill="#00ffff")
    return bench


@pytest.mark.parametrize(
    ("group", "expected"),
    [({}, (0, 255, 0)), ({"isolated": True}, (0, 255, 255)), ({"opacity": 0.5}, (128, 255, 0))],
)
def test_children_blend_through_a_group_unless_it_is_isolated(grouped, group, expected):
    assert error(drawn_with(grouped, s={"blend": "multiply"}, g=group)[100, 100], expected) <= 1


def test_a_clipped_layer_shows_only_on_its_base_and_shares_its_opacity(bench):
    with_square(bench).add_rectangle(name="top", x=100, y=0, width=100, height=200, fill="#0000ff")
    pixels = drawn_with(bench, top={"clipped": True}, s={"opacity": 0.5})
    assert error(pixels[100, [80, 120, 160]], [(255, 128, 128), (128, 128, 255), (255, 255, 255)]) <= 1
    assert drawn_with(bench, top={"clipped": True}, s={"visible": False}).min() == 255


def test_fill_opacity_fades_the_layer_but_not_its_effects(bench):
    with_square(bench).add_outline(layer="s", width=5, paint="#0000ff")
    bench.add_drop_shadow(layer="s", dx=20, dy=0, blur=0, color="#000")
    row = drawn_with(bench, s={"fill_opacity": 0})[100]
    assert error(row[[57, 100, 155]], [(0, 0, 255), (255, 255, 255), (0, 0, 0)]) == 0


def test_an_effect_blends_with_the_backdrop_by_its_own_mode(bench):
    with_square(bench, background="#ffff00").add_drop_shadow(layer="s", dx=20, dy=0, blur=0, color="#00ffff")
    bench.edit_effect(layer="s", effect="drop_shadow", blend="multiply")
    assert error(drawn(bench)[100, [100, 150]], [(255, 0, 0), (0, 255, 0)]) == 0


def test_an_adjustment_layer_changes_only_what_is_below(bench):
    with_square(bench).add_adjustment_layer(name="a")
    bench.invert_colors(layer="a")
    bench.add_rectangle(x=0, y=0, width=20, height=20, fill="#0000ff")
    assert error(drawn(bench)[[10, 30, 100], [10, 30, 100]], [(0, 0, 255), (0, 0, 0), (0, 255, 255)]) == 0
    assert error(drawn_with(bench, a={"opacity": 0.2})[100, 100], (204, 51, 51)) <= 1
    assert error(drawn_with(bench, a={"blend": "darken"})[100, 100], (0, 0, 0)) == 0
    bench.add_gradient_mask(layer="a")
    column = drawn(bench)[:, 180, 0]
    assert np.ptp(column) > 200 and np.abs(np.diff(column)).max() < 10


def test_a_clipped_adjustment_changes_one_layer(bench):
    with_square(bench).add_rectangle(x=0, y=0, width=20, height=20, fill="#0000ff")
    bench.add_adjustment_layer(name="a", above="s", clip=True)
    bench.invert_colors(layer="a")
    assert error(drawn(bench)[[10, 30, 100], [10, 30, 100]], [(0, 0, 255), (255, 255, 255), (0, 255, 255)]) == 0
    assert "only adjustments" in bench.refusal("add_drop_shadow", layer="a")


def test_an_adjustment_stays_inside_its_frame(grouped):
    grouped.add_adjustment_layer(name="a", above="s")
    grouped.invert_colors(layer="a")
    assert error(drawn(grouped)[100, [10, 100]], [(255, 255, 0), (255, 0, 0)]) == 0


def test_pixels_in_place_complete_the_page_below_them(bench):
    with_picture(bench).add_ellipse(name="glass", x=30, y=30, width=60, height=60, fill="#fff4")
    bench.add_backdrop_blur(layer="glass", radius=4)
    expected, doc, glass = drawn(bench), bench.document, bench.placed("glass")
    assert depends_on_backdrop(lower(glass.placed)) and not depends_on_backdrop(lower(bench.placed("p").placed))
    patch = rasters.render_in_place(lay_out(doc, doc.pages[0]), glass.layer.id, 1)
    page = Image.fromarray(PHOTO).convert("RGBA")
    page.alpha_composite(to_pillow(patch.pixels).convert("RGBA"), patch[1:])
    assert error(np.asarray(page)[..., :3], expected) <= 2 and patch.pixels[0, 0, 3] == 0


def test_text_on_frosted_glass_is_parted_from_the_pane(bench):
    with_picture(bench).add_frame(name="card", x=20, y=20, padding=12, radius=8, fill="#fff4", stroke="#fff")
    bench.add_text(parent="card", text="Hi", size=30)
    bench.run(("add_backdrop_blur", {"layer": "card"}), ("add_drop_shadow", {"layer": "card"}))
    doc = bench.document
    parted = with_glass_apart(lay_out(doc, doc.pages[0]))
    assert [depends_on_backdrop(one) for one in lower_all(parted.children)] == [False, True, False]
    assert error(drawn(bench), render_page(parted)[..., :3]) <= 3


def test_behind_effects_can_be_drawn_without_the_layer(bench):
    with_square(bench).add_drop_shadow(layer="s", dx=20, dy=0, blur=0, color="#000")
    here = bench.placed("s")
    assert here.layer.effects == (DropShadow(dx=20, dy=0, blur=0, color=BLACK),)
    (live,) = flatten((here.placed,), PdfAbilities(is_press=False), view := bench.document.pages[0].trim_box)
    pixels, x, y = rasters.render_alone(live.behind, here.matrix, view)
    assert pixels[100 - y, [70 - x, 150 - x]].tolist() == [[0, 0, 0, 0], [0, 0, 0, 255]]
