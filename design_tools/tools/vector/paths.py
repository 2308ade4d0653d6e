"""Changing one layer's outline."""

from typing import Annotated, NotRequired

import numpy as np
import skia
from msgspec.structs import replace
from pydantic import Field
from typing_extensions import TypedDict

from design_tools.context import Context, Reply
from design_tools.document import tree
from design_tools.document.arrangement import Item
from design_tools.document.document import Document
from design_tools.document.geometry import union
from design_tools.document.layers import Layer, Shape, new_id
from design_tools.editing.paths import PointAction, edit_contours, remake, with_edit
from design_tools.errors import DesignError
from design_tools.layout.pages import on_page
from design_tools.layout.placed import OnPage
from design_tools.registry import tool
from design_tools.render.paths import layer_path
from design_tools.tools.arguments import LayerRef, Length, Name, PaintArg, PointArg, Share, Size, record
from design_tools.tools.vector.shapes import Seed
from design_tools.vector import curves
from design_tools.vector.booleans import Join, is_line, offset, silhouette, stroke_area
from design_tools.vector.contours import Contour, contours_of, path_of
from design_tools.vector.fitting import simplified
from design_tools.vector.outlines import shape_of, tight_box
from design_tools.vector.reshaping import as_group, require_vector, reshaped

POINTS_SHOWN = 200


@tool(
    {"layer": "dot", "distance": 8},
    words="grow shrink expand inset outset contour sticker border keyline, thicken, fatten, padding round shape",
)
def offset_path(
    doc: Document,
    layer: LayerRef,
    distance: Length,
    *,
    join: Join = "round",
    name: Name | None = None,
    fill: PaintArg | None = None,
) -> Document:
    """Grow the outline of a shape, text or group, or shrink it by a negative distance.

    With `name` the layer stays, and the result is a new shape: behind it if larger, in front if smaller.
    """

    def change(here: OnPage) -> list[Layer]:
        if not name:
            require_vector(here.placed)
        area = offset(silhouette(here.placed), distance / (here.matrix.scale or 1), join)
        if not tight_box(area).area:
            raise DesignError(f"nothing of {here.layer.name!r} would be left")
        shape = reshaped(here.placed, area, anchor=None)
        if is_line(here.placed):
            shape = replace(shape, fill=shape.stroke and shape.stroke.paint, stroke=None)
        shape = tree.changed(shape, fill=fill)
        if not name:
            return [shape]
        found = tree.find(doc, here.layer.id)
        tree.require_free_name(found.parent, name)
        copy = replace(
            shape, id=new_id(), name=name, role=None, alt="", link=None, effects=(), item=Item(absolute=True)
        )
        return [copy, found.layer] if distance > 0 else [found.layer, copy]

    return remake(doc, tree.find(doc, layer).layer.id if name else layer, change)


@tool(
    {"layer": "line"},
    after=[("add_line", {"width": 200, "stroke_width": 8, "dash": "dashed"})],
    words="expand convert stroke to shape",
)
def outline_stroke(doc: Document, layer: LayerRef) -> Document:
    """Turn a shape's stroke, with its dashes, into a filled shape. With a fill too, the result is a group of both."""

    def change(here: OnPage) -> list[Layer]:
        shape = tree.as_kind(here.layer, Shape)
        if not shape.stroke or not tight_box(area := stroke_area(layer_path(here.placed), shape.stroke)).area:
            raise DesignError(f"{shape.name!r} has no stroke")
        if not shape.fill:
            return [reshaped(here.placed, area, fill=shape.stroke.paint, stroke=None)]
        box = here.placed.box
        inner = Shape(name=f"{shape.name} fill", form=shape.form, radius=shape.radius, fill=shape.fill)
        edge = shape_of(area, name=f"{shape.name} stroke", fill=shape.stroke.paint)
        parts = (replace(inner, width=box.width, height=box.height), edge)
        return [as_group(here.placed, parts[:: -1 if shape.stroke.behind_fill else 1], union([box, tight_box(area)]))]

    return remake(doc, layer, change)


