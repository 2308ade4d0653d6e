"""Changing a text layer's copy and styles while its spans stay on their words."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Any, TypeVar

from msgspec.structs import replace

from design_tools.document.layers import Text
from design_tools.document.type_styles import ParagraphStyle, Span, TextStyle, with_cut_held
from design_tools.limits import MAX_TEXT, within

Piece = tuple[str, TextStyle]
Range = tuple[int, int]
Replacement = tuple[int, int, str]
Style = TypeVar("Style", TextStyle, ParagraphStyle)
WORD, DIGITS = re.compile(r"\w[\w\u0300-\u036f\u0591-\u0e7f]*|\W"), re.compile(r"\d+")
MOST_COMPARED = 600  # comparing is quadratic


def from_pieces(layer: Text, pieces: Iterable[Piece]) -> Text:
    """The layer with this copy in these styles."""
    spans, parts, at = list[Span](), list[str](), 0
    for text, style in pieces:
        if text and style != layer.style:
            joins = spans and spans[-1].end == at and spans[-1].style == style
            spans.append(Span(spans.pop().start if joins else at, at + len(text), style))
        parts.append(text)
        at += len(text)
    within(at, MAX_TEXT, "characters")
    return replace(layer, text="".join(parts), spans=tuple(spans))


def slicer(layer: Text) -> Callable[[int, int], list[Piece]]:
    """A function that gives the styled pieces of any range of the copy."""
    runs = list(layer.runs())
    ends = [run.end for run in runs]

    def pieces(start: int, end: int) -> list[Piece]:
        touched = runs[bisect_right(ends, start) : bisect_right(ends, end - 1) + 1] if start < end else []
        return [(layer.text[max(start, run.start) : min(end, run.end)], run.style) for run in touched]

    return pieces


def replace_ranges(layer: Text, replacements: Iterable[Replacement]) -> Text:
    """Ranges must not overlap. New words take the style that most of the old ones had."""
    between, pieces, at = slicer(layer), list[Piece](), 0
    for start, end, new in sorted(replacements, key=lambda edit: edit[:2]):
        opens_paragraph = start < len(layer.text) and layer.text[start - 1 : start] in ("", "\n")
        neighbour = between(start, start + 1) if opens_paragraph else between(max(0, start - 1), start)
        shares = Counter({layer.style: 0})  # first, so that it wins a tie
        for text, style in between(start, end) or neighbour:
            shares[style] += len(text)
        pieces += [*between(at, start), (new, max(shares, key=shares.__getitem__))]
        at = end
    return from_pieces(layer, pieces + between(at, len(layer.text)))


def with_copy(layer: Text, text: str) -> Text:
    """The layer with new copy. Formatting stays on the words that remain, and on those that replace formatted ones."""
    if not layer.spans:
        return replace(layer, text=text)
    old, new = (re.findall(r"[^\n]+|\n", copy) for copy in (layer.text, text))
    edits = list[Replacement]()
    for start, end, lines in differences(old, new, 0):
        before, after = layer.text[start:end].split("\n"), lines.split("\n")
        if len(before) != len(after):
            before, after = ["\n".join(before)], [lines]
        for was, now in zip(before, after, strict=True):
            edits += differences(WORD.findall(was), WORD.findall(now), start)
            start += len(was) + 1
    return replace_ranges(layer, edits)


def differences(old: list[str], new: list[str], offset: int) -> Iterator[Replacement]:
    """A part takes the place of one that differs only in case or digits, or that stood at the same position."""
    starts = list(accumulate(map(len, old), initial=offset))
    was, now = ([DIGITS.sub("0", part.casefold()) for part in parts] for parts in (old, new))
    matcher = SequenceMatcher(str.isspace, was, now, autojunk=len(new) > MOST_COMPARED)
    for _, first, last, new_first, new_last in matcher.get_opcodes():
        if last - first == new_last - new_first:
            pairs = enumerate(new[new_first:new_last], first)
            yield from ((starts[at], starts[at + 1], part) for at, part in pairs if part != old[at])
        else:
            yield starts[first], starts[last], "".join(new[new_first:new_last])


def restyle_ranges(layer: Text, ranges: Iterable[Range], change: Callable[[TextStyle], TextStyle]) -> Text:
    between, pieces, at = slicer(layer), list[Piece](), 0
    for start, end in sorted(ranges):
        pieces += between(at, start) + [(text, change(style)) for text, style in between(max(at, start), end)]
        at = max(at, end)
    return from_pieces(layer, pieces + between(at, len(layer.text)))


def restyle_all(layer: Text, change: Callable[[TextStyle], TextStyle]) -> Text:
    pieces = ((layer.text[start:end], change(style)) for start, end, style in layer.runs())
    return from_pieces(replace(layer, style=change(layer.style)), pieces)


def restyled(layer: Text, **fields: Any) -> Text:
    """Sets fields of the base style. As in CSS, a span keeps what it had set differently; its size keeps its ratio."""
    shown = [style for start, end, style in layer.runs() if layer.text[start:end].strip()]
    unused = {key for key in fields if all(getattr(style, key) != getattr(layer.style, key) for style in shown)}

    def change(style: TextStyle) -> TextStyle:
        changed = replace(inheriting(style, layer.style, fields), **{key: fields[key] for key in unused})
        if "size" in fields and "size" not in unused and style.size != layer.style.size:
            return replace(changed, size=style.size * fields["size"] / layer.style.size)
        return changed

    return restyle_all(layer, change)


def inheriting(style: Style, base: Style, fields: dict[str, Any]) -> Style:
    return replace(style, **{key: new for key, new in fields.items() if getattr(style, key) == getattr(base, key)})


def paragraph_ranges(text: str) -> list[Range]:
    """Each with its line feed."""
    starts = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))
    return list(zip(starts, [*starts[1:-1], len(text)], strict=False))


def restyle_paragraphs(layer: Text, ranges: Iterable[Range] | None, **fields: Any) -> Text:
    """Sets paragraph fields on whole paragraphs, or on the layer and the paragraphs that have not set their own."""
    base = layer.paragraph
    if ranges is not None:
        return restyle_ranges(layer, ranges, lambda s: replace(s, paragraph=replace(s.paragraph or base, **fields)))
    layer = replace(layer, paragraph=replace(base, **fields))
    return restyle_all(layer, lambda s: replace(s, paragraph=s.paragraph and inheriting(s.paragraph, base, fields)))


def map_paragraphs(layer: Text, change: Callable[[ParagraphStyle], ParagraphStyle]) -> Text:
    layer = replace(layer, paragraph=change(layer.paragraph))
    return restyle_all(layer, lambda style: replace(style, paragraph=style.paragraph and change(style.paragraph)))


def scaled_type(layer: Text, factor: float) -> Text:
    """Scales sizes, strokes, paragraph spacing and indents, but nothing that belongs to the box."""

    def character(style: TextStyle) -> TextStyle:
        stroke = style.stroke and replace(
            style.stroke, width=style.stroke.width * factor, dash=tuple(dash * factor for dash in style.stroke.dash)
        )
        return replace(style, size=round(style.size * factor, 9), stroke=stroke)

    def paragraph(style: ParagraphStyle) -> ParagraphStyle:
        lengths = ("space_before", "space_after", "indent", "inset")
        return replace(style, **{key: getattr(style, key) * factor for key in lengths})

    return map_paragraphs(restyle_all(layer, character), paragraph)


def scaled_text(layer: Text, factor: float) -> Text:
    """Scales every length of a text layer but its own x, y, width and height."""

    def tabs(style: ParagraphStyle) -> ParagraphStyle:
        stops = (
            replace(stop, at=stop.at * factor) if isinstance(stop.at, int | float) else stop for stop in style.tabs
        )
        return replace(style, tabs=tuple(stops))

    layer = restyle_all(layer, lambda style: with_cut_held(style, factor))
    grid = layer.flow.grid and (layer.flow.grid[0] * factor, layer.flow.grid[1] * factor)
    wraps = tuple(replace(wrap, gap=wrap.gap * factor) for wrap in layer.flow.wraps)
    return replace(
        map_paragraphs(scaled_type(layer, factor), tabs),
        min_size=layer.min_size and layer.min_size * factor,
        flow=replace(layer.flow, gutter=layer.flow.gutter * factor, wraps=wraps, grid=grid),
    )
