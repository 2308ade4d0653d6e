"""Copying image files, and pixels that the engine made, into the home."""

import io

from PIL import Image

from design_tools.document.paint import Picture
from design_tools.formats.raster_decoding import decode, opened, upright_size
from design_tools.formats.raster_privacy import bare_jpeg, names_a_place
from design_tools.limits import MAX_PICTURE_SIDE
from design_tools.render.cache import remembered
from design_tools.storage.assets import put_asset

JPEG = b"\xff\xd8"


def import_picture(data: bytes, name: str = "the image") -> Picture:
    """Copies an image file into the home, without its location. It is decoded now, so a damaged one is refused."""
    with opened(data, name) as image:
        width, height = upright_size(image)
        is_jpeg = data.startswith(JPEG)
        has_location = not is_jpeg and names_a_place(data, image)
        data = bare_jpeg(data, image) if is_jpeg else data
    decoded = decode(data, name, shrink := preview_shrink(width, height) if is_jpeg else 1)
    if has_location:
        return store_picture(decoded)
    picture = Picture(asset=put_asset(data), width=width, height=height)
    remembered(("decoded", picture, shrink), lambda: premultiplied(decoded), weight)
    return picture


def store_picture(image: Image.Image) -> Picture:
    """Keeps pixels that the engine made, without loss."""
    image.save(data := io.BytesIO(), "PNG", compress_level=1)
    return Picture(asset=put_asset(data.getvalue()), width=image.width, height=image.height)


def preview_shrink(width: int, height: int) -> int:
    """How much smaller a JPEG can be decoded and still serve every preview."""
    return next((shrink for shrink in (8, 4, 2) if max(width, height) >= shrink * MAX_PICTURE_SIDE), 1)


def premultiplied(image: Image.Image) -> Image.Image:
    return image.convert("RGBa") if image.mode == "RGBA" else image


def weight(image: Image.Image) -> int:
    return image.width * image.height * (1 if image.mode == "L" else 4)
