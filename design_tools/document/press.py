"""The packaged press profile, which gives inks their screen colour."""

from functools import cache
from pathlib import Path

from PIL import Image, ImageCms

PRESS_PROFILE = Path(__file__).parent.parent / "data" / "ISOcoated_v2_300_bas.icc"


@cache
def press_to_screen() -> ImageCms.ImageCmsTransform:
    return ImageCms.buildTransform(
        str(PRESS_PROFILE),
        ImageCms.createProfile("sRGB"),
        "CMYK",
        "RGB",
        ImageCms.Intent.RELATIVE_COLORIMETRIC,
        ImageCms.Flags.BLACKPOINTCOMPENSATION | ImageCms.Flags.NOOPTIMIZE,
    )


def inks_to_rgb(inks: tuple[float, float, float, float]) -> tuple[int, int, int]:
    sample = Image.new("CMYK", (1, 1), tuple(round(ink * 2.55) for ink in inks))
    red, green, blue = press_to_screen().apply(sample).tobytes()
    return red, green, blue
