"""Charts, drawn from a recipe."""

import math
import re

import msgspec
from msgspec.structs import replace

from design_tools.content.chart_recipe import Chart
from design_tools.content.drawing import Drawing
from design_tools.content.look import Look
from design_tools.content.plots import Plot
from design_tools.content.scales import written
from design_tools.document.color import Color, parse_color
from design_tools.document.geometry import Box
from design_tools.document.layers import Frame, Shape
from design_tools.errors import DesignError
from design_tools.vector import figures
from design_tools.vector.booleans import offset

COLOURED_PART = re.compile(r" (?:key|bar|line|dot) (\d+)(?:\.\d+)?$")
ON_LIGHT = "#1f5fbf #e07b1a #12917d #c23b5e #7a5bc7 #1b93c0 #b8a014 #8c5a3c #5c6b80 #d45fb0 #3f7d2c #33306b"
ON_DARK = "#6eafff #ffb054 #4fd1b5 #ff7f9b #b9a0ff #d3d96a #7fe0f5 #d9a583 #a9b6c9 #f7a8e0 #8fd477 #f2f0e6"


def palette(look: Look, given: list[Color], count: int) -> list[Color]:
    """The given colours or the accent, then swatches and stock colours. Look-alikes come last."""
    stock = [parse_color(code) for code in (ON_LIGHT if look.ground.luminance > 0.25 else ON_DARK).split()]
    colors = list(given or [look.accent])

    def is_new(color: Color) -> bool:
        return all(math.dist(color.rgb, taken.rgb) >= 80 for taken in colors)

    for swatch in filter(look.stands_out, look.doc.swatches):
        colors += [swatch] * is_new(swatch)
    colors += sorted((color for color in stock if color not in colors), key=is_new, reverse=True)
    return colors[:count]


def draw_pie(sheet: Drawing, chart: Chart, colors: list[Color]) -> None:
    values, em, box = [value or 0 for value in chart.series[0].values], sheet.em, sheet.box
    if len(chart.series) > 1 or min(values) < 0 or not (total := sum(values)):
        raise DesignError("a pie takes one series with no negative values; use a column chart for others")
    shares = [f"{share:.0%}" if share >= 0.01 or not share else "<1%" for share in (v / total for v in values)]
    numbers = shares if chart.format == "{}" and not chart.show_values else written(values, chart.format, chart.decimal)
    numbers = [""] * len(values) if chart.show_values is False else numbers
    number_width = max(sheet.width_of(number, sheet.strong) for number in numbers) + em * 1.4
    key_width = min(max(map(sheet.width_of, chart.labels)) + em * 1.25 + number_width, box.width)
    label_width = max(em, key_width - number_width - em * 1.15)
    rows = [sheet.height_of(label, label_width) + em * 0.5 for label in chart.labels]
    beside = min(box.height, box.width - key_width - 2 * em) if sum(rows) <= box.height + em * 0.5 else 0
    above = min(box.width, box.height - sum(rows) - em)
    if (side := max(beside, above)) < 3 * em:
        raise DesignError("the chart has no room beside its legend; make it larger, or give a smaller text size")
    if beside >= above:
        disc = Box((box.width - side - 2 * em - key_width) / 2, (box.height - side) / 2, side, side)
        x, y = disc.right + 2 * em, (box.height - sum(rows)) / 2
    else:
        disc, x, y = Box((box.width - side) / 2, 0, side, side), (box.width - key_width) / 2, side + em
    start = 0.0
    for n, (value, color, row) in enumerate(zip(values, colors, rows, strict=True)):
        if sweep := 360 * value / total:
            wedge = figures.arc(disc, start, sweep, 0.62 if chart.type == "donut" else 0)
            sheet.path(f"slice {n + 1}", offset(wedge, -side / 300, "miter") if sweep > 3 else wedge, fill=color)
        sheet.key(n + 1, chart.labels[n], color, x, y + row / 2, label_width)
        sheet.text(f"value {n + 1}", numbers[n], sheet.strong, x + key_width, y + row / 2, "right")
        start, y = start + sweep, y + row
    if chart.type == "donut" and numbers is not shares and numbers[0] and "%" not in chart.format:
        words = written([total], chart.format, chart.decimal)[0]
        size = min(side * 0.15, em * side * 0.46 / sheet.width_of(words, sheet.strong))
        sheet.text("total", words, replace(sheet.strong, size=size), *disc.center, "center")


def drawn_chart(frame: Frame, box: Box, chart: Chart, look: Look, given: list[Color]) -> Frame:
    sheet, colors = Drawing(frame.name, look, box.width, box.height), palette(look, given, len(chart.keys))
    if chart.is_round:
        draw_pie(sheet, chart, colors)
    else:
        Plot(sheet, chart, colors).draw()
    return replace(frame, children=tuple(sheet.layers), recipe=msgspec.json.encode(chart).decode())


def drawing_box(frame: Frame, box: Box) -> Box:
    if min(box.width, box.height) < 1:
        raise DesignError(f"{frame.name!r} has no room; give it a width and a height")
    return box


def series_colors(frame: Frame) -> list[Color]:
    colors: dict[int, Color] = {}
    for layer in frame.children:
        if isinstance(layer, Shape) and (found := COLOURED_PART.search(layer.name)):
            paint = layer.fill or (layer.stroke and layer.stroke.paint)
            if isinstance(paint, Color):
                colors.setdefault(int(found[1]), paint)
    return [colors[number] for number in sorted(colors)]
