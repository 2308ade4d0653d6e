"""Text once it is set: what the renderer, the checks and every exporter read."""

from dataclasses import dataclass

from design_tools.document.geometry import IDENTITY, Box, Matrix, Point
from design_tools.document.layers import Text
from design_tools.document.paint import Paint
from design_tools.document.type_styles import TextStyle
from design_tools.text.face import Face


@dataclass(frozen=True, eq=False)
class GlyphRun:
    face: Face
    size: float  # after any fitting
    style: TextStyle
    text: str  # in logical order, as it should copy out
    glyphs: tuple[int, ...]
    positions: tuple[Point, ...]  # glyph origins, left to right
    clusters: tuple[int, ...]  # each glyph's offset in `text`
    box: Box  # the advance wide, from ascent to descent
    right_to_left: bool = False
    matrix: Matrix = IDENTITY  # to the layer's space; turns the runs of vertical text and text on a path
    upright: bool = False  # in vertical text: its glyphs stand one above another, and `matrix` only moves them


@dataclass(frozen=True, eq=False)
class Line:
    runs: tuple[GlyphRun, ...]
    text: str
    box: Box
    baseline: float
    ends_paragraph: bool
    is_hyphenated: bool = False  # its last hyphen is not in the copy


@dataclass(frozen=True, eq=False)
class Decoration:
    """An underline, a strike or a highlight. All are drawn before the glyphs."""

    box: Box
    paint: Paint
    radius: float = 0
    matrix: Matrix = IDENTITY  # to the layer's space; turns the rules of text on a path


@dataclass(frozen=True, eq=False)
class TextBlock:
    """Coordinates are the layer's own."""

    lines: tuple[Line, ...]
    width: float  # what the text needs, which may be more or less than its box
    height: float
    size: float  # the base size after any fitting
    overflow: bool = False
    missing: str = ""  # characters that no font has
    decorations: tuple[Decoration, ...] = ()
    part: Text | None = None  # in a thread: the layer with just the copy that this frame shows
    overset: str = ""  # in a thread's last frame: the copy that no frame has room for

    @property
    def runs(self) -> list[GlyphRun]:
        return [run for line in self.lines for run in line.runs]
