"""A chart's numbers: axis ticks, and how values are written."""

import math

from design_tools.content.chart_recipe import DecimalMark

MAX_VALUE = 1e15


def ticks(low: float, high: float, most: int) -> list[float]:
    """Round numbers that span the range in at most `most` steps. Whole ends never get fractional ticks."""
    if high - low <= max(1e-9, abs(high) * 1e-9):
        low, high = min(low, 0), max(high, 0) if abs(high) > 1e-9 else 1
    whole = float(low).is_integer() and float(high).is_integer()
    power = math.floor(math.log10((high - low) / most))
    for step in (size * 10.0 ** (power + up) for up in range(3) for size in (1, 2, 2.5, 5)):
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        if last - first <= most and (step.is_integer() or not whole):
            break
    return [float(f"{count * step:.12g}") for count in range(first, last + 1)]


def written(values: list[float], template: str, decimal: DecimalMark = ".", short: bool = False) -> list[str]:
    """With the same decimals throughout, in place of the template's `{}`. `short` allows k, M and B."""
    largest = max(map(abs, values), default=0)
    prefix, _, suffix = template.partition("{}")
    sizes = ((1e12, 1e12, "T"), (1e9, 1e9, "B"), (1e6, 1e6, "M"), (1e4, 1e3, "k")) if short and not suffix else ()
    divisor, letter = next(((size, letter) for start, size, letter in sizes if largest >= start), (1, ""))
    scaled = [value / divisor for value in values]
    most = 9 if short else max(2, 2 - math.floor(math.log10(largest or 1)))
    digits = next((n for n in range(most) if all(math.isclose(round(v, n), v, abs_tol=1e-12) for v in scaled)), most)
    marks = str.maketrans(".,", ",." if decimal == "," else ".,")
    figures = [f"{abs(value):,.{digits if value else 0}f}".translate(marks) for value in scaled]
    return [
        f"{'−' * (value < 0)}{prefix}{figure}{letter * bool(value)}{suffix}"
        for value, figure in zip(scaled, figures, strict=True)
    ]
