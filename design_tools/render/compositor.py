"""Drawing layers onto pixels. Cheap layers go straight to the canvas; the rest are drawn alone, once, and kept.

A layer is made in this order: content, filters, masks, distortion, clipped layers, effects, then opacity and blend.
"""

import math
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from design_tools.document.color import Color
from design_tools.document.filters import Filter, GaussianBlur
from design_tools.document.geometry import IDENTITY, Box, Matrix, scaling
from design_tools.document.layers import Adjustment, Frame, Image, Shape
from design_tools.layout.placed import Placed
from design_tools.pixels.blending import anchor_of, blend
from design_tools.pixels.filtering import filtered
from design_tools.pixels.planes import alpha_of, masked, mixed, solid
from design_tools.pixels.stage import Stage
from design_tools.render import traits
from design_tools.render.adjustment_layers import adjust, fade_in
from design_tools.render.cache import remembered
from design_tools.render.coats import WIDEST_MASK_FILTER, blurred_path, flat_color
from design_tools.render.distortion import draw_distorted, magnification
from design_tools.render.extent import (
    EVERYWHERE,
    SMOOTHING,
    backdrop_reach,
    flat_box,
    footprint,
    ink_box,
    is_upright,
    keeps_shape,
    sources_of,
)
from design_tools.render.glyphs import draw_text
from design_tools.render.images import draw_image
from design_tools.render.looks import Look, draw_look, enlarged, look_of, merged
from design_tools.render.masks import mask_coverage
from design_tools.render.paints import draw_path
from design_tools.render.paths import layer_path
from design_tools.render.surface import Patch, Pixels, Surface, blank, cropped, is_opaque, skia_matrix

LARGEST_KEPT_STEP = 4_000_000  # pixels; an export's half-filtered pictures would push everything else out
SMALLEST_KEPT_FILL = 200_000
LARGEST_SURROUND = 24_000_000  # pixels that a small view of a wide blur may cost
LARGEST_FLAT = 40_000_000  # pixels of a layer before it is distorted


def needs_pixels(placed: Placed) -> bool:
    """True of a layer that a vector format cannot express, and must take from `render_layer`."""
    return traits.is_reworked(placed.layer) or bool(placed.layer.masks)


def draw_layers(surface: Surface, layers: tuple[Placed, ...], parent: Matrix) -> None:
    """`parent` maps the layers' parent to the surface's pixels."""
    wanted = parent.inverse().box(surface.wanted.grown(SMOOTHING)) if is_upright(parent) else EVERYWHERE
    left, top, right, bottom = wanted.x, wanted.y, wanted.right, wanted.bottom
    for placed, clipped in traits.clip_runs(layers):
        x, y, width, height = footprint(placed)
        if x <= right and y <= bottom and x + width >= left and y + height >= top:
            draw_layer(surface, placed, parent @ placed.matrix, clipped)


def draw_layer(surface: Surface, placed: Placed, matrix: Matrix, clipped: tuple[Placed, ...] = ()) -> None:
    layer = placed.layer
    if not clipped and traits.draws_directly(placed) and not is_worth_keeping(placed, matrix, surface.view):
        draw_content(surface, placed, matrix, layer.opacity)
    elif isinstance(layer, Adjustment):
        adjust(surface, placed, matrix)
    elif not traits.is_isolated(placed) and traits.children_read_backdrop(placed):
        pass_through(surface, placed, matrix, clipped)
    elif traits.effects_need_backdrop(layer):
        if job := job_for(placed, matrix, surface.view, clipped):
            draw_look(surface, placed, matrix, remembered(("look", job.key), job.look, lambda look: look.size), *job.at)
    elif patch := render_layer(placed, matrix, surface.view, clipped):
        blend(surface, patch, layer.blend, layer.opacity, anchor_of(matrix))


def is_worth_keeping(placed: Placed, matrix: Matrix, view: Box) -> bool:
    """In a preview, a large gradient or pattern is several times quicker to copy than to paint again."""
    if not isinstance(layer := placed.layer, Shape) or isinstance(layer.fill, Color | None):
        return False
    return view.area <= LARGEST_KEPT_STEP and matrix.box(placed.box).overlap(view).area > SMALLEST_KEPT_FILL


