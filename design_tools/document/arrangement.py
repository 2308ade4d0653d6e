"""How layers are positioned by their frame or their neighbours, and a page's own grids."""

from typing import Literal, NamedTuple

from design_tools.document.node import Node

Align = Literal["start", "center", "end", "stretch", "baseline"]
Justify = Literal["start", "center", "end", "space-between", "space-around"]
Side = Literal["below", "above", "left", "right", "inside"]


class Stack(Node, frozen=True, kw_only=True, tag=True):
    direction: Literal["row", "column"] = "column"
    gap: float = 0
    align: Align = "start"
    justify: Justify = "start"
    wrap: bool = False


class Fraction(Node, frozen=True, kw_only=True, tag=True):
    """CSS's `fr`: a share of the width that the other columns leave."""

    value: float = 1


Track = float | Fraction | None  # None is as wide as its widest cell


class Grid(Node, frozen=True, kw_only=True, tag=True):
    """Children fill the cells in reading order."""

    tracks: tuple[Track, ...]
    gap: float = 0
    row_gap: float = 0
    row_height: float | None = None
    align: Align = "stretch"


Flow = Stack | Grid


class Item(Node, frozen=True, kw_only=True):
    """A layer's own say in its frame's flow."""

    absolute: bool = False
    align: Align | None = None
    grow: float = 0  # its weight in sharing a stack's spare length
    column_span: int = 1
    row_span: int = 1


class Anchor(Node, frozen=True, kw_only=True):
    """Keeps a layer beside or on another, or inside its parent when there is no target."""

    target: str | None = None  # the id of a sibling, or of a layer inside one
    side: Side = "inside"
    gap: float = 0
    x: float | None = None  # 0 lines up left edges, 0.5 centres, 1 right edges; None leaves the layer's own x
    y: float | None = None
    dx: float = 0
    dy: float = 0

    @property
    def holds(self) -> tuple[bool, bool]:
        """Whether it decides x, and whether y."""
        return (
            self.x is not None or self.side in ("left", "right"),
            self.y is not None or self.side in ("above", "below"),
        )


class Guide(NamedTuple):
    axis: Literal["x", "y"]
    position: float


class Columns(Node, frozen=True, kw_only=True):
    """Equal columns between a page's margins."""

    count: int
    gutter: float = 0
