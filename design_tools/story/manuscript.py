"""What a Markdown or Word file says, before it has any look."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from design_tools.content.chart_recipe import Chart
from design_tools.content.tables import CellAlign
from design_tools.document.document import Document
from design_tools.document.geometry import Box
from design_tools.document.paint import Picture
from design_tools.document.type_styles import Field

LINE_BREAK, BULLETS = "\u2028", "•–"
WHOLE = Box(0, 0, 1, 1)
LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,8}(-\w{1,8}){0,4}")
MAX_CHARACTERS, MAX_PARTS = 6_000_000, 40_000


class Run(NamedTuple):
    text: str
    marks: frozenset[str] = frozenset()  # bold, italic, code, strike, underline, super, sub
    link: str = ""  # a URL, or "#" and an anchor; for a note's mark, the note's key
    field: Field | None = None


@dataclass(kw_only=True)
class Part:
    anchors: list[str] = field(default_factory=list)
    starts_page: bool = False


@dataclass
class Passage(Part):
    style: str
    runs: list[Run]

    @property
    def text(self) -> str:
        return plain(self.runs)


@dataclass
class ListItem(Part):
    runs: list[Run]
    depth: int
    marker: str  # a bullet or the list's kind of number, such as "1." or "a)"; empty for an item's later paragraphs
    number: int = 1


@dataclass
class Table(Part):
    rows: list[list[list[Run]]]
    header: bool = True
    aligns: list[CellAlign | None] = field(default_factory=list)


@dataclass
class Figure(Part):
    content: Picture | Chart | Document
    alt: str = ""
    width: float | None = None  # in CSS pixels
    crop: Box = WHOLE


@dataclass
class Rule(Part):
    """A pause in the text."""


@dataclass
class Manuscript:
    parts: list[Part] = field(default_factory=list)
    footnotes: dict[str, list[Run]] = field(default_factory=dict)
    about: dict[str, str] = field(default_factory=dict)  # title, subtitle, author, date, lang, papersize, toc, cover
    page_size: tuple[float, float] | None = None
    losses: list[str] = field(default_factory=list)

    def lose(self, what: str) -> None:
        if what not in self.losses:
            self.losses.append(what)


def plain(runs: list[Run]) -> str:
    return "".join(run.text for run in runs if run.field != "note")


def trimmed(runs: list[Run]) -> list[Run]:
    shown = [at for at, run in enumerate(runs) if run.text.strip()]
    if runs := runs[shown[0] : shown[-1] + 1] if shown else []:
        runs[0] = runs[0]._replace(text=runs[0].text.lstrip())
        runs[-1] = runs[-1]._replace(text=runs[-1].text.rstrip())
    return runs


def joined(paragraphs: list[list[Run]]) -> list[Run]:
    """As the lines of one paragraph."""
    return [run for runs in paragraphs if runs for run in (Run(LINE_BREAK), *runs)][1:]


def slug(heading: str) -> str:
    """The anchor that GitHub gives a heading."""
    return re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-")
