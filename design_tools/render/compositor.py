"""Drawing layers onto pixels. Cheap layers go straight to the canvas; the rest are drawn alone, once, and kept.

A layer is made in this order: content, filters, masks, distortion, clipped layers, effects, then opacity and blend.
"""

import math
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from design_tools.document.color import WHITE
from design_tools.document.effects import Reflection
from design_tools.document.filters import Filter, GaussianBlur
from design_tools.document.geometry import IDENTITY, Box, Matrix, scaling, translation, union
from design_tools.document.layers import Adjustment, Frame, Image, Shape
from design_tools.layout.placed import Placed
from design_tools.pixels.blending import blend
from design_tools.pixels.filtering import filtered
from design_tools.pixels.planes import alpha_of, masked, mixed, solid, times
from design_tools.pixels.stage import Stage
from design_tools.render import traits
from design_tools.render.cache import remembered
from design_tools.render.coats import WIDEST_MASK_FILTER, Silhouette, blurred_path, flat_color
from design_tools.render.distortion import draw_distorted, magnification
from design_tools.render.extent import (
    backdrop_reach,
    body_box,
    flat_box,
    footprint,
    ink_box,
    keeps_shape,
    mirror_line,
    spread,
)
from design_tools.render.glyphs import draw_text
from design_tools.render.images import draw_image
from design_tools.render.looks import Look, draw_look, merged
from design_tools.render.masks import mask_coverage
from design_tools.render.paints import draw_path
from design_tools.render.paths import layer_path
from design_tools.render.surface import Patch, Pixels, Surface, blank, cropped, is_opaque, skia_matrix

LARGEST_KEPT_STEP = 4_000_000  # pixels; an export's half-filtered pictures would push everything else out
LARGEST_FLAT = 40_000_000  # pixels of a layer before it is distorted


def needs_pixels(placed: Placed) -> bool:
    """True of a layer that a vector format cannot express, and must take from `render_layer`."""
    return traits.is_reworked(placed.layer) or bool(placed.layer.masks)


def draw_layers(surface: Surface, layers: tuple[Placed, ...], parent: Matrix) -> None:
    """`parent` maps the layers' parent to the surface's pixels."""
    left, top, width, height = parent.inverse().box(surface.wanted.grown(2))
    for placed, clipped in traits.clip_runs(layers):
        x, y, wide, tall = footprint(placed)
        if x <= left + width and y <= top + height and x + wide >= left and y + tall >= top:
            draw_layer(surface, placed, parent @ placed.matrix, clipped)


def draw_layer(surface: Surface, placed: Placed, matrix: Matrix, clipped: tuple[Placed, ...]) -> None:
    layer = placed.layer
    if not clipped and traits.draws_directly(placed):
        draw_content(surface, placed, matrix, layer.opacity)
    elif isinstance(layer, Adjustment):
        adjust(surface, placed, matrix)
    elif not clipped and not traits.is_isolated(placed) and traits.children_read_backdrop(placed):
        before = surface.under(surface.wanted)
        after = Surface(surface.pixels.copy(), surface.wanted)
        draw_content(after, placed, matrix)
        fade_in(surface, placed, matrix, before, after.under(surface.wanted).pixels)
    elif traits.effects_need_backdrop(layer):
        if job := job_for(placed, matrix, surface.view, clipped):
            draw_look(surface, placed, matrix, remembered(("look", job.key), job.look, lambda look: look.size), *job.at)
    elif patch := render_layer(placed, matrix, surface.view, clipped):
        blend(surface, patch, layer.blend, layer.opacity, (math.floor(matrix.e + 1e-4), math.floor(matrix.f + 1e-4)))


def draw_content(surface: Surface, placed: Placed, matrix: Matrix, opacity: float = 1) -> None:
    layer, canvas = placed.layer, surface.canvas
    canvas.setMatrix(skia_matrix(matrix))
    if isinstance(layer, Shape):
        draw_path(canvas, layer_path(placed), placed.box, layer.fill, layer.stroke, opacity)
    elif isinstance(layer, Image) and placed.box.area:
        draw_image(canvas, layer, placed, matrix.scale, opacity)
        draw_path(canvas, layer_path(placed), placed.box, None, layer.stroke, opacity)
    elif placed.text:
        draw_text(canvas, placed.text, placed.box, opacity)
    elif isinstance(layer, Frame):
        draw_path(canvas, layer_path(placed), placed.box, layer.fill, None)
        canvas.save()
        if layer.clip:
            canvas.clipPath(layer_path(placed), True)
        draw_layers(surface, placed.children, matrix)
        canvas.restore()
        canvas.setMatrix(skia_matrix(matrix))
        draw_path(canvas, layer_path(placed), placed.box, None, layer.stroke)
    else:
        draw_layers(surface, placed.children, matrix)


def adjust(surface: Surface, placed: Placed, matrix: Matrix) -> None:
    """An adjustment layer recolours what is below it, and never changes its transparency."""
    layer, before = placed.layer, surface.under(surface.wanted)
    stage, pixels = Stage(matrix, placed.box).moved(-before.x, -before.y), before.pixels
    for step in layer.filters:
        pixels = filtered(pixels, step, stage, keep_shape=True)
    if layer.blend != "normal":
        colors = Surface(solid(before.pixels).copy())
        blend(colors, Patch(solid(pixels), 0, 0), layer.blend)
        pixels = masked(colors.pixels, alpha_of(before.pixels))
    if layer.width is not None or layer.height is not None:
        pixels = mixed(before.pixels, pixels, alpha_of(blurred_path(placed, stage.matrix, WHITE, 0, pixels.shape)))
    fade_in(surface, placed, matrix, before, pixels)


