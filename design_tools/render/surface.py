"""Pixels that Skia and numpy both see: height x width x RGBA, premultiplied."""

from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import skia
from PIL import Image

from design_tools.document.color import Color
from design_tools.document.geometry import Box, Matrix
from design_tools.limits import MAX_PIXELS, within

Pixels = npt.NDArray[np.uint8]
Plane = npt.NDArray[np.uint8]  # height x width, such as coverage
STRIP_PIXELS = 400_000  # a part of a large picture that is quick to work on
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


def stencil_of(plane: Plane) -> skia.Image:
    """Draws as the paint's colour. Shares memory with `plane`, which must be contiguous and outlive the image."""
    return skia.Image.fromarray(plane, skia.kAlpha_8_ColorType, skia.kPremul_AlphaType, copy=False)


def cropped(patch: Patch, area: Box) -> Patch:
    """A view of the part inside `area`, which may be empty."""
    x, y, width, height = patch.box.overlap(Box(*area.whole_pixels())).whole_pixels()
    return Patch(patch.pixels[y - patch.y : y - patch.y + height, x - patch.x : x - patch.x + width], x, y)


def is_opaque(pixels: Pixels) -> bool:
    return bool(pixels.view("<u4").min() >= 0xFF000000)


class Surface:
    """Pixels being drawn on. Only those inside `wanted` need to come out right."""

    def __init__(self, pixels: Pixels, wanted: Box | None = None) -> None:
        self.pixels, self.canvas = pixels, canvas_on(pixels)
        self.view = Patch(pixels, 0, 0).box
        self.wanted = wanted or self.view

    def under(self, area: Box) -> Patch:
        """A copy of what has been drawn so far."""
        pixels, x, y = cropped(Patch(self.pixels, 0, 0), area)
        return Patch(pixels.copy(), x, y)

    def draw(self, patch: Patch, mode: skia.BlendMode = skia.BlendMode.kSrcOver, opacity: float = 1) -> None:
        pixels, paint = np.ascontiguousarray(patch.pixels), skia.Paint(BlendMode=mode, Alphaf=opacity)
        self.canvas.save()
        self.canvas.resetMatrix()
        self.canvas.clipRect(skia_rect(self.wanted))
        self.canvas.drawImage(image_of(pixels), patch.x, patch.y, paint=paint)
        self.canvas.restore()

    def put(self, patch: Patch) -> None:
        """Replaces what is there, within the canvas's clip."""
        self.draw(patch, skia.BlendMode.kSrc)


def to_pillow(pixels: Pixels) -> Image.Image:
    """RGB if every pixel is opaque, else RGBA with straight alpha."""
    size = pixels.shape[1], pixels.shape[0]
    data = np.ascontiguousarray(pixels)
    if is_opaque(data):
        return Image.frombytes("RGB", size, data.data, "raw", "RGBX")
    return Image.frombytes("RGBA", size, data.data, "raw", "RGBa")


def from_pillow(image: Image.Image) -> Pixels:
    rgba = image.convert("RGBA") if image.mode != "RGBa" else image
    return np.array(rgba.convert("RGBa") if image.mode not in ("RGB", "RGBa") else rgba)


def skia_color(color: Color) -> int:
    return round(color.alpha * 255) << 24 | color.red << 16 | color.green << 8 | color.blue


def skia_matrix(matrix: Matrix) -> skia.Matrix:
    return skia.Matrix.MakeAll(matrix.a, matrix.c, matrix.e, matrix.b, matrix.d, matrix.f, 0, 0, 1)


def skia_rect(box: Box) -> skia.Rect:
    return skia.Rect.MakeXYWH(*box)
