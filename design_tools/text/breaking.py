"""Choosing where a paragraph's lines end."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from design_tools.text.hyphens import hyphen_points
from design_tools.text.paragraph import LINE_SEPARATOR, SOFT_HYPHEN, Paragraph
from design_tools.text.tabs import cells_of

TOLERANCE = 0.02
SQUEEZE = 0.15  # how much of its width a space may give up in justified text
RAGGED_ZONE = 2.5  # ems that a ragged line may fall short before a word is divided
HYPHEN_COST, RUNT_COST, OVERFULL_COST = 0.35, 1.0, 1e6  # a line whose spaces are doubled costs 1
PATHS_KEPT, MOST_BALANCED_LINES, HEADLINE_LENGTH = 5, 8, 40


class Break(NamedTuple):
    end: int
    hyphen: bool
    width: float  # that the line needs
    hyphens_in_a_row: int = 0


Path = tuple[float, Break, "Path | None"]  # the cost so far, the last line, and the way to it


class Breaker:
    """Breaks one paragraph for one kind of line."""

    def __init__(self, paragraph: Paragraph, room: float, indent: float) -> None:
        self.paragraph, self.room, self.indent = paragraph, room, indent
        self.justified = paragraph.style.align == "justify"
        self.has_tabs = "\t" in paragraph.text

    def measured(self, start: int, end: int, hyphen: bool, room: float, after_hyphens: int = 0) -> Break:
        paragraph = self.paragraph
        hyphen = hyphen or (paragraph.text[end - 1 : end] == SOFT_HYPHEN and end < len(paragraph.text))
        if self.has_tabs:
            last = cells_of(paragraph, start, paragraph.trimmed(start, end), room, self.indent, hyphen)[-1]
            width = last.offset + last.width
        else:
            width = paragraph.width(start, end, hyphen)
        return Break(end, hyphen, width, after_hyphens + 1 if hyphen else 0)

    def breaks(self, room: float) -> list[int]:
        paragraph = self.paragraph
        if paragraph.language[:2] in ("ja", "ko") and not self.justified:
            is_short = paragraph.style.balance or len(paragraph.text) <= HEADLINE_LENGTH
            if is_short or paragraph.language[:2] == "ko":
                phrases = paragraph.phrase_breaks
                if paragraph.kept("phrase", lambda: widest(paragraph, phrases)) <= room + TOLERANCE:
                    return phrases
        return paragraph.breaks

    def choices(self, start: int, room: float, after_hyphens: int, give: float = 0) -> Iterator[Break]:
        """Ends for the line from `start`, longest first: those that fit within `give`, or else the shortest."""
        paragraph, room = self.paragraph, max(0, room)
        limit = room + give + TOLERANCE
        last = paragraph.forced_breaks[
            bisect_right(paragraph.forced_breaks, start, hi=len(paragraph.forced_breaks) - 1)
        ]
        if paragraph.reach[paragraph.trimmed(start, last)] - paragraph.reach[start] <= limit + self.slack:
            whole = self.measured(start, last, False, room)
            if whole.width <= room + TOLERANCE:
                yield whole
                return
        breaks = self.breaks(self.room)
        first = bisect_right(breaks, start)
        reached = min(last - 1, bisect_right(paragraph.reach, paragraph.reach[start] + limit + self.slack))
        over = min(max(first, bisect_right(breaks, reached)), len(breaks) - 1)
        rule, shortest = paragraph.style.hyphenation, None
        for index in range(over, first - 1, -1):
            shortest = self.measured(start, breaks[index], False, room, after_hyphens)
            if shortest.width <= (limit if shortest.end < last else room + TOLERANCE):
                yield shortest
                limit, rule = math.inf, None
            elif rule and (index == first or after_hyphens < rule.most_in_a_row):
                word = breaks[index - 1] if index else 0
                if index > first and not self.is_worth_dividing(start, word, limit, breaks[index] == last):
                    continue
                for at in reversed([at for at in hyphen_points(paragraph, word, breaks[index]) if at > start]):
                    shortest = self.measured(start, at, True, room, after_hyphens)
                    if shortest.width <= limit:
                        yield shortest
        if shortest and shortest.width > limit:
            yield shortest

    @property
    def slack(self) -> float:
        """More than the letter spacing that the end of a line drops."""
        return max(0, self.paragraph.first_style.letter_spacing) * self.paragraph.first_style.size

    def is_worth_dividing(self, start: int, word: int, limit: float, is_last: bool) -> bool:
        """Headings and last words are divided only if they could not fit otherwise."""
        if is_last or self.paragraph.style.keep_with_next or self.paragraph.style.balance:
            return False
        short_by, em = limit - self.paragraph.width(start, word), self.paragraph.first_style.size
        return short_by > em * (1.2 if self.justified else RAGGED_ZONE)

    def first_fit(self, start: int, room: float, after_hyphens: int = 0) -> Break:
        return next(self.choices(start, room, after_hyphens))

    def greedy(self, start: int, first_room: float, room: float, most: float = math.inf) -> list[Break]:
        lines = [self.first_fit(start, first_room)]
        while lines[-1].end < len(self.paragraph.text) and len(lines) <= most:
            lines.append(self.first_fit(lines[-1].end, room, lines[-1].hyphens_in_a_row))
        return lines

    def balanced(self, start: int, first_room: float) -> list[Break]:
        """The narrowest setting with as many lines as the full width takes."""
        best = self.greedy(start, first_room, self.room)
        if not 1 < len(best) <= MOST_BALANCED_LINES:
            return best
        fits, fails = 0.0, self.room
        for _ in range(9):
            less = (fits + fails) / 2
            lines = self.greedy(start, first_room - less, self.room - less, len(best))
            no_worse = sum(line.hyphen for line in lines) <= sum(line.hyphen for line in best)
            if len(lines) <= len(best) and no_worse:
                best, fits = lines, less
            else:
                fails = less
        return best

    def evenest(self, start: int, first_room: float) -> list[Break]:
        """Knuth and Plass's search for the most even spaces, keeping only the best few paths at each line."""
        text, room = self.paragraph.text, first_room
        paths: list[Path] = [(0.0, Break(start, False, 0), None)]
        best: Path | None = None
        while paths:
            reached: dict[int, Path] = {}
            for path in paths:
                for cost, line in self.costed(path[1], room):
                    if line.end not in reached or path[0] + cost < reached[line.end][0]:
                        reached[line.end] = path[0] + cost, line, path
            if (done := reached.pop(len(text), None)) and (not best or done[0] < best[0]):
                best = done
            ranked = sorted(reached.values(), key=lambda path: path[0])[:PATHS_KEPT]
            paths, room = [path for path in ranked if not best or path[0] < best[0]], self.room
        lines = []
        while best and best[2]:
            lines.append(best[1])
            best = best[2]
        return lines[::-1]

    def costed(self, before: Break, room: float) -> Iterator[tuple[float, Break]]:
        paragraph, text, start = self.paragraph, self.paragraph.text, before.end
        em, reach = paragraph.first_style.size, paragraph.reach
        ahead = max(start, bisect_right(reach, reach[start] + room) - 2)
        space = reach[at + 1] - reach[at] if (at := text.find(" ", start, ahead)) >= 0 else 0
        give = text.count(" ", start, ahead) * space * SQUEEZE
        for line in self.choices(start, room, before.hyphens_in_a_row, give):
            spaces = text.count(" ", start, paragraph.trimmed(start, line.end)) * space
            if line.width > room + spaces * SQUEEZE + TOLERANCE:
                yield OVERFULL_COST, line
                continue
            if line.end == len(text) or text[line.end - 1] == LINE_SEPARATOR:
                yield RUNT_COST * (before.hyphen + (line.width < 3 * em)), line
                return
            strain = (room - line.width) / (spaces or em) * (3 if line.width > room else 1)
            yield strain**2 + HYPHEN_COST * line.hyphens_in_a_row, line._replace(width=min(line.width, room))
            if strain > 0.6:
                return


def widest(paragraph: Paragraph, breaks: list[int]) -> float:
    return max((paragraph.width(start, end) for start, end in pairwise([0, *breaks])), default=0)


def plan(paragraph: Paragraph, start: int, first_room: float, room: float, indent: float) -> list[Break]:
    """The ends of all lines from `start` on. Ragged text breaks as it does in a browser."""

    def make() -> list[Break]:
        breaker = Breaker(paragraph, room, indent)
        if room == math.inf or breaker.has_tabs or not paragraph.text:
            return breaker.greedy(start, first_room, room)
        if breaker.justified:
            return breaker.evenest(start, first_room)
        return (
            breaker.balanced(start, first_room) if paragraph.style.balance else breaker.greedy(start, first_room, room)
        )

    return paragraph.kept((start, first_room, room), make)
