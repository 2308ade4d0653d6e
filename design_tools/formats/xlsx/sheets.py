"""The rows of a workbook, as the person who saved it saw them."""

import datetime
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.styles.numbers import BUILTIN_FORMATS, BUILTIN_FORMATS_MAX_SIZE
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import CALENDAR_MAC_1904, to_excel
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from design_tools.errors import DesignError, unknown
from design_tools.formats.archives import refuse_zip_bomb
from design_tools.formats.cells import MAX_COLUMNS, Row, filled, some_rows
from design_tools.formats.xlsx.amounts import amount_of
from design_tools.formats.xlsx.codes import section_for, shown_text
from design_tools.formats.xlsx.dates import shown_date
from design_tools.formats.xlsx.numbers import shown_number
from design_tools.limits import within

ALLOWANCE, MAX_UNPACKED_BYTES = 5_000_000, 300_000_000
DAMAGE = (
    zipfile.BadZipFile, zlib.error, LookupError, ArithmeticError, ValueError, TypeError, SyntaxError, OSError,
    EOFError, RuntimeError,
)  # fmt: skip
# The file does not record the dates and times that follow the reader's system. openpyxl misspells 44 and 47.
BUILT_IN = {
    **BUILTIN_FORMATS,
    **dict.fromkeys((14, *range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd"),
    **dict.fromkeys((32, 34), "h:mm"),
    **dict.fromkeys((33, 35), "h:mm:ss"),
    22: "yyyy-mm-dd hh:mm",
    44: '"$"#,##0.00;"$"(#,##0.00);"$"-',
    47: "mm:ss.0",
}


def sheet_rows(path: Path, name: str | None, notes: list[str], hidden_rows: bool, hidden_columns: bool) -> list[Row]:
    try:
        with zipfile.ZipFile(path) as archive:
            refuse_zip_bomb(archive, path.name, ALLOWANCE, MAX_UNPACKED_BYTES)
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
            sheets = candidates(openpyxl.load_workbook(file, read_only=True, keep_links=False), name)
            for sheet in sheets:
                others = ", ".join(repr(other.title) for other in sheets[:12] if other is not sheet)
                notes[:] = [f"read the sheet {sheet.title!r}; `worksheet` can name {others}"] if others else []
                reader = SheetReader(sheet, hidden_rows, hidden_columns)
                if (rows := filled(reader.rows(notes))) or reader.left_rows:
                    return rows
            return []
    except DesignError:
        raise
    except DAMAGE:
        raise DesignError(f"{path.name} is damaged, has a password or is no XLSX; save a plain copy") from None


def candidates(book: Any, name: str | None) -> list[Any]:
    """The named sheet, or else the visible ones, starting with the one that was open when the book was saved."""
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    if name is None:
        visible = (sheet for sheet in sheets.values() if sheet.sheet_state == "visible")
        return sorted(visible, key=lambda sheet: sheet is not book.active)
    if name not in sheets:
        raise unknown("sheet", name, sheets)
    return [sheets[name]]


def is_hidden(attributes: Mapping[str, str], size: str) -> bool:
    """A filter, a collapsed outline and the Hide command all set the same attribute."""
    return attributes.get("hidden") in ("1", "true") or float(attributes.get(size, 1)) == 0


def shown(value: float, code: str, is_1904: bool = False) -> str:
    section, is_negative = section_for(value, code)
    if section.is_date:
        return shown_date(value if is_negative else abs(value), section, is_1904)
    return shown_number(value, section.tokens, is_negative)


class SavedValues(WorkSheetParser):  # type: ignore[misc]
    """openpyxl's streaming parser, since its public reader drops what is hidden and guesses which cells are dates."""

    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell: dict[str, Any] = super().parse_cell(element)
        is_empty = cell["value"] is None and cell["data_type"] == "n"
        return cell | {"is_unsaved": is_empty and element.find(FORMULA_TAG) is not None}


class SheetReader:
    def __init__(self, sheet: Any, hidden_rows: bool, hidden_columns: bool) -> None:
        self.sheet, self.book = sheet, sheet.parent
        self.keeps_rows, self.keeps_columns = hidden_rows, hidden_columns
        self.left_rows: list[int] = []
        codes = BUILT_IN | dict(enumerate(self.book._number_formats, BUILTIN_FORMATS_MAX_SIZE))
        self.codes = {at: codes.get(style.numFmtId, "General") for at, style in enumerate(self.book._cell_styles)}

    def rows(self, notes: list[str]) -> Iterator[Row]:
        left_columns, hidden = set[int](), None
        with self.sheet._get_source() as source:
            parser = SavedValues(source, self.sheet._shared_strings, data_only=True)
            for number, cells in parser.parse():
                if hidden is None:  # the columns come first in the file, so they are known by now
                    hidden = set() if self.keeps_columns else hidden_in(parser.column_dimensions)
                cells = [cell for cell in cells if cell["value"] is not None or cell["is_unsaved"]]
                if is_hidden(parser.row_dimensions.pop(str(number), {}), "ht") and cells and not self.keeps_rows:
                    self.left_rows.append(number)
                elif cells:
                    left_columns |= hidden & {cell["column"] for cell in cells}
                    yield self.row(number, [cell for cell in cells if cell["column"] not in hidden])
        left = [some_rows(self.left_rows)] if self.left_rows else []
        left += [f"column {get_column_letter(column)}" for column in sorted(left_columns)[:6]]
        if left:
            notes.append(f"hidden or filtered, so left out: {'; '.join(left)}. `include_hidden: true` reads them")

    def row(self, number: int, cells: list[dict[str, Any]]) -> Row:
        width = max((cell["column"] for cell in cells), default=0)
        within(width, MAX_COLUMNS, "columns in the table")
        texts, amounts, errors = [""] * width, {}, {}
        for cell in cells:
            at, value, code = cell["column"] - 1, cell["value"], self.codes.get(cell["style_id"], "General")
            address = f"{get_column_letter(at + 1)}{number}"
            if cell["is_unsaved"]:
                raise DesignError(f"the formula in {address} has no saved value; open and save it")
            if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
                value = to_excel(value, self.book.epoch)
            if cell["data_type"] == "e":
                texts[at], errors[at] = value, address
            elif isinstance(value, bool):
                texts[at] = str(value).upper()
            elif isinstance(value, str):
                texts[at] = shown_text(value, code)
            else:
                try:
                    texts[at] = shown(value, code, self.book.epoch == CALENDAR_MAC_1904)
                except OverflowError:  # too large for a date
                    texts[at], errors[at] = "#####", address
                if amount := amount_of(value, code):
                    amounts[at] = amount
        return Row(number, texts, amounts, errors)


def hidden_in(columns: Mapping[str, Mapping[str, str]]) -> set[int]:
    spans = (span for span in columns.values() if is_hidden(span, "width"))
    return {at for span in spans for at in range(int(span["min"]), min(int(span["max"]), 16_384) + 1)}
