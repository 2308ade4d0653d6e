"""Layers' outlines as Skia paths."""

import skia

from design_tools.document.geometry import NO_SIDES, Box, Outline, Sides
from design_tools.document.layers import Frame, Image, Shape
from design_tools.document.memo import memoized
from design_tools.layout.placed import Placed
from design_tools.render.surface import skia_rect


def outline_path(outline: Outline, width: float, height: float) -> skia.Path:
    path = skia.Path()
    pen = {"M": path.moveTo, "L": path.lineTo, "Q": path.quadTo, "C": path.cubicTo, "Z": path.close}
    for verb, points in outline.segments(width, height):
        pen[verb](*(value for point in points for value in point))
    if outline.even_odd:
        path.setFillType(skia.PathFillType.kEvenOdd)
    return path


def rounded_path(box: Box, radius: Sides) -> skia.Path:
    if not any(radius):
        return skia.Path.Rect(skia_rect(box))
    rounded = skia.RRect()
    rounded.setRectRadii(skia_rect(box), [skia.Point(corner, corner) for corner in radius])
    return skia.Path.RRect(rounded)


@memoized
def layer_path(placed: Placed) -> skia.Path:
    """A shape's outline, or any other layer's box, in local space. It is shared: copy it before changing it."""
    layer, box = placed.layer, placed.box
    if isinstance(layer, Shape) and isinstance(layer.form, Outline):
        return outline_path(layer.form, box.width, box.height)
    if isinstance(layer, Shape) and layer.form == "ellipse":
        return skia.Path.Oval(skia_rect(box))
    return rounded_path(box, layer.radius if isinstance(layer, Shape | Image | Frame) else NO_SIDES)
