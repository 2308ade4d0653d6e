"""A layer's copy as paragraphs, with their list markers and drop caps."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from design_tools.document.layers import Text
from design_tools.document.type_styles import DropCap, ParagraphStyle, Span, TextStyle
from design_tools.limits import within
from design_tools.text import icu
from design_tools.text.caches import kept_by_length
from design_tools.text.fonts import Fonts, face_for
from design_tools.text.languages import KANA
from design_tools.text.paragraph import Paragraph, paragraph_of
from design_tools.text.spans import Piece, paragraph_ranges, slicer

NUMBERED = re.compile(r"(\(?)(\d{1,6}|[aAiI])([.):]?)")
ROMAN = dict(M=1000, CM=900, D=500, CD=400, C=100, XC=90, L=50, XL=40, X=10, IX=9, V=5, IV=4, I=1)  # noqa: C408
MOST_LINES = 30_000
MARKER_GAP, LEAST_HANG, CAP_GAP = 0.5, 1.1, 0.3  # in ems


class Entry(NamedTuple):
    body: Paragraph
    marker: Paragraph | None = None
    cap: Paragraph | None = None
    hang: float = 0  # the room that the marker or the cap takes beside the body


Story = tuple[Entry, ...]


def story_of(layer: Text, fonts: Fonts) -> Story:
    return story_from(layer.text, layer.style, layer.spans, layer.paragraph, layer.flow.vertical, fonts)


@kept_by_length(lambda story: sum(len(entry.body.text) + 1 for entry in story))
def story_from(
    text: str, base: TextStyle, spans: tuple[Span, ...], default: ParagraphStyle, vertical: bool, fonts: Fonts
) -> Story:
    within(text.count("\n"), MOST_LINES, "paragraphs in one text layer")
    between, kana = slicer(Text(id="", text=text, style=base, spans=spans)), bool(KANA.search(text))
    entries, counts = list[Entry](), dict[tuple[float, str], int]()
    for start, end in paragraph_ranges(text):
        pieces = between(start, end - (text[end - 1 : end] == "\n"))
        pieces = pieces or [("", style) for _, style in between(start, end)] or [("", base)]
        style = pieces[0][1].paragraph or default
        body = paragraph_of(tuple(pieces), style, vertical, kana, fonts)
        if body.text:  # a list goes on past deeper lists and empty lines, and ends at anything else
            level = style.inset, style.marker
            counts = {key: n for key, n in counts.items() if key == level or key[0] < style.inset}
            counts[level] = counts.get(level, 0) + 1
        may_drop = body.text.strip() and not vertical and not (entries and entries[-1].body.style.drop_cap)
        if style.marker and body.text:
            entries.append(Entry(body, marker=marker_of(body, counts[level])))
        elif style.drop_cap and may_drop:
            entries.append(with_drop_cap(body, style.drop_cap))
        else:
            entries.append(Entry(body))
    return tuple(hung(entries))


def beside(body: Paragraph, pieces: list[Piece]) -> Paragraph:
    style = ParagraphStyle(direction="rtl" if body.right_to_left else "ltr")
    return paragraph_of(tuple(pieces), style, body.vertical, False, body.fonts)


def marker_of(body: Paragraph, count: int) -> Paragraph:
    label = body.style.marker
    if numbered := NUMBERED.fullmatch(label):
        label = numbered[1] + numeral(numbered[2], count) + numbered[3]
    style = replace(body.first_style, underline=False, strikethrough=False, highlight=None, case="none")
    return beside(body, [(label, replace(style, fill=body.style.marker_fill or style.fill))])


def numeral(first: str, count: int) -> str:
    if first.isdecimal():
        return str(int(first) + count - 1).zfill(len(first))
    if first in "aA":
        return (numeral(first, (count - 1) // 26) if count > 26 else "") + chr(ord(first) + (count - 1) % 26)
    letters = ""
    for letter, value in ROMAN.items():
        letters, count = letters + letter * (count // value), count % value
    return letters if first == "I" else letters.lower()


def hung(entries: list[Entry]) -> Iterator[Entry]:
    """Items of one kind of list all clear its widest marker."""
    hangs = dict[ParagraphStyle, float]()
    for body, marker, *_ in entries:
        if marker:
            em = body.first_style.size
            hang = max(marker.width(0, len(marker.text)) + MARKER_GAP * em, LEAST_HANG * em)
            hangs[body.style] = max(hang, hangs.get(body.style, 0))
    return (entry._replace(hang=hangs[entry.body.style]) if entry.marker else entry for entry in entries)


def with_drop_cap(body: Paragraph, drop: DropCap) -> Entry:
    """The cap stands on the last of its lines and reaches the first line's capitals. An opening quote goes with it."""
    end = len("".join(icu.clusters(body.text[:200])[: drop.characters + (not body.text[0].isalnum())]))
    rest = body.between(end, len(body.text)) or [("", body.first_style)]
    plain, own = rest[0][1], drop.style or body.first_style
    tall = ((drop.lines - 1) * body.style.line_height + face_for(plain, body.fonts).metrics.cap_height) * plain.size
    cap = beside(body, [(body.text[:end], replace(own, size=tall / face_for(own, body.fonts).metrics.cap_height))])
    style = replace(body.style, direction=cap.style.direction, indent=0)
    remainder = paragraph_of(tuple(rest), style, False, False, body.fonts)
    return Entry(remainder, cap=cap, hang=cap.width(0, len(cap.text)) + CAP_GAP * plain.size)
