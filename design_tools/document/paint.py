"""What fills and strokes are made of."""

from typing import Literal, NamedTuple

from design_tools.document.color import Color
from design_tools.document.geometry import IDENTITY, Matrix, Point
from design_tools.document.node import Asset, Node


class Stop(NamedTuple):
    at: float
    color: Color


class Gradient(Node, frozen=True, kw_only=True, tag=True):
    """Points and radii are in the unit square of the layer's box, after `matrix`.

    A CSS gradient has an `angle` or `reach` instead, since its geometry depends on the box's proportions.
    """

    kind: Literal["linear", "radial", "conic"]
    stops: tuple[Stop, ...]
    start: Point = (0.5, 0.5)  # a radial's focus
    end: Point = (0.5, 0.5)  # a radial's or conic's centre
    start_radius: float = 0
    radius: float = 0.5
    matrix: Matrix = IDENTITY
    spread: Literal["pad", "repeat", "reflect"] = "pad"
    angle: float | None = None  # CSS degrees: 0 points up, 90 right
    reach: Literal["closest-side", "farthest-side", "closest-corner", "farthest-corner"] | None = None
    circle: bool = False


class Picture(Node, frozen=True, kw_only=True, tag=True):
    """An image file, and its size once turned upright."""

    asset: Asset
    width: int
    height: int


Paint = Color | Gradient


class Stroke(Node, frozen=True, kw_only=True):
    paint: Paint
    width: float = 1
    align: Literal["center", "inside", "outside"] = "center"
    cap: Literal["butt", "round", "square"] = "butt"
    join: Literal["miter", "round", "bevel"] = "miter"
    miter_limit: float = 4
    dash: tuple[float, ...] = ()
    dash_offset: float = 0
    behind_fill: bool = False
