import io
import shutil
import sys

import numpy as np
import pytest
from PIL import Image

from tests.motion.films import RED, frame, ink, played, square


@pytest.fixture
def moving(bench):
    square(bench.new(background="#f4e9d7"), fill="#17324d")
    bench.set_keyframes(layer="square", keyframes=[{"time": 0, "x": -50}, {"time": 1, "x": 0}], easing="linear")
    bench.set_scene(duration=2)
    return bench


@pytest.mark.parametrize("name", ["a.gif", "a.webp"])
def test_a_film_keeps_its_time_and_holds_one_frame_while_nothing_moves(moving, name):
    frames, length = played(moving.export(path=name)["path"])
    assert length == 2 and len(frames) == 26
    assert all(ink(pixels)[0] == round(30 + 50 * time) for time, pixels in frames)


def test_a_gif_has_exact_flat_colours_and_counts_its_loops(moving):
    assert (played(moving.export(path="a.gif")["path"])[0][-1][1] == moving.pixels()).all()
    paths = [moving.export_animation(path=f"{loops}.gif", loops=loops, fps=2)["path"] for loops in (0, 1, 3)]
    assert [Image.open(path).info.get("loop") for path in paths] == [0, None, 2]


def test_a_clear_page_makes_a_clear_gif_with_no_trail(bench):
    square(bench.new(background="none")).animate(layer="square", effect="slide in")
    last = played(bench.export(path="a.gif")["path"])[0][-1][1]
    assert (last[..., 3] > 0).sum() == 1600 and last[100, 100].tolist() == [*RED, 255]


def test_a_cap_holds_the_photo_still_before_it_spoils_the_picture(bench):
    bench.sample().run(
        ("animate", {"layer": "photo", "effect": "ken burns"}), ("animate", {"layer": "dot", "effect": "pop"})
    )
    reply = bench.export(path="a.gif", width=200, max_kb=40)
    assert (bench.work / "a.gif").stat().st_size <= 40_000 and reply["notes"] == [
        "to fit the size cap, ken burns is held still"
    ]
    assert np.abs(played(reply["path"])[0][-1][1] - bench.pixels(width=200)).mean() < 2
    assert "does not fit" in bench.refusal("export", path="b.gif", width=100, max_kb=1)


def test_an_mp4_has_even_sides_true_colours_and_its_index_first(moving):
    av = pytest.importorskip("av")
    with av.open(moving.export(path="a.mp4", width=199)["path"]) as file:
        frames, codec = list(file.decode(video=0)), file.streams.video[0].codec_context
        assert (len(frames), file.duration, codec.name, codec.pix_fmt, codec.colorspace) == (
            60,
            2e6,
            "h264",
            "yuv420p",
            1,
        )
    middle = frames[15].to_ndarray(format="rgb24", src_colorspace="ITU709").astype(int)
    assert ink(middle) == (55, 80, 95, 120) and np.abs(middle[100, 75] - [0x17, 0x32, 0x4D]).max() <= 3
    data = (moving.work / "a.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


def test_limits_and_a_missing_encoder_are_named(moving, monkeypatch):
    moving.set_scene(duration=100)
    assert "3,600" in moving.refusal("export_animation", path="a.webp", fps=60)
    assert "4,096" in moving.refusal("export", path="a.gif", width=5000)
    monkeypatch.setitem(sys.modules, "av", None)
    assert "designer-rsi[video]" in moving.refusal("export", path="a.mp4")


def test_a_browser_plays_the_html_banner_as_the_engine_does(bench):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    moves = {"photo": "ken burns", "card": "spin in", "dot": "slide in", "row": "wipe in", "body": "fade out"}
    bench.sample().run(
        ("set_blend_mode", {"layer": "dot", "mode": "multiply"}),
        *(("animate", {"layer": name, "effect": effect, "start": 0.1}) for name, effect in moves.items()),
        ("animate", {"layer": "headline", "effect": "reveal", "by": "word", "start": 0}),
        ("add_page", {"background": "navy"}),
        ("set_scene", {"duration": 1, "transition": "push up"}),
    )
    url = "https://example.com/?a=</script>"
    reply = bench.export_animation(path="a.html", url=url, loops=1)
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page(viewport={"width": 600, "height": 600})
        page.set_content((bench.work / "a.html").read_text(encoding="utf-8"))
        assert page.evaluate("clickTag") == url and "notes" not in reply
        for time in (0.3, 0.9, 1.2, 2):
            page.evaluate("t => document.getAnimations().forEach(a => { a.pause(); a.currentTime = t })", 1000 * time)
            error = np.abs(np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB")) - frame(bench, time))
            assert error.mean() < 2 and (error > 120).mean() < 2e-3, time
