"""How much of each pixel a layer's masks let through."""

import math

import numpy as np
import skia
from PIL import Image as Pillow
from PIL import ImageChops, ImageFilter

from design_tools.document.geometry import Box, Matrix, Outline, translation
from design_tools.document.layers import Image
from design_tools.document.masks import WHOLE, Mask
from design_tools.document.paint import Gradient
from design_tools.formats.raster_reader import picture_grey
from design_tools.layout.placed import Placed
from design_tools.render.images import magnification, picture_box
from design_tools.render.paints import fill_paint
from design_tools.render.paths import outline_path
from design_tools.render.surface import Pixels, skia_matrix, skia_rect

ALPHA = {"colorType": skia.kAlpha_8_ColorType, "alphaType": skia.kPremul_AlphaType}
FINEST_BLUR = 6  # a wider feather is drawn small and enlarged, so that its cost does not follow its radius


def mask_coverage(placed: Placed, matrix: Matrix, area: Box) -> Pixels:
    """The product of the layer's masks over the whole device pixels of `area`: height x width, 255 where it shows."""
    x, y, width, height = area.whole_pixels()
    size, product = (max(1, width), max(1, height)), None
    for mask in placed.layer.masks:
        one = single_coverage(mask, mask_box(mask, placed), translation(-x, -y) @ matrix, size)
        product = one if product is None else ImageChops.multiply(product, one)
    return np.array(Pillow.new("L", size, 255) if product is None else product)


def mask_box(mask: Mask, placed: Placed) -> Box:
    """Where a mask lies in its layer's local space."""
    layer = placed.layer
    frame = picture_box(layer, placed.box) if mask.on_picture and isinstance(layer, Image) else placed.box
    return frame_matrix(frame).box(mask.box)


def frame_matrix(frame: Box) -> Matrix:
    """Maps the unit square onto a box."""
    return Matrix(frame.width, 0, 0, frame.height, frame.x, frame.y)


def single_coverage(mask: Mask, box: Box, matrix: Matrix, size: tuple[int, int]) -> Pillow.Image:
    if (blur := mask.feather * matrix.scale) > 0.2:
        shrink = min(1, FINEST_BLUR / blur)
        margin, wide, tall = math.ceil(3 * blur * shrink) + 1, size[0] * shrink, size[1] * shrink
        small = Matrix(shrink, 0, 0, shrink, margin, margin) @ matrix
        hard = draw_source(mask, box, small, (math.ceil(wide) + 2 * margin, math.ceil(tall) + 2 * margin))
        soft = hard.filter(ImageFilter.GaussianBlur(blur * shrink))
        coverage = soft.resize(size, Pillow.Resampling.BILINEAR, (margin, margin, margin + wide, margin + tall))
    else:
        coverage = draw_source(mask, box, matrix, size)
    if not mask.inverted and mask.strength == 1:
        return coverage
    return coverage.point([round(255 - mask.strength * (v if mask.inverted else 255 - v)) for v in range(256)])


def draw_source(mask: Mask, box: Box, matrix: Matrix, size: tuple[int, int]) -> Pillow.Image:
    pixels, source = np.zeros(size[::-1], np.uint8), mask.source
    canvas = skia.Canvas(pixels, **ALPHA)
    canvas.setMatrix(skia_matrix(matrix))
    if isinstance(source, Outline):
        canvas.translate(box.x, box.y)
        canvas.drawPath(outline_path(source, box.width, box.height), skia.Paint(AntiAlias=True))
    elif isinstance(source, Gradient):
        canvas.drawPaint(fill_paint(source, box, 1, matrix.scale))
    elif box.area:
        zoom_x, zoom_y = magnification(matrix)
        grey = picture_grey(source, round(box.width * zoom_x), round(box.height * zoom_y))
        onto_box = frame_matrix(box) @ frame_matrix(Box(0, 0, *grey.shape[::-1])).inverse()
        shader = skia.Image.fromarray(grey, **ALPHA, copy=False).makeShader(
            skia.TileMode.kClamp,
            skia.TileMode.kClamp,
            skia.SamplingOptions(skia.FilterMode.kLinear),
            skia_matrix(onto_box),
        )
        paint = skia.Paint(AntiAlias=True, Shader=shader, BlendMode=skia.BlendMode.kSrc)
        if (
            mask.on_picture and mask.box == WHOLE
        ):  # the picture ends where the mask does, and its edge must not be softened twice
            canvas.drawPaint(paint)
        else:
            pixels[:] = round(255 * mask.outside)
            canvas.drawRect(skia_rect(box), paint)
    return Pillow.fromarray(pixels)
