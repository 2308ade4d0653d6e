"""Our own parsers, given good input with seeded damage: a result that can be drawn, or a short error."""

import io
import random
import re
import zipfile

import openpyxl
import pytest
from hypothesis import settings

from design_tools.errors import DesignError

ROUNDS = settings().max_examples * 4
TOKEN = re.compile(r"\b[\da-f]{12}\b|[\d.]+|\w+|.", re.DOTALL)
NUMBERS = ["0", "-1", "1e39", "1e999", "1e-40", "99999", "9" * 400, "0.5"]
ODD = [*NUMBERS, "nan", "inf", "", ".", "-", "%", ",", "(", ")", '"', "\n", "\r", " ", "\0", "٣", "²", "é", "😀", ";"]
TABLE = 'Name;Sales;Share\n"A; b";1.250,5 €;12%\nC;(3);-0,5\n'
TEXTS = {
    "path": ("add_path", "d", "M10 10h20v5.5l-3-3C1 2 3 4 5 6s1 2 3 4Q1 2 3 4t5 6a9 8 30 1 0 20 20z"),
    "linear": ("add_rectangle", "fill", "linear-gradient(35deg, red 10% 20%, rgb(0 9 0 / 50%), #00f8 90%)"),
    "radial": ("add_rectangle", "fill", "repeating-radial-gradient(circle closest-side at 30% 20%, red, blue 20%)"),
    "conic": ("add_rectangle", "fill", "conic-gradient(from 0.5turn at left top, cmyk(0, 8, 9, 0) 30deg, blue)"),
    "colour": ("add_rectangle", "fill", "oklch(0.7 0.1 200 / 0.5)"),
    "length": ("add_rectangle", "width", "12.5mm"),
    "offset": ("add_rectangle", "x", "-50%"),
    "sides": ("add_frame", "padding", "4px 2mm 0 1pt"),
    "table": ("add_table", "csv", TABLE),
    "chart": ("add_chart", "csv", 'Name;Sales\n"A; b";1.250,5 €\nC;-980,25 €\n'),
}
CUBE = "LUT_1D_SIZE 2\nLUT_3D_SIZE 2\nDOMAIN_MAX 1 1 1\nLUT_1D_INPUT_RANGE 0 1\n" + "0 0.5 1\n" * 10


def is_number(token):
    """An id is random, so it must not steer the damage."""
    return token[:1].isdigit() and len(token) != 12


def damaged(text, chance):
    tokens = TOKEN.findall(text)
    for _ in range(chance.randint(1, 2)):
        at = chance.randrange(len(tokens))
        tokens[at] = chance.choice(NUMBERS if is_number(tokens[at]) and chance.random() < 0.7 else ODD + tokens[:40])
    return "".join(tokens)


def survives(bench, tool, **arguments):
    """Whether the call was taken."""
    try:
        bench.run((tool, arguments), ("preview", {"max_size": 64}))
    except DesignError as error:
        assert len(str(error)) < 1_500
        return False
    bench.undo()
    return True


@pytest.mark.parametrize("case", TEXTS)
def test_damaged_text(bench, case):
    (tool, name, good), chance = TEXTS[case], random.Random(case)
    assert survives(bench.new(700, 500), tool, **{name: good})
    assert not all([survives(bench, tool, **{name: damaged(good, chance)}) for _ in range(ROUNDS)])  # noqa: C419


@pytest.mark.parametrize("fill", ["linear-gradient({}deg, red, blue)", "radial-gradient(at {}% 0%, red, blue)"])
def test_a_gradients_numbers_are_bounded(bench, fill):
    assert bench.new().refusal("add_rectangle", fill=fill.format("9" * 400))


def test_a_damaged_lookup_table(bench):
    bench.new(20, 20).add_rectangle(name="r", fill="teal")
    chance, taken = random.Random(1), []
    for text in (CUBE, *(damaged(CUBE, chance) for _ in range(ROUNDS))):
        (bench.work / "a.cube").write_text(text, encoding="utf-8")
        taken.append(survives(bench, "apply_lut", layer="r", path="a.cube"))
    assert taken[0] and not all(taken)


def damaged_archives(good, entries, chance):
    """Some with a wrong byte, and some that are sound archives of a damaged entry."""
    for _ in range(ROUNDS // 2):
        at = chance.choice([chance.randrange(len(good)), len(good) - 1 - chance.randrange(250)])
        yield good[:at] + chance.randbytes(1) + good[at + 1 :]
        chosen = chance.choice(entries)
        with zipfile.ZipFile(io.BytesIO(good)) as source, zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
            for name in source.namelist():
                archive.writestr(
                    name, damaged(source.read(name).decode(), chance) if name == chosen else source.read(name)
                )
        yield data.getvalue()


def test_a_damaged_workbook(bench):
    book = openpyxl.Workbook()
    for row in (["Name", "Sales"], ["A", 12.5], ["B", 45_000]):
        book.active.append(row)
    book.active["B2"].number_format, book.active["B3"].number_format = '#,##0.00 "kg";(0)', "d mmm yyyy h:mm"
    book.save(path := bench.work / "a.xlsx")
    assert survives(bench.new(700, 500), "add_table", path="a.xlsx")
    for data in damaged_archives(path.read_bytes(), ["xl/worksheets/sheet1.xml", "xl/styles.xml"], random.Random(1)):
        path.write_bytes(data)
        survives(bench, "add_table", path="a.xlsx")


def test_a_damaged_package(bench):
    bench.new().run(
        ("add_text", {"name": "t", "text": "Blue Hour", "width": 90, "size": 20}),
        ("format_span", {"layer": "t", "match": "Hour", "weight": 700}),
        ("add_path", {"name": "p", "d": "M0 0L50 9Q9 9 0 40z", "fill": "linear-gradient(red, blue)"}),
        ("add_drop_shadow", {"layer": "p", "blur": 3}),
    )
    bench.package_document(path=str(path := bench.work / "a.zip"))
    assert survives(bench.new(), "import_file", path="a.zip")
    for data in damaged_archives(path.read_bytes(), ["document.json"], random.Random(1)):
        path.write_bytes(data)
        survives(bench, "import_file", path="a.zip")