@tool(
    {"layer": "dot", "tolerance": 3},
    after=[("roughen_path", {"layer": "dot", "amount": 1, "spacing": 3})],
    words="reduce fewer points nodes clean up tidy too many points curve",
)
def simplify_path(ctx: Context, doc: Document, layer: LayerRef, *, tolerance: Size = 1) -> Document:
    """Redraw a shape, or a group's shapes, with fewer points, straying no more than `tolerance`. Corners stay."""
    counts = [0, 0]

    def change(contour: Contour, pixel: float) -> Contour:
        fewer = simplified(contour, tolerance * pixel)
        counts[:] = counts[0] + len(contour.knots), counts[1] + len(fewer.knots)
        return fewer

    doc = edit_contours(doc, layer, change)
    ctx.note(f"{counts[0]} points became {counts[1]}")
    return doc


@tool({"layer": "card"}, words="spline soften curve, curvy, less angular, flowing")
def smooth_path(doc: Document, layer: LayerRef, *, amount: Share = 1) -> Document:
    """Turn a path's corners into curves that still pass through its points."""
    return edit_contours(doc, layer, lambda contour, _: curves.smoothed(contour, amount))


@tool(
    {"layer": "card", "amount": 3},
    words="torn paper hand-drawn jagged wobbly distress sketchy, ripped edge, grunge, imperfect",
)
def roughen_path(
    doc: Document, layer: LayerRef, *, amount: Size = 3, spacing: Size = 10, smooth: bool = False, seed: Seed = 1
) -> Document:
    """Jitter an outline by up to `amount`, once every `spacing`: torn, or with `smooth` hand-drawn."""
    random = np.random.default_rng(seed)

    def change(contour: Contour, pixel: float) -> Contour:
        rough = curves.roughened(contour, amount * pixel, spacing * pixel, random)
        return curves.smoothed(rough) if smooth else rough

    return edit_contours(doc, layer, change)


@tool({"layer": "card", "radius": 12}, words="fillet soften")
def round_corners(doc: Document, layer: LayerRef, radius: Size) -> Document:
    """Round every corner of any path with an arc, smaller where the sides are short."""
    return edit_contours(doc, layer, lambda contour, pixel: curves.rounded(contour, radius * pixel))


@record
class PointEdit(TypedDict):
    point: Annotated[int, Field(ge=1)]
    action: NotRequired[PointAction]
    to: NotRequired[PointArg]
    by: NotRequired[PointArg]


@tool(
    {"layer": "card", "edits": [{"point": 2, "by": [20, -10]}]}, kind="edit", words="anchor node vertex direct select"
)
def edit_path_points(
    doc: Document, layer: LayerRef, *, edits: Annotated[list[PointEdit], Field(max_length=500)] | None = None
) -> Reply:
    """Move (`to`, `by`), insert after, delete, smooth or sharpen a shape's points, counted from 1, in turn.

    Replies with the points on the page; leave out `edits` just to list them.
    """
    found = tree.find(doc, layer)
    tree.as_kind(found.layer, Shape)
    here = on_page(doc, found)
    path: skia.Path = layer_path(here.placed)
    contours = contours_of(path)
    for edit in edits or ():
        places = [(number, index) for number, contour in enumerate(contours) for index in range(len(contour.knots))]
        if edit["point"] > len(places):
            raise DesignError(f"no point {edit['point']}; {found.layer.name!r} has {len(places)}")
        number, index = places[edit["point"] - 1]
        contours[number] = with_edit(
            contours[number], index, here.matrix.inverse(), edit.get("action"), edit.get("to"), edit.get("by")
        )
        if not (contours := [contour for contour in contours if len(contour.knots) > 1]):
            raise DesignError("a path needs at least two points")
    points = [here.matrix.point(knot.at.real, knot.at.imag) for contour in contours for knot in contour.knots]
    data = {"points": [[round(x, 1), round(y, 1)] for x, y in points[:POINTS_SHOWN]], "count": len(points)}
    if not edits:
        return Reply(data)
    shape = reshaped(here.placed, path_of(contours, path), anchor=None)
    return Reply(data, doc=tree.edit(doc, found.layer.id, lambda _: shape))
