"""Pixels as PDF images."""

import hashlib
import io
import zlib
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from design_tools.document.color import Color
from design_tools.document.geometry import Box, Matrix
from design_tools.formats.pdf.inks import Inks
from design_tools.formats.pdf.objects import Raw, concat
from design_tools.render.cache import remembered

SPACES = {"L": "DeviceGray", "RGB": "DeviceRGB", "CMYK": "DeviceCMYK"}
FEW_COLORS = 1024  # a picture with no more is artwork, which JPEG would smear
Plane = tuple[dict[str, Any], bytes]


class Bitmap(NamedTuple):
    """An encoded picture. One of a single colour, as a shadow is, has only its `flat` colour and its alpha."""

    size: tuple[int, int]
    color: Plane | None
    alpha: Plane | None
    flat: tuple[int, int, int] | None
    smooth: bool
    digest: bytes


class Drawn(NamedTuple):
    image: Image.Image
    box: Box
    smooth: bool = True


def lossless(image: Image.Image) -> Plane:
    rows = np.asarray(image).reshape(image.height, -1)
    steps = np.full((image.height, rows.shape[1] + 1), 2, np.uint8)  # PNG's filter 2: the change from the row above
    steps[:, 1:] = rows
    steps[1:, 1:] -= rows[:-1]
    predictor = {"Predictor": 12, "Colors": len(image.mode), "Columns": image.width}
    about = {"ColorSpace": SPACES[image.mode], "Filter": "FlateDecode", "DecodeParms": predictor}
    return about, zlib.compress(steps.data, 2)


def lossy(image: Image.Image, quality: int) -> Plane:
    image.save(data := io.BytesIO(), "JPEG", quality=quality, subsampling=0)
    inverted = [1, 0] * 4 if image.mode == "CMYK" else None  # Pillow follows Photoshop, which stores inks inverted
    return {"ColorSpace": SPACES[image.mode], "Filter": "DCTDecode", "Decode": inverted}, data.getvalue()


def flat_color(image: Image.Image) -> tuple[int, int, int] | None:
    """The one colour of a see-through picture, allowing for what premultiplying has rounded off."""
    pixels = np.asarray(image)
    strongest = pixels.reshape(-1, 4)[pixels[..., 3].argmax(), :3].astype(np.int16)
    for sample in (pixels[::16, ::16], pixels):
        for channel in range(3):
            if (np.abs(sample[..., channel] - strongest[channel]).astype(np.uint16) * sample[..., 3]).max() > 640:
                return None
    red, green, blue = strongest.tolist()
    return red, green, blue


def spread_out(image: Image.Image) -> Image.Image:
    """Without its alpha. Clear pixels take their neighbours' colours, or they would show as a dark fringe."""
    around = image.reduce(16).resize(image.size, Image.Resampling.BILINEAR).convert("RGB")
    around.paste(image.convert("RGB"), mask=image.getchannel("A").point([0] + [255] * 255))
    return around


class Pictures:
    def __init__(self, inks: Inks, quality: int) -> None:
        self.inks, self.file, self.quality = inks, inks.file, quality

    def draw(self, key: Hashable, make: Callable[[], Drawn | None], colors: Iterable[Color] = ()) -> str:
        """Operators that show a picture. `key` holds all that `make` depends on.

        A picture that is just one of `colors` is painted in that colour's own inks.
        """

        def encoded() -> tuple[Bitmap, Box] | None:
            return (self.encode(drawn), drawn.box) if (drawn := make()) else None

        def size(entry: tuple[Bitmap, Box] | None) -> int:
            return sum(len(plane[1]) for plane in (entry[0].color, entry[0].alpha) if plane) if entry else 0

        if not (entry := remembered(("pdf", key, self.inks.press, self.quality), encoded, size)):
            return ""
        bitmap, (x, y, width, height) = entry
        ink = self.ink_of(bitmap.flat, colors) if bitmap.flat else None
        name = self.file.named("XObject", (bitmap.digest, ink), lambda: self.embed(bitmap, ink))
        return f"q {concat(Matrix(width, 0, 0, -height, x, y + height))}{name} Do Q\n"

    def ink_of(self, rgb: tuple[int, int, int], colors: Iterable[Color]) -> Color:
        near = (color for color in colors if max(abs(a - b) for a, b in zip(color.rgb, rgb, strict=True)) <= 4)
        return next((c for c in near if c.cmyk or c.spot), Color(red=rgb[0], green=rgb[1], blue=rgb[2]))

    def encode(self, drawn: Drawn) -> Bitmap:
        image, alpha, color, flat = drawn.image, None, None, None
        if image.mode == "RGBA":
            alpha, flat = lossless(image.getchannel("A")), flat_color(image)
        if image.mode == "L":
            color = lossless(image)
        elif not flat:
            is_exact = self.quality == 100 or not drawn.smooth or image.getcolors(FEW_COLORS) is not None
            image = spread_out(image) if alpha else image
            image = self.inks.press.separated(image) if self.inks.press else image
            color = lossless(image) if is_exact else lossy(image, self.quality)
        planes = b"".join(plane[1] for plane in (color, alpha) if plane)
        digest = hashlib.sha256(planes + repr((image.size, image.mode, drawn.smooth)).encode()).digest()
        return Bitmap(image.size, color, alpha, flat, drawn.smooth, digest)

    def embed(self, bitmap: Bitmap, ink: Color | None) -> Raw:
        width, height = bitmap.size
        about = {"Type": "XObject", "Subtype": "Image", "Width": width, "Height": height, "BitsPerComponent": 8}
        # Printers' checks refuse the smoothing flag, and at their resolutions it does nothing.
        about |= {"Interpolate": True} if bitmap.smooth and not self.inks.press else {}
        about["SMask"] = bitmap.alpha and self.file.add(about | bitmap.alpha[0], bitmap.alpha[1])
        if bitmap.color:
            return self.file.add(about | bitmap.color[0], bitmap.color[1])
        assert ink
        if ink.spot:
            space, components = self.inks.spot(ink.spot, ink)[0], [ink.tint]
        else:
            space, components = Raw(f"/{self.inks.space}"), list(self.inks.process(ink, rich=True))
        palette = Raw(f"<{bytes(round(255 * part) for part in components).hex() * 2}>")
        about |= {"ColorSpace": ["Indexed", space, 1, palette], "BitsPerComponent": 1}
        return self.file.stream(about, bytes((width + 7) // 8 * height))
