"""A layout turned for the other reading direction. Pictures and artwork move, but are never flipped."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from design_tools.document.arrangement import Grid, Stack
from design_tools.document.geometry import Box, Sides
from design_tools.document.layers import Container, Frame, Layer, Text, descendants
from design_tools.document.units import resolve
from design_tools.layout.place import flows
from design_tools.layout.placed import Placed

OPPOSITE: dict[Any, Any] = {"left": "right", "right": "left", "start": "end", "end": "start"}


def opposite(side: Any) -> Any:
    return OPPOSITE.get(side, side)


def swapped(sides: Sides) -> Sides:
    return sides[0], sides[3], sides[2], sides[1]


def mirrored(children: Sequence[Placed], box: Box, room: float, in_flow: bool = False) -> tuple[Layer, ...]:
    """Layers reflected about the middle of `box`. Percentages are of `room`."""
    return tuple(moved(inside_out(placed, room), placed, box, room, in_flow) for placed in children)


def moved(layer: Layer, placed: Placed, box: Box, room: float, in_flow: bool) -> Layer:
    if in_flow and flows(layer):
        return layer
    if anchor := layer.anchor:
        share = None if anchor.x is None else 1 - anchor.x
        layer = replace(layer, anchor=replace(anchor, side=opposite(anchor.side), x=share, dx=-anchor.dx))
        if anchor.holds[0]:
            return layer
    if abs(shift := box.x + box.right - placed.bounds.right - placed.bounds.x) < 0.01:
        return layer
    width = placed.box.width if layer.width == "fill" else layer.width
    return replace(layer, x=resolve(layer.x, room) + shift, width=width)


def inside_out(placed: Placed, room: float) -> Layer:
    """Only what holds text is rearranged. A logo, a chart or a code is one piece."""
    layer = placed.layer
    if isinstance(layer, Text):
        return replace(layer, rotation=-layer.rotation)
    if not isinstance(layer, Container) or is_one_piece(layer):
        return layer
    if not isinstance(layer, Frame):
        return replace(layer, children=mirrored(placed.children, placed.box, room), rotation=-layer.rotation)
    children, flow = mirrored(placed.children, placed.box, placed.box.width, bool(layer.flow)), layer.flow
    if isinstance(flow, Grid):
        children, flow = reversed_rows(children, flow)
    elif isinstance(flow, Stack) and flow.direction == "column":
        flow = replace(flow, align=opposite(flow.align))
        children = tuple(replace(c, item=c.item and replace(c.item, align=opposite(c.item.align))) for c in children)
    elif isinstance(flow, Stack):
        flow = replace(flow, justify=opposite(flow.justify))
        children = children if flow.wrap else reordered(children, list(filter(flows, children))[::-1])
    return replace(layer, children=children, flow=flow, padding=swapped(layer.padding), rotation=-layer.rotation)


def is_one_piece(layer: Container) -> bool:
    is_figure = isinstance(layer, Frame) and layer.recipe and not layer.flow
    return bool(is_figure or layer.role == "logo" or not any(isinstance(t, Text) for t in descendants(layer.children)))


def reordered(children: tuple[Layer, ...], members: list[Layer]) -> tuple[Layer, ...]:
    """With the children that flow in a new order, and the others where they were."""
    waiting = iter(members)
    return tuple(next(waiting) if flows(child) else child for child in children)


def reversed_rows(children: tuple[Layer, ...], grid: Grid) -> tuple[tuple[Layer, ...], Grid]:
    cells, count = list(filter(flows, children)), len(grid.tracks)
    if len(cells) % count or any(cell.item and cell.item.column_span * cell.item.row_span > 1 for cell in cells):
        return children, grid
    turned = [cell for start in range(0, len(cells), count) for cell in cells[start : start + count][::-1]]
    return reordered(children, turned), replace(grid, tracks=grid.tracks[::-1])
