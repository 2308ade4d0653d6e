"""SVG's small grammars. As the specification asks, a value that cannot be read is None, never an error."""

import math
import re
from functools import lru_cache

from msgspec.structs import replace
from tinycss2.color3 import RGBA, parse_color

from design_tools.document.color import Color, literal_color
from design_tools.document.geometry import IDENTITY, Box, Matrix, rotation, scaling, translation
from design_tools.errors import DesignError

NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
LISTED = re.compile(rf"[\s,]*({NUMBER})")
QUANTITY = re.compile(rf"({NUMBER})([a-zA-Z%]*)")
TRANSFORM = re.compile(r"[\s,]*(\w+)\s*\(([^()]*)\)")
DEGREES = {"": 1, "deg": 1, "grad": 0.9, "rad": 180 / math.pi, "turn": 360}
LARGEST = 1e9


def bounded(number: float) -> float:
    return max(-LARGEST, min(LARGEST, number))


def numbers(text: str | None) -> list[float]:
    """The numbers up to the first thing that is not one."""
    found, at = [], 0
    while match := LISTED.match(text or "", at):
        found.append(bounded(float(match[1])))
        at = match.end()
    return found


def quantity(text: str | None) -> tuple[float, str] | None:
    found = QUANTITY.fullmatch((text or "").strip()[:60])
    return (bounded(float(found[1])), found[2].lower()) if found else None


def words(text: str | None) -> list[str]:
    return (text or "").replace(",", " ").split()


def share(text: str | None, default: float = 1) -> float:
    """A number or percentage, held between 0 and 1."""
    found = quantity(text)
    return max(0, min(1, found[0] / (100 if found[1] else 1))) if found and found[1] in ("", "%") else default


def angle(text: str | None) -> float | None:
    found = quantity(text)
    return found[0] * DEGREES[found[1]] if found and found[1] in DEGREES else None


@lru_cache(4096)
def color(text: str) -> Color | None:
    text = re.sub(r"\s+(icc-color|device-cmyk)\(.*", "", text[:200].strip().lower())
    if text in ("", "none", "currentcolor") or text.startswith(("url(", "context-")):
        return None
    if text.startswith("hsl") and "," in text:
        text = re.sub(r"(?<![\d.])[1-9]\d{2,}(\.\d*)?%", "100%", text)  # as browsers read the older syntax
    if not text.startswith("#") and isinstance(older := parse_color(text), RGBA):  # without loading every colour space
        red, green, blue = (round(255 * max(0, min(1, level))) for level in older[:3])
        return Color(red=red, green=green, blue=blue, alpha=older.alpha)
    try:
        found = literal_color(text)
    except DesignError:
        return None
    return replace(found, cmyk=None)


def faded(paint: Color, opacity: float) -> Color:
    return paint if opacity == 1 else replace(paint, alpha=paint.alpha * opacity)


def transform(text: str | None) -> Matrix:
    """A list with any fault in it does nothing."""
    text, matrix, at = (text or "").strip(), IDENTITY, 0
    while found := TRANSFORM.match(text, at):
        values = [bounded(float(n)) * DEGREES.get(unit, 1) for n, unit in QUANTITY.findall(found[2])]
        if (step := one_transform(found[1], values)) is None:
            return IDENTITY
        matrix, at = Matrix(*map(bounded, matrix @ step)), found.end()
    return matrix if at == len(text) else IDENTITY


def one_transform(name: str, values: list[float]) -> Matrix | None:
    match name, len(values):
        case "matrix", 6:
            return Matrix(*values)
        case ("translate", 1 | 2) | ("translateX", 1):
            return translation(values[0], sum(values[1:]))
        case "translateY", 1:
            return translation(0, values[0])
        case "scale", 1 | 2:
            return scaling(values[0], values[-1])
        case "rotate", 1 | 3:
            x, y = values[1:] or (0, 0)
            return translation(x, y) @ rotation(values[0]) @ translation(-x, -y)
        case "skewX", 1:
            return Matrix(c=math.tan(math.radians(values[0])))
        case "skewY", 1:
            return Matrix(b=math.tan(math.radians(values[0])))
    return None


def view_box(text: str | None) -> Box | None:
    found = numbers(text)
    return Box(*found[:4]) if len(found) >= 4 and min(found[2:4]) > 1e-9 else None


def fitted(view: Box, port: Box, aspect: str | None) -> Matrix:
    """Maps a `viewBox` into a viewport as `preserveAspectRatio` asks."""
    aspect = aspect or ""
    zoom_x, zoom_y = port.width / view.width, port.height / view.height
    if "none" not in aspect:
        zoom_x = zoom_y = (max if "slice" in aspect else min)(zoom_x, zoom_y)
    across, down = (0 if f"{axis}Min" in aspect else 1 if f"{axis}Max" in aspect else 0.5 for axis in "xY")
    x = port.x + (port.width - view.width * zoom_x) * across
    y = port.y + (port.height - view.height * zoom_y) * down
    return Matrix(zoom_x, 0, 0, zoom_y, x - view.x * zoom_x, y - view.y * zoom_y)


def written(*values: float) -> str:
    """Numbers as SVG text."""
    return " ".join(f"{round(value, 3 if abs(value) > 2 else 6) + 0.0:.10g}" for value in values)


def written_matrix(matrix: Matrix) -> str:
    if matrix[:4] == IDENTITY[:4]:
        return f"translate({written(matrix.e, matrix.f)})"
    return f"matrix({' '.join(f'{value + 0.0:.8g}' if abs(value) > 1e-12 else '0' for value in matrix)})"
