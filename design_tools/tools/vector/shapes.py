"""Drawing shapes."""

from collections.abc import Callable
from typing import Annotated, Literal, Unpack

import skia
from msgspec.structs import replace
from pydantic import Field

from design_tools.document import tree
from design_tools.document.color import BLACK
from design_tools.document.document import Document
from design_tools.document.geometry import NO_SIDES, Box, Outline, Point
from design_tools.document.layers import Layer, Shape
from design_tools.document.paint import Stroke, stroke_of, visible
from design_tools.editing.painting import Cap, Dash, dashed
from design_tools.editing.placement import add_in_proportion, add_layer
from design_tools.errors import DesignError
from design_tools.registry import tool
from design_tools.tools.arguments import Angle, Distance, LayerRef, PaintArg, PointArg, Share, SidesArg, Size
from design_tools.tools.placement import Placement
from design_tools.vector import figures
from design_tools.vector.booleans import Join
from design_tools.vector.contours import contours_of, path_of
from design_tools.vector.curves import rounded
from design_tools.vector.outlines import outline_in, shape_of, tight_box
from design_tools.vector.path_data import parse_path

Seed = Annotated[int, Field(ge=0, le=2**31)]
Points = Annotated[int, Field(ge=3, le=500)]
Turns = Annotated[float, Field(ge=0.25, le=200)]


class ShapeOptions(Placement, total=False):
    fill: PaintArg
    stroke: PaintArg
    stroke_width: Distance
    cap: Cap
    join: Join


def painted(shape: Shape, options: ShapeOptions) -> Shape:
    """Black unless it is given a fill or a stroke. An open path is stroked unless it is given a fill."""
    is_line = isinstance(shape.form, Outline) and "Z" not in shape.form.verbs and "fill" not in options
    paint = options.get("stroke", BLACK if is_line or "stroke_width" in options else None)
    stroke = stroke_of(paint, options.get("stroke_width", 2 if is_line else 1))
    if stroke and is_line:
        stroke = replace(stroke, cap="round", join="round")
    if not stroke and "stroke" not in options and options.keys() & {"cap", "join"}:
        raise DesignError("cap and join shape a stroke; give `stroke` or `stroke_width` too")
    stroke = stroke and tree.changed(stroke, cap=options.get("cap"), join=options.get("join"))
    return replace(shape, fill=visible(options.get("fill", None if stroke else BLACK)), stroke=stroke)


def add_figure(
    doc: Document, name: str, natural: Point, draw: Callable[[float, float], skia.Path], options: ShapeOptions
) -> Document:
    """Adds a shape that is drawn for its real size."""
    doc, (_, _, width, height) = add_in_proportion(doc, shape := Shape(name=name), natural, options)
    box = Box(0, 0, *((width, height) if min(width, height) >= 0.01 else natural))
    form = outline_in(draw(box.width, box.height), box)
    return tree.edit_as(doc, shape.id, Shape, lambda old: painted(replace(old, form=form), options))


def add_stretched(doc: Document, name: str, path: skia.Path, options: ShapeOptions, radius: float = 0) -> Document:
    def draw(width: float, height: float) -> skia.Path:
        sharp = figures.filling(path, width, height)
        if not radius:
            return sharp
        return figures.filling(path_of(rounded(contour, radius) for contour in contours_of(sharp)), width, height)

    box = tight_box(path)
    return add_figure(doc, name, (100, 100 * box.height / box.width), draw, options)


@tool(
    {"x": 20, "y": 20, "width": 200, "height": 80, "radius": 12, "fill": "#e4572e"},
    words="box square panel card, band bar strip block, draw",
)
def add_rectangle(doc: Document, *, radius: SidesArg = NO_SIDES, **options: Unpack[ShapeOptions]) -> Document:
    """Add a rectangle. `fill` is a colour or a CSS gradient."""
    return add_layer(doc, painted(Shape(name="rectangle", radius=radius), options), options)


@tool({"x": 20, "y": 20, "width": 80, "height": 80, "fill": "gold"}, words="circle oval dot ring, round disc, draw")
def add_ellipse(doc: Document, **options: Unpack[ShapeOptions]) -> Document:
    """Add an ellipse, or with only a width or a height a circle."""
    return add_in_proportion(doc, painted(Shape(name="ellipse", form="ellipse"), options), (100, 100), options)[0]


