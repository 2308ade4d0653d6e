"""Exported PSDs as psd-tools reads and composites them, and as they reopen."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from psd_tools import PSDImage
from skimage import data as photos

from tests.psd.viewers import composited, share_wrong


def exported(bench, name="out.psd"):
    return PSDImage.open(bench.export(path=name)["path"])


def reopened(bench, name="out.psd"):
    return bench.open_document(path=name, brief="A test")


def structure(group):
    return [
        (one.name, one.kind, one.blend_mode, one.opacity, structure(one) if one.is_group() else None) for one in group
    ]


def with_photo(bench):
    Image.fromarray(photos.coffee()).resize((120, 80)).save(bench.work / "photo.png")
    bench.new(120, 80).place_image(name="photo", path="photo.png", x=0, y=0, width=120, height=80)
    return bench


def ink(pixels):
    rows, columns = np.nonzero(pixels[..., :3].min(2) < 128)
    return np.array([columns.min(), rows.min(), columns.max(), rows.max()])


def test_layers_are_native_and_composite_to_the_preview(bench):
    with_photo(bench).run(
        (
            "add_frame",
            {"name": "card", "x": 8, "y": 8, "width": 60, "height": 50, "fill": "white", "radius": 9, "clip": True},
        ),
        (
            "add_ellipse",
            {
                "name": "sun",
                "parent": "card",
                "x": 30,
                "y": -9,
                "width": 44,
                "fill": "linear-gradient(30deg, red, gold)",
            },
        ),
        ("add_text", {"name": "word", "parent": "card", "text": "Hi", "x": 4, "y": 22, "size": 20}),
        (
            "add_rectangle",
            {"name": "tint", "x": 80, "y": 10, "width": 30, "height": 60, "fill": "#0ff8", "opacity": 0.8},
        ),
        ("set_blend_mode", {"layer": "tint", "mode": "multiply"}),
        ("add_drop_shadow", {"layer": "word", "dx": 2, "dy": 2, "blur": 1}),
    )
    file, pixels = exported(bench), bench.pixels()
    kinds = {layer.name: layer.kind for layer in file.descendants()}
    assert [kinds[name] for name in ("photo", "card", "sun", "word", "tint")] == [
        "pixel",
        "group",
        "shape",
        "type",
        "shape",
    ]
    assert (file.find("tint").blend_mode.name, file.find("tint").opacity) == ("MULTIPLY", 204)
    assert file.find("card").has_mask() and file.find("word").effects[0].distance == pytest.approx(8**0.5)
    assert share_wrong(composited(bench.work / "out.psd"), pixels) < 0.002
    assert share_wrong(file.composite(force=True, color=1.0, alpha=1.0), pixels) < 0.005  # from the paths and fills
    assert share_wrong(file.topil(), pixels) == 0


def test_an_opened_and_edited_file_keeps_its_structure(bench):
    bench.sample().add_adjustment_layer(name="grade")
    bench.invert_colors(layer="grade")
    bench.set_visibility(layer="dot", visible=False)
    before = structure(exported(bench))
    assert "flattened" not in reopened(bench)
    bench.run(
        ("set_text", {"layer": "headline", "text": "Red Dawn"}),
        ("replace_image", {"layer": "photo", "path": "other.jpg"}),
    )
    after = exported(bench, "again.psd")
    assert structure(after) == before
    assert after.find("headline").text == "Red Dawn"
    assert (after.find("dot").visible, after.find("dot").size) == (False, (90, 90))


@pytest.mark.parametrize("settings", [{}, {"align": "center"}, {"align": "right", "width": 150}, {"rotation": 20}])
def test_edited_text_sits_where_the_saved_pixels_did(bench, settings):
    bench.new(300, 200).add_text(
        name="words", text="Open late\nevery day", x=60, y=50, size=28, font="Poppins", weight=600, **settings
    )
    before = ink(bench.pixels())
    assert exported(bench).find("words").resource_dict["FontSet"][0]["Name"] == "Poppins-SemiBold"
    reopened(bench)
    assert bench.layer("words").saved
    bench.set_text(layer="words", text="Shut")
    bench.set_text(layer="words", text="Open late\nevery day")
    assert not bench.layer("words").saved
    assert np.abs(ink(bench.pixels()) - before).max() <= 1


def test_a_missing_font_is_reported_at_the_first_edit_and_keeps_its_name(bench):
    bench.new().add_text(name="words", text="Sale", font="Pacifico", size=60)
    pixels, path = bench.pixels(), Path(bench.export(path="out.psd")["path"])
    path.write_bytes(path.read_bytes().replace("Pacifico".encode("utf-16-be"), "Atlantix".encode("utf-16-be")))
    assert "notes" not in reopened(bench)
    assert np.abs(bench.pixels() - pixels).max() <= 2
    assert "'Atlantix-Regular' is missing" in str(bench.set_text(layer="words", text="Sold")["notes"])
    assert exported(bench, "again.psd").find("words").resource_dict["FontSet"][0]["Name"] == "Atlantix-Regular"


def test_text_stays_text(bench):
    words = "a) >> \\ (/Font 1 <b> 🙂 ⠩"
    bench.new(400, 99).add_text(name="words", text=f"{words}\x03\nnext", size=14)
    bench.format_span(layer="words", match="next", color="red")
    layer = exported(bench).find("words")
    assert layer.text == f"{words}\rnext"
    assert (
        sum(map(int, layer.engine_dict["StyleRun"]["RunLengthArray"])) == len(layer.text) + 2
    )  # the emoji is two units
    reopened(bench)
    assert bench.layer("words").text == f"{words}\nnext"
    assert bench.layer("words").spans[-1].style.fill.hex == "#ff0000"


ADJUSTMENTS = {
    "invert_colors": {},
    "posterize": {"levels": 3},
    "threshold": {"level": 90},
    "adjust_exposure": {"exposure": 1},
    "adjust_levels": {"black": 40, "gamma": 1.4},
    "adjust_curves": {"points": [[0, 0], [90, 170], [255, 255]]},
    "adjust_brightness_contrast": {"brightness": 60},
    "adjust_hue_saturation": {"hue": 90},
    "adjust_white_balance": {"temperature": -70},
}
UNKNOWN_TO_PSD_TOOLS = {
    "adjust_vibrance": {"vibrance": -80},
    "black_and_white": {},
    "gradient_map": {"colors": "navy, gold"},
    "add_photo_filter": {"color": "blue", "density": 80},
}


@pytest.mark.parametrize("tool", ADJUSTMENTS | UNKNOWN_TO_PSD_TOOLS)
def test_adjustment_layers_stay_adjustments(bench, tool):
    plain = with_photo(bench).pixels()
    bench.add_adjustment_layer(name="grade")
    bench.call(tool, layer="grade", **(ADJUSTMENTS | UNKNOWN_TO_PSD_TOOLS)[tool])
    pixels = bench.pixels()
    assert not exported(bench).find("grade").has_pixels() and np.abs(pixels - plain).max() > 24
    if tool in ADJUSTMENTS:
        assert share_wrong(composited(bench.work / "out.psd"), pixels) < 0.005
    reopened(bench)
    assert np.abs(bench.pixels() - pixels).max() <= 4


def test_only_what_photoshop_lacks_is_pixels(bench):
    bench.new().add_text(name="word", text="Up", x=30, y=30, size=60)
    bench.add_long_shadow(layer="word", length=40, color="red")
    assert "effects of 'word'" in bench.export(path="out.psd")["notes"][0]
    assert PSDImage.open(bench.work / "out.psd").find("word").kind == "type"
    assert share_wrong(composited(bench.work / "out.psd"), bench.pixels()) < 0.002


def test_redacted_pixels_and_exif_never_leave(bench):
    photo, exif = Image.new("RGB", (100, 100), "white"), Image.Exif()
    photo.paste("red", (40, 40, 60, 60))
    exif[0x010F] = "SecretCamera"
    photo.save(bench.work / "photo.png", exif=exif)
    bench.new(100, 100).place_image(name="photo", path="photo.png", x=0, y=0, width=100, height=100)
    photo.save(bench.work / "copy.webp", lossless=True)
    bench.place_image(name="hidden", path="copy.webp", x=0, y=0, width=100, height=100)
    bench.set_visibility(layer="hidden", visible=False)
    bench.redact_region(region=[30, 30, 40, 40])
    for layer in exported(bench).descendants():
        colors = layer.numpy("color")
        assert not ((colors[..., 0] > 0.8) & (colors[..., 1] < 0.2)).any()
    assert b"SecretCamera" not in (bench.work / "out.psd").read_bytes()


def test_a_size_that_photoshop_cannot_open_is_refused(bench):
    assert "30,000" in bench.new(400, 4).refusal("export", path="out.psd", width=40_000)


@pytest.mark.parametrize(
    ("tool", "settings"),
    [
        ("add_rectangle", {"width": 40, "height": 30, "fill": "#ff000060"}),
        ("add_text", {"text": "H", "size": 50, "weight": 900, "color": "#ff000060"}),
    ],
    ids=["shape", "type"],
)
def test_a_translucent_fill_casts_a_translucent_shadow(bench, tool, settings):
    bench.new(80, 80).call(tool, name="glass", x=10, y=4, **settings)
    bench.add_drop_shadow(layer="glass", dx=12, dy=12, blur=1, color="black")
    pixels = bench.pixels()
    assert exported(bench).find("glass").kind in ("shape", "type")
    assert share_wrong(composited(bench.work / "out.psd"), pixels) == 0


def test_a_translucent_fill_keeps_its_look_in_a_mode_that_fill_opacity_changes(bench):
    bench.new(20, 20, background="#c84").add_rectangle(name="glow", x=0, y=0, width=20, height=20, fill="#ffffff60")
    pixels = bench.set_blend_mode(layer="glow", mode="linear-dodge") and bench.pixels()
    exported(bench)
    reopened(bench)
    assert np.abs(bench.pixels() - pixels).max() <= 2


@pytest.mark.parametrize(
    ("font", "weight", "italic", "name"),
    [
        ("Work Sans", 700, False, "WorkSansRoman-Bold"),
        ("Work Sans", 800, True, "WorkSansItalic-ExtraBold"),
        ("Montserrat", 700, True, "Montserrat-BoldItalic"),
        ("Inter", 400, False, "Inter-Regular"),
        ("Inter", 600, True, "InterItalic-SemiBoldItalic"),
    ],
)
def test_type_names_a_variable_fonts_own_instance(bench, font, weight, italic, name):
    bench.new(60, 30).add_text(name="words", text="Hi", size=14, font=font, weight=weight, italic=italic)
    reply = bench.export(path="out.psd")
    assert reply["fonts"] == [font]
    assert PSDImage.open(reply["path"]).find("words").resource_dict["FontSet"][0]["Name"] == name
    reopened(bench)
    style = bench.layer("words").style
    assert (style.font, style.weight, style.italic) == (font, weight, italic)
