"""Exported decks as python-pptx reads them and LibreOffice draws them."""

import io
import zipfile

import numpy as np
import pptx
from PIL import Image
from pptx.enum.shapes import MSO_SHAPE, MSO_SHAPE_TYPE
from skimage import data as photos

from tests.psd.viewers import share_wrong, slides_of

PIXEL = 9525  # English metric units, at 96 to the inch
COPY = "Live jazz by the river, every Friday until late. Bring a friend and a blanket."


def deck(bench):
    return pptx.Presentation(bench.export(path="deck.pptx", overwrite=True)["path"])


def shapes_of(slide):
    return {shape.name: shape for shape in slide.shapes}


def at(name, x, y, width=None, height=None, **rest):
    return {"name": name, "x": x, "y": y, **rest} | {k: v for k, v in (("width", width), ("height", height)) if v}


def gallery(bench):
    Image.fromarray(photos.coffee()).save(bench.work / "photo.jpg")
    bench.new(600, 400, background="#f4efe6").run(
        ("add_rectangle", at("card", 20, 20, 150, 100, fill="linear-gradient(70deg, red, gold 70%)", radius=16)),
        ("add_drop_shadow", {"layer": "card", "dx": 6, "dy": 8, "blur": 4}),
        ("add_ellipse", at("ring", 200, 20, 100, 100, fill="white")),
        ("set_stroke", {"layer": "ring", "color": "navy", "width": 10, "align": "inside"}),
        ("add_star", at("star", 330, 20, 100, 100, fill="teal", rotation=20)),
        ("add_rectangle", at("sweep", 460, 20, 110, 100, fill="conic-gradient(red, blue, red)")),
        ("place_image", at("photo", 20, 150, 160, 200, path="photo.jpg", rotation=-6)),
        ("add_frame", at("window", 220, 150, 160, 200, fill="white", radius=30, clip=True)),
        ("add_ellipse", at("sun", 70, -30, 140, 140, fill="orange", parent="window")),
        ("add_rectangle", at("tint", 120, 280, 200, 90, fill="cyan")),
        ("set_blend_mode", {"layer": "tint", "mode": "multiply"}),
        ("add_rectangle", at("glow", 420, 160, 150, 90, fill="radial-gradient(circle, white, purple)")),
        ("add_rectangle", at("veil", 420, 270, 150, 90, fill="green", opacity=0.4)),
        ("add_page", {"name": "words"}),
        ("add_text", at("left", 20, 20, 260, page="words", text=COPY, size=22, line_height=1.5, font="Poppins")),
        ("format_span", {"layer": "left", "match": "Friday", "weight": 700, "color": "crimson"}),
        ("add_text", at("centre", 320, 20, 260, page="words", text=COPY, size=22, align="center", font="Poppins")),
        (
            "add_text",
            at(
                "right",
                320,
                200,
                260,
                page="words",
                text="Blue\n\nHour",
                size=48,
                line_height=1,
                align="right",
                font="Poppins",
            ),
        ),
        ("add_text", at("turned", 40, 260, page="words", text="Pier Four", size=40, rotation=-15, font="Poppins")),
    )
    return bench


def test_libreoffice_shows_what_the_preview_shows(bench):
    reply = gallery(bench).export(path="deck.pptx")
    assert reply["notes"][0].endswith("fill of 'sweep', 'tint'")
    shapes, words = slides_of(bench.work / "deck.pptx", 600, ["Poppins"])
    assert share_wrong(shapes, bench.pixels(page=1)) < 0.02
    assert share_wrong(words, bench.pixels(page=2), blur=3) < 0.01


def test_shapes_text_and_groups_are_native(bench):
    gallery(bench).set_alt_text(layer="photo", text="An <espresso>")
    first, second = map(shapes_of, deck(bench).slides)
    assert first["card"].auto_shape_type == MSO_SHAPE.ROUNDED_RECTANGLE
    assert (first["card"].left, first["card"].width) == (20 * PIXEL, 150 * PIXEL)
    assert first["card"].fill.gradient_stops[0].color.rgb == (255, 0, 0)
    assert first["card"].element.xpath(".//a:outerShdw/@dist") == [str(10 * PIXEL)]
    assert (first["star"].shape_type, first["star"].rotation) == (MSO_SHAPE_TYPE.FREEFORM, 20)
    assert [shape.name for shape in first["window"].shapes] == ["window fill", "sun"]
    assert first["photo"].element.xpath(".//p:cNvPr/@descr") == ["An <espresso>"]
    (paragraph,) = second["left"].text_frame.paragraphs
    assert paragraph.text == COPY
    bold = [(run.text, run.font.name, run.font.size.pt) for run in paragraph.runs if run.font.bold]
    assert bold == [("Friday", "Poppins", 16.5)]


def test_cropped_and_off_slide_pixels_are_left_out(bench):
    photo = Image.new("RGB", (300, 100), "red")
    photo.paste("blue", (96, 0, 160, 100))
    photo.save(bench.work / "photo.png")
    bench.new(100, 100).place_image(name="photo", path="photo.png", x=50, y=0, width=100, height=100)
    stored = Image.open(io.BytesIO(shapes_of(deck(bench).slides[0])["photo"].image.blob))
    assert stored.size == (50, 100) and np.asarray(stored)[..., 0].max() == 0


def test_markup_and_control_characters_stay_text(bench):
    words = '</a:t><a:fld/> & "=1+1" ]]>'
    bench.new(900, 99).add_text(name="<b>", text=f"{words}\x01\x1b", size=20)
    assert shapes_of(deck(bench).slides[0])["<b>"].text_frame.text == words
    with zipfile.ZipFile(bench.work / "deck.pptx") as parts:
        assert b"Canny" not in parts.read("docProps/core.xml")  # the template's author


def test_every_page_is_a_slide_of_a_size_that_powerpoint_opens(bench):
    bench.new(20, 10).add_page(name="tall", size="10x90")
    assert "'tall'" in bench.export(path="deck.pptx")["notes"][0]
    result = deck(bench)
    assert (len(result.slides), result.slide_width.inches, result.slide_height.inches) == (2, 2, 1)
