import io
import itertools
import json
import math

import numpy as np
import pytest
import resvg_py
import zxingcpp
from PIL import Image
from pytest import approx

from design_tools.content import codes, icons
from design_tools.content.scales import ticks, written
from design_tools.document.color import Color, contrast_ratio
from design_tools.document.layers import Text, descendants
from design_tools.document.tree import parts
from tests.vector.measures import copy_of, ink

ROWS = [["Plan", "Notes", "Price"], ["Solo", "For one", "$9.00"], ["Team", "A long note that wraps " * 3, "$1,290.00"]]
MENU = [
    {"heading": "Small plates"},
    {"name": "Leeks", "price": "8.50", "description": "Romesco, hazelnuts and smoked oil from the hills above town"},
    {"name": "Bread", "price": "4"},
    {"heading": "Mains"},
    {"name": "A whole roast turbot for two to share, with brown butter", "price": "64.00", "description": "To order"},
]
QUARTERS = ["Q1", "Q2", "Q3"]
TWO = [{"name": "Shops", "values": [10, 40, 25]}, {"name": "Online", "values": [5, 20, 35]}]


def baselines(bench, name):
    texts = (bench.placed(layer.id) for layer in descendants(bench.layer(name).children) if isinstance(layer, Text))
    return [here.matrix.point(0, line.baseline)[1] for here in texts for line in here.placed.text.lines]


def scanned(bench):
    return [code.text for code in zxingcpp.read_barcodes(bench.pixels()[..., 1].astype(np.uint8))]


@pytest.mark.parametrize("name", ["coffee", "tag", "palette", "calendar", "wifi", "database"])
def test_an_icon_draws_as_resvg_draws_its_source(bench, name):
    bench.new(192, 192).add_icon(icon=name, width="100%", color="black")
    [(svg,)] = icons.query("select svg from icons where name = ?", name)
    theirs = np.asarray(Image.open(io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_string=svg, width=192)))))[..., 3] / 255
    assert np.abs(ink(bench) - theirs).sum() < 0.02 * theirs.sum()


def test_icons_are_found_by_meaning(bench):
    assert bench.find_icons(query="phone")["icons"][0] == "phone"
    assert "mail" in bench.find_icons(query="email")["icons"][:5]
    assert "shopping-cart" in bench.new().refusal("add_icon", icon="cart")


@pytest.mark.parametrize("fill", ["gold", "navy", "#777", "linear-gradient(#fde, #fda)"])
def test_a_button_hugs_and_centres_a_label_that_reads(bench, fill):
    bench.new(600, 200).add_button(text="Go", name="cta", size=20, fill=fill, padding="10 30")
    bench.set_text(layer="cta label", text="Reserve a table")
    button, label = bench.box("cta"), bench.box("cta label")
    assert button.center == approx(label.center) and button.width == approx(label.width + 60)
    ground = next(parts(bench.layer("cta").fill, Color))
    assert contrast_ratio(bench.layer("cta label").style.fill, ground) >= 4.5


def test_price_lists_share_baselines_and_align_prices(bench):
    bench.new(800, 600).add_price_list(items=MENU, name="a", x=20, y=20, width=340, size=20, heading_font="Lora")
    bench.add_price_list(items=MENU[1:], name="b", x=420, y=20, width=300, size=20)
    lines = np.array(baselines(bench, "a") + baselines(bench, "b"))
    steps = (lines - lines[0]) / 26
    assert steps == approx(steps.round(), abs=0.01)
    assert [bench.box(f"a {n} price").right for n in (2, 3, 5)] == approx([360] * 3)
    assert bench.box("a 5 name").right < bench.box("a 5 price").x
    leader = bench.box("a 3 leader")
    row = ink(bench)[int(leader.center[1]), int(leader.x) : int(leader.right)]
    assert (np.diff((row > 0.2) * 1) == 1).sum() == approx(leader.width / 7.5, abs=2)


def test_a_price_list_sits_on_the_pages_baseline_grid(bench):
    bench.new(500, 700).set_baseline_grid(step=24, start=10)
    bench.add_price_list(items=MENU, name="a", x=20, y=33, width=400, size=18)
    steps = (np.array(baselines(bench, "a")) - bench.document.pages[0].baseline_grid[0]) / 24
    assert steps == approx(steps.round(), abs=0.01)


def test_a_table_is_the_same_from_rows_text_and_a_file(bench):
    text = 'Name,Fee\n"Osei, Zoë",12\nLee,7\n'
    (bench.work / "fees.csv").write_text(text, encoding="utf-8")
    for source in ({"csv": text}, {"path": "fees.csv"}, {"rows": [["Name", "Fee"], ["Osei, Zoë", 12], ["Lee", 7]]}):
        bench.new(600, 300).add_table(**source)
        assert copy_of(bench, "table") == ["Name", "Fee", "Osei, Zoë", "12", "Lee", "7"]


