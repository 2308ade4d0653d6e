"""Three ways to move a part without distorting it: evenly, point by point, and behind a window."""

from collections.abc import Callable

from msgspec.structs import replace

from design_tools.adaptation.composing import Layers
from design_tools.adaptation.drawn.anatomy import DrawnAnatomy
from design_tools.adaptation.elements import Element, Piece, resized, stretched
from design_tools.document.geometry import Box, Matrix, Outline, Point, around, scaling, translation
from design_tools.document.layers import Frame, Layer, Shape
from design_tools.document.units import resolve

Move = Callable[[float, float], Point]


def carried(design: DrawnAnatomy, piece: Piece, matrix: Matrix) -> Layers:
    return {
        element: resized(design.doc, element, matrix.scale, matrix.box(element.bounds)) for element in piece.elements
    }


def window(box: Box, layers: list[Layer], key: str, name: str) -> Frame:
    inside = tuple(replace(one, x=resolve(one.x, 0) - box.x, y=resolve(one.y, 0) - box.y) for one in layers)
    return Frame(id=key, name=name, x=box.x, y=box.y, width=box.width, height=box.height, clip=True, children=inside)


def reshaped(design: DrawnAnatomy, element: Element, factor: float, move: Move) -> Layer:
    """A shape with each of its points moved. Its stroke, pattern and filters are scaled evenly by `factor`."""
    old = element.bounds
    box = around(move(*corner) for corner in old.corners)
    layer = stretched(design.doc, element, factor, box)
    if not (isinstance(layer, Shape) and isinstance(form := layer.form, Outline)):
        return layer
    onto_page = translation(old.x, old.y) @ scaling(old.width / (form.width or 1), old.height / (form.height or 1))
    points = tuple((x - box.x, y - box.y) for x, y in (move(*onto_page.point(*point)) for point in form.points))
    return replace(layer, form=replace(form, points=points, width=box.width, height=box.height))
