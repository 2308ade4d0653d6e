import shutil
import subprocess

import numpy as np
import pptx
import pypdf
import pypdfium2 as pdfium
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf.generic import ContentStream, DecodedStreamObject

from design_tools.document.layers import Text, descendants
from design_tools.errors import DesignError
from tests.bench import Bench
from tests.svg.viewers import FONTS, chromium, share_unlike

COPY = "Live jazz by the river, every Friday until late, with a band of five and a long table for supper."


def opened(bench, name="in.pdf", limit=0.01):
    """Opens the file, and checks the first page against pdfium's picture of it."""
    reply = bench.open_document(path=name, brief="Edit this")
    with pdfium.PdfDocument(bench.work / name) as pdf:
        theirs = pdf[0].render(scale=2).to_pil()
    ours = bench.pixels(width=theirs.width, page=1)
    rows = min(len(ours), theirs.height)
    assert share_unlike(ours[:rows], np.asarray(theirs)[:rows]) < limit
    return reply


def layers(bench, kind):
    return [layer for layer in descendants(bench.document.pages[0].children) if layer.type == kind]


def handwritten(path, content, rotation=0):
    writer, stream = pypdf.PdfWriter(), DecodedStreamObject()
    stream.set_data(content.encode())
    page = writer.add_blank_page(150, 75)
    page.replace_contents(ContentStream(stream, writer))
    page.rotate(rotation)
    writer.write(path)
    return writer


def test_points_become_pixels_with_the_origin_at_the_top(bench):
    handwritten(bench.work / "in.pdf", "1 0 0 rg 15 15 30 45 re f")
    assert opened(bench)["size"] == [200, 100]
    assert bench.box("rectangle") == pytest.approx((20, 20, 40, 60))
    assert bench.layer("rectangle").fill.hex == "#ff0000"


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_clips_and_strokes_stay_vectors_on_a_turned_page(bench, rotation):
    content = "q 10 10 m 90 10 l 50 70 l h W n 0 0 1 rg 0 0 60 40 re f Q 4 w [6 3] 0 d 100 10 m 140 60 l S"
    handwritten(bench.work / "in.pdf", content, rotation)
    assert "flattened" not in opened(bench)
    assert len(layers(bench, "shape")) == 2


def test_our_own_pdf_comes_back_as_paragraphs_pictures_and_shapes(bench):
    bench.sample().export(path="in.pdf")
    body = bench.layer("body").text.strip()
    assert "flattened" not in opened(bench)
    texts = {layer.text: layer for layer in layers(bench, "text")}
    assert {"Blue Hour", body} <= texts.keys() and not any(layer.saved for layer in texts.values())
    assert (texts["Blue Hour"].style.font, texts["Blue Hour"].style.weight) == ("Inter", 700)
    assert len(layers(bench, "image")) == 1


def test_a_gradient_alone_is_flattened_and_a_blend_mode_is_found(bench):
    box = {"y": 20, "width": 100, "height": 100}
    bench.new().run(
        ("add_rectangle", box | {"x": 10, "fill": "linear-gradient(gold, teal)"}),
        ("add_ellipse", box | {"name": "dot", "x": 70, "fill": "#4080e0"}),
        ("set_blend_mode", {"layer": "dot", "mode": "multiply"}),
    )
    bench.export(path="in.pdf")
    assert len(opened(bench)["flattened"]) == 1
    assert layers(bench, "shape")[-1].blend == "multiply"


def test_a_press_file_keeps_its_trim_and_bleed(bench):
    bench.new("100mm", "50mm", bleed="3mm").export(path="in.pdf", profile="print", marks=True)
    bench.open_document(path="in.pdf", brief="Edit this")
    page = bench.document.pages[0]
    assert [side * 25.4 / 96 for side in (page.width, page.height, page.bleed)] == pytest.approx([100, 50, 3], abs=0.02)


PAGE = f"""<meta charset=utf-8><style>@page {{size: 120mm 120mm; margin: 10mm}}
@font-face {{font-family: Poppins; src: url('file://{next(f for f in FONTS if "Poppins-Regular" in f)}')}}</style>
<h1 style="font-family: serif; color: navy">Blue Hour</h1><p style="font: 15px/22px Poppins">{COPY}</p>
<div style="height: 60px; border-radius: 14px; background: linear-gradient(gold, teal); opacity: .6"></div>
<table border=1><tr><td>Doors</td><td>8 pm</td></tr></table>"""