def test_table_columns_line_up_wrap_prose_and_follow_a_resize(bench):
    bench.new(800, 400).add_table(rows=ROWS, name="t", width=420, size=16)
    assert [len(bench.placed(f"t r3c{n}").placed.text.lines) > 1 for n in (1, 2, 3)] == [False, True, False]
    assert [bench.layer(f"t r2c{n}").paragraph.align for n in (1, 2, 3)] == ["left", "left", "right"]
    bench.resize_layer(layer="t", width=700)
    assert [bench.box(f"t r{n}c3").right for n in (1, 2, 3)] == approx([700 - 16 * 0.7] * 3)


def test_editing_a_table_keeps_retyped_cells_and_its_look(bench):
    bench.new(800, 400).add_table(rows=ROWS, name="t", style="filled", accent="navy", font="Lora", size=17)
    bench.set_text(layer="t r2c1", text="Single")
    bench.replace_color(old="navy", new="#552200")
    cells = [{"row": 1, "column": 4, "text": "Seats"}]
    bench.edit_table(
        layer="t", cells=cells, add_rows=[["Duo", "", "$15"]], before_row=3, delete_rows=[3], delete_columns=[2]
    )
    assert json.loads(bench.layer("t").recipe)["rows"] == [
        ["Plan", "Price", "Seats"],
        ["Single", "$9.00", ""],
        ["Duo", "$15", ""],
    ]
    style = bench.layer("t r3c1").style
    assert (style.font, style.size, bench.layer("t r1 header").fill.hex) == ("Lora", 17, "#552200")
    assert "3 rows" in bench.refusal("edit_table", layer="t", delete_rows=[9])


def test_ticks_are_round_and_span_any_range():
    random = np.random.default_rng(0)
    for _ in range(500):
        low, high = sorted(random.normal(size=2) * 10.0 ** random.integers(-4, 12))
        marks = ticks(low, high, most := int(random.integers(2, 7)))
        step = marks[1] - marks[0]
        assert marks[0] <= low and high <= marks[-1] and len(marks) <= most + 1
        assert round(step / 10 ** math.floor(math.log10(step) + 1e-6), 4) in (1, 2, 2.5, 5)
        assert len(set(written(marks, "{}", short=True))) == len(marks)
    assert written([0, 25_000, 50_000], "${}", short=True) == ["$0", "$25k", "$50k"]
    assert written([-1.5, 1200], "{}") == ["−1.5", "1,200.0"]


@pytest.mark.parametrize("kind", ["column", "bar", "line", "area"])
def test_marks_lie_where_the_axis_says(bench, kind):
    series = [{"values": [10, -20, 40]}, {"values": [5, None, 35]}]
    bench.new(700, 500).add_chart(kind=kind, labels=QUARTERS, series=series, name="c", width=640, height=420)
    axis = 0 if kind == "bar" else 1
    labels = [layer for layer in bench.layer("c").children if " tick " in layer.name]
    places = [bench.box(label.name).center[axis] for label in labels]
    slope, zero = np.polyfit([float(label.text.replace("−", "-")) for label in labels], places, 1)
    for name, value in (("1.1", 10), ("1.2", -20), ("1.3", 40), ("2.3", 35)):
        if kind in ("line", "area"):
            assert bench.box(f"c dot {name}").center[1] == approx(zero + slope * value, abs=0.01)
        else:
            box = bench.box(f"c bar {name}")
            assert [box[axis], box[axis] + box[axis + 2]] == approx(sorted([zero, zero + slope * value]), abs=0.01)


def test_named_columns_never_lose_a_label_and_dates_are_thinned(bench):
    names = [f"{side} Riverside" for side in ("North", "South", "East", "West", "Upper", "Lower", "Old", "New")]
    size = {"width": 400, "height": 300, "size": 14}
    bench.new(700, 500).add_chart(labels=names, series=[{"values": [1] * 8}], **size)
    assert set(names) <= set(copy_of(bench, "chart"))
    assert "kind 'bar'" in bench.refusal("add_chart", labels=names * 5, series=[{"values": [1] * 40}], **size)
    bench.edit_chart(layer="chart", labels=list(range(1990, 2030)), series=[{"values": [1] * 40}])
    boxes = [bench.box(layer.name) for layer in bench.layer("chart").children if " label " in layer.name]
    assert len(boxes) > 4 and all(one.right < other.x for one, other in itertools.pairwise(boxes))


