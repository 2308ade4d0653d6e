import datetime
from xml.etree import ElementTree

import openpyxl
import pptx
import pytest
import zxingcpp
from PIL import Image

from design_tools.document.layers import Text, descendants
from tests.print.readers import by_pdfium, export, mismatch, pdfium_text

CLEAN = 'Name,Ticket No\n"Ångström, Zoë",007\nBo,012\n'
SAVED = {
    "semicolons": "Name;Ticket No\nÅngström, Zoë;007\nBo;012\n",
    "tabs": "Name\tTicket No\nÅngström, Zoë\t007\nBo\t012",
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "title": "Guests; final list,\nName,of event\n\n" + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n,\n\n"),
    "untidy header": CLEAN.replace("Name,Ticket No", " NAME\u00a0, ticket_no ,"),
    "excel hint": "sep=|\nName|Ticket No\nÅngström, Zoë|007\nBo|012\n",
    "padded quotes": CLEAN.replace('",', '" , '),
    "total": CLEAN + "Total,19\n",
    "units": CLEAN.replace("No\n", "No\n,(no.)\n"),
    "fenced": f"```csv\n{CLEAN}```",
    "decomposed": CLEAN.replace("ë", "e\u0308"),
}


def template(bench, text="{{Name}} #{{Ticket No}}", **arguments):
    bench.new(400, 200).add_text(name="who", text=text, x=20, y=20, size=24, **arguments)
    return bench


def texts(bench):
    return [
        layer.text for page in bench.document.pages for layer in descendants(page.children) if isinstance(layer, Text)
    ]


@pytest.mark.parametrize("name", SAVED)
def test_a_table_as_people_save_it(bench, name):
    (bench.work / "t.csv").write_bytes(SAVED[name].encode())
    template(bench).merge_data(path="t.csv")
    assert texts(bench) == ["Ångström, Zoë #007", "Bo #012"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (CLEAN.encode("cp1252"), "CSV UTF-8"),
        (CLEAN.encode("utf-16"), "CSV UTF-8"),
        (CLEAN.replace('"', "").encode(), "row 2 has 3 cells"),
        (CLEAN.replace('ë"', "ë").encode(), "unclosed quote"),
        (CLEAN.replace("No", "Nr").encode(), "did you mean 'Ticket Nr'"),
        (b"Name,name,Ticket No\na,b,c", "two columns"),
        (b"Name,Ticket No\n", "no data"),
        (b"", "empty"),
    ],
)
def test_a_table_that_cannot_be_read_names_the_cause(bench, data, cause):
    (bench.work / "t.csv").write_bytes(data)
    assert cause in template(bench).refusal("merge_data", path="t.csv")


SHOWN = [
    (7, "000", "007"),
    (7.0, "General", "7"),
    ("0042", "@", "0042"),
    (0.1 + 0.2, "General", "0.3"),
    (1234.5, '"£"#,##0.00', "£1,234.50"),
    (-2.675, "0.00;(0.00)", "(2.68)"),
    (4.5, "#,##0.00\\ [$€-407]", "4.50 €"),
    (0.25, "0%", "25%"),
    (5550123, "000-0000", "555-0123"),
    (datetime.datetime(2027, 3, 4), "d mmmm yyyy", "4 March 2027"),
    (datetime.datetime(2027, 3, 4, 15, 5), "dd/mm/yy h:mm AM/PM", "04/03/27 3:05 PM"),
    (datetime.time(9, 30), "hh:mm", "09:30"),
]


def test_xlsx_cells_read_as_the_spreadsheet_shows_them(bench):
    book = openpyxl.Workbook()
    book.active["B1"], book.active["B3"] = "Prices", " name "
    for row, (value, code, _) in enumerate(SHOWN, 4):
        book.active.cell(row, 2, value).number_format = code
    book.save(bench.work / "t.xlsx")
    source = template(bench, "{{Name}}").doc
    bench.merge_data(path="t.xlsx")
    assert texts(bench) == [shown for _, _, shown in SHOWN]
    book.active["B4"] = "=1+1"
    book.save(bench.work / "t.xlsx")
    assert "formula in B4" in bench.refusal("merge_data", doc=source, path="t.xlsx")
    (bench.work / "t.xlsx").write_bytes((bench.work / "t.xlsx").read_bytes()[:900])
    assert "damaged" in bench.refusal("merge_data", doc=source, path="t.xlsx")


