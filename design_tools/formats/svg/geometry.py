"""The outlines of SVG's basic shapes, and the bounding boxes of what was built."""

from typing import Literal, NamedTuple

import skia

from design_tools.document.geometry import Box, union
from design_tools.document.layers import Container, Layer
from design_tools.formats.svg import values
from design_tools.formats.svg.scope import Scope
from design_tools.formats.svg.source import Element
from design_tools.layout.placed import walk
from design_tools.render.paths import layer_path
from design_tools.render.surface import skia_rect
from design_tools.text.turning import rulers_of
from design_tools.vector.outlines import tight_box, transformed
from design_tools.vector.path_data import parse_path

SHAPES = ("rect", "circle", "ellipse", "line", "polyline", "polygon", "path")


class Figure(NamedTuple):
    path: skia.Path
    form: Literal["rectangle", "ellipse"] | None = None
    radius: float = 0


def figure_of(element: Element, scope: Scope, rule: str = "fill-rule") -> Figure | None:
    """None for a shape that SVG says not to draw. Paths start and turn as the specification says, for dashes."""
    path, get = skia.Path(), element.get
    figure = Figure(path)
    match element.tag:
        case "rect":
            if min((box := scope.box(element))[2:]) <= 0:
                return None
            rx, ry = radii(element, scope)
            rx, ry = min(rx, box.width / 2), min(ry, box.height / 2)
            if min(rx, ry) <= 0:
                return Figure(skia.Path.Rect(skia_rect(box)), "rectangle")
            path.addRRect(skia.RRect.MakeRectXY(skia_rect(box), rx, ry), skia.PathDirection.kCW, 0)
            figure = Figure(path, "rectangle", rx) if rx == ry else figure
        case "circle" | "ellipse":
            rx, ry = (scope.length(get("r")),) * 2 if element.tag == "circle" else radii(element, scope)
            if min(rx, ry) <= 0:
                return None
            box = Box(scope.x(get("cx")) - rx, scope.y(get("cy")) - ry, 2 * rx, 2 * ry)
            figure = Figure(path.addOval(skia_rect(box), skia.PathDirection.kCW, 1), "ellipse")
        case "line":
            path.moveTo(scope.x(get("x1")), scope.y(get("y1"))).lineTo(scope.x(get("x2")), scope.y(get("y2")))
        case "polyline" | "polygon":
            numbers = values.numbers(get("points"))
            if len(numbers) < 4:
                return None
            path.addPoly(list(map(skia.Point, numbers[::2], numbers[1::2])), element.tag == "polygon")
        case _:
            figure = Figure(parse_path(get("d", ""), keep_valid_prefix=True))
    if scope.style.get(rule) == "evenodd":
        figure.path.setFillType(skia.PathFillType.kEvenOdd)
    return figure if figure.path.countVerbs() > 1 and figure.path.isFinite() else None


def unit_along(element: Element, path: skia.Path) -> float:
    """What `pathLength` makes of one unit along the path."""
    stated = [*values.numbers(element.get("pathLength")), 0][0]
    return sum(ruler.getLength() for ruler in rulers_of(path)) / stated if stated > 1e-6 else 1


def radii(element: Element, scope: Scope) -> tuple[float, float]:
    """A missing or negative radius takes the other's value."""
    rx, ry = scope.x(element.get("rx"), -1), scope.y(element.get("ry"), -1)
    return rx if rx >= 0 else ry, ry if ry >= 0 else rx


def object_box(layer: Layer | None, scope: Scope) -> Box:
    """SVG's bounding box of a built layer, in the user space of `scope`."""
    boxes, to_user = [], scope.matrix.inverse()
    for here in walk((scope.job.typefaces.placed(layer),), hidden=True) if layer else ():
        if any(one.layer.id in scope.job.undisplayed for one in (*here.ancestors[1:], here) if one.layer is not layer):
            continue
        if here.placed.text:
            boxes += [(to_user @ here.matrix @ run.matrix).box(run.box) for run in here.placed.text.runs]
        elif not isinstance(here.layer, Container):
            boxes.append(tight_box(transformed(layer_path(here.placed), to_user @ here.matrix)))
    return union(boxes)
