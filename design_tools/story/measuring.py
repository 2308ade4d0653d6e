"""How deep a block is, and where it may be cut."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from msgspec.structs import replace

from design_tools.document.layers import Container, Frame, Image, Layer, Text
from design_tools.document.memo import Memo, memoized
from design_tools.document.scaling import scaled
from design_tools.document.type_styles import TextStyle
from design_tools.layout.place import Scope, place
from design_tools.story.blocks import Rest, header_of, is_table
from design_tools.text.columns import Column, Cursor, Surroundings, may_part
from design_tools.text.story import story_of

FEWEST_ROWS = 2  # of a table, on either side of a break
TALLEST_FIGURE = 0.85  # of its frame, which leaves room for a caption
SLICES = Memo[dict[object, list["Slice"]]]()
KEPT_MEASURES = 4


class Slice(NamedTuple):
    """A line, a row, or all of a figure."""

    bottom: float
    notes: tuple[str, ...] = ()  # the ids of the footnotes that it calls
    following: Cursor | None = None  # None at the block's end
    may_end: bool = True


@memoized
def fields_in(layer: Layer) -> tuple[TextStyle, ...]:
    if isinstance(layer, Text):
        return tuple(span.style for span in layer.spans if span.style.field)
    return tuple(chain.from_iterable(map(fields_in, layer.children))) if isinstance(layer, Container) else ()


def notes_called(styles: Iterable[TextStyle]) -> tuple[str, ...]:
    return tuple(style.link[1:] for style in styles if style.field == "note")


def fitted(block: Layer, width: float, height: float, scope: Scope) -> Layer:
    """Text and tables take their frame's width. Anything else shrinks if it must."""
    if isinstance(block, Text) or is_table(block):
        return block if block.width == "fill" and block.height is None else replace(block, width="fill", height=None)
    box = place(block, width, None, scope).bounds
    zoom = min(width / (box.width or 1), height * TALLEST_FIGURE / (box.height or 1))
    if zoom > 0.999:
        return block
    if isinstance(block, Image):
        return replace(block, x=0, width=box.width * zoom, height=box.height * zoom)
    return replace(scaled(block, zoom), x=0)


def slices_of(rest: Rest, width: float, height: float, scope: Scope) -> list[Slice]:
    """As far as the first that passes `height`."""
    block, key = rest.block, (rest.start, width, height, scope)
    kept = SLICES.get(block) or SLICES.keep(block, {})
    if (slices := kept.get(key)) is None:
        if len(kept) >= KEPT_MEASURES:
            kept.clear()
        if not block.visible:
            each: Iterable[Slice] = [Slice(0)]
        elif isinstance(block, Text):
            each = lines(block, rest.start, width, scope)
        elif isinstance(block, Frame) and is_table(block):
            each = rows(block, rest.start.paragraph, width, scope)
        else:
            each = [Slice(place(block, width, None, scope).bounds.height, notes_called(fields_in(block)))]
        slices = []
        for one in each:
            slices.append(one)
            if one.bottom > height:
                break
        slices = kept[key] = slices or [Slice(0)]
    return slices


def moved_to(block: Layer, y: float) -> Layer:
    """It keeps its measures."""
    SLICES.keep(moved := replace(block, y=y), SLICES.get(block) or {})
    return moved


def lines(text: Text, start: Cursor, width: float, scope: Scope) -> Iterator[Slice]:
    each = Column(0, width, Surroundings()).rows(story_of(text, scope.fonts), start, math.inf)
    has_fields = bool(fields_in(text))
    for count, (row, after) in enumerate(pairwise(chain(each, [None]))):
        assert row
        pieces = row.entry.body.between(row.cursor.offset, row.end.end) if has_fields else ()
        notes = notes_called(style for _, style in pieces)
        if after:  # not even a list leaves one line behind
            yield Slice(row.bottom, notes, row.following, count > 0 and may_part(row, after))
        else:
            yield Slice(row.bottom, notes)


def rows(table: Frame, start: int, width: float, scope: Scope) -> Iterator[Slice]:
    def depth(layers: Iterable[Layer]) -> float:
        return sum(place(layer, width, None, scope).box.height for layer in layers if layer.visible)

    header, children = header_of(table), table.children
    first = max(start, len(header))
    starts = [at for at in range(first, len(children)) if at == first or isinstance(children[at], Frame)]
    bottom = depth(header)
    for count, (at, end) in enumerate(pairwise([*starts, len(children)]), 1):
        bottom += depth(children[at:end])
        notes = notes_called(
            chain.from_iterable(map(fields_in, children[0 if at == first and not start else at : end]))
        )
        if end == len(children):
            yield Slice(bottom, notes)
        else:
            yield Slice(bottom, notes, Cursor(end), FEWEST_ROWS <= count <= len(starts) - FEWEST_ROWS)
