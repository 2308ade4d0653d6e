"""Fills, strokes and brush work."""

import math
from typing import Annotated, Any, Literal, Unpack

import numpy as np
from msgspec.structs import replace
from pydantic import Field

from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.color import BLACK
from design_tools.document.document import Document
from design_tools.document.geometry import rotation
from design_tools.document.layers import Layer, Shape, Text
from design_tools.document.paint import ImageFill, Mesh, MeshPoint, Pattern, Stroke, visible
from design_tools.document.type_styles import TextStyle
from design_tools.editing.painting import Cap, Dash, dashed, filled, repainted, tile_of
from design_tools.editing.placement import add_layer
from design_tools.editing.remeasuring import remeasured
from design_tools.errors import DesignError
from design_tools.formats.picture_files import picture_at
from design_tools.layout.pages import on_page
from design_tools.registry import tool
from design_tools.text.spans import restyle_all
from design_tools.tools.arguments import (
    Angle,
    ColorArg,
    Distance,
    LayerRef,
    LayerRefs,
    PageRef,
    PaintArg,
    PointArg,
    PositionArg,
    Share,
    Size,
)
from design_tools.tools.placement import Placement
from design_tools.tools.vector.shapes import Seed
from design_tools.vector.booleans import Join
from design_tools.vector.brushes import Brush, brushed
from design_tools.vector.outlines import shape_of
from design_tools.vector.patterns import Motif, stock_pattern
from design_tools.vector.reshaping import paints_of


@tool(
    {"layer": "card", "fill": "linear-gradient(135deg, teal, navy)"},
    words="colour color gradient background paint recolour shape box, change its colour, make it red or blue, solid, "
    "linear radial gradient",
)
def set_fill(doc: Document, layer: LayerRef, fill: PaintArg) -> Document:
    """Fill a shape, frame or text, or all of a group, with a colour, swatch, CSS gradient or 'none'."""
    return filled(doc, layer, None, visible(fill))


@tool(
    {"layer": "card", "color": "gold", "width": 4, "dash": "dashed"},
    words="border outline keyline dotted, thicker thinner line weight, dashed",
)
def set_stroke(
    doc: Document,
    layer: LayerRef,
    *,
    color: PaintArg | None = None,
    width: Distance | None = None,
    align: Literal["center", "inside", "outside"] | None = None,
    dash: Dash | None = None,
    dash_lengths: Annotated[list[Distance], Field(max_length=12)] | None = None,
    cap: Cap | None = None,
    join: Join | None = None,
) -> Document:
    """Add or change the stroke of a shape, frame, image, text or group. What is left out stays; 'none' removes it."""
    if dash_lengths and sum(dash_lengths) < 0.1:
        raise DesignError("dash_lengths must add up to at least 0.1")

    def change(part: Any) -> Any:
        if not hasattr(part, "stroke"):
            raise DesignError(f"{part.name!r} is an {part.type} layer, which has no stroke")
        # On type, a stroke over the fill would eat the letters and show where their contours overlap.
        on_type = Stroke(paint=BLACK, behind_fill=True, join="round")
        old = part.stroke or (on_type if isinstance(part, TextStyle) else Stroke(paint=BLACK))
        new = tree.changed(old, paint=color, width=width, align=align, join=join)
        lengths = tuple(length * new.width / (old.width or 1) for length in old.dash)
        new = dashed(new, dash) if dash else replace(new, dash=lengths)
        new = tree.changed(new, cap=cap, dash=None if dash_lengths is None else tuple(dash_lengths))
        return replace(part, stroke=new if visible(new.paint) and new.width else None)

    return tree.edit(doc, layer, lambda old: repainted(old, change))


@tool(
    {"layer": "card", "pattern": "stripes", "color": "gold", "angle": 45},
    words="texture tile repeat wallpaper polka hatch checkerboard seamless, stripes dots",
)
def set_pattern_fill(
    ctx: Context,
    doc: Document,
    layer: LayerRef | None = None,
    *,
    pattern: Motif | None = None,
    source: LayerRef | None = None,
    path: str | None = None,
    color: ColorArg = BLACK,
    background: ColorArg | None = None,
    size: Size | None = None,
    weight: Annotated[float, Field(ge=0.01, le=1)] | None = None,
    gap: Distance = 0,
    angle: Angle = 0,
    page: PageRef | None = None,
) -> Document:
    """Tile a layer, or else the page, with a stock `pattern`, a copy of the layer `source` or the picture at `path`.

    `size` is the repeat, `weight` the share of it that a stock line takes, and `gap` spaces a source.
    """
    if sum(given is not None for given in (pattern, source, path)) != 1:
        raise DesignError("give one of pattern, source and path")
    if pattern:
        tile = stock_pattern(pattern, color, weight, size or 24, rotation(angle))
    elif source is not None:
        tile = tile_of(on_page(doc, tree.find(doc, source)).placed, size, gap, rotation(angle))
    else:
        picture = picture_at(ctx, path or "")
        width = size or picture.width
        tile = Pattern(
            width=width, height=width * picture.height / picture.width, picture=picture, matrix=rotation(angle)
        )
    return filled(doc, layer, page, replace(tile, background=background))


