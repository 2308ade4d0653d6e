"""Colours: CSS, `cmyk(...)` and named swatches."""

import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from design_tools.document.luminance import LUMINANCE, contrast, to_linear
from design_tools.document.node import Node
from design_tools.errors import DesignError

Inks = tuple[float, float, float, float]
PERCENT = r"([0-9]+\.?[0-9]*)%"


class Color(Node, frozen=True, kw_only=True, tag=True):
    """sRGB channels from 0 to 255 for the screen, and what the press must get instead."""

    red: int
    green: int
    blue: int
    alpha: float = 1
    cmyk: Inks | None = None  # percentages, kept exactly
    spot: str | None = None  # the ink's name; `cmyk` is then its stand-in at full strength
    tint: float = 1  # already applied to the channels, and to `cmyk` unless this is a spot colour
    swatch: str | None = None  # redefining this swatch changes the colour

    @property
    def rgb(self) -> tuple[int, int, int]:
        return self.red, self.green, self.blue

    @property
    def hex(self) -> str:
        alpha = f"{round(self.alpha * 255):02x}" if self.alpha < 1 else ""
        return f"#{self.red:02x}{self.green:02x}{self.blue:02x}{alpha}"

    @property
    def luminance(self) -> float:
        """WCAG 2 relative luminance."""
        red, green, blue = (to_linear(level / 255) for level in self.rgb)
        return LUMINANCE[0] * red + LUMINANCE[1] * green + LUMINANCE[2] * blue


BLACK = Color(red=0, green=0, blue=0)
WHITE = Color(red=255, green=255, blue=255)
PAPER = Color(red=255, green=255, blue=255, cmyk=(0, 0, 0, 0))


def contrast_ratio(one: Color, other: Color) -> float:
    darker, lighter = sorted((one.luminance, other.luminance))
    return contrast(lighter, darker)


def mixed(one: Color, other: Color, share: float) -> Color:
    """`share` of the way to `other`. Two mixes of inks stay inks, so that greys of black print in one."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(one.rgb, other.rgb, strict=True))
    result = Color(red=red, green=green, blue=blue)
    if one.cmyk and other.cmyk and not (one.spot or other.spot):
        cyan, magenta, yellow, black = (
            round(a + (b - a) * share, 2) for a, b in zip(one.cmyk, other.cmyk, strict=True)
        )
        result = ink_color((cyan, magenta, yellow, black))
    return replace(result, alpha=one.alpha + (other.alpha - one.alpha) * share)


def flattened(color: Color, ground: Color) -> Color:
    """What shows when the colour lies on an opaque ground."""
    return color if color.alpha == 1 else mixed(ground, replace(color, alpha=1), color.alpha)


def tinted(color: Color, strength: float) -> Color:
    """The colour screened towards the paper. It still follows its swatch and prints in its own inks."""
    if strength == 1:
        return color
    tint = color.tint * strength
    paler = mixed(PAPER, ink_color(color.cmyk), tint) if color.spot and color.cmyk else mixed(PAPER, color, strength)
    inks = color.cmyk if color.spot else paler.cmyk
    return replace(color, red=paler.red, green=paler.green, blue=paler.blue, cmyk=inks, tint=tint)


def legible_on(ground: Color, dark: Color = BLACK) -> Color:
    return max((WHITE, dark), key=lambda ink: contrast_ratio(ink, ground))


def parse_color(text: object, swatches: Iterable[Color] = ()) -> Color:
    """Also `tint(COLOUR, 40%)`, and `COLOUR / 50%` for opacity."""
    if not isinstance(text, str) or len(text) > 400:
        raise DesignError(f"{repr(text)[:40]} is not a colour; write '#1a2b3c'")
    name = text.strip().lower()
    for swatch in swatches:
        if swatch.swatch and swatch.swatch.lower() == name:
            return swatch
    if found := re.fullmatch(rf"tint\((.+)[,\s]{PERCENT}\s*\)", name):
        return tinted(parse_color(found[1].strip(" ,"), swatches), parse_share(found[2]))
    if found := re.fullmatch(rf"(.+)/\s*{PERCENT}", name):
        color = parse_color(found[1], swatches)
        return replace(color, alpha=color.alpha * parse_share(found[2]))
    return literal_color(name)


def parse_share(percentage: str) -> float:
    if float(percentage) > 100:
        raise DesignError(f"{percentage[:20]}% is more than 100%")
    return float(percentage) / 100


@lru_cache(4096)
def literal_color(text: str) -> Color:
    if re.fullmatch(r"#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})", text):
        red, green, blue, *alpha = bytes.fromhex(text[1:] if len(text) > 5 else "".join(c * 2 for c in text[1:]))
        return Color(red=red, green=green, blue=blue, alpha=alpha[0] / 255 if alpha else 1)
    if found := re.fullmatch(r"(?:device-)?cmyk\((.*)\)", text):
        return ink_color(parse_inks(found[1]))
    import coloraide  # slow to import, and most colours are hex

    try:
        color = coloraide.Color(text).convert("srgb").fit()
        red, green, blue = (round(255 * channel) for channel in color.coords(nans=False))
    except (ValueError, ArithmeticError):
        raise DesignError(f"{text[:40]!r} is not a CSS colour, cmyk(c, m, y, k) or a defined swatch") from None
    return Color(red=red, green=green, blue=blue, alpha=color.alpha(nans=False))


def parse_inks(text: str) -> Inks:
    parts = re.split(r"[\s,]+", text.replace("%", " ").strip())
    if len(parts) != 4 or not all(re.fullmatch(r"\d+\.?\d*|\.\d+", part) and float(part) <= 100 for part in parts):
        raise DesignError("cmyk() takes four percentages from 0 to 100, as in cmyk(0, 80, 95, 0)")
    cyan, magenta, yellow, black = map(float, parts)
    return cyan, magenta, yellow, black


def ink_color(inks: Inks) -> Color:
    """The inks, with the screen colour that they print as."""
    from design_tools.document.press import inks_to_rgb

    red, green, blue = inks_to_rgb(inks)
    return Color(red=red, green=green, blue=blue, cmyk=inks)
