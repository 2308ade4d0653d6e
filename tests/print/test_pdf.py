import io
import random

import cv2
import numpy as np
import pypdf
import pytest
from PIL import Image
from skimage import data as photos

from tests.print.readers import by_pdfium, by_poppler, export, mismatch, on_white, pdfium_text, poppler_text, run

BOX = {"name": "a", "x": 30, "y": 30, "width": 140, "height": 110}
FADE = "linear-gradient(90deg, #d11, #15c)"


def shape(tool="add_rectangle", **arguments):
    return tool, BOX | {"fill": "#d1495b"} | arguments


def words(**arguments):
    return "add_text", {"name": "t", "text": "Wave", "x": 20, "y": 60, "size": 56, "weight": 800} | arguments


def on(tool, layer="a", **arguments):
    return tool, {"layer": layer} | arguments


PHOTO = "place_image", BOX | {"path": "photo.jpg"}
DOT = "add_ellipse", {"name": "dot", "x": 90, "y": 80, "width": 100, "height": 100, "fill": "#30c0e0"}
CARD = "add_frame", BOX | {"direction": "free", "fill": "#fc6", "radius": 20}
GROUP = "group_layers", {"layers": ["a", "dot"], "name": "g"}
SCENES = {
    "turned stroke": [shape(radius=24, stroke="#123", stroke_width=9, rotation=20, opacity=0.6)],
    "outside dashes": [shape("add_star"), on("set_stroke", color="#123", width=8, align="outside", dash="dashed")],
    "inside gradient stroke": [shape("add_ellipse"), on("set_stroke", color=FADE, width=14, align="inside")],
    "fade": [shape(fill="linear-gradient(30deg, red, transparent 70%)")],
    "hard stops": [shape(fill="linear-gradient(90deg, red 20%, blue 20%, blue 50%, gold 50%)")],
    "stripes": [shape(fill="repeating-linear-gradient(45deg, red, blue 25%)")],
    "radial": [shape(fill="radial-gradient(at 30% 30%, white, navy)")],
    "conic": [shape(fill="conic-gradient(from 40deg, red, #00f4, lime)")],
    "pattern": [shape(), on("set_pattern_fill", pattern="dots", size=30, color="navy", background="gold")],
    "mesh": [shape(), on("set_mesh_gradient", colors=["red", "blue", "gold", "teal"])],
    "image fill": [shape("add_ellipse"), on("set_image_fill", path="photo.jpg")],
    "turned photo": [("place_image", PHOTO[1] | {"radius": 50, "rotation": -15, "x": -30})],
    "faded photo": [PHOTO, on("add_gradient_mask", toward="right"), on("add_drop_shadow")],
    "masked shape": [shape(), on("add_gradient_mask", toward="bottom")],
    "faded group": [shape(), DOT, GROUP, on("set_opacity", "g", opacity=0.5)],
    "multiply": [shape(), DOT, on("set_blend_mode", "dot", mode="multiply")],
    "vivid light": [PHOTO, DOT, on("set_blend_mode", "dot", mode="vivid-light")],
    "clipped": [DOT, PHOTO, on("clip_to_shape", shape="dot")],
    "clipped to text": [words(), PHOTO, on("clip_to_shape", shape="t")],
    "adjusted": [PHOTO, ("add_adjustment_layer", {"name": "tone"}), on("invert_colors", "tone"), DOT],
    "blurred": [shape(), on("gaussian_blur", radius=9)],
    "clipping frame": [(CARD[0], CARD[1] | {"clip": True}), (DOT[0], DOT[1] | {"parent": "a", "x": 80, "y": 50})],
    "card with effects": [CARD, words(parent="a", x=8, y=20, size=40), on("add_inner_shadow"), on("add_drop_shadow")],
    "frosted card": [
        ("place_image", {"path": "photo.jpg", "x": 0, "y": 0, "width": 200, "height": 200}),
        (CARD[0], CARD[1] | {"fill": "#fff6"}),
        words(parent="a", x=8, y=20, size=40),
        on("add_backdrop_blur", radius=8),
    ],
    "gradient text": [words(color=FADE), on("set_stroke", "t", color="black", width=2)],
    "text on a circle": [words(color=FADE, size=30, text="Wave after wave"), on("text_on_path", "t", radius=60)],
    "text effects": [words(), on("add_outline", "t", width=4, paint="gold"), on("add_inner_shadow", "t")],
    "warped text": [words(), on("warp_layer", "t", style="arc")],
    "slanted and thickened": [words(font="Abril Fatface", italic=True, weight=900, size=50)],
    "emoji and CJK": [words(text="🎉日本", size=50)],
}


