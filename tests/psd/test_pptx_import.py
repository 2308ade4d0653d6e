"""Opening decks: our own, and ones made from Office's template."""

import io
import json
import zipfile

import pptx
import pytest
from lxml import etree
from PIL import Image
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import MSO_SHAPE
from pptx.oxml.ns import nsdecls, qn

from tests.psd.decks import POINTS, ROWS, SERIES, meeting
from tests.psd.test_pptx import PIXEL, deck, shapes_of
from tests.psd.viewers import share_wrong


def px(*lengths):
    return [length * PIXEL for length in lengths]


def office(layout=6):
    file = pptx.Presentation()
    return file, file.slides.add_slide(file.slide_layouts[layout])


def opened(bench, file):
    file.save(bench.work / "in.pptx")
    return bench.open_document(path="in.pptx", brief="Restyle it")


def test_our_deck_survives_a_round_trip(bench):
    before = meeting(bench).pixels(page=1)
    bench.set_speaker_notes(page=1, skipped=True)
    assert "flattened" not in opened(bench, deck(bench))
    assert share_wrong(Image.fromarray(before.astype("uint8")), bench.pixels(page=1)) < 0.002
    points = bench.layer("points")
    assert (points.text, points.paragraph.marker, points.role) == (POINTS, "3.", "body")
    assert json.loads(bench.layer("table").recipe)["rows"] == ROWS
    chart = json.loads(bench.layer("chart").recipe)
    assert (chart["series"], chart["format"]) == (SERIES, "${}m")
    assert bench.set_speaker_notes(page=2)["speaker_notes"] == "Thank the growers.\nThen <pause>."
    first, second = deck(bench).slides
    assert (first.slide_layout.name, first.element.get("show"), second.shapes.title.text) == ("banded", "0", "Harvest")
    assert shapes_of(second)["table"].has_table and shapes_of(second)["chart"].has_chart
    assert shapes_of(second)["page number"].element.xpath(".//a:fld/a:t/text()") == ["2"]


def test_placeholders_inherit_from_layout_master_and_theme_and_go_back_so(bench):
    file, slide = office(1)
    slide.shapes.title.text, slide.placeholders[1].text = "Plan", "One\nDeeper"
    slide.placeholders[1].text_frame.paragraphs[1].level = 1
    slide.placeholders[1].text_frame.paragraphs[1].runs[0].hyperlink.address = "https://example.com/?a&b"
    opened(bench, file)
    title, body = bench.layer("Title 1"), bench.layer("Content Placeholder 2")
    assert (title.style.font, title.paragraph.align, title.role) == ("Calibri", "center", "headline")
    assert title.style.size == pytest.approx(44 * 4 / 3, abs=0.01) and title.x == pytest.approx(48 + 9.6)
    assert (body.paragraph.marker, body.spans[-1].style.paragraph.marker) == ("•", "–")
    result = deck(bench)
    assert [one.name for one in result.slide_layouts] == [one.name for one in file.slide_layouts]
    assert len(result.slide_layouts.get_by_name("Two Content").placeholders) == 3
    _, deeper = shapes_of(result.slides[0])[body.name].text_frame.paragraphs
    assert (deeper.level, deeper.runs[0].hyperlink.address) == (1, "https://example.com/?a&b")
    assert b'<a:latin typeface="Calibri"' in zipfile.ZipFile(bench.work / "deck.pptx").read("ppt/theme/theme1.xml")


def test_groups_stretch_their_shapes_and_theme_colours_are_swatches(bench):
    file, slide = office()
    group = slide.shapes.add_group_shape()
    card = group.shapes.add_shape(MSO_SHAPE.ROUNDED_RECTANGLE, *px(10, 10, 100, 50))
    card.name, card.text = "card", "Go"
    card.fill.solid()
    card.fill.fore_color.theme_color = MSO_THEME_COLOR.ACCENT_2
    group.left, group.top, group.width, group.height = px(200, 100, 200, 100)
    Image.new("RGB", (40, 20), "red").save(picture := io.BytesIO(), "png")
    photo = slide.shapes.add_picture(picture, *px(0, 300, 80, 80))
    photo.name, photo.crop_left = "photo", 0.5
    opened(bench, file)
    assert bench.box("card shape") == pytest.approx((200, 100, 200, 100))
    assert (bench.layer("card shape").fill.hex, bench.layer("card text").style.size) == ("#c0504d", 24)
    assert bench.layer("photo").crop == (0.5, 0, 0.5, 1)
    bench.define_swatch(name="accent2", color="#008000")
    assert tuple(bench.pixels()[150, 380]) == (0, 128, 0, 255)
    (again,) = deck(bench).slides[0].shapes[0].shapes
    assert (again.text, again.fill.fore_color.theme_color) == ("Go", MSO_THEME_COLOR.ACCENT_2)


