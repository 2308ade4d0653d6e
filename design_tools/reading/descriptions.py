"""What is said in place of a picture, a chart or a code."""

import re

import msgspec

from design_tools.content.chart_recipe import Chart, Series
from design_tools.document.layers import Layer, recipe_of
from design_tools.document.memo import memoized

MOST_VALUES_TOLD = 40
STOCK_ALT = re.compile(r"[a-z]+ chart")  # what add_chart writes, which edit_chart may since have made untrue


@memoized
def description_of(layer: Layer) -> str:
    """Its alt text. A chart or a code that has none of its own tells what it holds."""
    alt, recipe = layer.alt.strip(), recipe_of(layer)
    match recipe.get("kind"):
        case "chart" if not alt or STOCK_ALT.fullmatch(alt):
            return told(msgspec.convert(recipe, Chart))
        case "qr" | "barcode" as kind if not alt:
            return f"{'QR code' if kind == 'qr' else 'Barcode'}: {recipe['data']}"
    return alt


def told(chart: Chart) -> str:
    is_long = len(chart.labels) * len(chart.series) > MOST_VALUES_TOLD

    def values(series: Series) -> str:
        known = [(label, v) for label, v in zip(chart.labels, series.values, strict=False) if v is not None]
        if not (is_long and known):
            return "; ".join(point(*one) for one in known)
        low, high = (pick(known, key=lambda one: one[1]) for pick in (min, max))
        return f"from {point(*known[0])} to {point(*known[-1])}; lowest {point(*low)}; highest {point(*high)}"

    def point(label: str, value: float) -> str:
        return f"{label}: {chart.format.replace('{}', f'{value:.12g}'.replace('.', chart.decimal))}"

    sentences = (f"{one.name}, {values(one)}." if one.name else f"{values(one)}." for one in chart.series)
    return " ".join([f"{chart.type.title()} chart.", *sentences])
