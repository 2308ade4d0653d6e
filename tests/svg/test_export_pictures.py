"""What SVG, PPTX and PDF share: the size of their pictures, and lettering as it was previewed."""

import io

import numpy as np
import pptx
import pypdf
import pytest
from PIL import Image
from skimage import data as photos

from design_tools.document.adjustments import Invert
from design_tools.document.geometry import IDENTITY, Box
from design_tools.document.layers import Image as ImageLayer
from design_tools.document.layers import Shape
from design_tools.document.node import Asset
from design_tools.document.paint import Picture
from design_tools.layout.placed import Placed
from design_tools.render.fineness import fineness
from tests.svg.test_export import exported, pictures_in
from tests.svg.viewers import in_resvg, share_unlike


def slide_shapes(bench):
    return list(pptx.Presentation(bench.export(path="deck.pptx")["path"]).slides[0].shapes)


def embedded(bench, kind):
    if kind == "svg":
        return pictures_in(exported(bench)[0])
    if kind == "pptx":
        return [Image.open(io.BytesIO(shape.image.blob)) for shape in slide_shapes(bench)]
    page = pypdf.PdfReader(bench.export(path="out.pdf", profile="print")["path"]).pages[0]
    return [picture.image for picture in page.images]


@pytest.mark.parametrize("kind", ["svg", "pptx", "pdf"])
@pytest.mark.parametrize("how", ["itself", "by a layer", "enlarged"])
def test_an_adjusted_photo_keeps_its_own_pixels(bench, kind, how):
    Image.fromarray(photos.coffee()).resize((150, 100)).save(bench.work / "photo.jpg")
    place = {"x": 10.3, "y": 7.7, "width": 255, "height": 170} if how == "enlarged" else {"x": 0, "y": 0, "width": 150}
    bench.new(*((300, 200) if how == "enlarged" else (150, 100))).place_image(path="photo.jpg", name="photo", **place)
    if how == "by a layer":
        bench.add_adjustment_layer(name="grade")
    bench.adjust_vibrance(layer="grade" if how == "by a layer" else "photo", vibrance=40)
    assert {picture.size for picture in embedded(bench, kind)} == {(150, 100)}
    if kind == "svg":
        assert share_unlike(in_resvg(exported(bench)[0]), bench.pixels()) < 0.002


def test_a_large_photo_is_not_cut_and_a_large_drawing_is():
    box = Box(0, 0, 10_000, 6_000)
    picture = Picture(asset=Asset(digest="0" * 64), width=10_000, height=6_000)
    photo, panel = (
        Placed(layer, box, IDENTITY) for layer in (ImageLayer(picture=picture, filters=(Invert(),)), Shape())
    )
    assert fineness((photo,), box, 3.125) == fineness((photo, panel), box, 3.125) == 1
    assert fineness((panel,), box, 3.125) ** 2 * box.area == pytest.approx(40e6)
    assert fineness((photo,), box, 0.5) == 0.5


@pytest.mark.parametrize(("font", "is_live"), [("Inter", False), ("Anton", True)])
def test_hollow_letters_show_no_overlapping_contours(bench, font, is_live):
    bench.new(300, 150).add_text(name="it", text="A H", x=10, y=0, size=120, font=font, weight=400)
    bench.run(
        ("set_fill", {"layer": "it", "fill": "none"}), ("set_stroke", {"layer": "it", "color": "red", "width": 3})
    )
    markup = exported(bench)[0]
    assert ("<text" in markup) == is_live
    if not is_live:
        assert share_unlike(in_resvg(markup), bench.pixels()) == 0


def test_a_deck_has_no_text_under_what_is_clipped_to_it(bench):
    bench.new(200, 100).add_rectangle(name="paint", x=0, y=0, width=200, height=100, fill="red")
    bench.add_text(name="it", text="Jazz", x=10, y=10, size=70, weight=800)
    bench.clip_to_shape(layer="paint", shape="it")
    (shape,) = slide_shapes(bench)
    pixels = np.asarray(Image.open(io.BytesIO(shape.image.blob)))
    assert np.unique(pixels[pixels[..., 3] > 128][:, :3], axis=0).tolist() == [[255, 0, 0]]
    assert pixels[..., 3].min() == 0


def test_the_reply_names_the_fonts_that_an_editor_needs(bench):
    bench.new().add_text(text="Blue", font="Poppins")
    bench.add_page()
    bench.add_text(text="Hour", font="Lora", page=2)
    assert bench.export(path="a.svg")["fonts"] == bench.export(path="a.pptx")["fonts"] == ["Lora", "Poppins"]
    assert bench.export_all(folder="all", formats=["svg"])["fonts"] == ["Lora", "Poppins"]
    assert "fonts" not in bench.export(path="b.svg", outline_text=True)
