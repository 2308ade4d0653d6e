import base64
import io

import numpy as np
import pytest
from lxml import etree
from PIL import Image

from design_tools.document.layers import Text, descendants
from tests.svg.viewers import in_chromium, in_resvg, share_unlike

BOX = {"name": "it", "x": 40, "y": 50, "width": 120, "height": 90}
CARD = ("add_rectangle", BOX | {"fill": "#17324d", "radius": 12})
WORDS = ("add_text", {"name": "it", "text": "Blue Hour", "x": 10, "y": 60, "size": 36, "font": "Poppins"})
TURN = ("rotate_layer", {"layer": "it", "angle": 25})
SHADOW = ("add_drop_shadow", {"layer": "it", "dx": 10, "dy": 8, "blur": 4, "color": "#c00"})
UNDER = ("add_ellipse", {"name": "under", "x": 0, "y": 0, "width": 130, "height": 130, "fill": "gold"})
CLIP = ("clip_to_shape", {"layer": "under", "shape": "it"})
VECTOR = {
    "linear": [("add_rectangle", BOX | {"fill": "linear-gradient(35deg, red, #00f8)"})],
    "radial": [("add_ellipse", BOX | {"fill": "radial-gradient(at 30% 30%, white, navy)"})],
    "inside stroke": [CARD, ("set_stroke", {"layer": "it", "color": "red", "width": 9, "align": "inside"})],
    "outside stroke": [CARD, ("set_stroke", {"layer": "it", "color": "red", "width": 9, "align": "outside"})],
    "turned shadow": [CARD, TURN, SHADOW],
    "blur": [CARD, ("gaussian_blur", {"layer": "it", "radius": 5})],
    "multiply": [UNDER, CARD, ("set_blend_mode", {"layer": "it", "mode": "multiply"})],
    "text": [WORDS, SHADOW],
    "clipped to a gradient": [UNDER, ("add_ellipse", BOX | {"fill": "linear-gradient(red, blue)"}), CLIP],
    "clipped to a stroke": [UNDER, CARD, ("set_stroke", {"layer": "it", "color": "red", "width": 9}), TURN, CLIP],
    "clipped to a shadowed card": [UNDER, CARD, SHADOW, CLIP],
    "clipped to text": [UNDER, WORDS, CLIP],
}
PIXELS = {
    "clipped to a fade": [UNDER, ("add_ellipse", BOX | {"fill": "linear-gradient(red, #00f0)"}), CLIP],
    "conic": [("add_ellipse", BOX | {"fill": "conic-gradient(red, blue, red)"})],
    "subtract": [UNDER, CARD, ("set_blend_mode", {"layer": "it", "mode": "subtract"})],
    "outline": [WORDS, ("add_outline", {"layer": "it", "width": 4, "paint": "gold"})],
}


def exported(bench, **arguments):
    reply = bench.export(path="out.svg", overwrite=True, **arguments)
    return (bench.work / "out.svg").read_text(encoding="utf-8"), reply.get("notes", [])


def pictures_in(markup):
    links = etree.fromstring(markup.encode()).xpath("//*[local-name()='image']/@*[local-name()='href']")
    return [Image.open(io.BytesIO(base64.b64decode(link.partition(",")[2]))) for link in links]


@pytest.mark.parametrize("case", [*VECTOR, *PIXELS])
def test_resvg_shows_the_preview_and_only_the_inexpressible_is_pixels(bench, case):
    bench.new().run(*(VECTOR | PIXELS)[case])
    markup, notes = exported(bench)
    assert share_unlike(in_resvg(markup), bench.pixels()) < 0.005
    assert bool(pictures_in(markup)) == bool(notes) == (case in PIXELS)


def test_shapes_are_real_elements_named_as_their_layers(bench):
    bench.new().run(("add_rectangle", BOX | {"name": "1st card", "radius": 8, "fill": "red"}), UNDER)
    root = etree.fromstring(exported(bench)[0].encode())
    card, under = root[-2:]
    assert (etree.QName(card).localname, etree.QName(under).localname, under.get("id")) == ("rect", "ellipse", "under")
    assert [card.get(key) for key in ("id", "data-name", "x", "rx")] == ["layer-1st-card", "1st card", "40", "8"]


def test_a_print_page_keeps_its_physical_size(bench):
    bench.new("210mm", "297mm")
    assert 'width="210mm" height="297mm"' in exported(bench)[0]


