"""Changing fills and strokes, and making a tile from a layer."""

import math
from collections.abc import Callable
from typing import Any, Literal

from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.geometry import Matrix, scaling, translation
from design_tools.document.layers import Frame, Group, Image, Layer, Shape, Text
from design_tools.document.paint import Mark, Paint, Pattern, Stroke
from design_tools.errors import DesignError
from design_tools.layout.placed import Placed, walk
from design_tools.limits import within
from design_tools.render.paths import layer_path
from design_tools.text.spans import restyle_all
from design_tools.vector.booleans import painted_area
from design_tools.vector.outlines import outline_in
from design_tools.vector.reshaping import paints_of

Cap = Literal["butt", "round", "square"]
Dash = Literal["solid", "dashed", "dotted"]


def repainted(layer: Layer, change: Callable[[Any], Any], inside: bool = False) -> Layer:
    """Changes what holds a layer's fill and stroke: itself, its text styles, or a group's shapes and text."""
    if isinstance(layer, Text):
        return restyle_all(layer, change)
    if isinstance(layer, Group) or (inside and isinstance(layer, Frame) and not layer.fill):
        return replace(layer, children=tuple(c if c.locked else repainted(c, change, True) for c in layer.children))
    result: Layer = layer if inside and not isinstance(layer, Shape | Frame) else change(layer)
    return result


def filled(doc: Document, layer: str | None, page: int | str | None, paint: Paint | None) -> Document:
    """Fills the layers named, or else the page's background."""
    if layer is None:
        return doc.with_page(replace(doc.page(page), background=paint))

    def change(old: Layer) -> Layer:
        def fill(part: Any) -> Any:
            if not hasattr(part, "fill"):
                raise DesignError(f"{old.name!r} is an {old.type} layer, which has no fill; try add_overlay")
            # In artwork, a line keeps to being a line.
            if isinstance(old, Group) and isinstance(part, Shape) and not part.fill and part.stroke and paint:
                return replace(part, stroke=replace(part.stroke, paint=paint))
            return replace(part, fill=paint)

        return repainted(old, fill)

    return tree.edit(doc, layer, change)


def tile_of(source: Placed, size: float | None, gap: float, matrix: Matrix) -> Pattern:
    """A layer's shapes and text as a tile, `size` wide with its gap."""
    box, marks = source.bounds, []
    if not box.area:
        raise DesignError(f"{source.layer.name!r} has no area to repeat")
    zoom = max(size - gap, 0.01) / box.width if size else 1
    to_tile = translation(gap / 2, gap / 2) @ scaling(zoom, zoom) @ translation(-box.x, -box.y)
    for here in walk((replace(source, layer=replace(source.layer, visible=True)),)):
        if isinstance(here.layer, Image):
            raise DesignError("a tile is made of shapes and text; for a picture, give its file as path")
        fill, stroke = paints_of(here.layer)
        if fill or stroke:
            path = painted_area(here.placed) if here.placed.text else layer_path(here.placed)
            opacity = math.prod(one.layer.opacity for one in (*here.ancestors, here))
            outline, place = outline_in(path, here.placed.box), to_tile @ here.matrix
            marks.append(Mark(outline=outline, matrix=place, fill=fill, stroke=stroke, opacity=opacity))
    within(len(marks), 2_000, "shapes in a tile")
    return Pattern(width=box.width * zoom + gap, height=box.height * zoom + gap, marks=tuple(marks), matrix=matrix)


def dashed(stroke: Stroke, dash: Dash) -> Stroke:
    lengths = {"solid": (), "dashed": (4, 3), "dotted": (0, 2.5)}[dash]
    cap = "round" if dash == "dotted" else "butt" if dash == "dashed" else stroke.cap
    return replace(stroke, dash=tuple(length * stroke.width for length in lengths), cap=cap)
