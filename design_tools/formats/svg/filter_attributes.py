"""A primitive's fields as SVG attributes, in both directions."""

import re
from functools import cache
from types import UnionType
from typing import Any, Literal, get_args, get_origin

from msgspec.structs import fields

from design_tools.document.color import Color
from design_tools.document.filter_graph import Numbers
from design_tools.document.geometry import Point
from design_tools.document.node import Node
from design_tools.errors import DesignError
from design_tools.formats.svg import values

PROPERTIES = ("flood_color", "lighting_color", "color_interpolation_filters")  # these have hyphens, as in CSS
NEVER_NEGATIVE = ("std_deviation", "radius", "base_frequency", "num_octaves", "order")
WANTED = {Point: "one number or two", Numbers: "a list of numbers", bool: "true or false"}
MOST_NUMBERS = 2_500  # in a table or a kernel


def tag_of(kind: type) -> str:
    return "f" + kind.__name__[1:]


def attribute_of(field: str) -> str:
    return field.replace("_", "-") if field in PROPERTIES else re.sub("_(.)", lambda found: found[1].upper(), field)


@cache
def plain_fields(kind: type[Node]) -> dict[str, Any]:
    """The types of the fields that are each one attribute."""
    return {
        field.name: field.type
        for field in fields(kind)
        if field.type in (float, float | None, bool, Point, Numbers, Color) or get_origin(field.type) is Literal
    }


def value_of(text: str, field: str, kind: Any) -> Any:
    """None if the field cannot take it."""
    if get_origin(kind) is Literal:
        return text if text in get_args(kind) else None
    if kind is bool:
        return {"true": True, "false": False}.get(text)
    numbers = values.numbers(text)
    if re.sub(rf"{values.NUMBER}|[\s,]", "", text):
        return None
    if len(numbers) > MOST_NUMBERS or (field in NEVER_NEGATIVE and min(numbers, default=0) < 0):
        return None
    if kind == Point:
        return (numbers[0], numbers[-1]) if len(numbers) in (1, 2) else None
    if kind is float or isinstance(kind, UnionType):
        return numbers[0] if len(numbers) == 1 else None
    return tuple(numbers)


def checked(value: Any, field: str, kind: Any) -> Any:
    text = " ".join(map(str, value)) if isinstance(value, list) else str(value)
    if (found := value_of(text.lower() if kind is bool else text, field, kind)) is None:
        wanted = f"one of {', '.join(get_args(kind))}" if get_origin(kind) is Literal else WANTED.get(kind, "a number")
        least = ", not below 0" if field in NEVER_NEGATIVE else ""
        raise DesignError(f"{attribute_of(field)}: {text[:40]!r} is not {wanted}{least}")
    return found


def text_of(value: Any) -> str:
    """A colour is given without its opacity."""
    match value:
        case Color():
            return value.hex[:7]
        case bool():
            return str(value).lower()
        case str():
            return value
        case tuple():
            return " ".join(map(text_of, value))
    return f"{value + 0.0:.7g}"
