"""The drawing tree onto pixels. Cheap groups go straight to the canvas; the rest are drawn alone, once, and kept."""

import math
from collections.abc import Hashable
from typing import NamedTuple, assert_never

import numpy as np
import skia
from msgspec.structs import replace

from design_tools.document.color import Color
from design_tools.document.filter_graph import FilterGraph
from design_tools.document.filters import Filter, GaussianBlur
from design_tools.document.geometry import IDENTITY, Box, Matrix, scaling, translation
from design_tools.document.layers import Shape
from design_tools.drawing.lowering import lower
from design_tools.drawing.tree import Glyphs, Group, Mark, Path, Picture
from design_tools.layout.placed import Placed
from design_tools.pixels.blending import anchor_of, blend
from design_tools.pixels.filtering import filtered
from design_tools.pixels.planes import alpha_of, masked, mixed, solid
from design_tools.pixels.stage import Stage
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
from design_tools.render.seams import MOST_SIBLINGS, close_seams, seams_between
from design_tools.render.surface import Patch, Pixels, Surface, blank, cropped, is_opaque, skia_matrix

LARGEST_KEPT_STEP = 4_000_000  # pixels; an export's half-filtered pictures would push everything else out
SMALLEST_KEPT_FILL = 200_000
LARGEST_SURROUND = 24_000_000  # pixels that a small view of a wide blur may cost
LARGEST_FLAT = 40_000_000  # pixels of a layer before it is distorted


def draw_groups(surface: Surface, groups: tuple[Group, ...], parent: Matrix) -> None:
    """`parent` maps the groups' parent to the surface's pixels."""
    wanted = parent.inverse().box(surface.wanted.grown(SMOOTHING)) if is_upright(parent) else EVERYWHERE
    left, top, right, bottom = wanted.x, wanted.y, wanted.right, wanted.bottom
    shown = []
    for group in groups:
        x, y, width, height = footprint(group.placed)
        if x <= right and y <= bottom and x + width >= left and y + height >= top:
            shown.append(group)
    seams = seams_between(shown) if len(groups) <= MOST_SIBLINGS else {}
    for at, group in enumerate(shown):
        if at in seams:
            close_seams(surface.canvas, seams[at], parent)
        draw_group(surface, group, parent @ group.placed.matrix)


def draw_group(surface: Surface, group: Group, matrix: Matrix) -> None:
    placed = group.placed
    if group.is_direct and not group.clipped and not is_worth_keeping(placed, matrix, surface.view):
        draw_content(surface, group, matrix, group.opacity)
    elif group.adjusts:
        adjust(surface, placed, matrix)
    elif group.children_read_backdrop and not group.is_isolated:
        pass_through(surface, group, matrix)
    elif group.effects_read_backdrop:
        if job := job_for(group, matrix, surface.view):
            draw_look(surface, placed, matrix, remembered(("look", job.key), job.look, lambda look: look.size), *job.at)
    elif patch := render_group(group, matrix, surface.view):
        blend(surface, patch, group.blend, group.opacity, anchor_of(matrix))


def is_worth_keeping(placed: Placed, matrix: Matrix, view: Box) -> bool:
    """In a preview, a large gradient or pattern is several times quicker to copy than to paint again."""
    if not isinstance(layer := placed.layer, Shape) or isinstance(layer.fill, Color | None):
        return False
    return view.area <= LARGEST_KEPT_STEP and matrix.box(placed.box).overlap(view).area > SMALLEST_KEPT_FILL


def pass_through(surface: Surface, group: Group, matrix: Matrix) -> None:
    """A group whose children blend with the backdrop, and which is then faded, masked or clipped to."""
    placed, after = group.placed, Surface(surface.pixels.copy(), surface.wanted)
    draw_content(after, group, matrix)
    pixels = after.pixels
    if group.clipped:
        covered = Surface(pixels.copy(), surface.wanted)
        draw_groups(covered, group.clipped, matrix @ placed.matrix.inverse())
        pixels = mixed(pixels, covered.pixels, alpha_of(Job(group, matrix, surface.view).filtered(())))
    fade_in(surface, placed, matrix, surface.under(surface.wanted), cropped(Patch(pixels, 0, 0), surface.wanted).pixels)


def draw_content(surface: Surface, group: Group, matrix: Matrix, opacity: float = 1) -> None:
    canvas = surface.canvas
    for mark in group.under:
        draw_mark(canvas, mark, matrix, opacity)
    if group.children:
        canvas.save()
        if group.clip:
            canvas.setMatrix(skia_matrix(matrix))
            canvas.clipPath(layer_path(group.placed), True)
        draw_groups(surface, group.children, matrix)
        canvas.restore()
    for mark in group.over:
        draw_mark(canvas, mark, matrix, opacity)


def draw_mark(canvas: skia.Canvas, mark: Mark, matrix: Matrix, opacity: float) -> None:
    canvas.setMatrix(skia_matrix(matrix))
    match mark:
        case Path():
            draw_path(canvas, layer_path(mark.placed), mark.placed.box, mark.fill, mark.stroke, opacity)
        case Glyphs():
            draw_text(canvas, mark.block, mark.placed.box, opacity)
        case Picture():
            draw_image(canvas, mark.layer, mark.placed, matrix.scale, opacity)
        case _:
            assert_never(mark)


