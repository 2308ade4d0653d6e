"""How far a layer's ink can reach."""

import math

from design_tools.document.geometry import Box, Matrix, union
from design_tools.document.layers import Frame, Image, Layer, Shape
from design_tools.document.paint import Stroke
from design_tools.layout.placed import Placed


def stroke_reach(stroke: Stroke | None) -> float:
    return stroke.width * (max(1.5, stroke.miter_limit) if stroke.join == "miter" else 1.5) if stroke else 0


def spread(layer: Layer) -> float:
    """How far filters and effects carry a pixel, in the layer's units."""
    shadows = (3 * effect.blur + math.hypot(effect.dx, effect.dy) for effect in layer.effects)
    return sum(3 * blur.radius for blur in layer.filters) + max(shadows, default=0)


def ink_box(placed: Placed, matrix: Matrix) -> Box:
    """A box around all that the layer draws, after `matrix` maps its local space."""
    layer = placed.layer
    boxes = [
        matrix.box(placed.box.grown(stroke_reach(layer.stroke) if isinstance(layer, Shape | Image | Frame) else 0))
    ]
    for run in placed.text.runs if placed.text else ():
        boxes.append((matrix @ run.matrix).box(run.box.grown(run.size * 0.6 + stroke_reach(run.style.stroke))))
    if not (isinstance(layer, Frame) and layer.clip):
        boxes += [ink_box(child, matrix @ child.matrix) for child in placed.children if child.layer.visible]
    return union(boxes).grown(spread(layer) * matrix.scale + 1)
