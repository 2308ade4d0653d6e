"""Comma-, semicolon-, tab- or bar-separated text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from design_tools.errors import DesignError
from design_tools.formats.cells import Row

SEPARATORS, NO_SEPARATOR, ROWS_SAMPLED = ",;\t|", "\x1f", 50


def delimited_rows(text: str, notes: list[str]) -> Iterator[Row]:
    if "\0" in text:
        raise DesignError("the table is not UTF-8 text; save it as 'CSV UTF-8' or as .xlsx")
    text = re.sub(r"(?m)^```\w*\r?$", "", text.removeprefix("\ufeff"))  # a code fence, as pasted from a chat
    if declared := re.match(r'"?sep=(.)"?(?=[\r\n])', text):  # Excel's own hint
        text = text[declared.end() :]
    separator = declared[1] if declared else separator_of(text[:100_000])
    width, doubted = regularity(text[:100_000], separator)[1], False
    # Spaces that pad a quoted cell are no part of it, and the strict reader would refuse them.
    mark = re.escape(separator)
    text = re.sub(rf'(?<![^{mark}\r\n]) *+("(?:[^"]|"")*+") +(?={mark}|\r|\n|\Z)', r"\1", text)
    is_spaced = bool(re.match(rf"\s*[^{mark}\n]*{mark} ", text))
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for number, cells in enumerate(reader, 1):
            lines = [line for line in separator.join(cells).split("\n") if line.strip()]
            quoted = f"a quote in line {start} of the table joins lines {start} to {reader.line_num} into one row"
            if len(lines) > 1 and width and all(is_row(line, separator, width, is_spaced) for line in lines):
                raise DesignError(
                    f"{quoted}, though each looks like a row; delete the stray quote or, if it is one cell, "
                    "save the table as .xlsx"
                )
            if not doubted and sum(line.count(separator) >= width - 1 for line in lines) > 1:
                doubted = True
                notes.append(f"{quoted}; if they are separate rows, delete the quote")
            yield Row(number, cells)
            start = reader.line_num + 1
    except csv.Error as error:
        raise DesignError(f"line {start} of the table has a stray or unclosed quote ({error})") from None


def is_row(line: str, separator: str, width: int, is_spaced: bool) -> bool:
    """The commas of an address or of £1,000 do not count."""
    in_prose = 0 if is_spaced else len(re.findall(rf"{re.escape(separator)} |(?<=\d),(?=\d{{3}}\b)", line))
    return line.count(separator) - in_prose >= width - 1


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
