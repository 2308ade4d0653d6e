"""Positions that follow another layer or the parent."""

from design_tools.document.arrangement import Anchor
from design_tools.document.geometry import Box, Point
from design_tools.errors import DesignError
from design_tools.layout.placed import Placed, walk
from design_tools.layout.stack import Placer


def apply_anchors(siblings: list[Placed], inside: Box, whole: Box, place: Placer) -> tuple[Placed, ...]:
    """`inside` is the parent within its margins or padding. A layer that bleeds keeps to the `whole` instead."""
    waiting = {index: placed.layer.anchor for index, placed in enumerate(siblings) if placed.layer.anchor}
    targets = {anchor.target for anchor in waiting.values() if anchor.target}
    holder = {
        target: index
        for index, placed in enumerate(siblings if targets else ())
        if placed.children or placed.layer.id in targets
        for target in ([placed.layer.id] if placed.layer.id in targets else []) + [*targets & placed.layer.keys]
    }

    def settle(placed: Placed, anchor: Anchor) -> Placed:
        room = whole if placed.layer.bleeds else inside
        if anchor.target is None:
            target = room
        elif anchor.target in holder:
            inner = walk((siblings[holder[anchor.target]],), hidden=True)
            target = next(here.bounds for here in inner if here.layer.id == anchor.target)
        else:
            return placed
        if "fill" in (placed.layer.width, placed.layer.height):
            placed = place(placed.layer, *filled(placed, anchor, target, room))
        return placed.moved(*shift(anchor, placed.bounds, target))

    for first in list(waiting):
        chain: dict[int, None] = {}
        index = first
        while index in waiting:
            if index in chain:
                names = [siblings[link].layer.name for link in chain][list(chain).index(index) :]
                raise DesignError(f"anchors form a cycle: {' -> '.join(names[:8])}; release one with anchor_layer")
            chain[index] = None
            index = holder.get(waiting[index].target or "", -1)
        for index in reversed(chain):
            siblings[index] = settle(siblings[index], waiting.pop(index))
    return tuple(siblings)


def filled(placed: Placed, anchor: Anchor, target: Box, room: Box) -> list[float | None]:
    """The width and height that "fill" means at this anchor: the target if on it, or else up to the margins."""
    sizes: list[float | None] = []
    for axis, (before, after) in enumerate((("left", "right"), ("above", "below"))):
        start, end = target[axis], target[axis] + target[axis + 2]
        low, high = room[axis], room[axis] + room[axis + 2]
        share = (anchor.x, anchor.y)[axis]
        if (placed.layer.width, placed.layer.height)[axis] != "fill" or not anchor.holds[axis] or high <= low:
            sizes.append(None)
            continue
        if anchor.side == "inside":
            size = end - start - 2 * anchor.gap
        elif anchor.side in (before, after):
            size = (start - low if anchor.side == before else high - end) - anchor.gap
        elif share in (0, 1):
            size = end - low if share else high - start
        else:
            size = min(start + end - 2 * low, 2 * high - start - end)
        sizes.append(max(0, size))
    return sizes


def shift(anchor: Anchor, own: Box, target: Box) -> Point:
    lined = target.grown(-anchor.gap) if anchor.side == "inside" else target
    x = own.x if anchor.x is None else lined.x + (lined.width - own.width) * anchor.x
    y = own.y if anchor.y is None else lined.y + (lined.height - own.height) * anchor.y
    x = {"left": target.x - anchor.gap - own.width, "right": target.right + anchor.gap}.get(anchor.side, x)
    y = {"above": target.y - anchor.gap - own.height, "below": target.bottom + anchor.gap}.get(anchor.side, y)
    return x - own.x + anchor.dx, y - own.y + anchor.dy
