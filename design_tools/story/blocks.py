"""A story's blocks are the children of its frames. One that crosses frames is cut, and joined again to flow."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from design_tools.content.tables import cells_of, current_rows
from design_tools.document import tree
from design_tools.document.layers import MADE, Frame, Layer, Text, recipe_of
from design_tools.document.memo import memoized
from design_tools.story.frames import Slot
from design_tools.text.columns import Cursor

CONTINUED = "table continued"


class Rest(NamedTuple):
    """What is left of a block. In a table, the cursor counts its children."""

    block: Layer
    start: Cursor = Cursor()
    part: int = 0


@memoized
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
    if not part:  # its recipe speaks for the whole table
        recipe = recipe_of(block) | {"rows": current_rows(own)}
        return replace(own, children=rows, recipe=json.dumps(recipe, ensure_ascii=False))
    header = tuple(repeated(layer, part) for layer in header_of(own))
    return replace(own, children=header + rows, recipe=json.dumps({"kind": CONTINUED, "header": bool(header)}))


def gathered(slots: list[Slot]) -> list[Layer]:
    """Whole blocks and footnotes, in order."""
    layers = [layer for slot in slots for layer in slot.frame.children]
    later = dict[str, list[Layer]]()
    for layer in layers:
        if isinstance(layer, Frame) and MADE in layer.id:
            rows = (row for row in layer.children if MADE not in row.id)
            later.setdefault(layer.id.partition(MADE)[0], []).extend(rows)
    blocks = list[Layer]()
    for layer in [layer for layer in layers if MADE not in layer.id]:
        if isinstance(layer, Text) and layer.flow.story:
            layer = replace(layer, height=None, flow=replace(layer.flow, story=None, order=0))
        elif isinstance(layer, Frame) and layer.id in later:
            layer = replace(layer, children=(*layer.children, *later[layer.id]))
        blocks.append(layer)
    return list(with_newcomers(blocks, {layer.id for layer in layers}))


def without_stale_rows(slots: list[Slot], earlier: list[Slot]) -> list[Slot]:
    """A table that was made again from its recipe is whole, so its later parts go. Its cells keep their spans."""
    was = {layer.id: layer for slot in earlier for layer in slot.frame.children if isinstance(layer, Frame)}
    remade = dict[str, Layer]()
    for table in (layer for slot in slots for layer in slot.frame.children if isinstance(layer, Frame)):
        old = was.get(table.id, table)
        if (
            old is not table
            and is_table(table)
            and table.children
            and not any(r.id in old.keys for r in table.children)
        ):
            parts = tuple(part for key, part in was.items() if key.partition(MADE)[0] == table.id)
            remade[table.id] = formatted_like(table, replace(old, children=parts))

    def current(frame: Frame) -> Frame:
        kept = (one for one in frame.children if one.id in remade or one.id.partition(MADE)[0] not in remade)
        return replace(frame, children=tuple(remade.get(one.id, one) for one in kept))

    return [slot._replace(frame=current(slot.frame)) for slot in slots] if remade else slots


def formatted_like(table: Frame, old: Frame) -> Frame:
    """A cell is known by its words, and by its row's first cell if other cells say the same."""

    def keyed(frame: Frame) -> dict[tuple[str, str], Text]:
        cells = cells_of(frame)
        return {(cells.get((row, 0), cell).text, cell.text): cell for (row, _), cell in cells.items()}

    earlier, counts = keyed(old), Counter(cell.text for cell in cells_of(old).values())
    alone = {cell.text: cell for cell in earlier.values() if counts[cell.text] == 1}
    models = {cell.id: earlier.get(key) or alone.get(cell.text) for key, cell in keyed(table).items()}

    def formatted(cell: Text) -> Text:
        model = models.get(cell.id)
        return replace(cell, spans=model.spans if model else (), style_name="table text")

    return tree.rewrite(table, Text, formatted)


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
