"""Fills, strokes and outlines as SVG attributes and elements."""

import math

import skia
from msgspec.structs import replace

from design_tools.document.color import Color
from design_tools.document.geometry import IDENTITY, Box, Matrix, translation
from design_tools.document.gradients import gradient_geometry
from design_tools.document.paint import Gradient, Paint, Pattern, Stroke
from design_tools.formats.flattening.rasters import paint_picture
from design_tools.formats.svg.sheet import Attributes, Sheet, given, node
from design_tools.formats.svg.source import Element
from design_tools.formats.svg.values import written, written_matrix
from design_tools.render.paths import outline_path
from design_tools.vector.outlines import outline_in, tight_box
from design_tools.vector.path_data import path_data

LARGEST_PAINT = 8_000_000  # pixels


def transform(matrix: Matrix) -> str | None:
    return None if matrix == IDENTITY else written_matrix(matrix)


def colored(color: Color, which: str, opacity_name: str) -> Attributes:
    return {which: replace(color, alpha=1).hex, opacity_name: round(color.alpha, 4) if color.alpha < 1 else None}


def painted(sheet: Sheet, paint: Paint | None, box: Box, which: str = "fill", reach: float = 0) -> Attributes:
    """`reach` is how far beyond the box the paint is needed."""
    if paint is None:
        return {which: "none"}
    if isinstance(paint, Color):
        return colored(paint, which, f"{which}-opacity")
    if isinstance(paint, Gradient) and paint.kind != "conic":
        return {which: sheet.define(gradient(paint, box))}
    if isinstance(paint, Pattern) and not paint.picture:
        return {which: sheet.define(pattern(sheet, paint, box))}
    return {which: sheet.define(pictured(sheet, paint, box, box.grown(reach + 2)))}


def gradient(paint: Gradient, box: Box) -> Element:
    (x1, y1), (x2, y2), inner, radius, matrix = gradient_geometry(paint, box.width, box.height)
    stops = (given(node("stop", offset=at), colored(color, "stop-color", "stop-opacity")) for at, color in paint.stops)
    if paint.kind == "linear":
        element = node("linearGradient", *stops, x1=x1, y1=y1, x2=x2, y2=y2)
    else:
        focus = {} if (x1, y1) == (x2, y2) else {"fx": x1, "fy": y1}
        element = node("radialGradient", *stops, cx=x2, cy=y2, r=radius, fr=inner or None, **focus)
    rest: Attributes = {
        "gradientUnits": "userSpaceOnUse",
        "gradientTransform": transform(translation(box.x, box.y) @ matrix),
        "spreadMethod": None if paint.spread == "pad" else paint.spread,
    }
    return given(element, rest)


def pattern(sheet: Sheet, paint: Pattern, box: Box) -> Element:
    tile, onto_layer = {"width": paint.width, "height": paint.height}, translation(box.x, box.y) @ paint.matrix
    element = node("pattern", patternUnits="userSpaceOnUse", patternTransform=transform(onto_layer), **tile)
    if paint.background:
        element.append(given(node("rect", **tile), painted(sheet, paint.background, box)))
    for mark in paint.marks:
        own = Box(0, 0, mark.outline.width, mark.outline.height)
        parts = drawn(sheet, path_node(outline_path(mark.outline, *own[2:])), own, mark.fill, mark.stroke)
        opacity = mark.opacity if mark.opacity < 1 else None
        element.append(node("g", *parts, transform=transform(mark.matrix), opacity=opacity))
    return element


def pictured(sheet: Sheet, paint: Paint, box: Box, area: Box) -> Element:
    """A paint that SVG lacks, as one tile of pixels. What it fills stays a vector."""
    zoom = min(sheet.scale, math.sqrt(LARGEST_PAINT / area.area))
    if isinstance(paint, Gradient) or not hasattr(paint, "picture"):
        sheet.job.notes.append("SVG has no conic or mesh gradients, so they are pictures inside their vector shapes")
    tile = sheet.picture(paint_picture(paint, box, area, zoom), Box(0, 0, area.width, area.height))
    return node("pattern", tile, patternUnits="userSpaceOnUse", **area._asdict())


def stroked(sheet: Sheet, stroke: Stroke | None, box: Box) -> Attributes:
    """Inside and outside strokes are twice as wide, for the caller to cut."""
    if not stroke or stroke.width <= 0:
        return {}
    return painted(sheet, stroke.paint, box, "stroke", 2 * stroke.width) | {
        "stroke-width": stroke.width * (1 if stroke.align == "center" else 2),
        "stroke-linecap": None if stroke.cap == "butt" else stroke.cap,
        "stroke-linejoin": None if stroke.join == "miter" else stroke.join,
        "stroke-miterlimit": None if stroke.miter_limit == 4 else stroke.miter_limit,
        "stroke-dasharray": written(*stroke.dash) if any(stroke.dash) else None,
        "stroke-dashoffset": stroke.dash_offset or None,
        "paint-order": "stroke" if stroke.behind_fill else None,
    }


def path_node(path: skia.Path) -> Element:
    box = tight_box(path)
    outline = outline_in(path, Box(0, 0, 1, 1))
    digits = 3 if max(box.width, box.height) > 5 else 6
    return node("path", d=path_data(outline, 1, 1, digits), fill_rule="evenodd" if outline.even_odd else None)


def twin(figure: Element, attributes: Attributes) -> Element:
    return given(figure.makeelement(figure.tag, figure.attrib), attributes)


def clip_of(sheet: Sheet, figure: Element) -> str:
    return sheet.define(node("clipPath", twin(figure, {"clip-rule": figure.get("fill-rule")})))


def drawn(sheet: Sheet, figure: Element, box: Box, fill: Paint | None, stroke: Stroke | None) -> list[Element]:
    """`figure` is a bare shape. SVG strokes only along the centre, so any other stroke is a second element."""
    inside, edge = painted(sheet, fill, box), stroked(sheet, stroke, box)
    if not (stroke and edge) or stroke.align == "center":
        return [twin(figure, inside | edge)] if fill or edge else []
    if stroke.align == "inside":
        cut = {"clip-path": clip_of(sheet, figure)}
    else:
        region = box.grown(stroke.width * max(2, stroke.miter_limit) + box.height)._asdict()
        sheets = node("rect", fill="#fff", **region), twin(figure, {})
        cut = {"mask": sheet.define(node("mask", *sheets, maskUnits="userSpaceOnUse", **region))}
    parts = [*([twin(figure, inside)] if fill else []), twin(figure, {"fill": "none"} | edge | cut)]
    return parts[::-1] if stroke.behind_fill else parts
