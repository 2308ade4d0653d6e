"""A chart, drawn afresh from its data, so that `edit_chart` can change it."""

import math
import re

from msgspec.structs import replace

from design_tools.content.chart_recipe import MAX_SERIES, MAX_VALUES, Chart, ChartKind, Series
from design_tools.content.charts import drawn_chart
from design_tools.content.look import Look
from design_tools.content.scales import MAX_VALUE
from design_tools.document.color import WHITE, Color, mixed
from design_tools.document.geometry import Box
from design_tools.document.layers import Frame, Layer, Text
from design_tools.document.type_styles import ParagraphStyle
from design_tools.errors import DesignError
from design_tools.formats.pptx.terms import ACCENTS
from design_tools.formats.pptx_import.paints import color_in, ground_of
from design_tools.formats.pptx_import.parts import Element, first, is_on, number, setting
from design_tools.formats.pptx_import.scope import Scope
from design_tools.formats.pptx_import.text import Inherited, scheme_color, style_of
from design_tools.limits import within
from design_tools.text.typeset import typeset

KINDS: dict[str, ChartKind] = {"bar": "column", "line": "line", "area": "area", "pie": "pie", "doughnut": "donut"}
USUAL_SIZE, SMALLEST = 16, 6  # pixels


def points_in(holder: Element | None) -> list[str]:
    """The values that were saved with the chart. Of several levels of labels, the innermost."""
    count = int(number([first([holder], ".//ptCount")], "val"))
    within(count, MAX_VALUES, "values")
    listed = first([holder], ".//lvl", ".//pt/..")
    saved = {int(one.get("idx")): one.findtext("v", "") for one in (() if listed is None else listed.iterfind("pt"))}
    return [saved.get(at, "") for at in range(count)]


def value_of(text: str, scale: float) -> float | None:
    value = float(text) * scale if re.fullmatch(r"-?\d*\.?\d+([eE][-+]?\d+)?", text) else math.inf
    return round(value, 10) if abs(value) <= MAX_VALUE else None


def recipe_of(scope: Scope, plots: list[Element], series: list[Element]) -> Chart:
    kinds = [KINDS.get(re.sub("(3D)?Chart$", "", plot.tag)) for plot in plots]
    if not (kinds and (kind := kinds[0]) and all(kinds)):
        raise DesignError(f"{' with '.join(plot.tag for plot in plots) or 'its kind'} is not one of ours")
    grouping = setting([plots[0].find("grouping")], "val")
    if len(plots) > 1 or "3D" in plots[0].tag or grouping == "percentStacked":
        scope.lose("a combined, 3-D or 100% chart is a plain one of its first kind")
    code = setting([first([*series[:1], plots[0].getparent()], "dLbls/numFmt", "valAx/numFmt")], "formatCode")
    before, after = (re.sub(r'["\\]|_.|\*.', "", part) for part in affixes(code))
    scale = 100 if "%" in re.sub('"[^"]*"', "", code) else 1
    shows_values = is_on([first([*series[:1], plots[0]], "dLbls/showVal")], "val")
    shows_shares = is_on([first([*series[:1], plots[0]], "dLbls/showPercent")], "val")
    if kind in ("pie", "donut") and len(series) > 1:
        scope.lose("a round chart keeps only its first series")
        series = series[:1]
    columns = [points_in(one.find("val")) for one in series]
    if not (count := max(map(len, columns), default=0)) or not any(map(any, columns)):
        raise DesignError("it has no values")
    labels = labels_in(first(series, "cat"))
    is_share = shows_shares and not shows_values and kind in ("pie", "donut")
    chart = Chart(
        type="bar" if setting([plots[0].find("barDir")], "val") == "bar" else kind,
        labels=[labels[at] if at < len(labels) else str(at + 1) for at in range(count)],
        series=[
            Series(
                [value_of(text, 1 if is_share else scale) for text in column + [""] * (count - len(column))],
                one.findtext("tx//v", ""),
            )
            for one, column in zip(series, columns, strict=True)
        ],
        stacked=grouping in ("stacked", "percentStacked"),
        format="{}" if is_share else f"{before}{{}}{after}",
        show_values=None if is_share else shows_values,
    )
    if chart.type == "bar" and setting([plots[0].find("../catAx/scaling/orientation")], "val") != "maxMin":
        chart.labels.reverse()  # ours run downwards
        for one in chart.series:
            one.values.reverse()
    within(len(chart.keys), MAX_SERIES, "series or slices")
    within(count * len(series), MAX_VALUES, "values")
    return chart


