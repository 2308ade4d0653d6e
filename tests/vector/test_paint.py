import math

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from tests.vector.measures import area, color_at, ink

WHOLE = {"name": "box", "width": 200, "height": 200}
BOX = {"name": "box", "x": 50, "y": 50, "width": 100, "height": 100}


def test_gradients_follow_css(bench):
    bench.new().add_rectangle(**WHOLE)
    bench.set_fill(layer="box", fill="linear-gradient(to right, #000 25%, rgb(200, 0, 0) 75%)")
    assert bench.pixels()[9, [10, 100, 190], 0] == approx([0, 101, 200], abs=1)
    bench.set_fill(layer="box", fill="repeating-linear-gradient(90deg, black 5% 10%, white 10% 15%)")
    assert ink(bench)[9, 5::10].tolist() == [0, 1] * 10


def test_a_groups_fill_reaches_shapes_lines_and_text(bench):
    bench.new().add_rectangle(**BOX)
    bench.add_line(name="rule", y=10, width=200, stroke_width=4)
    bench.add_text(name="words", text="Hi", y=160)
    bench.group_layers(layers=["box", "rule", "words"], name="art")
    bench.set_fill(layer="art", fill="red")
    assert (bench.pixels()[..., 0] == 255).all() and color_at(bench, 100, 10) == (255, 0, 0)


@pytest.mark.parametrize(("align", "outer"), [("center", 110), ("inside", 100), ("outside", 120)])
def test_a_stroke_lies_on_its_side_and_keeps_what_is_left_out(bench, align, outer):
    bench.new().add_rectangle(**BOX, fill="none")
    bench.set_stroke(layer="box", align=align)
    bench.set_stroke(layer="box", width=10)
    assert area(bench) == approx(outer**2 - (outer - 20) ** 2)
    bench.set_stroke(layer="box", color="none")
    assert area(bench) == 0


@pytest.mark.parametrize(
    ("pattern", "share"), [("stripes", 0.2), ("dots", math.pi * 0.01), ("grid", 0.36), ("checks", 0.5)]
)
def test_a_pattern_repeats_and_covers_its_share(bench, pattern, share):
    bench.new().set_pattern_fill(pattern=pattern, size=40, weight=0.2, background="white")
    dark = ink(bench)
    assert dark.mean() == approx(share, rel=0.05) and np.allclose(dark[:160, :160], dark[40:, 40:], atol=0.01)


def test_a_layer_or_a_picture_can_be_the_tile(bench):
    bench.new().add_rectangle(name="seed", x=300, y=7, width=30, height=30)
    bench.add_rectangle(**WHOLE)
    bench.set_pattern_fill(layer="box", source="seed", size=20, gap=10)
    assert area(bench) == approx(100 * 10**2, rel=0.01)
    Image.fromarray(np.repeat([[0] * 10 + [255] * 10], 20, 0).astype(np.uint8)).save(bench.work / "tile.png")
    bench.set_pattern_fill(layer="box", path="tile.png", angle=90)
    assert ink(bench)[5::10, 33].round().tolist() == [1, 0] * 10


def test_an_image_fill_covers_the_box_around_its_focus(bench):
    Image.fromarray(np.repeat([[[255, 0, 0]] * 50 + [[0, 0, 255]] * 50], 50, 0).astype(np.uint8)).save(
        bench.work / "a.png"
    )
    bench.new().add_ellipse(**WHOLE)
    bench.set_image_fill(layer="box", path="a.png", focus="right")
    assert color_at(bench, 30, 100) == (0, 0, 255) and color_at(bench, 3, 3) == (255, 255, 255)


def test_a_mesh_passes_through_its_colours_smoothly(bench):
    bench.new().set_mesh_gradient(colors=["#c03030", "#30c030", "#3030c0"], positions=["10% 10%", "90% 30%", "40% 80%"])
    pixels = bench.pixels()[..., :3]
    assert np.abs(pixels[[20, 60, 160], [20, 180, 80]] - (48 + 144 * np.eye(3))).max() <= 2
    assert np.abs(np.diff(pixels, axis=1)).max() <= 3


def test_appearance_is_copied_but_not_geometry(bench):
    bench.new().add_ellipse(name="model", width=20, height=20, fill="#00f", stroke="red", stroke_width=4, opacity=0.5)
    bench.add_rectangle(**BOX)
    bench.copy_appearance(source="model", layers=["box"])
    assert color_at(bench, 55, 55) == approx((127, 127, 255), abs=1)
    assert color_at(bench, 49, 100) == approx((255, 127, 127), abs=1)


def test_brushes_follow_their_nibs(bench):
    line = {"points": [[30, 100], [170, 100]], "size": 20}
    bench.new().paint_brush_stroke(**line, brush="round")
    assert area(bench) == approx(140 * 20 + math.pi * 100, rel=0.015)
    bench.new().paint_brush_stroke(**line, pressure=[0.2, 1])
    assert ink(bench).sum(0)[[65, 135]] == approx([8, 16], abs=0.5)
    bench.new().paint_brush_stroke(**line, brush="calligraphy")
    tilt = math.radians(40)
    assert ink(bench).sum(0)[100] == approx(20 * (math.sin(tilt) + 0.16 * math.cos(tilt)), abs=0.5)
