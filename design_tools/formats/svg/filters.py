"""Filters that are only a blur or drop shadows, as CSS, Figma, Illustrator and Inkscape write them, become effects."""

import math
import re
from typing import NamedTuple

from msgspec.structs import replace

from design_tools.document.color import BLACK, Color
from design_tools.document.effects import DropShadow
from design_tools.document.filters import GaussianBlur
from design_tools.document.geometry import IDENTITY, Matrix
from design_tools.document.layers import Group, Layer
from design_tools.formats.rebuilding.proof import difference, on_grid, our_picture
from design_tools.formats.rebuilding.shapes import keeps_angles
from design_tools.formats.svg import values
from design_tools.formats.svg.flatten import Excerpt, bare
from design_tools.formats.svg.paints import color_of
from design_tools.formats.svg.scope import Scope, Unsupported
from design_tools.formats.svg.source import Element
from design_tools.render.extent import ink_box

REASON = "a filter that is not a plain blur or drop shadow"
FUNCTION = re.compile(r"\s*([a-z-]+)\(((?:[^()]|\([^()]*\))*)\)")
PROOF_SIDE, MAX_BLUR = 300, 500


class Copy(NamedTuple):
    """One sheet of a filter's result: the element itself, its shape in one colour, or a flood."""

    color: Color | None = None  # None keeps the element's own colours
    dx: float = 0
    dy: float = 0
    blur: float = 0
    spread: float = 0
    is_flood: bool = False


Sheets = tuple[Copy, ...]  # bottom first
SOURCE: Sheets = (Copy(),)


def sheets_of(element: Element, scope: Scope) -> Sheets:
    """What the element's filter does, worked out before anything is drawn."""
    text = element.get("filter", "none").strip()[:2000]
    if text == "none":
        return SOURCE
    found = FUNCTION.fullmatch(text)
    if not found or not keeps_angles(scope.matrix):
        raise Unsupported(REASON)
    if found[1] == "url" and (definition := scope.target(text)) is not None and definition.tag == "filter":
        sheets = primitives(definition, scope.at(definition))
    elif found[1] == "blur":
        sheets = (Copy(blur=scope.length(found[2])),)
    elif found[1] == "drop-shadow":
        parts = re.findall(r"[^\s(]+(?:\([^)]*\))?", found[2])
        dx, dy, blur, *_ = [scope.length(part) for part in parts if values.quantity(part)] + [0, 0, 0]
        color = color_of(next((part for part in parts if not values.quantity(part)), "currentColor"), scope)
        sheets = Copy(color or BLACK, dx, dy, blur), Copy()
    else:
        raise Unsupported(REASON)
    *shadows, top = sheets or [Copy(BLACK)]
    is_plain = top == Copy(blur=top.blur) and all(one.color and not one.is_flood for one in shadows)
    if not is_plain or not all(0 <= one.blur * scope.matrix.scale <= MAX_BLUR for one in sheets):
        raise Unsupported(REASON)
    return sheets


def primitives(definition: Element, scope: Scope) -> Sheets:
    if definition.get("primitiveUnits") == "objectBoundingBox" or not 0 < len(definition) <= 100:
        raise Unsupported(REASON)
    results: dict[str | None, Sheets] = {"SourceGraphic": SOURCE, "SourceAlpha": (Copy(BLACK),), None: SOURCE}
    for step in definition:
        if step.tag.startswith("fe"):
            names = [node.get("in") for node in step] if step.tag == "feMerge" else [step.get("in"), step.get("in2")]
            inputs = [results.get(name, results[None]) for name in names]
            results[None] = results[step.get("result")] = primitive(step, inputs, scope.styled(step))
            if len(results[None]) > 20:
                raise Unsupported(REASON)
    return results[None]


def primitive(step: Element, inputs: list[Sheets], scope: Scope) -> Sheets:
    def number(name: str, default: float = 0) -> float:
        return [*values.numbers(step.get(name)), default][0]

    flood = values.faded(color_of(step.get("flood-color"), scope) or BLACK, values.share(step.get("flood-opacity")))
    matrix = values.numbers(step.get("values"))
    match step.tag, step.get("operator") or step.get("mode") or "", inputs:
        case "feFlood", _, _:
            return (Copy(flood, is_flood=True),) if flood.alpha else ()
        case ("feMerge", _, _):
            return sum(inputs, ())
        case ("feBlend", "" | "normal", [top, bottom]) | ("feComposite", "" | "over", [top, bottom]):
            return bottom + top
        case "feOffset", _, [sheets, _]:
            return tuple(one._replace(dx=one.dx + number("dx"), dy=one.dy + number("dy")) for one in sheets)
        case "feGaussianBlur", _, [[one], _]:
            return (one._replace(blur=math.hypot(one.blur, max(0, number("stdDeviation")))),)
        case "feMorphology", operator, [[one], _] if one.color and not one.blur:
            return (one._replace(spread=number("radius") * (1 if operator == "dilate" else -1)),)
        case "feDropShadow", _, [[one], _] if one == Copy():
            return Copy(flood, number("dx", 2), number("dy", 2), number("stdDeviation", 2)), one
        case "feComposite", "in", [[Copy(is_flood=True, color=Color() as color)], [one]]:
            return (one._replace(color=values.faded(color, one.color.alpha if one.color else 1)),)
        case "feComposite", "out", [[one], _] if one.color:
            return (one,)  # a shadow cut away under its own opaque shape looks the same as a whole one
        case "feColorMatrix", _, [[one], _] if len(matrix) == 20 and not any(matrix[n] for n in (0, 1, 2, 15, 16, 17)):
            is_linear = scope.style.get("color-interpolation-filters") != "sRGB"
            levels = (max(0, min(1, level)) for level in matrix[4:15:5])
            red, green, blue = (round(255 * level ** (1 / 2.2 if is_linear else 1)) for level in levels)
            alpha = max(0, min(1, matrix[18] * (one.color.alpha if one.color else 1)))
            return (one._replace(color=Color(red=red, green=green, blue=blue, alpha=alpha)),)
    raise Unsupported(REASON)


def with_effects(layer: Layer, sheets: Sheets, element: Element, scope: Scope, outer: Scope) -> Layer:
    """Regions and colour spaces can change a filter's look, so the effects stay only if they look as resvg has it."""
    *shadows, top = sheets
    zoom, turn = scope.matrix.scale, Matrix(*scope.matrix[:4])
    if layer.rotation or layer.matrix != IDENTITY or layer.masks or layer.effects or layer.filters or layer.opacity < 1:
        layer = Group(children=(layer,))
    effects = []
    for one in shadows:
        dx, dy = turn.point(one.dx, one.dy)
        effects.append(
            DropShadow(dx=dx, dy=dy, blur=one.blur * zoom, spread=one.spread * zoom, color=one.color or BLACK)
        )
    layer = replace(layer, effects=tuple(effects), filters=(GaussianBlur(radius=top.blur * zoom),) if top.blur else ())
    placed, page = scope.job.typefaces.placed(layer), scope.job.page
    if not (area := ink_box(placed, placed.matrix).overlap(page)).area:
        return layer
    excerpt = Excerpt(bare(element), scope, outer)
    area = on_grid(area, zoom := min(PROOF_SIDE / max(area.width, area.height), excerpt.affordable(area)))
    if (difference(our_picture((placed,), area, zoom), excerpt.drawn(area, zoom)) > 20).mean() > 0.004:
        raise Unsupported("a filter whose region or colour space changes its look")
    return layer