@pytest.fixture
def page(bench):
    Image.fromarray(photos.coffee()).save(bench.work / "photo.jpg")
    return bench.new()


@pytest.mark.parametrize("name", SCENES)
def test_readers_show_what_the_preview_shows(page, name):
    page.run(*SCENES[name])
    path, preview = export(page), on_white(page.pixels(width=400))
    assert np.asarray(preview).std() > 10
    assert mismatch(preview, by_pdfium(path, zoom=2)) < 0.001
    assert mismatch(preview, by_poppler(path, zoom=2)) < 0.001
    if "Wave" in str(SCENES[name]):
        assert "Wave" in "".join(pdfium_text(path).split())


def test_a_turned_pattern_in_a_turned_shape(page):
    """Poppler shifts turned tiles by a pixel or two, so only pdfium is asked."""
    page.run(shape(rotation=30), on("set_pattern_fill", pattern="checks", size=30, angle=-30, color="navy"))
    assert mismatch(on_white(page.pixels(width=400)), by_pdfium(export(page), zoom=2)) < 0.001


SCRIPTS = [
    "office Łódź (a\\b) <i>/R1",
    "السلام عليكم يا صديقي",
    "שלום עולם",
    "مَرْحَبًا مهرجان الربيع في الحديقة",
    "সবাইকে স্বাগতম",
    "日本語のポスター",
    "हिन्दी किताब क्षत्रिय",
    "สวัสดีน้ำ",
    "Party 🎉👩‍👩‍👧",
]


def test_text_copies_out_in_every_script_and_on_every_page(bench):
    bench.new(500, 100).add_page(count=len(SCRIPTS) - 1)
    for number, text in enumerate(SCRIPTS, 1):
        bench.add_text(text=text, x=10, y=10, size=24, page=number)
    path = export(bench)
    for number, text in enumerate(SCRIPTS):
        assert pdfium_text(path, number).strip() == text
        assert poppler_text(path, number).strip() == text


def test_tracked_text_copies_out_without_spaces_between_letters(bench):
    bench.new(500, 100).add_text(text="OPEN LATE", letter_spacing="0.4em", x=10, y=10)
    path = export(bench)
    assert pdfium_text(path).strip() == poppler_text(path).strip() == "OPEN LATE"


def test_vertical_text_copies_out_as_a_line(bench):
    bench.new().run(words(text="縦書きの文", size=24, y=10), on("set_text_direction", "t", direction="vertical"))
    path = export(bench)
    assert pdfium_text(path).strip() == poppler_text(path).strip() == "縦書きの文"


def test_fonts_are_small_static_subsets_and_shapes_are_vectors(bench):
    bench.new().run(shape(fill=FADE), words(text="Ab日"))
    (sheet,) = pypdf.PdfReader(path := export(bench)).pages
    kinds = {
        font["/DescendantFonts"][0]["/Subtype"]
        for font in (f.get_object() for f in sheet["/Resources"]["/Font"].values())
    }
    assert kinds == {"/CIDFontType0", "/CIDFontType2"}
    assert not sheet.images and (bench.work / path).stat().st_size < 60_000


def test_outlined_text_has_no_fonts(bench):
    bench.new().run(words())
    path = export(bench, outline_text=True)
    assert "/Font" not in pypdf.PdfReader(path).pages[0]["/Resources"]
    assert mismatch(on_white(bench.pixels(width=400)), by_pdfium(path, zoom=2)) < 0.001


def test_blurred_words_cannot_be_copied_out(bench):
    bench.new().run(words(), on("gaussian_blur", "t", radius=12))
    assert not pdfium_text(export(bench)).strip()


