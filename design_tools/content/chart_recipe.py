"""What a chart is made from."""

from typing import Literal

import msgspec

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
