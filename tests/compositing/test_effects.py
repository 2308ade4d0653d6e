"""Effects and warps on a square, whose results follow from geometry."""

import math

import numpy as np
import pytest
from scipy import ndimage
from scipy.special import ndtr

from design_tools.document.distortions import Envelope
from design_tools.document.effects import Effect
from design_tools.document.filters import Filter
from design_tools.editing.effect_stack import MAKERS
from design_tools.manifest import load_tool
from design_tools.render.coats import rounded
from tests.compositing.scenes import PHOTO, drawn, drawn_with, error, with_picture, with_square

X = np.arange(200) + 0.5
WHITE, RED, BLUE = (255, 255, 255), (255, 0, 0), (0, 0, 255)


def after(bench, tool, fill="#ff0000", **arguments):
    with_square(bench, fill).call(tool, layer="s", **arguments)
    return drawn(bench)


@pytest.mark.parametrize("spread", [0, 6, -6])
def test_a_drop_shadow_falls_off_as_a_gaussian(bench, spread):
    row = after(bench, "add_drop_shadow", dx=15, dy=0, blur=6, spread=spread, color="#000")[100, :, 0]
    assert error(row[140:], 255 * ndtr((X[140:] - 155 - spread) / 6)) < 8


def test_an_inner_shadow_falls_inside_only(bench):
    row = after(bench, "add_inner_shadow", dx=10, dy=0, blur=4, color="#000")[100, :, 0]
    assert error(row[60:120], 255 * ndtr((X[60:120] - 70) / 4)) < 6 and row[:60].min() == 255


def test_glows_fall_off_from_the_edge(bench):
    outer = after(bench, "add_outer_glow", color="#000", blur=6, intensity=2)[100, :, 0]
    assert error(outer[140:], 255 * (2 * ndtr((X[140:] - 140) / 6) - 1)) < 10 and outer[100] == 255
    inner = after(bench, "add_inner_glow", color="#000", blur=6, intensity=1)[100, :, 0]
    assert error(inner[60:100], 255 * ndtr((X[60:100] - 60) / 6)) < 6 and inner[:60].min() == 255


def test_a_long_shadow_sweeps_the_shape(bench):
    shadow = after(bench, "add_long_shadow", length=30 * math.sqrt(2), color="#000")[..., 0]
    assert (1 - shadow / 255).sum() == pytest.approx(2 * 80 * 30, rel=0.03) and shadow[165, 165] == 0
    faded = after(bench, "add_long_shadow", length=40, angle=0, color="#000", fade=True)[100, :, 0]
    assert error(faded[140:180], 255 * (X[140:180] - 140) / 40) < 8


@pytest.mark.parametrize(
    ("position", "area"), [("outside", 3200 + 100 * math.pi), ("center", 3100 + 25 * math.pi), ("inside", 2800)]
)
def test_an_outline_covers_its_band(bench, position, area):
    pixels = after(bench, "add_outline", width=10, paint="#0000ff", position=position)
    assert (1 - pixels[..., 0] / 255).sum() == pytest.approx(area, rel=0.01)


def test_an_outline_casts_the_shadow_and_is_reflected(bench):
    with_square(bench).add_outline(layer="s", width=10, paint="#0000ff")
    bench.add_drop_shadow(layer="s", dx=20, dy=0, blur=0, color="#000")
    bench.add_reflection(layer="s", gap=30, depth=1, opacity=1)
    pixels = drawn(bench)
    assert error(pixels[100, [145, 168, 172]], [BLUE, (0, 0, 0), WHITE]) == 0 and error(pixels[171, 55], BLUE) < 8


def test_frosted_glass_casts_a_full_shadow_that_does_not_show_through_it(bench):
    with_square(bench, "#fff2").add_backdrop_blur(layer="s")
    bench.add_drop_shadow(layer="s", dx=20, dy=0, blur=0, color="#000")
    assert error(drawn(bench)[100, [120, 150]], [WHITE, (0, 0, 0)]) == 0


def test_a_bevel_lights_the_side_that_faces_the_light(bench):
    row = after(bench, "add_bevel", "#808080", size=10, angle=180)[100, :, 0]
    assert row[65] > 170 and row[135] < 90 and row[100] == 128 and row[55] == 255


def test_an_overlay_blends_a_gradient_over_the_shape(bench):
    pixels = after(bench, "add_overlay", paint="linear-gradient(to right, #000, #fff)", blend="multiply")
    assert error(pixels[100, 60:140, 0], 255 * (X[60:140] - 60) / 80) <= 2 and error(pixels[100, 50], WHITE) == 0


def test_satin_is_where_two_shifted_copies_differ(bench):
    row = after(bench, "add_satin", dx=10, dy=0, blur=0, color="#0000ff", invert=False)[100]
    assert error(row[[55, 65, 100, 135]], [WHITE, BLUE, RED, BLUE]) == 0


