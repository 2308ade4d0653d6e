"""A table's rows as the values of a template's fields."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from design_tools.errors import DesignError, unknown
from design_tools.formats.cells import Row, some_rows
from design_tools.formats.delimited import ROWS_SAMPLED
from design_tools.formats.tables import column_key

FIELD = re.compile(r"\{\{([^{}\n]+)\}\}")
TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?", re.IGNORECASE)
UNIT = re.compile(r"[$€£¥%]|\(.{1,8}\)|\[.{1,8}\]|")


class Record(NamedTuple):
    row: int
    values: dict[str, str]  # by column key

    def value(self, field: re.Match[str]) -> str:
        return self.values[column_key(field[1])]

    def filled(self, template: str) -> str:
        """In one pass, so that a cell which looks like a field stays text."""
        return FIELD.sub(self.value, template)


def header_of(rows: list[Row], fields: dict[str, str]) -> int:
    """The row that names the most fields. What is above it is a title."""

    def fit(at: int) -> tuple[int, int]:
        cells = rows[at].cells
        return len(fields.keys() & map(column_key, cells)), min(2, sum(map(bool, cells)))

    at = max(range(min(len(rows), ROWS_SAMPLED)), key=fit)
    names = [cell for cell in rows[at].cells if cell]
    keys = [column_key(name) for name in names]
    problems = [str(unknown("column", name, names)) for key, name in fields.items() if key not in keys]
    problems += [f"two columns are named {name!r}; rename one" for key, name in fields.items() if keys.count(key) > 1]
    if problems:
        raise DesignError("\n".join(problems[:10]))
    return at


def not_data(cells: list[str], header: list[str], is_first: bool, is_last: bool) -> str:
    """What a row is, if it is no record."""
    if len(cells) == len(header) > 1 and [column_key(cell) for cell in cells] == header:
        return "repeats the header"
    if is_first and len(header) > 1 and all(map(UNIT.fullmatch, cells)):
        return "gives units"
    label, *sums = filter(None, cells)
    is_total = is_last and sums and TOTAL.fullmatch(label) and all(re.search(r"\d", cell) for cell in sums)
    return "is a total" if is_total else ""


def records_of(rows: list[Row], fields: Iterable[str], notes: list[str]) -> list[Record]:
    wanted = {column_key(name): name.strip() for name in fields}
    at = header_of(rows, wanted)
    header = [column_key(cell) for cell in rows[at].cells]
    columns, records, empty = {key: header.index(key) for key in wanted}, [], []
    for row in rows[at + 1 :]:
        number, cells = row.number, row.cells
        if len(cells) > len(header):
            raise DesignError(
                f"row {number} has {len(cells)} cells, and the header has {len(header)}; "
                "put quotes round a cell that holds the separator, or name the extra column"
            )
        values = {key: row.text(column) for key, column in columns.items()}
        if not any(values.values()):
            empty.append(number)
        elif kind := not_data(cells, header, is_first=number == rows[at + 1].number, is_last=number == rows[-1].number):
            notes.append(f"row {number} {kind}, and was left out")
        else:
            records.append(Record(number, values))
    if not records:
        raise DesignError(f"the table has no data below its header in row {rows[at].number}")
    if empty:
        notes.append(f"no field has a value in {some_rows(empty)}, left out")
    for key, name in wanted.items():
        if lacking := [record.row for record in records if not record.values[key]]:
            notes.append(f"{name!r} is empty in {some_rows(lacking)}")
    return records
