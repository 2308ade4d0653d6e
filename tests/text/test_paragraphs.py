import textwrap
from itertools import pairwise

import pyphen
import pytest
from hypothesis import given
from hypothesis import strategies as st

from design_tools.document.layers import Text
from design_tools.document.type_styles import TextStyle
from design_tools.text.typeset import typeset
from tests.text.samples import MONO, PROSE, block, ink, lines


def boxes(bench):
    return [line.box for line in block(bench).lines]


@given(st.lists(st.text("abc", min_size=1, max_size=9), min_size=1, max_size=30), st.integers(5, 40))
def test_ragged_monospaced_text_breaks_like_textwrap(words, columns):
    result = typeset(Text(text=" ".join(words), style=TextStyle(**MONO)), columns * 6, None, ())
    wanted = textwrap.wrap(" ".join(words), columns, break_long_words=False)
    assert [line.text for line in result.lines] == wanted
    assert result.overflow == (max(map(len, wanted)) > columns)


def test_justified_lines_reach_both_edges_and_are_evener_than_first_fit(bench):
    bench.new(400).add_text(name="t", text=PROSE, width=186, align="justify", **MONO)
    *full, last = boxes(bench)
    assert all((box.x, box.right) == pytest.approx((0, 186)) for box in full) and last.right < 186

    def looseness(rows):
        return sum(((31 - len(row)) / row.count(" ")) ** 2 for row in rows[:-1])

    assert looseness(lines(bench)) <= looseness(textwrap.wrap(PROSE, 31))


def test_hyphens_fall_where_the_dictionary_has_them(bench):
    bench.new().add_text(name="t", text=PROSE, width=100, align="justify", **MONO)
    bench.set_hyphenation(layer="t", most_in_a_row=1)
    rows, patterns = lines(bench), pyphen.Pyphen(lang="en_US")
    divided = [(a.split()[-1][:-1], b.split()[0].strip(".,")) for a, b in pairwise(rows) if a[-1] == "-"]
    assert len(divided) >= 3 and all(len(head) in patterns.positions(head + tail) for head, tail in divided)
    assert "--" not in "".join(row[-1] for row in rows)
    assert "\n".join(rows).replace("-\n", "").split() == PROSE.split()
    assert "no hyphenation dictionary" in bench.refusal("set_hyphenation", layer="t", language="ja")


def test_a_soft_hyphen_shows_only_at_a_break(bench):
    bench.new().add_text(name="t", text="aa\u00adbb cc\u00addd", width=50, **MONO)
    assert [box.width for box in boxes(bench)] == pytest.approx([48, 12])


def test_balance_leaves_no_word_alone(bench):
    bench.new().add_text(name="t", text="aaa bbb ccc ddd eee fff", width=120, **MONO)
    assert lines(bench) == ["aaa bbb ccc ddd eee", "fff"]
    bench.format_paragraph(layer="t", balance=True)
    assert lines(bench) == ["aaa bbb ccc", "ddd eee fff"]


def test_paragraphs_have_styles_of_their_own_that_outlast_an_edit(bench):
    bench.new().add_text(name="t", text="head\naaaa bbbb cccc\nend", width=80, line_height=2, **MONO)
    bench.format_paragraph(layer="t", paragraphs=[1], size=20, align="center", space_after=5)
    bench.format_paragraph(layer="t", match="bbbb", indent=12, inset=6)
    bench.format_paragraph(layer="t", paragraphs=[-1], space_before=7, align="right")
    bench.set_text(layer="t", text="news\nxxxx yyyy zzzz\nfin")
    wanted = [(16, 0, 48, 40), (18, 45, 54, 20), (6, 65, 24, 20), (62, 92, 18, 20)]
    assert boxes(bench) == [pytest.approx(box) for box in wanted]
    assert "no paragraph 4" in bench.refusal("format_paragraph", layer="t", paragraphs=[4], indent=1)


def test_tab_stops_align_and_leaders_line_up(bench):
    bench.new().add_text(name="t", text="tea\t1.5\t9\nespresso\t12.25\t100", width=200, **MONO)
    bench.set_tab_stops(layer="t", stops=[{"at": 100, "align": "decimal"}, {"at": "100%", "leader": "."}])
    for line in block(bench).lines:
        _, number, dots, price = line.runs
        assert number.positions[number.text.index(".")][0] == pytest.approx(100)
        assert price.box.right == pytest.approx(200)
        assert number.box.right < dots.box.x and 0 < price.box.x - dots.box.right < 10
    short, long = ({round(x, 3) for x, _ in line.runs[2].positions} for line in block(bench).lines)
    assert long < short


def test_lists_hang_count_and_nest(bench):
    bench.new().add_text(name="t", text="- one two three\n- a\n- b\n- four", width=70, **MONO)
    bench.set_list_style(layer="t", marker="9.")
    bench.set_list_style(layer="t", marker="i)", paragraphs=[2, 3], inset=20)
    assert lines(bench) == ["9. one two", "three", "i) a", "ii) b", "10. four"]
    assert [line.runs[-1].box.x for line in block(bench).lines] == pytest.approx([23, 23, 43, 43, 23])


def test_a_drop_cap_spans_its_lines(bench):
    bench.new().add_text(name="t", text="HHHH " * 24, width=190, font="JetBrains Mono", size=14, line_height=1.5)
    bench.set_drop_cap(layer="t", lines=3)
    rows, pixels = block(bench).lines, bench.pixels()
    cap = rows[0].runs[0]
    _, top, _, bottom = ink(pixels[: round(rows[2].baseline) + 5, : round(cap.box.right)])
    assert (top, bottom) == pytest.approx((ink(pixels[:, 100:])[1], rows[2].baseline), abs=1)
    assert rows[1].box.x == rows[2].box.x > cap.box.right and rows[3].box.x == 0
    assert "".join(lines(bench)).count("H") == 96


def test_a_drop_cap_keeps_its_style_to_itself_when_the_copy_changes(bench):
    bench.new().add_text(name="t", text=PROSE, width=190, **MONO)
    bench.set_drop_cap(layer="t", color="red", font="Lora")
    bench.set_text(layer="t", text="Here " + PROSE)
    assert [(run.text, run.face.family) for run in block(bench).runs if run.style.fill.red] == [("H", "Lora")]


@given(st.integers(60, 300), st.integers(20, 200))
def test_fitted_text_is_as_large_as_textwrap_allows(width, height):
    def fits(size):
        rows = textwrap.wrap(PROSE, int((width + 0.02) / (0.6 * size)), break_long_words=False)
        return len(rows) * size * 1.2 <= height + 0.5 and max(map(len, rows)) * 0.6 * size <= width + 0.5

    layer = Text(text=PROSE, style=TextStyle(font="JetBrains Mono", size=40), min_size=1)
    size = typeset(layer, width, height, ()).size
    assert fits(size) and not fits(size + 0.25)
