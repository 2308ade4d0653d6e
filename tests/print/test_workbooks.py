import datetime
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from design_tools.errors import DesignError
from design_tools.formats.tables import grid, parse_rows, read_rows
from design_tools.formats.xlsx.amounts import amount_of
from design_tools.formats.xlsx.sheets import shown
from tests.print.test_merge import template, texts

DAY = datetime.datetime(2027, 3, 4, 15, 5)
SHOWN = [
    (25_000, '$#,##0,"K"', "$25K"),
    (1_250_000, '0.0,,"M"', "1.3M"),
    (0, '0;(0);"free"', "free"),
    (-40, "0.00_);[Red]0.00", "-40.00"),
    (-40, "0.00_);[Red](0.00)", "(40.00)"),
    (-4, '"a;b"0', "-a;b4"),
    (-0.004, "0.00", "0.00"),
    (1.005, "0.00", "1.01"),
    (0.5, "#.0#", ".5"),
    (7, "0,000", "0,007"),
    (5550123, "[<=9999999]###-####;(###) ###-####", "555-0123"),
    (2125550123, "[<=9999999]###-####;(###) ###-####", "(212) 555-0123"),
    (-5, '[>=1000000]0,,"M";[>=1000]0,"K";0', "-5"),
    (1, '[=1]0" seat";0" seats"', "1 seat"),
    (-1234.5, r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)', "$(1,234.50)"),
    (1234.5, r"[$CHF-807]\ #,##0.00", "CHF 1,234.50"),
    (4.5, "0.00 EUR", "4.50 EUR"),
    (12, 'General" kg"', "12 kg"),
    (1 / 3, "General", "0.333333333"),
    (4006381333931, "General", "4006381333931"),
    (1.5, "# ?/?", "1 1/2"),
    (0.3, "# ??/16", "5/16"),
    (1.99, "# ?/?", "2"),
    (2.25, "?/?", "9/4"),
    (99_999, "0.00E+00", "1.00E+05"),
    (0.0123, "##0.0E+0", "12.3E-3"),
    (1.5, "[h]:mm", "36:00"),
    (datetime.timedelta(minutes=75, seconds=3.456), "[mm]:ss.00", "75:03.46"),
    (0.5, 'd "days" h:mm', "0 days 12:00"),
    (DAY, "mm-dd-yy", "2027-03-04"),
    (DAY, "ddd d mmm, h:mm am/pm", "Thu 4 Mar, 3:05 PM"),
    (DAY, "[$-407]dddd, d. mmmm yyyy", "Donnerstag, 4. März 2027"),
    (DAY, "[$-pl-PL]d mmmm", "4 marca"),
    (DAY, r"[$-F800]dddd\,\ mmmm\ dd\,\ yyyy", "Thursday, March 4, 2027"),
    (DAY, '[$-411]ggge"年"m"月"', "令和9年3月"),
    (DAY, "[$-107041E]d/m/yyyy", "4/3/2570"),
    ("Ada", '"Dr "@', "Dr Ada"),
]


def saved(bench, book):
    book.save(bench.work / "t.xlsx")
    return "t.xlsx"


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def test_cells_read_as_excel_shows_them(tmp_path):
    book = workbook()
    for row, (value, code, _) in enumerate(SHOWN, 1):
        book.active.cell(row, 1, value).number_format = code
    book.save(tmp_path / "t.xlsx")
    assert grid(read_rows(tmp_path / "t.xlsx")) == [[text] for _, _, text in SHOWN]


@pytest.mark.parametrize("as_iso", [False, True])
def test_dates_counted_from_1904_are_the_same_days(tmp_path, as_iso):
    book = workbook([DAY])
    book.epoch, book.iso_dates = CALENDAR_MAC_1904, as_iso
    book.save(tmp_path / "t.xlsx")
    assert grid(read_rows(tmp_path / "t.xlsx")) == [["2027-03-04 15:05:00"]]


PIECES = [*'0#?.,;/%"\\_*@ 8', "E+", "[h]", "[>1]", "[$-411]", "General", "mm", "ddd", "s", "e", "b", "g", "AM/PM"]


@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join), st.floats(-1e5, 1e5))
def test_no_format_code_makes_a_workbook_unreadable(code, value):
    shown(value, code), amount_of(value, code)


def test_the_sheet_that_was_open_is_read_and_an_error_names_it(bench):
    book = workbook(["Name"], ["draft"])
    final, notes, _ = (book.create_sheet(name) for name in ("Final", "Notes", "Empty"))
    final["A1"], final["A2"], notes["A1"], book.active = "Name", "final", "Ask Bo", 1
    source = template(bench, "{{Name}}").doc
    assert "'Final'" in bench.merge_data(path=saved(bench, book))["notes"][0] and texts(bench) == ["final"]
    book.active = 2
    assert "read the sheet 'Notes'" in bench.refusal("merge_data", doc=source, path=saved(bench, book))
    book.active = 3
    assert grid(read_rows(bench.work / saved(bench, book))) == [["Name"], ["draft"]]


def test_what_is_filtered_or_hidden_is_left_out(bench):
    book = workbook(["Name", "Cost", "Margin", "Price"], ["Tea", 1, 2, 3], ["Old", 1, 1, 2], ["Pie", 4, 5, 9])
    book.active.row_dimensions[3].hidden = True
    book.active.column_dimensions.group("B", "C", hidden=True)
    path = saved(bench, book)
    assert "row 3; column B; column C" in bench.new().add_table(path=path)["notes"][0]
    assert texts(bench) == ["Name", "Price", "Tea", "3", "Pie", "9"]
    bench.add_chart(path=path)
    assert json.loads(bench.layer("chart").recipe)["series"] == [{"name": "Price", "values": [3, 9]}]
    template(bench, "{{Name}} {{Cost}}").merge_data(path=path)
    assert texts(bench) == ["Tea 1", "Pie 4"]
    template(bench, "{{Name}}").merge_data(path=path, include_hidden=True)
    assert texts(bench) == ["Tea", "Old", "Pie"]


def test_an_error_cell_stops_only_a_call_that_uses_it(bench):
    path = saved(bench, workbook(["Name", "Seat"], ["Bo", "#REF!"]))
    assert "B2 shows the error #REF!" in template(bench, "{{Seat}}").refusal("merge_data", path=path)
    assert "B2 shows the error #REF!" in bench.refusal("add_table", path=path)
    assert template(bench, "{{Name}}").merge_data(path=path)["rows"] == 1


@pytest.mark.parametrize(
    "body", ['"Big Al,3\nBob,4\nPizza 14",5\nCy,6', 'Bob,"\nCy,"\nDi,4', '"Big Al,3\nBob,4\nCy,6', '"Al,3\n"Bob",4']
)
def test_a_stray_quote_is_refused_by_its_line(body):
    with pytest.raises(DesignError, match=r"quote in line 2 |line 2 .* quote"):
        parse_rows(f"Name,Price\n{body}", [])


@pytest.mark.parametrize("cell", ["1 High St\nLeith, Edinburgh", "First prize\n£1,000", "One\nTwo"])
def test_a_cell_of_several_lines_is_kept(cell):
    assert grid(parse_rows(f'Name,Note\nBo,"{cell}"\nCy,14" pizza', []))[1:] == [["Bo", cell], ["Cy", '14" pizza']]


def test_lines_that_only_might_be_rows_are_noted():
    parse_rows('Name\n"Big Al\nBob\nPizza 14"\nCy', notes := [])
    assert "joins lines 2 to 4" in notes[0]
