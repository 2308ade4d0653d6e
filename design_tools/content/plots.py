"""Charts with axes: columns, bars, lines and areas."""

import math
from typing import NamedTuple

import skia

from design_tools.content.chart_recipe import Chart
from design_tools.content.drawing import Drawing
from design_tools.content.scales import ticks, written
from design_tools.document.color import Color
from design_tools.document.geometry import Box, Matrix
from design_tools.document.paint import Stroke
from design_tools.errors import DesignError
from design_tools.vector.contours import path_of, polygon
from design_tools.vector.outlines import transformed


class Span(NamedTuple):
    series: int
    category: int
    value: float
    start: float  # where it begins on the value axis: 0, unless it is stacked

    @property
    def end(self) -> float:
        return self.start + self.value

    @property
    def name(self) -> str:
        return f"{self.series + 1}.{self.category + 1}"


def spans_of(chart: Chart) -> list[Span]:
    spans, heights = [], dict[tuple[int, bool], float]()
    for number, series in enumerate(chart.series):
        for category, value in enumerate(series.values):
            if value is not None:
                spans.append(Span(number, category, value, heights.get((category, value < 0), 0)))
                heights[category, value < 0] = spans[-1].end if chart.stacked else 0
    return spans


class Plot:
    """A chart with axes. `across` runs along the categories and `up` along the values, whichever way it lies."""

    def __init__(self, sheet: Drawing, chart: Chart, colors: list[Color]) -> None:
        self.sheet, self.chart, self.colors, self.spans = sheet, chart, colors, spans_of(chart)
        self.lying, self.has_bars, em = chart.type == "bar", chart.type in ("bar", "column"), sheet.em
        top = sheet.legend(chart.keys, colors) if len(chart.series) > 1 else 0
        low, high = min(span.end for span in self.spans), max(span.end for span in self.spans)
        if chart.type != "line" or 0 < low < high / 2:  # only a line may leave out zero
            low, high = min(low, 0), max(high, 0)
        room = sheet.box.width / em / 6.5 if self.lying else (sheet.box.height - top) / em / 2.8
        self.ticks = ticks(low, high, min(6, max(2, int(room))))
        # Values on every mark say all that an axis would. A stack shows only its total, so it keeps the axis.
        self.has_scale = not chart.show_values or (chart.stacked and len(chart.series) > 1)
        self.ticks = self.ticks if self.has_scale or low == high else [low, high]
        self.tick_labels = written(self.ticks, chart.format, chart.decimal, short=True)
        self.values = written([span.value for span in self.spans], chart.format, chart.decimal)
        self.widest = max(sheet.width_of(words, sheet.strong) for words in set(self.values))
        tick_width = max(map(sheet.width_of, self.tick_labels)) * self.has_scale
        if self.lying:
            wrapped = (sheet.look.measured(label, sheet.plain, sheet.box.width * 0.35) for label in chart.labels)
            left = max(block.width for block in wrapped) + em * 0.8
            self.area = sheet.box.inset((top, tick_width / 2 + em * 0.1, em * 1.7 * self.has_scale, left))
        else:
            self.area = sheet.box.inset((top + em * 0.6, 0, 0, tick_width + em * 0.7 * self.has_scale))
        self.require_room()
        if not self.lying:
            self.area = self.area.inset((0, 0, self.label_columns(), 0))
        self.labelled = self.has_room_for_values() if chart.show_values is None else chart.show_values
        self.leave_room_for_values(low, high)
        self.require_room()

    def require_room(self) -> None:
        rows = len(self.chart.labels) * 1.2 if self.lying else 2
        if self.area.width < 3 * self.sheet.em or self.area.height < rows * self.sheet.em:
            raise DesignError("the chart has no room inside its labels; make it larger, or give a smaller text size")

    @property
    def slot(self) -> float:
        return (self.area.height if self.lying else self.area.width) / len(self.chart.labels)

    @property
    def thickness(self) -> float:
        """Of one bar with the gap beside it."""
        side_by_side = 1 if self.chart.stacked else len(self.chart.series)
        return min(self.slot * (0.66 if side_by_side == 1 else 0.78) / side_by_side, self.sheet.em * 5)

    def across(self, category: float) -> float:
        return (self.area.y if self.lying else self.area.x) + (category + 0.5) * self.slot

    def up(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        start, length = self.axis
        return start + share * length

    def has_room_for_values(self) -> bool:
        if not self.has_bars:
            return len(self.chart.series) == 1 and len(self.spans) <= 12 and self.widest < self.slot * 0.8
        pitch = self.slot if self.chart.stacked or len(self.chart.series) == 1 else self.thickness
        return self.sheet.em * 1.2 <= pitch if self.lying else self.widest <= pitch * 0.96

    def leave_room_for_values(self, low: float, high: float) -> None:
        """The value axis stops short of the plot's edge where a label beyond the longest bar needs the room."""
        length = self.area.width if self.lying else self.area.height
        needed = (self.widest + self.sheet.em * 0.5 if self.lying else self.sheet.em * 1.5) * self.labelled
        per_unit = max(0, length - 2 * needed) / (self.ticks[-1] - self.ticks[0])
        hangs_below = low < 0 if self.has_bars else self.chart.type == "line"
        after = max(0, needed - (self.ticks[-1] - high) * per_unit) if high >= 0 or not self.has_bars else 0
        before = max(0, needed - (low - self.ticks[0]) * per_unit) if hangs_below else 0
        length = max(1, length - before - after)
        self.axis = (self.area.x + before, length) if self.lying else (self.area.bottom - before, -length)

    def label_columns(self) -> float:
        """Labels under the plot: wrapped, or else slanted or thinned out. Returns the height that they take."""
        sheet, labels, em = self.sheet, self.chart.labels, self.sheet.em
        longest_word = max(sheet.width_of("\n".join(label.split())) for label in labels)
        widest, width = max(map(sheet.width_of, labels)), self.slot - em * 0.3
        if longest_word <= width and (tall := max(sheet.height_of(label, width) for label in labels)) < 4 * em:
            for n, label in enumerate(labels):
                y = sheet.box.bottom - tall + sheet.height_of(label, width) / 2
                sheet.text(f"label {n + 1}", label, sheet.plain, self.across(n), y, "center", width)
            return tall + em * 0.5
        # Dates and numbers can be told from their neighbours, but a bar with a name must keep it.
        if self.has_bars and not all(any(map(str.isdigit, label)) for label in labels):
            length = max(longest_word, min(widest, self.area.height * 0.35))
            if length > self.area.height * 0.55 or max(sheet.height_of(label, length) for label in labels) > self.slot:
                raise DesignError("the labels do not fit under the columns; use kind 'bar', or a wider chart")
            for n, label in enumerate(labels):
                x, y = self.across(n) + length / 2, sheet.box.bottom - length / 2
                sheet.text(f"label {n + 1}", label, sheet.plain, x, y, "right", length, rotation=-90)
            return length + em * 0.5
        for n in range(0, len(labels), math.ceil((widest + em) / self.slot)):
            if widest / 2 <= self.across(n) <= sheet.box.right - widest / 2:
                sheet.text(
                    f"label {n + 1}", labels[n], sheet.plain, self.across(n), sheet.box.bottom - em * 0.6, "center"
                )
        return em * 1.7

    def draw(self) -> None:
        """The marks come first, for the grid to make way for their values; it is then put behind them."""
        sheet, labels = self.sheet, len(self.sheet.layers)
        sheet.lettered.clear()
        (self.draw_bars if self.has_bars else self.draw_lines)()
        marks, sheet.layers = sheet.layers[labels:], sheet.layers[:labels]
        self.draw_axes([box.grown(sheet.em * 0.15) for box in sheet.lettered])
        sheet.layers += marks

    def grid_line(self, at: float, values: list[Box]) -> skia.Path:
        area, *boxes = (Box(b.y, b.x, b.height, b.width) if self.lying else b for b in (self.area, *values))
        path, pen = skia.Path(), area.x
        for box in (*sorted(box for box in boxes if box.y < at < box.bottom), Box(area.right, at, 0, 0)):
            if box.x > pen:
                path.moveTo(pen, at).lineTo(box.x, at)
            pen = max(pen, box.right)
        return transformed(path, Matrix(0, 1, 1, 0)) if self.lying else path

    def draw_axes(self, values: list[Box]) -> None:
        sheet, area, em = self.sheet, self.area, self.sheet.em
        faint, firm = (Stroke(paint=sheet.look.faded(share), width=sheet.look.hairline) for share in (0.14, 0.55))
        if not self.has_scale and self.ticks[0] <= 0 <= self.ticks[-1]:
            sheet.path("baseline", self.grid_line(self.up(0), values), stroke=firm)
        for n, (tick, words) in enumerate(zip(self.ticks, self.tick_labels, strict=True) if self.has_scale else (), 1):
            at, pen = self.up(tick), faint if tick else firm
            if self.lying:
                sheet.text(f"tick {n}", words, sheet.quiet, at, area.bottom + em * 1.1, "center")
            else:
                sheet.text(f"tick {n}", words, sheet.quiet, area.x - em * 0.6, at, "right")
            sheet.path(f"grid {n}", self.grid_line(at, values), stroke=pen)
        for n, label in enumerate(self.chart.labels if self.lying else ()):
            width = area.x - em * 0.6
            sheet.text(f"label {n + 1}", label, sheet.plain, width, self.across(n), "right", width)

    def draw_bars(self) -> None:
        sheet, chart, em = self.sheet, self.chart, self.sheet.em
        thick, outermost = self.thickness * 0.92, {(span.category, span.value < 0): span for span in self.spans}
        totals = dict(
            zip(
                outermost.values(),
                written([s.end for s in outermost.values()], chart.format, chart.decimal),
                strict=True,
            )
        )
        for span, words in zip(self.spans, self.values, strict=True):
            middle = self.across(span.category)
            middle += 0 if chart.stacked else (span.series - (len(chart.series) - 1) / 2) * self.thickness
            start, end = self.up(span.start), self.up(span.end)
            box = Box(min(start, end), middle - thick / 2, abs(end - start), thick)
            is_outer = not chart.stacked or span in totals
            corner = min(em * 0.22, thick / 4) * is_outer
            tip, foot = (corner, 0) if span.value >= 0 else (0, corner)
            radius = (foot, tip, tip, foot) if self.lying else (tip, tip, foot, foot)
            box = box if self.lying else Box(box.y, box.x, box.height, box.width)
            sheet.block(f"bar {span.name}", box, self.colors[span.series], radius=radius)
            if self.labelled and is_outer:
                name, words, sign = (
                    f"value {span.name}",
                    totals[span] if chart.stacked else words,
                    math.copysign(1, span.value),
                )
                if self.lying:
                    sheet.text(
                        name, words, sheet.strong, end + sign * em * 0.35, middle, "left" if sign > 0 else "right"
                    )
                else:
                    sheet.text(name, words, sheet.strong, middle, end - sign * em * 0.85, "center")

    def draw_lines(self) -> None:
        sheet, em, runs = self.sheet, self.sheet.em, list[list[Span]]()
        for span in self.spans:  # a missing value breaks the line
            continues = runs and runs[-1][-1][:2] == (span.series, span.category - 1)
            runs[-1:] = [[*runs[-1], span]] if continues else [*runs[-1:], [span]]
        for run in runs if self.chart.type == "area" else ():
            floor = [complex(self.across(span.category), self.up(span.start)) for span in reversed(run)]
            area = path_of([polygon([*map(self.point, run), *floor])])
            strength = 0.7 if self.chart.stacked else 0.18
            sheet.path(f"area {run[0].name}", area, fill=self.colors[run[0].series], opacity=strength)
        for run in runs:
            color = self.colors[run[0].series]
            stroke = Stroke(paint=color, width=em * 0.18, cap="round", join="round")
            if len(run) > 1:
                sheet.path(f"line {run[0].name}", path_of([polygon(map(self.point, run), False)]), stroke=stroke)
            for span in run if len(run) == 1 or (self.slot > 2 * em and not self.chart.stacked) else ():
                at = self.point(span)
                sheet.block(f"dot {span.name}", Box(at.real, at.imag, 0, 0).grown(em * 0.26), color, form="ellipse")
        ends = {span[:2]: span.end for span in self.spans}
        for span, words in zip(self.spans, self.values, strict=True) if self.labelled else ():
            beside = [ends.get((span.series, span.category + step), span.end) for step in (-1, 1)]
            at, in_dip = self.point(span), span.end < min(beside) and self.chart.type == "line"
            sheet.text(
                f"value {span.name}", words, sheet.strong, at.real, at.imag + em * (1.1 if in_dip else -1.1), "center"
            )

    def point(self, span: Span) -> complex:
        return complex(self.across(span.category), self.up(span.end))
