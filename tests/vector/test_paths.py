import math
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw
from pytest import approx

from benchmarks.vector import tangle
from design_tools.vector.booleans import combined
from tests.vector.measures import area, color_at, ink

BOX = {"name": "box", "x": 50, "y": 50, "width": 100, "height": 100}
YS, XS = np.mgrid[:200, :200] + 0.5
LOGIC = {"unite": np.logical_or, "subtract": np.greater, "intersect": np.logical_and, "exclude": np.logical_xor}


def random_operand(bench, random, name):
    """Adds a turned rectangle or ellipse, perhaps in a turned frame. Returns how far each pixel is outside it."""
    width, height = (int(side) for side in random.integers(3, 7, 2) * 20)
    x, y = (int(at) for at in random.integers(7, 13, 2) * 10)  # a coarse grid, so that edges often coincide
    own, outer = (int(angle) for angle in random.choice([0, 0, 90, 30, 137], 2))
    is_round, parent = random.random() < 0.5, f"frame {name}"
    bench.add_frame(name=parent, direction="free", x=x - 100, y=y - 100, width=200, height=200, rotation=outer)
    place = {"x": 100 - width / 2, "y": 100 - height / 2, "width": width, "height": height, "rotation": own}
    bench.call("add_ellipse" if is_round else "add_rectangle", name=name, parent=parent, **place)
    local = (XS - x + 1j * (YS - y)) * np.exp(-1j * math.radians(own + outer))
    if is_round:
        return (np.hypot(local.real / width, local.imag / height) - 0.5) * min(width, height)
    return np.maximum(abs(local.real) - width / 2, abs(local.imag) - height / 2)


@pytest.mark.parametrize("seed", range(32))
def test_booleans_agree_with_point_membership_across_parents_and_transforms(bench, seed):
    random, operation = np.random.default_rng(seed), list(LOGIC)[seed % 4]
    bench.new()
    gaps = np.array([random_operand(bench, random, name) for name in "abc"])
    expected, clear = LOGIC[operation](LOGIC[operation](*gaps[:2] < 0), gaps[2] < 0), (abs(gaps) > 1).all(0)
    if not expected.any():
        assert "nothing would be left" in bench.refusal(f"{operation}_shapes", layers=list("abc"))
        return
    bench.call(f"{operation}_shapes", layers=list("abc"))
    assert ((ink(bench) > 0.5) == expected)[clear].all()


def test_curves_that_skia_cannot_combine_at_first_are_combined():
    random = np.random.default_rng(0)
    for _ in range(229):  # Skia 144 gives up on the last pair
        tangles = [tangle(random), tangle(random)]
        points = random.uniform(0, 200, (2_000, 2)).tolist()
    whole = combined(*tangles, "unite")
    assert sum(whole.contains(*point) != any(path.contains(*point) for path in tangles) for point in points) < 3


def test_text_and_groups_are_cut_out_as_they_were_drawn(bench):
    bench.new().add_frame(name="mark", direction="row", x=20, y=50, rotation=10)
    bench.add_text(text="Bg", size=80, weight=800, parent="mark")
    bench.add_icon(icon="star", parent="mark", color="black")
    before = ink(bench)
    bench.add_rectangle(name="plate", width=200, height=200)
    bench.subtract_shapes(layers=["plate", "mark"], name="stencil")
    assert np.abs(ink(bench) + before - 1).mean() < 0.012
    assert [layer.name for layer in bench.document.pages[0].children] == ["stencil"]


def test_a_layer_anchored_to_an_operand_stays_put(bench):
    bench.new().add_rectangle(**BOX)
    bench.add_ellipse(name="dot", x=100, y=100, width=60, height=60)
    bench.add_text(name="caption", text="Hi", below="dot", gap=4)
    before = bench.box("caption")
    bench.unite_shapes(layers=["box", "dot"])
    assert bench.box("caption") == approx(tuple(before))


def test_a_picture_is_never_turned_into_a_black_shape(bench):
    assert "mask_from_shape" in bench.sample().refusal("subtract_shapes", layers=["photo", "dot"])
    assert "mask_from_shape" in bench.refusal("offset_path", layer="photo", distance=4)


def test_dividing_two_squares_gives_three_pieces(bench):
    bench.new().add_rectangle(**BOX, fill="red")
    bench.add_rectangle(**BOX | {"name": "top", "x": 90}, fill="blue")
    bench.divide_shapes(layers=["box", "top"], name="piece")
    pieces = sorted((bench.box(f"piece {n}")[::2], bench.layer(f"piece {n}").fill.hex) for n in (1, 2, 3))
    assert pieces == [((50, 40), "#ff0000"), ((90, 60), "#0000ff"), ((150, 40), "#0000ff")]


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("offset_path", {"distance": 20}, 100**2 + 400 * 20 + math.pi * 20**2),
        ("offset_path", {"distance": 20, "join": "miter"}, 140**2),
        ("offset_path", {"distance": -20}, 60**2),
        ("round_corners", {"radius": 25}, 100**2 - (4 - math.pi) * 25**2),
        ("round_corners", {"radius": 500}, math.pi * 50**2),
        ("smooth_path", {}, math.pi * 50**2 * 2),
        ("edit_path_points", {"edits": [{"point": 1, "action": "delete"}]}, 100**2 / 2),
    ],
)
def test_an_edit_of_a_turned_square_has_the_area_of_its_formula(bench, tool, arguments, expected):
    bench.new().add_rectangle(**BOX, rotation=20)
    bench.call(tool, layer="box", **arguments)
    assert area(bench) == approx(expected, rel=0.006)
    assert tool == "edit_path_points" or bench.box("box").center == approx((100, 100), abs=0.05)