def test_cells_stay_text_in_files_and_their_names(bench):
    cells = ["../../up", "<b>&amp;</b>", "{{Name}}", "=1+1", "CON", "a) Tj (", "con"]
    template(bench, "{{Name}}").merge_data(csv="Name\n" + "\n".join(cells), page_name="{{Name}}")
    files = bench.export_all(folder="out", formats=["pdf"], separate=True)["files"]
    assert sorted(files) == sorted(path.name for path in (bench.work / "out").iterdir())
    assert len({name.lower() for name in files}) == len(cells) and "CON.pdf" not in files
    assert [pdfium_text(bench.work / "out" / name).strip() for name in files] == cells


def test_formatting_stays_and_empty_lines_go(bench):
    template(bench, "{{Flat}}\nDear {{Name}},\n{{Firm}}\n{{Town}}").format_span(
        layer="who", match="{{Name}}", weight=700
    )
    bench.merge_data(csv="Name,Firm,Town,Flat\nAlexandra,,Leith,")
    layer = bench.layer("who")
    assert layer.text == "Dear Alexandra,\nLeith"
    assert [(layer.text[start:end], style.weight) for start, end, style in layer.spans] == [("Alexandra", 700)]


def test_pictures_and_qr_codes_follow_the_row(bench):
    (bench.work / "list").mkdir()
    for color, size in (("red", (40, 90)), ("blue", (90, 40))):
        Image.new("RGB", size, color).save(bench.work / "list" / f"{color}.png")
    (bench.work / "list/t.csv").write_text("Id,Photo\n01,red.png\n02,blue.png\n03,\n")
    bench.new(400, 200).place_image(name="face", path="list/red.png", x=10, y=10, width=40)
    bench.add_qr_code(data="ticket:{{Id}}", x=200, y=10, width=180)
    source = bench.doc
    bench.merge_data(path="list/t.csv", images={"face": "photo"})
    pages = [by_pdfium(export(bench), number) for number in range(3)]
    assert [zxingcpp.read_barcode(page).text for page in pages] == ["ticket:01", "ticket:02", "ticket:03"]
    assert [page.getpixel((30, 90)) for page in pages] == [(255, 0, 0), (0, 0, 255), (255, 255, 255)]
    assert "row 2: no picture" in bench.refusal("merge_data", doc=source, csv="Id,P\n1,no.png", images={"face": "P"})


@pytest.mark.parametrize("box", [{}, {"width": 360}, {"width": 360, "height": 30}])
def test_long_text_shrinks_clear_of_its_neighbour_or_is_reported(bench, box):
    template(bench, "{{Name}}", **box).add_rectangle(name="rule", x=20, y=55, width=360, height=2)
    reply = bench.merge_data(csv=f"Name\nBo\n{'Wolfeschlegel ' * 3}\n{'long ' * 200}")
    short, long = (bench.placed(f"page {number}/who") for number in (1, 2))
    assert short.placed.text.size == 24 and 10 < long.placed.text.size < 24
    assert long.bounds.right <= 400 and long.bounds.y + long.placed.text.lines[-1].baseline < 55
    assert [misfit["row"] for misfit in reply["misfits"]] == [4]


def test_the_template_is_untouched_and_privacy_is_inherited(bench):
    bench.new(private=True).add_text(text="{{Name}}", name="who")
    bench.create_master(name="base", layers=["who"])
    bench.add_page()
    before, source = bench.document, bench.doc
    bench.merge_data(csv="Name\nAl\nBo")
    assert bench.document.private and bench.engine.store.draft(source).document == before
    assert [pdfium_text(export(bench), number).strip() for number in range(4)] == ["Al", "Al", "Bo", "Bo"]
    ids = [layer.id for page in bench.document.pages for layer in descendants(page.children)]
    assert len(ids) == len(set(ids))


