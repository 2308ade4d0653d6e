"""The one result of layout. Preview, checks and exporters all read it, so they cannot disagree."""

from collections.abc import Iterator
from functools import cached_property
from operator import attrgetter, indexOf
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from design_tools.document.document import Page
from design_tools.document.geometry import IDENTITY, Box, Matrix
from design_tools.document.layers import Layer
from design_tools.document.memo import Memo
from design_tools.text.block import TextBlock

SCANS = 6
LOOKS, INDEX = Memo[int](), Memo[dict[str, "Placed"]]()


class Branch:
    __slots__ = ()
    children: tuple["Placed", ...]

    def child(self, layer_id: str) -> "Placed":
        """The first few look-ups scan; an index pays only once there are more."""
        if self.children[-1].layer.id == layer_id:  # what has just been added
            return self.children[-1]
        if LOOKS.keep(self, (LOOKS.get(self) or 0) + 1) <= SCANS:
            return self.children[indexOf(map(attrgetter("layer.id"), self.children), layer_id)]
        return (INDEX.get(self) or INDEX.keep(self, {placed.layer.id: placed for placed in self.children}))[layer_id]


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


def up_to(layers: tuple[Placed, ...], ids: list[str], inclusive: bool) -> tuple[Placed, ...]:
    """What is drawn before the layer at the end of a chain of ids, and perhaps that layer."""
    at = [placed.layer.id for placed in layers].index(ids[0])
    if len(ids) == 1:
        return layers[: at + inclusive]
    return (*layers[:at], replace(layers[at], children=up_to(layers[at].children, ids[1:], inclusive)))
