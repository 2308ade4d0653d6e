"""Placed boxes to the drawing tree. This is the one place that knows what each kind of layer draws."""

from collections.abc import Iterator
from typing import Any, assert_never

from msgspec.structs import replace

from design_tools.document import layers as kinds
from design_tools.document.memo import memoized
from design_tools.drawing import traits
from design_tools.drawing.tree import Glyphs, Group, Mark, Path, Picture
from design_tools.layout.placed import Placed


def lower_all(layers: tuple[Placed, ...], hidden: bool = False) -> tuple[Group, ...]:
    """Siblings, with each clipped layer given to its base."""
    return tuple(
        [
            replace(lower(base), clipped=tuple(map(lower, clipped))) if clipped else lower(base)
            for base, clipped in clip_runs(layers, hidden)
        ]
    )


def clip_runs(layers: tuple[Placed, ...], hidden: bool = False) -> Iterator[tuple[Placed, tuple[Placed, ...]]]:
    """Each visible layer with the visible layers that are clipped to it."""
    at = 0
    while at < len(layers):
        base, end = layers[at], at + 1
        while end < len(layers) and layers[end].layer.clipped and not isinstance(base.layer, kinds.Adjustment):
            end += 1
        if hidden or base.layer.visible:
            yield (
                base,
                tuple(one for one in layers[at + 1 : end] if hidden or one.layer.visible) if end > at + 1 else (),
            )
        at = end


@memoized
def lower(placed: Placed) -> Group:
    layer, children = placed.layer, lower_all(placed.children) if placed.children else ()
    under: tuple[Mark, ...] = ()
    over: tuple[Mark, ...] = ()
    clip, adjusts, isolates = False, False, True
    match layer:
        case kinds.Shape():
            under = (Path(placed, layer.fill, layer.stroke),)
            is_simple = layer.opacity == 1 or layer.stroke is None
        case kinds.Text():
            under = (Glyphs(placed, layer, placed.text),) if placed.text else ()
            is_simple = layer.opacity == 1 or not overlaps_itself(placed)
        case kinds.Image():
            if placed.box.area:
                under, over = (Picture(placed, layer),), (Path(placed, None, layer.stroke),) if layer.stroke else ()
            is_simple = False  # resampling costs enough to be worth keeping
        case kinds.Adjustment():
            adjusts, is_simple = True, False
        case kinds.Group():
            isolates, is_simple = layer.isolated, layer.opacity == 1
        case kinds.Frame():
            under = (Path(placed, layer.fill, None),) if layer.fill else ()
            over = (Path(placed, None, layer.stroke),) if layer.stroke else ()
            # A frame keeps its own adjustment layers inside.
            isolates = layer.isolated or any(isinstance(child.layer, kinds.Adjustment) for child in placed.children)
            clip, is_simple = layer.clip, layer.opacity == 1
        case _:
            assert_never(layer)
    is_reworked, is_blended = traits.is_reworked(layer), layer.blend != "normal"
    is_isolated = isolates or is_blended or is_reworked
    effects_read = is_reworked and traits.effects_need_backdrop(layer)
    children_read = bool(children) and any(child.reads_backdrop for child in children)
    return Group(
        placed=placed,
        under=under,
        children=children,
        clip=clip,
        over=over,
        filters=layer.filters,
        masks=layer.masks,
        distortion=layer.distortion,
        effects=layer.effects,
        fill_opacity=layer.fill_opacity,
        opacity=layer.opacity,
        blend=layer.blend,
        adjusts=adjusts,
        is_reworked=is_reworked,
        is_isolated=is_isolated,
        is_direct=is_simple and not (is_reworked or layer.masks or is_blended or (is_isolated and children_read)),
        effects_read_backdrop=effects_read,
        children_read_backdrop=children_read,
        reads_backdrop=adjusts or is_blended or effects_read or (children_read and not is_isolated),
    )


def overlaps_itself(text: Placed) -> bool:
    block = text.text
    return bool(text.children or (block and (block.decorations or any(run.style.stroke for run in block.runs))))


def changed(group: Group, **fields: Any) -> Group:
    """The group that its layer would be with these fields."""
    return replace(lower(replace(group.placed, layer=replace(group.layer, **fields))), clipped=group.clipped)