HIDING = {
    "cover": [("place_image", {"path": "two.jpg", "x": 0, "y": 0, "width": 90, "height": 200, "focus": "left"})],
    "page edge": [("place_image", {"path": "two.jpg", "x": 110, "y": 0, "width": 200, "height": 200})],
    "frame": [
        ("add_frame", {"name": "f", "direction": "free", "clip": True, "x": 0, "y": 0, "width": 90, "height": 200}),
        ("place_image", {"path": "two.jpg", "parent": "f", "x": 0, "y": 0, "width": 200, "height": 200}),
    ],
    "mask": [
        ("place_image", {"name": "a", "path": "two.jpg", "x": 0, "y": 0, "width": 200, "height": 200}),
        on("add_gradient_mask", toward="right", start=0.2, end=0.3),
    ],
}


@pytest.mark.parametrize("name", HIDING)
def test_hidden_pixels_and_exif_stay_out(bench, name):
    picture, exif = Image.new("RGB", (200, 200), "blue"), Image.Exif()
    picture.paste("red", (100, 0, 200, 200))
    exif[0x010E] = "a private remark"
    picture.save(bench.work / "two.jpg", exif=exif, quality=95)
    bench.new().run(*HIDING[name])
    data = (bench.work / export(bench)).read_bytes()
    pictures = [np.asarray(one.image.convert("RGB"), int) for one in pypdf.PdfReader(io.BytesIO(data)).pages[0].images]
    assert b"private remark" not in data and any((one[..., 2] - one[..., 0] > 200).any() for one in pictures)
    assert not any((one[..., 0] - one[..., 2] > 100).any() for one in pictures)


def test_a_photo_is_cut_down_to_print_resolution_and_written_once(bench):
    noise = random.Random(1).randbytes(1200 * 1200 * 3)
    Image.frombytes("RGB", (1200, 1200), noise).save(bench.work / "big.jpg")
    bench.new("2in", "2in").add_page()
    for number in (1, 2):
        bench.place_image(path="big.jpg", x=number * 9, y=0, width="1in", height="1in", page=number)
    first, second = (sheet.images[0] for sheet in pypdf.PdfReader(export(bench)).pages)
    assert first.image.size == (300, 300)
    assert first.indirect_reference == second.indirect_reference


def test_a_page_past_200_inches_keeps_its_size(bench):
    bench.new("300in", "10in")
    (sheet,) = pypdf.PdfReader(export(bench)).pages
    assert sheet.mediabox.width <= 14_400 and sheet.mediabox.width * sheet.user_unit == pytest.approx(300 * 72)


@pytest.mark.parametrize("tracking", [-0.01, -0.03, -0.06])
def test_tightly_tracked_words_copy_out_apart(bench, tracking):
    fonts, words = (
        ("Inter", "Fraunces", "Playfair Display", "Anton", "DM Serif Display", "Poppins"),
        "Stay a way To Tea",
    )
    bench.new(600, 600)
    for at, font in enumerate(fonts):
        bench.add_text(text=words, font=font, size=48, weight=700, letter_spacing=tracking, y=90 * at)
    for options in ([], ["-raw"]):
        assert run("pdftotext", *options, export(bench), "-").decode().split() == words.split() * len(fonts)


@pytest.mark.parametrize("color", ["#000080", "#00008080"])
def test_turned_stripes_have_no_hairlines_between_their_tiles(bench, color):
    bench.new().run(shape(), on("set_pattern_fill", pattern="stripes", size=30, angle=25, color=color))
    preview, shown = (np.asarray(one) for one in (on_white(bench.pixels(width=400)), by_pdfium(export(bench), zoom=2)))
    inside = cv2.erode(np.uint8(preview[..., 0] < preview.min() + 3), np.ones((7, 7), np.uint8)) > 0
    assert inside.sum() > 10_000
    assert np.ptp(shown[inside][:, 0]) < 6


@pytest.mark.parametrize("change", [on("set_blend_mode", mode="vivid-light"), on("add_backdrop_blur", radius=8)])
def test_a_layer_that_needs_a_translucent_backdrop_does_not_show_it_twice(bench, change):
    bench.new(background="#0000ff50").run(shape("add_ellipse", fill="#30c0e060"), change)
    pixels = bench.pixels(width=400)
    assert mismatch(on_white(pixels), by_pdfium(export(bench), zoom=2)) == 0
    bench.open_document(path=export(bench, "out.svg"), brief="A test")
    reopened = bench.pixels(width=400)
    assert mismatch(on_white(pixels), on_white(reopened)) == 0
    assert reopened[170, 57, 3] == pixels[170, 57, 3] == 0x50  # just outside its edge
