"""Colours that go together, worked out in OKLCh, where equal steps look equal."""

import math
from typing import Literal

from design_tools.document.color import Color

Scheme = Literal["complementary", "analogous", "triadic", "split", "tetradic", "monochrome", "scale"]
HUE_STEPS = {
    "complementary": (180,),
    "analogous": (-30, 30),
    "triadic": (120, 240),
    "split": (150, 210),
    "tetradic": (90, 180, 270),
}
# The lightness of each step of a scale from 50 to 900, and its share of the base's chroma.
SCALE = {
    50: (0.975, 0.1), 100: (0.94, 0.22), 200: (0.885, 0.42), 300: (0.81, 0.66), 400: (0.72, 0.88),
    500: (0.63, 1), 600: (0.54, 1), 700: (0.46, 0.9), 800: (0.38, 0.75), 900: (0.3, 0.58),
}  # fmt: skip


def in_space(color: Color, space: str) -> list[float]:
    import coloraide

    return list(coloraide.Color("srgb", [channel / 255 for channel in color.rgb]).convert(space).coords(nans=False))


def from_oklch(lightness: float, chroma: float, hue: float) -> Color:
    """Chroma is given up, not hue or lightness, to bring it into sRGB."""
    import coloraide

    fitted = coloraide.Color("oklch", [lightness, chroma, hue]).convert("srgb").fit(method="oklch-chroma")
    red, green, blue = (round(255 * channel) for channel in fitted.coords(nans=False))
    return Color(red=red, green=green, blue=blue)


def palette_from(base: Color, scheme: Scheme) -> dict[str, Color]:
    """By role. The base is always among them, unchanged."""
    lightness, chroma, hue = in_space(base, "oklch")
    if scheme == "scale":
        own = min(SCALE, key=lambda step: abs(SCALE[step][0] - lightness))
        peak = chroma / max(0.4, SCALE[own][1])
        return {
            str(n): base if n == own else from_oklch(level, peak * share, hue) for n, (level, share) in SCALE.items()
        }
    if scheme == "monochrome":
        accents = [from_oklch(level, chroma * 0.8, hue) for level in ((lightness + 0.97) / 2, lightness * 0.68)]
    else:
        # Accents stay in the middle tones, where every hue is still itself.
        level = min(0.78, max(0.62, lightness))
        accents = [from_oklch(level, max(chroma, 0.1), hue + step) for step in HUE_STEPS[scheme]]
    named = {"accent" if n == 1 else f"accent {n}": accent for n, accent in enumerate(accents, 1)}
    neutrals = {"ink": (0.24, 0.035), "muted": (0.5, 0.03), "paper": (0.975, 0.012)}
    return {"primary": base, **named} | {
        role: from_oklch(level, min(most, chroma), hue) for role, (level, most) in neutrals.items()
    }


def difference(one: Color, other: Color) -> float:
    """Distance in OKLab, from 0 to about 100; 2 is just noticeable."""
    return 100 * math.dist(in_space(one, "oklab"), in_space(other, "oklab"))
