"""Pouring a story into a frame's columns, line by line. No glyph is positioned here."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple, Protocol

from design_tools.errors import DesignError
from design_tools.text.breaking import TOLERANCE, Break, Breaker, plan
from design_tools.text.story import MOST_LINES, Entry, Story

NARROWEST_SLOT = 5  # ems of room beside an obstacle that are worth setting text in
HEIGHT_TOLERANCE = 0.5


class Obstacle(Protocol):
    @property
    def both_sides(self) -> bool: ...

    def span(self, top: float, bottom: float) -> tuple[float, float] | None:
        """From where to where it blocks a line."""


class Surroundings(NamedTuple):
    """What the page asks of a frame, in the frame's own space."""

    obstacles: tuple[Obstacle, ...] = ()
    grid: tuple[float, float] | None = None  # any one baseline's y, and the step


class Cursor(NamedTuple):
    paragraph: int = 0
    offset: int = 0


class Row(NamedTuple):
    """A line with its place found."""

    cursor: Cursor
    entry: Entry
    end: Break
    x: float
    room: float
    indent: float  # how much of the column lies before it, on the side where it starts
    baseline: float
    above: float
    below: float
    cap_drop: float = 0  # from its baseline to that of its drop cap

    @property
    def ends_paragraph(self) -> bool:
        return self.end.end >= len(self.entry.body.text)

    @property
    def following(self) -> Cursor:
        index = self.cursor.paragraph
        return Cursor(index + 1) if self.ends_paragraph else Cursor(index, self.end.end)

    @property
    def bottom(self) -> float:
        return self.baseline + self.cap_drop + self.below

    @property
    def is_overfull(self) -> bool:
        return self.end.width > self.room + 0.5


class Column(NamedTuple):
    x: float
    width: float
    around: Surroundings

    def snapped(self, baseline: float) -> float:
        if not self.around.grid:
            return baseline
        first, step = self.around.grid
        return first + math.ceil((baseline - first) / step - 0.02) * step

    def slots(self, top: float, bottom: float, em: float) -> list[tuple[float, float]]:
        """The stretches of a line that no obstacle blocks, left to right."""
        free = whole = [(self.x, self.x + self.width)]
        for obstacle in self.around.obstacles:
            if span := obstacle.span(top, bottom):
                sides = [side for a, b in free for side in ((a, min(b, span[0])), (max(a, span[1]), b))]
                free = [(a, b) for a, b in sides if b - a >= NARROWEST_SLOT * em or [(a, b)] == whole]
        if all(obstacle.both_sides for obstacle in self.around.obstacles):
            return free
        return sorted(free, key=lambda slot: round(slot[0] - slot[1]))[:1]

    def rows(self, story: Story, cursor: Cursor, height: float) -> Iterator[Row]:
        """Lines from `cursor` on. They go on to the end of the story, or until one has passed `height`."""
        y, last = 0.0, None
        for index in range(cursor.paragraph, len(story)):
            if last:
                y += last.entry.body.style.space_after + story[index].body.style.space_before
            start = Cursor(index, cursor.offset if index == cursor.paragraph else 0)
            lowest = y
            for last in self.paragraph_rows(story[index], start, y):
                yield last
                if (lowest := max(lowest, last.bottom)) > height:
                    return
            y = lowest

    def paragraph_rows(self, entry: Entry, cursor: Cursor, y: float) -> Iterator[Row]:
        body, style, start, hyphens = entry.body, entry.body.style, cursor.offset, 0
        em, inset = body.first_style.size, style.inset + (entry.hang if entry.marker else 0)
        inset = max(inset, -style.indent)
        cap_lines = style.drop_cap.lines if entry.cap and style.drop_cap and not start else 0
        room, planned = self.width - inset, list[Break]()
        usual = body.extent(0, len(body.text)) if len(body.items) < 2 else None
        while True:
            begun, (above, below) = start, usual or body.extent(start, start + 1)
            baseline = self.snapped(y + above)
            slots = self.slots(baseline - above, baseline + below, em)
            for left, right in reversed(slots) if body.right_to_left else slots:
                indent = inset + (entry.hang if cap_lines > 0 else 0 if start else style.indent)
                is_whole = right - left >= self.width - TOLERANCE
                if is_whole and cap_lines <= 0:
                    planned = planned or plan(body, start, self.width - indent, room, inset)[::-1]
                    end = planned.pop()
                else:
                    planned, narrow = [], right - left - indent
                    end = Breaker(body, narrow, indent).first_fit(start, narrow, hyphens)
                    if not is_whole and end.width > narrow + TOLERANCE:
                        continue
                if not usual:
                    above, below = map(max, (above, below), body.extent(start, end.end))
                    baseline = self.snapped(y + above)
                pitch = self.snapped(baseline + above + below) - baseline
                drop = pitch * (cap_lines - 1) if cap_lines and not start else 0
                x, here = left if body.right_to_left else left + indent, Cursor(cursor.paragraph, start)
                row = Row(here, entry, end, x, right - left - indent, indent, baseline, above, below, drop)
                yield row
                if row.ends_paragraph:
                    return
                start, hyphens = end.end, end.hyphens_in_a_row
            y = baseline + below if start > begun else max(baseline + below, y + 1)
            cap_lines -= bool(start)

    def filled(self, story: Story, cursor: Cursor, height: float) -> list[Row]:
        """The lines that fit, less those that must go on with what follows them."""
        rows = list(islice(self.rows(story, cursor, height + HEIGHT_TOLERANCE), MOST_LINES + 1))
        if len(rows) > MOST_LINES:
            raise DesignError(f"the text runs past {MOST_LINES:,} lines; widen its box, or divide it")
        if not rows or rows[-1].bottom <= height + HEIGHT_TOLERANCE:
            return rows
        for count in range(len(rows) - 1, max(0, len(rows) - 8), -1):
            if may_part(rows[count - 1], rows[count]):
                return rows[:count]
        return rows[:-1]


