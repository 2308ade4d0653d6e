"""Which paragraphs are headings, and the bookmarks that lead to them."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from design_tools.document.geometry import Box
from design_tools.document.summary import clipped
from design_tools.formats.pdf.objects import PdfFile, Raw, string
from design_tools.formats.pdf.tags.elements import Element
from design_tools.formats.pdf.tags.links import destination
from design_tools.formats.pdf.tags.prose import NAMED_HEADING, Paragraph

STANDS_OUT = 1.2  # times the size of the body
LONGEST, DEEPEST = 160, 6
PLAIN_ROLES = ("body", "detail", "legal", "cta", "logo")


class Heading(NamedTuple):
    element: Element
    level: int
    words: str


def promote(paragraphs: list[Paragraph]) -> list[Heading]:
    """Tags the headings. Their levels start at 1 and skip none, whatever they were called."""
    headings, above = list[Heading](), list[float]()
    for paragraph, rank in by_name(paragraphs) or by_look(paragraphs):
        if words := paragraph.element.words:
            above = [*(other for other in above if other < rank), rank]
            headings.append(Heading(paragraph.element, level := min(len(above), DEEPEST), words))
            paragraph.element.tag = f"H{level}"
    return headings


def by_name(paragraphs: list[Paragraph]) -> list[tuple[Paragraph, float]]:
    return [(one, int(found[1])) for one in paragraphs if (found := NAMED_HEADING.fullmatch(one.name))]


def by_look(paragraphs: list[Paragraph]) -> list[tuple[Paragraph, float]]:
    """Headlines, and short paragraphs that are set larger than the body. A price or a date is not one."""
    worded = [(one, words) for one in paragraphs if (words := one.element.words)]
    sizes = Counter[float]()
    for one, words in worded:
        sizes[round(one.size, 1)] += len(words)
    largest = max(sizes, default=0)
    if len(sizes) > 1 and all(len(words) <= LONGEST for one, words in worded if round(one.size, 1) == largest):
        del sizes[largest]  # on a poster, the headline may have most of the letters
    body = max(sizes, key=lambda size: (sizes[size], -size), default=0)

    def is_heading(one: Paragraph, words: str) -> bool:
        is_wordy = len(words) <= LONGEST and sum(map(str.isalpha, words)) > sum(map(str.isdigit, words))
        return is_wordy and one.size >= STANDS_OUT * body and one.layer.role not in PLAIN_ROLES

    ranked: list[tuple[Paragraph, float]] = [
        (one, -largest - 1 if one.layer.role == "headline" else -round(one.size))
        for one, words in worded
        if one.layer.role == "headline" or is_heading(one, words)
    ]
    opening = [rank for one, rank in ranked if one.element.areas[0][0] is ranked[0][0].element.areas[0][0]]
    return list(joined(ranked[opening.index(min(opening)) :])) if ranked else []  # a kicker or a wordmark is none


def joined(ranked: list[tuple[Paragraph, float]]) -> Iterator[tuple[Paragraph, float]]:
    """A headline that was set line by line becomes one."""
    first, last_sheet, last_box = None, None, Box(0, 0, 0, 0)
    for one, rank in ranked:
        sheet, box = one.element.areas[0]
        is_under = (
            sheet is last_sheet and box.center[1] > last_box.bottom and box.overlap(last_box.moved(0, box.height)).area
        )
        if first and first[1] == rank and is_under and len(first[0].element.words) < LONGEST:
            first[0].element.kids += one.element.kids
            one.element.kids = []
        else:
            yield (first := (one, rank))
        last_sheet, last_box = sheet, box


def bookmarks(file: PdfFile, headings: list[Heading]) -> Raw:
    root = file.reserve()
    return file.add({"Type": "Outlines", **branch(file, headings, root), "Count": tops(headings)}, at=root)


def tops(headings: list[Heading]) -> int:
    return sum(heading.level == headings[0].level for heading in headings)


def branch(file: PdfFile, headings: list[Heading], parent: Raw) -> dict[str, Any]:
    """Writes the bookmarks under one parent, closed, and returns what the parent says of them."""
    if not headings:
        return {}
    starts = [at for at, heading in enumerate(headings) if heading.level == headings[0].level]
    chain = [None, *(own := [file.reserve() for _ in starts]), None]
    for at, (start, end) in enumerate(zip(starts, [*starts[1:], len(headings)], strict=True)):
        element, _, words = headings[start]
        about = {"Title": string(clipped(words, LONGEST)), "Parent": parent, "Dest": destination(*element.areas[0])}
        inner = branch(file, headings[start + 1 : end], own[at])
        file.add(about | {"Prev": chain[at], "Next": chain[at + 2]} | inner, at=own[at])
    return {"First": own[0], "Last": own[-1], "Count": -len(own)}
