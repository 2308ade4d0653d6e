"""An SVG filter. Each class is the element of that name, and each field one of its attributes, with SVG's default."""

import math
from functools import cached_property
from typing import Literal

from design_tools.document.adjustments import BaseFilter
from design_tools.document.color import BLACK, WHITE, Color
from design_tools.document.geometry import IDENTITY, Box, Matrix, Point
from design_tools.document.node import Node
from design_tools.document.paint import Picture

Input = int | Literal["SourceGraphic", "SourceAlpha"]  # a number is an earlier primitive, counted from 1
Numbers = tuple[float, ...]
Selector = Literal["R", "G", "B", "A"]
SOURCES: tuple[Input, ...] = "SourceGraphic", "SourceAlpha"
LEGIBLE_BLUR = 2


class BasePrimitive(Node, frozen=True, kw_only=True, tag=True):
    inputs: tuple[Input, ...] = ()
    x: float | None = None  # a side of the subregion that is None follows from the inputs
    y: float | None = None
    width: float | None = None
    height: float | None = None
    color_interpolation_filters: Literal["linearRGB", "sRGB"] = "linearRGB"

    @property
    def spread(self) -> Point:
        """How far, across and down, a pixel of its first input can be carried, beyond `shift`."""
        return 0, 0

    @property
    def shift(self) -> Point:
        return 0, 0


class FeGaussianBlur(BasePrimitive, frozen=True, kw_only=True):
    std_deviation: Point = (0, 0)

    @property
    def spread(self) -> Point:
        return 3 * self.std_deviation[0], 3 * self.std_deviation[1]


class FeOffset(BasePrimitive, frozen=True, kw_only=True):
    dx: float = 0
    dy: float = 0

    @property
    def shift(self) -> Point:
        return self.dx, self.dy


class FeDropShadow(BasePrimitive, frozen=True, kw_only=True):
    dx: float = 2
    dy: float = 2
    std_deviation: Point = (2, 2)
    flood_color: Color = BLACK

    @property
    def spread(self) -> Point:
        return 3 * self.std_deviation[0], 3 * self.std_deviation[1]

    @property
    def shift(self) -> Point:
        return self.dx, self.dy


class FeMorphology(BasePrimitive, frozen=True, kw_only=True):
    operator: Literal["erode", "dilate"] = "erode"
    radius: Point = (0, 0)

    @property
    def spread(self) -> Point:
        return self.radius


class FeDisplacementMap(BasePrimitive, frozen=True, kw_only=True):
    scale: float = 0
    x_channel_selector: Selector = "A"
    y_channel_selector: Selector = "A"

    @property
    def spread(self) -> Point:
        return abs(self.scale) / 2, abs(self.scale) / 2


