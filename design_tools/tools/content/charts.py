"""Adding and changing charts."""

import re
from typing import Annotated, Any, NotRequired, Unpack

from msgspec.structs import replace
from pydantic import Field
from typing_extensions import TypedDict

from design_tools.content.chart_recipe import MAX_SERIES, Chart, ChartKind, DecimalMark, checked_chart
from design_tools.content.chart_tables import from_table
from design_tools.content.charts import drawing_box, drawn_chart, series_colors
from design_tools.content.frames import made_from, put_back, sized, with_fonts
from design_tools.content.look import look_at
from design_tools.content.scales import MAX_VALUE
from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.color import Color
from design_tools.document.document import Document
from design_tools.document.layers import Frame, Text
from design_tools.layout.pages import on_page
from design_tools.registry import tool
from design_tools.tools.arguments import ColorArg, LayerRef, record
from design_tools.tools.content.content import ContentOptions, reserve
from design_tools.tools.content.table_sources import FileSource, file_rows

Label = Annotated[str, Field(max_length=200)]
Value = Annotated[float, Field(ge=-MAX_VALUE, le=MAX_VALUE)]


@record
class SeriesArg(TypedDict):
    name: NotRequired[Label]
    values: list[Value | None]


class ChartData(FileSource, total=False):
    labels: list[Label]
    series: list[SeriesArg]
    colors: Annotated[list[ColorArg], Field(max_length=MAX_SERIES)]
    stacked: bool
    format: Annotated[str, Field(max_length=40)]
    show_values: bool
    decimal: DecimalMark
    header: bool


class ChartOptions(ChartData, ContentOptions, total=False):
    pass


def chart_of(ctx: Context, recipe: dict[str, Any], data: ChartData) -> Chart:
    with file_rows(ctx, data) as rows:
        if rows:
            recipe = recipe | from_table(rows, data.get("decimal"), data.get("header"), ctx.note)
    recipe = recipe | {key: value for key, value in data.items() if key in Chart.__struct_fields__}
    return checked_chart(recipe)


@tool(
    {"kind": "column", "labels": ["Q1", "Q2"], "series": [{"name": "Sales", "values": [12, 19]}], "width": 300},
    words="graph plot data visualisation infographic statistics, bar pie line donut, visualise numbers, doughnut, "
    "share, trend, percentages",
)
def add_chart(ctx: Context, doc: Document, kind: ChartKind = "column", **options: Unpack[ChartOptions]) -> Document:
    """Add a chart of shapes and text, with axes and legend, from `labels` and `series`, or `csv` text or a file.

    `format` wraps numbers: '${}m'. `decimal` is the mark that they are read and written with.
    """
    chart = chart_of(ctx, {"type": kind}, options)
    doc, frame, look = reserve(doc, Frame(name="chart", alt=f"{kind} chart"), options)
    doc, frame, width = sized(doc, frame, look.size * 32)
    if "size" not in options:
        look = look._replace(size=max(look.size * 0.85, 12 if doc.medium == "screen" else 0))
    if frame.height is None:
        rows = len(chart.labels) * (1 if chart.stacked else len(chart.series)) * 1.6 + len(chart.labels) * 0.7 + 4
        frame = replace(frame, height=look.size * rows if kind == "bar" else max(width * 0.6, look.size * 12))
    doc = put_back(doc, frame)
    box = drawing_box(frame, on_page(doc, tree.find(doc, frame.id)).placed.box)
    return put_back(doc, drawn_chart(frame, box, chart, with_fonts(ctx, look), options.get("colors", [])))


@tool(
    {"layer": "chart", "kind": "line", "series": [{"values": [14, 23]}]},
    after=[("add_chart", {"labels": ["Q1", "Q2"], "series": [{"values": [12, 19]}]})],
    words="update graph data redraw",
)
def edit_chart(
    ctx: Context, doc: Document, layer: LayerRef, *, kind: ChartKind | None = None, **data: Unpack[ChartData]
) -> Document:
    """Redraw a chart for its present size with new data or as another kind. Its colours and type are kept."""
    found, frame, recipe = made_from(doc, layer, "chart")
    chart, here = chart_of(ctx, recipe | {"type": kind or recipe["type"]}, data), on_page(doc, found)
    look = look_at(put_back(doc, replace(frame, children=())), found.page.id, here.bounds)
    if label := next(
        (c.style for c in frame.children if isinstance(c, Text) and re.search(r" (label|legend) \d+$", c.name)), None
    ):
        look = look._replace(
            size=label.size,
            font=label.font,
            ink=label.fill if isinstance(label.fill, Color) else look.ink,
            optical_scale=label.optical_scale,
        )
    colors = data.get("colors") or series_colors(frame)
    return put_back(doc, drawn_chart(frame, drawing_box(frame, here.placed.box), chart, look, colors))
