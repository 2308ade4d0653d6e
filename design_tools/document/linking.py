"""What ties another size of a design to its source."""

from typing import Literal

from design_tools.document.node import Node


class Link(Node, frozen=True, kw_only=True):
    source: str  # the id of the layer that this one follows
    overrides: tuple[str, ...] = ()  # fields that were set on this size, such as "x" or "style.fill"


class Adaptation(Node, frozen=True, kw_only=True):
    medium: Literal["screen", "print"] = "screen"
    arrangement: str = ""  # kept through edits for as long as it works, so that layouts do not jump about
    dropped: tuple[str, ...] = ()  # names of what did not fit
    left_out: tuple[str, ...] = ()  # names of sizeable decoration that did not fit
    removed: tuple[str, ...] = ()  # ids of source layers that were deleted from this size
    overrides: tuple[str, ...] = ()  # "background" and "order"
