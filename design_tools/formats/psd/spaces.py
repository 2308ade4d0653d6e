"""A file's colour mode and profile, and the way from them to sRGB and back."""

import colorsys
import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from PIL import Image, ImageCms
from psd_tools.constants import ColorMode

from design_tools.document.color import Color
from design_tools.document.luminance import to_linear
from design_tools.document.press import PRESS_PROFILE
from design_tools.formats.psd.descriptors import Settings
from design_tools.formats.raster_decoding import in_srgb, srgb_transform
from design_tools.pixels.planes import to_bytes
from design_tools.pixels.tone_curves import Values, from_linear
from design_tools.render.surface import Plane

MODES = {
    ColorMode.RGB: "RGB",
    ColorMode.CMYK: "CMYK",
    ColorMode.LAB: "LAB",
    ColorMode.INDEXED: "P",
}  # the rest are grey
Plate = Literal["color", "black"]


@dataclass(frozen=True)
class Space:
    """Channels are as Photoshop stores them, where 255 is light or no ink.

    With a `plate`, colours are not converted: up to three of the file's channels pass for red, green and blue.
    """

    mode: str = "RGB"  # Pillow's
    profile: bytes | None = None
    palette: bytes = b""
    is_linear: bool = False
    plate: Plate | None = None

    @property
    def channels(self) -> int:
        return Image.getmodebands(self.mode)

    @cached_property
    def plates(self) -> tuple["Space", ...]:
        """None where the file's arithmetic is sRGB's."""
        if self.mode == "CMYK":
            return replace(self, plate="color"), replace(self, plate="black")
        is_other = self.mode in ("L", "RGB") and self.profile and srgb_transform(self.profile, self.mode)
        return (replace(self, plate="color"),) if is_other or self.is_linear or self.mode == "LAB" else ()

    def image(self, planes: Sequence[Plane]) -> Image.Image:
        """In mode RGB."""
        if self.plate:
            chosen = planes[3:] if self.plate == "black" else planes[:3]
            return Image.fromarray(np.dstack([*chosen] * (3 // len(chosen))))
        if self.mode == "P":
            return Image.fromarray(np.frombuffer(self.palette, np.uint8).reshape(3, -1).T[planes[0]])
        bands = [Image.fromarray(~plane if self.mode == "CMYK" else plane) for plane in planes]
        return in_srgb(Image.merge(self.mode, bands), self.profile).convert("RGB")

    def shown(self, values: Any) -> Image.Image:
        """Height x width x channels, from 0 to 1, as a picture in mode RGB."""
        levels = to_bytes(from_linear(values) if self.is_linear and not self.plate else values)
        return self.image(list(np.ascontiguousarray(levels.transpose(2, 0, 1))))

    def separated(self, rgb: Values) -> Values:
        """Rows of sRGB as rows of channels, all from 0 to 1."""
        if self.is_linear:
            rgb = to_linear(rgb)
        picture = Image.fromarray(to_bytes(rgb)[None])
        if self.transform_back:
            picture = self.transform_back.apply(picture)
        elif self.mode != "P":
            picture = picture.convert(self.mode)
        values = np.dstack([np.asarray(band) for band in picture.split()])[0] / 255
        return np.asarray(1 - values if self.mode == "CMYK" else values)

    @cached_property
    def transform_back(self) -> Any:
        profile = self.profile if self.profile and srgb_transform(self.profile, self.mode) else None
        if not (profile := profile or (PRESS_PROFILE.read_bytes() if self.mode == "CMYK" else None)):
            return None
        ends = ImageCms.createProfile("sRGB"), ImageCms.ImageCmsProfile(io.BytesIO(profile))
        intent, flags = ImageCms.Intent.RELATIVE_COLORIMETRIC, ImageCms.Flags.BLACKPOINTCOMPENSATION
        return ImageCms.buildTransform(*ends, "RGB", self.mode, intent, flags=flags)

    def values(self, color: Settings) -> Values:
        """A colour descriptor as this space's channels, from 0 to 1."""
        mode, values = stated(color)
        if mode == self.mode:
            return values
        if mode == "L" and self.mode == "CMYK":
            return np.array([1, 1, 1, *values])
        return self.separated(np.divide([Space(mode).colors(values[None])[0].rgb], 255)).ravel()

    def colors(self, rows: Values) -> list[Color]:
        """An ink colour keeps its percentages for the press."""
        space = replace(self, mode="RGB", profile=None) if self.mode == "P" else self
        picture = np.asarray(space.shown(rows[None]))
        is_ink = self.mode == "CMYK" and not self.plate
        inks: list[Any] = [tuple(row) if is_ink else None for row in np.round(100 - 100 * rows.clip(0, 1), 1).tolist()]
        return [
            Color(red=r, green=g, blue=b, cmyk=ink) for (r, g, b), ink in zip(picture[0].tolist(), inks, strict=True)
        ]

    def color(self, color: Settings) -> Color:
        return self.colors(self.values(color)[None])[0]


def stated(color: Settings) -> tuple[str, Values]:
    def shares(*keys: str, whole: float = 100) -> Values:
        return np.array([color[key] / whole for key in keys]).clip(0, 1)

    if "Cyn" in color:
        return "CMYK", 1 - shares("Cyn", "Mgnt", "Ylw", "Blck")
    if "Gry" in color:
        return "L", 1 - shares("Gry")
    if "Lmnc" in color:
        return "LAB", np.array([color["Lmnc"] / 100, (color["A"] + 128) / 255, (color["B"] + 128) / 255])
    if "Brgh" in color:
        return "RGB", np.array(colorsys.hsv_to_rgb(color["H"] / 360 % 1, *shares("Strt", "Brgh")))
    if "redFloat" in color:
        return "RGB", shares("redFloat", "greenFloat", "blueFloat", whole=1)
    return "RGB", shares("Rd", "Grn", "Bl", whole=255)


def packed_color(model: int, values: Sequence[int]) -> Settings:
    """The ten-byte colour of the older adjustments, as a descriptor."""
    a, b, c, d = (value / 65535 for value in values)
    signed = [(value + 32768) % 65536 / 100 - 327.68 for value in values]
    return {
        1: {"H": 360 * a, "Strt": 100 * b, "Brgh": 100 * c},
        2: {"Cyn": 100 - 100 * a, "Mgnt": 100 - 100 * b, "Ylw": 100 - 100 * c, "Blck": 100 - 100 * d},
        7: {"Lmnc": signed[0], "A": signed[1], "B": signed[2]},
        8: {"Gry": signed[0]},
    }.get(model, {"Rd": 255 * a, "Grn": 255 * b, "Bl": 255 * c})


def space_of(file: Any) -> Space:
    header = file.header
    mode, is_linear = MODES.get(header.color_mode, "L"), header.depth == 32
    has_profile = not is_linear and header.color_mode in (ColorMode.RGB, ColorMode.CMYK, ColorMode.GRAYSCALE)
    profile = file.image_resources.get_data(1039) if has_profile else None
    return Space(mode, profile, file.color_mode_data.value[:768] if mode == "P" else b"", is_linear)
