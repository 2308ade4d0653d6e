"""Pixels that stand for what a vector format cannot express."""

import math
from typing import NamedTuple, assert_never

import numpy as np
from PIL import Image as Pillow

from design_tools.document.geometry import Box, Matrix, scaling, translation
from design_tools.document.layers import Adjustment
from design_tools.document.paint import Paint
from design_tools.drawing.lowering import changed
from design_tools.formats.flattening.items import Raster
from design_tools.layout.placed import OnPage, PlacedPage, up_to
from design_tools.pixels.planes import alpha_of, masked, softened
from design_tools.render.compositor import job_for, render_group, render_layer
from design_tools.render.extent import EVERYWHERE, footprint, ink_box
from design_tools.render.fineness import MAX_PATCH_PIXELS, fineness, pixel_grid
from design_tools.render.looks import with_coats
from design_tools.render.page import render_page
from design_tools.render.paints import fill_paint
from design_tools.render.surface import Patch, Pixels, Surface, blank, canvas_on, skia_matrix, to_pillow


class Flat(NamedTuple):
    patch: Patch | None
    grid: Matrix  # from the page to its pixels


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
    differs = before.view("<u4")[..., 0] != after.view("<u4")[..., 0]
    if not differs.any():
        return None
    if not here.layer.clipped:  # whole shapes, with no holes where the colour happens to stay the same
        own = Surface(np.zeros_like(after))
        if patch := render_layer(here.placed, device @ here.matrix, area):
            own.draw(Patch(patch.pixels, patch.x - x, patch.y - y))
        differs |= isinstance(here.layer, Adjustment) or own.pixels[..., 3] > 0
    without_specks = softened(differs * np.uint8(255), 1.5) > 0
    return Patch(masked(cover(before, after), without_specks * np.uint8(255)), x, y)


def cover(before: Pixels, after: Pixels) -> Pixels:
    """What turns one picture into the other when laid on it. Where it is see-through, `after` would show it twice.

    A change of colour with no gain in alpha cannot be laid on. It takes the least alpha that is right on white.
    """
    if not (is_sheer := (before[..., 3] > 0) & (after[..., 3] < 255)).any():
        return after
    old, new = (pixels[is_sheer] / np.float32(255) for pixels in (before, after))
    was, wanted = (pixels[:, :3] + 1 - pixels[:, 3:] for pixels in (old, new))
    gain = (new[:, 3:] - old[:, 3:]) / np.maximum(1 - old[:, 3:], 1e-3)
    least = np.abs(wanted - was) / np.maximum(np.where(wanted < was, was, 1 - was), 1e-3)
    alpha = np.maximum(gain, least.max(axis=1, keepdims=True)).clip(0, 1)
    result = after.copy()
    result[is_sheer] = np.rint(255 * np.hstack([(wanted - was * (1 - alpha)).clip(0, alpha), alpha]))
    return result


def pixels_of(raster: Raster, page: PlacedPage, wanted: float) -> Flat:
    """With `wanted` pixels to the page's unit at most."""
    group, where, part = raster
    if part == "in place":
        scale = scale_in_place(page, group.layer.id, wanted, where.view)
        return Flat(render_in_place(page, group.layer.id, scale, where.view), scaling(scale, scale))
    grid = pixel_grid(group, where.matrix, where.view, wanted)
    return Flat(render_alone(raster, grid @ where.matrix, grid.box(where.view)), grid)


def render_alone(raster: Raster, matrix: Matrix, view: Box) -> Patch | None:
    """`matrix` takes the group's own space to the pixels, where `view` lies."""
    group, _, part = raster
    match part:
        case "whole":
            return render_group(group, matrix, view)
        case "body":  # a distortion bends the masks too, so they cannot be left to the format
            masks = group.masks if group.distortion else ()
            return render_group(changed(group, effects=(), fill_opacity=1, masks=masks), matrix, view)
        case "behind" | "inside":
            if not (job := job_for(group, matrix, view)):
                return None
            look = job.look()
            coats = with_coats(np.zeros_like(look.body), look.coats, "outside" if part == "behind" else "inside")
            return Patch(coats if part == "behind" else masked(coats, alpha_of(look.body)), *job.at)
        case "in place":
            raise ValueError("pixels in place need their page")
        case _:
            assert_never(part)


def paint_picture(paint: Paint, box: Box, area: Box, scale: float, opacity: float = 1) -> Pillow.Image:
    """An area of a paint that is laid out in `box`, for a format that lacks such a paint."""
    pixels = blank(Box(0, 0, area.width * scale, area.height * scale)).pixels
    stretch = scaling(pixels.shape[1] / (area.width or 1), pixels.shape[0] / (area.height or 1))
    canvas = canvas_on(pixels)
    canvas.setMatrix(skia_matrix(stretch @ translation(-area.x, -area.y)))
    canvas.drawPaint(fill_paint(paint, box, opacity, scale))
    return to_pillow(pixels)