def test_backdrop_blur_frosts_only_under_the_layer(bench):
    with_picture(bench).add_rectangle(name="glass", x=32, y=32, width=64, height=64, fill="#ffffff33")
    bench.add_backdrop_blur(layer="glass", radius=4)
    expected, pane = PHOTO.astype(float), np.s_[32:96, 32:96]
    expected[pane] = 0.8 * ndimage.gaussian_filter(expected, (4, 4, 0))[pane] + 51
    assert error(drawn(bench), expected) < 4


def test_a_reflection_mirrors_and_fades(bench):
    column = after(bench, "add_reflection", "linear-gradient(#fff, #000)", gap=10, depth=0.5, opacity=1)[:, 100, 0]
    depth = X[150:190] - 150
    assert error(column[150:190], 255 * (1 - (1 - depth / 80) * (1 - depth / 40))) <= 3 and column[145] == 255


def test_perspective_pins_corners_and_sends_the_middle_to_the_diagonals_crossing(bench):
    corners = [[80, 40], [120, 40], [180, 160], [20, 160]]
    pixels = after(bench, "set_perspective", "linear-gradient(#f00 50%, #00f 50%)", corners=corners)
    assert (1 - pixels[..., 1] / 255).sum() == pytest.approx(100 * 120, rel=0.01)
    assert error(pixels[[38, 62, 66, 158, 162], 100], [WHITE, RED, BLUE, BLUE, WHITE]) <= 2
    assert "in order" in bench.refusal("set_perspective", layer="s", corners=[corners[n] for n in (0, 2, 1, 3)])
    heights = (after(bench, "set_perspective", turn=40)[..., 1] < 128).sum(0)
    assert heights[70] > 80 > heights[120] > 0


def test_an_arc_is_a_sector_of_a_ring(bench):
    inner = 80 / (math.pi / 2)
    ink = 1 - after(bench, "warp_layer", style="arc", bend=50)[..., 1] / 255
    assert ink.sum() == pytest.approx(math.pi / 4 * ((inner + 80) ** 2 - inner**2), rel=0.01)


def test_an_even_envelope_is_a_shift(bench):
    points = tuple((column / 3 + 0.25, row / 3) for row, column in np.ndindex(4, 4))
    expected = np.roll(drawn(with_square(bench)), 20, 1)
    assert error(drawn_with(bench, s={"distortion": Envelope(points=points)}), expected) <= 2


def test_rasterizing_keeps_the_picture_and_the_layout(bench):
    bench.new().add_frame(name="row", x=20, y=20, direction="row", spacing=10)
    for name in "ab":
        bench.add_ellipse(name=name, parent="row", width=50, height=50, fill="teal", opacity=0.8)
    bench.add_drop_shadow(layer="a")
    bench.add_text(name="t", text="Hi", x=20, y=110, size=50, rotation=10)
    before, neighbour = drawn(bench), bench.box("b")
    for name in "at":
        bench.rasterize_layer(layer=name, scale=1)
    assert bench.layer("t").type == "image" and bench.box("b") == neighbour and error(drawn(bench), before) <= 3


def test_effects_filters_and_warps_are_edited_and_removed(bench):
    plain = drawn(with_picture(bench))
    bench.run(*[("gaussian_blur", {"layer": "p", "radius": radius}) for radius in (1, 2)])
    bench.run(("adjust_levels", {"layer": "p", "white": 200}), ("warp_layer", {"layer": "p", "style": "flag"}))
    bench.edit_effect(layer="p", effect="gaussian_blur", index=1, settings={"radius": "6pt"})
    assert [step.radius for step in bench.layer("p").filters[:2]] == [8, 2]
    assert "less than white" in bench.refusal("edit_effect", layer="p", effect="levels", settings={"black": 220})
    assert "'radius'" in bench.refusal("edit_effect", layer="p", effect="GaussianBlur", settings={"radus": 1})
    assert "gaussian_blur" in bench.refusal("remove_effect", layer="p", effect="gaussian")
    for effect in ("gaussian_blur", "gaussian_blur", "warp"):
        bench.remove_effect(layer="p", effect=effect)
    bench.edit_effect(layer="p", effect="adjust_levels", opacity=0.5)
    assert error(drawn(bench), (plain + np.minimum(plain * 255 / 200, 255)) / 2) <= 1
    bench.remove_effect(layer="p", effect="all")
    assert error(drawn(bench), plain) == 0


def test_every_kind_names_the_tool_that_makes_it():
    assert {kind.__name__ for kind in (Effect | Filter).__args__} <= MAKERS.keys()
    assert all(load_tool(name).name == name for name in MAKERS.values())


def test_a_wide_bevel_is_rounded_like_a_gaussian():
    step = np.zeros((4, 400), np.float32)
    step[:, 200:] = 1
    expected = [0.5 + math.erf((x - 199.5) / 40 / math.sqrt(2)) / 2 for x in range(400)]
    assert np.abs(rounded(step, 40)[0] - expected).max() < 0.01