class Job(NamedTuple):
    """One group to be drawn on pixels of its own."""

    group: Group
    matrix: Matrix  # to those pixels
    area: Box  # their size
    at: tuple[int, int] = (0, 0)  # their place on the device
    clipped: tuple[Placed, ...] = ()  # the group's, moved into its own space
    coarse: "Job | None" = None  # drawn instead and enlarged, when far more than the view would be needed

    @property
    def key(self) -> Hashable:
        return self.key_with(), self.clipped, self.coarse and self.coarse.key

    def key_with(self, **fields: object) -> Hashable:
        placed = self.group.placed
        unmoved = replace(placed.layer, x=0, y=0, opacity=1, **fields)
        return unmoved, placed.box, placed.children, placed.text, self.matrix, self.area

    def look(self) -> Look:
        if self.coarse:
            return enlarged(self.coarse.look(), self.matrix @ self.coarse.matrix.inverse(), self.area)
        body = self.distorted() if self.group.distortion else self.flat()
        if self.clipped:
            colors = Surface(solid(body).copy())
            draw_groups(colors, tuple(map(lower, self.clipped)), self.matrix)
            body = colors.pixels if is_opaque(body) else masked(colors.pixels, alpha_of(body))
        return look_of(self.group.placed, self.matrix, body)

    def flat(self) -> Pixels:
        pixels = self.filtered(self.group.filters)
        return masked(pixels, mask_coverage(self.group.placed, self.matrix, self.area)) if self.group.masks else pixels

    def filtered(self, steps: tuple[Filter, ...]) -> Pixels:
        """The result of each step is kept, so that adding or changing the last costs only that one."""
        placed, pixels = self.group.placed, blank(self.area).pixels
        if not steps:
            draw_content(Surface(pixels), self.group, self.matrix)
            return pixels
        if isinstance(first := steps[0], GaussianBlur) and len(steps) == 1 and (color := flat_color(placed)):
            sigma = first.radius * self.matrix.scale
            if sigma <= WIDEST_MASK_FILTER and first.strength == 1:
                return blurred_path(placed, self.matrix, color, sigma, pixels.shape)
        if isinstance(last := steps[-1], FilterGraph):
            return self.through_graph(last, steps[:-1])
        return filtered(self.kept(steps[:-1]), last, Stage(self.matrix, placed.box), keeps_shape(placed))

    def kept(self, steps: tuple[Filter, ...]) -> Pixels:
        if self.area.area > LARGEST_KEPT_STEP:
            return self.filtered(steps)
        key = "filtered", self.key_with(filters=steps, masks=(), effects=())
        return remembered(key, lambda: self.filtered(steps), lambda kept: kept.nbytes)

    def through_graph(self, graph: FilterGraph, before: tuple[Filter, ...]) -> Pixels:
        """A graph chooses the pixels on which its content is drawn."""
        from design_tools.pixels.graph.running import Content, graph_pixels  # loads OpenCV

        placed = self.group.placed
        reach = sum(step.reach(placed.box) for step in before if not isinstance(step, FilterGraph))

        def drawn(matrix: Matrix, area: Box) -> Pixels:
            x, y, width, height = area.grown(reach * matrix.scale).whole_pixels()
            job = Job(self.group, translation(-x, -y) @ matrix, Box(0, 0, width, height))
            return cropped(Patch(job.kept(before), x, y), area).pixels

        content = Content(lambda matrix: flat_box(placed, matrix, before).grown(1), drawn)
        pixels = graph_pixels(graph, content, Stage(self.matrix, placed.box), self.area)
        return pixels if graph.strength == 1 else mixed(self.kept(before), pixels, graph.strength)

    def distorted(self) -> Pixels:
        placed, pixels = self.group.placed, blank(self.area).pixels
        whole = flat_box(placed, IDENTITY)
        if (distortion := self.group.distortion) and whole.area:
            zoom = self.matrix.scale * magnification(distortion, placed.box)
            zoom = min(zoom, math.sqrt(LARGEST_FLAT / whole.area))
            x, y, width, height = scaling(zoom, zoom).box(whole).whole_pixels()
            flat = Job(self.group, Matrix(zoom, 0, 0, zoom, -x, -y), Box(0, 0, width, height)).flat()
            padded = Patch(np.pad(flat, ((4, 4), (4, 4), (0, 0))), x - 4, y - 4)
            draw_distorted(pixels, padded, zoom, distortion, placed.box, self.matrix)
        return pixels


def job_for(group: Group, matrix: Matrix, view: Box) -> Job | None:
    placed = group.placed
    ink, inward = ink_box(placed, matrix), placed.matrix.inverse()
    if matrix.scale < 1e-9 or not (shown := ink.overlap(view)).area:
        return None
    clipped = tuple(replace(one.placed, matrix=inward @ one.placed.matrix) for one in group.clipped)

    def job_over(area: Box, zoom: float = 1) -> Job:
        x, y, width, height = scaling(zoom, zoom).box(area).whole_pixels()
        local = Matrix(*(round(value, 6) for value in Matrix(zoom, 0, 0, zoom, -x, -y) @ matrix))
        return Job(group, local, Box(0, 0, max(1, width), max(1, height)), (x, y), clipped)

    needed = ink.overlap(sources_of(view, placed, matrix, backdrop_reach(clipped)))
    if needed.area <= (most := max(LARGEST_SURROUND, 4 * view.area)):
        return job_over(needed)
    return job_over(shown)._replace(coarse=job_over(needed, math.sqrt(most / 4 / needed.area)))


def render_group(group: Group, matrix: Matrix, view: Box) -> Patch | None:
    """One group alone, with all but its opacity and blend mode. None if it is out of view.

    The pixels are shared, and may reach beyond `view`.
    """
    if group.adjusts or not (job := job_for(group, matrix, view)):
        return None
    pixels = remembered(job.key, lambda: merged(job.look(), group.fill_opacity), lambda kept: kept.nbytes)
    return Patch(pixels, *job.at)


def render_layer(placed: Placed, matrix: Matrix, view: Box) -> Patch | None:
    return render_group(lower(placed), matrix, view)
