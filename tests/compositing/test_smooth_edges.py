"""Edges inside paints are smooth, and shapes that touch show no seam."""

import random

import numpy as np
import pytest
from PIL import Image


def opened(bench, body, side=60):
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}" style="background-color:#fff">'
    (bench.work / "a.svg").write_text(f"{svg}{body}</svg>")
    bench.open_document(path="a.svg", brief="Edit this")


def off_from_finer(bench, width=50):
    """The worst pixel against the same page drawn 8 times as large and averaged down."""
    finer = bench.pixels(width=8 * width).reshape(width, 8, width, 8, 4).mean(axis=(1, 3))
    return np.abs(bench.pixels(width=width) - finer).max()


@pytest.mark.parametrize(
    "fill",
    [
        "linear-gradient(100deg, #000 50%, #fff 50%)",
        "linear-gradient(100deg, #000 50%, #fff 50.1%)",
        "repeating-radial-gradient(#000 0 20%, #fff 20% 40%)",
        "radial-gradient(closest-side, #000 100%, #fff 100%)",
        "conic-gradient(from 10deg, #000 0 20%, #fff 20%)",
    ],
)
def test_a_hard_stop_is_smooth(bench, fill):
    bench.new(60, 60).add_rectangle(width=60, height=60, fill=fill)
    assert off_from_finer(bench) < 64  # an unsmoothed edge is out by 127


@pytest.mark.parametrize(
    "paint",
    [
        '<linearGradient id="p" x2=".3" y2=".05" spreadMethod="repeat"><stop/><stop offset="1" stop-color="#fff"/>',
        '<linearGradient id="p" y2=".2"><stop offset=".5" stop-color="#ff0"/><stop offset=".5" stop-opacity="0"/>',
        '<linearGradient id="p" gradientTransform="skewX(50)"><stop offset=".2"/><stop offset=".2" stop-color="#fff"/>',
    ],
)
def test_so_is_one_that_repeats_clears_or_is_skewed(bench, paint):
    opened(bench, f'{paint}</linearGradient><rect width="60" height="60" fill="url(#p)"/>')
    assert off_from_finer(bench) < 32


def test_a_hard_stop_between_pixels_stays_sharp(bench):
    bench.new(60, 60).add_rectangle(width=60, height=60, fill="linear-gradient(90deg, #000 50%, #fff 50%)")
    assert list(bench.pixels(width=60)[9, 28:32, 0]) == [0, 0, 255, 255]


@pytest.mark.parametrize(("motif", "angle"), [("dots", 30), ("grid", 20), ("stripes", 8)])
def test_a_turned_pattern_has_clean_edges(bench, motif, angle):
    bench.new(60, 60).add_rectangle(name="r", width=60, height=60)
    bench.set_pattern_fill(layer="r", pattern=motif, angle=angle, size=13)
    assert off_from_finer(bench) < 64


def test_a_hard_stop_in_a_turned_tile_is_smoothed_at_the_size_shown(bench):
    stops = '<stop offset=".5"/><stop offset=".5" stop-color="#fff"/>'
    tile = 'width="2" height="2" patternUnits="userSpaceOnUse" patternTransform="rotate(20) scale(15)"'
    opened(
        bench,
        f'<radialGradient id="g">{stops}</radialGradient><pattern id="p" {tile}>'
        '<rect width="2" height="2" fill="url(#g)"/></pattern><rect width="60" height="60" fill="url(#p)"/>',
    )
    pixels = bench.pixels(width=60)[..., 0]
    assert off_from_finer(bench) < 64 and ((pixels > 8) & (pixels < 247)).mean() < 0.12


@pytest.mark.parametrize(
    "shapes",
    [
        '<rect width="30" height="60"/><rect x="30" width="30" height="25"/><path d="M30 25H60V60H30Z"/>',
        '<g><path d="M0 0H60L0 60"/></g><g><path d="M60 0V60H0Z"/></g>',
        '<path d="M0 0H60V30C40 0 20 60 0 30Z"/><path d="M0 60H60V30C40 0 20 60 0 30Z"/>',
        '<g transform="rotate(20 30 30)"><path d="M-30-30H30V90H-30Z"/><path d="M30-40H90V99H30Z"/></g>',
    ],
)
def test_shapes_that_touch_show_no_seam(bench, shapes):
    opened(bench, shapes)
    assert bench.pixels(width=47)[1:-1, 1:-1, 0].max() < 8


def test_nor_does_a_mesh_of_triangles(bench):
    jitter = random.Random(1).uniform
    at = {
        (x, y): f"{x * 90 + jitter(-25, 25):.3f},{y * 90 + jitter(-25, 25):.3f}"
        for x in range(-1, 8)
        for y in range(-1, 8)
    }
    corners = [((x, y), (x + 1, y + 1), other) for x, y in at if max(x, y) < 7 for other in ((x + 1, y), (x, y + 1))]
    opened(bench, "".join(f'<polygon points="{" ".join(map(at.get, three))}"/>' for three in corners), 540)
    assert (bench.pixels(width=333)[..., 0] > 24).sum() < 10


def test_nor_do_frames_and_pictures_side_by_side(bench):
    Image.new("RGB", (40, 40)).save(bench.work / "dark.png")
    bench.new(80, 20).add_frame(name="row", direction="row", spacing=0)
    bench.add_frame(parent="row", width=20, height=20, fill="linear-gradient(#000, #004)")
    for _ in range(2):
        bench.place_image(path="dark.png", parent="row", width=20, height=20)
    bench.add_rectangle(parent="row", width=20, height=20, fill="#000")
    assert bench.pixels(width=62)[..., 0].max() < 8


@pytest.mark.parametrize(
    "shapes",
    [
        '<rect width="30" height="60" opacity=".5"/><rect x="30" width="30" height="60" fill="#fff" opacity=".01"/>',
        '<rect width="30" height="60" fill="#888"/><rect x="10" width="20" height="60" fill="#888"/>',
        '<rect x="29.8" width=".2" height="60"/><rect x="30" width="30" height="60" fill="#fff"/>',
        '<rect width="30" height="60" rx="15" fill="#ccc"/><rect x="30" width="30" height="60" rx="15" fill="#ccc"/>',
    ],
    ids=["clear", "stacked", "hairline", "rounded"],
)
def test_an_edge_that_is_no_seam_is_not_thickened(bench, shapes):
    opened(bench, shapes)
    finer = bench.pixels(width=376).reshape(47, 8, 47, 8, 4).mean(axis=(1, 3))
    assert (finer - bench.pixels(width=47))[:8, 23].max() < 32


def test_a_seam_opens_and_closes_with_an_edit(bench):
    bench.new(60, 60).add_rectangle(x=0, y=0, width=30, height=60, fill="#000")
    apart = bench.pixels(width=47)
    bench.add_rectangle(name="r", x=30, y=20, width=30, height=20, fill="#000")
    assert bench.pixels(width=47)[23, 23, 0] == 0
    bench.delete_layers(layers=["r"])
    assert (bench.pixels(width=47) == apart).all()


def test_a_blend_of_many_stops_is_not_blurred_when_it_is_drawn_small(bench):
    stops = ", ".join(f"rgb({abs(at - 50) * 5} 0 0) {at}%" for at in range(0, 101, 2))
    bench.new(5, 5).add_rectangle(x=0, y=0, width=5, height=5, fill=f"linear-gradient(90deg, {stops})")
    assert bench.pixels()[2, :, 0].tolist() == pytest.approx([200, 100, 0, 100, 200], abs=2)
