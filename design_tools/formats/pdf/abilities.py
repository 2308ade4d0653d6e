"""What a PDF can say."""

from design_tools.document.effects import BlendMode
from design_tools.document.layers import Shape
from design_tools.document.paint import is_opaque_color
from design_tools.drawing.tree import Group
from design_tools.formats.flattening.abilities import (
    CSS_BLENDS,
    Abilities,
    Clipping,
    depends_on_backdrop,
    holds_dependent,
)
from design_tools.formats.flattening.items import Where

PRESS_BLENDS: tuple[BlendMode, ...] = ("normal", "multiply")  # the others look different when inks are blended


class PdfAbilities(Abilities):
    covers_panels = True

    def __init__(self, is_press: bool) -> None:
        self.blends = PRESS_BLENDS if is_press else CSS_BLENDS

    def says(self, group: Group, where: Where) -> bool:
        return not (group.filters or group.distortion) and group.fill_opacity == 1

    def clipping(self, base: Group, where: Where) -> Clipping:
        layer = base.layer
        is_solid = isinstance(layer, Shape) and is_opaque_color(layer.fill) and not layer.stroke and base.opacity == 1
        needs_page = any(depends_on_backdrop(one) or holds_dependent(one) for one in base.clipped)
        return "path" if is_solid and base.is_direct and not needs_page else "merged"
