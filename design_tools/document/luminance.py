"""sRGB's light, and WCAG 2's contrast. The formulas take a number or an array alike."""

from typing import Any, TypeVar

Level = TypeVar("Level", bound=Any)
LUMINANCE = (0.2126, 0.7152, 0.0722)  # the share of white's light in each channel
AA_LARGE, AA, AAA = 3, 4.5, 7
MIDDLE_GREY = 0.18  # black stands out better from what is lighter, and white from what is darker


def to_linear(value: Level) -> Level:
    """The light in a channel, from 0 to 1."""
    light: Level = (value <= 0.04045) * (value / 12.92) + (value > 0.04045) * ((abs(value) + 0.055) / 1.055) ** 2.4
    return light


def contrast(lighter: Level, darker: Level) -> Level:
    """Of two luminances."""
    ratio: Level = (lighter + 0.05) / (darker + 0.05)
    return ratio
