"""CSS's filter functions, as the primitives that the specification gives for them."""

import re

from msgspec.structs import replace

from design_tools.document import filter_graph as fe
from design_tools.document.filter_graph import Primitive, Transfer
from design_tools.formats.svg import values
from design_tools.formats.svg.paints import color_of
from design_tools.formats.svg.scope import Scope

SEPIA = (0.393, 0.769, 0.189), (0.349, 0.686, 0.168), (0.272, 0.534, 0.131)


def function_primitive(name: str, argument: str, scope: Scope) -> Primitive | None:
    """None if it is not valid. It has no input yet."""
    step: Primitive | None
    match name:
        case "blur":
            step = None if (sigma := length(argument or "0", scope)) is None or sigma < 0 else blur(sigma)
        case "drop-shadow":
            step = drop_shadow(argument, scope)
        case "hue-rotate":
            degrees = values.angle(argument or "0")
            is_bare = degrees and argument[-1].isdigit()
            step = None if degrees is None or is_bare else fe.FeColorMatrix(type="hueRotate", values=(degrees,))
        case _:
            amount, unit = values.quantity(argument or "1") or (-1, "")
            step = by_amount(name, amount / (100 if unit else 1)) if amount >= 0 and unit in ("", "%") else None
    return step and replace(step, color_interpolation_filters="sRGB")


def blur(sigma: float) -> Primitive:
    return fe.FeGaussianBlur(std_deviation=(sigma, sigma))


def length(text: str, scope: Scope) -> float | None:
    return scope.length(text) if (found := values.quantity(text)) and found[1] != "%" else None


def drop_shadow(argument: str, scope: Scope) -> Primitive | None:
    parts = re.findall(r"[^\s(]+(?:\(.*\))?", argument)
    lengths = [found for part in parts if (found := length(part, scope)) is not None]
    colors = [color_of(part, scope) for part in parts if length(part, scope) is None] or [
        color_of("currentColor", scope)
    ]
    if len(lengths) not in (2, 3) or len(colors) > 1 or not colors[0] or (sigma := sum(lengths[2:])) < 0:
        return None
    return fe.FeDropShadow(dx=lengths[0], dy=lengths[1], std_deviation=(sigma, sigma), flood_color=colors[0])


def by_amount(name: str, amount: float) -> Primitive | None:
    share = min(1, amount)
    match name:
        case "saturate" | "grayscale":
            return fe.FeColorMatrix(type="saturate", values=(amount if name == "saturate" else 1 - share,))
        case "sepia":
            rows = [
                [share * level + (1 - share) * (row == column) for column, level in enumerate(SEPIA[row])] + [0, 0]
                for row in range(3)
            ]
            return fe.FeColorMatrix(values=(*rows[0], *rows[1], *rows[2], 0, 0, 0, 1, 0))
        case "opacity":
            return fe.FeComponentTransfer(a=Transfer(type="linear", slope=share))
        case "invert":
            each = Transfer(type="table", table_values=(share, 1 - share))
        case "brightness" | "contrast":
            each = Transfer(type="linear", slope=amount, intercept=(1 - amount) / 2 if name == "contrast" else 0)
        case _:
            return None
    return fe.FeComponentTransfer(r=each, g=each, b=each)
