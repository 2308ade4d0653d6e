"""What a chart is made from."""

from typing import Any, Literal

import msgspec

from design_tools.errors import DesignError
from design_tools.limits import within

ChartKind = Literal["column", "bar", "line", "area", "pie", "donut"]
DecimalMark = Literal[".", ","]
MAX_SERIES, MAX_VALUES = 12, 2_000


class Series(msgspec.Struct):
    values: list[float | None]
    name: str = ""


class Chart(msgspec.Struct, tag_field="kind", tag="chart"):
    type: ChartKind
    labels: list[str]
    series: list[Series]
    stacked: bool = False
    format: str = "{}"
    show_values: bool | None = None
    decimal: DecimalMark = "."

    @property
    def is_round(self) -> bool:
        return self.type in ("pie", "donut")

    @property
    def keys(self) -> list[str]:
        """What the colours stand for."""
        return self.labels if self.is_round else [s.name or f"Series {n}" for n, s in enumerate(self.series, 1)]


def checked_chart(recipe: dict[str, Any]) -> Chart:
    if not (recipe.get("labels") and any(v is not None for one in recipe.get("series", ()) for v in one["values"])):
        raise DesignError("a chart needs labels and series, or a table of a label column and value columns")
    chart = msgspec.convert(recipe, Chart)
    if any(len(one.values) != len(chart.labels) for one in chart.series):
        raise DesignError(f"each series needs {len(chart.labels)} values, one for each label; null leaves a gap")
    if chart.format.count("{}") != 1:
        raise DesignError("format: write {} where the number goes, as in '${}' or '{}%'")
    within(len(chart.keys), MAX_SERIES, "slices" if chart.is_round else "series")
    within(len(chart.series) * len(chart.labels), MAX_VALUES, "values")
    return chart
