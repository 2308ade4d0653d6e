import json

import openpyxl
import pytest

from tests.vector.measures import copy_of


def table(*cells):
    return "Item;Sales\n" + "".join(f"r{number};{cell}\n" for number, cell in enumerate(cells, 1))


def charted(bench, **source):
    bench.new(900, 600).add_chart(**source)
    return [series["values"] for series in json.loads(bench.layer("chart").recipe)["series"]]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.250", "3,5"], [1250, 3.5]),
        (["1.250", "3.5"], [1.25, 3.5]),
        (["1,250", "0,125"], [1.25, 0.125]),
        (["1.250", "2.000.000"], [1250, 2_000_000]),
        (["980", "1.250", "1.431"], [980, 1250, 1431]),
        (["980", "1,250"], [980, 1250]),
        (["1.250,50 €", "12,- €", "-3 €"], [1250.5, 12, -3]),
        (["$1,250", "($300)", "-$4", "$-5"], [1250, -300, -4, -5]),
        (["1\u202f250,5", "1 000", "\u22127"], [1250.5, 1000, -7]),
        (["CHF 1'250.50", "1\u2019000"], [1250.5, 1000]),
        (["₹1,25,000", "1,00,00,000"], [125_000, 10_000_000]),
        (["1.5E+03", ".5", "+2", "4-", "n/a", "\u2013"], [1500, 0.5, 2, -4, None, None]),
        (["\uff11\uff12\uff0e\uff15"], [12.5]),
        (["12,5 %", "7%"], [12.5, 7]),
        (["\u0661\u0662\u066b\u0665"], [12.5]),
    ],
)
def test_numbers_are_read_as_people_write_them(bench, cells, values):
    assert charted(bench, csv=table(*cells)) == [values]


@pytest.mark.parametrize("cells", [["1.250", "2.300"], ["1.250", "2"], ["1.250", "1,5", "2.5"]])
def test_an_ambiguous_number_stops_until_the_mark_is_given(bench, cells):
    message = bench.new().refusal("add_chart", csv=table(*cells))
    assert "'1.250' (row 'r1', column 'Sales') could be 1.25 or 1250" in message
    assert "decimal: ','" in message
    assert charted(bench, csv=table(*cells), decimal=",")[0][0] == 1250
    assert charted(bench, csv=table(*cells), decimal=".")[0][0] == 1.25


@pytest.mark.parametrize(
    "cell", ["1.2.3", "12,34,5", "10-20", "(5", "1 2", "2024-01-05", "1e99", "9" * 99, "1.2k", "5%"]
)
def test_what_would_be_misread_is_refused_by_name(bench, cell):
    assert repr(cell[:30]) in bench.new().refusal("add_chart", csv=table("7", cell))


def test_columns_share_their_mark_and_their_unit(bench):
    assert charted(bench, csv="Q;A;B\nQ1;1.250;0,5") == [[1250], [0.5]]
    assert "different units" in bench.refusal("add_chart", csv="Q;A;B\nQ1;900k;2M")


def test_a_chart_writes_numbers_as_its_table_did(bench):
    charted(bench, csv=table("1.250,5 €", "980 €"), show_values=True)
    assert {"1.250,5 €", "980,0 €"} <= set(copy_of(bench, "chart"))
    bench.edit_chart(layer="chart", csv=table("2000", "3000"))
    assert "3.000 €" in copy_of(bench, "chart")


def test_a_total_is_no_slice_of_the_pie(bench):
    assert charted(bench, kind="pie", csv=table(1, 2) + "Total;3") == [[1, 2]]


def test_a_later_worksheet_can_be_named(bench):
    book = openpyxl.Workbook()
    book.active.append(["Cover"])
    sheet = book.create_sheet("Data")
    for row in (("Item", "Sales"), ("Tea", 4)):
        sheet.append(row)
    book.save(bench.work / "sales.xlsx")
    assert charted(bench, path="sales.xlsx", worksheet="Data") == [[4]]


def test_a_workbooks_numbers_are_never_in_doubt_but_its_text_is(bench):
    def saved(*cells):
        book = openpyxl.Workbook()
        for row in (("Item", "Sales"), *(("r", cell) for cell in cells)):
            book.active.append(row)
        book.save(bench.work / "sales.xlsx")
        return "sales.xlsx"

    assert charted(bench, path=saved(1.125, 2.375)) == [[1.125, 2.375]]
    assert charted(bench, path=saved(1.125, "3,5", "1.250")) == [[1.125, 3.5, 1250]]
    assert "could be" in bench.refusal("add_chart", path=saved(1.5, "1.250"))


@pytest.mark.parametrize(
    ("code", "stored", "values", "wrapping"),
    [
        ("0.00;[Red]0.00", [-40, 60], [-40, 60], "{}"),
        ("0", [0.4, 1.26], [0.4, 1.26], "{}"),
        ('$#,##0,"K"', [25_400, 900], [25_400, 900], "${}"),
        ('[>=1000000]0.0,,"M";[>=1000]0,"K";0', [2e6, 3000, 7], [2e6, 3000, 7], "{}"),
        ('"▲"0%;"▼"0%', [0.07, -0.125], [7, -12.5], "{}%"),
        (r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)', [-3, 0], [-3, 0], "${}"),
        ("#,##0.00 [$€-407];;", [4.5, 0], [4.5, 0], "{} €"),
        ('# ?/8" in"', [1.5, "#N/A"], [1.5, None], "{} in"),
        ("[h]:mm", [1.5, 0.25], [36, 6], "{} h"),
    ],
)
def test_a_workbooks_values_are_charted_however_they_are_shown(bench, code, stored, values, wrapping):
    book = openpyxl.Workbook()
    book.active.append(["Item", "Sales"])
    for row, value in enumerate(stored, 2):
        book.active.cell(row, 1, "r")
        book.active.cell(row, 2, value).number_format = code
    book.save(bench.work / "t.xlsx")
    assert charted(bench, path="t.xlsx") == [values]
    assert json.loads(bench.layer("chart").recipe)["format"] == wrapping


@pytest.mark.parametrize(
    ("csv", "values"),
    [
        ("Apples,10\nPears,20", [[10, 20]]),
        ("Apples,10", [[10]]),
        ("Fruit sold\n\nApples,$10,n/a\nPears,20,3", [[10, 20], [None, 3]]),
        ("2025,2010\n2026,40", [[2010, 40]]),
        ("Rent,2000\nWages,1990", [[2000, 1990]]),
        ("Region,2025,2026\nNorth,4,5", [[4], [5]]),
        ("Region,2026\nNorth,4\nSouth,5", [[4, 5]]),
        ("Week,1,2,3\nNorth,4,5,6", [[4], [5], [6]]),
        ("Dose,10mg,20mg\nAdults,4,5", [[4], [5]]),
        ("Apples,10,ripe\nPears,20,\nFigs,5,due 4 May", [[10, 20, 5]]),
        (",Sales\nNorth,4\nSouth,5", [[4, 5]]),
    ],
)
def test_a_first_row_is_charted_unless_it_names_the_series(bench, csv, values):
    assert charted(bench, csv=csv) == values


def test_the_caller_can_say_whether_there_is_a_header(bench):
    assert charted(bench, csv="Rent,2000\nFood,450", header=False) == [[2000, 450]]
    assert charted(bench, csv="Size,38\nSold,4", header=True) == [[4]]
