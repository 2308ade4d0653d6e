"""Argument types that speak CSS. Units and swatches resolve against the call's document."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import AfterValidator, ConfigDict, Field, PlainValidator, ValidationInfo, WithJsonSchema, with_config

from design_tools.document import units
from design_tools.document.color import Color, parse_color
from design_tools.document.document import Document
from design_tools.document.geometry import Box, Point, Sides
from design_tools.document.gradients import parse_paint, parse_position
from design_tools.document.paint import Paint
from design_tools.errors import DesignError
from design_tools.limits import MAX_REPEATS, MAX_TEXT

NO_DOCUMENT = Document()
STRING = WithJsonSchema({"type": "string"})
MEASURE = WithJsonSchema({"anyOf": [{"type": "number"}, {"type": "string"}]})
NUMBERS = WithJsonSchema({"type": "array", "items": {"type": "number"}})
record = with_config(ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True))
"""Decorates a `typing_extensions.TypedDict` that is an argument, or an item of one."""


def parsed(parse: Callable[[Any, Document], Any]) -> PlainValidator:
    def validate(value: Any, info: ValidationInfo) -> Any:
        return parse(value, info.context or NO_DOCUMENT)

    return PlainValidator(validate)


def default(css: str) -> Color:
    """A colour as a parameter's default."""
    return parse_color(css)


def length(value: Any, doc: Document) -> float:
    return units.parse_length(value, doc.dpi)


def distance(value: Any, doc: Document) -> float:
    if (result := length(value, doc)) < 0:
        raise DesignError("cannot be negative")
    return result


def size(value: Any, doc: Document) -> float:
    if (result := length(value, doc)) < 0.01:
        raise DesignError("must be more than 0")
    return result


def extent(value: Any, doc: Document) -> units.Offset | str:
    if value in ("fill", "hug", "auto"):
        return "fill" if value == "fill" else "hug"
    if units.split_length(value)[0] < 0:
        raise DesignError("cannot be negative")
    return units.parse_offset(value, doc.dpi)


def lengths(value: Any, doc: Document, shape: str) -> list[float]:
    parts = value.replace(",", " ").split() if isinstance(value, str) else value
    if not isinstance(parts, list | tuple) or len(parts) != shape.count(",") + 1:
        raise DesignError(f"write {shape}")
    return [length(part, doc) for part in parts]


def box(value: Any, doc: Document) -> Box:
    result = Box(*lengths(value, doc, "[x, y, width, height]"))
    if min(result.width, result.height) < 0.01:
        raise DesignError("the width and height must be more than 0")
    return result


def position(value: Any, doc: Document) -> Point:
    x, y = parse_position(value) if isinstance(value, str) else lengths(value, doc, "'top left' or [0.3, 0.4]")
    if not (0 <= x <= 1 and 0 <= y <= 1):
        raise DesignError("must lie inside: 'top left', '30% 40%' or [0.3, 0.4]")
    return x, y


def references(value: Any, doc: Document) -> list[str]:
    names = [value] if isinstance(value, str) else value
    if not isinstance(names, list) or not names or not all(isinstance(name, str) for name in names):
        raise DesignError("write a list of layer names or globs")
    return names


def page_reference(value: Any, doc: Document) -> int | str:
    if isinstance(value, bool) or not isinstance(value, int | str):
        raise DesignError("write a page's number or name")
    return value


def copy(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise DesignError(f"is past the limit of {MAX_TEXT:,} characters")
    return "\n".join(text.replace("\r\n", "\n").split("\r"))


def name(text: str) -> str:
    if not 0 < len(text.strip()) <= 200 or set(text) & set("/*?\n"):
        raise DesignError("a name has 1 to 200 characters, and none of / * ?")
    return text.strip()


Length = Annotated[float, parsed(length), MEASURE]
Distance = Annotated[float, parsed(distance), MEASURE]  # never negative
Size = Annotated[float, parsed(size), MEASURE]  # more than 0
OffsetArg = Annotated[units.Offset, parsed(lambda value, doc: units.parse_offset(value, doc.dpi)), MEASURE]
ExtentArg = Annotated[units.Offset | str, parsed(extent), MEASURE]  # also "fill" and "hug"
SidesArg = Annotated[Sides, parsed(lambda value, doc: units.parse_sides(value, doc.dpi)), MEASURE]
PointArg = Annotated[Point, parsed(lambda value, doc: tuple(lengths(value, doc, "[x, y]"))), NUMBERS]
BoxArg = Annotated[Box, parsed(box), NUMBERS]
PositionArg = Annotated[Point, parsed(position), STRING]  # shares of a box: "top left", "30% 40%"
ColorArg = Annotated[Color, parsed(lambda value, doc: parse_color(value, doc.swatches)), STRING]
PaintArg = Annotated[Paint, parsed(lambda v, doc: parse_paint("#0000" if v == "none" else v, doc.swatches)), STRING]
Share = Annotated[float, Field(ge=0, le=1)]
Angle = Annotated[float, Field(ge=-3600, le=3600)]
Count = Annotated[int, Field(ge=1, le=MAX_REPEATS)]
Copy = Annotated[str, AfterValidator(copy)]
Brief = Annotated[str, Field(min_length=1), AfterValidator(copy)]
Name = Annotated[str, AfterValidator(name)]
LayerRef = str  # a name, path or glob
LayerRefs = Annotated[list[str], parsed(references), WithJsonSchema({"type": "array", "items": {"type": "string"}})]
PageRef = Annotated[int | str, parsed(page_reference), MEASURE]
