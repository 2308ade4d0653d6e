"""HTML in <foreignObject>: draw.io's and Mermaid's labels, and Figma's angular gradients and background blurs."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from design_tools.document.color import Color
from design_tools.document.effects import BackdropBlur
from design_tools.document.geometry import IDENTITY, Box, Matrix, scaling, translation
from design_tools.document.gradients import parse_paint, split_outside_brackets
from design_tools.document.layers import Group, Layer, Shape, Text
from design_tools.document.paint import Gradient, Paint, Stop, Stroke
from design_tools.errors import DesignError
from design_tools.formats.rebuilding.lettering import painted_in
from design_tools.formats.rebuilding.shapes import drawn_shape, posed
from design_tools.formats.svg import values
from design_tools.formats.svg.html_boxes import Layout, Part, border_width, shrinks_to_fit, size_of
from design_tools.formats.svg.masking import STEPS, clip_paths, with_clips
from design_tools.formats.svg.paints import color_of
from design_tools.formats.svg.scope import Scope
from design_tools.formats.svg.source import Element
from design_tools.limits import MAX_LENGTH, within

AS_HTML = {
    "fill": "currentColor",
    "fill-opacity": "1",
    "stroke": "none",
    "space": "default",
    "dominant-baseline": "auto",
}
MEASURED = 0.25  # a label this close to the width of its <foreignObject> was once exactly as wide, in another font


def foreign_layer(element: Element, outer: Scope) -> Layer | None:
    port, zoom = outer.box(element), outer.matrix.scale
    if min(port[2:]) <= 0:
        return None
    within(max(port[2:]) * zoom, 10 * MAX_LENGTH, "pixels along a side of a <foreignObject>")
    scope = outer.restyled(AS_HTML)
    if element.xpath(".//*[@transform!='none' or @filter!='none' or starts-with(@writing-mode, 'vertical')]"):
        scope.job.notes.append("transforms, filters and vertical text inside <foreignObject> were ignored")
    view = Box(0, 0, port.width * zoom, port.height * zoom)
    laid = Layout(scope).content(element, scope, view.width, view.height)
    to_page = scope.matrix @ translation(port.x, port.y) @ scaling(1 / zoom, 1 / zoom)
    shift, layers = recentred(laid.parts, view), list[Layer]()
    for box, source, wraps_at in laid.at(shift, laid.margins[0]):
        if isinstance(source, Text):  # never cut off, since a stand-in font may need more room
            if source.text.strip():
                place = to_page @ translation(box.x, box.y)
                layers.append(painted_in(replace(source, width=wraps_at and round(wraps_at, 3)), *box[2:], place))
        elif (box := box if element.get("overflow") == "visible" else box.overlap(view)).area:
            layers += panels(*source, box, to_page)
    if scope.style.get("visibility") in ("hidden", "collapse"):
        layers = [replace(layer, visible=False) for layer in layers]
    return layers[0] if len(layers) == 1 else Group(children=tuple(layers)) if layers else None


def recentred(parts: list[Part], view: Box) -> float:
    """Mermaid centres a label by making its <foreignObject> just as wide. This keeps it centred in any font."""
    if not parts or isinstance(source := parts[0].source, Text) or not shrinks_to_fit(source[0]):
        return 0
    spare = view.width - parts[0].box.width
    is_measured = abs(spare) < MEASURED * view.width and not parts[0].box.x
    return spare / 2 if is_measured and source[1].style.get("text-align", "center") == "center" else 0


def panels(element: Element, scope: Scope, box: Box, to_page: Matrix) -> Iterator[Layer]:
    """What an HTML box paints: its blurred backdrop, its backgrounds and its border."""
    zoom, to_page = scope.matrix.scale, to_page @ translation(box.x, box.y)
    radius = min(max(0, size_of(element, scope, "border-radius", min(box[2:])) or 0), min(box[2:]) / 2)
    blank = posed(Shape(width=box.width, height=box.height, radius=(radius,) * 4), *box[2:], to_page)
    own = scope.moved(scope.matrix.inverse() @ to_page @ scaling(zoom, zoom))  # a clip path starts at the box's corner
    extent, shapes = Box(0, 0, box.width / zoom, box.height / zoom), list[Shape]()
    if glass := frosting(element, scope):
        if len(paths := clip_paths(element, own, lambda: extent)) == 1:
            yield replace(drawn_shape(paths[0], IDENTITY, None, None), name="background blur", effects=(glass,))
        else:
            shapes.append(replace(blank, name="background blur", effects=(glass,)))
    shapes += [replace(blank, fill=paint) for paint in backgrounds(element, scope)]
    if width := border_width(element, scope):
        words = split_outside_brackets(element.get("border"), " ")
        color = next(color for word in (*words, "currentColor") if (color := color_of(word, scope)))
        shapes.append(replace(blank, stroke=Stroke(paint=color, width=width, align="inside")))
    around = (one for one in element.iterancestors() if one.xpath("ancestor::foreignObject"))
    opacity = math.prod(values.share(one.get("opacity")) for one in (element, *around))
    for shape in shapes:
        yield with_clips(replace(shape, id=Group().id, opacity=opacity), element, own, lambda: extent)


def frosting(element: Element, scope: Scope) -> BackdropBlur | None:
    steps = dict(re.findall(r"([a-z-]+)\(([^()]*)\)", element.get("backdrop-filter", "")))
    if steps.keys() - {"blur", "saturate"}:
        scope.job.notes.append("of a backdrop-filter, only blur and saturate are read")
    if (radius := scope.length(steps.get("blur")) * scope.matrix.scale) <= 0:
        return None
    amount, unit = values.quantity(steps.get("saturate")) or (1, "")
    return BackdropBlur(radius=min(radius, MAX_LENGTH), saturation=max(0, amount / (100 if unit else 1)))


def backgrounds(element: Element, scope: Scope) -> Iterator[Paint]:
    """The lowest first."""
    if (color := color_of(element.get("background-color"), scope)) and color.alpha:
        yield color
    for text in reversed(split_outside_brackets(element.get("background-image", ""), ",")):
        try:
            if text != "none":
                yield premultiplied(paint) if isinstance(paint := parse_paint(text), Gradient) else paint
        except DesignError:
            scope.job.notes.append(f"left out, as not supported: the background {text[:60]!r}")


def premultiplied(gradient: Gradient) -> Gradient:
    """In CSS, the fainter of two stops gives less of its hue. More stops stand for that."""
    stops = [gradient.stops[0]]
    for (start, first), (end, last) in pairwise(gradient.stops):
        if first.alpha != last.alpha and first.rgb != last.rgb and start < end:
            for share in (step / STEPS for step in range(1, STEPS)):
                alpha = first.alpha + (last.alpha - first.alpha) * share
                weight = share * last.alpha / alpha
                red, green, blue = (round(a + (b - a) * weight) for a, b in zip(first.rgb, last.rgb, strict=True))
                stops.append(Stop(start + (end - start) * share, Color(red=red, green=green, blue=blue, alpha=alpha)))
        stops.append(Stop(end, last))
    return replace(gradient, stops=tuple(stops))
