import math
from itertools import pairwise

import pytest
from msgspec.structs import replace

from design_tools.document import tree
from design_tools.layout.pages import lay_out
from design_tools.text import shaping
from tests.text.samples import MONO, PROSE, block, lines

NUMBERS = " ".join(f"{number:04}" for number in range(60))


def words(bench, *names):
    return " ".join(line for name in names for line in lines(bench, name)).split()


def test_columns_end_level_or_fill_in_turn(bench):
    bench.new().add_text(name="t", text=NUMBERS, width=200, line_height=1, **MONO)
    bench.set_text_columns(layer="t", columns=3, gutter=10)
    assert [line.box.x for line in block(bench).lines] == [0] * 10 + [70] * 10 + [140] * 10
    assert bench.box("t").height == pytest.approx(100)
    bench.resize_layer(layer="t", height=160)
    bench.set_text_columns(layer="t", columns=3, gutter=10, balance=False)
    assert [line.box.x for line in block(bench).lines] == [0] * 16 + [70] * 14
    assert "no room" in bench.refusal("set_text_columns", layer="t", columns=3, gutter=100)


def test_no_line_is_left_alone_and_a_heading_stays_with_its_text(bench):
    bench.new().add_text(name="a", text="1 2 3 4 5", width=6, height=40, line_height=1, **MONO)
    bench.add_text(name="b", text="", x=50, width=6, height=100)
    bench.thread_text(layers=["a", "b"])
    assert lines(bench, "b") == ["4", "5"]
    bench.set_text(layer="a", text="1 2\nH\n3 4 5")
    assert lines(bench, "b") == ["3", "4", "5"]
    bench.format_paragraph(layer="b", match="H", keep_with_next=True)
    assert lines(bench, "b") == ["H", "3", "4", "5"]


def test_a_thread_crosses_pages_and_follows_edits(bench):
    bench.new().add_text(name="a", text=NUMBERS, width=60, height=100, line_height=1, **MONO)
    bench.add_page()
    bench.add_text(name="b", text="", page=2, width=120, height=50)
    assert "cut off" in bench.thread_text(layers=["a", "b"])["notes"][0]
    assert words(bench, "a", "b") == NUMBERS.split()[:40] and block(bench, "b").overflow
    assert block(bench, "b").part.text.split() == NUMBERS.split()[20:40]
    bench.thread_text(layers=["a"], add_pages=True)
    assert len(bench.document.pages) == 3 and words(bench, "a", "b", "a 3") == NUMBERS.split()
    bench.resize_layer(layer="a", height=150)
    assert lines(bench, "b")[0].startswith("0030")
    assert "holds all the copy" in bench.refusal("set_text", layer="b", text="x")
    bench.delete_layers(layers=["b"])
    assert lines(bench, "a 3")[0].startswith("0030")
    bench.thread_text(layers=["a"])
    assert words(bench, "a") == NUMBERS.split() and not words(bench, "a 3")


def test_an_edit_to_one_paragraph_shapes_no_other(bench, monkeypatch):
    story = [f"Part {number}. {PROSE}" for number in range(12)]
    bench.new().add_text(name="a", text="\n".join(story), width=200, height=200, size=9, align="justify")
    bench.thread_text(layers=["a"], add_pages=True)
    doc, shaped, shape = bench.document, [], shaping.hb.shape
    before = [lay_out(doc, page).children[0].text for page in doc.pages]
    monkeypatch.setattr(
        shaping.hb, "shape", lambda font, buffer, on: (shaped.append(len(buffer)), shape(font, buffer, on))
    )
    doc = tree.edit(doc, "a", lambda old: replace(old, text=old.text.replace("Part 11.", "Last part of all.")))
    after = [lay_out(doc, page).children[0].text for page in doc.pages]
    assert len(PROSE) < sum(shaped) < 2.5 * len(PROSE)
    assert len(after) > 3 and after[1:-2] == before[1:-2]


@pytest.mark.parametrize("both_sides", [False, True])
def test_lines_keep_their_gap_from_a_circle(bench, both_sides):
    bench.new(300, 300).add_text(name="t", text="a " * 300, width=300, align="justify", **MONO)
    bench.add_rectangle(name="under", below="t", width=10, height=10)
    bench.add_ellipse(name="dot", x=70, y=30, width=100, height=100)
    bench.wrap_text_around(layer="t", around=["dot"], gap=8, both_sides=both_sides)
    boxes = [line.box for line in block(bench).lines]
    clear = [math.hypot(max(b.x - 120, 0, 120 - b.right), max(b.y - 80, 0, 80 - b.bottom)) - 50 for b in boxes]
    assert min(clear) > 7.7 and sum(gap < 8.3 for gap in clear) >= 9
    assert any(box.right < 120 and box.y < 100 for box in boxes) == both_sides
    assert len(words(bench, "t")) == 300 and bench.box("under").y == pytest.approx(boxes[-1].bottom, abs=0.01)
    bench.move_layer(layer="dot", y=280)
    assert {line.box.x for line in block(bench).lines} == {0}


def test_baselines_of_all_sizes_land_on_the_grid(bench):
    bench.new(300, 400).add_frame(name="stack", x=0, y=7, spacing=3)
    for number, size in enumerate((9, 23, 11, 14, 9, 30)):
        bench.add_text(name=f"t{number}", text="one\ntwo", size=size, parent="stack")
    doc = bench.document
    page = replace(doc.pages[0], baseline_grid=(5, 14))
    texts = [here for here in lay_out(doc.with_page(page), page).walk() if here.placed.text]
    steps = [(here.matrix.f + line.baseline - 5) / 14 for here in texts for line in here.placed.text.lines]
    assert steps == pytest.approx(sorted({round(step) for step in steps}), abs=1e-3)
    assert [b.bounds.y - a.bounds.bottom for a, b in pairwise(texts)] == pytest.approx([3] * 5)


def test_text_with_no_width_wraps_at_the_margin(bench):
    bench.new(margins=20).add_text(name="t", text=NUMBERS[:49], x=20, y=20, **MONO)
    bench.add_text(name="under", text="b", below="t")
    assert bench.box("t") == pytest.approx((20, 20, 144, 24)) and bench.box("under").y == pytest.approx(44)
    bench.add_text(name="middle", text=NUMBERS[:49], at="center", **MONO)
    assert bench.box("middle") == pytest.approx((28, 88, 144, 24))
    bench.add_text(name="small", text=NUMBERS[:49], x=20, min_size=4, **MONO)
    assert (len(lines(bench, "small")), block(bench, "small").size) == (1, 5.25)
    bench.add_text(name="bleeding", text=NUMBERS[:49], x=-30, **MONO)
    assert len(lines(bench, "bleeding")) == 1


def test_text_with_no_width_wraps_inside_its_frame(bench):
    bench.new(900).add_frame(name="card", direction="free", width=100, height=100, padding=10)
    bench.add_text(name="t", text=NUMBERS[:29], parent="card", x=10, **MONO)
    assert lines(bench) == ["0000 0001", "0002 0003", "0004 0005"]