@tool(
    {"x": 40, "y": 500, "width": 200, "dash": "dotted"},
    words="rule divider separator underline hairline, horizontal vertical, draw",
)
def add_line(
    doc: Document,
    *,
    start: PointArg | None = None,
    end: PointArg | None = None,
    stroke: PaintArg = BLACK,
    stroke_width: Size = 1,
    dash: Dash = "solid",
    cap: Cap | None = None,
    **place: Unpack[Placement],
) -> Document:
    """Add a line from `start` to `end`, or a rule that has only a `width` or a `height`."""
    if (start is None) != (end is None) or (start and start == end):
        raise DesignError("give two different points, start and end, or neither and a width or height")
    upright = "height" in place and "width" not in place
    path = skia.Path.Line(start or (0, 0), end or (0 if upright else 100, 100 if "height" in place else 0))
    pen = tree.changed(dashed(Stroke(paint=stroke, width=stroke_width), dash), cap=cap)
    line = shape_of(path, name="line", stroke=pen)
    return add_layer(doc, line, place)


@tool({"start": [40, 40], "end": [200, 120], "bend": 0.2}, words="pointer connector direction curved, point at")
def add_arrow(
    doc: Document,
    start: PointArg,
    end: PointArg,
    *,
    fill: PaintArg = BLACK,
    thickness: Size = 4,
    bend: Annotated[float, Field(ge=-1, le=1)] = 0,
    both_ends: bool = False,
    **place: Unpack[Placement],
) -> Document:
    """Add an arrow that points at `end`. `bend` bows it leftwards by that share of its length."""
    if abs(complex(*start) - complex(*end)) < 0.1:
        raise DesignError("start and end must be different points")
    path = figures.arrow(complex(*start), complex(*end), thickness, bend, both_ends)
    return add_layer(doc, shape_of(path, name="arrow", fill=fill), place)


@tool(
    {"sides": 6, "x": 20, "y": 20, "width": 120, "fill": "teal"},
    words="triangle pentagon hexagon octagon, diamond, sides",
)
def add_polygon(doc: Document, *, sides: Points = 6, radius: Distance = 0, **options: Unpack[ShapeOptions]) -> Document:
    """Add a polygon, regular unless it has both width and height. `radius` rounds its corners."""
    return add_stretched(doc, "polygon", figures.regular_polygon(sides), options, radius)


@tool(
    {"points": 16, "inner": 0.85, "width": 120, "fill": "gold"},
    words="burst seal sticker badge sparkle rosette, sunburst, points",
)
def add_star(
    doc: Document,
    *,
    points: Points = 5,
    inner: Annotated[float, Field(ge=0.01, le=1)] = 0.45,
    radius: Distance = 0,
    **options: Unpack[ShapeOptions],
) -> Document:
    """Add a star or a starburst. `inner` is the share of the way out that its valleys lie."""
    return add_stretched(doc, "star", figures.star(points, inner), options, radius)


@tool(
    {"sweep": 270, "hole": 0.7, "width": 120, "fill": "teal"},
    words="pie slice sector semicircle progress ring gauge, half circle, rainbow, donut segment",
)
def add_arc(
    doc: Document,
    *,
    start: Angle = 0,
    sweep: Annotated[float, Field(ge=-360, le=360)] = 180,
    hole: Annotated[float, Field(ge=0, lt=1)] | None = None,
    **options: Unpack[ShapeOptions],
) -> Document:
    """Add part of the box's ellipse, in degrees clockwise from the top: a line, or with fill or `hole` a sector."""
    if abs(sweep) < 0.01:
        raise DesignError("sweep cannot be 0")
    hole = 0 if hole is None and visible(options.get("fill")) else hole
    return add_figure(doc, "arc", (100, 100), lambda w, h: figures.arc(Box(0, 0, w, h), start, sweep, hole), options)


