"""A stored picture's pixels at the size being shown."""

import numpy as np
from PIL import Image

from design_tools.document.paint import Picture
from design_tools.formats.raster_decoding import decode
from design_tools.formats.raster_import import JPEG, premultiplied, preview_shrink, weight
from design_tools.render.cache import remembered
from design_tools.render.surface import STRIP_PIXELS, Pixels
from design_tools.storage.assets import asset_path, read_asset


def decoded_for(picture: Picture, size: tuple[int, int]) -> Image.Image:
    """A kept decoding that is at least this large, in mode L, RGB or RGBa."""
    with asset_path(picture.asset).open("rb") as file:
        most = preview_shrink(picture.width, picture.height) if file.read(2) == JPEG else 1
    spare = min(most, picture.width / size[0], picture.height / size[1])
    shrink = next(shrink for shrink in (8, 4, 2, 1) if shrink <= spare)
    return remembered(
        ("decoded", picture, shrink),
        lambda: premultiplied(decode(read_asset(picture.asset), "an image", shrink)),
        weight,
    )


def size_within(picture: Picture, width: int, height: int) -> tuple[int, int]:
    return max(1, min(width, picture.width)), max(1, min(height, picture.height))


def resampled(picture: Picture, size: tuple[int, int]) -> Image.Image:
    if picture.drawing and size != (picture.width, picture.height):
        from design_tools.formats.svg.resvg import redrawn  # slow to import

        return premultiplied(redrawn(picture.drawing, size))
    image = decoded_for(picture, size)
    return image if image.size == size else image.resize(size, Image.Resampling.BICUBIC, reducing_gap=2.5)


def picture_pixels(picture: Picture, width: int, height: int) -> Pixels:
    """Upright, premultiplied sRGB, shrunk to this size but never enlarged."""
    size = size_within(picture, width, height)

    def make() -> Pixels:
        image = resampled(picture, size)
        pixels, rows = np.empty((image.height, image.width, 4), np.uint8), max(1, STRIP_PIXELS // image.width)
        for top in range(0, image.height, rows):  # Pillow would make three whole copies on the way
            strip = image.crop((0, top, image.width, min(top + rows, image.height)))
            pixels[top : top + rows] = np.asarray(strip if image.mode == "RGBa" else strip.convert("RGBA"))
        if image.mode == "RGBa":
            np.minimum(pixels[..., :3], pixels[..., 3:], out=pixels[..., :3])  # a cubic can overshoot the alpha
        return pixels

    return remembered(("pixels", picture, size), make, lambda pixels: pixels.nbytes)


def picture_grey(picture: Picture, width: int, height: int) -> Pixels:
    """The brightness of a picture on black, as height x width, shrunk to this size but never enlarged."""
    size = size_within(picture, width, height)

    def make() -> Pixels:
        image = resampled(picture, size)
        return np.array((Image.merge("RGB", image.split()[:3]) if image.mode == "RGBa" else image).convert("L"))

    return remembered(("grey", picture, size), make, lambda pixels: pixels.nbytes)