def test_slices_cover_their_shares(bench):
    colors = ["#ff0000", "#00ff00", "#0000ff"]
    bench.new(700, 400).add_chart(kind="donut", csv='Q,Sales\nQ1,"$1,000"\nQ2,3000\nQ3,4000', colors=colors, height=380)
    pixels = bench.pixels()[..., :3]
    counts = np.array([(pixels == color).all(-1).sum() for color in 255 * np.eye(3)])
    assert counts / counts.sum() == approx([1 / 8, 3 / 8, 1 / 2], abs=0.006)


def test_editing_a_chart_keeps_its_colours_and_stacks(bench):
    bench.new(700, 500).add_chart(kind="line", labels=QUARTERS, series=TWO, name="c", colors=["teal", "tomato"])
    bench.edit_chart(layer="c", kind="column", stacked=True)
    lower, upper = bench.box("c bar 1.2"), bench.box("c bar 2.2")
    assert upper.bottom == approx(lower.y) and lower.height == approx(2 * upper.height)
    assert bench.layer("c bar 2.2").fill.hex == "#ff6347" and "60" in copy_of(bench, "c")
    assert "3 values" in bench.refusal("edit_chart", layer="c", series=[{"values": [1]}])


@pytest.mark.parametrize("size", [(1080, 1350), ("148mm", "210mm")])
@pytest.mark.parametrize("ground", ["#fbf6ec", "#14202b"])
def test_defaults_pass_the_checks_on_any_ground_and_medium(bench, size, ground):
    bench.new(*size).add_rectangle(width="fill", height="fill", fill=ground)
    bench.add_price_list(items=MENU[:3], x="8%", y="5%", width="40%")
    bench.add_chart(kind="donut", labels=QUARTERS, series=TWO[:1], x="52%", y="5%", width="40%", height="22%")
    bench.add_table(rows=ROWS[:2], style="striped", x="8%", y="38%")
    bench.add_chart(labels=QUARTERS, series=TWO, x="8%", y="52%", width="84%", height="30%")
    bench.add_button(text="Book", x="8%", y="86%")
    assert bench.check_design()["findings"] == []


@pytest.mark.parametrize(
    ("format", "data", "expected"),
    [
        (None, "200123456789", "2001234567893"),
        (None, "Lot 7/b", "Lot 7/b"),
        ("ean8", "2001234", "20012342"),
        ("upca", "21234567890", "0212345678909"),
        ("isbn", "978-0-00-000000-2", "9780000000002"),
        ("itf14", "1200123456789", "12001234567890"),
        ("code39", "BOX-12", "BOX-12"),
        ("datamatrix", "Zoë", "Zoë"),
        ("pdf417", "Gate 4", "Gate 4"),
    ],
)
def test_barcodes_scan(bench, format, data, expected):
    bench.new(600, 400).add_barcode(data=data, format=format, x=20, y=20)
    assert scanned(bench) == [expected]


def test_a_wrong_barcode_is_refused_not_padded_or_corrected(bench):
    assert "should be 3" in bench.new().refusal("add_barcode", data="2001234567890")
    assert "upca or ean13" in bench.refusal("add_barcode", data="212345678909")
    assert "12 digits" in bench.refusal("add_barcode", data="123", format="ean13")
    assert "code128" in bench.refusal("add_barcode", data="box", format="code39")
    assert "dark code" in bench.refusal("add_qr_code", data="a", color="gold")


def test_a_qr_code_scans_on_a_dark_page_and_is_rebuilt_in_place(bench):
    bench.new(300, 300).add_rectangle(width=300, height=300)
    bench.add_qr_code(data="https://example.com/é?名=1", name="qr", x=30, y=30, width=240, color="navy")
    assert scanned(bench) == ["https://example.com/é?名=1"]
    rebuilt = codes.rebuilt(bench.layer("qr"), "a")
    [modules] = rebuilt.children
    assert (rebuilt.width, modules.fill.hex, modules.form.width) == (240, "#000080", 21 + 2 * 4)


@pytest.mark.parametrize("kind", ["column", "bar", "line"])
def test_values_take_the_place_of_the_axis(bench, kind):
    bench.new(700, 500).add_chart(
        kind=kind, labels=QUARTERS, series=[{"values": [10, 20, 40]}], show_values=True, name="c"
    )
    parts = [layer.name.split()[1] for layer in bench.layer("c").children]
    assert parts.count("value") == 3 and parts.count("baseline") == 1 and not {"tick", "grid"} & set(parts)
    if kind != "line":
        assert bench.box("c bar 1.3").area == approx(4 * bench.box("c bar 1.1").area, rel=0.001)


def test_ready_made_content_asks_only_for_weights_that_its_font_has(bench):
    items = [{"heading": "Tea"}, {"name": "Green", "price": "3"}]
    assert "notes" not in bench.new(700, 500).add_price_list(items=items, font="Anton", heading_font="DM Serif Display")
    assert "is missing" in bench.add_price_list(items=items, font="No Such Face")["notes"][0]
