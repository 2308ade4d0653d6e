"""Changing a filter primitive by the names and values of its SVG attributes."""

from collections.abc import Sequence
from typing import Any, TypeVar

from msgspec.structs import asdict, replace

from design_tools.document.color import Color, parse_color
from design_tools.document.filter_graph import Light, Transfer
from design_tools.document.node import Node
from design_tools.errors import DesignError, unknown
from design_tools.formats.svg.filter_attributes import attribute_of, checked, plain_fields

Part = TypeVar("Part", bound=Node)


def plainly(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def with_settings(part: Part, settings: dict[str, Any], swatches: Sequence[Color]) -> Part:
    for name, value in settings.items():
        part = with_setting(part, name, value, swatches)
    return part


def with_setting(part: Part, name: str, value: Any, swatches: Sequence[Color]) -> Part:
    plain, (head, _, rest) = plain_fields(type(part)), name.partition(".")
    children = {field: child for field, child in asdict(part).items() if isinstance(child, Light | Transfer)}
    if head in children and (rest or isinstance(value, dict)):
        return replace(part, **{head: with_settings(children[head], {rest: value} if rest else value, swatches)})
    if plainly(name) == "floodopacity" and (color := getattr(part, "flood_color", None)):
        if not 0 <= (alpha := checked(value, name, float)) <= 1:
            raise DesignError(f"{name}: must be from 0 to 1")
        return replace(part, flood_color=replace(color, alpha=alpha))
    if not (field := next((field for field in plain if plainly(field) == plainly(name)), None)):
        inner = (f"{key}.{attribute_of(one)}" for key, child in children.items() for one in plain_fields(type(child)))
        raise unknown(f"setting of {type(part).__name__} called", name, [*map(attribute_of, plain), *inner])
    if plain[field] is not Color:
        return replace(part, **{field: checked(value, field, plain[field])})
    color = parse_color(value, swatches)  # an opaque one leaves flood-opacity as it was
    return replace(part, **{field: replace(color, alpha=getattr(part, field).alpha) if color.alpha == 1 else color})