def fade_in(surface: Surface, placed: Placed, matrix: Matrix, before: Patch, after: Pixels) -> None:
    """Shows a changed backdrop as far as the layer's opacity and masks allow."""
    opacity = placed.layer.opacity * placed.layer.fill_opacity
    if placed.layer.masks:
        coverage = cropped(Patch(mask_coverage(placed, matrix, surface.view), 0, 0), before.box).pixels
        surface.put(before._replace(pixels=mixed(before.pixels, after, times(coverage, opacity))))
    else:
        surface.put(before._replace(pixels=mixed(before.pixels, after, opacity)))


class Job(NamedTuple):
    """One layer to be drawn on pixels of its own."""

    placed: Placed
    matrix: Matrix  # to those pixels
    area: Box  # their size
    at: tuple[int, int] = (0, 0)  # their place on the device
    clipped: tuple[Placed, ...] = ()  # in the layer's own space

    @property
    def key(self) -> Hashable:
        return self.key_with(), self.clipped

    def key_with(self, **fields: object) -> Hashable:
        placed = self.placed
        unmoved = replace(placed.layer, x=0, y=0, opacity=1, **fields)
        return unmoved, placed.box, placed.children, placed.text, self.matrix, self.area

    def look(self) -> Look:
        body = self.distorted() if self.placed.layer.distortion else self.flat()
        if self.clipped:
            colors = Surface(solid(body).copy())
            draw_layers(colors, self.clipped, self.matrix)
            body = colors.pixels if is_opaque(body) else masked(colors.pixels, alpha_of(body))
        return Look(body, tuple(Silhouette(self.placed, self.matrix, body).coats()))

    def flat(self) -> Pixels:
        pixels = self.filtered(self.placed.layer.filters)
        return masked(pixels, mask_coverage(self.placed, self.matrix, self.area)) if self.placed.layer.masks else pixels

    def filtered(self, steps: tuple[Filter, ...]) -> Pixels:
        """The result of each step is kept, so that adding or changing the last costs only that one."""
        placed, pixels = self.placed, blank(self.area).pixels
        if not steps:
            draw_content(Surface(pixels), placed, self.matrix)
            return pixels
        if isinstance(first := steps[0], GaussianBlur) and len(steps) == 1 and (color := flat_color(placed)):
            sigma = first.radius * self.matrix.scale
            if sigma <= WIDEST_MASK_FILTER and first.strength == 1:
                return blurred_path(placed, self.matrix, color, sigma, pixels.shape)
        if self.area.area > LARGEST_KEPT_STEP:
            pixels = self.filtered(steps[:-1])
        else:
            key = "filtered", self.key_with(filters=steps[:-1], masks=(), effects=())
            pixels = remembered(key, lambda: self.filtered(steps[:-1]), lambda kept: kept.nbytes)
        return filtered(pixels, steps[-1], Stage(self.matrix, placed.box), keeps_shape(placed))

    def distorted(self) -> Pixels:
        placed, pixels = self.placed, blank(self.area).pixels
        whole = flat_box(placed, IDENTITY)
        if (distortion := placed.layer.distortion) and whole.area:
            zoom = self.matrix.scale * magnification(distortion, placed.box)
            zoom = min(zoom, math.sqrt(LARGEST_FLAT / whole.area))
            x, y, width, height = scaling(zoom, zoom).box(whole).whole_pixels()
            flat = Job(placed, Matrix(zoom, 0, 0, zoom, -x, -y), Box(0, 0, width, height)).flat()
            padded = Patch(np.pad(flat, ((4, 4), (4, 4), (0, 0))), x - 4, y - 4)
            draw_distorted(pixels, padded, zoom, distortion, placed.box, self.matrix)
        return pixels


def job_for(placed: Placed, matrix: Matrix, view: Box, clipped: tuple[Placed, ...] = ()) -> Job | None:
    if matrix.scale < 1e-9:
        return None
    ink, inward = ink_box(placed, matrix), placed.matrix.inverse()
    if not ink.overlap(view).area:
        return None
    clipped = tuple(replace(one, matrix=inward @ one.matrix) for one in clipped)
    needed = view.grown((spread(placed) + backdrop_reach(clipped)) * matrix.scale + 2)
    for effect in placed.layer.effects:
        if isinstance(effect, Reflection):
            needed = union([needed, view._replace(y=2 * mirror_line(placed, matrix, effect) - view.bottom - 1)])
    if placed.layer.effects:  # a blur needs clear pixels all round the shape, even if it is then moved or shown inside
        margin = max(3 * getattr(effect, "blur", 0) + getattr(effect, "spread", 0) for effect in placed.layer.effects)
        ink = union([ink, body_box(placed, matrix).grown(max(0, margin) * matrix.scale + 2)])
    x, y, width, height = ink.overlap(needed).whole_pixels()
    local = Matrix(*(round(value, 6) for value in translation(-x, -y) @ matrix))
    return Job(placed, local, Box(0, 0, max(1, width), max(1, height)), (x, y), clipped)


def render_layer(placed: Placed, matrix: Matrix, view: Box, clipped: tuple[Placed, ...] = ()) -> Patch | None:
    """One layer alone, with its filters, masks and effects but not its opacity or blend mode. None if out of view.

    `clipped` are the siblings that are clipped to it. The pixels are shared, and may reach beyond `view`.
    """
    if isinstance(placed.layer, Adjustment) or not (job := job_for(placed, matrix, view, clipped)):
        return None
    pixels = remembered(job.key, lambda: merged(job.look(), placed.layer.fill_opacity), lambda kept: kept.nbytes)
    return Patch(pixels, *job.at)
