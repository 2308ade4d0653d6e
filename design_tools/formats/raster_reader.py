"""Reading image files."""

import io

from PIL import Image, ImageOps

from design_tools.document.paint import Picture
from design_tools.errors import DesignError
from design_tools.limits import MAX_PIXELS, within
from design_tools.render.cache import remembered
from design_tools.render.surface import Pixels, from_pillow
from design_tools.storage.assets import asset_path, put_asset

Image.MAX_IMAGE_PIXELS = None  # `within` refuses instead, with a clearer message
ORIENTATION = 0x0112


def import_picture(data: bytes, name: str = "the image") -> Picture:
    """Copies an image file's bytes into the home."""
    try:
        image = Image.open(io.BytesIO(data))
    except OSError:
        raise DesignError(f"{name} is not an image that can be read") from None
    within(image.width * image.height, MAX_PIXELS, f"pixels in {name}")
    width, height = image.size[:: -1 if image.getexif().get(ORIENTATION, 1) > 4 else 1]
    return Picture(asset=put_asset(data), width=width, height=height)


def store_picture(image: Image.Image) -> Picture:
    """Keeps pixels that the engine made, without loss."""
    image.save(data := io.BytesIO(), "PNG", compress_level=1)
    return Picture(asset=put_asset(data.getvalue()), width=image.width, height=image.height)


def picture_pixels(picture: Picture, width: int, height: int) -> Pixels:
    """Upright, premultiplied sRGB, shrunk to this size but never enlarged."""
    size = max(1, min(width, picture.width)), max(1, min(height, picture.height))

    def decode() -> Pixels:
        with Image.open(asset_path(picture.asset)) as image:
            image.draft(None, size if image.width == picture.width else size[::-1])
            upright = ImageOps.exif_transpose(image)
        upright = upright.convert("RGBA" if upright.has_transparency_data else "RGB")
        return from_pillow(upright.resize(size, Image.Resampling.BICUBIC))

    return remembered((picture, size), decode, lambda pixels: pixels.nbytes)
