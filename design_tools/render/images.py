"""Drawing image layers at the resolution being shown."""

import skia

from design_tools.document.geometry import Box
from design_tools.document.layers import Image
from design_tools.formats.raster_reader import picture_pixels
from design_tools.layout.placed import Placed
from design_tools.render.paths import layer_path
from design_tools.render.surface import image_of, skia_rect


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


def draw_image(canvas: skia.Canvas, layer: Image, placed: Placed, scale: float, opacity: float = 1) -> None:
    whole = picture_box(layer, placed.box)
    pixels = picture_pixels(layer.picture, round(whole.width * scale), round(whole.height * scale))
    sampling = skia.SamplingOptions(skia.FilterMode.kLinear if layer.smooth else skia.FilterMode.kNearest)
    canvas.save()
    canvas.clipPath(layer_path(placed), True)
    if layer.fit == "contain":
        canvas.clipRect(skia_rect(shown_box(layer, placed.box)), True)
    canvas.drawImageRect(image_of(pixels), skia_rect(whole), sampling, skia.Paint(AntiAlias=True, Alphaf=opacity))
    canvas.restore()
