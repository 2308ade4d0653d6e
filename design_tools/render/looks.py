"""A layer's finished pixels and coats, and how they meet a backdrop."""

from typing import NamedTuple

import numpy as np
import skia
from msgspec.structs import replace

from design_tools.document.color import WHITE
from design_tools.document.effects import BackdropBlur, BlendMode, Reflection
from design_tools.document.geometry import Box, Matrix, translation
from design_tools.document.layers import Frame, Shape
from design_tools.drawing.traits import BEHIND
from design_tools.layout.placed import Placed
from design_tools.pixels.blending import LUMA, Anchor, anchor_of, blend, blend_fill
from design_tools.pixels.planes import alpha_of, masked, mixed, softened, solid, times, to_bytes
from design_tools.render.coats import Coat, Silhouette, blurred_path
from design_tools.render.extent import mirror_line
from design_tools.render.masks import mask_coverage
from design_tools.render.surface import Patch, Pixels, Surface, blank, canvas_on, cropped, image_of, skia_matrix


class Look(NamedTuple):
    body: Pixels
    coats: tuple[Coat, ...]  # each as large as the body

    @property
    def size(self) -> int:
        return self.body.nbytes * (1 + len(self.coats))


def look_of(placed: Placed, matrix: Matrix, body: Pixels) -> Look:
    layer = placed.layer
    if any(isinstance(effect, BackdropBlur) for effect in layer.effects) and isinstance(layer, Shape | Frame):
        coats = glass_coats(placed, matrix, body)
    else:
        coats = tuple(Silhouette(placed, matrix, body).coats())
    reflections = [effect for effect in layer.effects if isinstance(effect, Reflection)]
    if reflections:
        own = replace(layer, effects=tuple(effect for effect in layer.effects if not isinstance(effect, BEHIND)))
        face = merged(look_of(replace(placed, layer=own), matrix, body), layer.fill_opacity)
        coats = (*(reflected(face, placed, matrix, reflection) for reflection in reflections), *coats)
    return Look(body, coats)


def glass_coats(placed: Placed, matrix: Matrix, body: Pixels) -> tuple[Coat, ...]:
    """Frosted glass casts shadows from its whole pane, and they do not show through it."""
    pane = pane_of(placed, matrix, body)
    coats = Silhouette(placed, matrix, np.dstack([pane] * 4)).coats()
    return tuple(coat._replace(pixels=masked(coat.pixels, ~pane)) if coat.side == "outside" else coat for coat in coats)


def reflected(face: Pixels, placed: Placed, matrix: Matrix, reflection: Reflection) -> Coat:
    line = mirror_line(placed, matrix, reflection)
    pixels = transformed(face, Matrix(d=-1, f=2 * line), Patch(face, 0, 0).box)
    depth = np.arange(len(pixels)) + 0.5 - line - reflection.gap * matrix.scale / 2
    fade = (1 - depth / max(1e-3, matrix.box(placed.box).height * reflection.depth)) * (depth > 0)
    coverage = np.broadcast_to(to_bytes(fade)[:, None], pixels.shape[:2])
    return Coat("outside", masked(pixels, coverage), reflection.blend, reflection.opacity)


def transformed(pixels: Pixels, matrix: Matrix, area: Box) -> Pixels:
    surface = Surface(blank(area).pixels)
    surface.canvas.setMatrix(skia_matrix(matrix))
    surface.canvas.drawImage(image_of(pixels), 0, 0, skia.SamplingOptions(skia.FilterMode.kLinear))
    return surface.pixels


def enlarged(look: Look, matrix: Matrix, area: Box) -> Look:
    coats = tuple(coat._replace(pixels=transformed(coat.pixels, matrix, area)) for coat in look.coats)
    return Look(transformed(look.body, matrix, area), coats)


