"""Making one shape out of several."""

from typing import Annotated

import skia
from msgspec.structs import replace
from pydantic import Field

from design_tools.document import tree
from design_tools.document.color import Color, mixed
from design_tools.document.document import Document
from design_tools.document.layers import Group, Layer, Shape, new_id
from design_tools.document.paint import Paint
from design_tools.errors import DesignError
from design_tools.layout.pages import on_page
from design_tools.layout.placed import OnPage
from design_tools.layout.repositioning import keep_followers
from design_tools.limits import within
from design_tools.registry import tool
from design_tools.render.paths import layer_path
from design_tools.tools.arguments import LayerRefs, Name
from design_tools.vector.booleans import Operation, combined, is_line, silhouette, united
from design_tools.vector.contours import contours_of, path_of
from design_tools.vector.curves import joined, matched
from design_tools.vector.fitting import fitted
from design_tools.vector.outlines import tight_box, transformed
from design_tools.vector.reshaping import as_shape, baked, require_vector

MAX_OPERANDS, MAX_PIECES = 2_000, 300
PAIR = {"layers": ["card", "dot"]}


class Operands:
    """Layers on one page, seen from the first, whose place and look the result takes."""

    def __init__(self, doc: Document, layers: list[str], least: int = 2) -> None:
        self.doc, self.found = doc, tree.find_all(doc, layers)
        within(len(self.found), MAX_OPERANDS, "layers to combine")
        ids = {found.layer.id for found in self.found}
        if len(ids) < least:
            raise DesignError("name at least two layers")
        for found in self.found:
            if found.page.id != self.found[0].page.id:
                raise DesignError("the layers must be on one page")
            if outer := next((group for group in found.ancestors if group.id in ids), None):
                raise DesignError(f"{found.layer.name!r} is inside {outer.name!r}; name only one of them")
        self.places = [on_page(doc, found) for found in self.found]
        for here in self.places:
            require_vector(here.placed)
        self.first = self.places[0].placed

    def seen(self, here: OnPage, path: skia.Path) -> skia.Path:
        return path if here is self.places[0] else transformed(path, self.places[0].matrix.inverse() @ here.matrix)

    def areas(self) -> list[skia.Path]:
        return [self.seen(here, silhouette(here.placed)) for here in self.places]

    def outlines(self) -> list[skia.Path]:
        """As `areas`, but a line stays a line."""
        return [
            self.seen(here, (layer_path if is_line(here.placed) else silhouette)(here.placed)) for here in self.places
        ]

    def shape(self, area: skia.Path, like: OnPage | None = None) -> Shape:
        shape, model = baked(self.first, area), (like or self.places[0]).placed
        own = as_shape(model)
        if is_line(model):  # its stroke has become the area
            return replace(shape, fill=own.stroke and own.stroke.paint, stroke=None)
        return replace(shape, fill=own.fill, stroke=own.stroke, opacity=own.opacity) if like else shape

    def replaced_by(self, result: Layer, name: str | None) -> Document:
        first = self.found[0]
        gone = {found.layer.id for found in self.found}
        if name:
            tree.require_free_name(
                replace(first.parent, children=tuple(c for c in first.parent.children if c.id not in gone)), name
            )
        result = replace(result, id=first.layer.id, name=name or first.layer.name)
        after = tree.substitute(self.doc, self.found, lambda found: [result] if found.layer.id == result.id else [])
        return keep_followers(self.doc, after)

    def grouped(self, shapes: list[Shape], name: str | None) -> Document:
        stem = name or self.first.layer.name
        children = tuple(
            replace(shape, id=new_id(), name=f"{stem} {n}", link=None) for n, shape in enumerate(shapes, 1)
        )
        return self.replaced_by(Group(children=children), name)


def boolean(doc: Document, layers: list[str], operation: Operation, name: str | None) -> Document:
    operands = Operands(doc, layers, 1 if operation == "unite" else 2)
    result, *others = operands.areas()
    for other in [united(others)] if operation in ("unite", "subtract") else others:
        result = combined(result, other, operation)
    if not tight_box(result).area:
        raise DesignError("nothing would be left; check how the layers overlap, and which is named first")
    return operands.replaced_by(operands.shape(result), name)


@tool(PAIR, words="boolean union merge weld combine pathfinder, add together, single shape")
def unite_shapes(doc: Document, layers: LayerRefs, *, name: Name | None = None) -> Document:
    """Replace shapes, text or groups with one shape that covers them all, in the first one's look and place."""
    return boolean(doc, layers, "unite", name)