@tool({"layer": "headline", "path": "other.jpg"}, words="photo inside text or shape picture texture")
def set_image_fill(
    ctx: Context,
    doc: Document,
    layer: LayerRef,
    path: str,
    *,
    fit: Literal["cover", "contain", "stretch"] = "cover",
    focus: PositionArg = (0.5, 0.5),
) -> Document:
    """Fill a shape, frame or live text with a picture, cropped around `focus`."""
    doc = filled(doc, layer, None, ImageFill(picture=picture_at(ctx, path), fit=fit, focus=focus))
    return remeasured(ctx, doc, [found.layer.id for found in tree.find_all(doc, layer)])


@tool(
    {"layer": "card", "colors": ["#ff7a59", "#ffd166", "#7b61ff", "#06d6a0"]},
    words="freeform aurora fluid blend, multi-colour blurry gradient",
)
def set_mesh_gradient(
    doc: Document,
    layer: LayerRef | None = None,
    *,
    colors: Annotated[list[ColorArg], Field(min_length=2, max_length=36)],
    positions: list[PositionArg] | None = None,
    page: PageRef | None = None,
) -> Document:
    """Fill a layer, or else the page, with colours that melt together from `positions` such as '20% 80%'.

    By default they lie in rows from the top left, so four go to the corners.
    """
    if positions is None:
        rows = np.array_split(colors_at := np.arange(len(colors)), max(2, round(math.sqrt(len(colors)))))
        positions = [
            (
                column / (len(row) - 1) if len(row) > 1 else 0.5 if len(colors_at) > 2 else number,
                number / (len(rows) - 1),
            )
            for number, row in enumerate(rows)
            for column in range(len(row))
        ]
    if not len(colors) == len(positions) == len(set(positions)):
        raise DesignError(f"positions: give {len(colors)} different ones, one for each colour")
    return filled(doc, layer, page, Mesh(points=tuple(map(MeshPoint, positions, colors))))


@tool(
    {"source": "dot", "layers": ["card"]},
    words="eyedropper format painter paste style match look, same style as another",
)
def copy_appearance(doc: Document, source: LayerRef, layers: LayerRefs) -> Document:
    """Give layers another's fill, stroke, corners, opacity, blend, effects and filters, and text its type too."""
    model = tree.find(doc, source).layer
    donor = model.style if isinstance(model, Text) else model

    def shared(part: Any, *names: str) -> Any:
        return replace(part, **{n: getattr(donor, n) for n in names if hasattr(donor, n) and hasattr(part, n)})

    def change(old: Layer) -> Layer:
        if isinstance(old, Text) and isinstance(model, Text):
            old = replace(restyle_all(old, lambda _: model.style), paragraph=model.paragraph)
        elif not isinstance(old, Text | Shape) or any(paints_of(model)):  # or it would vanish
            old = repainted(old, lambda part: shared(part, "fill", "stroke"))
        whole = ("opacity", "fill_opacity", "blend", "effects", "filters")
        cornered: Layer = shared(old, "radius")
        return replace(cornered, **{name: getattr(model, name) for name in whole})

    return tree.edit(doc, layers, change)


@tool(
    {"points": [[40, 400], [160, 390], [300, 402]], "size": 14, "color": "tomato"},
    words="draw freehand pen swoosh scribble underline hand-painted, doodle, marker, ink, calligraphic",
)
def paint_brush_stroke(
    doc: Document,
    points: Annotated[list[PointArg], Field(min_length=2, max_length=1_000)],
    *,
    brush: Brush = "ink",
    size: Size = 12,
    color: PaintArg = BLACK,
    pressure: Annotated[list[Share], Field(max_length=1_000)] | None = None,
    seed: Seed = 1,
    **place: Unpack[Placement],
) -> Document:
    """Paint a smooth stroke through points, as a vector shape. Ink tapers, unless `pressure` gives its widths."""
    if len(line := [complex(*p) for p, before in zip(points, [None, *points], strict=False) if p != before]) < 2:
        raise DesignError("points: give at least two different ones")
    if (path := brushed(line, size, brush, pressure, seed)).isEmpty():
        raise DesignError("the stroke is too fine for its length; use a larger size, or add_path")
    return add_layer(doc, shape_of(path, name="brush stroke", fill=color), place)
