"""What ties another size of a design to its source."""

from design_tools.document.node import Node


class Link(Node, frozen=True, kw_only=True):
    source: str  # the id of the layer that this one follows


class Adaptation(Node, frozen=True, kw_only=True):
    dropped: tuple[str, ...] = ()