@tool({"d": "M20 80 Q70 0 120 80 Z", "fill": "teal"}, words="pen bezier curve custom outline svg draw, heart, freeform")
def add_path(doc: Document, d: str, *, even_odd: bool = False, **options: Unpack[ShapeOptions]) -> Document:
    """Add a shape from SVG path data. It lies where `d` says, unless x, y, width or height move or scale it."""
    path = parse_path(d)
    path.setFillType(skia.PathFillType.kEvenOdd if even_odd else skia.PathFillType.kWinding)
    shape, box = painted(shape_of(path, name="path"), options), tight_box(path)
    if path.countVerbs() < 2 or not (box.width or box.height):
        raise DesignError("the path draws nothing; write at least two points, as in 'M0 0 L10 10'")
    if not box.area or options.keys().isdisjoint({"width", "height"}):
        return add_layer(doc, shape, options)
    placed: ShapeOptions = (
        {"x": box.x, "y": box.y, **options} if options.keys().isdisjoint({"at", "below"}) else options
    )
    return add_figure(doc, "path", (box.width, box.height), lambda w, h: figures.filling(path, w, h), placed)


@tool({"seed": 3, "width": 160, "fill": "salmon"}, words="organic pebble fluid abstract, amoeba, splash, irregular")
def add_blob(
    doc: Document,
    *,
    lobes: Annotated[int, Field(ge=3, le=40)] = 6,
    variation: Share = 0.5,
    seed: Seed = 1,
    **options: Unpack[ShapeOptions],
) -> Document:
    """Add a soft organic shape. Each `seed` gives another."""
    return add_stretched(doc, "blob", figures.blob(lobes, variation, seed), options)


@tool(
    {"y": 500, "width": 600, "height": 100, "fill": "teal"},
    words="squiggle zigzag wavy edge divider sea, ripple, sine, scalloped",
)
def add_wave(
    doc: Document,
    *,
    cycles: Turns = 3,
    swing: Size | None = None,
    zigzag: bool = False,
    solid: Literal["bottom", "top"] = "bottom",
    **options: Unpack[ShapeOptions],
) -> Document:
    """Add a wavy line, or with `fill` a band that has one wavy edge. `swing` is from crest to trough."""
    side = solid if visible(options.get("fill")) else None

    def draw(width: float, height: float) -> skia.Path:
        tall = min(height, swing or (min(height / 2, width / cycles / 5) if side else height))
        return figures.wave(width, height, cycles, tall, zigzag, side)

    return add_figure(doc, "wave", (300, 60 if side else 75 / cycles), draw, options)


@tool({"turns": 4, "width": 140, "stroke": "teal"}, words="coil swirl curl")
def add_spiral(
    doc: Document,
    *,
    turns: Turns = 3,
    inner: Annotated[float, Field(ge=0, le=0.95)] = 0,
    **options: Unpack[ShapeOptions],
) -> Document:
    """Add an evenly spaced spiral line. It starts at `inner` of its radius."""
    return add_stretched(doc, "spiral", figures.spiral(turns, inner), options)


@tool({"x": 30, "y": 30, "width": 220, "height": 130, "fill": "white"}, words="callout balloon quote chat tooltip")
def add_speech_bubble(
    doc: Document,
    *,
    tail: figures.Side = "bottom",
    tail_at: Share = 0.25,
    radius: Distance | None = None,
    **options: Unpack[ShapeOptions],
) -> Document:
    """Add a speech bubble whose tail lies inside its box, `tail_at` of the way along that side."""
    return add_figure(
        doc, "bubble", (200, 140), lambda w, h: figures.speech_bubble(w, h, tail, tail_at, radius), options
    )


@tool({"x": 30, "y": 30, "width": 300, "height": 70, "fill": "crimson"}, words="banner sash flag award label")
def add_ribbon(
    doc: Document,
    *,
    style: Literal["notched", "pointed", "folded", "bookmark"] = "notched",
    **options: Unpack[ShapeOptions],
) -> Document:
    """Add a ribbon to set words on."""
    natural = (60, 120) if style == "bookmark" else (300, 60)
    return add_figure(doc, "ribbon", natural, lambda w, h: figures.ribbon(w, h, style), options)


@tool({"layer": "card", "radius": "16 16 0 0"}, words="rounded border-radius pill")
def set_corner_radius(doc: Document, layer: LayerRef, radius: SidesArg) -> Document:
    """Round a rectangle, frame or image: one radius, or four clockwise from the top left."""

    def change(old: Layer) -> Layer:
        if isinstance(old, Shape) and old.form != "rectangle":
            raise DesignError(f"{old.name!r} is not a rectangle; use round_corners")
        return tree.changed(old, radius=radius)

    return tree.edit(doc, layer, change)
