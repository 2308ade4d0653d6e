"""Tab stops."""

import math
import re
from typing import NamedTuple

from design_tools.document.type_styles import TabStop
from design_tools.document.units import Percent, resolve
from design_tools.text.paragraph import Paragraph

DEFAULT_STEP, LEAST_GAP = 2, 0.5  # in ems
WHOLE_PART = re.compile(r".*\d(?=[.,]\d{1,2}(?!\d)|\.\d)|.*\d|.*")


class Cell(NamedTuple):
    """The text between two tabs."""

    start: int
    end: int
    offset: float  # from the edge where the line starts
    width: float
    leader: str  # fills the gap before it


def cells_of(paragraph: Paragraph, start: int, end: int, room: float, indent: float, hyphen: bool) -> list[Cell]:
    """`room` is the line's width, which begins `indent` from the edge that stops are measured from."""
    em, cells, pen = paragraph.first_style.size, list[Cell](), 0.0
    stops = [
        (resolve(stop.at, room + indent) - indent, stop)
        for stop in paragraph.style.tabs
        if room < math.inf or not isinstance(stop.at, Percent)
    ]
    stops.sort(key=lambda stop: stop[0])
    for text in paragraph.text[start:end].split("\t"):
        last = start + len(text)
        width, stop = paragraph.width(start, last, hyphen and last == end), TabStop(at=0)
        if cells:
            default = ((pen + em * LEAST_GAP) // (em * DEFAULT_STEP) + 1) * em * DEFAULT_STEP
            # A stop that the text has run past is skipped, unless it is the last and has something to align.
            stops = [one for one in stops if one[0] > pen] or [one for one in stops[-1:] if one[1].align != "start"]
            at, stop = stops.pop(0) if stops else (default, stop)
            whole = paragraph.width(start, start + len(WHOLE_PART.findall(text)[0])) if stop.align == "decimal" else 0
            lead = {"start": 0, "center": width / 2, "end": width, "decimal": whole}[stop.align]
            pen = max(at - lead, pen + em * LEAST_GAP * (stop.align != "start"))
        cells.append(Cell(start, last, pen, width, stop.leader))
        pen, start = pen + width, last + 1
    return cells