def test_a_named_offset_lies_behind_its_layer_and_fills_what_is_smaller_than_it(bench):
    bench.new().add_ellipse(name="dot", x=95, y=95, width=10, height=10, fill="red")
    bench.offset_path(layer="dot", distance=60, name="halo", fill="blue")
    pixels = bench.pixels()[100, :, :3]
    assert (pixels[37:94] == (0, 0, 255)).all() and tuple(pixels[100]) == (255, 0, 0)
    assert "nothing" in bench.refusal("offset_path", layer="dot", distance=-6)


@pytest.mark.parametrize("fill", ["none", "gold"])
@pytest.mark.parametrize("align", ["center", "inside", "outside"])
def test_an_outlined_stroke_looks_the_same(bench, fill, align):
    bench.new().add_star(name="star", x=30, y=30, width=140, rotation=15, fill=fill)
    bench.set_stroke(layer="star", width=6, dash="dashed", align=align)
    before = bench.pixels()
    bench.outline_stroke(layer="star")
    assert np.abs(bench.pixels() - before).mean() < 0.5
    assert bench.layer("star" if fill == "none" else "star stroke").stroke is None


def test_simplifying_keeps_corners_and_the_tolerance(bench):
    arc = " ".join(f"{100 + 80 * math.cos(t):.3f} {100 + 80 * math.sin(t):.3f}" for t in np.linspace(0, math.pi, 200))
    bench.new().add_path(d=f"M{arc} 60 100 100 100Z")
    bench.simplify_path(layer="path", tolerance=0.3)
    points = bench.edit_path_points(layer="path")["points"]
    assert len(points) <= 5 and [20, 100] in points and [180, 100] in points
    assert area(bench) == approx(math.pi * 80**2 / 2, abs=0.3 * math.pi * 80)


def test_roughening_stays_within_its_amount(bench):
    bench.new().add_ellipse(**BOX)
    bench.roughen_path(layer="box", amount=4, spacing=5)
    radii = np.hypot(*(np.array(bench.edit_path_points(layer="box")["points"]) - 100).T)
    assert len(radii) == round(math.pi * 100 / 5) and 3 < abs(radii - 50).max() < 4.2


def test_points_are_edited_in_page_coordinates(bench):
    bench.new().add_rectangle(**BOX, rotation=90)
    edits = [{"point": 1, "action": "insert", "by": [30, 0]}, {"point": 4, "to": [10, 190]}]
    bench.edit_path_points(layer="box", edits=edits)
    assert bench.edit_path_points(layer="box")["points"] == [[150, 50], [180, 100], [150, 150], [10, 190], [50, 50]]
    assert "has 5" in bench.refusal("edit_path_points", layer="box", edits=[{"point": 6}])


def test_lines_are_joined_by_their_nearest_ends(bench):
    bench.new()
    for start, end in (([20, 20], [120, 20]), ([20, 120], [120, 120]), ([120, 120], [120, 20])):
        bench.add_line(start=start, end=end)
    bench.join_paths(layers=["line*"], close=True)
    assert bench.edit_path_points(layer="line")["count"] == 4
    bench.set_fill(layer="line", fill="black")
    assert area(bench) == approx(101**2, rel=0.002)


def test_a_blend_is_halfway_in_size_place_and_colour(bench):
    bench.new().add_ellipse(name="a", x=0, y=90, width=20, height=20, fill="#000")
    bench.add_ellipse(name="b", x=140, y=70, width=60, height=60, fill="#c80000", rotation=90)
    bench.blend_shapes(layers=["a", "b"], steps=1, name="blend")
    assert bench.box("blend 2") == approx((70, 80, 40, 40), abs=0.2)
    assert color_at(bench, 90, 100) == (100, 0, 0)


@pytest.mark.parametrize("has_vtracer", [True, False])
def test_tracing_gives_one_shape_for_each_flat_colour(bench, monkeypatch, has_vtracer):
    if not has_vtracer:
        monkeypatch.setitem(sys.modules, "vtracer", None)
    picture = Image.new("RGB", (800, 800), "white")
    ImageDraw.Draw(picture).ellipse((80, 80, 480, 480), "#d02030")
    ImageDraw.Draw(picture).rectangle((400, 400, 719, 719), "#102080")
    picture.reduce(4).save(bench.work / "logo.png")
    bench.new().place_image(path="logo.png", name="logo", rotation=90)
    before = bench.pixels()
    bench.trace_image(layer="logo", drop_background=True)
    assert sorted(shape.fill.hex for shape in bench.layer("logo").children) == ["#102080", "#d02030"]
    assert np.abs(bench.pixels() - before).mean() < 0.7
