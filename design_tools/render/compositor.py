"""Drawing layers onto pixels. Cheap layers go straight to the canvas; the rest are drawn alone, once, and kept."""

import math

import skia
from msgspec.structs import replace

from design_tools.document.geometry import Box, Matrix, translation
from design_tools.document.layers import Container, Frame, Image, Shape
from design_tools.layout.placed import Placed
from design_tools.render.cache import remembered
from design_tools.render.extent import ink_box, spread
from design_tools.render.glyphs import draw_text
from design_tools.render.images import draw_image
from design_tools.render.paints import draw_path, skia_color
from design_tools.render.paths import layer_path
from design_tools.render.surface import Patch, blank, canvas_on, image_of, skia_matrix


def needs_pixels(placed: Placed) -> bool:
    """True of a layer that a vector format cannot express, and must take from `render_layer`."""
    return bool(placed.layer.effects or placed.layer.filters or placed.layer.masks)


def draws_alone(placed: Placed) -> bool:
    layer = placed.layer
    overlaps_itself = isinstance(layer, Container) or (isinstance(layer, Shape) and layer.stroke is not None)
    return needs_pixels(placed) or isinstance(layer, Image) or (layer.opacity < 1 and overlaps_itself)


def draw_layers(canvas: skia.Canvas, layers: tuple[Placed, ...], parent: Matrix, view: Box) -> None:
    """`parent` maps the layers' parent to the canvas's pixels, of which `view` is the part that matters."""
    for placed in layers:
        if not placed.layer.visible:
            continue
        if not draws_alone(placed):
            draw_content(canvas, placed, parent @ placed.matrix, view, placed.layer.opacity)
        elif patch := render_layer(placed, parent @ placed.matrix, view):
            canvas.resetMatrix()
            canvas.drawImage(image_of(patch.pixels), patch.x, patch.y, paint=skia.Paint(Alphaf=placed.layer.opacity))


def draw_content(canvas: skia.Canvas, placed: Placed, matrix: Matrix, view: Box, opacity: float = 1) -> None:
    layer = placed.layer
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
        draw_layers(canvas, placed.children, matrix, view)
        canvas.restore()
        draw_path(canvas, layer_path(placed), placed.box, None, layer.stroke)
    else:
        draw_layers(canvas, placed.children, matrix, view)


def render_layer(placed: Placed, matrix: Matrix, view: Box) -> Patch | None:
    """One layer alone, with its filters, masks and effects but not its opacity or blend mode. None if out of view."""
    area = ink_box(placed, matrix).overlap(view.grown(spread(placed.layer) * matrix.scale))
    if not area.area:
        return None
    x, y, width, height = area.whole_pixels()
    local = Matrix(*(round(value, 6) for value in translation(-x, -y) @ matrix))
    unmoved = replace(placed.layer, x=0, y=0, opacity=1)
    key = unmoved, placed.box, placed.children, placed.text, local, width, height
    patch = remembered(key, lambda: draw_alone(placed, local, Box(0, 0, width, height)), lambda p: p.pixels.nbytes)
    return Patch(patch.pixels, x, y)


def draw_alone(placed: Placed, matrix: Matrix, area: Box) -> Patch:
    patch, look, scale = blank(area), None, matrix.scale
    if radius := math.hypot(*(blur.radius for blur in placed.layer.filters)) * scale:
        look = skia.ImageFilters.Blur(radius, radius)
    for shadow in placed.layer.effects:
        lengths = (length * scale for length in (shadow.dx, shadow.dy, shadow.blur, shadow.blur))
        look = skia.ImageFilters.DropShadow(*lengths, skia_color(shadow.color), look)
    canvas = canvas_on(patch.pixels)
    if look:
        canvas.saveLayer(None, skia.Paint(ImageFilter=look))
    draw_content(canvas, placed, matrix, area)
    canvas.restoreToCount(1)
    return patch
