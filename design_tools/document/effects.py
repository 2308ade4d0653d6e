"""Layer effects, which add to what a layer draws, and blend modes."""

from typing import Literal

from design_tools.document.color import Color
from design_tools.document.node import Node

BlendMode = Literal[
    "normal", "dissolve", "darken", "multiply", "color-burn", "linear-burn", "darker-color",
    "lighten", "screen", "color-dodge", "linear-dodge", "lighter-color",
    "overlay", "soft-light", "hard-light", "vivid-light", "linear-light", "pin-light", "hard-mix",
    "difference", "exclusion", "subtract", "divide", "hue", "saturation", "color", "luminosity",
]  # fmt: skip


class DropShadow(Node, frozen=True, kw_only=True, tag=True):
    dx: float
    dy: float
    blur: float  # a standard deviation
    color: Color


Effect = DropShadow
