"""Pieces of text at fixed places, gathered into lines and paragraphs by where they lie."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median, median_low
from typing import NamedTuple

from msgspec.structs import replace

from design_tools.document.geometry import Matrix
from design_tools.document.type_styles import TextStyle
from design_tools.formats.pdf_import.objects import Part
from design_tools.formats.rebuilding.lettering import ANCHORS, Align, Row

WORD_GAP, JUSTIFIED_GAP, NEAR, DEEPEST_INDENT = 0.65, 2, 0.12, 5  # in ems; a monospaced font's space is 0.6


class Letter(NamedTuple):
    text: str
    style: TextStyle
    left: float = 0  # of a space, neither edge is known
    right: float = 0
    is_supposed: bool = False  # a space that the file does not have

    @property
    def is_space(self) -> bool:
        return self.text == " "


def single_spaced(letters: Iterable[Letter]) -> list[Letter]:
    """Of spaces in a row, one stays: the file's own, if there is one."""
    kept: list[Letter] = []
    for letter in letters:
        if not (kept and letter.is_space and kept[-1].is_space):
            kept.append(letter)
        elif kept[-1].is_supposed:
            kept[-1] = letter
    return kept


@dataclass
class Strip:
    """Text on one baseline, in a space that `turn` takes to the page."""

    parts: list[Part]
    turn: Matrix
    letters: list[Letter]
    left: float
    right: float
    baseline: float
    size: float
    is_unseen: bool
    is_spread: bool = False  # its words were set far apart, to justify it

    @property
    def text(self) -> str:
        return "".join(letter.text for letter in self.letters)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def words(self) -> list[list[Letter]]:
        return [list(word) for is_space, word in groupby(self.letters, lambda one: one.is_space) if not is_space]

    @property
    def gaps(self) -> list[float]:
        """Between its words, in ems."""
        return [(after[0].left - word[-1].right) / self.size for word, after in pairwise(self.words)]

    @property
    def tracking(self) -> float:
        """The usual room between its last few letters, in ems."""
        inked = [letter for letter in self.letters[-24:] if not letter.is_space]
        gaps = [after.left - letter.right for letter, after in pairwise(inked)]
        return min(max(median_low(gaps) / self.size, 0), WORD_GAP) if gaps else 0

    @property
    def is_lone(self) -> bool:
        """One word that ends no sentence: in justified text, a full line with no space to stretch."""
        return len(self.words) == 1 and self.text.rstrip()[-1] not in '.!?:”")'

    def edge(self, align: Align) -> float:
        return self.left + self.width * ANCHORS[align]

    def row(self, align: Align) -> Row:
        runs = groupby(self.letters[: len(self.letters) - self.letters[-1].is_space], lambda letter: letter.style)
        pieces = tuple(("".join(letter.text for letter in run), style) for style, run in runs)
        return Row(pieces, self.edge(align), self.baseline, align)

    def is_beside(self, other: "Strip") -> bool:
        is_alike = (self.turn, self.is_unseen) == (other.turn, other.is_unseen)
        return is_alike and self.parts[0].enclosures == other.parts[0].enclosures

    def is_above(self, other: "Strip") -> bool:
        """Whether `other` is set as the next line would be."""
        is_alike = self.is_beside(other) and abs(self.size - other.size) < 0.02 * self.size
        return is_alike and 0.7 < (other.baseline - self.baseline) / self.size < 1.9

    def append(self, strip: "Strip") -> None:
        drop = strip.baseline - self.baseline
        letters = strip.letters
        if abs(drop) > 0.02 * self.size:
            shift = round(-drop / strip.size, 3)
            letters = [letter._replace(style=replace(letter.style, baseline_shift=shift)) for letter in letters]
        self.letters[-1:] = single_spaced([self.letters[-1], *letters])
        self.parts += strip.parts
        if strip.text.strip():
            self.right, self.size = max(self.right, strip.right), max(self.size, strip.size)


def extend(line: Strip, strip: Strip) -> bool:
    """Adds a strip to the line, if it runs on from it."""
    gap, drop = (strip.left - line.right) / line.size, (strip.baseline - line.baseline) / line.size
    widest = JUSTIFIED_GAP if line.letters[-1].is_space and not line.letters[-1].is_supposed else WORD_GAP
    is_near = gap > -0.6 and (gap < widest or gap < widest + 2 * line.tracking)
    if runs_on := line.is_beside(strip) and is_near and abs(drop) < 0.55:
        line.append(strip)
    return runs_on


def untrack(line: Strip) -> None:
    """Takes out the spaces that pdfium supposes between letters that are only set wide."""
    inked = [at for at, letter in enumerate(line.letters) if not letter.is_space]
    gaps = {at + 1: line.letters[after].left - line.letters[at].right for at, after in pairwise(inked)}
    if len(gaps) < 3 or (usual := median(gaps.values())) < 0.08 * line.size:
        return
    false = {at for at, gap in gaps.items() if line.letters[at].is_supposed and gap < usual + 0.15 * line.size}
    line.letters = [letter for at, letter in enumerate(line.letters) if at not in false]


