"""How characters and paragraphs are set."""

from typing import Literal, NamedTuple

from msgspec.structs import replace

from design_tools.document.color import BLACK
from design_tools.document.geometry import Outline
from design_tools.document.node import Asset, Node
from design_tools.document.paint import Paint, Stroke
from design_tools.document.units import Offset

DEFAULT_FONT = "Inter"
Case = Literal["none", "upper", "lower", "title"]
Field = Literal["page", "note", "figure", "table"]  # the page or the footnote linked to, or a caption's own number
TextAlign = Literal["start", "end", "left", "center", "right", "justify"]


class TabStop(Node, frozen=True, kw_only=True):
    at: Offset  # from the edge where the line starts
    align: Literal["start", "center", "end", "decimal"] = "start"
    leader: str = ""


class Hyphenation(Node, frozen=True, kw_only=True):
    shortest_word: int = 6
    capitalized: bool = True
    most_in_a_row: int = 2


class DropCap(Node, frozen=True, kw_only=True):
    lines: int = 3
    characters: int = 1
    style: "TextStyle | None" = None  # in place of the first letter's own; its size does not matter


class ParagraphStyle(Node, frozen=True, kw_only=True):
    align: TextAlign = "start"
    line_height: float = 1.2  # times the size
    space_before: float = 0
    space_after: float = 0
    indent: float = 0  # of the first line; a negative one hangs
    inset: float = 0  # of every line, from the edge where it starts
    direction: Literal["auto", "ltr", "rtl"] = "auto"
    balance: bool = False
    keep_with_next: bool = False
    starts_page: bool = False  # in a story
    hyphenation: Hyphenation | None = None
    tabs: tuple[TabStop, ...] = ()
    marker: str = ""  # a list's bullet, or its first number: "1.", "a)", "I."
    marker_fill: Paint | None = None
    drop_cap: DropCap | None = None


class Highlight(Node, frozen=True, kw_only=True):
    paint: Paint
    padding: float = 0.15  # in ems, as is the radius
    radius: float = 0


class TextStyle(Node, frozen=True, kw_only=True):
    font: str = DEFAULT_FONT  # a family, a PostScript name or a CSS list of them
    size: float = 32
    weight: int = 400
    italic: bool = False
    fill: Paint | None = BLACK
    stroke: Stroke | None = None
    letter_spacing: float = 0  # in ems
    case: Case = "none"
    underline: bool = False
    strikethrough: bool = False
    baseline_shift: float = 0  # in ems, upwards
    features: tuple[tuple[str, int], ...] = ()
    axes: tuple[tuple[str, float], ...] = ()
    # Optical size is `size` times this, unless `axes` has one. Without it, it is the size in pixels, as in a browser.
    optical_scale: float | None = None
    language: str = ""  # a BCP 47 tag
    highlight: Highlight | None = None
    link: str = ""  # a URL, or "#" and the id of a layer
    field: Field | None = None  # in a story: these digits are kept true
    paragraph: ParagraphStyle | None = None  # in a span: overrules the layer's, for paragraphs that start in the span

    @property
    def optical_size(self) -> int:
        return round(round(self.size * self.optical_scale, 3) if self.optical_scale else self.size)


def with_cut_held(style: TextStyle, factor: float) -> TextStyle:
    """For text that is about to be magnified, so that its letters keep their proportions."""
    return replace(style, optical_scale=style.optical_scale / factor) if style.optical_scale and factor else style


class Span(NamedTuple):
    """A range of code points with a whole style of its own."""

    start: int
    end: int
    style: TextStyle


class Wrap(Node, frozen=True, kw_only=True):
    """Another layer of the page that lines keep clear of."""

    target: str  # a layer id
    gap: float = 0
    contour: bool = True  # or else its box
    both_sides: bool = False  # or else the wider side


class Track(Node, frozen=True, kw_only=True):
    """A path for the baseline, stretched to the layer's box."""

    outline: Outline
    at: float = 0.5  # the share of the path's length where the text starts, centres or ends, as it is aligned
    drop: float = 0  # in cap heights: 0 stands the text on the path, and 1 hangs it below
    bounded: bool = False  # as in SVG: it runs through every subpath, loses letters past either end, and can be ruled


class TextFlow(Node, frozen=True, kw_only=True):
    """Where a layer's lines run."""

    columns: int = 1
    gutter: float = 0
    even_columns: bool = True
    max_lines: int | None = None  # more lines than this count as overflow
    vertical: bool = False
    track: Track | None = None
    wraps: tuple[Wrap, ...] = ()
    story: str | None = None  # in a thread: the id of its first frame, which holds all the copy
    order: int = 0  # this frame's place in the thread
    snap: bool | None = None  # to the page's baseline grid; None snaps all but labels that are centred in something
    grid: tuple[float, float] | None = None  # a baseline grid of its own, in its own space, in place of the page's
    stays_inside: bool = False  # with no width, it wraps rather than run off its page or frame


class FontFile(Node, frozen=True, kw_only=True):
    """A font that is not packaged, copied in so that the document no longer needs it installed."""

    family: str
    asset: Asset
    weights: tuple[int, int] = (400, 400)
    italic: bool = False
    index: int = 0
    stretch: float = 100
    names: tuple[str, ...] = ()  # its PostScript, full and style-linked names


class StandIn(Node, frozen=True, kw_only=True):
    """The packaged family that a name stood for when the document first used it. A font of the document's own wins."""

    name: str  # as `name_key` spells it
    family: str  # empty if none is like it
    fit: Literal["same", "widths", "like"]  # one that is only like it yields to the rest of a CSS list


Fonts = tuple[FontFile | StandIn, ...]
