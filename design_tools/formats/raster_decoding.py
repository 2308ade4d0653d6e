"""From an image file, however it was saved, to upright 8-bit sRGB."""

import importlib.util
import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import numpy as np
import skia
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from design_tools.errors import DesignError
from design_tools.formats.raster_spaces import profile_of
from design_tools.limits import MAX_PIXELS, within

if TYPE_CHECKING:
    from PIL.ImageCms import ImageCmsTransform

Image.MAX_IMAGE_PIXELS = None  # `within` refuses instead, with a clearer message
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")  # Pillow's others include some that run programs
HEIC_BRANDS = (b"ftypheic", b"ftypheix", b"ftyphevc", b"ftypheim", b"ftypheis")
DAMAGE = (OSError, SyntaxError, ValueError, EOFError, RuntimeError, struct.error, IndexError, KeyError, TypeError)


@cache
def heic_formats() -> tuple[str, ...]:
    if not importlib.util.find_spec("pi_heif"):
        return ()
    importlib.import_module("pi_heif").register_heif_opener()
    return ("HEIF",)


@contextmanager
def opened(data: bytes, name: str) -> Iterator[Image.Image]:
    """The file's header. Any fault in it, or in decoding it inside the block, is a DesignError."""
    formats = FORMATS + heic_formats() if data[4:8] == b"ftyp" else FORMATS
    if data[4:12] in HEIC_BRANDS and not heic_formats():
        raise DesignError(f"{name} is HEIC: pip install pi-heif, or save it as a JPEG")
    try:
        image = Image.open(io.BytesIO(data), formats=formats)
        within(image.width * image.height, MAX_PIXELS, f"pixels in {name}")
        yield image
    except UnidentifiedImageError:
        raise DesignError(f"{name} is not a readable PNG, JPEG, WebP, TIFF, GIF, BMP, AVIF or HEIC image") from None
    except DesignError:
        raise
    except DAMAGE as error:
        raise DesignError(f"{name} is damaged or incomplete ({str(error)[:80]}); save or download it again") from None


def upright_size(image: Image.Image) -> tuple[int, int]:
    # Pillow turns a TIFF itself, and reports its turned size from the start.
    turned = image.format != "TIFF" and image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
    return (image.height, image.width) if turned else image.size


def decode(data: bytes, name: str, shrink: int = 1) -> Image.Image:
    """In mode L, RGB or RGBA. A JPEG is decoded `shrink` (1, 2, 4 or 8) times smaller, which is much faster."""
    with opened(data, name) as image:
        drafted = image.draft(None, (max(1, image.width // shrink), max(1, image.height // shrink)))
        image.load()
        profile = profile_of(image, data, name)
        if image.format == "PNG" and image.mode != "P" and "transparency" in image.info:
            image = with_colour_key(image, data)
        if drafted and drafted[1][2:] != image.size:  # the last row and column are only partly picture
            image = image.resize(image.size, Image.Resampling.BICUBIC, drafted[1])
        ImageOps.exif_transpose(image, in_place=True)
        result = in_srgb(in_8_bits(image), profile)
        result.info = {}
        return result


def with_colour_key(image: Image.Image, data: bytes) -> Image.Image:
    """Pillow matches a PNG's one transparent colour properly only at 8 bits, so Skia finds the alpha."""
    codec = skia.Codec.MakeFromData(held := skia.Data.MakeWithCopy(data))
    pixels = np.zeros((image.height, image.width, 4), np.uint8)
    info = skia.ImageInfo.Make(*image.size, skia.kRGBA_8888_ColorType, skia.kUnpremul_AlphaType)
    codec.getPixels(info, pixels, image.width * 4)
    del codec, held
    keyed = Image.fromarray(pixels).convert("RGBA" if image.mode == "RGB" else "LA")
    keyed.info = image.info
    return keyed


def in_8_bits(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I") or image.mode == "F":
        white = 1 if image.mode == "F" else 65535
        levels = np.nan_to_num(np.asarray(image, np.float32)) * np.float32(255 / white)
        return Image.fromarray((levels.clip(0, 255) + 0.5).astype(np.uint8))
    if image.mode in ("L", "LA", "RGB", "RGBA", "CMYK", "LAB") and "transparency" not in image.info:
        return image
    grey = image.mode in ("1", "L", "LA")
    return image.convert(("L" if grey else "RGB") + "A" * image.has_transparency_data)


def in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    mode = {"LA": "L", "RGBA": "RGB"}.get(image.mode, image.mode)
    transform = srgb_transform(profile, mode) if profile else None
    if transform is None and mode == "CMYK":
        from design_tools.document.press import PRESS_PROFILE

        transform = srgb_transform(PRESS_PROFILE.read_bytes(), mode)
    if transform is None:
        return image if image.mode in ("L", "RGB", "RGBA") else image.convert("RGBA" if mode == "L" else "RGB")
    result = transform.apply(image if image.mode == mode else image.convert(mode))
    if image.mode != mode:
        result.putalpha(image.getchannel("A"))
    return result


@lru_cache(8)
def srgb_transform(profile: bytes, mode: str) -> "ImageCmsTransform | None":
    """None for a profile that changes nothing, or that is broken, which viewers ignore too."""
    from PIL import ImageCms

    intent, flags = ImageCms.Intent.RELATIVE_COLORIMETRIC, ImageCms.Flags.BLACKPOINTCOMPENSATION
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        transform = ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB", intent, flags=flags)
    except (OSError, ImageCms.PyCMSError):
        return None
    if mode == "RGB":
        cube = (np.indices((6, 6, 6)).reshape(3, 1, -1).T * 51).astype(np.uint8)
        if np.abs(np.asarray(transform.apply(Image.fromarray(cube)), int) - cube).max() <= 1:
            return None
    return transform
