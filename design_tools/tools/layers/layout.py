"""Frames, automatic layout and anchors."""

import re
from typing import Annotated, Any, Literal, Unpack

from msgspec.structs import replace
from pydantic import Field

from design_tools.document import tree
from design_tools.document.arrangement import Align, Anchor, Flow, Fraction, Grid, Item, Justify, Side, Stack, Track
from design_tools.document.document import Document
from design_tools.document.geometry import NO_SIDES
from design_tools.document.layers import Frame, Layer
from design_tools.document.paint import stroke_of, visible
from design_tools.document.tree import Found
from design_tools.editing.frames import flow_of, with_flow
from design_tools.editing.placement import add_layer
from design_tools.errors import DesignError
from design_tools.layout.repositioning import is_in_flow, released, resting
from design_tools.registry import tool
from design_tools.tools.arguments import (
    MEASURE,
    Distance,
    LayerRef,
    Length,
    PaintArg,
    PositionArg,
    SidesArg,
    Size,
    distance,
    parsed,
)
from design_tools.tools.placement import Placement

MAX_TRACKS = 100
Direction = Literal["column", "row", "free"]
Span = Annotated[int, Field(ge=1, le=MAX_TRACKS)]


def tracks(value: Any, doc: Document) -> tuple[Track, ...]:
    text = str(value)[:2_000].strip().lower().removesuffix(".0")
    text = f"repeat({text}, 1fr)" if text.isdecimal() else text
    words = re.sub(r"repeat\(\s*(\d{1,3})\s*,([^()]*)\)", lambda found: f"{found[2]} " * int(found[1]), text).split()
    if not 0 < len(words) <= MAX_TRACKS or "(" in "".join(words):
        raise DesignError(f"write a count up to {MAX_TRACKS}, or widths as in CSS: '1fr 2fr 120px auto'")
    return tuple(
        None
        if word == "auto"
        else Fraction(value=max(0.01, distance(word[:-2], doc)))
        if word.endswith("fr")
        else distance(word, doc)
        for word in words
    )


Tracks = Annotated[tuple[Track, ...], parsed(tracks), MEASURE]


@tool(
    {"name": "copy", "x": 40, "y": 40, "width": 300, "direction": "column", "spacing": 12},
    words="container flexbox auto layout card stack, wrapper, grows with contents, hugs its text",
)
def add_frame(
    doc: Document,
    *,
    direction: Direction = "column",
    columns: Tracks | None = None,
    spacing: Distance = 0,
    padding: SidesArg = NO_SIDES,
    align: Align | None = None,
    justify: Justify = "start",
    wrap: bool = False,
    fill: PaintArg | None = None,
    radius: SidesArg = NO_SIDES,
    stroke: PaintArg | None = None,
    stroke_width: Distance = 1,
    clip: bool = False,
    **place: Unpack[Placement],
) -> Document:
    """Add a box that stacks the layers given it as `parent`, `spacing` apart, and hugs them unless it has a size.
    `columns` (3, '1fr 2fr') makes it a grid."""
    flow: Flow | None = None
    if columns:
        flow = Grid(tracks=columns, gap=spacing, row_gap=spacing, align=align or "stretch")
    elif direction != "free":
        flow = Stack(direction=direction, gap=spacing, align=align or "start", justify=justify, wrap=wrap)
    look = Frame(
        flow=flow, padding=padding, radius=radius, fill=visible(fill), stroke=stroke_of(stroke, stroke_width), clip=clip
    )
    return add_layer(doc, look, place)


@tool(
    {"layer": "row", "direction": "column", "spacing": 4},
    words="auto layout flexbox gap padding wrap, vertically horizontally, side by side, one under another, arrange "
    "items in row or column",
)
def set_stack_layout(
    doc: Document,
    layer: LayerRef,
    *,
    direction: Direction | None = None,
    spacing: Distance | None = None,
    padding: SidesArg | None = None,
    align: Align | None = None,
    justify: Justify | None = None,
    wrap: bool | None = None,
) -> Document:
    """Make a frame or group a row or column, or change how it stacks. 'free' leaves its layers where they are."""

    def change(found: Found) -> list[Layer]:
        old = flow_of(doc, found.layer)
        flow = old if isinstance(old, Stack) else Stack(gap=old.gap if old else 0)
        flow = tree.changed(flow, direction=direction, gap=spacing, align=align, justify=justify, wrap=wrap)
        if all(given is None for given in (direction, spacing, align, justify, wrap)) and padding is not None:
            return [with_flow(doc, found, old, padding)]
        return [with_flow(doc, found, None if direction == "free" else flow, padding)]

    return tree.substitute(doc, tree.find_all(doc, layer), change)