def test_merged_cards_on_sheets(bench):
    bench.new("90mm", "55mm", bleed="3mm").add_text(text="N{{Id}}", x=30, y=30)
    reply = bench.merge_data(csv="Id\n" + "\n".join(map(str, range(11))), sheet="a4-portrait")
    assert (reply["pages"], reply["across"], reply["down"]) == (2, 2, 4)
    assert pdfium_text(export(bench), 1).split() == ["N8", "N9", "N10"]


def test_a_sheet_repeats_a_card_with_bleed_and_marks_at_the_cuts(bench):
    bench.new(200, 100, bleed=10, background="red").impose_sheet(sheet="500x300", margin=20)
    pixels = bench.pixels(width=2000)[..., :3]
    red, dark = (pixels == (255, 0, 0)).all(axis=2), pixels.max(axis=2) < 200
    assert red[160:1040, 120:1880].mean() > 0.99 and red.sum() == pytest.approx(4 * 880 * 480, rel=0.01)
    for x in (40, 240, 260, 460):
        assert dark[100, 4 * x - 2 : 4 * x + 2].any()
    assert dark[100].sum() <= 8


def numbered(bench, count):
    bench.new(100, 100).add_page(count=count - 1)
    bench.add_page_numbers(format="p{page}", size=12)
    return bench


def test_booklet_and_duplex_order(bench):
    source = numbered(bench, 8).doc
    bench.impose_sheet(sheet="300x200", scheme="booklet")
    order = [pdfium_text(export(bench), side).split() for side in range(4)]
    assert order == [["p8", "p1"], ["p2", "p7"], ["p6", "p3"], ["p4", "p5"]]
    bench.impose_sheet(doc=source, sheet="400x200", scheme="duplex")
    front, back = bench.box("item 1"), bench.box("item 2")
    assert back.x == pytest.approx(400 - front.right) and back.y == front.y


def test_imposing_changes_no_line_of_flowing_text(bench):
    bench.new(240, 200, margins=13).add_page()
    bench.set_baseline_grid(step=19)
    story = "The tide goes out across the flats and leaves the boats leaning on their keels. " * 4
    for number, text in ((1, story), (2, "")):
        bench.add_text(
            name=f"t{number}", text=text, x=20, y=27, width=200, height=130, size=14, align="justify", page=number
        )
    bench.thread_text(layers=["t1", "t2"])
    bench.add_text(text="Long caption " * 3, x=20, y=165, size=20, min_size=8)
    pages = [by_pdfium(export(bench), number) for number in range(2)]
    bench.impose_sheet(sheet="480x200", margin=0, marks=False)
    sheet = by_pdfium(export(bench))
    assert [mismatch(page, sheet.crop((240 * at, 0, 240 * at + 240, 200))) for at, page in enumerate(pages)] == [0, 0]


def test_a_page_too_large_for_the_sheet_is_refused(bench):
    assert "larger sheet" in bench.new("210mm", "297mm").refusal("impose_sheet", sheet="a4")


def test_cells_stay_text_in_svg(bench):
    cell = "<b>Fish & chips</b> ]]> &amp;"
    template(bench, "{{Name}}").merge_data(csv=f'Name,Id\n"{cell}",1')
    drawing = ElementTree.parse(bench.export(path="a.svg")["path"])
    assert ["".join(text.itertext()) for text in drawing.findall(".//{*}text")] == [cell]


def test_cells_stay_text_in_pptx(bench):
    cell = "<b>Fish & chips</b> ]]> &amp; _x0041_"
    template(bench, "{{Name}}").merge_data(csv=f'Name,Id\n"{cell}",1')
    (slide,) = pptx.Presentation(bench.export(path="a.pptx")["path"]).slides
    texts = [shape.text_frame.text for shape in slide.shapes if shape.has_text_frame and shape.text_frame.text]
    assert [" ".join(text.replace("_x005F_", "_").split()) for text in texts] == [cell]
