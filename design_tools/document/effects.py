"""Layer effects, which add to what a layer draws, and blend modes.

Every `blur` is a standard deviation. Offsets and light keep their direction on the page when a layer turns.
"""

from typing import ClassVar, Literal

from design_tools.document.color import BLACK, WHITE, Color
from design_tools.document.geometry import Point
from design_tools.document.node import Node
from design_tools.document.paint import Paint, Stop

BlendMode = Literal[
    "normal", "dissolve", "darken", "multiply", "color-burn", "linear-burn", "darker-color",
    "lighten", "screen", "color-dodge", "linear-dodge", "lighter-color",
    "overlay", "soft-light", "hard-light", "vivid-light", "linear-light", "pin-light", "hard-mix",
    "difference", "exclusion", "subtract", "divide", "hue", "saturation", "color", "luminosity",
]  # fmt: skip


class BaseEffect(Node, frozen=True, kw_only=True, tag=True):
    blend: BlendMode = "normal"
    opacity: float = 1


class SoftEffect(BaseEffect, frozen=True, kw_only=True):
    """The layer's shape, grown by `spread` (choked, for an inner effect), blurred, then shaped by `contour`."""

    blur: float
    color: Color
    spread: float = 0
    contour: tuple[Point, ...] = ()  # straight lines through the unit square
    outlined: bool = True  # an outer effect starts from the layer's outline, if it has one


class DropShadow(SoftEffect, frozen=True, kw_only=True):
    dx: float
    dy: float


class InnerShadow(SoftEffect, frozen=True, kw_only=True):
    dx: float
    dy: float


class Glow(SoftEffect, frozen=True, kw_only=True):
    intensity: float = 1  # 100% over Photoshop's range
    stops: tuple[Stop, ...] = ()  # colours from the edge outwards, in place of `color`


class OuterGlow(Glow, frozen=True, kw_only=True):
    pass


class InnerGlow(Glow, frozen=True, kw_only=True):
    source: Literal["edge", "center"] = "edge"


class Satin(SoftEffect, frozen=True, kw_only=True):
    dx: float
    dy: float
    invert: bool = True


class LongShadow(BaseEffect, frozen=True, kw_only=True):
    length: float
    angle: float = 45  # clockwise from the right
    color: Color
    fade: bool = False


class OutlineEffect(BaseEffect, frozen=True, kw_only=True):
    """Photoshop's stroke effect."""

    width: float
    paint: Paint
    position: Literal["outside", "center", "inside"] = "outside"
    from_faintest: bool = False  # a layer that is mostly clear inside is outlined as if it were solid
    traced: bool = False  # as in Photoshop: every partly clear pixel holds an edge, and outlines stack as listed
    knocks_out: bool = False  # a traced outline takes the place of what the layer paints under it
    across: bool = False  # a traced outline's gradient runs from its outer edge to its inner edge

    @property
    def outer_width(self) -> float:
        return self.width * {"outside": 1, "center": 0.5, "inside": 0}[self.position]


class Overlay(BaseEffect, frozen=True, kw_only=True):
    paint: Paint


class Bevel(BaseEffect, frozen=True, kw_only=True):
    """`blend` is the shadow's."""

    lengths: ClassVar = ("size", "soften")

    size: float
    style: Literal["inner", "outer", "emboss", "pillow"] = "inner"
    technique: Literal["smooth", "chisel"] = "smooth"
    depth: float = 1  # negative presses in
    soften: float = 0
    angle: float = 120  # where the light is, anticlockwise from the right
    altitude: float = 30
    highlight: Color = WHITE
    shadow: Color = BLACK
    highlight_blend: BlendMode = "normal"


class BackdropBlur(BaseEffect, frozen=True, kw_only=True):
    radius: float
    saturation: float = 1


class Reflection(BaseEffect, frozen=True, kw_only=True):
    gap: float = 0
    depth: float = 0.5  # the share of the layer's height over which it fades out


Effect = (
    DropShadow | InnerShadow | OuterGlow | InnerGlow | Satin | LongShadow | OutlineEffect | Overlay | Bevel
    | BackdropBlur | Reflection
)  # fmt: skip
