"""What PowerPoint can say."""

from itertools import combinations
from typing import assert_never

from msgspec.structs import replace

from design_tools.document.color import Color
from design_tools.document.effects import DropShadow, Effect
from design_tools.document.geometry import Box, Matrix, union
from design_tools.document.layers import Container
from design_tools.document.paint import Stroke, is_opaque_color
from design_tools.drawing.tree import Glyphs, Group, Mark, Path, Picture
from design_tools.formats.flattening.abilities import (
    Abilities,
    Clipping,
    has_only_behind_effects,
    is_unaltered,
)
from design_tools.formats.flattening.items import Where
from design_tools.formats.pptx.drawing import own_fill
from design_tools.formats.pptx.text import can_be_live
from design_tools.formats.rebuilding.shapes import is_upright, keeps_angles
from design_tools.layout.placed import Placed, walk
from design_tools.render.coats import grown_box
from design_tools.render.extent import ink_box
from design_tools.render.images import shown_box
from design_tools.render.surface import skia_rect

MOST_COMPARED = 60


class PptxAbilities(Abilities):
    paints_groups = styles_groups = False

    def __init__(self, device: Matrix) -> None:
        self.device = device

    def says(self, group: Group, where: Where) -> bool:
        if not is_unaltered(group):
            return False
        if isinstance(group.layer, Container):  # a group has no opacity, and its parts' would show through each other
            return where.opacity == 1 or not overlaps_inside(group)
        return len(group.under) == 1 and not group.over and self.says_mark(group.under[0], group, where)

    def says_mark(self, mark: Mark, group: Group, where: Where) -> bool:
        matrix, box = where.matrix, mark.placed.box
        match mark:
            case Path() if needs_new_outline(mark.placed, where):
                return isinstance(mark.fill, Color) and not (mark.stroke or has_own_shadow(group, where))
            case Path(stroke=stroke):
                if not stroke:
                    return True
                is_plain = not (stroke.behind_fill or (mark.fill and where.opacity < 1))
                return is_plain and own_fill(stroke.paint, box) is not None and bool(centred(mark.placed, stroke))
            case Glyphs(block=block):
                if not (keeps_angles(matrix) and can_be_live(block, box, self.device @ matrix)):
                    return False
                middles = (run.box._replace(y=run.box.y + 0.3 * run.size, height=run.size / 2) for run in block.runs)
                return not (block.runs and is_cut(matrix.box(union(middles)), where))
            case Picture(layer=layer):
                is_square = (keeps_angles(matrix) or is_upright(matrix)) and matrix.a * matrix.d >= matrix.b * matrix.c
                shows = shown_box(layer, box).overlap(matrix.inverse().box(where.view)).area > 0
                is_plain = layer.smooth and not any(layer.radius)
                return is_square and shows and is_plain and not is_cut(matrix.box(box), where)
            case _:
                assert_never(mark)

    def lacks(self, group: Group, where: Where) -> tuple[Effect, ...]:
        return () if has_own_shadow(group, where) else group.effects

    def clipping(self, base: Group, where: Where) -> Clipping:
        """Live text would peep out from under what is clipped to it, once it was set otherwise."""
        return "merged" if any(here.placed.text for here in walk((base.placed,))) else "in place"


def overlaps_inside(group: Group) -> bool:
    boxes = [mark.placed.box for mark in group.under + group.over]
    boxes += [child.bounds for child in group.placed.children if child.layer.visible]
    return len(boxes) > MOST_COMPARED or any(one.overlap(other).area for one, other in combinations(boxes, 2))


def has_own_shadow(group: Group, where: Where) -> bool:
    if len(group.effects) != 1 or not has_only_behind_effects(group) or where.opacity < 1:
        return False
    placed, shadow, fill = group.placed, group.effects[0], getattr(group.layer, "fill", None)
    if not isinstance(shadow, DropShadow) or shadow.spread or shadow.contour or shadow.blend != "normal":
        return False
    if isinstance(group.layer, Container):  # its fill casts it
        is_inside = group.clip or all(placed.box.contains(child.bounds) for child in placed.children)
        return is_inside and is_opaque_color(fill)
    return not isinstance(fill, Color) or fill.alpha == 1


def is_cut(area: Box, where: Where) -> bool:
    """Whether a frame hides any of this part of the page."""
    return not all(
        clip.path.conservativelyContainsRect(skia_rect(clip.matrix.inverse().box(area.grown(-0.05))))
        for clip in where.clips
    )


def needs_new_outline(shape: Placed, where: Where) -> bool:
    """PowerPoint neither skews a shape nor clips it."""
    if not keeps_angles(where.matrix):
        return True
    return bool(where.clips) and is_cut(
        ink_box(replace(shape, layer=replace(shape.layer, effects=())), where.matrix).grown(-1), where
    )


def centred(shape: Placed, stroke: Stroke) -> Placed | None:
    """The shape along the middle of this stroke, which is where PowerPoint's lines lie. None if there is none."""
    if stroke.align == "center":
        return shape
    grown = grown_box(shape, stroke.width / 2 * (1 if stroke.align == "outside" else -1))
    return grown if not grown or any(getattr(shape.layer, "radius", ())) else replace(grown, layer=shape.layer)
