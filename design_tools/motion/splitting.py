"""Set text in parts that can move by themselves. Glyphs keep their shapes and places, so the parts add up exactly."""

import dataclasses
import math
from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from design_tools.document.geometry import IDENTITY, Box, union
from design_tools.document.layers import Text
from design_tools.document.memo import memoized
from design_tools.document.motion import Animation, Unit
from design_tools.layout.placed import Placed
from design_tools.text.block import Decoration, GlyphRun, Line, TextBlock

STAGGERS: dict[Unit, float] = {"line": 0.14, "word": 0.08, "letter": 0.035}  # seconds, coarsest first
LONGEST_STAGGER = 1.5  # seconds from the first part to the last, unless a stagger is given
MOST_PARTS = 600  # a longer text moves in larger parts


def clusters_of(run: GlyphRun) -> Iterator[GlyphRun]:
    """In reading order. A letter keeps its marks, and a ligature stays whole."""
    starts = sorted(set(run.clusters))
    ends, found = dict(zip(starts, [*starts[1:], len(run.text)], strict=False)), list[GlyphRun]()
    for start, members in groupby(range(len(run.glyphs)), run.clusters.__getitem__):
        first, *others = members
        last = first + len(others) + 1
        left = min(x for x, _ in run.positions[first:last])
        right = run.positions[last][0] if last < len(run.glyphs) else run.box.right
        box = run.box if run.upright else run.box._replace(x=left, width=max(0, right - left))
        glyphs, positions, text = run.glyphs[first:last], run.positions[first:last], run.text[start : ends[start]]
        found.append(
            dataclasses.replace(
                run, glyphs=glyphs, positions=positions, clusters=(0,) * len(glyphs), text=text, box=box
            )
        )
    return reversed(found) if run.right_to_left else iter(found)


def parts_of(line: Line, unit: Unit) -> list[tuple[GlyphRun, ...]]:
    if unit == "line":
        return [line.runs] if line.runs else []
    backwards = 2 * sum(len(run.text) for run in line.runs if run.right_to_left) > len(line.text)
    letters = [letter for run in line.runs[:: -1 if backwards else 1] for letter in clusters_of(run)]
    words = [tuple(word) for is_gap, word in groupby(letters, lambda letter: letter.text.isspace()) if not is_gap]
    return words if unit == "word" else [(letter,) for word in words for letter in word]


def letters_box(runs: list[GlyphRun] | tuple[GlyphRun, ...]) -> Box:
    return union(run.matrix.box(run.box) for run in runs)


def part_of_line(placed: Placed, block: TextBlock, line: Line, runs: tuple[GlyphRun, ...]) -> Placed:
    """It has the whole text's box, which a gradient spans."""
    only = dataclasses.replace(line, runs=runs, text="".join(run.text for run in runs))
    return Placed(
        Text(text=only.text), placed.box, IDENTITY, text=dataclasses.replace(block, lines=(only,), decorations=())
    )


def shared_out(decorations: tuple[Decoration, ...], parts: list[Placed]) -> Iterator[Placed]:
    """An underline or a highlight arrives with the first part that it touches, and lies behind them all."""
    centres = [letters_box(part.text.runs).center for part in parts if part.text]
    for decoration in decorations:
        start = decoration.box.x, decoration.box.center[1]
        part = parts[min(range(len(centres)), key=lambda at: math.dist(centres[at], start))]
        if part.text:
            yield replace(part, text=dataclasses.replace(part.text, lines=(), decorations=(decoration,)))


def split(placed: Placed, block: TextBlock, animations: list[Animation]) -> tuple[Placed, ...]:
    """The parts, each with its turn at the animations. The finest unit that is asked for serves them all."""
    units = list(STAGGERS)
    parts = list[Placed]()
    for unit in units[max(units.index(one.by or "line") for one in animations) :: -1]:
        parts = [part_of_line(placed, block, line, runs) for line in block.lines for runs in parts_of(line, unit)]
        if len(parts) <= MOST_PARTS:
            break
    usual = min(STAGGERS[unit], LONGEST_STAGGER / max(1, len(parts) - 1))
    for turn, part in enumerate(parts):
        motion = (
            replace(one, by=None, start=one.start + turn * (usual if one.stagger is None else one.stagger))
            for one in animations
        )
        parts[turn] = replace(part, layer=replace(part.layer, motion=tuple(motion)))
    return (*shared_out(block.decorations, parts), *parts) if parts else ()


def in_parts(placed: Placed, inherited: tuple[Animation, ...] = ()) -> Placed:
    """Each text that moves by line, word or letter becomes the parent of its parts. A group passes that on."""
    if not (inherited or moves(placed)):
        return placed
    by_part = (*inherited, *(one for one in placed.layer.motion if one.by))
    layer = replace(placed.layer, motion=tuple(one for one in placed.layer.motion if not one.by))
    if placed.text and by_part:
        return Placed(layer, placed.box, placed.matrix, split(placed, placed.text, list(by_part)))
    if not placed.children:
        layer = replace(layer, motion=layer.motion + tuple(replace(one, by=None) for one in by_part))
    return replace(placed, layer=layer, children=tuple(in_parts(child, by_part) for child in placed.children))


@memoized
def moves(placed: Placed) -> bool:
    """It, or anything in it."""
    return placed.layer.visible and (bool(placed.layer.motion) or any(map(moves, placed.children)))
