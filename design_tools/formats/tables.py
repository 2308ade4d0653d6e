"""CSV, TSV and XLSX, as people save them. Every cell is text, as its spreadsheet shows it."""

import re
import unicodedata
from pathlib import Path

from design_tools.errors import DesignError
from design_tools.formats.cells import Row, filled
from design_tools.formats.delimited import ROWS_SAMPLED, delimited_rows
from design_tools.limits import within

MAX_TABLE_BYTES = 50_000_000


def column_key(name: str) -> str:
    """What is left of a header once letter case, spacing and underscores no longer count."""
    return re.sub(r"[\s_\-\u200b\ufeff]+", "", unicodedata.normalize("NFKC", name)).casefold()


def read_rows(
    path: Path,
    sheet: str | None = None,
    notes: list[str] | None = None,
    *,
    hidden_rows: bool = False,
    hidden_columns: bool = False,
) -> list[Row]:
    """The rows of a file that hold anything. `notes` is told what was chosen or left out."""
    within(path.stat().st_size, MAX_TABLE_BYTES, f"bytes in {path.name}")
    notes = [] if notes is None else notes
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        from design_tools.formats.xlsx.sheets import sheet_rows

        return not_empty(sheet_rows(path, sheet, notes, hidden_rows, hidden_columns))
    if path.suffix.lower() not in (".csv", ".tsv", ".tab", ".txt"):
        raise DesignError(f"cannot read {path.name} as a table; save it as .xlsx or as CSV UTF-8")
    try:
        return parse_rows(path.read_text(encoding="utf-8-sig"), notes)
    except UnicodeDecodeError:
        raise DesignError(f"{path.name} is not UTF-8 text; save it as 'CSV UTF-8' or as .xlsx") from None


def parse_rows(text: str, notes: list[str]) -> list[Row]:
    within(len(text), MAX_TABLE_BYTES, "characters in the table")
    return not_empty(filled(delimited_rows(text, notes)))


def not_empty(rows: list[Row]) -> list[Row]:
    if not rows:
        raise DesignError("the table is empty")
    return rows


def extent(rows: list[Row]) -> tuple[list[Row], list[int]]:
    """The rows below any title, and the columns that they use."""
    counts = [sum(map(bool, row.cells)) for row in rows[:ROWS_SAMPLED]]
    top = next((index for index, count in enumerate(counts) if count > 1), 0)
    columns = sorted({column for row in rows[top:] for column, cell in enumerate(row.cells) if cell})
    above = rows[top - 1]
    # A header over two columns may leave its corner empty.
    if top and len(columns) == 2 and (above.number + 1, len(above.cells) - 1) == (rows[top].number, columns[1]):
        top -= 1
    return rows[top:], columns


def grid(rows: list[Row]) -> list[list[str]]:
    body, columns = extent(rows)
    return [[row.text(column) for column in columns] for row in body]
