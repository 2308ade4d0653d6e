"""Positions that follow a sibling or the parent."""

from design_tools.document.arrangement import Anchor
from design_tools.document.geometry import Box, Point
from design_tools.errors import DesignError
from design_tools.layout.placed import Placed


def apply_anchors(siblings: list[Placed], inside: Box) -> tuple[Placed, ...]:
    waiting = {placed.layer.id: placed.layer.anchor for placed in siblings if placed.layer.anchor}
    if not waiting:
        return tuple(siblings)
    by_id = {placed.layer.id: placed for placed in siblings}
    while waiting:
        ready = [key for key, anchor in waiting.items() if anchor.target not in waiting]
        if not ready:
            raise DesignError(f"anchors form a cycle: {', '.join(by_id[key].layer.name for key in waiting)}")
        for key in ready:
            anchor = waiting.pop(key)
            if anchor.target is None or anchor.target in by_id:
                target = by_id[anchor.target].bounds if anchor.target else inside
                by_id[key] = by_id[key].moved(*shift(anchor, by_id[key].bounds, target))
    return tuple(by_id.values())


def shift(anchor: Anchor, own: Box, target: Box) -> Point:
    lined = target.grown(-anchor.gap) if anchor.side == "inside" else target
    x = own.x if anchor.x is None else lined.x + (lined.width - own.width) * anchor.x
    y = own.y if anchor.y is None else lined.y + (lined.height - own.height) * anchor.y
    x = {"left": target.x - anchor.gap - own.width, "right": target.right + anchor.gap}.get(anchor.side, x)
    y = {"above": target.y - anchor.gap - own.height, "below": target.bottom + anchor.gap}.get(anchor.side, y)
    return x - own.x, y - own.y
