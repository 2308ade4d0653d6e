"""A table's numbers, as people write them: 1,250.5 or 1.250,5, with signs, currencies and units."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from design_tools.content.chart_recipe import DecimalMark
from design_tools.content.scales import MAX_VALUE
from design_tools.errors import DesignError
from design_tools.formats.cells import Amount

Cell = str | Amount
MAX_CELL = 60
GAPS = {"", "-", "--", "—", "na", "n/a", "#n/a", "n.a.", "nan", "null", "none"}
CURRENCY = r"[A-Z]{0,2}[$¢-¥\u20a0-\u20c0]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|BRL|kr\.?|zł|Kč"
CELL = re.compile(
    rf"(?P<sign>[-+(]?) ?(?P<before>(?:{CURRENCY}) ?)?(?P<inner>[-(]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?(?:[eE][-+]?\d{1,3})?)(?:[.,]-)?"
    r"(?P<after> ?[^-+\d\s.,()][^-\d\s()]{0,7})?(?P<end>[-)]?)"
)
PLAIN = str.maketrans("\u2212\u2013\u2019\u066b\u066c\u00a0\u2009\u202f", "--'.'   ", "\u200b\u200e\u200f\ufeff")
PLAIN |= {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}  # full-width digits and signs
SPELLINGS: tuple[tuple[DecimalMark, str], ...] = ((".", ","), (",", "."))


class Numeral(NamedTuple):
    text: str
    place: str
    readings: dict[DecimalMark, float]  # under each decimal mark that makes sense of it
    format: str  # what surrounds the digits, such as '${}'
    is_stored: bool  # as a number in a workbook, so it says nothing of its author's decimal mark

    @property
    def unit(self) -> str:
        return self.format.replace("{}", "").replace(" ", "")


class Numbers(NamedTuple):
    columns: list[list[float | None]]
    decimal: DecimalMark | None  # None if nothing shows it
    format: str | None  # if all the cells share one


def readings_of(digits: str) -> dict[DecimalMark, float]:
    readings = {}
    for mark, other in SPELLINGS:
        grouped = rf"(?!0)\d{{1,3}}(?P<group>[{other}' ])(?:(?:\d{{3}}(?P=group))*|(?:\d\d,)+)\d{{3}}"  # or in lakhs
        if re.fullmatch(rf"(?:{grouped}|\d*)(?:[{mark}]\d+)?(?:[eE].*)?", digits):
            readings[mark] = float(re.sub(f"[{other}' ]", "", digits).replace(mark, "."))
    return readings


def numeral(cell: Cell, place: str) -> Numeral | None:
    if isinstance(cell, Amount) and abs(cell.value) <= MAX_VALUE:
        return Numeral(cell.format.replace("{}", f"{cell.value:g}"), place, {".": cell.value}, cell.format, True)
    text = cell if isinstance(cell, str) else f"{cell.value:g}"
    plain = text.translate(PLAIN).removeprefix("'").strip()
    if plain.lower() in GAPS:
        return None
    found = CELL.fullmatch(plain) if len(plain) <= MAX_CELL else None
    readings = readings_of(found["digits"]) if found else {}
    signs = found["sign"] + found["inner"] + found["end"] if found else ""
    if not (found and readings and signs in ("", "+", "-", "()") and max(readings.values()) <= MAX_VALUE):
        raise DesignError(
            f"{text[:30]!r} {place} is not a number to chart; "
            "under one header row and right of the labels, write each cell like 1250.5 or leave it empty"
        )
    before, after = found["before"] or "", found["after"] or ""
    # Where these signs lead, a comma groups thousands. A point proves nothing: $1.250 is over a thousand pesos.
    if "." in readings and before in ("$", "£", "¥", "₹") and "," in found["digits"]:
        readings = {".": readings["."]}
    if signs in ("-", "()"):
        readings = {mark: -value for mark, value in readings.items()}
    return Numeral(text, place, readings, f"{before}{{}}{after}", False)


def marks_in(cells: Iterable[Numeral]) -> set[DecimalMark]:
    return {mark for cell in cells if len(cell.readings) == 1 and not cell.is_stored for mark in cell.readings}


def marks_by_size(column: Sequence[Numeral]) -> set[DecimalMark]:
    """Beside 980, 1.250 is over a thousand: whatever padded a fraction with that zero would have written 980.000."""
    digits = [re.sub(r"[^\d.,]", "", cell.text) for cell in column if not cell.is_stored]
    if not any(re.fullmatch(r"[1-9]\d\d", one) for one in digits):
        return set()
    return {mark for mark, other in SPELLINGS for one in digits if re.fullmatch(rf"[1-9]\d?[{other}]\d\d0", one)}


def value_of(cell: Numeral, marks: set[DecimalMark]) -> float:
    values = set(cell.readings.values())
    if len(values) > 1 and len(marks) != 1:
        raise DesignError(
            f"{cell.text!r} {cell.place} could be {cell.readings['.']:g} or {cell.readings[',']:g}; "
            "give decimal: '.' for the first or decimal: ',' for the second"
        )
    return values.pop() if len(values) == 1 else cell.readings[next(iter(marks))]


def check_units(cells: Sequence[Numeral]) -> None:
    """Only a currency may be left off some cells: 1.2k is not 1.2."""
    marked = [cell for cell in cells if cell.unit]
    for cell in cells if marked else ():
        first = marked[0]
        if cell.unit != first.unit and (cell.unit or not re.fullmatch(CURRENCY, first.unit)):
            raise DesignError(
                f"{first.text!r} {first.place} and {cell.text!r} {cell.place} have different units; write both in one"
            )


def read_numbers(labels: list[str], names: list[str], table: list[list[Cell]], decimal: DecimalMark | None) -> Numbers:
    """The values of a table's columns.

    A cell such as 1.250 follows `decimal`, or else the cells of its column, or of the table, that read only one way.
    """
    columns = [
        [
            numeral(cell, f"(row {label[:30]!r}, column {name[:30] or number!r})")
            for label, cell in zip(labels, column, strict=True)
        ]
        for number, (name, column) in enumerate(zip(names, table, strict=True), 2)
    ]
    filled = [[cell for cell in column if cell] for column in columns]
    cells = [cell for column in filled for cell in column]
    overall = {decimal} if decimal else marks_in(cells) or set().union(*map(marks_by_size, filled))
    values = []
    for column, present in zip(columns, filled, strict=True):
        check_units(present)
        marks = overall if decimal else marks_in(present) or overall
        values.append([value_of(cell, marks) if cell else None for cell in column])
    if any(cell.unit != "%" and not re.fullmatch(f"{CURRENCY}|", cell.unit) for cell in cells):
        check_units(cells)  # the columns share an axis, so one in k cannot stand beside one in M
    formats = {cell.format for cell in cells}
    return Numbers(
        values,
        next(iter(overall)) if len(overall) == 1 else None,
        formats.pop() if len(formats) == 1 and cells[0].unit else None,
    )