@tool(PAIR, words="boolean difference minus front cut out punch hole knockout pathfinder, bite, notch, carve")
def subtract_shapes(doc: Document, layers: LayerRefs, *, name: Name | None = None) -> Document:
    """Cut the other shapes, text or groups out of the first, and remove them."""
    return boolean(doc, layers, "subtract", name)


@tool(PAIR, words="boolean overlap common pathfinder")
def intersect_shapes(doc: Document, layers: LayerRefs, *, name: Name | None = None) -> Document:
    """Replace shapes, text or groups with the part that they all share, in the first one's look."""
    return boolean(doc, layers, "intersect", name)


@tool(PAIR, words="boolean xor compound pathfinder, remove overlap where they cross")
def exclude_shapes(doc: Document, layers: LayerRefs, *, name: Name | None = None) -> Document:
    """Replace shapes, text or groups with one shape that has holes where they overlap."""
    return boolean(doc, layers, "exclude", name)


@tool(PAIR, words="boolean split fragment slice venn pathfinder")
def divide_shapes(doc: Document, layers: LayerRefs, *, name: Name | None = None) -> Document:
    """Cut layers where they overlap into a group of pieces, '<name> 1' and so on. A later layer's look wins."""
    operands, pieces = Operands(doc, layers), list[tuple[skia.Path, OnPage]]()
    within(len(operands.places), 40, "layers to divide")
    covered = skia.Path()
    for area, here in zip(operands.areas(), operands.places, strict=True):
        outside = [(combined(piece, area, "subtract"), owner) for piece, owner in pieces]
        inside = [(combined(piece, area, "intersect"), here) for piece, _ in pieces]
        cut = [*outside, *inside, (combined(area, covered, "subtract"), here)]
        pieces = [piece for piece in cut if min(tight_box(piece[0])[2:]) > 0.01]
        covered = combined(covered, area, "unite")
        within(len(pieces), MAX_PIECES, "pieces")
    if not pieces:
        raise DesignError("the layers cover nothing")
    return operands.grouped([operands.shape(piece, owner) for piece, owner in pieces], name)


@tool(
    {"layers": ["line", "line 2"], "close": True},
    after=[("add_line", {"start": [0, 0], "end": [50, 0]}), ("add_line", {"start": [50, 0], "end": [50, 50]})],
    words="connect ends close gap, one continuous",
)
def join_paths(doc: Document, layers: LayerRefs, *, close: bool = False, name: Name | None = None) -> Document:
    """Join open paths into one by their nearest ends, bridging gaps with straight lines."""
    operands = Operands(doc, layers, 1)
    contours = [c for here in operands.places for c in contours_of(operands.seen(here, layer_path(here.placed)))]
    if not (loose := [contour for contour in contours if not contour.closed]):
        raise DesignError("there are no open paths to join; for closed shapes use unite_shapes")
    within(len(loose), 500, "open paths")
    path = path_of([*(c for c in contours if c.closed), joined(loose, close)], layer_path(operands.first))
    return operands.replaced_by(baked(operands.first, path), name)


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


@tool({**PAIR, "steps": 4}, words="morph interpolate tween transition in-between")
def blend_shapes(
    doc: Document, layers: LayerRefs, *, steps: Annotated[int, Field(ge=1, le=100)] = 5, name: Name | None = None
) -> Document:
    """Replace two shapes with a group that morphs the outline and colour of one into the other's in `steps` more."""
    operands = Operands(doc, layers)
    paths = operands.outlines()
    ends = [sorted(contours_of(path), key=lambda c: -tight_box(path_of([c])).area) for path in paths]
    if len(ends) != 2 or not ends[0] or len(ends[0]) != len(ends[1]):
        raise DesignError("name two shapes that have the same number of separate outlines and holes")
    within(sum(len(contour.knots) for end in ends for contour in end) * steps, 20_000, "points in the blend")
    pairs = [(*matched(one, other), one.closed and other.closed) for one, other in zip(*ends, strict=True)]
    first, last = (as_shape(here.placed) for here in operands.places)
    tolerance = max(max(tight_box(path)[2:]) for path in paths) / 1500
    shapes, even_odd = [], skia.Path()
    even_odd.setFillType(skia.PathFillType.kEvenOdd)
    for share in (step / (steps + 1) for step in range(steps + 2)):
        between = (fitted(a + (b - a) * share, closed, tolerance) for a, b, closed in pairs)
        path = path_of(between, even_odd) if 0 < share < 1 else paths[int(share)]
        shapes.append(shape_between(baked(operands.first, path), first, last, share))
    return operands.grouped(shapes, name)