class FeConvolveMatrix(BasePrimitive, frozen=True, kw_only=True):
    """Its cells are the pixels being drawn, whatever their size."""

    order: Point = (3, 3)
    kernel_matrix: Numbers = ()
    divisor: float = 0  # 0 is the kernel's sum
    bias: float = 0
    target_x: float | None = None
    target_y: float | None = None
    edge_mode: Literal["duplicate", "wrap", "none"] = "duplicate"
    preserve_alpha: bool = False

    @property
    def target(self) -> tuple[int, int] | None:
        """None if it lies outside the kernel, or that does not fit its order; the result is then clear."""
        wide, tall = map(int, self.order)
        x, y = (side // 2 if at is None else int(at) for side, at in ((wide, self.target_x), (tall, self.target_y)))
        return (x, y) if len(self.kernel_matrix) == wide * tall and 0 <= x < wide and 0 <= y < tall else None


class FeColorMatrix(BasePrimitive, frozen=True, kw_only=True):
    type: Literal["matrix", "saturate", "hueRotate", "luminanceToAlpha"] = "matrix"
    values: Numbers = ()


class Transfer(Node, frozen=True, kw_only=True):
    type: Literal["identity", "table", "discrete", "linear", "gamma"] = "identity"
    table_values: Numbers = ()
    slope: float = 1
    intercept: float = 0
    amplitude: float = 1
    exponent: float = 1
    offset: float = 0


class FeComponentTransfer(BasePrimitive, frozen=True, kw_only=True):
    r: Transfer = Transfer()
    g: Transfer = Transfer()
    b: Transfer = Transfer()
    a: Transfer = Transfer()


class FeBlend(BasePrimitive, frozen=True, kw_only=True):
    mode: Literal[
        "normal", "multiply", "screen", "overlay", "darken", "lighten", "color-dodge", "color-burn",
        "hard-light", "soft-light", "difference", "exclusion", "hue", "saturation", "color", "luminosity",
    ] = "normal"  # fmt: skip


class FeComposite(BasePrimitive, frozen=True, kw_only=True):
    operator: Literal["over", "in", "out", "atop", "xor", "lighter", "arithmetic"] = "over"
    k1: float = 0
    k2: float = 0
    k3: float = 0
    k4: float = 0


class FeMerge(BasePrimitive, frozen=True, kw_only=True):
    """Its inputs are bottom first."""


class FeTile(BasePrimitive, frozen=True, kw_only=True):
    pass


class FeFlood(BasePrimitive, frozen=True, kw_only=True):
    flood_color: Color = BLACK


class FeTurbulence(BasePrimitive, frozen=True, kw_only=True):
    type: Literal["turbulence", "fractalNoise"] = "turbulence"
    base_frequency: Point = (0, 0)
    num_octaves: float = 1
    seed: float = 0
    stitch_tiles: Literal["noStitch", "stitch"] = "noStitch"


class FeImage(BasePrimitive, frozen=True, kw_only=True):
    """The picture is stretched over the subregion."""

    picture: Picture


class FeDistantLight(Node, frozen=True, kw_only=True, tag=True):
    azimuth: float = 0
    elevation: float = 0


class FePointLight(Node, frozen=True, kw_only=True, tag=True):
    x: float = 0
    y: float = 0
    z: float = 0


class FeSpotLight(FePointLight, frozen=True, kw_only=True):
    points_at_x: float = 0
    points_at_y: float = 0
    points_at_z: float = 0
    specular_exponent: float = 1
    limiting_cone_angle: float | None = None


Light = FeDistantLight | FePointLight | FeSpotLight


class Lighting(BasePrimitive, frozen=True, kw_only=True):
    light: Light
    lighting_color: Color = WHITE
    surface_scale: float = 1


class FeDiffuseLighting(Lighting, frozen=True, kw_only=True):
    diffuse_constant: float = 1


class FeSpecularLighting(Lighting, frozen=True, kw_only=True):
    specular_constant: float = 1
    specular_exponent: float = 1


Primitive = (
    FeGaussianBlur | FeOffset | FeDropShadow | FeMorphology | FeDisplacementMap | FeConvolveMatrix | FeColorMatrix
    | FeComponentTransfer | FeBlend | FeComposite | FeMerge | FeTile | FeFlood | FeTurbulence | FeImage
    | FeDiffuseLighting | FeSpecularLighting
)  # fmt: skip


class FilterGraph(BaseFilter, frozen=True, kw_only=True):
    """The last primitive's result takes the place of the layer's pixels."""

    primitives: tuple[Primitive, ...]
    matrix: Matrix = IDENTITY  # from the space in which the primitives measure to the layer's
    region: Box | None = None  # in shares of `frame`, so that it follows a longer text. None cuts nothing off.

    def frame(self, box: Box) -> Matrix:
        """From the unit square to a layer's box, as that lies in the primitives' space."""
        x, y, width, height = self.matrix.inverse().box(box)
        return Matrix(width or 1, 0, 0, height or 1, x, y)

    @cached_property
    def carry(self) -> float:
        """The farthest that a pixel can travel, in the primitives' units."""
        far: dict[Input, float] = dict.fromkeys(SOURCES, 0)
        for number, step in enumerate(self.primitives, 1):
            own = max(step.spread) + math.hypot(*step.shift)
            far[number] = own + max((far[name] for name in step.inputs), default=0)
        return max(far.values())

    def reach(self, box: Box) -> float:
        return self.carry * self.matrix.scale

    def obscures(self, box: Box) -> bool:
        """True if the layer reaches the result only through a blur, or not at all."""
        sharp = set(SOURCES)
        for number, step in enumerate(self.primitives, 1):
            blur = max(step.std_deviation) * self.matrix.scale if isinstance(step, FeGaussianBlur) else 0
            if blur < LEGIBLE_BLUR and sharp.intersection(step.inputs):
                sharp.add(number)
        return len(self.primitives) not in sharp
