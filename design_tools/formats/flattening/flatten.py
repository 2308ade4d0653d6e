"""The one pass that decides what stays live in an export and what becomes pixels."""

from collections.abc import Iterator
from typing import assert_never

from msgspec.structs import replace

from design_tools.document.effects import Effect
from design_tools.document.filter_graph import FilterGraph
from design_tools.document.geometry import IDENTITY, Box, Matrix
from design_tools.document.layers import Frame, Shape
from design_tools.document.paint import is_opaque_color
from design_tools.drawing.lowering import changed, lower, lower_all
from design_tools.drawing.traits import NORMAL, blends_of, reaches_outside
from design_tools.drawing.tree import Group
from design_tools.formats.flattening.abilities import Abilities, is_unaltered
from design_tools.formats.flattening.items import Clip, Clipped, Item, Live, Raster, Where
from design_tools.layout.placed import Placed
from design_tools.render.extent import ink_box


def flatten(layers: tuple[Placed, ...], can: Abilities, view: Box, matrix: Matrix = IDENTITY) -> tuple[Item, ...]:
    """`matrix` takes the layers' parent to the page, where `view` lies."""
    return items_of(lower_all(layers, can.keeps_hidden), can, Where.top(view, matrix)._replace(blends=can.blends))


def items_of(groups: tuple[Group, ...], can: Abilities, parent: Where) -> tuple[Item, ...]:
    items: list[Item] = []
    for group in groups:
        where = parent.at(group)
        if where.matrix.scale < 1e-9 and not can.keeps_hidden:
            continue
        if group.clipped:
            items += clip_run(group, can, parent)
        else:
            items.append(item_of(group, can, where))
    return tuple(items)


def clip_run(run: Group, can: Abilities, parent: Where) -> Iterator[Item]:
    base, where = replace(run, clipped=()), parent.at(run)
    match way := can.clipping(run, where):
        case "merged" if not can.needs_page(base, where):
            yield Raster(run, where, "whole")
        case "merged" | "in place":
            yield item_of(base, can, where)
            yield from (Raster(one, parent.at(one), "in place") for one in run.clipped)
        case "path":
            is_outline = isinstance(base.layer, Shape) and not base.layer.stroke
            clip = Clip(base.placed, where.matrix, "outline" if is_outline else "ink")
            yield item_of(base, can, where)
            yield Clipped(clip, items_of(run.clipped, can, parent.within(clip)._replace(blends=NORMAL)))
        case "own":
            yield item_of(base, can, where)
            yield from (item_of(one, can, parent.at(one)._replace(is_clipped=True)) for one in run.clipped)
        case _:
            assert_never(way)


def item_of(group: Group, can: Abilities, where: Where) -> Live | Raster:
    if can.needs_page(group, where):
        return Raster(group, where, "in place")
    if not can.says(group, where):
        return Raster(group, where, "whole")
    if not (group.effects and (lacking := can.lacks(group, where))):
        return live(group, can, where, group.effects)
    if can.lays_behind(group, lacking):
        kept = tuple(effect for effect in group.effects if effect not in lacking)
        behind = changed(group, effects=lacking) if kept else group
        return live(group, can, where, kept)._replace(behind=Raster(behind, where, "behind"))
    if can.covers_panels and is_plain_panel(group):
        behind_panel = Raster(group, where, "behind") if any(map(reaches_outside, lacking)) else None
        return live(group, can, where, ())._replace(behind=behind_panel, on_top=Raster(group, where, "inside"))
    return Raster(group, where, "whole")


def live(group: Group, can: Abilities, where: Where, effects: tuple[Effect, ...]) -> Live:
    if can.bakes(group):
        return Live(group, where, where, effects, None, (Raster(group, where, "body"),), (), (), None)
    placed, matrix, inner = group.placed, where.matrix, where
    if group.filters:  # what is just out of sight is carried into view
        ink, box = ink_box(placed, matrix), matrix.box(placed.box)
        carried = sum(step.reach(placed.box) for step in group.filters if isinstance(step, FilterGraph)) * matrix.scale
        view = where.view.grown(max(ink.width - box.width, ink.height - box.height, carried))
        inner = where._replace(view=view, window=view, clips=(), blends=can.blends)
    if group.masks:
        inner = inner.within(Clip(placed, matrix, "masks"))
    under: tuple[Item, ...] = group.under
    over: tuple[Item, ...] = group.over
    if not can.paints_groups and isinstance(placed.layer, Frame):
        parts = frame_parts(placed.layer, placed.box, () if can.styles_groups else effects)
        under, over = (items_of(part, can, inner) for part in parts)
    children = lower_all(placed.children, hidden=True) if can.keeps_hidden else group.children
    inside = items_of(children, can, for_children(group, can, inner)) if children else ()
    return Live(group, where, inner, effects, None, under, inside, over, None)


def for_children(group: Group, can: Abilities, inner: Where) -> Where:
    if not group.clip:
        return inner
    inner = inner.within(Clip(group.placed, inner.matrix))
    is_backed = group.is_isolated or is_opaque_frame(group)  # so blending needs nothing from outside
    return inner._replace(blends=NORMAL) if can.clips_isolate and not is_backed else inner


def frame_parts(frame: Frame, box: Box, effects: tuple[Effect, ...]) -> tuple[tuple[Group, ...], tuple[Group, ...]]:
    """A frame's fill, with these effects, and its stroke, as shapes in its own space."""
    ground = Shape(id=f"{frame.id}fill", name=f"{frame.name} fill", radius=frame.radius, fill=frame.fill)
    edge = Shape(id=f"{frame.id}edge", name=f"{frame.name} stroke", radius=frame.radius, stroke=frame.stroke)
    return (
        (lower(Placed(replace(ground, effects=effects), box, IDENTITY)),) if frame.fill else (),
        (lower(Placed(edge, box, IDENTITY)),) if frame.stroke else (),
    )


def is_opaque_frame(group: Group) -> bool:
    return isinstance(group.layer, Frame) and is_opaque_color(group.layer.fill)


def is_plain_panel(group: Group) -> bool:
    is_panel = is_opaque_frame(group) and is_unaltered(group) and not group.children_read_backdrop
    return is_panel and all(blends_of(effect) == {"normal"} for effect in group.effects)
