"""Highlights, underlines and strikes."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from design_tools.document.geometry import Box
from design_tools.text.block import Decoration, GlyphRun, Line

HIGHLIGHT_ABOVE, HIGHLIGHT_BELOW = 0.8, 0.08  # ems around the baseline, before padding


def extent_of(runs: list[GlyphRun]) -> tuple[float, float, float]:
    left = min(run.box.x for run in runs)
    return left, max(run.box.right for run in runs) - left, max(run.size for run in runs)


def highlights(line: Line) -> Iterator[Decoration]:
    for highlight, runs in groupby(line.runs, key=lambda run: run.style.highlight):
        if highlight:
            x, width, size = extent_of(list(runs))
            box = Box(x, line.baseline - HIGHLIGHT_ABOVE * size, width, (HIGHLIGHT_ABOVE + HIGHLIGHT_BELOW) * size)
            yield Decoration(box.grown(highlight.padding * size), highlight.paint, highlight.radius * size)


def rules(line: Line) -> Iterator[Decoration]:
    """One unbroken rule for each style, whatever faces it fell back to."""
    for style, group in groupby(line.runs, key=lambda run: run.style):
        if (style.underline or style.strikethrough) and (paint := style.fill or (style.stroke and style.stroke.paint)):
            runs = list(group)
            (x, width, size), metrics = extent_of(runs), runs[0].face.metrics
            offsets = [metrics.underline_offset] * style.underline + [-metrics.strike_offset] * style.strikethrough
            for offset in offsets:
                y = line.baseline + (offset - style.baseline_shift) * size
                yield Decoration(Box(x, y, width, max(metrics.rule_thickness, 0.04) * size), paint)


def rules_along(line: Line) -> Iterator[Decoration]:
    """A piece for each cluster of a line that has been bent, which turns with it."""
    for run in line.runs:
        spaced = replace(run, box=run.box._replace(width=run.box.width + run.style.letter_spacing * run.size))
        yield from (replace(rule, matrix=run.matrix) for rule in rules(replace(line, runs=(spaced,))))


def decorations_of(lines: tuple[Line, ...]) -> tuple[Decoration, ...]:
    return tuple(decoration for kind in (highlights, rules) for line in lines for decoration in kind(line))
