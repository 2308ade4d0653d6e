"""Press profiles, which turn screen colours into inks and back."""

import io
from functools import cache, cached_property, lru_cache
from pathlib import Path

from PIL import Image, ImageCms

from design_tools.errors import DesignError

Inks = tuple[float, float, float, float]  # percentages
Rgb = tuple[int, int, int]

PRESS_PROFILE = Path(__file__).parent.parent / "data" / "ISOcoated_v2_300_bas.icc"
REGISTRATION = "All"  # PDF's name for the spot colour that prints on every plate
INTENT, COMPENSATED = ImageCms.Intent.RELATIVE_COLORIMETRIC, ImageCms.Flags.BLACKPOINTCOMPENSATION
EXACT = COMPENSATED | ImageCms.Flags.NOOPTIMIZE  # quick to build and slow to run, for single colours


def converted(image: Image.Image, transform: ImageCms.ImageCmsTransform) -> Image.Image:
    """Pillow's own `apply` copies the whole profile into every result, which takes 6 ms."""
    result = Image.new(transform.output_mode, image.size, None)
    transform.transform.apply(image.getim(), result.getim())
    return result


class Press:
    """One CMYK output profile. Conversions are relative colorimetric, with black point compensation."""

    def __init__(self, icc: bytes, condition: str = "Custom") -> None:
        self.icc, self.condition = icc, condition
        self.profile = ImageCms.ImageCmsProfile(io.BytesIO(icc))
        self.name = (self.profile.profile.profile_description or "CMYK press").strip()

    def transform(self, source: str, flags: ImageCms.Flags) -> ImageCms.ImageCmsTransform:
        screen = ImageCms.createProfile("sRGB")
        if source == "RGB":
            return ImageCms.buildTransform(screen, self.profile, "RGB", "CMYK", INTENT, flags)
        return ImageCms.buildTransform(self.profile, screen, "CMYK", "RGB", INTENT, flags)

    @cached_property
    def separator(self) -> ImageCms.ImageCmsTransform:
        """For pictures and flat colours alike, so that the two match where they meet."""
        return self.transform("RGB", COMPENSATED)

    @cached_property
    def proofer(self) -> ImageCms.ImageCmsTransform:
        return self.transform("CMYK", COMPENSATED)

    @cached_property
    def exact_proofer(self) -> ImageCms.ImageCmsTransform:
        return self.transform("CMYK", EXACT)

    @cached_property
    def greys(self) -> bytes:
        """How light each of 256 tints of black ink looks."""
        ramp = Image.frombytes("CMYK", (256, 1), bytes(ink for black in range(256) for ink in (0, 0, 0, black)))
        return converted(ramp, self.exact_proofer).convert("L").tobytes()

    def separated(self, picture: Image.Image) -> Image.Image:
        return converted(picture, self.separator)

    def proofed(self, picture: Image.Image) -> Image.Image:
        return converted(picture, self.proofer)

    def inks(self, rgb: Rgb) -> Inks:
        cyan, magenta, yellow, black = (
            round(ink / 2.55, 1) for ink in self.separated(Image.new("RGB", (1, 1), rgb)).tobytes()
        )
        return cyan, magenta, yellow, black

    def black_only(self, rgb: Rgb) -> Inks:
        """The tint of black ink that looks as light as a grey."""
        grey = sum(rgb) / 3
        black = min(range(256), key=lambda tint: abs(self.greys[tint] - grey)) if grey > self.greys[255] else 255
        return 0, 0, 0, round(black / 2.55, 1)

    def rgb(self, inks: Inks) -> Rgb:
        sample = Image.new("CMYK", (1, 1), tuple(round(ink * 2.55) for ink in inks))
        red, green, blue = converted(sample, self.exact_proofer).tobytes()
        return red, green, blue


@cache
def packaged_press() -> Press:
    return Press(PRESS_PROFILE.read_bytes(), "FOGRA39")


@lru_cache(2)
def printers_press(icc: bytes) -> Press:
    try:
        press = Press(icc)
        if (press.profile.profile.xcolor_space, press.profile.profile.device_class) != ("CMYK", "prtr"):
            raise DesignError(f"{press.name!r} is not a CMYK output profile; ask the printer for theirs")
        press.rgb(press.inks((0, 0, 0)))
    except (OSError, ImageCms.PyCMSError):
        raise DesignError("that is not a whole ICC profile; ask the printer for their .icc file") from None
    return press


def inks_to_rgb(inks: Inks) -> Rgb:
    return packaged_press().rgb(inks)


def rgb_to_inks(rgb: Rgb) -> Inks:
    press = packaged_press()
    return press.black_only(rgb) if is_neutral(rgb) else press.inks(rgb)


def is_neutral(rgb: Rgb) -> bool:
    return max(rgb) - min(rgb) <= 3
