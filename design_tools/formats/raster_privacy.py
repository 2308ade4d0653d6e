"""Keeping a photo's location, and the thumbnails that hide in its metadata, out of the home."""

import re

from PIL import ExifTags, Image

from design_tools.formats.raster_spaces import profile_of

APP1, APP2, APP14, APP15, COMMENT, START_OF_SCAN = 0xE1, 0xE2, 0xEE, 0xEF, 0xFE, 0xDA
MARKER = re.compile(rb"\xff[^\x00\xff]")


def bare_jpeg(data: bytes, image: Image.Image) -> bytes:
    """The same compressed pixels, colour profile and orientation, and nothing else."""
    kept, at = [data[:2]], 2
    while (marker := MARKER.search(data, at)) and (kind := marker[0][1]) != START_OF_SCAN:
        at = marker.end() + int.from_bytes(data[marker.end() : marker.end() + 2])
        segment = data[marker.start() : at]
        is_colour = kind == APP14 or (kind == APP2 and segment[4:].startswith(b"ICC_PROFILE"))
        if is_colour or not (APP1 <= kind <= APP15 or kind == COMMENT):
            kept.append(segment)
    if not image.info.get("icc_profile") and (named := profile_of(image, data, "it")):  # by the EXIF that is dropped
        kept.insert(1 + ("jfif" in image.info), segment_of(APP2, b"ICC_PROFILE\0\1\1" + named))
    if (orientation := image.getexif().get(ExifTags.Base.Orientation)) in range(2, 9):
        exif = Image.Exif()
        exif[ExifTags.Base.Orientation] = orientation
        kept.append(segment_of(APP1, exif.tobytes()))
    # Phones append depth maps and video, with locations of their own, after the end of the image.
    scans, end, _ = data[marker.start() if marker else at :].partition(b"\xff\xd9")
    return b"".join([*kept, scans, end])


def segment_of(kind: int, body: bytes) -> bytes:
    return bytes([0xFF, kind]) + (len(body) + 2).to_bytes(2) + body


def names_a_place(data: bytes, image: Image.Image) -> bool:
    """Whether EXIF or XMP, which a PNG may hold compressed, has a location."""
    texts = [str(value) for key, value in image.info.items() if "xmp" in str(key).lower()]
    return (
        ExifTags.IFD.GPSInfo in image.getexif()
        or b"GPSLatitude" in data
        or any("GPSLatitude" in text for text in texts)
    )
