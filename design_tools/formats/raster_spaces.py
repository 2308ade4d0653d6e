"""The ICC profile of an image file, which may name its colour space instead of carrying one."""

import re
import struct
from functools import cache

from PIL import ExifTags, Image

from design_tools.errors import DesignError

Primaries = tuple[tuple[float, float, float], ...]  # the XYZ of red, green and blue, under D50
ADOBE_RGB = (0.60974, 0.31111, 0.01947), (0.20528, 0.62567, 0.06087), (0.14919, 0.06322, 0.74457)
ADOBE_GAMMA = 563 / 256
# By their numbers in ITU-T H.273. Any other primaries or curve are shown as sRGB's.
PRIMARIES: dict[int, Primaries] = {
    9: ((0.67346, 0.27903, -0.00194), (0.16566, 0.67534, 0.02998), (0.12510, 0.04563, 0.79716)),  # BT.2020
    12: ((0.51510, 0.24118, -0.00105), (0.29197, 0.69224, 0.04188), (0.15715, 0.06658, 0.78438)),  # Display P3
}
GAMMAS, HDR_CURVES = {4: 2.2, 5: 2.8, 8: 1.0}, (16, 18)
NCLX = re.compile(rb"colrnclx\0(.)\0(.)", re.DOTALL)
CODES = {
    "PNG": (re.compile(rb"\0\0\0\x04cICP(.)(.)", re.DOTALL), b"IDAT"),
    "AVIF": (NCLX, b"mdat"),
    "HEIF": (NCLX, b"mdat"),
}
ICC_DATE, ICC_TAGS = slice(24, 36), 132


def profile_of(image: Image.Image, data: bytes, name: str) -> bytes | None:
    if embedded := image.info.get("icc_profile"):
        return bytes(embedded)
    if image.format in CODES:
        pattern, pixels = CODES[image.format]
        if found := pattern.search(data, 0, data.find(pixels)):
            primaries, curve = found[1][0], found[2][0]
            if curve in HDR_CURVES:
                raise DesignError(f"{name} is HDR (PQ or HLG), and would look washed out; export it as SDR")
            if primaries in PRIMARIES or curve in GAMMAS:
                return rgb_profile(PRIMARIES.get(primaries, ()), GAMMAS.get(curve))
    return rgb_profile(ADOBE_RGB, ADOBE_GAMMA) if is_marked_adobe(image.getexif()) else None


def is_marked_adobe(exif: Image.Exif) -> bool:
    """Cameras write 'uncalibrated' with the index R03, and a few write colour space 2."""
    camera = exif.get_ifd(ExifTags.IFD.Exif)
    if camera.get(ExifTags.Base.ColorSpace) == 0xFFFF and ExifTags.IFD.Interop in camera:
        return bool(exif.get_ifd(ExifTags.IFD.Interop).get(ExifTags.Interop.InteropIndex) == "R03")
    return bool(camera.get(ExifTags.Base.ColorSpace) == 2)


@cache
def rgb_profile(primaries: Primaries, gamma: float | None) -> bytes:
    """LittleCMS's sRGB profile with other primaries, or with another curve, which its three channels share."""
    from PIL import ImageCms

    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    profile[ICC_DATE] = struct.pack(">6H", 2000, 1, 1, 0, 0, 0)  # the same photo must give the same asset

    def put(tag: bytes, header: int, values: tuple[float, ...]) -> None:
        (start,) = struct.unpack_from(">I", profile, profile.index(tag, ICC_TAGS) + 4)
        struct.pack_into(f">{len(values)}i", profile, start + header, *(round(value * 65536) for value in values))

    for tag, xyz in zip((b"rXYZ", b"gXYZ", b"bXYZ"), primaries, strict=False):
        put(tag, 8, xyz)
    if gamma:
        put(b"rTRC", 12, (gamma, 1, 0, 0, 0))
    return bytes(profile)