def affixes(code: str) -> tuple[str, str]:
    """What a number format puts before and after its digits."""
    code = re.sub(r"\[\$([^-\]]*)[^\]]*\]|\[[^\]]*\]|[{}]", lambda found: found[1] or "", code.partition(";")[0])
    found = re.fullmatch(r'((?:"[^"]*"|[^"#0])*?)(?:General|[#0][#0,.]*)(.*)', code[:80])
    return (found[1], found[2]) if found else ("", "")


def labels_in(categories: Element | None) -> list[str]:
    from openpyxl.styles.numbers import is_date_format  # slow to import
    from openpyxl.utils.datetime import from_excel

    labels = points_in(categories)
    if categories is None or not is_date_format(categories.findtext(".//formatCode", "General")):
        return labels
    return [f"{from_excel(float(label)):%Y-%m-%d}" if label else "" for label in labels]


def colors_of(scope: Scope, chart: Chart, series: list[Element]) -> list[Color]:
    slices = {int(number([one.find("idx")], "val")): one for one in series[0].iterfind("dPt")}
    marks = [slices.get(at) for at in range(len(chart.labels))] if chart.is_round else series
    paths = ("spPr/ln/solidFill",) if chart.type == "line" else ("spPr/solidFill", "spPr/gradFill/gsLst/gs")
    usual = (
        mixed(scheme_color(scope, ACCENTS[at % 6]), WHITE, 0.4) if at > 5 else scheme_color(scope, ACCENTS[at])
        for at in range(len(marks))
    )
    colors = (color_in(scope, first([mark], *paths), color) for mark, color in zip(marks, usual, strict=True))
    return [replace(color, alpha=1) for color in colors]


def chart_of(scope: Scope, space: Element, name: str, box: Box) -> list[Layer]:
    """Its title, if it has one, and the chart. They lie in `box`."""
    plots = [plot for plot in space.iterfind("chart/plotArea/*") if plot.tag.endswith("Chart")]
    series = [one for plot in plots for one in plot.iterfind("ser")]
    chart = recipe_of(scope, plots, series)
    if first([space], ".//plotArea/*/title", ".//trendline", ".//errBars", ".//scaling/max", ".//logBase") is not None:
        scope.lose("a chart's axis titles, limits, trend lines and error bars are left out")
    if first([space], ".//barChart/ser/dPt/spPr", ".//lineChart/ser/dPt/spPr") is not None:
        scope.lose("a chart's single points take their series' colour")
    look = first([space], "txPr//defRPr", ".//catAx/txPr//defRPr", ".//legend/txPr//defRPr")
    style = style_of(scope, Inherited([], []), "", look)
    size, layers = style.size if setting([look], "sz") else USUAL_SIZE, list[Layer]()
    ink = style.fill if isinstance(style.fill, Color) else scheme_color(scope, "tx1")
    title = space.find("chart/title")
    words = "" if title is None else "".join(title.xpath("tx//t/text() | tx//v/text()"))
    if title is not None and (words := words or (chart.series[0].name if len(series) == 1 else "")):
        heading = replace(style, size=size * 1.2, weight=700)
        layers.append(
            Text(
                name=f"{name} title",
                text=words,
                style=heading,
                paragraph=ParagraphStyle(align="center"),
                x=box.x,
                y=box.y,
                width=box.width,
            )
        )
        tall = typeset(Text(text=words, style=heading), box.width, None, ()).height
        box = box.inset((min(tall + size * 0.7, box.height / 2), 0, 0, 0))
    ground = own if isinstance(own := ground_of(scope, box), Color) else WHITE
    frame = Frame(name=name, x=box.x, y=box.y, width=box.width, height=box.height, alt=f"{chart.type} chart")
    while True:
        try:
            dress = Look(scope.source.blank, ground, ink, ink, style.font, size, None)
            return [*layers, drawn_chart(frame, box, chart, dress, colors_of(scope, chart, series))]
        except DesignError:  # it may fit in smaller type
            if (size := size * 0.75) < SMALLEST:
                raise
