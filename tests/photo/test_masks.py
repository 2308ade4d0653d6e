import json
import math

import numpy as np
import pytest

from tests.photo.pictures import coordinates, disc, opaque_box, over, place

RED, GREEN = (220, 30, 30), (20, 200, 40)
DISC = disc(200, 200, (100, 100), 50)


def alpha(bench, **options):
    return bench.pixels(**options)[..., 3] / 255


def test_a_shape_mask_is_inverted_and_removed(bench):
    place(bench, coordinates())
    bench.mask_from_shape(layer="p", shape="ellipse", region=[50, 50, 100, 100])
    assert np.abs(alpha(bench) - DISC).mean() < 0.002
    bench.invert_mask(layer="p")
    bench.mask_from_shape(layer="p", shape="rectangle", region=[0, 0, 100, 200])
    assert np.abs(alpha(bench) - (1 - DISC) * (np.arange(200) < 100)).mean() < 0.002
    bench.remove_mask(layer="p", index=2)
    assert np.abs(alpha(bench) - (1 - DISC)).mean() < 0.002
    bench.remove_mask(layer="p")
    assert alpha(bench).min() == 1 and "no mask" in bench.refusal("invert_mask", layer="p")


@pytest.mark.parametrize("tool", ["mask_from_shape", "clip_to_shape"])
def test_another_layer_gives_the_shape(bench, tool):
    place(bench, coordinates(), rotation=90)
    bench.add_ellipse(name="dot", x=50, y=50, width=100, height=100)
    bench.call(tool, layer="p", shape="dot")
    shown = bench.pixels()
    assert np.abs(shown[..., 3] / 255 - DISC).mean() < 0.003 and shown[100, 100, :2].tolist() == [100, 99]


