"""What Photoshop has settings for."""

from typing import Any

from design_tools.document.effects import BackdropBlur, Effect, OutlineEffect
from design_tools.document.geometry import Matrix
from design_tools.document.layers import Layer, Shape, Text
from design_tools.drawing.traits import BEHIND
from design_tools.drawing.tree import Group
from design_tools.formats.flattening.abilities import Abilities, Clipping
from design_tools.formats.flattening.items import Where
from design_tools.formats.psd.descriptors import Settings
from design_tools.formats.psd.write_adjustments import adjustment_blocks
from design_tools.formats.psd.write_paints import alpha_of, effect_settings, style_blocks
from design_tools.formats.psd.write_text import is_settable
from design_tools.render.coats import as_stacked


class PsdAbilities(Abilities):
    keeps_hidden = True
    paints_groups = False

    def needs_page(self, group: Group, where: Where) -> bool:
        if group.adjusts:
            return not adjustment_blocks(group.filters)
        return group.layer.visible and any(isinstance(effect, BackdropBlur) for effect in group.effects)

    def says(self, group: Group, where: Where) -> bool:
        return group.adjusts or (style_of(group, where.matrix) is not None and not floods(group.layer))

    def lacks(self, group: Group, where: Where) -> tuple[Effect, ...]:
        return () if group.adjusts else tuple(one for one in group.effects if not settings_of(one, group, where.matrix))

    def lays_behind(self, group: Group, effects: tuple[Effect, ...]) -> bool:
        return all(isinstance(effect, BEHIND) for effect in effects)

    def bakes(self, group: Group) -> bool:
        is_changed = bool(group.filters or group.distortion) and not group.adjusts
        return is_changed or (isinstance(group.layer, Text) and not is_settable(group.layer))

    def clipping(self, base: Group, where: Where) -> Clipping:
        return "own"


def settings_of(effect: Effect, group: Group, matrix: Matrix) -> Settings | None:
    return effect_settings(effect, group.placed, matrix, matrix.box(group.placed.box))


def style_of(group: Group, matrix: Matrix) -> dict[str, Any] | None:
    """The blocks for those of its effects that Photoshop has. None if one style cannot hold them."""
    settings = (settings_of(effect, group, matrix) for effect in as_stacked(group.effects))
    return style_blocks([one for one in settings if one])


def floods(layer: Layer) -> bool:
    """Photoshop takes every partly clear pixel for an edge, so its inner stroke would cover a translucent fill."""
    outlines = [effect for effect in layer.effects if isinstance(effect, OutlineEffect) and not effect.traced]
    return any(outline.position != "outside" for outline in outlines) and ink_of(layer) < 1


def ink_of(layer: Layer) -> float:
    if isinstance(layer, Text) and not layer.saved:
        return max((alpha_of(span.style.fill) for span in layer.runs()), default=1)
    return alpha_of(layer.fill) if isinstance(layer, Shape) else 1