def test_a_round_trip_keeps_names_groups_and_text(bench):
    def texts():
        return {one.name: one.text for one in descendants(bench.document.pages[0].children) if isinstance(one, Text)}

    bench.sample()
    before, pixels = texts(), bench.pixels()
    exported(bench)
    assert "flattened" not in bench.open_document(path="out.svg", brief="Again")
    assert {name: text.strip() for name, text in texts().items()} == {n: text.strip() for n, text in before.items()}
    assert [child.name for child in bench.layer("row").children] == ["date", "venue"]
    assert share_unlike(bench.pixels(), pixels) < 0.003


def test_spaced_text_comes_back_centred_and_unboxed(bench):
    bench.new(400).add_text(name="label", text="FREE ENTRY", x=50, y=50, align="center", letter_spacing="0.1em")
    box = bench.box("label")
    exported(bench)
    bench.open_document(path="out.svg", brief="Again")
    assert (bench.layer("label").paragraph.align, bench.layer("label").width) == ("center", None)
    assert bench.box("label") == pytest.approx(box, abs=0.05)


def test_markup_in_text_and_names_stays_text(bench):
    hostile = '</text><script>alert("&")</script>]]>'
    bench.new(600).add_text(name='a" onload="x', text=hostile, size=14)
    root = etree.fromstring(exported(bench)[0].encode())
    assert not root.xpath("//*[local-name()='script'] | //@onload")
    assert "".join(root[-1].itertext()) == hostile


@pytest.mark.parametrize("color", ["black", "white"])
def test_small_text_has_as_much_ink_as_its_outlines(bench, color):
    bench.new(background="none").add_text(text="Live jazz by the river", size=14, color=color)
    outlines = in_resvg(exported(bench, outline_text=True)[0])
    assert bench.pixels()[..., 3].sum() == pytest.approx(outlines[..., 3].sum(), rel=0.06)


def test_outlined_text_needs_no_font(bench):
    bench.new().run(("add_text", WORDS[1] | {"text": "Blue 🎷", "font": "Pacifico"}))
    markup, _ = exported(bench, outline_text=True)
    assert "<text" not in markup and "@font-face" not in markup
    assert share_unlike(in_resvg(markup), bench.pixels()) < 0.005


@pytest.mark.parametrize("hide", ["crop", "page edge", "frame"])
def test_hidden_pixels_are_not_embedded(bench, hide):
    pixels = np.zeros((100, 300, 3), np.uint8)
    pixels[:, :90], pixels[:, 90:210], pixels[:, 210:] = (255, 0, 0), (0, 0, 255), (255, 0, 0)
    Image.fromarray(pixels).save(bench.work / "wide.png")
    place = {"name": "photo", "path": "wide.png", "x": -100, "y": 0, "width": 300, "height": 100}
    bench.new(100 if hide == "page edge" else 400, 100)
    if hide == "frame":
        bench.add_frame(name="window", x=100, y=0, width=100, height=100, clip=True)
    bench.place_image(**place | {"crop": {"x": 0, "width": 100}, "frame": {"parent": "window"}}.get(hide, {}))
    bench.add_drop_shadow(layer="photo", blur=20)
    (picture,) = pictures_in(exported(bench)[0])
    assert np.asarray(picture)[..., 0].max() == 0 and np.asarray(picture)[..., 2].max() == 255


def test_chromium_shows_live_text_in_every_script_with_the_embedded_fonts(bench):
    lines = ["Office 🎷 fjord", "مرحبا بالعالم! 2027 Jazz.", "नमस्ते दुनिया", "สวัสดีชาวโลก", "こんにちは世界"]
    calls = [
        ("add_text", {"text": text, "x": 20, "y": 10 + 50 * row, "size": 30, "font": "Fraunces", "weight": 650})
        for row, text in enumerate(lines)
    ]
    body = {"text": "Live jazz by the river, every Friday until late. " * 3, "x": 20, "width": 300, "size": 17}
    calls += [("add_text", body | {"y": 270, "align": "justify"}), ("add_text", body | {"y": 380, "align": "center"})]
    calls += [
        ("add_text", {"text": "Spaced out", "x": 300, "y": 120, "letter_spacing": "0.1em", "case": "upper", "size": 20})
    ]
    bench.new(500, 500).run(*calls)
    markup, notes = exported(bench, width=1500)  # browsers snap baselines to pixels
    assert not notes and len(markup) < 150_000
    pair = in_chromium(bench.work / "out.svg", 1500, 1500), bench.pixels(width=1500)
    assert share_unlike(*(Image.fromarray(np.uint8(pixels)).reduce(3) for pixels in pair)) < 0.006
