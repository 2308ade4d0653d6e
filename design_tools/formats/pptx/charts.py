"""Charts as PowerPoint's own, each with a workbook of its data."""

import copy
import io
import re
from typing import Any

import msgspec
from openpyxl import Workbook
from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import XL_CHART_TYPE, XL_LEGEND_POSITION, XL_MARKER_STYLE, XL_TICK_LABEL_POSITION, XL_TICK_MARK
from pptx.oxml.ns import qn
from pptx.util import Emu

from design_tools.content.chart_recipe import Chart
from design_tools.content.charts import series_colors
from design_tools.document.color import Color, legible_on
from design_tools.document.geometry import Matrix
from design_tools.document.layers import Frame, Shape, Text
from design_tools.formats.exporting import legal
from design_tools.formats.pptx.drawing import Element, Slide, color_of, graphic_frame, tag
from design_tools.formats.pptx.runs import Pen
from design_tools.formats.pptx.terms import PER_POINT
from design_tools.layout.placed import Placed
from design_tools.text.fonts import face_for

KINDS = {  # side by side, and stacked
    "column": ("COLUMN_CLUSTERED", "COLUMN_STACKED"),
    "bar": ("BAR_CLUSTERED", "BAR_STACKED"),
    "line": ("LINE_MARKERS", "LINE_MARKERS_STACKED"),
    "area": ("AREA", "AREA_STACKED"),
    "pie": ("PIE", "PIE"),
    "donut": ("DOUGHNUT", "DOUGHNUT"),
}


class Data(CategoryChartData):
    @property
    def xlsx_blob(self) -> bytes:
        """python-pptx's own would make a formula of a label that starts with '='."""
        data: Any = self
        book = Workbook()
        sheet = book.worksheets[0]
        sheet.title = "Sheet1"
        sheet.append([None, *(series.name for series in data)])
        for row in zip((one.label for one in data.categories), *(series.values for series in data), strict=True):
            sheet.append(row)
        for cell in (*sheet[1][1:], *sheet["A"][1:]):
            cell.data_type = "s"
        book.save(output := io.BytesIO())
        return output.getvalue()


def number_format(chart: Chart, is_axis: bool = False) -> str:
    values = [value for series in chart.series for value in series.values if value is not None]
    places = max((len(f"{value:.4f}".rstrip("0").partition(".")[2]) for value in values), default=0)
    before, after = (f'"{part}"' if part else "" for part in legal(chart.format).replace('"', "”").split("{}"))
    if is_axis and max(map(abs, values), default=0) < 1_000:  # its steps may be finer or rounder than the values
        return f"{before}General{after}"
    return f"{before}#,##0{'.' * bool(places)}{'0' * places}{after}"


def paint(fill: Any, color: Color) -> None:
    fill.solid()
    fill.fore_color.rgb = RGBColor(*color.rgb)  # type: ignore[no-untyped-call]


def chart_of(slide: Slide, placed: Placed, matrix: Matrix) -> Element | None:
    frame = placed.layer
    assert isinstance(frame, Frame)
    recipe = msgspec.json.decode(frame.recipe, type=Chart)
    label = next((one for one in parts_named(frame, "label|legend") if isinstance(one, Text)), None)
    if not label or not hasattr(slide.part, "add_chart_part"):  # a layout cannot hold one
        return None
    data: Any = Data()  # type: ignore[no-untyped-call]
    data.categories = [legal(words) or " " for words in recipe.labels]
    for number, series in enumerate(recipe.series, 1):
        data.add_series(legal(series.name) or f"Series {number}", series.values)
    key = slide.part.add_chart_part(XL_CHART_TYPE[KINDS[recipe.type][recipe.stacked]], data)
    chart, style = slide.part.related_part(key).chart, label.style
    chart.has_title, chart.has_legend = False, recipe.is_round or len(recipe.series) > 1
    chart.font.size = Emu(min(max(round(style.size * matrix.scale), PER_POINT), 400 * PER_POINT))
    pen = Pen(slide, placed.box, matrix.scale / PER_POINT)
    chart.font._element[:] = pen.look(style, face_for(style, slide.job.doc.fonts), style.size)
    if chart.has_legend:
        chart.legend.position = XL_LEGEND_POSITION.RIGHT if recipe.is_round else XL_LEGEND_POSITION.TOP
        chart.legend.include_in_layout = False
    dress_series(chart.plots[0], recipe, frame, round(style.size * matrix.scale))
    if not recipe.is_round:
        dress_axes(chart, recipe, frame)
    link = tag("c:chart")
    link.set(qn("r:id"), key)
    return graphic_frame(slide.label(frame), placed.box, matrix, "chart", link)


