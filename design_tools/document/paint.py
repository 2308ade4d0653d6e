"""What fills and strokes are made of."""

from typing import Literal, NamedTuple

from design_tools.document.color import Color
from design_tools.document.geometry import IDENTITY, Box, Matrix, Outline, Point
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


class Origin(Node, frozen=True, kw_only=True):
    """Where a rasterised layer shows another picture, which it names without keeping it in the document."""

    digest: str
    matrix: Matrix | None  # from that picture's unit square to this one's; None if it was bent or mirrored
    shown: Box  # in this one's unit square


class Picture(Node, frozen=True, kw_only=True, tag=True):
    """An image file, and its size once turned upright."""

    asset: Asset
    width: int
    height: int
    drawing: Asset | None = None  # the SVG that it was made from, which is sharper redrawn than shrunk
    origins: tuple[Origin, ...] = ()


class Mark(Node, frozen=True, kw_only=True):
    """One drawing in a pattern's tile. `matrix` maps the outline's box to the tile."""

    outline: Outline
    matrix: Matrix = IDENTITY
    fill: "Paint | None" = None
    stroke: "Stroke | None" = None
    opacity: float = 1


class Pattern(Node, frozen=True, kw_only=True, tag=True):
    """A tile, from 0, 0 to `width`, `height`, that repeats. `matrix` maps it to pixels from the box's top left."""

    width: float
    height: float
    background: Color | None = None
    picture: Picture | None = None  # stretched over the tile
    marks: tuple[Mark, ...] = ()  # on top, and cut off at the tile's edges
    matrix: Matrix = IDENTITY


class ImageFill(Node, frozen=True, kw_only=True, tag=True):
    picture: Picture
    fit: Literal["cover", "contain", "stretch"] = "cover"
    focus: Point = (0.5, 0.5)


class MeshPoint(NamedTuple):
    at: Point  # in the unit square of the layer's box
    color: Color


class Mesh(Node, frozen=True, kw_only=True, tag=True):
    """Colours that are pinned at points and blend smoothly between them."""

    points: tuple[MeshPoint, ...]


Paint = Color | Gradient | Pattern | ImageFill | Mesh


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


def visible(paint: Paint | None) -> Paint | None:
    """None for `none` and `transparent`."""
    return None if isinstance(paint, Color) and not paint.alpha else paint


def stroke_of(paint: Paint | None, width: float) -> Stroke | None:
    return Stroke(paint=shown, width=width) if (shown := visible(paint)) else None


def is_opaque_color(paint: Paint | None) -> bool:
    return isinstance(paint, Color) and paint.alpha == 1
