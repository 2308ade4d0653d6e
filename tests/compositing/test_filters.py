"""Each filter against scipy or a known geometry."""

import numpy as np
import pytest
from scipy import ndimage

from tests.compositing.scenes import PHOTO, drawn, drawn_with, error, with_picture, with_square

GREY = np.full((128, 128, 3), 128)
STEP = np.where(np.arange(128)[None, :, None] < 64, GREY - 60, GREY + 60)
MOVERS = [
    ("gaussian_blur", {"radius": 9}),
    ("motion_blur", {"distance": 30, "angle": 20}),
    ("radial_blur", {"amount": 30, "kind": "spin"}),
    ("tilt_shift", {"radius": 6}),
    ("pixelate", {"size": 9}),
    ("displace", {"amount": 8}),
]


def after(bench, pixels, tool, **arguments):
    with_picture(bench, pixels).call(tool, layer="p", **arguments)
    return drawn(bench)


def gaussian(pixels, sigma):
    return ndimage.gaussian_filter(np.asarray(pixels, float), (sigma, sigma, 0), mode="nearest")


@pytest.mark.parametrize("radius", [2, 4, 12])
def test_gaussian_blur_of_a_photo(bench, radius):
    inside = np.s_[2 * radius : -2 * radius, 2 * radius : -2 * radius]
    assert abs(after(bench, PHOTO, "gaussian_blur", radius=radius) - gaussian(PHOTO, radius))[inside].mean() < 1


@pytest.mark.parametrize("fill", ["#ff0000", "linear-gradient(red, red)"])
def test_gaussian_blur_of_a_shape(bench, fill):
    sharp = drawn(with_square(bench, fill))
    bench.gaussian_blur(layer="s", radius=10)
    assert error(drawn(bench), gaussian(sharp, 10)) < 9


@pytest.mark.parametrize(("tool", "arguments"), MOVERS)
def test_clear_pixels_leave_no_dark_fringe(bench, tool, arguments):
    cutout = np.pad(np.full((40, 40, 4), 255), ((44, 44), (44, 44), (0, 0)))
    assert after(bench, cutout, tool, **arguments).min() >= 254


@pytest.mark.parametrize(("tool", "arguments"), MOVERS)
def test_a_photo_keeps_its_edges(bench, tool, arguments):
    assert error(after(bench, GREY, tool, **arguments), 128) <= 1
    turned, plain = drawn_with(bench, p={"rotation": 30}), drawn_with(bench, p={"rotation": 30, "filters": ()})
    assert abs(turned - plain).mean() < 0.5 and turned.min() >= 123


def test_motion_blur_is_a_running_mean(bench):
    expected = ndimage.uniform_filter1d(PHOTO.astype(float), 15, axis=0)
    assert abs(after(bench, PHOTO, "motion_blur", distance=15, angle=90) - expected)[10:-10].mean() < 1.5


def test_radial_blur_runs_round_or_outwards(bench):
    y, x = np.mgrid[-63.5:64, -63.5:64]
    rings, spokes = (GREY + 100 * np.sin(turn)[..., None] for turn in (np.hypot(x, y) / 2.5, 10 * np.arctan2(y, x)))
    band = (np.hypot(x, y) > 35) & (np.hypot(x, y) < 48)
    for kind, kept, lost in (("spin", rings, spokes), ("zoom", spokes, rings)):
        assert after(bench, kept, "radial_blur", amount=36, kind=kind)[band].std() > 55
        assert after(bench, lost, "radial_blur", amount=36, kind=kind)[band].std() < 12


def test_tilt_shift_is_sharp_in_its_band_and_fully_blurred_far_away(bench):
    pixels = after(bench, PHOTO, "tilt_shift", radius=3, band=0.2)
    assert error(pixels[54:74], PHOTO[54:74]) == 0 and error(pixels[:15], gaussian(PHOTO, 3)[:15]) <= 2


def test_sharpen_is_an_unsharp_mask(bench):
    expected = np.clip(2.0 * PHOTO - gaussian(PHOTO, 2), 0, 255)
    assert error(after(bench, PHOTO, "sharpen", amount=100, radius=2), expected) <= 2
    assert error(after(bench, STEP, "sharpen", threshold=100), STEP) == 0


def test_reduce_noise_keeps_an_edge(bench):
    pixels = after(bench, STEP + np.random.default_rng(0).normal(0, 8, STEP.shape), "reduce_noise")
    assert pixels[:, :50].std() < 3 and (pixels[:, 64] - pixels[:, 63]).mean() > 80


def test_grain_follows_its_amount_and_its_seed(bench):
    first, again, other = (after(bench, GREY, "add_grain", amount=20, size=1, seed=seed) for seed in (1, 1, 2))
    assert first.mean() == pytest.approx(128, abs=0.5) and first.std() == pytest.approx(12, abs=0.5)
    assert error(first, again) == 0 < error(first, other) and np.ptp(first, axis=2).max() == 0


def test_vignette_darkens_the_corners_by_its_amount(bench):
    assert error(after(bench, GREY, "add_vignette", amount=50)[[64, 0], [64, 0], 0], [128, 64]) <= 1


def test_pixelate_gives_each_block_its_mean(bench):
    means = PHOTO.reshape(16, 8, 16, 8, 3).mean((1, 3))
    assert error(after(bench, PHOTO, "pixelate", size=8), means.repeat(8, 0).repeat(8, 1)) <= 1


@pytest.mark.parametrize("level", [0, 64, 200, 255])
def test_halftone_and_dither_keep_the_tone(bench, level):
    dots = after(bench, GREY * 0 + level, "halftone", size=16, angle=0)[..., 0]
    assert dots.mean() == pytest.approx(level, abs=4)
    assert level != 200 or ndimage.label(dots < 128)[1] == 64
    squares = after(bench, GREY * 0 + level, "dither", size=2)
    assert squares.mean() == pytest.approx(level, abs=3) and set(squares.ravel()) <= {0, 255}


def test_a_halftone_on_clear_paper_shows_what_is_below(bench):
    with_picture(bench, GREY, background="#ff0000").halftone(layer="p", size=16, ink="#0000ff", paper="transparent")
    assert error(drawn(bench).mean((0, 1)), (128, 0, 127)) < 5


def test_find_edges_and_emboss_answer_only_to_edges(bench):
    edges = after(bench, STEP, "find_edges")[64, :, 0]
    assert edges[[20, 100]].tolist() == [255, 255] and edges[63] < 130
    from_left, from_right = (after(bench, STEP, "emboss", angle=angle)[64, :, 0] for angle in (180, 0))
    assert from_left[20] == 128 and from_left[63] > 200 and from_right[63] < 56


def test_displace_moves_pixels_by_its_map(bench):
    with_picture(bench, GREY * 0 + [192, 128, 0])
    (bench.work / "p.png").rename(bench.work / "map.png")
    assert error(after(bench, PHOTO, "displace", amount=10, path="map.png")[:, :-5], PHOTO[:, 5:]) <= 1
    edge = (after(bench, STEP, "displace", amount=10, size=16)[..., 0] < 128).sum(1)
    assert np.ptp(edge) > 3 and error(edge, 64) <= 10


def test_chromatic_aberration_parts_red_and_blue(bench):
    expected = np.dstack([np.roll(PHOTO[..., channel], shift, 1) for channel, shift in enumerate((3, 0, -3))])
    assert error(after(bench, PHOTO, "chromatic_aberration", amount=3, angle=0)[:, 3:-3], expected[:, 3:-3]) == 0