def parts_named(frame: Frame, kinds: str) -> list[Any]:
    return [layer for layer in frame.children if re.search(rf" ({kinds})( [\d.]+)?$", layer.name)]


def dress_series(plot: Any, recipe: Chart, frame: Frame, em: int) -> None:
    marks = plot.series[0].points if recipe.is_round else plot.series
    plot.vary_by_categories = recipe.is_round
    for mark, color in zip(marks, series_colors(frame), strict=False):
        if recipe.type == "line":
            mark.smooth, mark.format.line.width = False, Emu(round(em * 0.18))
            mark.marker.style = XL_MARKER_STYLE.CIRCLE if parts_named(frame, "dot") else XL_MARKER_STYLE.NONE
            for fill in (mark.format.line.fill, mark.marker.format.fill, mark.marker.format.line.fill):
                paint(fill, color)
            continue
        paint(mark.format.fill, color)
        if recipe.type == "area":
            mark._element.find(f".//{qn('a:srgbClr')}").append(tag("a:alpha", val=70_000 if recipe.stacked else 30_000))
    if recipe.type in ("bar", "column"):
        plot.gap_width = 50
    for unwanted in plot._element.findall(qn("c:dLbls")):
        plot._element.remove(unwanted)
    if any(getattr(value, "text", "") for value in parts_named(frame, "value")):
        is_share = recipe.is_round and recipe.format == "{}" and not recipe.show_values
        for labels in (series.data_labels for series in plot.series):
            labels.show_value, labels.show_percentage = not is_share, is_share
            labels.number_format = "0%" if is_share else number_format(recipe)
            if recipe.type in ("pie", "line"):
                labels.position = 2 if recipe.type == "pie" else 0  # outside the end, and above
            if recipe.type == "donut":
                ink_on_slices(labels._element, series_colors(frame))


def ink_on_slices(labels: Element, colors: list[Color]) -> None:
    """A doughnut's labels lie on its slices, so each needs a colour that reads there."""
    shared = list(labels)
    for number, color in enumerate(colors):
        look = tag("a:p", tag("a:pPr", tag("a:defRPr", tag("a:solidFill", color_of(legible_on(color))))))
        formats, shown = shared[:1], [one for one in shared[1:] if one.tag != qn("c:showLeaderLines")]
        own = *copy.deepcopy(formats), tag("c:txPr", tag("a:bodyPr"), look), *copy.deepcopy(shown)
        labels.insert(number, tag("c:dLbl", tag("c:idx", val=number), *own))


def dress_axes(chart: Any, recipe: Chart, frame: Frame) -> None:
    values, categories = chart.value_axis, chart.category_axis
    values.visible = values.has_major_gridlines = bool(parts_named(frame, "tick"))
    values.tick_labels.number_format = number_format(recipe, is_axis=True)
    if recipe.type == "bar":  # whose categories run downwards
        values.tick_label_position = XL_TICK_LABEL_POSITION.HIGH
    values.major_tick_mark = categories.major_tick_mark = XL_TICK_MARK.NONE
    values.format.line.fill.background()
    categories.reverse_order, categories.tick_label_position = recipe.type == "bar", XL_TICK_LABEL_POSITION.LOW
    lines = (one.stroke for one in parts_named(frame, "grid|baseline") if isinstance(one, Shape) and one.stroke)
    if inks := [line.paint for line in lines if isinstance(line.paint, Color)]:
        paint(categories.format.line.fill, inks[0])
        if values.has_major_gridlines:
            paint(values.major_gridlines.format.line.fill, inks[-1])
