"""Adjustments: each pixel's new colour follows from its old one. Names and units are Photoshop's."""

from typing import ClassVar, Literal, NamedTuple

from design_tools.document.color import Color
from design_tools.document.geometry import Box, Point
from design_tools.document.node import Asset, Node
from design_tools.document.paint import Stop
from design_tools.errors import DesignError

Channel = Literal["rgb", "red", "green", "blue"]
Hues = Literal["reds", "yellows", "greens", "cyans", "blues", "magentas"]
ColorRange = Literal[Hues, "whites", "neutrals", "blacks"]
Triple = tuple[float, float, float]
Quad = tuple[float, float, float, float]


class BaseFilter(Node, frozen=True, kw_only=True, tag=True):
    moves_ink: ClassVar[bool] = False  # it can change the layer's shape

    strength: float = 1  # how much of the result shows over the original

    def reach(self, box: Box) -> float:
        """How far away a pixel can affect another, in a layer with this box."""
        return 0

    def obscures(self, box: Box) -> bool:
        """It may be there to hide what the layer shows."""
        return self.reach(box) > 0


class BrightnessContrast(BaseFilter, frozen=True, kw_only=True):
    brightness: float = 0
    contrast: float = 0
    legacy: bool = False


class Exposure(BaseFilter, frozen=True, kw_only=True):
    exposure: float = 0  # stops
    offset: float = 0
    gamma: float = 1


class Levels(BaseFilter, frozen=True, kw_only=True):
    """Photoshop applies single channels' levels and curves before the composite's."""

    channel: Channel = "rgb"
    black: float = 0
    white: float = 255
    gamma: float = 1
    output_black: float = 0
    output_white: float = 255

    def __post_init__(self) -> None:
        if self.black >= self.white:
            raise DesignError("black must be less than white")


class Curves(BaseFilter, frozen=True, kw_only=True):
    points: tuple[Point, ...]  # from 0 to 255, inputs rising
    channel: Channel = "rgb"


class HueRange(NamedTuple):
    angles: Quad  # where it starts, is full, begins to fall, and ends
    hue: float
    saturation: float
    lightness: float


class HueSaturation(BaseFilter, frozen=True, kw_only=True):
    hue: float = 0
    saturation: float = 0
    lightness: float = 0
    colorize: bool = False
    only: Hues | None = None  # the three values then act on this standard range
    ranges: tuple[HueRange, ...] = ()


class Vibrance(BaseFilter, frozen=True, kw_only=True):
    vibrance: float = 0
    saturation: float = 0


class WhiteBalance(BaseFilter, frozen=True, kw_only=True):
    temperature: float = 0
    tint: float = 0
    neutral: Color | None = None  # this colour becomes grey


class ColorBalance(BaseFilter, frozen=True, kw_only=True):
    shadows: Triple = (0, 0, 0)  # towards red, green and blue
    midtones: Triple = (0, 0, 0)
    highlights: Triple = (0, 0, 0)
    preserve_luminosity: bool = True


class PhotoFilter(BaseFilter, frozen=True, kw_only=True):
    color: Color
    density: float = 25
    preserve_luminosity: bool = True


class InkShift(NamedTuple):
    colors: ColorRange
    cyan: float = 0
    magenta: float = 0
    yellow: float = 0
    black: float = 0


class SelectiveColor(BaseFilter, frozen=True, kw_only=True):
    shifts: tuple[InkShift, ...]
    absolute: bool = False


class ChannelMixer(BaseFilter, frozen=True, kw_only=True):
    """Percentages of red, green and blue, and a constant. Three equal rows make Photoshop's monochrome."""

    red: Quad = (100, 0, 0, 0)
    green: Quad = (0, 100, 0, 0)
    blue: Quad = (0, 0, 100, 0)


class BlackAndWhite(BaseFilter, frozen=True, kw_only=True):
    reds: float = 40
    yellows: float = 60
    greens: float = 40
    cyans: float = 60
    blues: float = 20
    magentas: float = 80
    tint: Color | None = None


class GradientMap(BaseFilter, frozen=True, kw_only=True):
    colors: tuple[Stop, ...]


class Invert(BaseFilter, frozen=True, kw_only=True):
    pass


class Posterize(BaseFilter, frozen=True, kw_only=True):
    levels: int = 4


class Threshold(BaseFilter, frozen=True, kw_only=True):
    level: float = 128


class AutoTone(BaseFilter, frozen=True, kw_only=True):
    """Levels for each channel, as they were measured."""

    black: Triple
    white: Triple
    gamma: float
    per_channel: bool = False  # with `ignored`, what was asked for, so that another picture can be measured alike
    ignored: float = 0.2  # the percentage at each end


class ColorLookup(BaseFilter, frozen=True, kw_only=True):
    table: Asset  # little-endian float32 RGB triples over the unit cube, red changing fastest


class MatchColor(BaseFilter, frozen=True, kw_only=True):
    """A gain and an offset for each channel of CIELAB."""

    gain: Triple
    offset: Triple
    look: tuple[Triple, Triple] | None = None  # the means and deviations that it aims at
    look_of: str | None = None  # the id of the layer that had them


ToneCurve = (
    BrightnessContrast | Exposure | Levels | Curves | WhiteBalance | ColorBalance | Invert | Posterize | AutoTone
)
ColorChange = HueSaturation | Vibrance | PhotoFilter | SelectiveColor | ChannelMixer | BlackAndWhite | MatchColor
ColorAdjustment = ToneCurve | ColorChange | GradientMap | Threshold | ColorLookup
