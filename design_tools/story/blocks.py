"""A story's blocks are the children of its frames. One that crosses frames is cut, and joined again to flow."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from design_tools.content.tables import current_rows
from design_tools.document.layers import Frame, Layer, Text
from design_tools.document.memo import memoized
from design_tools.story.frames import Slot
from design_tools.text.columns import Cursor

MADE = "~"  # in the id of what each flow makes afresh: later parts, repeated headers, rules and panels
CONTINUED = "table continued"


class Rest(NamedTuple):
    """What is left of a block. In a table, the cursor counts its children."""

    block: Layer
    start: Cursor = Cursor()
    part: int = 0


@memoized
def recipe_of(layer: Layer) -> dict[str, object]:
    return json.loads(layer.recipe) if isinstance(layer, Frame) and layer.recipe else {}


def is_table(layer: Layer) -> bool:
    return recipe_of(layer).get("kind") == "table"


def heading_level(layer: Layer) -> int:
    kind, _, level = (layer.style_name or "").partition(" ")
    return int(level) if kind == "heading" and level.isdecimal() and isinstance(layer, Text) else 0


def header_of(table: Frame) -> tuple[Layer, ...]:
    """The header row, with the rule under it."""
    rows = (at for at, child in enumerate(table.children) if isinstance(child, Frame) and at)
    return table.children[: next(rows, 0)] if recipe_of(table)["header"] else ()


def repeated(layer: Layer, part: int) -> Layer:
    layer = replace(layer, id=f"{layer.id}{MADE}{part}", name=f"{layer.name} again")
    if isinstance(layer, Frame):
        return replace(layer, children=tuple(repeated(child, part) for child in layer.children))
    return layer


def part_of(rest: Rest, end: Cursor | None, height: float) -> Layer:
    """The layer that shows a block from where it had got to, as far as `end` or else to its end."""
    block, start, part = rest
    if not part and end is None:
        return block
    own = replace(block, id=f"{block.id}{MADE}{part}", name=f"{block.name} part {part + 1}") if part else block
    if isinstance(own, Text):
        own = replace(own, text="", spans=()) if part else own
        return replace(own, height=height if end else None, flow=replace(own.flow, story=block.id, order=part))
    assert isinstance(own, Frame)
    rows = own.children[start.paragraph : end.paragraph if end else None]
    if not part:
        return replace(own, children=rows)
    header = tuple(repeated(layer, part) for layer in header_of(own))
    recipe = json.dumps({"kind": CONTINUED, "of": block.id, "header": bool(header)})
    return replace(own, children=header + rows, recipe=recipe)


def whole_table(first: Frame, later: list[Layer]) -> Frame:
    recipe = json.loads(first.recipe)
    if sum(isinstance(child, Frame) for child in first.children) >= len(recipe["rows"]):
        return first  # it has just been made again from its recipe
    table = replace(first, children=(*first.children, *(row for row in later if MADE not in row.id)))
    return replace(table, recipe=json.dumps(recipe | {"rows": current_rows(table)}, ensure_ascii=False))


def gathered(slots: list[Slot]) -> list[Layer]:
    """Whole blocks and footnotes, in order."""
    layers = [layer for slot in slots for layer in slot.frame.children]
    later = dict[object, list[Layer]]()
    for layer in layers:
        if isinstance(layer, Frame) and recipe_of(layer).get("kind") == CONTINUED:
            later.setdefault(recipe_of(layer)["of"], []).extend(layer.children)
    ids, blocks = {layer.id for layer in layers}, list[Layer]()
    for layer in layers:
        if MADE in layer.id or (later and recipe_of(layer).get("kind") == CONTINUED):
            continue
        if isinstance(layer, Text) and layer.flow.story:
            if layer.flow.story != layer.id:
                continue
            layer = replace(layer, height=None, flow=replace(layer.flow, story=None, order=0))
        blocks.append(whole_table(layer, later[layer.id]) if isinstance(layer, Frame) and layer.id in later else layer)
    return list(with_newcomers(blocks, ids))


def with_newcomers(blocks: list[Layer], ids: set[str]) -> Iterator[Layer]:
    """A layer that was put `below` a block comes after it in the story."""
    waiting = dict[str, list[Layer]]()
    for block in blocks:
        if block.anchor:
            target = block.anchor.target or ""
            waiting.setdefault(target.partition(MADE)[0] if target in ids else "", []).append(block)

    def followed(block: Layer) -> Iterator[Layer]:
        yield replace(block, anchor=None, x=0) if block.anchor else block
        for newcomer in waiting.pop(block.id, ()):
            yield from followed(newcomer)

    for block in blocks:
        if not block.anchor:
            yield from followed(block) if waiting else (block,)
    while waiting:
        for stray in waiting.pop(next(iter(waiting))):
            yield from followed(stray)
