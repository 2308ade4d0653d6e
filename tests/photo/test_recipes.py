import numpy as np
import pytest
from PIL import Image

from tests.photo.pictures import disc, opaque_box, over

TONE = {"tool": "auto_tone", "args": {"layer": "photo"}}


def shot(bench, name, x=40, light=1.0):
    (bench.work / "in").mkdir(exist_ok=True)
    pixels = over((240, 240, 240), disc(241, 81, (x, 40), 18), (20, 20, 120)) * light
    Image.fromarray(pixels.astype(np.uint8)).save(bench.work / "in" / name)


def saved(bench):
    return {path.name: np.asarray(Image.open(path).convert("RGBA")) for path in (bench.work / "out").iterdir()}


def test_each_photo_is_toned_and_cropped_by_itself_and_a_bad_file_costs_only_itself(bench):
    shot(bench, "1.png")
    shot(bench, "3.png", x=190, light=0.35)
    (bench.work / "in/2.png").write_bytes((bench.work / "in/1.png").read_bytes()[:200])
    (bench.work / "in/4.cr3").write_bytes(b"raw")
    steps, arguments = [], {"folder": "in", "out": "out", "calls": [TONE], "width": 60, "height": 60}
    outcome = bench.engine.call("apply_recipe", arguments, lambda *step: steps.append(step))
    assert steps == [(0, 3), (1, 3), (2, 3)] and len(outcome.pictures) == 1 and not outcome.heads
    assert outcome.data["failed"][0].startswith("2.png: ") and "4.cr3" in outcome.data["notes"][0]
    assert saved(bench).keys() == {"1.png", "3.png"}
    for pixels in saved(bench).values():
        assert pixels.shape == (60, 60, 4) and pixels[2, 2, 0] > 235 and pixels[30, 30, 0] < 20


def test_the_page_follows_a_crop_and_the_watermark_its_corner(bench):
    shot(bench, "a.png", x=190)
    crop = {"tool": "smart_crop", "args": {"layer": "photo", "aspect": "4:5"}}
    mark = {"tool": "add_rectangle", "args": {"width": 8, "height": 8, "fill": "red", "at": "bottom right"}}
    bench.apply_recipe(folder="in", out="out", calls=[crop, mark])
    pixels = saved(bench)["a.png"]
    assert opaque_box(pixels) == [0, 0, 65, 81] and pixels[..., 3].min() == 255
    assert pixels[-1, -1].tolist() == [255, 0, 0, 255] and pixels[40, 32, 0] == 20


def test_files_with_one_stem_do_not_collide_even_over_several_calls(bench):
    for number, name in enumerate(["a.bmp", "A.png", "a-png.tif", "b c.png"]):
        shot(bench, name, light=1 - number / 4)
    reply = {"next_offset": 0}
    for _ in range(4):
        options = {"format": "png", "long_side": 100, "max_seconds": 0, "offset": reply["next_offset"]}
        reply = bench.apply_recipe(folder="in", out="out", calls=[], **options)
    greys = {name: pixels[0, 99, 0] for name, pixels in saved(bench).items()}
    assert greys == {"a-bmp.png": 240, "A-png-2.png": 180, "a-png.png": 120, "b c.png": 60}
    assert "next_offset" not in reply


def test_nothing_that_was_read_is_overwritten(bench):
    shot(bench, "a.png")
    original = (bench.work / "in/a.png").read_bytes()
    (bench.work / "a.png").write_bytes(original)
    logo = {"tool": "place_image", "args": {"path": "a.png", "width": 20}}
    for out in ("in", "in/../in", "."):
        assert "originals are kept" in bench.refusal("apply_recipe", folder="in", out=out, calls=[logo], overwrite=True)
    assert "exists" in bench.refusal("apply_recipe", folder="in", out=".", calls=[])
    assert (bench.work / "in/a.png").read_bytes() == (bench.work / "a.png").read_bytes() == original


@pytest.mark.parametrize(
    "call, cause",
    [
        ({"tool": "auto_tones"}, "auto_tone'"),
        ({"tool": "export", "args": {"path": "x.png"}}, "only edits"),
        ({"tool": "auto_tone", "args": {"layer": "picture"}}, "a.png, b.png: calls[0] auto_tone: no layer"),
        ({"tool": "add_page"}, "one page"),
    ],
)
def test_a_wrong_recipe_writes_nothing(bench, call, cause):
    shot(bench, "a.png")
    shot(bench, "b.png")
    assert cause in bench.refusal("apply_recipe", folder="in", out="out", calls=[call])
    assert not (bench.work / "out").exists()