def rows_of(strips: list[Strip]) -> Iterator[list[Strip]]:
    """Those that follow one another along one baseline."""
    row: list[Strip] = []
    for strip in strips:
        is_level = bool(row) and strip.is_beside(row[-1]) and abs(strip.baseline - row[-1].baseline) < NEAR * strip.size
        if row and not (is_level and strip.left > row[-1].right):
            yield row
            row = []
        row.append(strip)
    yield from [row] if row else []


def are_columns(row: list[Strip], other: list[Strip]) -> bool:
    if len(row) != len(other):
        return False
    if len(row) == 2:  # the second words of justified lines also end together, so only figures make that a column
        pair = [row[1], other[1]]
        return shares_edge(pair, "left") or all(any(map(str.isdigit, cell.text)) for cell in pair)
    return all(alignment([cell, neighbour]) for cell, neighbour in zip(row[1:-1], other[1:-1], strict=True))


def is_spread(rows: list[list[Strip]], at: int) -> bool:
    """Whether a row is the words of one justified line, and no cells of a table. Those below it are joined already."""
    above, row, below = rows[at - 1 : at + 2]
    size, gaps = row[0].size, [after.left - word.right for word, after in pairwise(row)]
    gaps += [gap * strip.size for strip in row for gap in strip.gaps]
    if max(gaps) - min(gaps) > 2 * NEAR * size:
        return False
    above = above if above and above[0].is_above(row[0]) else []
    below = below if below and row[0].is_above(below[0]) else []
    if are_columns(row, above) or are_columns(row, below):
        return False
    nearby = (other for other in rows[max(0, at - 3) : at + 4] if other and other is not row)
    is_flush = any(shares_edge([row[-1], other[-1]], "right") for other in nearby)
    if len(below) != 1:  # it may end a column
        return not below and len(row) > 2 and is_flush and len(above) == 1 and max(gaps) < JUSTIFIED_GAP * size
    # A line is only stretched because the next word did not fit on it.
    slack, word = sum(gaps) - WORD_GAP * size * len(gaps), below[0].words[0]
    is_full = slack < word[-1].right - word[0].left + size
    return is_full and -NEAR < (row[0].left - below[0].left) / size < DEEPEST_INDENT and (is_flush or len(gaps) > 1)


def with_spread_words_joined(strips: list[Strip]) -> list[Strip]:
    rows = [[], *rows_of(strips), []]
    for at in reversed(range(1, len(rows) - 1)):
        if len(rows[at]) > 1 and is_spread(rows, at):
            line, *words = rows[at]
            for word in words:
                word.letters.insert(0, Letter(" ", line.letters[-1].style, is_supposed=True))
                line.append(word)
            rows[at], line.is_spread = [line], True
    return [strip for row in rows for strip in row]


def shares_edge(block: list[Strip], align: Align) -> bool:
    return all(abs(line.edge(align) - block[0].edge(align)) < NEAR * block[0].size for line in block)


def full_lines(block: list[Strip]) -> list[Strip]:
    """Those that justifying would have stretched."""
    return [block[0], *(line for line in block[1:-1] if not line.is_lone or line.right > block[0].right)]


def is_flush(block: list[Strip]) -> bool:
    """On both sides, but for the start of its first line and the end of its last."""
    if len(block) < 2 or block[-1].right > block[0].right + NEAR * block[0].size:
        return False
    indent = (block[0].left - block[1].left) / block[0].size
    is_left = -NEAR < indent < (DEEPEST_INDENT if len(block) > 2 else NEAR) and shares_edge(block[1:], "left")
    return is_left and shares_edge(full_lines(block), "right")


def is_stretched(block: list[Strip]) -> bool:
    """Whether its lines' spaces differ or are wide, which shows that they did not end together by chance."""
    gaps = [median(gaps) - 2 * line.tracking for line in block if (gaps := line.gaps)]
    is_one_style = len(block) > 2 or block[0].letters[-1].style == block[-1].letters[0].style
    is_loose = any(line.is_spread for line in block) or max(gaps, default=0) > WORD_GAP + NEAR
    return is_loose or (is_one_style and len(gaps) > 1 and max(gaps) - min(gaps) > 0.05)


def alignment(block: list[Strip]) -> Align | None:
    aligns: tuple[Align, ...] = ("left", "center", "right")
    return "left" if is_flush(block) else next((align for align in aligns if shares_edge(block, align)), None)


def has_ended(block: list[Strip]) -> bool:
    """A justified paragraph ends with its first short line."""
    is_short = block[0].right - block[-1].right > 2 * NEAR * block[0].size
    return is_short and not block[-1].is_lone and len(block) > 1 and is_flush(block) and is_stretched(block)


def paragraphs(lines: list[Strip]) -> list[list[Strip]]:
    blocks: list[list[Strip]] = []
    for line in lines:
        longer = [*blocks[-1][:2], *blocks[-1][2:][-1:], line] if blocks else []
        steps = [below.baseline - above.baseline for above, below in pairwise(longer)]
        is_next = bool(longer) and longer[-2].is_above(line) and abs(steps[-1] - steps[0]) < NEAR * line.size
        if is_next and alignment(longer) and not has_ended(blocks[-1]):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks
