"""What an SVG can say."""

from typing import assert_never

from design_tools.document import tree
from design_tools.document.color import Color
from design_tools.document.effects import DropShadow, Effect
from design_tools.document.filter_graph import FilterGraph
from design_tools.document.filters import GaussianBlur
from design_tools.document.geometry import Matrix
from design_tools.document.layers import Container, Image
from design_tools.document.node import Node
from design_tools.document.paint import ImageFill, Pattern
from design_tools.drawing.lowering import changed
from design_tools.drawing.tree import Glyphs, Group, Mark, Path, Picture
from design_tools.formats.flattening.abilities import (
    CSS_BLENDS,
    Abilities,
    Clipping,
    has_only_behind_effects,
    holds_dependent,
)
from design_tools.formats.flattening.items import Where
from design_tools.formats.rebuilding.shapes import keeps_angles
from design_tools.layout.placed import walk

SEE_THROUGH: tuple[type[Node], ...] = Color, Pattern, ImageFill  # the parts of a paint that can be


class SvgAbilities(Abilities):
    blends = CSS_BLENDS
    clips_isolate = True

    def says(self, group: Group, where: Where) -> bool:
        if group.distortion or group.fill_opacity < 1 or (group.filters and not says_filters(group, where.matrix)):
            return False
        return not (group.is_reworked and holds_dependent(group, self.blends))

    def lacks(self, group: Group, where: Where) -> tuple[Effect, ...]:
        fill = getattr(group.layer, "fill", None)
        shows_through = isinstance(fill, Color) and fill.alpha < 1
        are_plain = all(isinstance(one, DropShadow) and not (one.spread or one.contour) for one in group.effects)
        return () if are_plain and keeps_angles(where.parent) and not shows_through else group.effects

    def clipping(self, base: Group, where: Where) -> Clipping:
        """A clip path can stand for one mark that is opaque wherever it draws, and whose effects lie behind it."""
        is_solid = not isinstance(base.layer, Container) and len(base.under) == 1 and is_opaque(base.under[0])
        is_plain = base.opacity == 1 and changed(base, effects=()).is_direct
        has_room = base.placed.box.area and (not base.effects or has_only_behind_effects(base))
        return "path" if is_solid and is_plain and has_room else "in place"


def says_filters(group: Group, matrix: Matrix) -> bool:
    """Never a blur of a photo: the sharp original would travel with it."""
    for step in group.filters:
        is_blur = isinstance(step, GaussianBlur) and keeps_angles(matrix)
        if step.strength < 1 or not (is_blur or isinstance(step, FilterGraph)):
            return False
    return not any(step.obscures(group.placed.box) for step in group.filters) or all(
        not isinstance(here.layer, Image) and not hasattr(getattr(here.layer, "fill", None), "picture")
        for here in walk((group.placed,))
    )


def is_opaque(mark: Mark) -> bool:
    paints: tuple[object, ...]
    match mark:
        case Path():
            paints = (mark.fill, mark.stroke) if mark.fill or mark.stroke else ()
        case Glyphs():
            paints = () if any(run.face.is_color for run in mark.block.runs) else (mark.layer.style, mark.layer.spans)
        case Picture():
            paints = ()
        case _:
            assert_never(mark)
    parts = (part for kind in SEE_THROUGH for part in tree.parts(paints, kind))
    return bool(paints) and all(isinstance(part, Color) and part.alpha == 1 for part in parts)
