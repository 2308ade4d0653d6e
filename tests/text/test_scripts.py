import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from design_tools.document.layers import Text
from design_tools.document.type_styles import Hyphenation, ParagraphStyle, TextFlow, TextStyle
from design_tools.text.typeset import typeset
from tests.text.samples import block, glyph_names, ink, lines, table_font

SAMPLES = {
    "Ωμέγα": "Inter", "Привет": "Inter", "مرحبا": "Noto Sans Arabic", "שלום": "Noto Sans Hebrew",
    "नमस्ते": "Noto Sans Devanagari", "สวัสดี": "Noto Sans Thai", "你们好": "Noto Sans CJK SC",
    "歡迎光臨": "Noto Sans CJK TC", "直すこと": "Noto Sans CJK JP", "안녕": "Noto Sans CJK KR",
    "🎷": "Noto Color Emoji",
}  # fmt: skip


def set_plain(text, width=None, **style):
    return typeset(Text(text=text, style=TextStyle(**style)), width, None, ())


def seen(line):
    """Characters from left to right."""
    return "".join(run.text[::-1] if run.right_to_left else run.text for run in line.runs)


@pytest.mark.parametrize("text", SAMPLES)
def test_each_script_finds_its_face(text):
    result = set_plain(text, font="Bebas Neue")
    assert [run.face.family for run in result.runs] == [SAMPLES[text]] and not result.missing


def test_all_scripts_share_one_line_and_baseline():
    result = set_plain(" ".join(SAMPLES))
    assert len(result.lines) == 1 and all(all(run.glyphs) for run in result.runs)
    assert result.lines[0].baseline == set_plain("a").lines[0].baseline


def test_language_picks_the_regional_form():
    faces = {tag: set_plain("骨", language=tag).runs[0] for tag in ("ja", "zh", "zh-TW", "zh-HK", "ko")}
    assert [run.face.family[-2:] for run in faces.values()] == ["JP", "SC", "TC", "HK", "KR"]
    assert faces["ja"].glyphs != faces["zh"].glyphs


def test_arabic_joins_even_across_a_span_and_ignores_letter_spacing(bench):
    bench.new().add_text(name="t", text="ببب", letter_spacing=0.3)
    bench.format_span(layer="t", match="ب", occurrence=2, color="red")
    first, *_, last = runs = block(bench).runs
    letters = [glyph for run in runs for glyph in run.glyphs]
    assert letters == list(set_plain("ببب").runs[0].glyphs) != list(set_plain("ب").runs[0].glyphs * 3)
    assert last.box.right - first.box.x == pytest.approx(set_plain("ببب").width)


def test_bidi_order_follows_the_unicode_algorithm():
    assert seen(set_plain("abc אבג 123 דה end").lines[0]) == "abc הד 123 גבא end"
    assert seen(set_plain("😀 אב (cd) גד!").lines[0]) == "!דג )cd( בא 😀"  # the brackets' glyphs are mirrored
    assert set_plain("אב", width=300).lines[0].box.right == pytest.approx(300)


def test_direction_overrules_the_first_letter(bench):
    bench.new().add_text(name="t", text="abc אב!", width=180)
    bench.set_text_direction(layer="t", direction="rtl")
    [line] = block(bench).lines
    assert seen(line) == "!בא abc" and line.box.right == pytest.approx(180)


def test_devanagari_vowel_goes_before_its_consonant():
    [run] = set_plain("कि").runs
    assert glyph_names(run)[1] == table_font(run.face.path).getBestCmap()[ord("क")]


def test_thai_breaks_between_words_and_japanese_keeps_its_punctuation():
    assert [line.text for line in set_plain("ภาษาไทยง่าย", width=1).lines] == ["ภาษา", "ไทย", "ง่าย"]
    for width in range(64, 200, 16):
        for line in set_plain("「ジャズ」、そして。ちょっと待って！" * 3, width=width).lines:
            assert line.text[0] not in "、。」ャょっ！" and line.text[-1] != "「"


@pytest.mark.parametrize("emoji", ["👩🏽‍🚀", "🇯🇵", "1️⃣", "❤️", "👨‍👩‍👧"])
def test_an_emoji_sequence_is_one_coloured_glyph(bench, emoji):
    bench.new(80, 80).add_text(name="t", text=emoji, size=50)
    [run] = block(bench).runs
    assert run.face.is_color and run.box.width < 70
    assert emoji == "👨‍👩‍👧" or (np.ptp(bench.pixels()[..., :3], axis=2) > 40).sum() > 200


def test_vertical_japanese_runs_down_from_the_right(bench):
    bench.new().add_text(name="t", text="国国国国国国、12", size=20, height=100, line_height=2)
    across = block(bench).runs[0].glyphs[-1]
    bench.set_text_direction(layer="t", direction="vertical")
    first, second = block(bench).lines
    assert (first.text, second.text) == ("国国国国国", "国、12")
    assert first.box == pytest.approx((40, 0, 40, 100)) and second.box == pytest.approx((0, 0, 40, 60))
    assert second.runs[0].glyphs[-1] != across  # the comma has a vertical form
    assert ink(bench.pixels()[:, 40:]) == pytest.approx((11, 1, 29, 99), abs=2)


def test_a_character_that_no_font_has_is_reported(bench):
    assert "no font has" in bench.new().add_text(text="a\U0010fffd")["notes"][0]


@given(
    st.text(st.sampled_from("ab -\t\n\u2028\u00ad\u200d\x00ًبאि漢ー😀ß(") | st.characters(codec="utf-8"), max_size=40),
    st.sampled_from([None, 0, 30, 200]),
    st.sampled_from(["start", "justify", "center"]),
    st.booleans(),
)
def test_no_letter_is_lost_at_any_width(text, width, align, vertical):
    paragraph = ParagraphStyle(align=align, balance=True, hyphenation=Hyphenation())
    result = typeset(Text(text=text, paragraph=paragraph, flow=TextFlow(vertical=vertical)), width, width, ())
    assert sorted(filter(str.isalnum, "".join(run.text for run in result.runs))) == sorted(filter(str.isalnum, text))


def test_case_follows_the_language(bench):
    bench.new(900).add_text(name="t", text="straße istanbul", case="upper", language="tr")
    assert lines(bench) == ["STRASSE İSTANBUL"]
    bench.set_text(layer="t", text="it's the BBC")
    bench.format_text(layer="t", case="title")
    assert lines(bench) == ["It's The BBC"]
