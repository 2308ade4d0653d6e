"""What a format can say. Each writer has a subclass, which answers questions and draws nothing."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import Literal

from design_tools.document.effects import BlendMode, Effect
from design_tools.drawing.traits import BEHIND, NORMAL
from design_tools.drawing.tree import Group
from design_tools.formats.flattening.items import Where

CSS_BLENDS: tuple[BlendMode, ...] = (
    "normal", "multiply", "screen", "overlay", "darken", "lighten", "color-dodge", "color-burn",
    "hard-light", "soft-light", "difference", "exclusion", "hue", "saturation", "color", "luminosity",
)  # fmt: skip
Clipping = Literal[
    "own",  # the format clips one layer to another
    "path",  # a clip path stands for the base
    "merged",  # the base and what is clipped to it are one picture
    "in place",  # the base stays as it is, and each clipped layer is a picture on it
]


class Abilities(ABC):
    blends: Collection[BlendMode] = NORMAL
    keeps_hidden = False
    paints_groups = True  # or else a frame's fill and stroke become layers of their own
    styles_groups = True  # or else a frame's fill takes its effects
    clips_isolate = False  # nothing inside a clip blends with what is outside it
    covers_panels = False  # an opaque frame stays live between two pictures of its effects

    @abstractmethod
    def says(self, group: Group, where: Where) -> bool:
        """Whether it can stay live, leaving aside its children and the effects that the format `lacks`."""

    @abstractmethod
    def clipping(self, base: Group, where: Where) -> Clipping: ...

    def lacks(self, group: Group, where: Where) -> tuple[Effect, ...]:
        return group.effects

    def needs_page(self, group: Group, where: Where) -> bool:
        return depends_on_backdrop(group, where.blends)

    def lays_behind(self, group: Group, effects: tuple[Effect, ...]) -> bool:
        """Whether a picture of these effects, with the rest of the group live on top, is the whole group."""
        return has_only_behind_effects(group)

    def bakes(self, group: Group) -> bool:
        """Whether its content must be pixels, though its effects stay live."""
        return False


def depends_on_backdrop(group: Group, blends: Collection[BlendMode] = NORMAL) -> bool:
    """In a format that has these blend modes. A group that only passes its children through does not."""
    if group.adjusts or group.blend not in blends or group.effects_read_backdrop:
        return True
    if not group.children or group.is_direct or group.is_reworked:
        return False
    return holds_dependent(group, blends) or (not group.is_isolated and group.children_read_backdrop)


def holds_dependent(group: Group, blends: Collection[BlendMode] = NORMAL) -> bool:
    return any(
        child.clipped or depends_on_backdrop(child, blends) or holds_dependent(child, blends)
        for child in group.children
    )


def is_unaltered(group: Group) -> bool:
    """Its content shows as it was drawn, whatever effects are added to it."""
    return not (group.filters or group.masks or group.distortion) and group.fill_opacity == 1


def has_only_behind_effects(group: Group) -> bool:
    behind = all(isinstance(one, BEHIND) or getattr(one, "position", None) == "outside" for one in group.effects)
    return bool(group.effects) and is_unaltered(group) and behind and not group.children_read_backdrop
