"""Which part of a page an edit can have changed."""

from collections.abc import Iterator

from msgspec.structs import replace

from design_tools.document.geometry import Box, Matrix
from design_tools.document.layers import Container, Group
from design_tools.drawing.lowering import lower
from design_tools.layout.placed import Placed
from design_tools.render.extent import SMOOTHING, backdrop_reach, footprint_on


def damage(before: tuple[Placed, ...], after: tuple[Placed, ...], parent: Matrix) -> Iterator[Box]:
    start, end, shorter = 0, 0, min(len(before), len(after))
    while start < shorter and same(before[start], after[start]):
        start += 1
    while end < shorter - start and same(before[-1 - end], after[-1 - end]):
        end += 1
    while end and after[-end].layer.clipped:  # it may have a new base
        end -= 1
    old, new = before[start : len(before) - end], after[start : len(after) - end]
    if any(placed.layer.clipped for placed in old + new):
        # A base is drawn another way once anything is clipped to it.
        start = next((at for at in reversed(range(start)) if not before[at].layer.clipped), 0)
        old, new = before[start : len(before) - end], after[start : len(after) - end]
    elif len(old) == len(new):
        for one, other in zip(old, new, strict=True):
            if same(one, other):
                continue
            if differ_only_inside(one, other):
                yield from damage(one.children, other.children, parent @ one.matrix)
            else:
                yield from (footprint_on(placed, parent) for placed in (one, other))
        return
    yield from (footprint_on(placed, parent) for placed in old + new)


def is_smeared(area: Box, layers: tuple[Placed, ...], parent: Matrix) -> bool:
    """True if a layer that blurs its backdrop can carry pixels into or out of `area`."""
    if not (reach := backdrop_reach(layers)):
        return False
    around = area.grown(reach * parent.scale + 2 * SMOOTHING)
    return any(backdrop_reach((placed,)) and footprint_on(placed, parent).overlap(around).area for placed in layers)


def same(one: Placed, other: Placed) -> bool:
    return one is other or one == other


def differ_only_inside(one: Placed, other: Placed) -> bool:
    old, new = one.layer, other.layer
    if not (isinstance(old, Container) and isinstance(new, Container)):
        return False
    same_place = one.matrix == other.matrix and (isinstance(new, Group) or one.box == other.box)
    is_same = same_place and replace(old, children=()) == replace(new, children=())
    return is_same and lower(one).is_direct and lower(other).is_direct
