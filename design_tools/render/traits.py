"""What a layer needs from the compositor."""

from collections.abc import Collection, Iterator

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
from design_tools.document.layers import Adjustment, Container, Frame, Image, Layer, Shape
from design_tools.layout.placed import Placed

BEHIND = (Reflection, LongShadow, DropShadow, OuterGlow)
NORMAL: tuple[BlendMode, ...] = ("normal",)


def clip_runs(layers: tuple[Placed, ...]) -> Iterator[tuple[Placed, tuple[Placed, ...]]]:
    """Each visible layer with the visible layers that are clipped to it."""
    at = 0
    while at < len(layers):
        base, end = layers[at], at + 1
        while end < len(layers) and layers[end].layer.clipped and not isinstance(base.layer, Adjustment):
            end += 1
        if base.layer.visible:
            yield base, tuple(one for one in layers[at + 1 : end] if one.layer.visible) if end > at + 1 else ()
        at = end


def is_reworked(layer: Layer) -> bool:
    """Its pixels are changed as a whole once they are drawn."""
    return bool(layer.effects or layer.filters or layer.distortion) or layer.fill_opacity < 1


def is_isolated(placed: Placed) -> bool:
    """Its children blend with each other only. A frame keeps its own adjustment layers inside."""
    layer = placed.layer
    if isinstance(layer, Frame) and any(isinstance(child.layer, Adjustment) for child in placed.children):
        return True
    return not isinstance(layer, Container) or layer.isolated or layer.blend != "normal" or is_reworked(layer)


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


def reads_backdrop(placed: Placed, blends: Collection[BlendMode] = NORMAL) -> bool:
    """It, or a child that passes through it, needs more than to be laid on top in one of `blends`."""
    layer = placed.layer
    if isinstance(layer, Adjustment) or layer.blend not in blends or effects_need_backdrop(layer):
        return True
    return bool(placed.children) and not is_isolated(placed) and children_read_backdrop(placed, blends)


def children_read_backdrop(placed: Placed, blends: Collection[BlendMode] = NORMAL) -> bool:
    return any(reads_backdrop(base, blends) for base, _ in clip_runs(placed.children))


def draws_directly(placed: Placed) -> bool:
    """It can go straight onto its backdrop, with no pixels of its own."""
    layer = placed.layer
    if is_reworked(layer) or layer.masks or layer.blend != "normal" or isinstance(layer, Image | Adjustment):
        return False
    if isinstance(layer, Shape):
        return layer.opacity == 1 or layer.stroke is None
    if isinstance(layer, Container):
        return layer.opacity == 1 and not (is_isolated(placed) and children_read_backdrop(placed))
    block = placed.text
    overlaps_itself = placed.children or (block and (block.decorations or any(run.style.stroke for run in block.runs)))
    return layer.opacity == 1 or not overlaps_itself
