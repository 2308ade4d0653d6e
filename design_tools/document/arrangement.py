"""How layers are positioned by their frame or their neighbours."""

from typing import Literal

from design_tools.document.node import Node

Align = Literal["start", "center", "end", "stretch", "baseline"]
Justify = Literal["start", "center", "end", "space-between", "space-around"]


class Stack(Node, frozen=True, kw_only=True, tag=True):
    direction: Literal["row", "column"] = "column"
    gap: float = 0
    align: Align = "start"
    justify: Justify = "start"


Flow = Stack


class Item(Node, frozen=True, kw_only=True):
    """A layer's own say in its frame's flow."""

    absolute: bool = False
    align: Align | None = None


class Anchor(Node, frozen=True, kw_only=True):
    """Keeps a layer beside or on a sibling, or inside its parent when there is no target."""

    target: str | None = None  # a layer id
    side: Literal["below", "above", "left", "right", "inside"] = "inside"
    gap: float = 0
    x: float | None = None  # 0 lines up left edges, 0.5 centres, 1 right edges; None leaves the layer's own x
    y: float | None = None
