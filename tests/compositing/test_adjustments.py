"""Each adjustment against a formula or another library."""

import colorsys

import numpy as np
import pytest
from PIL import Image, ImageOps
from scipy.interpolate import CubicSpline
from skimage.color import rgb2lab

from design_tools.document.adjustments import BrightnessContrast
from tests.compositing.scenes import PHOTO, drawn, drawn_with, error, with_picture

UNIT = PHOTO / 255
LUMA = PHOTO @ [0.3, 0.59, 0.11]
GREYS = np.tile(np.arange(256)[None, :, None], (4, 1, 3))
S_CURVE = [[0, 10], [64, 50], [192, 210], [255, 255]]


def by_hls(change):
    colors = [colorsys.hls_to_rgb(*change(*colorsys.rgb_to_hls(*color))) for color in UNIT.reshape(-1, 3)]
    return 255 * np.reshape(colors, PHOTO.shape)


FORMULAS = [
    ("invert_colors", {}, lambda: ImageOps.invert(Image.fromarray(PHOTO))),
    ("adjust_exposure", {"exposure": 1}, lambda: PHOTO * 2 ** (1 / 2.2)),
    (
        "adjust_levels",
        {"black": 20, "white": 220, "gamma": 1.25, "output_black": 10},
        lambda: 10 + 245 * np.clip((PHOTO - 20.0) / 200, 0, 1) ** 0.8,
    ),
    ("adjust_levels", {"output_white": 127.5, "channel": "green"}, lambda: PHOTO * [1, 0.5, 1]),
    ("adjust_curves", {"points": S_CURVE}, lambda: CubicSpline(*np.transpose(S_CURVE), bc_type="natural")(PHOTO)),
    ("posterize", {"levels": 4}, lambda: PHOTO // 64 * 85),
    ("mix_channels", {"red": [0, 0, 100], "blue": [50, 0, 0, 20]}, lambda: PHOTO[..., ::-1] * [1, 1, 0.5] + [0, 0, 51]),
    ("gradient_map", {"colors": "#0000ff, #ffff00"}, lambda: np.dstack([LUMA, LUMA, 255 - LUMA])),
    ("adjust_hue_saturation", {"hue": 120}, lambda: np.roll(PHOTO, 1, 2)),
    ("adjust_hue_saturation", {"saturation": -50}, lambda: by_hls(lambda h, light, s: (h, light, s / 2))),
    ("adjust_hue_saturation", {"lightness": 50}, lambda: PHOTO / 2 + 127.5),
    (
        "adjust_hue_saturation",
        {"hue": 180, "saturation": 40, "colorize": True},
        lambda: by_hls(lambda h, light, s: (0.5, light, 0.4)),
    ),
    (
        "adjust_color_balance",
        {"midtones": [100, 0, 0], "preserve_luminosity": False},
        lambda: 255 * UNIT ** [0.5, 1, 1],
    ),
]


@pytest.mark.parametrize(("tool", "arguments", "formula"), FORMULAS)
def test_an_adjustment_follows_its_formula(bench, tool, arguments, formula):
    with_picture(bench).call(tool, layer="p", **arguments)
    assert error(drawn(bench), np.clip(formula(), 0, 255)) <= 2


RED, YELLOW, BLUE, GREY = (255, 0, 0), (255, 255, 0), (0, 0, 255), (128, 128, 128)
SWATCHES = [
    ("black_and_white", {}, {RED: (102,) * 3, YELLOW: (153,) * 3, BLUE: (51,) * 3, GREY: GREY}),
    ("threshold", {"level": 100}, {RED: (0, 0, 0), GREY: (255,) * 3, (99,) * 3: (0, 0, 0), (100,) * 3: (255,) * 3}),
    ("adjust_hue_saturation", {"hue": 120, "only": "reds"}, {RED: (0, 255, 0), BLUE: BLUE, YELLOW: YELLOW}),
    (
        "adjust_selective_color",
        {"shifts": [{"colors": "reds", "yellow": -40}]},
        {RED: (255, 0, 102), YELLOW: YELLOW, GREY: GREY},
    ),
    ("adjust_white_balance", {"neutral": "#c8b48c"}, {(200, 180, 140): (182,) * 3, (0, 0, 0): (0, 0, 0)}),
    (
        "add_photo_filter",
        {"color": "#ec8a00", "density": 100, "preserve_luminosity": False},
        {(255,) * 3: (236, 138, 0)},
    ),
]


def changed_colors(bench, tool, colors, **arguments):
    with_picture(bench, [list(colors)]).call(tool, layer="p", **arguments)
    return drawn(bench)[0]


@pytest.mark.parametrize(("tool", "arguments", "expected"), SWATCHES)
def test_an_adjustment_gives_known_colours(bench, tool, arguments, expected):
    assert error(changed_colors(bench, tool, expected, **arguments), list(expected.values())) <= 2


def test_brightness_and_contrast_keep_black_and_white(bench):
    brighter = changed_colors(bench, "adjust_brightness_contrast", GREYS[0], brightness=55)[:, 0]
    assert error(brighter[[0, 50, 255]], [0, 50 * 2**0.5, 255]) <= 1 and (np.diff(brighter) >= 0).all()
    harder = changed_colors(bench, "adjust_brightness_contrast", GREYS[0], contrast=100)[:, 0]
    assert error(harder[[0, 64, 128, 191, 255]], [0, 40, 128, 215, 255]) <= 1


def test_legacy_contrast_is_a_straight_line(bench):
    actual = drawn_with(with_picture(bench), p={"filters": (BrightnessContrast(contrast=50, legacy=True),)})
    assert error(actual, np.clip(2.0 * PHOTO - 127, 0, 255)) <= 1


def test_vibrance_favours_dull_colours(bench):
    before = np.array([(100, 110, 140), (10, 60, 220), GREY])
    after = changed_colors(bench, "adjust_vibrance", before, vibrance=80)
    dull, strong = np.ptp(after[:2], axis=1) / np.ptp(before[:2], axis=1)
    assert dull > 1.4 and 1 <= strong < 1.1 and error(after[2], GREY) <= 1


def test_warming_yellows_a_grey_and_keeps_its_lightness(bench):
    lightness, _, yellowness = rgb2lab(changed_colors(bench, "adjust_white_balance", [GREY], temperature=50) / 255)[0]
    assert yellowness > 8 and lightness == pytest.approx(53.6, abs=0.5)


def test_shadows_and_highlights_move_separately(bench):
    with_picture(bench, np.repeat(GREYS[:1, [40, 220]], 60, 1).repeat(60, 0))
    bench.adjust_shadows_highlights(layer="p", shadows=60)
    dark, light = drawn(bench)[30, [10, 110], 0]
    assert dark > 60 and light == 220
    bench.edit_effect(layer="p", effect="shadows_highlights", settings={"shadows": 0, "highlights": -60})
    dark, light = drawn(bench)[30, [10, 110], 0]
    assert dark == 40 and light < 200


def test_auto_tone_fills_the_range_and_can_remove_a_cast(bench):
    with_picture(bench, GREYS * [0.5, 0.5, 0.4] + [80, 60, 50]).auto_tone(layer="p", fix_cast=True)
    pixels = drawn(bench)
    assert pixels.min() == 0 and pixels.max() == 255 and np.ptp(pixels, axis=2).max() <= 5
    assert error(changed_colors(bench, "auto_tone", [GREY] * 4, fix_cast=True), GREY) < 10


def test_match_color_takes_the_mean_and_spread_of_the_source(bench):
    source = (PHOTO[::-1] * [0.4, 0.5, 0.6] + [30, 40, 70]).astype(np.uint8)
    Image.fromarray(source).save(bench.work / "source.png")
    with_picture(bench).match_color(layer="p", path="source.png")
    actual, wanted = rgb2lab(drawn(bench) / 255), rgb2lab(source / 255)
    assert error(actual.mean((0, 1)), wanted.mean((0, 1))) < 1 and error(actual.std((0, 1)), wanted.std((0, 1))) < 1


SWAP = "".join(f"{blue} {green} {red}\n" for blue, green, red in np.ndindex(2, 2, 2))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f'\ufeffTITLE "Swap #1"\r\n# note\r\nLUT_3D_SIZE 2\r\n\r\n{SWAP}', PHOTO[..., ::-1]),
        (f"LUT_3D_SIZE 2\nDOMAIN_MAX 2 2 2\n{SWAP}", PHOTO[..., ::-1] / 2),
        ("LUT_1D_SIZE 2\n1 1 1\n0 0 0\n", 255 - PHOTO),
        (f"LUT_1D_SIZE 2\nLUT_3D_SIZE 2\n1 1 1\n0 0 0\n{SWAP}", 255 - PHOTO[..., ::-1]),
    ],
    ids=["3d", "domain", "1d", "shaper"],
)
def test_a_lut_is_applied_and_outlives_its_file(bench, text, expected):
    (bench.work / "look.cube").write_bytes(text.encode())
    with_picture(bench).apply_lut(layer="p", path="look.cube")
    (bench.work / "look.cube").unlink()
    assert error(drawn(bench), expected) <= 1


@pytest.mark.parametrize(
    "text", ["", "LUT_3D_SIZE 3\n" + SWAP, "LUT_3D_SIZE 9999", "LUT_1D_SIZE 2\n0 0\n1 1 1", "\0\1"]
)
def test_a_broken_lut_is_refused(bench, text):
    (bench.work / "look.cube").write_text(text, encoding="utf-8")
    assert "LUT" in with_picture(bench).refusal("apply_lut", layer="p", path="look.cube")


def test_an_adjustment_leaves_transparency_alone(bench):
    with_picture(bench, [[(255, 0, 0, alpha) for alpha in (0, 64, 255)]], background="#000").invert_colors(layer="p")
    assert error(drawn(bench)[0], [(0, 0, 0), (0, 64, 64), (0, 255, 255)]) <= 1