@tool(
    {"layer": "row", "columns": "1fr 1fr"},
    words="css grid cells bento gallery tiles arrange cards rows columns across, two by two, 3x3, matrix",
)
def set_grid_layout(
    doc: Document,
    layer: LayerRef,
    *,
    columns: Tracks | None = None,
    spacing: Distance | None = None,
    row_spacing: Distance | None = None,
    row_height: Size | None = None,
    padding: SidesArg | None = None,
    align: Align | None = None,
) -> Document:
    """Make a frame or group a grid that its layers fill in order. `columns` is a count or '1fr 2fr 120px auto'."""

    def change(found: Found) -> list[Layer]:
        old = flow_of(doc, found.layer)
        gap = old.gap if old else 0
        flow = old if isinstance(old, Grid) else Grid(tracks=(Fraction(), Fraction()), gap=gap, row_gap=gap)
        row_gap = spacing if row_spacing is None else row_spacing
        flow = tree.changed(flow, tracks=columns, gap=spacing, row_gap=row_gap, row_height=row_height, align=align)
        return [with_flow(doc, found, flow, padding)]

    return tree.substitute(doc, tree.find_all(doc, layer), change)


@tool(
    {"layer": "venue", "align": "end"},
    words="flex grow span cell absolute align-self, child takes remaining space, stretch",
)
def set_layout_item(
    doc: Document,
    layer: LayerRef,
    *,
    align: Align | None = None,
    grow: Annotated[float, Field(ge=0, le=1000)] | None = None,
    column_span: Span | None = None,
    row_span: Span | None = None,
    absolute: bool | None = None,
) -> Document:
    """Set how one layer sits in its stack or grid. `grow` is its share of a stack's spare length. `absolute` takes it
    out of the flow, where it is."""

    def change(found: Found) -> list[Layer]:
        if not flow_of(doc, found.ancestors[-1]) if found.ancestors else True:
            raise DesignError(f"{found.layer.name!r} is not in a stack or grid; use move_into first")
        own = released(doc, found) if absolute and is_in_flow(found) else found.layer
        given = {"align": align, "grow": grow, "column_span": column_span, "row_span": row_span, "absolute": absolute}
        own = replace(own, item=tree.changed(own.item or Item(), **given))
        return [replace(own, anchor=None) if absolute is False else own]

    return tree.substitute(doc, tree.find_all(doc, layer), change)


@tool(
    {"layer": "body", "to": "headline", "gap": 12},
    words="pin attach follow constraint next to beside corner, stay under, stick to, relative",
)
def anchor_layer(
    doc: Document,
    layer: LayerRef,
    *,
    to: LayerRef | None = None,
    side: Side | None = None,
    gap: Length = 0,
    align: Literal["start", "center", "end", "none"] = "start",
    at: PositionArg | None = None,
    release: bool = False,
) -> Document:
    """Keep a layer on a `side` of another (below by default), or `at` a position ('bottom right') inside it, as either
    changes. Without `to`, that is inside its frame or the page's margins. `release` leaves it where it is."""
    if not release and to is None and (at is None or side not in (None, "inside")):
        raise DesignError("give `to` for a place beside another layer, or `at` for one inside the page or frame")
    way: Side = side or ("inside" if at else "below")
    share = {"start": 0, "center": 0.5, "end": 1}.get(align)
    across: dict[str, Any] = (
        {"x": at[0] if at else share} if way in ("below", "above") else {"y": at[1] if at else share}
    )
    if way == "inside":
        across = dict(zip("xy", at or (0.5, 0.5), strict=True))

    def change(found: Found) -> list[Layer]:
        if release:
            return [released(doc, found) if found.layer.anchor else found.layer]
        target = tree.find(doc, to, found.page.id).layer if to else None
        if target and target.id == found.parent.id and way == "inside":
            target = None
        if target and target.id not in found.parent.keys:
            raise DesignError(f"{target.name!r} is outside {found.parent.name!r}; anchor that, or use move_into first")
        own = found.layer
        if None in across.values():
            spot = released(doc, found)
            own = replace(own, x=spot.x, y=spot.y)
        return [replace(own, anchor=Anchor(target=target.id if target else None, side=way, gap=gap, **across))]

    matches = tree.find_all(doc, layer)
    after = tree.substitute(doc, matches, change)
    for found in matches:
        resting(after, found._replace(page=after.page(found.page.id)))  # refuses a cycle now, not when a batch ends
    return after
