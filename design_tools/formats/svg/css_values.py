"""CSS values as a browser computes them: functions are worked out, and what a property cannot take is dropped."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import tinycss2

from design_tools.document.gradients import split_outside_brackets
from design_tools.document.units import CSS_DPI, PER_INCH
from design_tools.formats.svg import values

LONGEST, DEEPEST = 4_000, 16  # variables that use each other can multiply without end
FUNCTIONS = re.compile(r"(var|light-dark|color-mix|calc)\(|\drem", re.I)
SYSTEM_COLORS = {"canvas": ("#fff", "#121212"), "canvastext": ("#000", "#fff")}
PIXELS = {unit: CSS_DPI / count for unit, count in PER_INCH.items()} | {"px": 1}
UNITS = {"", "%", "em", "ex", "ch", "vw", "vh", "vmin", "vmax", "q", *PIXELS}
RESETS = ("inherit", "unset", "revert", "initial", "")
SIZES = "xx-small x-small small smaller medium large larger x-large xx-large"


class Unresolved(Exception):
    """A variable has no value."""


class Surroundings(NamedTuple):
    variables: Mapping[str, str]
    is_dark: bool = False
    root_size: float = 16  # of the outermost element's font


def computed(name: str, value: str, around: Surroundings) -> str:
    """Empty if a variable has no value, which unsets the property."""
    if FUNCTIONS.search(value):
        try:
            value = worked_out(tinycss2.parse_component_value_list(value[:LONGEST]), around, [DEEPEST**2], 0)
        except (Unresolved, RecursionError):
            return ""
    is_system_color = value.lower() in SYSTEM_COLORS and name.endswith(("fill", "stroke", "color"))
    return SYSTEM_COLORS[value.lower()][around.is_dark] if is_system_color else value


def worked_out(tokens: Iterable[Any], around: Surroundings, budget: list[int], depth: int) -> str:
    def text_of(token: Any) -> str:
        if token.type == "dimension" and token.lower_unit == "rem":
            return f"{token.value * around.root_size:g}px"
        if token.type == "() block" and depth < DEEPEST:
            return f"({worked_out(token.content, around, budget, depth + 1)})"
        if token.type != "function":
            return "" if token.type == "error" else str(token.serialize())
        budget[0] -= 1
        if depth > DEEPEST or budget[0] < 0:
            raise Unresolved
        if token.lower_name == "var":
            name, comma, fallback = tinycss2.serialize(token.arguments).partition(",")
            for choice in (around.variables.get(name.strip()), fallback if comma else None):
                with suppress(Unresolved):
                    if choice is not None:
                        return worked_out(tinycss2.parse_component_value_list(choice), around, budget, depth + 1)
            raise Unresolved
        inside = worked_out(token.arguments, around, budget, depth + 1)
        return applied(token.lower_name, inside, around.is_dark) or f"{token.name}({inside})"

    if len(text := "".join(map(text_of, tokens)).strip()) > LONGEST:
        raise Unresolved
    return text


def applied(function: str, inside: str, is_dark: bool) -> str | None:
    parts = split_outside_brackets(inside, ",")
    with suppress(ValueError, ArithmeticError, IndexError):
        match function, parts:
            case "light-dark", [light, dark]:
                return dark if is_dark else light
            case "color-mix", [space, first, second]:
                return mixed(space.split()[1], first, second)
            case "calc", [_]:
                number, unit = total(tinycss2.parse_component_value_list(inside))
                return f"{number:g}{unit}"
    return None


def mixed(space: str, *parts: str) -> str:
    import coloraide  # slow to import

    percentage = re.compile(r"^([\d.]+)%\s|\s([\d.]+)%$")
    given = [float(found[1] or found[2]) if (found := percentage.search(part)) else None for part in parts]
    first = given[0] if given[0] is not None else 50 if given[1] is None else 100 - given[1]
    second = 100 - first if given[1] is None else given[1]
    one, other = (coloraide.Color(percentage.sub("", part).strip()) for part in parts)
    color = one.mix(other, second / (first + second), space=space).convert("srgb").fit()
    return str(color.set("alpha", color.alpha() * min(1, (first + second) / 100)).to_string(hex=True))


def in_pixels(length: str | None) -> float | None:
    found = values.quantity(length)
    return found[0] * PIXELS[unit] if found and (unit := found[1] or "px") in PIXELS else None


def total(tokens: list[Any]) -> tuple[float, str]:
    """Arithmetic whose terms come to one unit. Any other raises ValueError."""
    terms: list[tuple[float, str]] = []
    sign = "+"
    for token in tokens:
        if token.type == "literal":
            sign = token.value
        elif token.type != "whitespace":
            found = total(token.content) if token.type == "() block" else values.quantity(token.serialize())
            if not found:
                raise ValueError
            number, unit = (found[0] * PIXELS[found[1]], "px") if found[1] in PIXELS else found
            if sign in "*/":
                before, its_unit = terms.pop()
                terms.append((before * number if sign == "*" else before / number, its_unit or unit))
            else:
                terms.append((-number if sign == "-" else number, unit))
    (unit,) = {unit for _, unit in terms}
    return sum(number for number, _ in terms), unit


def is_color(value: str) -> bool:
    return value.lower() == "currentcolor" or values.color(value) is not None


def is_paint(value: str) -> bool:
    return value.lower().startswith(("url(", "context-")) or value.lower() == "none" or is_color(value)


def is_length(value: str) -> bool:
    found = values.quantity(value)
    return found is not None and found[1] in UNITS


def is_share(value: str) -> bool:
    return values.share(value, -1) >= 0


def one_of(words: str, otherwise: Callable[[str], bool] = lambda value: False) -> Callable[[str], bool]:
    return lambda value: value.lower() in words.split() or otherwise(value)


GRAMMARS: dict[str, Callable[[str], bool]] = {
    **dict.fromkeys(("fill", "stroke"), is_paint),
    **dict.fromkeys(("color", "stop-color", "flood-color", "lighting-color"), is_color),
    **dict.fromkeys(("opacity", "fill-opacity", "stroke-opacity", "stop-opacity", "flood-opacity"), is_share),
    **dict.fromkeys(("stroke-width", "stroke-dashoffset", "stroke-miterlimit"), is_length),
    **dict.fromkeys(("letter-spacing", "word-spacing", "line-height"), one_of("normal", is_length)),
    **dict.fromkeys(("fill-rule", "clip-rule"), one_of("nonzero evenodd")),
    "background-color": one_of("none", is_color),
    "font-size": one_of(SIZES, is_length),
    "font-weight": one_of("normal bold bolder lighter", is_length),
    "stroke-dasharray": one_of("none", lambda value: all(map(is_length, values.words(value)))),
    "stroke-linecap": one_of("butt round square"),
    "stroke-linejoin": one_of("miter miter-clip round bevel arcs"),
    "text-anchor": one_of("start middle end"),
    "visibility": one_of("visible hidden collapse"),
}


@lru_cache(4096)
def is_valid(name: str, value: str) -> bool:
    return name not in GRAMMARS or value.lower() in RESETS or GRAMMARS[name](value)
