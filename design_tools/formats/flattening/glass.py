"""Parting frosted glass from what lies on it, before an export is flattened."""

from msgspec.structs import replace

from design_tools.document.effects import BackdropBlur, DropShadow, OuterGlow
from design_tools.document.layers import Frame
from design_tools.drawing.lowering import changed, lower
from design_tools.layout.placed import Placed, PlacedPage
from design_tools.render.extent import backdrop_reach


def with_glass_apart(page: PlacedPage) -> PlacedPage:
    """The same picture with each frosted frame as a pane and then its contents, which can so stay live."""
    return PlacedPage(page.page, glass_apart(page.children)) if backdrop_reach(page.children) else page


def glass_apart(layers: tuple[Placed, ...]) -> tuple[Placed, ...]:
    result = []
    for at, placed in enumerate(layers):
        layer, parts = placed.layer, [placed]
        if placed.children and backdrop_reach((placed,)):
            parts = [replace(placed, children=glass_apart(placed.children))]
            if (
                isinstance(layer, Frame)
                and is_plain_glass(placed)
                and not any(p.layer.clipped for p in layers[at : at + 2])
            ):
                pane = replace(layer, id=f"{layer.id}glass", name=f"{layer.name} glass", stroke=None, children=())
                contents = replace(parts[0], layer=replace(layer, fill=None, effects=()))
                parts = [replace(placed, layer=pane, children=()), contents]
        result += parts
    return tuple(result)


def is_plain_glass(placed: Placed) -> bool:
    kinds = {type(effect) for effect in placed.layer.effects}
    frosted = BackdropBlur in kinds and kinds <= {BackdropBlur, DropShadow, OuterGlow}
    return frosted and (bare := changed(lower(placed), effects=())).is_direct and not bare.children_read_backdrop
