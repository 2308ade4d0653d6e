"""Shapes and pictures in page space. Scale is folded into them, so that their sizes read true when they are edited.

A gradient or pattern arrives with a `matrix` that leads to the page, and leaves with one that suits its layer.
"""

import math
from typing import Any, Literal, TypeVar

import skia
from msgspec.structs import replace

from design_tools.document.geometry import IDENTITY, Box, Matrix, scaling, translation
from design_tools.document.layers import Image, Layer, Shape
from design_tools.document.paint import Gradient, Paint, Pattern, Picture, Stroke
from design_tools.vector.outlines import outline_in, tight_box, transformed

Kind = TypeVar("Kind", bound=Layer)
AnyPaint = TypeVar("AnyPaint", bound=Paint | None)


def is_upright(matrix: Matrix) -> bool:
    return abs(matrix.b) + abs(matrix.c) <= 1e-6 * matrix.scale


def keeps_angles(matrix: Matrix) -> bool:
    a, b, c, d = matrix[:4]
    return min(abs(a - d) + abs(b + c), abs(a + d) + abs(b - c)) <= 1e-4 * matrix.scale


def posed(layer: Kind, width: float, height: float, matrix: Matrix) -> Kind:
    """Puts a layer of this size where `matrix` takes its local space: by a rotation if one will do."""
    a, b, c, d, x, y = matrix
    if abs(a - d) + abs(b + c) + abs(matrix.scale - 1) > 1e-4:
        return replace(layer, x=x, y=y, matrix=Matrix(a, b, c, d))
    x, y = matrix.point(width / 2, height / 2)
    degrees = round(math.degrees(math.atan2(b, a)), 4)
    return replace(layer, x=round(x - width / 2, 5), y=round(y - height / 2, 5), rotation=degrees)


def paint_in(paint: AnyPaint, width: float, height: float, to_page: Matrix) -> AnyPaint:
    if isinstance(paint, Gradient | Pattern):
        space = to_page @ scaling(width or 1, height or 1) if isinstance(paint, Gradient) else to_page
        return replace(paint, matrix=space.inverse() @ paint.matrix)
    return paint


def stroke_in(stroke: Stroke | None, width: float, height: float, to_page: Matrix) -> Stroke | None:
    return stroke and replace(stroke, paint=paint_in(stroke.paint, width, height, to_page))


def scaled_stroke(stroke: Stroke | None, zoom: float) -> Stroke | None:
    if stroke is None:
        return None
    dash = tuple(length * zoom for length in stroke.dash)
    return replace(stroke, width=round(stroke.width * zoom, 6), dash=dash, dash_offset=stroke.dash_offset * zoom)


def drawn_shape(
    path: skia.Path,
    matrix: Matrix,
    fill: Paint | None,
    stroke: Stroke | None,
    form: Literal["rectangle", "ellipse"] | None = None,
    radius: float = 0,
) -> Shape:
    """`matrix` takes the path and the stroke's lengths to the page. `form` says that the path is that plain shape."""
    zoom = matrix.scale
    folds = keeps_angles(matrix) or not (stroke or radius)
    folded = matrix if folds and (form is None or is_upright(matrix)) else scaling(zoom, zoom)
    box = tight_box(path := transformed(path, folded))
    to_page = matrix @ folded.inverse() @ translation(box.x, box.y)
    size = round(box.width, 5), round(box.height, 5)
    shape = Shape(
        form=form or outline_in(path, box),
        width=size[0],
        height=size[1],
        radius=(radius * zoom,) * 4,
        fill=paint_in(fill, *size, to_page),
        stroke=stroke_in(scaled_stroke(stroke, zoom), *size, to_page),
    )
    return posed(shape, *size, to_page)


def drawn_picture(picture: Picture, box: Box, matrix: Matrix = IDENTITY, **fields: Any) -> Image:
    zoom_x, zoom_y = math.hypot(matrix.a, matrix.b), math.hypot(matrix.c, matrix.d)
    if fields.setdefault("fit", "stretch") != "stretch":
        zoom_x = zoom_y = matrix.scale
    width, height = box.width * zoom_x, box.height * zoom_y
    to_page = matrix @ translation(box.x, box.y) @ scaling(1 / zoom_x, 1 / zoom_y)
    return posed(Image(picture=picture, width=width, height=height, **fields), width, height, to_page)
