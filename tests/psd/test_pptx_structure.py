"""An exported deck is made of PowerPoint's own parts, so it can be edited there."""

import io
import zipfile

import openpyxl
import pytest
from pptx.enum.chart import XL_CHART_TYPE

from tests.psd.decks import POINTS, ROWS, meeting
from tests.psd.test_pptx import PIXEL, deck, shapes_of


def test_titles_lists_and_numbers_fill_the_placeholders_of_their_masters_layout(bench):
    result = deck(meeting(bench))
    first, second = result.slides
    (layout,) = result.slide_layouts
    assert (layout.name, [shape.name for shape in layout.shapes if not shape.is_placeholder]) == ("banded", ["band"])
    assert "band" not in shapes_of(first)
    assert [slide.shapes.title.text for slide in result.slides] == ["Agenda", "Harvest"]
    assert {one.placeholder_format.idx for one in first.placeholders} == {
        one.placeholder_format.idx for one in layout.placeholders
    }
    points = shapes_of(first)["points"]
    assert points.is_placeholder and points.text == POINTS
    assert points.element.xpath(".//a:buAutoNum/@startAt") == ["3"] * 3
    number = shapes_of(second)["page number"]
    assert (number.text, number.element.xpath(".//a:fld[@type='slidenum']/a:t/text()")) == ("2 of 2", ["2"])
    assert second.notes_slide.notes_text_frame.text == "Thank the growers.\nThen <pause>."


def test_the_kit_is_the_theme_and_slides_follow_it(bench):
    result = deck(meeting(bench))
    theme = zipfile.ZipFile(bench.work / "deck.pptx").read("ppt/theme/theme1.xml").decode()
    assert '<a:accent1><a:srgbClr val="D9482B"/>' in theme and '<a:dk1><a:srgbClr val="14304A"/>' in theme
    layout = shapes_of(result.slide_layouts[0])
    assert layout["band"].element.xpath(".//a:schemeClr/@val") == ["accent1"]
    assert layout["title"].element.xpath(".//a:defRPr/a:latin/@typeface") == ["+mj-lt"]
    assert not result.slides[1].shapes.title.element.xpath(".//a:rPr/* | .//a:rPr/@sz")


def test_tables_and_charts_are_native_and_their_words_stay_text(bench):
    shapes = shapes_of(deck(meeting(bench)).slides[1])
    table, chart = shapes["table"].table, shapes["chart"].chart
    assert [[cell.text for cell in row.cells] for row in table.rows] == ROWS
    assert sum(column.width for column in table.columns) == pytest.approx(280 * PIXEL, abs=2)
    assert chart.chart_type == XL_CHART_TYPE.COLUMN_CLUSTERED
    assert [series.values for series in chart.series] == [(12, None, 7.5), (14, 9, 8)]
    sheet = openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob), data_only=True).active
    assert list(sheet.values)[:2] == [(None, "=2025", "2026"), ("=1+1", 12, 14)]


def test_a_turned_table_stays_shapes_and_a_drop_cap_keeps_its_lines(bench):
    bench.new(600, 400).run(
        ("add_table", {"rows": ROWS, "x": 300, "y": 100, "width": 200, "rotation": 10}),
        ("add_text", {"name": "story", "text": POINTS, "width": 200, "size": 16, "x": 10, "y": 10}),
        ("set_drop_cap", {"layer": "story"}),
    )
    shapes = deck(bench).slides[0].shapes
    assert not any(getattr(shape, "has_table", False) for shape in shapes)
    assert next(shape.text for shape in shapes if shape.name == "story") == "W"