def released(clipped: tuple[Placed, ...]) -> tuple[Placed, ...]:
    """Layers that share a base are not clipped to each other."""
    return tuple(replace(one, layer=replace(one.layer, clipped=False)) for one in clipped)


def pass_through(surface: Surface, placed: Placed, matrix: Matrix, clipped: tuple[Placed, ...]) -> None:
    """A group whose children blend with the backdrop, and which is then faded, masked or clipped to."""
    after = Surface(surface.pixels.copy(), surface.wanted)
    draw_content(after, placed, matrix)
    pixels = after.pixels
    if clipped:
        covered = Surface(pixels.copy(), surface.wanted)
        draw_layers(covered, released(clipped), matrix @ placed.matrix.inverse())
        pixels = mixed(pixels, covered.pixels, alpha_of(Job(placed, matrix, surface.view).filtered(())))
    fade_in(surface, placed, matrix, surface.under(surface.wanted), cropped(Patch(pixels, 0, 0), surface.wanted).pixels)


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


class Job(NamedTuple):
    """One layer to be drawn on pixels of its own."""

    placed: Placed
    matrix: Matrix  # to those pixels
    area: Box  # their size
    at: tuple[int, int] = (0, 0)  # their place on the device
    clipped: tuple[Placed, ...] = ()  # in the layer's own space
    coarse: "Job | None" = None  # drawn instead and enlarged, when far more than the view would be needed

    @property
    def key(self) -> Hashable:
        return self.key_with(), self.clipped, self.coarse and self.coarse.key

    def key_with(self, **fields: object) -> Hashable:
        placed = self.placed
        unmoved = replace(placed.layer, x=0, y=0, opacity=1, **fields)
        return unmoved, placed.box, placed.children, placed.text, self.matrix, self.area

    def look(self) -> Look:
        if self.coarse:
            return enlarged(self.coarse.look(), self.matrix @ self.coarse.matrix.inverse(), self.area)
        body = self.distorted() if self.placed.layer.distortion else self.flat()
        if self.clipped:
            colors = Surface(solid(body).copy())
            draw_layers(colors, self.clipped, self.matrix)
            body = colors.pixels if is_opaque(body) else masked(colors.pixels, alpha_of(body))
        return look_of(self.placed, self.matrix, body)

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
    ink, inward = ink_box(placed, matrix), placed.matrix.inverse()
    if matrix.scale < 1e-9 or not (shown := ink.overlap(view)).area:
        return None
    clipped = tuple(replace(one, matrix=inward @ one.matrix) for one in released(clipped))

    def job_over(area: Box, zoom: float = 1) -> Job:
        x, y, width, height = scaling(zoom, zoom).box(area).whole_pixels()
        local = Matrix(*(round(value, 6) for value in Matrix(zoom, 0, 0, zoom, -x, -y) @ matrix))
        return Job(placed, local, Box(0, 0, max(1, width), max(1, height)), (x, y), clipped)

    needed = ink.overlap(sources_of(view, placed, matrix, backdrop_reach(clipped)))
    if needed.area <= (most := max(LARGEST_SURROUND, 4 * view.area)):
        return job_over(needed)
    return job_over(shown)._replace(coarse=job_over(needed, math.sqrt(most / 4 / needed.area)))


def render_layer(placed: Placed, matrix: Matrix, view: Box, clipped: tuple[Placed, ...] = ()) -> Patch | None:
    """One layer alone, with its filters, masks and effects but not its opacity or blend mode. None if out of view.

    `clipped` are the siblings that are clipped to it. The pixels are shared, and may reach beyond `view`.
    """
    if isinstance(placed.layer, Adjustment) or not (job := job_for(placed, matrix, view, clipped)):
        return None
    pixels = remembered(job.key, lambda: merged(job.look(), placed.layer.fill_opacity), lambda kept: kept.nbytes)
    return Patch(pixels, *job.at)
