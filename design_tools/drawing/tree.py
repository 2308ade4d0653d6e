"""What is drawn, in what order and inside what. Each layer is one group, which holds marks and other groups."""

import msgspec

from design_tools.document.distortions import Distortion
from design_tools.document.effects import BlendMode, Effect
from design_tools.document.filters import Filter
from design_tools.document.layers import Image, Layer, Text
from design_tools.document.masks import Mask
from design_tools.document.paint import Paint, Stroke
from design_tools.layout.placed import Placed
from design_tools.text.block import TextBlock


class Path(msgspec.Struct, frozen=True, eq=False):
    """The outline of `placed`, whose box its paints span."""

    placed: Placed
    fill: Paint | None
    stroke: Stroke | None


class Glyphs(msgspec.Struct, frozen=True, eq=False):
    placed: Placed
    layer: Text
    block: TextBlock


class Picture(msgspec.Struct, frozen=True, eq=False):
    """Fitted, cropped and rounded as its layer says."""

    placed: Placed
    layer: Image


Mark = Path | Glyphs | Picture


class Group(msgspec.Struct, frozen=True, eq=False, kw_only=True):
    """Its fields are in the order in which they are drawn or applied. It lies where `placed` does."""

    placed: Placed

    under: tuple[Mark, ...]
    children: tuple["Group", ...]  # the visible ones, bottom first
    clip: bool  # the children show only inside the outline of `placed`
    over: tuple[Mark, ...]

    # Whatever turns the content's pixels into other pixels is a step here, from a blur to a whole filter graph.
    filters: tuple[Filter, ...]
    masks: tuple[Mask, ...]
    distortion: Distortion | None
    clipped: tuple["Group", ...] = ()  # siblings that show only on it; they are in its parent's space
    effects: tuple[Effect, ...]
    fill_opacity: float
    opacity: float
    blend: BlendMode

    adjusts: bool  # it has no content, and its filters act on its backdrop
    is_reworked: bool  # its pixels are changed as a whole once they are drawn
    is_isolated: bool  # its children blend with each other only
    is_direct: bool  # but for `clipped`, it can go straight onto its backdrop, with no pixels of its own
    effects_read_backdrop: bool  # it cannot be merged with its effects first and blended afterwards
    children_read_backdrop: bool
    reads_backdrop: bool  # it, or a child that passes through it, needs more than to be laid on top

    @property
    def layer(self) -> Layer:
        return self.placed.layer
