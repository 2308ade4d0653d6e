"""The one result of layout. Preview, checks and exporters all read it, so they cannot disagree."""

from collections.abc import Iterator
from functools import cached_property
from operator import attrgetter, indexOf
from typing import NamedTuple

import msgspec

from design_tools.document.document import Page
from design_tools.document.geometry import IDENTITY, Box, Matrix
from design_tools.document.layers import Layer
from design_tools.text.block import TextBlock

SCANS = 6


class Branch:
    __slots__ = ()
    children: tuple["Placed", ...]

    def child(self, layer_id: str) -> "Placed":
        """The first few look-ups scan; an index pays only once there are more."""
        if self.children[-1].layer.id == layer_id:  # what has just been added
            return self.children[-1]
        looks = self.__dict__["looks"] = self.__dict__.get("looks", 0) + 1
        if looks <= SCANS:
            return self.children[indexOf(map(attrgetter("layer.id"), self.children), layer_id)]
        if "index" not in self.__dict__:
            self.__dict__["index"] = {placed.layer.id: placed for placed in self.children}
        found: Placed = self.__dict__["index"][layer_id]
        return found


class Placed(msgspec.Struct, Branch, frozen=True, cache_hash=True, dict=True):
    """A layer with its size and position resolved. Read geometry from here, and appearance from `layer`."""

    layer: Layer
    box: Box  # in local space; it starts at 0, 0 except for a group
    matrix: Matrix  # local space to the parent's
    children: tuple["Placed", ...] = ()
    text: TextBlock | None = None

    @cached_property
    def bounds(self) -> Box:
        """In the parent's space, without strokes or effects."""
        return self.matrix.box(self.box)

    def moved(self, dx: float, dy: float) -> "Placed":
        if not dx and not dy:
            return self
        a, b, c, d, e, f = self.matrix
        return Placed(self.layer, self.box, Matrix(a, b, c, d, e + dx, f + dy), self.children, self.text)


class OnPage(NamedTuple):
    placed: Placed
    matrix: Matrix  # local space to the page's
    ancestors: tuple["OnPage", ...]

    @property
    def layer(self) -> Layer:
        return self.placed.layer

    @property
    def bounds(self) -> Box:
        return self.matrix.box(self.placed.box)


class PlacedPage(msgspec.Struct, Branch, frozen=True, cache_hash=True, dict=True):
    page: Page  # its size and background; what is on it is `children`
    children: tuple[Placed, ...]

    def walk(self, hidden: bool = False) -> Iterator[OnPage]:
        """Every visible layer in drawing order, parents before their children."""
        return walk(self.children, (), hidden)

    def at(self, ids: list[str]) -> OnPage:
        """The layer at the end of a chain of ids, outermost first."""
        chain = list[OnPage]()
        for wanted in ids:
            placed = (chain[-1].placed if chain else self).child(wanted)
            chain.append(OnPage(placed, (chain[-1].matrix if chain else IDENTITY) @ placed.matrix, tuple(chain)))
        return chain[-1]


def walk(layers: tuple[Placed, ...], ancestors: tuple[OnPage, ...] = (), hidden: bool = False) -> Iterator[OnPage]:
    for placed in layers:
        if hidden or placed.layer.visible:
            here = OnPage(placed, ancestors[-1].matrix @ placed.matrix if ancestors else placed.matrix, ancestors)
            yield here
            if placed.children:
                yield from walk(placed.children, (*ancestors, here), hidden)
