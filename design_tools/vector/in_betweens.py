"""The look of a shape that is part of the way from one to another."""

from msgspec.structs import replace

from design_tools.document.color import Color, mixed
from design_tools.document.layers import Shape
from design_tools.document.paint import Paint


def paint_between(one: Paint | None, other: Paint | None, share: float) -> Paint | None:
    colors = [paint for paint in (one, other) if isinstance(paint, Color)]
    if not colors or len(colors) < bool(one) + bool(other):
        return one if share < 0.5 else other
    clear = replace(colors[0], alpha=0)
    return mixed(colors[0] if one else clear, colors[-1] if other else clear, share)


def shape_between(shape: Shape, one: Shape, other: Shape, share: float) -> Shape:
    stroke = one.stroke or other.stroke
    if stroke:
        start, end = (side.stroke or replace(stroke, width=0) for side in (one, other))
        width = start.width + (end.width - start.width) * share
        stroke = replace(stroke, paint=paint_between(start.paint, end.paint, share) or start.paint, width=width)
    opacity = one.opacity + (other.opacity - one.opacity) * share
    return replace(shape, fill=paint_between(one.fill, other.fill, share), stroke=stroke, opacity=opacity)