@pytest.mark.parametrize("program", ["chromium", "soffice"])
def test_other_programs_pdfs_look_the_same_and_their_lines_are_regrouped(bench, program):
    (source := bench.work / "in.html").write_text(PAGE)
    if program == "chromium":
        chromium(bench.work, "--no-pdf-header-footer", f"--print-to-pdf={bench.work / 'in.pdf'}", source.as_uri())
    elif shutil.which("soffice"):
        deck = pptx.Presentation()
        slide = deck.slides.add_slide(deck.slide_layouts[0])
        slide.shapes.title.text, slide.placeholders[1].text = "Blue Hour", COPY
        slide.shapes.add_shape(pptx.enum.shapes.MSO_SHAPE.HEART, 300_000, 300_000, 1_500_000, 1_500_000)
        deck.save(source := bench.work / "in.pptx")
        profile = f"-env:UserInstallation={(bench.work / 'profile').as_uri()}"
        subprocess.run(["soffice", profile, "--convert-to", "pdf", source.name], cwd=bench.work, timeout=90, check=True)
    else:
        pytest.skip("LibreOffice is not installed")
    assert len(opened(bench).get("flattened", [])) <= 1  # the gradient
    assert {"Blue Hour", COPY} <= {" ".join(layer.text.split()) for layer in layers(bench, "text")}


def test_text_in_a_missing_font_shows_its_pixels_until_it_is_edited(bench):
    bench.new(300, 100).add_text(text="Blue Hour", font="Pacifico", size=40, x=10, y=10)
    bench.export(path="ours.pdf")
    writer = pypdf.PdfWriter(clone_from=bench.work / "ours.pdf")
    for font in writer.pages[0]["/Resources"]["/Font"].values():
        for part in (font.get_object(), *(one.get_object() for one in font.get_object().get("/DescendantFonts", ()))):
            part[pypdf.generic.NameObject("/BaseFont")] = pypdf.generic.NameObject("/Housestyle-Regular")
    writer.write(bench.work / "in.pdf")
    assert "Housestyle" in " ".join(opened(bench)["notes"])
    assert "missing" in " ".join(bench.set_text(layer="Blue Hour", text="Red Hour")["notes"])
    assert isinstance(layer := bench.layer("Blue Hour"), Text) and not layer.saved


def test_encrypted_truncated_and_foreign_files_are_refused_by_cause(bench):
    writer = handwritten(path := bench.work / "in.pdf", "0 0 9 9 re f")
    whole = path.read_bytes()
    writer.encrypt("secret", algorithm="RC4-128")
    writer.write(path)
    for data, cause in ((path.read_bytes(), "encrypted"), (whole[:-90], "cut short"), (b"hello", "not a PDF")):
        path.write_bytes(data)
        assert cause in bench.refusal("open_document", path="in.pdf", brief="Edit this")


NUMBER = st.sampled_from(["0", "1", "-3", "40", "0.00001", "99999999", "-2147483647", "75"])
OPERATORS = {
    "m": 2,
    "l": 2,
    "c": 6,
    "re": 4,
    "cm": 6,
    "w": 1,
    "rg": 3,
    "f": 0,
    "B*": 0,
    "S": 0,
    "W n": 0,
    "q": 0,
    "Q": 0,
}
STEP = st.sampled_from(list(OPERATORS)).flatmap(
    lambda name: st.lists(NUMBER, min_size=OPERATORS[name], max_size=OPERATORS[name]).map(
        lambda n: " ".join([*n, name])
    )
)


@settings(max_examples=12)
@given(st.lists(STEP, min_size=5, max_size=30))
def test_any_drawing_opens_or_is_refused(tmp_path, steps):
    bench = Bench(tmp_path)
    handwritten(bench.work / "in.pdf", " ".join([*steps, "0 0 9 9 re B"]))
    try:
        assert bench.open_document(path="in.pdf", brief="Edit this")["size"] == [200, 100]
    except DesignError as error:
        assert "\n" not in str(error)


def test_flat_cmyk_keeps_its_inks(bench):
    handwritten(bench.work / "in.pdf", "0 .8 0.95 0 k 0 0 0 1 K 9 9 30 30 re B 0 0 1 rg 60 9 30 30 re f")
    assert "notes" not in opened(bench)
    inked, screen = layers(bench, "shape")
    assert (inked.fill.cmyk, inked.stroke.paint.cmyk, screen.fill.cmyk) == ((0, 80, 95, 0), (0, 0, 0, 100), None)


def test_a_press_file_keeps_its_inks_and_says_that_spots_are_lost(bench):
    bench.new().add_text(text="Black only", color="cmyk(0,0,0,100)", font="Poppins")
    bench.add_die_line()
    bench.export(path="in.pdf", profile="print")
    assert "spot colours became sRGB" in " ".join(bench.open_document(path="in.pdf", brief="Edit this")["notes"])
    assert layers(bench, "text")[0].style.fill.cmyk == (0, 0, 0, 100)
