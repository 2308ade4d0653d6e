"""Pixels that Skia and numpy both see: height x width x RGBA, premultiplied."""

from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import skia
from PIL import Image

from design_tools.document.geometry import Box, Matrix
from design_tools.limits import MAX_PIXELS, within

Pixels = npt.NDArray[np.uint8]
FORMAT = {"colorType": skia.kRGBA_8888_ColorType, "alphaType": skia.kPremul_AlphaType}


class Patch(NamedTuple):
    """Pixels and where their top left lies on the device."""

    pixels: Pixels
    x: int
    y: int

    @property
    def box(self) -> Box:
        return Box(self.x, self.y, self.pixels.shape[1], self.pixels.shape[0])


def blank(area: Box) -> Patch:
    x, y, width, height = area.whole_pixels()
    within(width * height, MAX_PIXELS, "pixels")
    return Patch(np.zeros((max(1, height), max(1, width), 4), np.uint8), x, y)


def canvas_on(pixels: Pixels) -> skia.Canvas:
    """Skia holds no reference: keep `pixels` alive for as long as the canvas."""
    return skia.Canvas(pixels, **FORMAT)


def image_of(pixels: Pixels) -> skia.Image:
    """Shares memory with `pixels`, which must outlive the image."""
    return skia.Image.fromarray(pixels, **FORMAT, copy=False)


def to_pillow(pixels: Pixels) -> Image.Image:
    """RGB if every pixel is opaque, else RGBA with straight alpha."""
    size = pixels.shape[1], pixels.shape[0]
    data = np.ascontiguousarray(pixels)
    if data.view("<u4").min() >= 0xFF000000:
        return Image.frombytes("RGB", size, data.data, "raw", "RGBX")
    return Image.frombytes("RGBA", size, data.data, "raw", "RGBa")


def from_pillow(image: Image.Image) -> Pixels:
    rgba = image.convert("RGBA") if image.mode != "RGBa" else image
    return np.array(rgba.convert("RGBa") if image.mode not in ("RGB", "RGBa") else rgba)


def skia_matrix(matrix: Matrix) -> skia.Matrix:
    return skia.Matrix.MakeAll(matrix.a, matrix.c, matrix.e, matrix.b, matrix.d, matrix.f, 0, 0, 1)


def skia_rect(box: Box) -> skia.Rect:
    return skia.Rect.MakeXYWH(*box)
