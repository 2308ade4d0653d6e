"""The order in which the eye takes things that lie on a page."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

from design_tools.document.geometry import Box, union

GRAZE = 0.15  # of a box's shorter side: boxes that overlap by less still count as apart
AS_WIDE = 0.8  # gaps this near to the widest are cut with it


class Block(Protocol):
    @property
    def box(self) -> Box: ...

    @property
    def is_picture(self) -> bool: ...

    @property
    def is_amount(self) -> bool:
        """A price, a time or a page number, which means nothing without what stands beside it."""


Some = TypeVar("Some", bound=Block)


def in_order(blocks: Sequence[Some], right_to_left: bool) -> list[Some]:
    """Cuts the page along its widest gaps, across or down, and then each part in the same way."""
    if len(blocks) < 2:
        return list(blocks)
    (rows, row_gap), (columns, gutter) = cut(blocks, down=True), cut(blocks, down=False)
    if len(columns) > 1 and (len(rows) < 2 or (gutter > row_gap and are_columns(columns))):
        parts = columns[::-1] if right_to_left else columns
    elif len(rows) > 1:
        parts = rows
    elif len({block.is_picture for block in blocks}) > 1:  # words on a picture come before it
        parts = [[block for block in blocks if block.is_picture == wanted] for wanted in (False, True)]
    else:
        return sorted(blocks, key=lambda block: (block.box.y, -block.box.right if right_to_left else block.box.x))
    return [block for part in parts for block in in_order(part, right_to_left)]


def cut(blocks: Sequence[Some], down: bool) -> tuple[list[list[Some]], float]:
    """The parts between the widest gaps, and the width of the widest."""
    spans = sorted(((*span_of(block.box, down), block) for block in blocks), key=lambda span: span[0])
    gaps, reached = [], spans[0][1]
    for start, end, _ in spans:
        gaps.append(start - reached)
        reached = max(reached, end)
    parts, widest = [list[Some]()], max(gaps)
    for gap, (*_, block) in zip(gaps, spans, strict=True):
        if gap > 0 and gap >= AS_WIDE * widest:
            parts.append([])
        parts[-1].append(block)
    return parts, widest


def span_of(box: Box, down: bool) -> tuple[float, float]:
    slack = min(GRAZE * min(box.width, box.height), 6)
    return (box.y + slack, box.bottom - slack) if down else (box.x + slack, box.right - slack)


def are_columns(parts: list[list[Some]]) -> bool:
    """Not so if one lies wholly above another, or if one is the prices of another's rows."""
    boxes = [union(block.box for block in part) for part in parts]
    is_level = max(box.y for box in boxes) < min(box.bottom for box in boxes)
    return is_level and len({all(block.is_amount for block in part) for part in parts}) == 1
