import io
import math

import numpy as np
import pytest
import resvg_py
from PIL import Image
from pytest import approx

from design_tools.vector.outlines import shape_of
from design_tools.vector.path_data import parse_path, path_data
from tests.vector.measures import area, ink

SQUARE = {"x": 20, "y": 20, "width": 160, "height": 160}
STAR_RADIUS = 80 / math.sin(math.radians(72))


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("add_rectangle", {**SQUARE, "radius": 30}, 160**2 - (4 - math.pi) * 30**2),
        ("add_ellipse", {**SQUARE, "height": 100}, math.pi * 80 * 50),
        ("add_ellipse", {"width": 160}, math.pi * 80**2),
        ("add_ellipse", {"height": 40}, math.pi * 20**2),
        ("add_polygon", {"sides": 6, "width": 160}, 1.5 * math.sqrt(3) * 80**2),
        ("add_polygon", {"sides": 3, "width": 160}, math.sqrt(3) / 4 * 160**2),
        ("add_polygon", {"sides": 4, "width": 160, "radius": 40}, 160**2 - (4 - math.pi) * 40**2),
        ("add_star", {"inner": 0.5, "width": 160}, 5 * 0.5 * STAR_RADIUS**2 * math.sin(math.radians(36))),
        ("add_arc", {**SQUARE, "sweep": 90, "fill": "black"}, math.pi * 80**2 / 4),
        ("add_arc", {**SQUARE, "sweep": 360, "hole": 0.5}, math.pi * (80**2 - 40**2)),
        ("add_arc", {**SQUARE, "sweep": -180, "stroke_width": 6}, math.pi * 80 * 6 + math.pi * 9),
        ("add_blob", {"variation": 0, "width": 160}, math.pi * 80**2),
        ("add_wave", {**SQUARE, "cycles": 2, "swing": 40, "fill": "black"}, 160 * 140),
        ("add_wave", {**SQUARE, "cycles": 2.25, "swing": 40, "zigzag": True, "fill": "black"}, 160 * (140 + 10 / 9)),
        ("add_ribbon", {**SQUARE, "height": 40}, 160 * 40 - 14 * 40),
        ("add_speech_bubble", {**SQUARE, "height": 100, "radius": 0}, 160 * 80 + 22 * 20 / 2),
        ("add_line", {"start": [20, 20], "end": [140, 180], "stroke_width": 16}, 200 * 16),
        ("add_line", {"x": 20, "y": 50, "width": 140, "stroke_width": 4, "dash": "dashed"}, 5 * 16 * 4),
        ("add_arrow", {"start": [20, 100], "end": [180, 100], "thickness": 10}, 125 * 10 + 35 * 35 / 2),
        ("add_path", {"d": "M20 20h100v100h-100z m25 25h50v50h-50z", "even_odd": True}, 100**2 - 50**2),
        ("add_path", {"d": "M0 0h10v5H0z", "width": 100}, 100 * 50),
    ],
)
def test_a_shape_covers_the_area_of_its_formula(bench, tool, arguments, expected):
    bench.new().call(tool, **arguments)
    assert area(bench) == approx(expected, rel=0.012)


def test_an_arc_runs_clockwise_from_the_top_and_an_arrow_points_at_its_end(bench):
    bench.new().add_arc(**SQUARE, sweep=90, fill="black")
    assert ink(bench)[:100, 100:].sum() == approx(area(bench), rel=0.01)
    bench.new().add_arrow(start=[20, 100], end=[180, 100], thickness=6, bend=0.25)
    dark = ink(bench)
    assert dark[60, 100] == 1 and dark[:, 150:].sum() > 1.3 * dark[:, :50].sum()


def test_a_spirals_coils_are_evenly_spaced(bench):
    bench.new().add_spiral(turns=4, width=180, name="coil")
    crossings = [x for x, _ in bench.edit_path_points(layer="coil")["points"]]
    assert max(crossings) == approx(180, abs=0.5)
    row = ink(bench)[round(bench.layer("coil").form.points[0][1])]
    assert np.diff(np.flatnonzero(np.diff((row > 0.5) * 1) == 1))[-2:] == approx(180 / 7.5, abs=1.5)


def test_blobs_follow_their_seed_and_shares_of_the_page_are_drawn_true(bench):
    bench.new()
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        bench.add_blob(name=name, seed=seed)
    assert bench.layer("a").form == bench.layer("b").form != bench.layer("c").form
    bench.add_polygon(name="hexagon", width="50%")
    assert bench.box("hexagon")[2:] == approx((100, 50 * math.sqrt(3)))


def test_corner_radii_go_clockwise(bench):
    bench.new().add_rectangle(name="card", width=200, height=200)
    bench.set_corner_radius(layer="card", radius="0 60 0 0")
    assert ink(bench)[[2, 2, 197, 197], [2, 197, 197, 2]].tolist() == [1, 0, 1, 1]


@pytest.mark.parametrize(
    "data",
    [
        "M20,20 180,30 100,180z",
        "m20 100q40-90 80 0t80 0v60H20Z",
        "M20 100C20 20 90 20 100 100s70 80 80 0L1e2.2e2z",
        "M40 100a60 30 30 1140 40z M150 30a5 5 0 0 0 30 30",
        "M20 20h80v80z l0 150 60 0z",
    ],
)
def test_path_data_draws_as_resvg_does_and_survives_writing(bench, data):
    bench.new().add_path(d=data, fill="black")
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="200" height="200"><path d="{data}"/></svg>'
    theirs = np.asarray(Image.open(io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_string=svg)))))[..., 3] / 255
    assert np.abs(ink(bench) - theirs).sum() < 0.012 * theirs.sum()
    form = bench.layer("path").form
    again = shape_of(parse_path(path_data(form, form.width, form.height))).form
    assert again.verbs == form.verbs and np.allclose(again.points, form.points, atol=0.03)


@pytest.mark.parametrize(
    "data", ["", "L1 1", "M0 0", "M0 0L5", "M0 0L5 5x", "M0 0L1e99 0", "M0 0L9 9Z4", "M0 0A1 1 0 2 0 5 5"]
)
def test_malformed_path_data_is_refused_in_one_line(bench, data):
    problem, _ = bench.new().refusal("add_path", d=data).splitlines()
    assert "path" in problem


def test_an_importer_keeps_the_valid_prefix():
    assert shape_of(parse_path("M0 0 10 0 10 10 5 oops", keep_valid_prefix=True)).form.verbs == "MLL"
