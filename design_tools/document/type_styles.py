"""How characters and paragraphs are set."""

from typing import Literal, NamedTuple

from design_tools.document.color import BLACK
from design_tools.document.node import Asset, Node
from design_tools.document.paint import Paint, Stroke

DEFAULT_FONT = "Inter"


class TextStyle(Node, frozen=True, kw_only=True):
    font: str = DEFAULT_FONT
    size: float = 32
    weight: int = 400
    italic: bool = False
    fill: Paint | None = BLACK
    stroke: Stroke | None = None
    letter_spacing: float = 0  # in ems
    case: Literal["none", "upper", "lower", "title"] = "none"
    underline: bool = False
    strikethrough: bool = False
    baseline_shift: float = 0  # in ems, upwards
    features: tuple[tuple[str, int], ...] = ()
    axes: tuple[tuple[str, float], ...] = ()


class Span(NamedTuple):
    """A range of code points with a whole style of its own."""

    start: int
    end: int
    style: TextStyle


class ParagraphStyle(Node, frozen=True, kw_only=True):
    align: Literal["start", "left", "center", "right", "justify"] = "start"
    line_height: float = 1.2  # times the size
    space_after: float = 0


class TextFlow(Node, frozen=True, kw_only=True):
    """Where a layer's lines run."""

    columns: int = 1
    gutter: float = 0


class FontFile(Node, frozen=True, kw_only=True):
    """A font that is not packaged, copied in so that the document no longer needs it installed."""

    family: str
    asset: Asset
    weights: tuple[int, int] = (400, 400)
    italic: bool = False
    index: int = 0
