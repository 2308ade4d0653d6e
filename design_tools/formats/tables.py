"""CSV, TSV and XLSX, as people save them. Every cell is text, as its spreadsheet shows it."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from design_tools.errors import DesignError
from design_tools.limits import MAX_ROWS, within

MAX_COLUMNS, MAX_TABLE_BYTES = 500, 50_000_000
MAX_LINES = 5 * MAX_ROWS  # blank ones included
SEPARATORS, NO_SEPARATOR, ROWS_SAMPLED = ",;\t|", "\x1f", 50
CONTROLS = re.compile(r"\x1b\[[\d;]*m|_x000D_|[\x00-\x08\x0b-\x1f\x7f]")  # which no font draws and XML forbids


class StoredNumber(str):
    """A cell that a workbook holds as a number, which is always shown with a decimal point."""


class Row(NamedTuple):
    number: int  # as a spreadsheet counts
    cells: list[str]
    stored: tuple[str, ...] = ()  # those of the cells that were a StoredNumber


def column_key(name: str) -> str:
    """What is left of a header once letter case, spacing and underscores no longer count."""
    return re.sub(r"[\s_\-\u200b\ufeff]+", "", unicodedata.normalize("NFKC", name)).casefold()


def read_rows(path: Path, sheet: str | None = None) -> list[Row]:
    """The rows of a file that hold anything."""
    within(path.stat().st_size, MAX_TABLE_BYTES, f"bytes in {path.name}")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        from design_tools.formats.spreadsheets import sheet_cells

        return filled(sheet_cells(path, sheet))
    if path.suffix.lower() not in (".csv", ".tsv", ".tab", ".txt"):
        raise DesignError(f"cannot read {path.name} as a table; save it as .xlsx or as CSV UTF-8")
    try:
        return parse_rows(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise DesignError(f"{path.name} is not UTF-8 text; save it as 'CSV UTF-8' or as .xlsx") from None


def parse_rows(text: str) -> list[Row]:
    """The rows of comma-, semicolon-, tab- or bar-separated text that hold anything."""
    within(len(text), MAX_TABLE_BYTES, "characters in the table")
    if "\0" in text:
        raise DesignError("the table is not UTF-8 text; save it as 'CSV UTF-8' or as .xlsx")
    text = re.sub(r"(?m)^```\w*\r?$", "", text.removeprefix("\ufeff"))  # a code fence, as pasted from a chat
    if declared := re.match(r'"?sep=(.)"?(?=[\r\n])', text):  # Excel's own hint
        text = text[declared.end() :]
    separator = declared[1] if declared else separator_of(text[:100_000])
    # Spaces that pad a quoted cell are no part of it, and the strict reader would refuse them.
    mark = re.escape(separator)
    text = re.sub(rf'(?<![^{mark}\r\n]) *+("(?:[^"]|"")*+") +(?={mark}|\r|\n|\Z)', r"\1", text)
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return filled(reader)
    except csv.Error as error:
        raise DesignError(f"line {reader.line_num} of the table has a stray or unclosed quote ({error})") from None


def separator_of(sample: str) -> str:
    """One that splits only a single row, below the first, is part of a cell in a table with one column."""
    best = max(SEPARATORS, key=lambda mark: regularity(sample, mark))
    is_stray = regularity(sample, best)[0] < 2 and best not in sample.strip().partition("\n")[0]
    return NO_SEPARATOR if is_stray else best


def regularity(sample: str, separator: str) -> tuple[int, int]:
    """How many rows a separator splits into the same number of cells, and that number."""
    rows = islice(csv.reader(io.StringIO(sample, newline=None), delimiter=separator, skipinitialspace=True), 500)
    widths = [len(row) for row in rows if any(cell.strip(" " + SEPARATORS) for cell in row)][:ROWS_SAMPLED]
    return max(((count, width) for width, count in Counter(widths).items() if width > 1), default=(0, 0))


def filled(lines: Iterable[list[str]]) -> list[Row]:
    rows = []
    for number, line in enumerate(lines, 1):
        within(number, MAX_LINES, "lines in the table")
        cells = [unicodedata.normalize("NFC", CONTROLS.sub("", cell).strip()) for cell in line]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            within(len(cells), MAX_COLUMNS, "columns in the table")
            stored = (cell for cell, raw in zip(cells, line, strict=False) if isinstance(raw, StoredNumber))
            rows.append(Row(number, list(map(str, cells)), tuple(stored)))
            within(len(rows) - 1, MAX_ROWS, "rows in the table")
    if not rows:
        raise DesignError("the table is empty")
    return rows


def grid(rows: list[Row]) -> list[list[str]]:
    """Equally long rows from the header down, without a title above it or empty columns."""
    counts = [sum(map(bool, row.cells)) for row in rows[:ROWS_SAMPLED]]
    body = rows[next((index for index, count in enumerate(counts) if count > 1), 0) :]
    used = sorted({column for row in body for column, cell in enumerate(row.cells) if cell})
    return [[row.cells[column] if column < len(row.cells) else "" for column in used] for row in body]
