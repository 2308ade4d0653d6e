"""CSS lengths."""

import re
from typing import Literal

from design_tools.document.geometry import Sides
from design_tools.document.node import Node
from design_tools.errors import DesignError
from design_tools.limits import MAX_LENGTH

CSS_DPI = 96.0
PER_INCH = {"in": 1.0, "cm": 2.54, "mm": 25.4, "pt": 72.0, "pc": 6.0}
LENGTH = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*(px|in|cm|mm|pt|pc|em|%)?\s*", re.IGNORECASE)


class Percent(Node, frozen=True, kw_only=True, tag=True):
    """A share of the parent's box, which lasts when the parent is resized."""

    value: float


Offset = float | Percent
Extent = float | Percent | Literal["fill"] | None  # None hugs the content


def split_length(value: object) -> tuple[float, str]:
    found = LENGTH.fullmatch(str(value)[:50]) if isinstance(value, str | int | float) else None
    if not found:
        raise DesignError(f"{repr(value)[:40]} is not a length; write 24, '12mm' or '9pt'")
    if abs(number := float(found[1])) > MAX_LENGTH:
        raise DesignError(f"{value} is past the limit of {MAX_LENGTH:,}")
    return number, (found[2] or "px").lower()


def parse_length(value: object, dpi: float = CSS_DPI) -> float:
    number, unit = split_length(value)
    if unit in ("%", "em"):
        raise DesignError(f"{value!r} must be in px, mm, cm, in or pt here")
    return number if unit == "px" else number * dpi / PER_INCH[unit]


def parse_offset(value: object, dpi: float = CSS_DPI) -> Offset:
    number, unit = split_length(value)
    return Percent(value=number) if unit == "%" else parse_length(value, dpi)


def parse_sides(value: object, dpi: float = CSS_DPI) -> Sides:
    """CSS shorthand: one to four lengths."""
    parts = value.split() if isinstance(value, str) else value if isinstance(value, list | tuple) else [value]
    if not 1 <= len(parts) <= 4:
        raise DesignError("give one to four lengths, as in CSS: '12 24'")
    lengths = [parse_length(part, dpi) for part in parts]
    if min(lengths) < 0:
        raise DesignError("cannot be negative")
    top, right, bottom, left = [*lengths, lengths[1]] if len(lengths) == 3 else (lengths * 4)[:4]
    return top, right, bottom, left


def resolve(offset: Offset, whole: float) -> float:
    return offset.value * whole / 100 if isinstance(offset, Percent) else offset


def is_physical(value: object) -> bool:
    return split_length(value)[1] in PER_INCH
