"""Named styles and brand kits."""

from typing import Literal, get_args

from design_tools.document.color import Color
from design_tools.document.effects import Effect
from design_tools.document.geometry import Sides
from design_tools.document.layers import Layer
from design_tools.document.node import Node
from design_tools.document.paint import Paint, Stroke
from design_tools.document.type_styles import Case, Fonts, TextAlign

LogoVersion = Literal["color", "reversed", "mono"]


class Style(Node, frozen=True, kw_only=True):
    """What is None is left to the layer."""

    name: str
    font: str | None = None
    size: float | None = None
    weight: int | None = None
    italic: bool | None = None
    letter_spacing: float | None = None
    case: Case | None = None
    line_height: float | None = None
    space_before: float | None = None
    keep_with_next: bool | None = None
    starts_page: bool | None = None
    space_after: float | None = None
    align: TextAlign | None = None
    fill: Paint | None = None
    stroke: Stroke | None = None
    radius: Sides | None = None
    opacity: float | None = None
    effects: tuple[Effect, ...] | None = None


class BrandKit(Node, frozen=True, kw_only=True):
    name: str
    colors: tuple[Color, ...] = ()
    heading_font: str = ""
    body_font: str = ""
    fonts: Fonts = ()
    logo: Layer | None = None
    logo_min_width: float = 0  # in CSS pixels
    logo_clear_space: float = 0  # times the logo's shorter side
    logo_reversed: Layer | None = None  # for dark grounds
    logo_mono: Layer | None = None

    @property
    def logos(self) -> dict[LogoVersion, Layer]:
        """The one to prefer is first."""
        versions = zip(get_args(LogoVersion), (self.logo, self.logo_reversed, self.logo_mono), strict=True)
        return {version: logo for version, logo in versions if logo}