def test_merged_cells_and_chart_data_can_be_edited_and_handed_back(bench):
    file, slide = office()
    frame = slide.shapes.add_table(3, 2, *px(10, 10, 300, 150))
    frame.name, frame.table.cell(1, 0).text = "table", "Both"
    frame.table.cell(1, 0).merge(frame.table.cell(2, 0))
    data = CategoryChartData()
    data.categories = ["a", "b"]
    data.add_series("Sales", [1, 2])
    slide.shapes.add_chart(XL_CHART_TYPE.LINE, *px(400, 10, 400, 300), data).name = "chart"
    opened(bench, file)
    assert bench.box("table r2c1 cell") == pytest.approx((10, 60, 150, 100))
    assert bench.layer("table r1c1 header").fill.hex == "#4f81bd"
    bench.edit_chart(layer="chart", series=[{"name": "Sales", "values": [5, 6]}])
    shapes = shapes_of(deck(bench).slides[0])
    merged = shapes["table"].table.cell(1, 0)
    assert (merged.text, merged.span_height, shapes["chart"].chart.series[0].values) == ("Both", 2, (5, 6))
    bench.edit_table(layer="table", cells=[{"row": 1, "column": 2, "text": "New"}])
    assert bench.layer("table r1c2").text == "New"


def test_what_cannot_be_kept_is_named(bench):
    file, slide = office()
    slide.shapes.add_shape(MSO_SHAPE.CLOUD, *px(0, 0, 90, 90)).name = "weather"
    data = XyChartData()
    data.add_series("Points").add_data_point(1, 2)
    slide.shapes.add_chart(XL_CHART_TYPE.XY_SCATTER, *px(100, 0, 300, 300), data).name = "dots"
    etree.SubElement(etree.SubElement(slide.element, qn("p:transition")), qn("p:fade"))
    assert opened(bench, file)["flattened"] == [
        "transitions are left out: slide 1",
        "a chart is left out (scatterChart is not one of ours): slide 1/dots",
        "the shape cloud is a rectangle: slide 1/weather",
    ]


def test_sections_picture_bullets_and_the_colours_of_single_points_are_named_too(bench):
    file, slide = office(1)
    slide.placeholders[1].text = "Point"
    etree.SubElement(slide.placeholders[1].text_frame.paragraphs[0]._p.get_or_add_pPr(), qn("a:buBlip"))
    etree.SubElement(etree.SubElement(etree.SubElement(file.element, qn("p:extLst")), qn("p:ext")), "section")
    (data := CategoryChartData()).categories = ["A", "B"]
    data.add_series("One", (1, 2))
    chart = slide.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *px(100, 0, 300, 300), data).chart
    chart.series[0].points[1].format.fill.solid()
    assert [loss.partition(":")[0] for loss in opened(bench, file)["flattened"]] == [
        "picture bullets are left out",
        "sections are left out",
        "a chart's single points take their series' colour",
    ]


def test_a_layouts_picture_fill_is_found_through_the_layout_and_keeps_its_duotone(bench):
    file, slide = office(5)
    slide.shapes.title.text = "Plan"
    Image.new("RGB", (4, 4), "white").save(picture := io.BytesIO(), "png")
    _, key = slide.slide_layout.part.get_or_add_image_part(picture)
    tones = '<a:duotone><a:prstClr val="black"/><a:srgbClr val="FF8000"/></a:duotone>'
    fill = f'<a:blipFill {nsdecls("a", "r")}><a:blip r:embed="{key}">{tones}</a:blip></a:blipFill>'
    slide.slide_layout.placeholders[0].element.spPr.append(etree.fromstring(fill))
    assert "flattened" not in opened(bench, file)
    assert tuple(bench.pixels()[60, 80]) == (255, 128, 0, 255)


def zipped(parts):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def test_bad_files_are_refused_clearly(bench):
    file, slide = office(0)
    slide.shapes.title.text = "Plan"
    file.save(whole := io.BytesIO())
    parts = {name: zipfile.ZipFile(whole).read(name) for name in zipfile.ZipFile(whole).namelist()}
    for data, why in (
        (whole.getvalue()[:2000], "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "password"),
        (zipped({"notes.txt": "hello"}), "no presentation"),
        (zipped(parts | {"ppt/slides/slide1.xml": "<p:sld"}), "damaged"),
        (zipped({name: part for name, part in parts.items() if name != "ppt/slides/slide1.xml"}), "slide or a layout"),
        (zipped(parts | {"padding": bytes(40_000_000)}), "too many unpacked bytes"),
    ):
        (bench.work / "bad.pptx").write_bytes(data)
        assert why in bench.refusal("open_document", path="bad.pptx", brief="Open it")
