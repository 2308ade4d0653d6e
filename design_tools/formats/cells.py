"""The rows of a table, whichever kind of file they came from."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from design_tools.errors import DesignError
from design_tools.limits import MAX_ROWS, within

MAX_COLUMNS = 500
MAX_LINES = 5 * MAX_ROWS  # blank ones included
CONTROLS = re.compile(r"\x1b\[[\d;]*m|_x000D_|[\x00-\x08\x0b-\x1f\x7f]")  # which no font draws and XML forbids


class Amount(NamedTuple):
    """A number that a workbook holds."""

    value: float  # 25 for 25%
    format: str  # what surrounds its digits, such as '${}'


class Row(NamedTuple):
    number: int  # as a spreadsheet counts
    cells: list[str]  # as a spreadsheet shows them
    amounts: Mapping[int, Amount] = {}
    errors: Mapping[int, str] = {}  # the addresses of cells such as #REF!, which matter only if they are used

    def text(self, column: int) -> str:
        if column in self.errors:
            raise DesignError(f"cell {self.errors[column]} shows the error {self.cells[column]}; mend it first")
        return self.cells[column] if column < len(self.cells) else ""


def filled(lines: Iterable[Row]) -> list[Row]:
    """The rows that hold anything, tidied."""
    rows = []
    for count, line in enumerate(lines, 1):
        within(count, MAX_LINES, "lines in the table")
        cells = [unicodedata.normalize("NFC", CONTROLS.sub("", cell).strip()) for cell in line.cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            within(len(cells), MAX_COLUMNS, "columns in the table")
            rows.append(line._replace(cells=cells))
            within(len(rows) - 1, MAX_ROWS, "rows in the table")
    return rows


def some_rows(numbers: list[int]) -> str:
    rest = f" and {len(numbers) - 6} more" if len(numbers) > 6 else ""
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:6]))}{rest}"