@pytest.mark.parametrize("width", [200, 50])
def test_feather_is_a_gaussian_at_any_scale(bench, width):
    place(bench, coordinates())
    bench.mask_from_shape(layer="p", shape="rectangle", region=[100, -200, 400, 600], feather=12)
    wanted = [(1 + math.erf(((x + 0.5) * 200 / width - 100) / 12 / math.sqrt(2))) / 2 for x in range(width)]
    assert np.abs(alpha(bench, width=width)[width // 2] - wanted).max() < 0.03


def test_a_gradient_mask_eases_out(bench):
    place(bench, coordinates())
    bench.add_gradient_mask(layer="p", toward="right", start=0.25, end=0.75)
    t = ((np.arange(200) + 0.5 - 50) / 100).clip(0, 1)
    assert np.abs(alpha(bench)[7] - (1 - 3 * t**2 + 2 * t**3)).max() < 0.015


def test_colour_hides_everywhere_and_flood_only_what_is_joined(bench):
    ring = over(GREEN, DISC - disc(200, 200, (100, 100), 20), RED)
    place(bench, ring)
    bench.mask_from_color(layer="p", color="rgb(20 200 40)")
    assert alpha(bench)[100, [10, 65, 100]].tolist() == [0, 1, 0]
    place(bench, ring)
    bench.mask_from_flood(layer="p", points=[[5, 5]])
    assert np.abs(alpha(bench) - DISC).mean() < 0.002
    assert "is not on 'p'" in bench.refusal("mask_from_flood", layer="p", points=[[500, 5]])


def test_luminance_keeps_a_range_of_any_layer(bench):
    bench.new(background="transparent").add_rectangle(
        name="r", width=200, height=200, fill="linear-gradient(to right, #000, #fff)"
    )
    bench.mask_from_luminance(layer="r", low=25, high=60, softness=0)
    assert np.abs(np.subtract(opaque_box(bench.pixels()), [50, 0, 70, 200])).max() <= 1


@pytest.mark.parametrize("grow", [-10, 3, 15])
def test_refining_moves_the_edge(bench, grow):
    place(bench, over(GREEN, np.maximum(DISC, disc(200, 200, (20, 20), 2) * (grow < 0)), RED))
    bench.mask_from_flood(layer="p", points=[[5, 5]])
    bench.refine_mask(layer="p", grow=grow, smooth=2)
    assert math.sqrt(alpha(bench).sum() / math.pi) == pytest.approx(50 + grow, abs=0.8)
    bench.refine_mask(layer="p", strength=0.75)
    assert alpha(bench)[2, 2] == pytest.approx(0.25, abs=0.01)


def test_a_pixel_mask_follows_the_picture_through_every_crop(bench):
    place(bench, over(GREEN, disc(400, 200, (260, 90), 50), RED))
    bench.mask_from_flood(layer="p", points=[[5, 5]])
    for tool, arguments in [
        ("resize_layer", {"width": 150, "height": 200}),
        ("set_focal_point", {"focus": "65% 45%"}),
        ("crop_image", {"zoom": 1.5}),
        ("trim_transparent", {}),
    ]:
        bench.call(tool, layer="p", **arguments)
        solid = (shown := bench.pixels())[shown[..., 3] == 255]
        assert len(solid) > 3000 and solid[:, 1].max() < 60, tool


@pytest.mark.parametrize("ground", [GREEN, (245, 245, 245)])
def test_a_cut_out_matches_the_true_coverage_without_a_halo(bench, ground):
    truth = disc(300, 240, (170, 130), 70) - disc(300, 240, (170, 130), 20)
    place(bench, over(ground, truth, RED, noise=2))
    reply = bench.remove_background(layer="p")
    shown = bench.pixels()
    assert reply["sure"] and np.abs(np.subtract(reply["subject"], [100, 60, 140, 140])).max() <= 1
    assert np.abs(shown[..., 3] / 255 - truth).mean() < 0.002
    rim = shown[(shown[..., 3] > 50) & (shown[..., 3] < 200)]  # where the photo is about half background
    assert len(rim) > 100 and np.abs(rim[:, :3] - RED).mean() < 12
    bench.remove_mask(layer="p")
    assert np.abs(bench.pixels()[..., :3] - over(ground, truth, RED, noise=2)).max() <= 1


def test_hints_choose_between_subjects(bench):
    left, right = disc(300, 160, (80, 80), 45), disc(300, 160, (220, 80), 45)
    place(bench, over(over((235, 235, 235), left, RED), right, (30, 40, 200), noise=2))
    for hints, truth in [
        ({}, left + right),
        ({"keep": [[80, 80]], "remove": [[220, 80]]}, left),
        ({"region": [160, 20, 120, 120]}, right),
    ]:
        bench.remove_background(layer="p", **hints)
        assert np.abs(alpha(bench) - truth).mean() < 0.003, hints


def test_it_says_when_it_is_unsure_or_finds_nothing(bench):
    clutter = np.kron(np.random.default_rng(0).integers(0, 255, (25, 25, 3)), np.ones((8, 8, 1)))
    place(bench, over(clutter, DISC, RED))
    reply = bench.remove_background(layer="p", keep=[[100, 100]])
    assert not reply["sure"] and "unsure" in reply["notes"][0]
    place(bench, np.full((60, 60, 3), 200))
    assert "no subject" in bench.refusal("remove_background", layer="p")


def test_a_model_from_a_folder(bench):
    pytest.importorskip("onnxruntime", reason="needs the matting extra")
    onnx = pytest.importorskip("onnx")
    (bench.work / "tiny" / "onnx").mkdir(parents=True)
    model = onnx.parser.parse_model("""<ir_version: 8, opset_import: ["" : 13]>
        redness (float[1,3,100,100] x) => (float[1,1,100,100] y) <float[1,3,1,1] w = {9, -9, 0}> { y = Conv(x, w) }""")
    onnx.save(model, weights := bench.work / "tiny" / "onnx" / "model.onnx")
    settings = {
        "size": {"width": 100, "height": 100},
        "do_normalize": True,
        "image_mean": [0.5] * 3,
        "image_std": [0.5] * 3,
    }
    (bench.work / "tiny" / "preprocessor_config.json").write_text(json.dumps(settings))
    small = disc(200, 200, (25, 25), 14)
    place(bench, over(over(GREEN, DISC, RED), small, (250, 20, 200)))
    bench.remove_background(layer="p", model="tiny")
    assert np.abs(alpha(bench) - DISC - small).mean() < 0.01
    bench.remove_background(layer="p", model="tiny", remove=[[25, 25]])
    assert np.abs(alpha(bench) - DISC).mean() < 0.01
    weights.write_bytes(b"rubbish")
    assert "did not run" in bench.refusal("remove_background", layer="p", model="tiny")
    assert "a folder that holds" in bench.refusal("remove_background", layer="p", model="absent")
