"""XLSX cells as the text that a spreadsheet shows."""

import datetime
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Context, Decimal
from pathlib import Path
from typing import Any

import openpyxl

from design_tools.errors import DesignError, unknown
from design_tools.formats.archives import refuse_zip_bomb
from design_tools.formats.tables import StoredNumber

ALLOWANCE, MAX_UNPACKED_BYTES = 5_000_000, 300_000_000
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    LookupError,
    ArithmeticError,
    ValueError,
    TypeError,
    SyntaxError,
    OSError,
    EOFError,
    RuntimeError,
)
LITERAL = r'"[^"]*"|\\.|\[[^\]]*\]|[_*].'
SHORT_DATE = "mm-dd-yy"  # stands for the reader's own short date, which the file does not record


def sheet_cells(path: Path, sheet: str | None) -> Iterator[list[str]]:
    """The named sheet, or else the first that is visible."""
    try:
        with zipfile.ZipFile(path) as archive:
            refuse_zip_bomb(archive, path.name, ALLOWANCE, MAX_UNPACKED_BYTES)
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file, path.open("rb") as again:
            values, formulas = (
                worksheet(openpyxl.load_workbook(source, read_only=True, data_only=source is file), sheet)
                for source in (file, again)
            )
            for cells, sources in zip(values.iter_rows(), formulas.iter_rows(), strict=True):
                for cell, source in zip(cells, sources, strict=True):
                    if source.data_type == "f" and cell.value is None and cell.data_type == "n":
                        raise DesignError(f"the formula in {source.coordinate} has no saved value; open and save it")
                yield [shown(cell) for cell in cells]
    except DesignError:
        raise
    except DAMAGE:
        raise DesignError(f"{path.name} is damaged, has a password or is no XLSX; save a plain copy") from None


def worksheet(book: Any, name: str | None) -> Any:
    if name is not None and name not in book.sheetnames:
        raise unknown("sheet", name, book.sheetnames)
    sheet = book[name] if name else [one for one in book.worksheets if one.sheet_state == "visible"][0]  # noqa: RUF015
    sheet.reset_dimensions()  # some programs record them wrongly
    return sheet


def shown(cell: Any) -> str:
    value = cell.value
    if cell.data_type == "e":
        raise DesignError(f"cell {cell.coordinate} shows the error {value}; mend it first")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(datetime.date.min, value)
    if isinstance(value, datetime.datetime):
        return shown_date(value, "yyyy-mm-dd" if cell.number_format == SHORT_DATE else cell.number_format)
    if isinstance(value, int | float):
        return StoredNumber(shown_number(value, cell.number_format))
    return "" if value is None else str(value)


def literal(token: str) -> str:
    """What a piece of a number format that is no placeholder prints."""
    if currency := re.fullmatch(r"\[\$([^-\]]*).*", token):
        return currency[1]
    return {'"': token[1:-1], "\\": token[1:], "[": "", "_": "", "*": ""}.get(token[0], token)


def shown_number(value: float, code: str) -> str:
    sections = code.split(";")
    has_own_sign = value < 0 and len(sections) > 1
    tokens = re.findall(f"{LITERAL}|.", sections[has_own_sign])
    slots = [index for index, token in enumerate(tokens) if token in ("0", "#", "?")]
    if not slots or {"E", "/"} & set(tokens):
        return f"{value:.15g}" if isinstance(value, float) else str(value)
    point = tokens.index(".") if "." in tokens else len(tokens)
    whole_slots, decimals = [at for at in slots if at < point], [tokens[at] for at in slots if at > point]
    amount = Decimal(f"{abs(value):.15g}") * (100 if "%" in tokens else 1)
    rounded = amount.quantize(Decimal(10) ** -len(decimals), ROUND_HALF_UP, Context(prec=400))
    whole, _, fraction = f"{rounded:f}".partition(".")
    digits = list(whole.lstrip("0").zfill(sum(tokens[at] == "0" for at in whole_slots)))
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    pieces = ["" if at in slots or token == "," else literal(token) for at, token in enumerate(tokens)]
    if "," in tokens[slots[0] : slots[-1]]:
        digits = [f"{int(whole):,}"]
    for at in reversed(whole_slots[1:]):  # from the right, so that 000-0000 lays out a phone number
        pieces[at] = digits.pop() if digits else ""
    pieces[min(slots[0], point)] = "".join(digits)
    if point < len(tokens):
        pieces[point] = ("" if whole_slots else "".join(digits)) + (f".{fraction}" if fraction else "")
    return "-" * (value < 0 and not has_own_sign) + "".join(pieces)


def shown_date(value: datetime.datetime, code: str) -> str:
    tokens = re.findall(f"{LITERAL}|am/pm|y+|m+|d+|h+|s+|.", code.split(";")[0], re.IGNORECASE)
    fields = "".join(token[0].lower() if token[0].lower() in "ymdhs" else " " for token in tokens)
    hour = (value.hour % 12 or 12) if "am/pm" in code.lower() else value.hour
    names = {"mmm": "%b", "mmmm": "%B", "ddd": "%a", "dddd": "%A", "yy": "%y", "yyyy": "%Y", "am/pm": "%p"}
    pieces = []
    for at, token in enumerate(tokens):
        is_minute = fields[:at].rstrip().endswith("h") or fields[at + 1 :].lstrip().startswith("s")
        numbers = {"m": value.minute if is_minute else value.month, "d": value.day, "h": hour, "s": value.second}
        if token.lower() in names:
            pieces.append(value.strftime(names[token.lower()]))
        else:
            pieces.append(str(numbers[fields[at]]).zfill(len(token)) if fields[at] in numbers else literal(token))
    return "".join(pieces)
