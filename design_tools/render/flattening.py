"""Pixels that stand for what a vector format cannot express."""

import math
from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from design_tools.document.effects import BackdropBlur, BlendMode, DropShadow, OuterGlow
from design_tools.document.geometry import Box, Matrix, scaling
from design_tools.document.layers import Adjustment, Frame
from design_tools.layout.placed import OnPage, Placed, PlacedPage
from design_tools.pixels.planes import masked, softened
from design_tools.render import traits
from design_tools.render.compositor import job_for, render_layer
from design_tools.render.extent import EVERYWHERE, backdrop_reach, footprint, ink_box
from design_tools.render.fineness import MAX_PATCH_PIXELS, fineness, pixel_grid
from design_tools.render.looks import with_coats
from design_tools.render.page import render_page
from design_tools.render.surface import Patch, Surface

Renderer = Callable[[Placed, Matrix, Box], Patch | None]


class Flat(NamedTuple):
    patch: Patch | None
    grid: Matrix  # from the page to its pixels


def depends_on_backdrop(placed: Placed, blends: Collection[BlendMode] = traits.NORMAL) -> bool:
    """True of a layer that must come from `render_in_place`, in a format that has these blend modes.

    A group that only passes its children through is not one: ask about each child.
    """
    layer = placed.layer
    if layer.clipped or isinstance(layer, Adjustment) or layer.blend not in blends:
        return True
    if traits.effects_need_backdrop(layer):
        return True
    if not placed.children or traits.draws_directly(placed) or traits.is_reworked(layer):
        return False
    return holds_dependent(placed, blends) or (not traits.is_isolated(placed) and traits.children_read_backdrop(placed))


def holds_dependent(placed: Placed, blends: Collection[BlendMode]) -> bool:
    shown = (child for child in placed.children if child.layer.visible)
    return any(depends_on_backdrop(child, blends) or holds_dependent(child, blends) for child in shown)


def with_glass_apart(page: PlacedPage) -> PlacedPage:
    """The same picture with each frosted frame as a pane and then its contents, which can so stay live."""
    return PlacedPage(page.page, glass_apart(page.children)) if backdrop_reach(page.children) else page


def glass_apart(layers: tuple[Placed, ...]) -> tuple[Placed, ...]:
    result = []
    for at, placed in enumerate(layers):
        layer, parts = placed.layer, [placed]
        if placed.children and backdrop_reach((placed,)):
            parts = [replace(placed, children=glass_apart(placed.children))]
            if (
                isinstance(layer, Frame)
                and is_plain_glass(placed)
                and not any(p.layer.clipped for p in layers[at : at + 2])
            ):
                pane = replace(layer, id=f"{layer.id}glass", name=f"{layer.name} glass", stroke=None, children=())
                contents = replace(parts[0], layer=replace(layer, fill=None, effects=()))
                parts = [replace(placed, layer=pane, children=()), contents]
        result += parts
    return tuple(result)


def is_plain_glass(placed: Placed) -> bool:
    layer, kinds = placed.layer, {type(effect) for effect in placed.layer.effects}
    bare = replace(placed, layer=replace(layer, effects=()))
    frosted = BackdropBlur in kinds and kinds <= {BackdropBlur, DropShadow, OuterGlow}
    return frosted and traits.draws_directly(bare) and not traits.children_read_backdrop(placed)


def up_to(layers: tuple[Placed, ...], ids: list[str], inclusive: bool) -> tuple[Placed, ...]:
    at = [placed.layer.id for placed in layers].index(ids[0])
    if len(ids) == 1:
        return layers[: at + inclusive]
    return (*layers[:at], replace(layers[at], children=up_to(layers[at].children, ids[1:], inclusive)))


def area_in_place(here: OnPage, region: Box) -> Box:
    return region if footprint(here.placed) is EVERYWHERE else region.overlap(ink_box(here.placed, here.matrix))


def found_on(page: PlacedPage, layer_id: str) -> tuple[OnPage, list[str]]:
    """The layer, and the ids that lead down to it."""
    here = next(found for found in page.walk(hidden=True) if found.layer.id == layer_id)
    return here, [found.layer.id for found in (*here.ancestors, here)]


def scale_in_place(page: PlacedPage, layer_id: str, wanted: float, region: Box) -> float:
    """The scale for `render_in_place`. Its pixels lie on the page's grid, so they are never larger than the page's."""
    here, ids = found_on(page, layer_id)
    area = area_in_place(here, region)
    least = min(wanted, 1, math.sqrt(MAX_PATCH_PIXELS / (area.area or 1)))
    return max(least, fineness(up_to(page.children, ids, True), area, wanted))


def render_in_place(page: PlacedPage, layer_id: str, scale: float, region: Box | None = None) -> Patch | None:
    """The page as it looks once this layer is drawn, clear where the layer has no part in it.

    Lay it over what came before, in normal mode at full opacity. Its x and y are page units times `scale`.
    """
    (here, ids), device = found_on(page, layer_id), scaling(scale, scale)
    if not (area := device.box(area_in_place(here, region or page.page.bleed_box))).area:
        return None
    x, y, width, height = area.whole_pixels()
    shown = Box(x / scale, y / scale, width / scale, height / scale)
    before, after = (
        render_page(PlacedPage(page.page, up_to(page.children, ids, inclusive)), scale, shown)
        for inclusive in (False, True)
    )
    changed = before.view("<u4")[..., 0] != after.view("<u4")[..., 0]
    if not changed.any():
        return None
    if not here.layer.clipped:  # whole shapes, with no holes where the colour happens to stay the same
        own = Surface(np.zeros_like(after))
        if patch := render_layer(here.placed, device @ here.matrix, area):
            own.draw(Patch(patch.pixels, patch.x - x, patch.y - y))
        changed |= isinstance(here.layer, Adjustment) or own.pixels[..., 3] > 0
    without_specks = softened(changed * np.uint8(255), 1.5) > 0
    return Patch(masked(after, without_specks * np.uint8(255)), x, y)


def flat_in_place(page: PlacedPage, layer_id: str, wanted: float, view: Box) -> Flat:
    scale = scale_in_place(page, layer_id, wanted, view)
    return Flat(render_in_place(page, layer_id, scale, view), scaling(scale, scale))


def flat_alone(placed: Placed, matrix: Matrix, wanted: float, view: Box, render: Renderer = render_layer) -> Flat:
    """`matrix` puts the layer on the page, where `view` lies."""
    grid = pixel_grid(placed, matrix, view, wanted)
    return Flat(render(placed, grid @ matrix, grid.box(view)), grid)


def has_only_behind_effects(placed: Placed) -> bool:
    """True if `render_behind`, with the layer drawn live on top of it, is the whole layer."""
    layer = placed.layer
    plain = not (layer.filters or layer.masks or layer.distortion) and layer.fill_opacity == 1
    behind = all(
        isinstance(effect, traits.BEHIND) or getattr(effect, "position", None) == "outside" for effect in layer.effects
    )
    return bool(layer.effects) and plain and behind and not traits.children_read_backdrop(placed)


def render_behind(placed: Placed, matrix: Matrix, view: Box) -> Patch | None:
    """Only the shadows, outer glows, outer outlines and reflections, without the layer's opacity."""
    if not (job := job_for(placed, matrix, view)):
        return None
    look = job.look()
    return Patch(with_coats(np.zeros_like(look.body), look.coats, "outside"), *job.at)
