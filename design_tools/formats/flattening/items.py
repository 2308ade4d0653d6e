"""The drawing tree as a writer gets it, with every choice made."""

from collections.abc import Collection
from typing import Literal, NamedTuple

import skia
from msgspec.structs import replace

from design_tools.document.effects import BlendMode, Effect
from design_tools.document.geometry import IDENTITY, Box, Matrix
from design_tools.document.masks import Mask
from design_tools.drawing.traits import NORMAL
from design_tools.drawing.tree import Group, Mark
from design_tools.layout.placed import Placed
from design_tools.render.paths import layer_path
from design_tools.vector.booleans import painted_area
from design_tools.vector.outlines import outline_in

Part = Literal[
    "in place",  # the page as it looks once the group is drawn; lay it on top, in normal mode at full opacity
    "whole",  # all of it but its opacity and blend
    "body",  # its content, filtered and distorted
    "behind",  # its effects that lie under it
    "inside",  # those that lie on it
]


class Clip(NamedTuple):
    """A layer that hides part of what is being drawn."""

    placed: Placed
    matrix: Matrix  # its local space to the page's
    by: Literal["masks", "outline", "ink"] = "outline"

    @property
    def path(self) -> skia.Path:
        return painted_area(self.placed) if self.by == "ink" else layer_path(self.placed)

    @property
    def masked(self) -> Placed:
        """A layer whose masks hide the same."""
        if self.by == "masks":
            return self.placed
        edge = Mask(source=outline_in(self.path, self.placed.box))
        return replace(self.placed, layer=replace(self.placed.layer, masks=(edge,)))


class Where(NamedTuple):
    """What surrounds a group."""

    matrix: Matrix  # from its own space to the page
    parent: Matrix  # from its parent's
    view: Box  # the part of the page that matters
    window: Box  # as much of that as lies in the boxes of the outlines that clip it
    clips: tuple[Clip, ...] = ()
    opacity: float = 1  # its own and its ancestors'
    blends: Collection[BlendMode] = NORMAL  # those that the format can do here
    is_clipped: bool = False  # to the sibling before, in a format that has its own way to say so

    @staticmethod
    def top(view: Box, matrix: Matrix = IDENTITY) -> "Where":
        return Where(matrix, matrix, view, view)

    def at(self, group: Group) -> "Where":
        matrix, _, view, window, clips, opacity, blends, _ = self
        return Where(matrix @ group.placed.matrix, matrix, view, window, clips, opacity * group.opacity, blends)

    def within(self, clip: Clip) -> "Where":
        window = self.window.overlap(clip.matrix.box(clip.placed.box)) if clip.by == "outline" else self.window
        return self._replace(window=window, clips=(*self.clips, clip))


class Raster(NamedTuple):
    """Pixels that stand for a group or a part of one. They are drawn only when the writer asks, and as finely."""

    group: Group
    where: Where
    part: Part


class Live(NamedTuple):
    """A group that the format says in its own terms. Draw `behind`, `under`, `children`, `over`, then `on_top`."""

    group: Group
    where: Where
    inner: Where  # inside its filters and masks
    effects: tuple[Effect, ...]  # those that are left to the format
    behind: Raster | None
    under: "tuple[Item, ...]"
    children: "tuple[Item, ...]"
    over: "tuple[Item, ...]"
    on_top: Raster | None


class Clipped(NamedTuple):
    """Siblings inside the path of the one before them."""

    clip: Clip
    items: "tuple[Item, ...]"


Item = Live | Raster | Clipped | Mark
