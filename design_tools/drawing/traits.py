"""What a layer's filters and effects ask of whatever draws it."""

from design_tools.document.effects import (
    BackdropBlur,
    Bevel,
    BlendMode,
    DropShadow,
    Effect,
    LongShadow,
    OuterGlow,
    OutlineEffect,
    Reflection,
)
from design_tools.document.layers import Layer

BEHIND = (Reflection, LongShadow, DropShadow, OuterGlow)
NORMAL: tuple[BlendMode, ...] = ("normal",)


def is_reworked(layer: Layer) -> bool:
    """Its pixels are changed as a whole once they are drawn."""
    return bool(layer.effects or layer.filters or layer.distortion) or layer.fill_opacity < 1


def blends_of(effect: Effect) -> set[BlendMode]:
    return {effect.blend, effect.highlight_blend} if isinstance(effect, Bevel) else {effect.blend}


def effects_need_backdrop(layer: Layer) -> bool:
    """False if the layer and its effects can be merged first and blended afterwards."""
    if not layer.effects:
        return layer.fill_opacity < 1 and layer.blend != "normal"
    return layer.blend != "normal" or any(
        isinstance(effect, BackdropBlur)
        or (isinstance(effect, OutlineEffect) and effect.knocks_out and effect.position != "outside")
        or (blends_of(effect) != {"normal"} and (layer.fill_opacity < 1 or reaches_outside(effect)))
        for effect in layer.effects
    )


def reaches_outside(effect: Effect) -> bool:
    where = getattr(effect, "position", None) or getattr(effect, "style", "inner")
    return isinstance(effect, BEHIND) or where not in ("inside", "inner")
