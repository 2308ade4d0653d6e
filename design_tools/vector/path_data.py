"""SVG path data, in and out."""

import re
from collections.abc import Iterator

import skia

from design_tools.document.geometry import Outline, Point
from design_tools.errors import DesignError
from design_tools.limits import within

MAX_PATH_DATA = 5_000_000
MAX_COORDINATE = 1e9
COMMAND = re.compile(r"\s*([MmLlHhVvCcSsQqTtAaZz])")
NUMBER = re.compile(r"[\s,]*([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)")
FLAG = re.compile(r"[\s,]*([01])")
# What each argument is: an x, a y, a plain number or a flag.
ARGUMENTS = dict(zip("MLHVCSQTAZ", ["xy", "xy", "x", "y", "xyxyxy", "xyxy", "xyxy", "xy", "nnnffxy", ""], strict=True))


def commands(data: str) -> Iterator[tuple[str, list[float]]]:
    """Each command with its arguments, up to the first fault, which is raised."""
    at, letter, end = 0, "", len(data.rstrip())

    def fault(wanted: str) -> DesignError:
        return DesignError(f"path data needs {wanted} at character {at + 1}, and has {data[at : at + 12]!r}")

    while at < end:
        found = COMMAND.match(data, at)
        if not letter and not (found and found[1] in "Mm"):
            raise fault("to start with M, as in 'M0 0 L10 10',")
        if found:
            at, letter = found.end(), found[1]
        elif letter in "Zz":
            raise fault("a command")
        values = []
        for kind in ARGUMENTS[letter.upper()]:
            number = (FLAG if kind == "f" else NUMBER).match(data, at)
            if not number or abs(value := float(number[1])) > MAX_COORDINATE:
                raise fault(f"{'0 or 1' if kind == 'f' else 'a number below a billion'} for {letter}")
            at = number.end()
            values.append(value)
        yield letter, values
        letter = {"M": "L", "m": "l"}.get(letter, letter)


def parse_path(data: str, keep_valid_prefix: bool = False) -> skia.Path:
    """A fault is an error, unless the path should be drawn up to it, as SVG asks."""
    within(len(data), MAX_PATH_DATA, "characters of path data")
    path = skia.Path()
    try:
        trace(path, data)
    except DesignError:
        if not keep_valid_prefix:
            raise
    return path


def trace(path: skia.Path, data: str) -> None:
    pen = start = handle = (0.0, 0.0)
    previous = "M"
    for letter, values in commands(data):
        verb = letter.upper()
        if letter != verb:
            origin = {"x": pen[0], "y": pen[1]}
            values = [value + origin.get(kind, 0) for value, kind in zip(values, ARGUMENTS[verb], strict=True)]
        if verb in "HV":
            verb, values = "L", [values[0], pen[1]] if verb == "H" else [pen[0], values[0]]
        elif verb in "ST":
            verb = "C" if verb == "S" else "Q"
            mirrored = (2 * pen[0] - handle[0], 2 * pen[1] - handle[1]) if previous == verb else pen
            values = [*mirrored, *values]
        if verb == "Z":
            path.close()
        elif verb == "A":
            size = skia.Path.kLarge_ArcSize if values[3] else skia.Path.kSmall_ArcSize
            sweep = skia.PathDirection.kCW if values[4] else skia.PathDirection.kCCW
            path.arcTo(*values[:3], size, sweep, *values[5:])
        else:
            {"M": path.moveTo, "L": path.lineTo, "Q": path.quadTo, "C": path.cubicTo}[verb](*values)
        pen = (values[-2], values[-1]) if values else start
        start = pen if verb == "M" else start
        handle = (values[-4], values[-3]) if verb in "QC" else pen
        previous = verb


def path_data(outline: Outline, width: float, height: float, digits: int = 3) -> str:
    """The outline stretched to this size, with 0, 0 at its box's top left."""

    def written(points: list[Point]) -> str:
        return " ".join(f"{round(value, digits) + 0:.12g}" for point in points for value in point)

    return "".join(verb + written(points) for verb, points in outline.segments(width, height))
