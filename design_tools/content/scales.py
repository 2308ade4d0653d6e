"""A chart's numbers: axis ticks, and how values are read and written."""

import math
import re

from design_tools.errors import DesignError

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


def written(values: list[float], template: str, short: bool = False) -> list[str]:
    """With the same decimals throughout, in place of the template's `{}`. `short` allows k, M and B."""
    largest = max(map(abs, values), default=0)
    prefix, _, suffix = template.partition("{}")
    sizes = ((1e12, 1e12, "T"), (1e9, 1e9, "B"), (1e6, 1e6, "M"), (1e4, 1e3, "k")) if short and not suffix else ()
    divisor, letter = next(((size, letter) for start, size, letter in sizes if largest >= start), (1, ""))
    scaled = [value / divisor for value in values]
    most = 9 if short else max(2, 2 - math.floor(math.log10(largest or 1)))
    digits = next((n for n in range(most) if all(math.isclose(round(v, n), v, abs_tol=1e-12) for v in scaled)), most)
    return [
        f"{'−' * (value < 0)}{prefix}{abs(value):,.{digits if value else 0}f}{letter * bool(value)}{suffix}"
        for value in scaled
    ]


def read_number(cell: str) -> float | None:
    """A table's cell, with any currency sign, percent sign or thousands commas. None if it is blank."""
    if cell.strip() in ("", "-", "–", "—"):
        return None
    found = re.fullmatch(
        r"([-+]?)[$€£¥₹]?((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)[%$€£]?", re.sub(r"\s", "", cell).replace("−", "-")
    )
    if not found or (value := float(found[2].replace(",", ""))) > MAX_VALUE:
        raise DesignError(f"{cell[:30]!r} is not a number to chart; write it like 1,250.5")
    return -value if found[1] == "-" else value
