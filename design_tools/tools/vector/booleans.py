"""Making one shape out of several."""

from typing import Annotated

import skia
from pydantic import Field

from design_tools.document.document import Document
from design_tools.editing.combining import Operands, boolean
from design_tools.errors import DesignError
from design_tools.layout.placed import OnPage
from design_tools.limits import within
from design_tools.registry import tool
from design_tools.render.paths import layer_path
from design_tools.tools.arguments import LayerRefs, Name
from design_tools.vector.booleans import combined
from design_tools.vector.contours import contours_of, path_of
from design_tools.vector.curves import joined, matched
from design_tools.vector.fitting import fitted
from design_tools.vector.in_betweens import shape_between
from design_tools.vector.outlines import tight_box
from design_tools.vector.reshaping import as_shape, baked

MAX_PIECES = 300
PAIR = {"layers": ["card", "dot"]}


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
