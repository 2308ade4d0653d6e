"""Optical size goes by the size as seen for new text, and by the size in pixels for stored text and SVG."""

import shutil
from pathlib import Path

import numpy as np
import pypdfium2
import pytest

from design_tools.document import tree
from design_tools.document.type_styles import TextStyle
from design_tools.text.fonts import face_for
from tests.bench import Bench
from tests.text.samples import block, ink

HEAD = {"name": "t", "text": "Hamburg", "font": "Fraunces"}


def cut(bench, name="t"):
    return dict(block(bench, name).runs[0].face.axes)["opsz"]


@pytest.mark.parametrize(
    ("page", "size", "seen"),
    [
        ({"width": 1080, "height": 1350}, 120, 30),
        ({"width": 250, "height": 250}, 40, 40),
        ({"width": "210mm", "height": "297mm"}, "24pt", 24),
        ({"width": "420mm", "height": "594mm"}, "120pt", 60),
    ],
)
def test_new_text_has_the_cut_of_its_size_as_seen(bench, page, size, seen):
    bench.new(**page).add_text(**HEAD, size=size)
    assert cut(bench) == seen
    measured = bench.measure_text(text="Hamburg", font="Fraunces", size=size)["width"]
    assert measured == pytest.approx(block(bench).width, abs=0.06)


@pytest.mark.parametrize("side", [1080, 108])
def test_drawn_text_has_it_too_whatever_its_view_box(bench, side):
    text = f'<text id="t" y="{side / 2}" font-family="Fraunces" font-size="{side / 9}">Hamburg</text>'
    bench.new(1080, 1080).draw(svg=f'<svg viewBox="0 0 {side} {side}">{text}</svg>', name="art")
    assert cut(bench) == 30
    assert bench.draw(svg=bench.read_svg(layer="t")["svg"], patch=True) and cut(bench) == 30


def test_it_follows_the_size_and_the_page_and_yields_to_an_axis(bench):
    bench.new(300, 250).add_page(name="post", size="1080x1080")
    bench.add_frame(name="card", page="post", width=900, height=500)
    bench.add_text(**HEAD, size=60, parent="card")
    bench.add_button(text="Book", name="b", font="Fraunces", size=60, page="post")
    assert (cut(bench), cut(bench, "b label")) == (15, 15)
    assert bench.format_text(layer="t", size=160) and cut(bench) == 40
    assert bench.set_font_axes(layer="t", axes={"opsz": 144}) and cut(bench) == 144


def test_another_size_of_a_design_keeps_its_cut(bench):
    bench.new(1080, 1080).add_text(**HEAD, size=160, x=80, y=80, role="headline")
    bench.adapt_to_sizes(sizes=["300x250"])
    (style,) = set(tree.parts(bench.document.pages[1], TextStyle))
    assert style.size < 100 and dict(face_for(style, ()).axes)["opsz"] == 40


def test_stored_text_keeps_its_cut_through_an_edit_beside_new_text(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "fixtures/home-1.zip", tmp_path / "home")
    bench = Bench(tmp_path)
    bench.doc = next(bench.home.glob("*.png")).stem
    bench.format_text(layer="headline", font="Fraunces", size=40)
    bench.add_text(**HEAD, size=40)
    assert cut(bench, "headline") == round(block(bench, "headline").size) > cut(bench)


def test_exports_have_the_cut_of_the_preview(bench):
    bench.new(1080, 300).add_text(**HEAD | {"font": "Bodoni Moda"}, size=60, x=20, y=20)
    shown, seen = bench.pixels(), cut(bench)
    page = pypdfium2.PdfDocument(bench.export(path="a.pdf")["path"])[0]
    printed = np.asarray(page.render(scale=1080 / page.get_width()).to_pil())
    assert seen == 28 and ink(printed) == pytest.approx(ink(shown), abs=1)
    bench.open_document(path=bench.export(path="a.svg")["path"], brief="Edit this")
    assert cut(bench) == seen


@pytest.mark.parametrize("font", ["Fraunces", "Inter", "DM Sans"])
def test_a_pdf_comes_back_in_its_cut(bench, font):
    bench.new(1080, 1080).add_text(**HEAD | {"font": font}, size=100, weight=600)
    bench.open_document(path=bench.export(path="a.pdf")["path"], brief="Edit this")
    (style,) = set(tree.parts(bench.document.pages[0], TextStyle))
    assert (style.weight, dict(style.axes)) == (600, {"opsz": pytest.approx(25, abs=1)})


@pytest.mark.parametrize(
    ("attributes", "expected"),  # as Chromium sets them
    [
        ('font-size="90"', 90),
        ('font-size="15" transform="scale(6)"', 90),
        ('font-size="90" style="font-optical-sizing:none"', 11),
        ('font-size="90" font-optical-sizing="none"', 90),
        ('font-size="90" style="font-optical-sizing:none;font-variation-settings:\'opsz\' 30"', 30),
    ],
)
def test_text_from_an_svg_has_the_cut_that_a_browser_gives_it(bench, attributes, expected):
    text = f'<text id="t" y="100" font-family="Bodoni Moda" {attributes}>Hamburg</text>'
    (bench.work / "a.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="1080" height="1080">{text}</svg>'
    )
    bench.open_document(path="a.svg", brief="Edit this")
    assert cut(bench) == expected
