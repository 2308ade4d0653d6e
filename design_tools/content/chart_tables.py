"""A table as a chart's labels and series."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from design_tools.content.chart_recipe import MAX_VALUES, DecimalMark
from design_tools.content.numerals import CURRENCY, Cell, numeral, read_numbers
from design_tools.errors import DesignError
from design_tools.formats.cells import Row
from design_tools.formats.tables import extent
from design_tools.limits import within

TOTAL = re.compile(r"(?:(?:grand )?total[es]?|sum(?:me|a)?|gesamt(?:summe)?|totaal|итого|合計|合计):?", re.IGNORECASE)
YEAR = re.compile(r"19[5-9]\d|20[0-5]\d")


def value_in(row: Row, column: int) -> Cell:
    is_gap = column in row.errors and row.cells[column] == "#N/A"  # how Excel's users ask for one
    return "" if is_gap else row.amounts.get(column) or row.text(column)


def units_in(row: Row, columns: Sequence[int]) -> set[str] | None:
    """Those of a row's numbers, with a currency as none. None if the row holds words."""
    try:
        cells = [numeral(value_in(row, column), "") for column in columns]
    except DesignError:
        return None
    return {re.sub(CURRENCY, "", cell.unit) for cell in cells if cell}


def holds_remarks(rows: list[Row], column: int) -> bool:
    written = [row for row in rows if value_in(row, column)]
    return bool(written) and all(
        units_in(row, [column]) is None and not re.search(r"\A\W*\d", row.text(column)) for row in written
    )


def has_header(rows: list[Row], label: int, columns: list[int], note: Callable[[str], None]) -> bool:
    """Series may be named by numbers: years, a count such as 1, 2, 3, or sizes in a unit that the values lack."""
    first, *rest = rows
    units = units_in(first, columns)
    if units is None or not first.text(label):
        return True
    names = [first.text(column) for column in columns]
    below = set[str]().union(*(units_in(row, columns) or () for row in rest))
    counts = len(names) > 2 and names == [str(number) for number in range(1, len(names) + 1)]
    years = all(map(YEAR.fullmatch, names)) and len(set(names)) == len(names)
    years_below = all(YEAR.fullmatch(row.text(column)) for row in rest for column in columns)
    labels_match = len({re.sub(r"\d+", "0", row.text(label)) for row in rows}) == 1  # Q1, Q2, Q3
    is_header = bool(rest) and not labels_match and (counts or (years and not years_below) or not units <= below)
    if is_header:
        note(f"row {first.number} ({', '.join(names[:3])}) names the series; if it is data, give header: false")
    else:
        note(f"row {first.number} holds numbers, so it is charted; if it names the series, give header: true")
    return is_header


def from_table(
    rows: list[Row], decimal: DecimalMark | None, header: bool | None, note: Callable[[str], None]
) -> dict[str, Any]:
    """What a table says of a chart's recipe."""
    body, (label, *columns) = extent(rows)
    if not columns:
        raise DesignError("the table has one column; a chart needs a label column and value columns")
    within((len(body) - 2) * len(columns), MAX_VALUES, "values")
    while len(columns) > 1 and holds_remarks(body[1:], columns[-1]):
        note(f"the column that starts {body[0].text(columns.pop())[:30]!r} holds words, and is left out")
    names = [""] * len(columns)
    if has_header(body, label, columns, note) if header is None else header:
        names, body = [body[0].text(column) for column in columns], body[1:]
    if len(body) > 2 and TOTAL.fullmatch(body[-1].text(label)):
        note(f"the last row, {body.pop().text(label)!r}, is left out; give labels and series to chart it too")
    labels = [row.text(label) for row in body]
    numbers = read_numbers(labels, names, [[value_in(row, column) for row in body] for column in columns], decimal)
    series = [{"name": name, "values": values} for name, values in zip(names, numbers.columns, strict=True)]
    shown = {key: value for key, value in (("decimal", numbers.decimal), ("format", numbers.format)) if value}
    return shown | {"labels": labels, "series": series}
