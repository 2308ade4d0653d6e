"""Text that does not run straight across: vertical lines, and lines along a path. Both are set straight first."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby

import skia

from design_tools.document.geometry import Box, Matrix, rotation, translation, union
from design_tools.text.block import GlyphRun, Line, TextBlock

FINENESS = 32  # how closely a curve is followed when it is measured


def turned_upright(block: TextBlock, width: float) -> TextBlock:
    """Lines become columns that follow each other from the right of a box this wide."""
    turn = Matrix(0, 1, -1, 0, width, 0)

    def turned(run: GlyphRun) -> GlyphRun:
        if not run.upright:
            return replace(run, matrix=turn)
        positions = tuple((-down, along) for along, down in run.positions)
        return replace(run, positions=positions, box=turn.box(run.box).moved(-width, 0), matrix=translation(width, 0))

    lines = (
        replace(line, runs=tuple(map(turned, line.runs)), box=turn.box(line.box), baseline=line.box.x + block.size)
        for line in block.lines
    )
    decorations = tuple(replace(decoration, box=turn.box(decoration.box)) for decoration in block.decorations)
    return replace(block, lines=tuple(lines), width=block.height, height=block.width, decorations=decorations)


def single_clusters(run: GlyphRun) -> Iterator[GlyphRun]:
    starts = sorted(set(run.clusters))
    ends = dict(zip(starts, [*starts[1:], len(run.text)], strict=True))
    groups = [(at, list(group)) for at, group in groupby(range(len(run.glyphs)), key=run.clusters.__getitem__)]
    edges = [min(run.positions[index][0] for index in indexes) for _, indexes in groups]
    for (at, indexes), left, right in zip(groups, edges, [*edges[1:], run.box.right], strict=True):
        glyphs = slice(indexes[0], indexes[-1] + 1)
        spacing = run.style.letter_spacing * run.size * (right != run.box.right)
        yield replace(
            run,
            text=run.text[at : ends[at]],
            glyphs=run.glyphs[glyphs],
            positions=run.positions[glyphs],
            clusters=(0,) * len(indexes),
            box=Box(left, run.box.y, max(0, right - left - spacing), run.box.height),
        )


def rulers_of(path: skia.Path) -> list[skia.PathMeasure]:
    """One for each subpath."""
    rulers: list[skia.PathMeasure] = []
    walker = skia.PathMeasure(path, False, FINENESS)
    while length := walker.getLength():
        walker.getSegment(0, length, part := skia.Path(), True)
        rulers.append(skia.PathMeasure(part, False, FINENESS))
        walker.nextContour()
    return rulers


def on_endless(ruler: skia.PathMeasure, distance: float) -> Matrix:
    """The place and direction this far along. A closed path goes round again, and an open one goes straight on."""
    length = ruler.getLength()
    on_path = distance % length if ruler.isClosed() else min(max(distance, 0), length)
    (x, y), (dx, dy) = ruler.getPosTan(on_path)
    beyond = 0 if ruler.isClosed() else distance - on_path
    return translation(x, y) @ rotation(math.degrees(math.atan2(dy, dx))) @ translation(beyond, 0)


def on_subpaths(rulers: list[skia.PathMeasure], distance: float) -> Matrix | None:
    """None past either end."""
    for ruler in rulers:
        if 0 <= distance <= ruler.getLength():
            return on_endless(ruler, distance)
        distance -= ruler.getLength()
    return None


def bent(line: Line, place_at: Callable[[float], Matrix | None], start: float, level: float) -> Line:
    """Each cluster meets the path at its middle, at the height `level`."""
    runs = []
    for run in (cluster for whole in line.runs for cluster in single_clusters(whole)):
        middle = run.box.center[0]
        if frame := place_at(start + middle - line.box.x):
            runs.append(replace(run, matrix=frame @ translation(-middle, -level)))
    box = union(run.matrix.box(run.box) for run in runs)
    return replace(line, runs=tuple(runs), box=box, baseline=box.bottom)
