"""Layers that change their backdrop instead of covering it."""

from design_tools.document.adjustments import ColorAdjustment
from design_tools.document.color import WHITE
from design_tools.document.geometry import Matrix
from design_tools.layout.placed import Placed
from design_tools.pixels.blending import anchor_of, blend
from design_tools.pixels.filtering import filtered
from design_tools.pixels.planes import alpha_of, masked, mixed, solid, times
from design_tools.pixels.stage import Stage
from design_tools.render.coats import blurred_path
from design_tools.render.masks import mask_coverage
from design_tools.render.surface import Patch, Pixels, Surface, cropped, is_opaque


def adjust(surface: Surface, placed: Placed, matrix: Matrix) -> None:
    """An adjustment layer recolours what is below it, and never changes its transparency."""
    layer = placed.layer
    is_boxed = layer.width is not None or layer.height is not None
    same_anywhere = not is_boxed and all(isinstance(step, ColorAdjustment) for step in layer.filters)
    before = surface.under(surface.wanted if same_anywhere else surface.view)
    pixels = before.pixels
    for step in layer.filters:
        pixels = filtered(pixels, step, Stage(matrix, placed.box), keep_shape=True)
    if is_opaque(before.pixels) and not is_opaque(pixels):  # as a halftone on clear paper is
        behind = Surface(before.pixels.copy())
        behind.draw(Patch(pixels, 0, 0))
        pixels = behind.pixels
    if layer.blend != "normal":
        colors = Surface(solid(before.pixels).copy())
        blend(colors, Patch(solid(pixels), 0, 0), layer.blend, anchor=anchor_of(matrix, before.x, before.y))
        pixels = masked(colors.pixels, alpha_of(before.pixels))
    if is_boxed:
        pixels = mixed(before.pixels, pixels, alpha_of(blurred_path(placed, matrix, WHITE, 0, pixels.shape)))
    fade_in(surface, placed, matrix, before, pixels)


def fade_in(surface: Surface, placed: Placed, matrix: Matrix, before: Patch, after: Pixels) -> None:
    """Shows a changed backdrop as far as the layer's opacity and masks allow."""
    opacity = placed.layer.opacity * placed.layer.fill_opacity
    if placed.layer.masks:
        coverage = cropped(Patch(mask_coverage(placed, matrix, surface.view), 0, 0), before.box).pixels
        surface.put(before._replace(pixels=mixed(before.pixels, after, times(coverage, opacity))))
    else:
        surface.put(before._replace(pixels=mixed(before.pixels, after, opacity)))
