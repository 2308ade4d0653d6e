"""Changing the contours of shapes."""

from collections.abc import Callable, Sequence
from typing import Literal

import skia
from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.geometry import Matrix, Point
from design_tools.document.layers import Group, Layer, Shape
from design_tools.errors import DesignError
from design_tools.layout.pages import on_page
from design_tools.layout.placed import OnPage
from design_tools.limits import within
from design_tools.render.paths import layer_path
from design_tools.vector import booleans, curves
from design_tools.vector.contours import MAX_KNOTS, Contour, Knot, contours_of, divided, path_of
from design_tools.vector.reshaping import reshaped

PointAction = Literal["insert", "delete", "smooth", "corner"]


def remake(doc: Document, layer: str, change: Callable[[OnPage], Sequence[Layer]]) -> Document:
    return tree.substitute(doc, tree.find_all(doc, layer), lambda found: change(on_page(doc, found)))


def edit_contours(doc: Document, layer: str, change: Callable[[Contour, float], Contour]) -> Document:
    """Changes each contour of a shape, or of every shape in a group. `change` also gets a page pixel's local size."""

    def edited(here: OnPage) -> Layer:
        if isinstance(group := here.layer, Group):
            inner = (OnPage(child, here.matrix @ child.matrix, ()) for child in here.placed.children)
            parts = (
                edited(one) if isinstance(one.layer, Shape | Group) else old
                for one, old in zip(inner, group.children, strict=True)
            )
            return replace(group, children=tuple(parts))
        if not isinstance(here.layer, Shape):
            hint = "use text_to_outlines first" if here.placed.text else "name a shape or a group"
            raise DesignError(f"{here.layer.name!r} is a {here.layer.type} layer, with no path to change; {hint}")
        path, contours, knots = layer_path(here.placed), list[Contour](), 0
        for contour in contours_of(path):
            contours.append(change(contour, 1 / (here.matrix.scale or 1)))
            within(knots := knots + len(contours[-1].knots), MAX_KNOTS, "points in the result")
        return reshaped(here.placed, path_of(contours, path)) if contours else here.layer

    return remake(doc, layer, lambda here: [edited(here)])


def with_edit(
    contour: Contour, index: int, to_local: Matrix, action: PointAction | None, to: Point | None, by: Point | None
) -> Contour:
    knots = list(contour.knots)
    if action == "delete":
        return Contour(knots[:index] + knots[index + 1 :], contour.closed)
    if action == "insert":
        if index + 1 < len(knots) or contour.closed:
            knots[index], added, knots[(index + 1) % len(knots)] = divided(*contour.pairs()[index], 0.5)
        elif to or by:
            added = Knot(knots[index].at)
        else:
            raise DesignError("a point inserted after the last needs `to` or `by`")
        knots.insert(index := index + 1, added)
    at = complex(*to_local.point(*to)) if to else knots[index].at
    at += complex(*Matrix(*to_local[:4]).point(*(by or (0, 0))))
    knots[index] = Knot(at) if action == "corner" else knots[index]._replace(at=at)
    if action == "smooth":
        knots[index] = curves.smooth_knot(Contour(knots, contour.closed), index)
    return Contour(knots, contour.closed)


def without_holes(area: skia.Path) -> skia.Path:
    return booleans.united([path_of([contour]) for contour in contours_of(area)])
