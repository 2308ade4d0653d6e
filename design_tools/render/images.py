"""Drawing image layers at the resolution being shown."""

import math

import skia
from PIL import Image as Pillow

from design_tools.document.geometry import Box, Matrix
from design_tools.document.layers import Image
from design_tools.formats.raster_reader import picture_pixels
from design_tools.layout.placed import Placed
from design_tools.pixels.retouching import retouched
from design_tools.render.cache import remembered
from design_tools.render.paths import layer_path
from design_tools.render.surface import Pixels, image_of, skia_rect, to_pillow


def picture_box(layer: Image, box: Box) -> Box:
    """Where the whole uncropped picture lies in the layer's local space."""
    crop, wide, tall = layer.crop, layer.picture.width, layer.picture.height
    zoom_x, zoom_y = box.width / (wide * crop.width), box.height / (tall * crop.height)
    if layer.fit != "stretch":
        zoom_x = zoom_y = (max if layer.fit == "cover" else min)(zoom_x, zoom_y)

    def start(room: float, whole: float, crop_start: float, crop_size: float, focus: float) -> float:
        first, last = -crop_start * whole, room - (crop_start + crop_size) * whole
        return (first + last) / 2 if last > first else min(first, max(last, room / 2 - focus * whole))

    wide_shown, tall_shown = wide * zoom_x, tall * zoom_y
    x = start(box.width, wide_shown, crop.x, crop.width, layer.focus[0])
    return Box(x, start(box.height, tall_shown, crop.y, crop.height, layer.focus[1]), wide_shown, tall_shown)


def shown_box(layer: Image, box: Box) -> Box:
    """The part of the layer's box that the cropped picture fills."""
    (x, y, wide, tall), crop = picture_box(layer, box), layer.crop
    return box.overlap(Box(x + crop.x * wide, y + crop.y * tall, crop.width * wide, crop.height * tall))


def magnification(matrix: Matrix) -> tuple[float, float]:
    """Device pixels for each local unit, along each local axis."""
    return math.hypot(matrix.a, matrix.b), math.hypot(matrix.c, matrix.d)


def layer_pixels(layer: Image, width: int, height: int) -> Pixels:
    """The layer's whole picture with its retouching, shrunk to this size but never enlarged."""
    pixels = picture_pixels(layer.picture, width, height)
    if not layer.retouch:
        return pixels
    key = layer.picture, layer.retouch, pixels.shape
    return remembered(key, lambda: retouched(pixels, layer.retouch), lambda result: result.nbytes)


def shown_picture(layer: Image, box: Box, scale: float | None = None) -> tuple[Pillow.Image, Box]:
    """For exporters: the pixels that the layer really shows, and the box in local space that they fill.

    They are cropped, retouched, upright sRGB (RGB if opaque, else RGBA) with no metadata: at most `scale` to the unit,
    or at the picture's own resolution. The crop is to whole pixels, so clip to `shown_box` and the layer's corners.
    """
    whole, size = picture_box(layer, box), (layer.picture.width, layer.picture.height)
    pixels = layer_pixels(
        layer, *(size if scale is None else (round(whole.width * scale), round(whole.height * scale)))
    )
    if not whole.area:
        return Pillow.new("RGBA", (1, 1)), box
    onto_layer = Matrix(whole.width / pixels.shape[1], 0, 0, whole.height / pixels.shape[0], whole.x, whole.y)
    x, y, wide, tall = onto_layer.inverse().box(shown_box(layer, box)).whole_pixels()
    x, y = min(max(0, x), pixels.shape[1] - 1), min(max(0, y), pixels.shape[0] - 1)
    image = to_pillow(pixels[y : y + max(1, tall), x : x + max(1, wide)])
    return image, onto_layer.box(Box(x, y, *image.size))


def draw_image(canvas: skia.Canvas, layer: Image, placed: Placed, scale: float, opacity: float = 1) -> None:
    whole, device = picture_box(layer, placed.box), canvas.getTotalMatrix()
    matrix = Matrix(device.getScaleX(), device.getSkewY(), device.getSkewX(), device.getScaleY())
    # A squashed layer needs fewer pixels along one axis than along the other.
    zoom_x, zoom_y = (scale * zoom / (matrix.scale or 1) for zoom in magnification(matrix))
    pixels = layer_pixels(layer, round(whole.width * zoom_x), round(whole.height * zoom_y))
    is_enlarged = whole.width * zoom_x > 1.2 * pixels.shape[1]
    if layer.smooth and is_enlarged:
        sampling = skia.SamplingOptions(skia.CubicResampler.CatmullRom())
    else:
        sampling = skia.SamplingOptions(skia.FilterMode.kLinear if layer.smooth else skia.FilterMode.kNearest)
    canvas.save()
    if any(layer.radius):
        canvas.clipPath(layer_path(placed), True)
    shown, (tall, wide) = shown_box(layer, placed.box), pixels.shape[:2]
    source = Matrix(whole.width / wide, 0, 0, whole.height / tall, whole.x, whole.y).inverse().box(shown)
    paint, fast = skia.Paint(AntiAlias=True, Alphaf=opacity), skia.Canvas.kFast_SrcRectConstraint
    canvas.drawImageRect(image_of(pixels), skia_rect(source), skia_rect(shown), sampling, paint, fast)
    canvas.restore()
