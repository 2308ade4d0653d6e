"""Positioning one line's glyphs."""

import math
from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import NamedTuple

from design_tools.document.geometry import Box
from design_tools.text.block import GlyphRun, Line
from design_tools.text.caches import kept_by_length
from design_tools.text.columns import Cursor, Row
from design_tools.text.fonts import face_for
from design_tools.text.items import Item
from design_tools.text.languages import JOINED
from design_tools.text.paragraph import LINE_SEPARATOR, Paragraph
from design_tools.text.shaping import Shaped, shape_item
from design_tools.text.story import beside
from design_tools.text.tabs import Cell, cells_of

WORD_SPACES = " \u00a0"
UNSPACED = ("Hani", "Thai", "Laoo", "Khmr", "Mymr")
LOOSE_SPACE, MOST_TRACKING = 0.2, 0.025  # ems that justifying adds to a space, and then to a letter
LEADER_PITCH, LEADER_CLEARANCE, MOST_LEADERS = 0.3, 0.2, 2000  # the first two in ems


class Stretch(NamedTuple):
    item: Item
    text: str
    shaped: Shaped


def stretches_of(paragraph: Paragraph, start: int, end: int, hyphen: bool = False) -> list[Stretch]:
    """In the order that they are seen, left to right."""
    stretches, end = [], paragraph.trimmed(start, end)
    for item in paragraph.items_in(start, end):
        first, last = max(start, item.start), min(end, item.end)
        suffix = "-" if hyphen and last == end else ""
        shaped = shape_item(paragraph.text, item, paragraph.language, first, last, suffix)
        stretches.append(Stretch(item, paragraph.text[first:last] + suffix, shaped))
    for level in range(max((stretch.item.level for stretch in stretches), default=0), 0, -1):
        groups = groupby(stretches, key=lambda stretch: stretch.item.level >= level)
        stretches = [stretch for deep, group in groups for stretch in list(group)[:: -1 if deep else 1]]
    return stretches


def width_of(stretches: list[Stretch]) -> float:
    return sum(sum(stretch.shaped.advances) for stretch in stretches) - (
        stretches[-1].shaped.spacing if stretches else 0
    )


def cluster_ends(stretch: Stretch) -> list[bool]:
    clusters = stretch.shaped.clusters
    return [at != following for at, following in zip(clusters, [*clusters[1:], -1], strict=True)]


def word_gaps(stretch: Stretch) -> list[bool]:
    if stretch.item.script in UNSPACED:
        return cluster_ends(stretch)
    return [stretch.text[at] in WORD_SPACES for at in stretch.shaped.clusters]


def letter_gaps(stretch: Stretch) -> list[bool]:
    return [False] * len(stretch.shaped.glyphs) if stretch.item.script in JOINED else cluster_ends(stretch)


def widened(stretches: list[Stretch], gaps: list[list[bool]], slack: float, most: float = math.inf) -> list[Stretch]:
    """Shares `slack` among the gaps, giving each at `most` so much."""
    gaps[-1][-1] = False
    extra = min(most, slack / max(1, sum(map(sum, gaps))))
    advances = (
        tuple([advance + extra if is_gap else advance for advance, is_gap in zip(s.shaped.advances, own, strict=True)])
        for s, own in zip(stretches, gaps, strict=True)
    )
    return [s._replace(shaped=s.shaped._replace(advances=new)) for s, new in zip(stretches, advances, strict=True)]


def justified(stretches: list[Stretch], room: float) -> list[Stretch]:
    """Spaces take up the slack. In a line that would be too loose, the letters take a little of it."""
    gaps, em = [word_gaps(stretch) for stretch in stretches], stretches[0].item.style.size
    count = sum(map(sum, gaps))
    if count and (excess := room - width_of(stretches) - count * LOOSE_SPACE * em) > 0:
        stretches = widened(stretches, [letter_gaps(stretch) for stretch in stretches], excess, MOST_TRACKING * em)
    return widened(stretches, gaps, room - width_of(stretches))