def may_part(before: Row, after: Row) -> bool:
    """No paragraph leaves one line on its own or parts from its drop cap, and no heading ends a column."""
    if before.ends_paragraph:
        return not before.entry.body.style.keep_with_next
    return bool(before.cursor.offset) and not after.ends_paragraph and not (after.entry.cap and after.indent)


def pour(story: Story, cursor: Cursor, columns: list[Column], height: float, spills: bool) -> list[list[Row]]:
    """Each column's lines. If it `spills`, the last column takes all that is left."""
    poured = list[list[Row]]()
    for column in columns:
        while (poured or cursor.paragraph) and cursor.paragraph < len(story) and not story[cursor.paragraph].body.text:
            cursor = Cursor(cursor.paragraph + 1)  # an empty line does not start a column
        rows = column.filled(story, cursor, math.inf if spills and column is columns[-1] else height)
        cursor = rows[-1].following if rows else cursor
        poured.append(rows)
    return poured


def depth(poured: list[list[Row]]) -> float:
    return max((row.bottom for rows in poured for row in rows), default=0)


def cursor_after(poured: list[list[Row]], start: Cursor) -> Cursor:
    return next((rows[-1].following for rows in reversed(poured) if rows), start)


def is_finished(story: Story, cursor: Cursor) -> bool:
    return not any(entry.body.text for entry in story[cursor.paragraph :])


def pour_evenly(story: Story, cursor: Cursor, columns: list[Column], poured: list[list[Row]]) -> list[list[Row]]:
    """The shortest columns that hold what `poured` does, which is the rest of the story."""
    short, tall = 0.0, depth(poured)
    while tall - short > max(1, tall / 1000):
        trial = pour(story, cursor, columns, middle := (short + tall) / 2, spills=False)
        if is_finished(story, cursor_after(trial, cursor)):
            poured, tall = trial, min(middle, depth(trial))
        else:
            short = middle
    return poured
