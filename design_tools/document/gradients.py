"""CSS gradient syntax, and a gradient's geometry in a box."""

import math
import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Any, NamedTuple

from msgspec.structs import replace

from design_tools.document.color import Color, parse_color
from design_tools.document.geometry import IDENTITY, Matrix, Point, scaling, translation
from design_tools.document.paint import Gradient, Paint, Stop
from design_tools.errors import DesignError
from design_tools.limits import within

NUMBER = r"[-+]?(?:\d{1,6}(?:\.\d*)?|\.\d+)"
MAX_STOPS = 2_000
DEGREES = {"deg": 1, "turn": 360, "rad": 180 / math.pi}
EDGES = {"left": (-1, 0), "right": (1, 0), "top": (0, -1), "bottom": (0, 1), "center": (0, 0)}
REACHES = ("closest-side", "farthest-side", "closest-corner", "farthest-corner")


def parse_paint(text: object, swatches: Iterable[Color] = ()) -> Paint:
    found = re.fullmatch(r"\s*(repeating-)?(linear|radial|conic)-gradient\((.*)\)\s*", str(text)[:4000], re.S | re.I)
    if not found:
        return parse_color(text, swatches)
    kind, parts = found[2].lower(), split_outside_brackets(found[3].lower(), ",") or [""]
    has_shape = re.match(rf"(to|at|from|circle|ellipse)(\s|$)|(closest|farthest)-|{NUMBER}(deg|turn|rad)?$", parts[0])
    fields = parse_shape(kind, parts.pop(0) if has_shape else "")
    stops = parse_stops(parts, tuple(swatches))
    if found[1] and (period := stops[-1].at - stops[0].at) > 0:
        turns = range(-math.ceil(stops[0].at / period), math.ceil((1 - stops[0].at) / period))
        within(len(stops) / period, MAX_STOPS, "stops in a repeating gradient")
        stops = tuple(Stop(at + turn * period, color) for turn in turns for at, color in stops)
    return Gradient(stops=stops, **fields)


def split_outside_brackets(text: str, separators: str) -> list[str]:
    parts, depth = [""], 0
    for character in text:
        depth += (character == "(") - (character == ")")
        if character in separators and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts if part.strip()]


def parse_shape(kind: str, text: str) -> dict[str, Any]:
    shape, _, place = f" {text}".partition(" at ")
    words, centre = shape.split(), parse_position(place) if place else (0.5, 0.5)
    if kind == "radial" and set(words) <= {"circle", "ellipse", *REACHES}:
        reach = next((word for word in words if word in REACHES), "farthest-corner")
        return {"kind": kind, "start": centre, "end": centre, "reach": reach, "circle": "circle" in words}
    if kind == "linear" and words[:1] == ["to"] and len(words) > 1 and set(words[1:]) <= EDGES.keys():
        x, y = parse_position(" ".join(words[1:]))
        return {"kind": kind, "start": (1 - x, 1 - y), "end": (x, y)}
    angle = re.fullmatch(rf"\s*(?:(?:from )?({NUMBER})(deg|turn|rad)?)?\s*", shape)
    if kind == "radial" or not angle:
        raise DesignError(
            f"cannot read {text[:40]!r} in a {kind}-gradient; write '135deg', 'to top' or 'circle at 30% 40%'"
        )
    degrees = float(angle[1]) * DEGREES[angle[2] or "deg"] if angle[1] else 180 if kind == "linear" else 0
    return {"kind": kind, "end": centre, "angle": degrees}


def parse_position(text: str) -> Point:
    """CSS keywords or percentages, as shares of a box."""
    position = [0.5, 0.5]
    for axis, word in enumerate(words := text.lower().replace("-", " ").split() if "%" not in text else text.split()):
        if word in EDGES:
            position = [share + side / 2 for share, side in zip(position, EDGES[word], strict=True)]
        elif re.fullmatch(f"{NUMBER}%", word) and len(words) <= 2:
            position[axis] = float(word[:-1]) / 100
        else:
            raise DesignError(f"cannot read the position {text[:40]!r}; write 'top left' or '30% 40%'")
    return position[0], position[1]


def parse_stops(parts: list[str], swatches: tuple[Color, ...]) -> tuple[Stop, ...]:
    colors: list[Color] = []
    given: dict[int, float] = {0: 0}
    for part in parts:
        words = split_outside_brackets(part, " \t\n")
        places: list[float] = []
        while (
            len(words) > 1
            and not words[-2].endswith("/")
            and (place := re.fullmatch(rf"({NUMBER})(%|deg)|0", words[-1]))
        ):
            places.insert(0, float(place[1] or 0) / (360 if place[2] == "deg" else 100))
            words.pop()
        given.update({len(colors) + index: max(at, *given.values()) for index, at in enumerate(places)})
        colors += [parse_color(" ".join(words), swatches)] * max(1, len(places))
    if len(colors) < 2:
        raise DesignError("a gradient needs at least two colours")
    given.setdefault(len(colors) - 1, max(1, *given.values()))
    for (first, low), (last, high) in pairwise(sorted(given.items())):
        given.update({index: low + (high - low) * (index - first) / (last - first) for index in range(first, last)})
    return without_grey_fade([Stop(given[index], color) for index, color in enumerate(colors)])


def without_grey_fade(stops: list[Stop]) -> tuple[Stop, ...]:
    """A clear stop takes its neighbours' hues, so that fading to `transparent` does not pass through black."""
    result: list[Stop] = []
    for index, stop in enumerate(stops):
        neighbours = [near.color for near in stops[max(0, index - 1) : index + 2] if near.color.alpha]
        faded = [Stop(stop.at, replace(color, alpha=0)) for color in dict.fromkeys(neighbours)]
        result += faded if not stop.color.alpha and faded else [stop]
    return tuple(result)


class GradientGeometry(NamedTuple):
    """As in SVG: points and radii in the gradient's own space, which `matrix` maps to the layer's."""

    start: Point
    end: Point
    start_radius: float
    radius: float
    matrix: Matrix


def gradient_geometry(gradient: Gradient, width: float, height: float) -> GradientGeometry:
    x, y = gradient.end[0] * width, gradient.end[1] * height
    if gradient.kind == "conic":
        return GradientGeometry((x, y), (x, y), 0, 0, IDENTITY)
    if gradient.angle is not None:
        dx, dy = math.sin(math.radians(gradient.angle)), -math.cos(math.radians(gradient.angle))
        half = (abs(width * dx) + abs(height * dy)) / 2
        return GradientGeometry((x - dx * half, y - dy * half), (x + dx * half, y + dy * half), 0, 0, IDENTITY)
    if gradient.reach:
        pick, corner = min if "closest" in gradient.reach else max, "corner" in gradient.reach
        rx, ry = pick(abs(x), abs(width - x)), pick(abs(y), abs(height - y))
        if gradient.circle:
            rx = ry = math.hypot(rx, ry) if corner else pick(rx, ry)
        elif corner:
            rx, ry = rx * math.sqrt(2), ry * math.sqrt(2)
        return GradientGeometry((0, 0), (0, 0), 0, 1, translation(x, y) @ scaling(rx or 1e-3, ry or 1e-3))
    matrix = scaling(width or 1, height or 1) @ gradient.matrix
    return GradientGeometry(gradient.start, gradient.end, gradient.start_radius, gradient.radius, matrix)