def with_coats(
    pixels: Pixels, coats: tuple[Coat, ...], side: str, anchor: Anchor = (0, 0), backdrop: Pixels | None = None
) -> Pixels:
    """Paints on `pixels` themselves. `backdrop` is what lies under the layer, if anything does."""
    surface = Surface(pixels)
    for coat in coats:
        if coat.side == side and coat.erases:
            pixels[:] = mixed(pixels, np.zeros_like(pixels) if backdrop is None else backdrop, alpha_of(coat.pixels))
        elif coat.side == side:
            blend(surface, Patch(coat.pixels, 0, 0), coat.blend, coat.opacity, anchor)
    return pixels


def laid_on(backdrop: Pixels, look: Look, mode: BlendMode, fill_opacity: float, anchor: Anchor = (0, 0)) -> Pixels:
    """The layer's shape chooses between two stacks: outside coats, and its colours under the inside coats."""
    outside = Surface(with_coats(backdrop.copy(), look.coats, "outside", anchor, backdrop))
    if mode == "normal" and fill_opacity == 1 and all(coat.side == "outside" for coat in look.coats):
        outside.draw(Patch(look.body, 0, 0))
        return outside.pixels
    inside = Surface(backdrop.copy())
    blend_fill(inside, solid(look.body), mode, fill_opacity, anchor)
    return mixed(outside.pixels, with_coats(inside.pixels, look.coats, "inside", anchor, backdrop), alpha_of(look.body))


def merged(look: Look, fill_opacity: float) -> Pixels:
    if not look.coats and fill_opacity == 1:
        return look.body
    return laid_on(np.zeros_like(look.body), look, "normal", fill_opacity)


def draw_look(surface: Surface, placed: Placed, matrix: Matrix, look: Look, x: int, y: int) -> None:
    """For a layer whose effects blend with the backdrop one by one."""
    layer = placed.layer
    before = surface.under(Patch(look.body, x, y).box.overlap(surface.wanted))
    if not before.pixels.size:
        return

    def part(pixels: Pixels) -> Pixels:
        return np.ascontiguousarray(cropped(Patch(pixels, x, y), before.box).pixels)

    look = Look(part(look.body), tuple(coat._replace(pixels=part(coat.pixels)) for coat in look.coats))
    backdrop = before.pixels
    for effect in layer.effects:
        if isinstance(effect, BackdropBlur):
            sigma = effect.radius * matrix.scale
            around = surface.under(before.box.grown(3 * sigma))
            frosted = cropped(around._replace(pixels=softened(around.pixels, sigma)), before.box).pixels
            pane = pane_of(placed, translation(-before.x, -before.y) @ matrix, look.body)
            backdrop = mixed(backdrop, saturated(frosted, effect.saturation), times(pane, effect.opacity))
    after = laid_on(backdrop, look, layer.blend, layer.fill_opacity, anchor_of(matrix, before.x, before.y))
    surface.put(before._replace(pixels=mixed(before.pixels, after, layer.opacity)))


def pane_of(placed: Placed, matrix: Matrix, body: Pixels) -> Pixels:
    """Where a layer frosts its backdrop: its whole shape, however faint its fill."""
    if isinstance(placed.layer, Shape | Frame) and not placed.layer.distortion:
        pane = alpha_of(blurred_path(placed, matrix, WHITE, 0, body.shape))
        return times(pane, mask_coverage(placed, matrix, Patch(body, 0, 0).box)) if placed.layer.masks else pane
    return times(alpha_of(body), 255 / max(1, int(body[..., 3].max())))


def saturated(pixels: Pixels, amount: float) -> Pixels:
    if amount == 1:
        return pixels
    rows, source, result = np.eye(4, 5), np.ascontiguousarray(pixels), np.zeros(pixels.shape, np.uint8)
    rows[:3, :3] = amount * np.eye(3) + (1 - amount) * LUMA
    paint = skia.Paint(ColorFilter=skia.ColorFilters.Matrix(rows.ravel().tolist()))
    canvas_on(result).drawImage(image_of(source), 0, 0, paint=paint)
    return result