def runs_at(paragraph: Paragraph, stretches: list[Stretch], x: float, baseline: float) -> Iterator[GlyphRun]:
    for stretch in stretches:
        item, text, shaped = stretch
        style, metrics = item.style, item.face.metrics
        y = baseline - style.baseline_shift * style.size
        top, tall = y - metrics.ascent * style.size, (metrics.ascent + metrics.descent) * style.size
        if item.stance != "along":
            named = face_for(style, paragraph.fonts).metrics
            y -= (named.ascent - named.descent) / 2 * style.size
            top, tall = y - style.size / 2, style.size
        *pens, end = accumulate(shaped.advances, initial=x)
        if shaped.offsets:
            positions = [(pen + dx, y + dy) for pen, (dx, dy) in zip(pens, shaped.offsets, strict=True)]
        else:
            positions = [(pen, y) for pen in pens]
        box = Box(x, top, end - x - shaped.spacing * (stretch is stretches[-1]), tall)
        glyphs = shaped.glyphs, tuple(positions), shaped.clusters
        yield GlyphRun(
            item.face, style.size, style, text, *glyphs, box, item.level % 2 == 1, upright=item.stance != "along"
        )
        x = end


def leader_runs(paragraph: Paragraph, cell: Cell, left: float, right: float, baseline: float) -> Iterator[GlyphRun]:
    """Marks keep to one pitch from the layer's edge, so that they line up from row to row."""
    style = paragraph.items_in(cell.start - 1, cell.start)[0].style
    mark = beside(paragraph, [(cell.leader, style)])
    item, text, shaped = stretches_of(mark, 0, len(mark.text))[0]
    own = sum(shaped.advances)
    pitch = own if cell.leader == "_" or item.script in JOINED else max(own * 1.15, LEADER_PITCH * style.size)
    first = math.ceil((left + LEADER_CLEARANCE * style.size) / pitch)
    if (count := min(math.floor((right - LEADER_CLEARANCE * style.size - own) / pitch) - first + 1, MOST_LEADERS)) > 0:
        advances = (*shaped.advances[:-1], shaped.advances[-1] + pitch - own)
        clusters = tuple(at + n * len(text) for n in range(count) for at in shaped.clusters)
        row = Shaped(shaped.glyphs * count, clusters, advances * count, None, pitch - own)
        yield from runs_at(mark, [Stretch(item, text * count, row)], first * pitch, baseline)


def tabbed_runs(row: Row, cells: list[Cell]) -> Iterator[GlyphRun]:
    body, reached = row.entry.body, 0.0

    def left_of(offset: float, width: float) -> float:
        return row.x + (row.room - offset - width if body.right_to_left else offset)

    for cell in cells:
        if cell.leader.strip():
            left = left_of(reached, cell.offset - reached)
            yield from leader_runs(body, cell, left, left + cell.offset - reached, row.baseline)
        stretches = stretches_of(body, cell.start, cell.end, row.end.hyphen and cell is cells[-1])
        yield from runs_at(body, stretches, left_of(cell.offset, width_of(stretches)), row.baseline)
        reached = cell.offset + cell.width


@kept_by_length(lambda line: len(line.text))
def line_of(row: Row) -> Line:
    body, start = row.entry.body, row.cursor.offset
    end, ends_line = body.trimmed(start, row.end.end), body.text[row.end.end - 1 : row.end.end] == LINE_SEPARATOR
    text = body.text[start:end] + "-" * row.end.hyphen
    if "\t" in text:
        cells = cells_of(body, start, end, row.room, row.indent, row.end.hyphen)
        runs, width = list(tabbed_runs(row, cells)), cells[-1].offset + cells[-1].width
        x = row.x + (row.room - width) * body.right_to_left
    else:
        stretches = stretches_of(body, start, end, row.end.hyphen)
        if stretches and body.style.align == "justify" and not (row.ends_paragraph or ends_line or row.is_overfull):
            stretches = justified(stretches, row.room)
        width = width_of(stretches)
        x = row.x + (row.room - width) * body.share_before
        runs = list(runs_at(body, stretches, x, row.baseline))
    if not start and (lead := row.entry.marker or row.entry.cap):
        stretches, hang = stretches_of(lead, 0, len(lead.text)), row.entry.hang
        left = x + width + hang - width_of(stretches) if body.right_to_left else x - hang
        runs = [*runs_at(lead, stretches, left, row.baseline + row.cap_drop), *runs]
        text = lead.text + " " * bool(row.entry.marker) + text
        x, width = x - hang * (not body.right_to_left), width + hang
    box = Box(x, row.baseline - row.above, width, row.above + row.below)
    return Line(tuple(runs), text, box, row.baseline, row.ends_paragraph, row.end.hyphen)


def kept_line(row: Row) -> Line:
    """The same object for a line that has not moved, so that it need not be drawn afresh."""
    return line_of(row._replace(cursor=Cursor(0, row.cursor.offset)))
