"""Filters, which change a layer's own pixels. Lengths are in its units, and a radius is a standard deviation."""

import math
from typing import ClassVar, Literal

from design_tools.document.adjustments import BaseFilter, ColorAdjustment
from design_tools.document.color import BLACK, WHITE, Color
from design_tools.document.filter_graph import FilterGraph
from design_tools.document.geometry import Box, Point
from design_tools.document.paint import Picture

CENTER = (0.5, 0.5)


class RadiusFilter(BaseFilter, frozen=True, kw_only=True):
    radius: float

    def reach(self, box: Box) -> float:
        return 3 * self.radius


class CellFilter(BaseFilter, frozen=True, kw_only=True):
    size: float

    def reach(self, box: Box) -> float:
        return 1.5 * self.size


class GaussianBlur(RadiusFilter, frozen=True, kw_only=True):
    moves_ink = True


class MotionBlur(BaseFilter, frozen=True, kw_only=True):
    moves_ink = True

    distance: float
    angle: float = 0  # clockwise

    def reach(self, box: Box) -> float:
        return self.distance / 2


class RadialBlur(BaseFilter, frozen=True, kw_only=True):
    moves_ink = True

    amount: float  # degrees of spin, or a percentage of zoom
    kind: Literal["zoom", "spin"] = "zoom"
    center: Point = CENTER

    def reach(self, box: Box) -> float:
        x, y = self.center
        farthest = math.hypot(box.width * max(x, 1 - x), box.height * max(y, 1 - y))
        return farthest * (math.expm1(self.amount / 200) if self.kind == "zoom" else math.radians(self.amount / 2))


class TiltShift(RadiusFilter, frozen=True, kw_only=True):
    moves_ink = True

    center: Point = CENTER
    band: float = 0.2  # the sharp share of the height
    angle: float = 0


class Sharpen(RadiusFilter, frozen=True, kw_only=True):
    amount: float = 100
    threshold: float = 0


class ReduceNoise(RadiusFilter, frozen=True, kw_only=True):
    amount: float = 50

    def reach(self, box: Box) -> float:
        return 6 * self.radius


class ShadowsHighlights(BaseFilter, frozen=True, kw_only=True):
    shadows: float = 0
    highlights: float = 0

    def reach(self, box: Box) -> float:
        return 0.06 * math.sqrt(abs(box.area))


class Grain(BaseFilter, frozen=True, kw_only=True):
    amount: float = 20
    size: float = 1.5
    colored: bool = False
    seed: int = 0


class Vignette(BaseFilter, frozen=True, kw_only=True):
    amount: float = 50
    clear: float = 0.4  # the untouched share of the way to the corners
    color: Color = BLACK
    center: Point = CENTER


class Pixelate(CellFilter, frozen=True, kw_only=True):
    moves_ink = True


class Halftone(CellFilter, frozen=True, kw_only=True):
    angle: float = 45
    ink: Color = BLACK
    paper: Color = WHITE
    colored: bool = False


class Dither(CellFilter, frozen=True, kw_only=True):
    levels: int = 2
    ink: Color = BLACK
    paper: Color = WHITE
    colored: bool = False


class FindEdges(RadiusFilter, frozen=True, kw_only=True):
    def reach(self, box: Box) -> float:
        return 4 * self.radius + 2


class Emboss(RadiusFilter, frozen=True, kw_only=True):
    angle: float = 135  # where the light is, anticlockwise from the right
    amount: float = 100

    def reach(self, box: Box) -> float:
        return 4 * self.radius + 2


class Displace(BaseFilter, frozen=True, kw_only=True):
    """By smooth noise, or by a picture over the box: red moves across, green down, and mid grey not at all."""

    moves_ink = True
    lengths: ClassVar = ("amount", "size")

    amount: float
    size: float = 40
    seed: int = 0
    map: Picture | None = None

    def reach(self, box: Box) -> float:
        return 1.5 * abs(self.amount)


class ChromaticAberration(BaseFilter, frozen=True, kw_only=True):
    moves_ink = True
    lengths: ClassVar = ("amount",)

    amount: float
    angle: float | None = None  # None spreads from the centre, as a lens does

    def reach(self, box: Box) -> float:
        return 1.5 * abs(self.amount)


Movement = GaussianBlur | MotionBlur | RadialBlur | TiltShift | Pixelate | Displace | ChromaticAberration
Restyling = Sharpen | ReduceNoise | ShadowsHighlights | Grain | Vignette | Halftone | Dither | FindEdges | Emboss
Filter = ColorAdjustment | Movement | Restyling | FilterGraph
