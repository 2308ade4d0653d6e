import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from design_tools.document.layers import Text
from design_tools.document.type_styles import Span, TextStyle
from design_tools.text.spans import replace_ranges, with_copy
from tests.text.samples import MONO, block, glyph_names, ink, lines, packaged_font


def styled(layer, **wanted):
    return [layer.text[s:e] for s, e, style in layer.runs() if all(getattr(style, k) == v for k, v in wanted.items())]


def test_text_is_placed_by_font_metrics(bench):
    font = packaged_font("Anton")
    em, ascent, descent = font["head"].unitsPerEm, font["hhea"].ascent, font["hhea"].descent
    bench.new().add_text(name="t", text="HH", font="Anton", size=80, x=10, y=20, line_height="120px")
    baseline = 20 + 60 + (ascent + descent) / 2 * 80 / em
    assert bench.box("t") == pytest.approx((10, 20, 2 * font["hmtx"]["H"][0] * 80 / em, 120))
    assert ink(bench.pixels())[3] == pytest.approx(baseline, abs=1)


@pytest.mark.parametrize(("spacing", "gap"), [(0.2, 2), ("0.2em", 2), ("20%", 2), (3, 3), ("0.5px", 0.5)])
def test_letter_spacing_goes_between_letters_only(bench, spacing, gap):
    bench.new().add_text(name="t", text="abcd", letter_spacing=spacing, **MONO)
    assert bench.box("t").width == pytest.approx(24 + 3 * gap)


def test_format_text_reaches_spans_that_did_not_set_their_own(bench):
    bench.new().add_text(name="t", text="ab cd", **MONO)
    bench.format_span(layer="t", match="cd", size=20, weight="semi-bold")
    assert bench.box("t").width == pytest.approx(18 + 24)
    bench.format_text(layer="t", size=20, color="red", weight="light")
    assert [(run.size, run.face.weight, run.style.fill.red) for run in block(bench).runs] == [
        (20, 300, 255),
        (40, 600, 255),
    ]
    assert "does not contain" in bench.refusal("format_span", layer="t", match="zz", italic=True)
    assert "weight" in bench.refusal("format_text", layer="t", weight="fat")


def test_superscript_and_underline(bench):
    bench.new().add_text(name="t", text="m2", font="JetBrains Mono", size=100)
    bench.format_span(layer="t", match="2", position="super")
    bench.format_span(layer="t", match="m", underline=True)
    base, raised = block(bench).runs
    assert raised.size == 62 and 25 < base.positions[0][1] - raised.positions[0][1] < 45
    left, _, right, _ = ink(bench.pixels()[round(base.positions[0][1]) + 3 :])
    assert (left, right) == (0, 60)


def test_highlight_lies_behind_its_words(bench):
    bench.new().add_text(name="t", text="aa bb cc", x=20, y=20, **MONO)
    bench.highlight_text(layer="t", match="bb", color="#00ff00", padding=2)
    _, xs = np.nonzero((bench.pixels()[..., :3] == (0, 255, 0)).all(axis=2))
    assert (xs.min(), xs.max() + 1) == (20 + 18 - 2, 20 + 30 + 2)
    bench.highlight_text(layer="t", color="none")
    assert not block(bench).decorations


def test_features_choose_glyphs(bench):
    bench.new().add_text(name="t", text="1111\n0000")
    assert len({line.box.width for line in block(bench).lines}) == 2
    bench.set_font_features(layer="t", features=["tabular-nums", "zero"])
    assert len({line.box.width for line in block(bench).lines}) == 1
    assert "slash" in glyph_names(block(bench).runs[1])[0]
    assert "has no feature 'smcp'" in bench.refusal("set_font_features", layer="t", features=["smcp"])


def test_axes_give_the_widths_that_fonttools_interpolates(bench):
    def advance(family, **location):
        font = packaged_font(family)
        return font.getGlyphSet(location=location)["M"].width / font["head"].unitsPerEm

    bench.new().add_text(name="t", text="M", font="Archivo", size=100)
    bench.set_font_axes(layer="t", axes={"wdth": 70, "wght": 650})
    assert bench.box("t").width == pytest.approx(100 * advance("Archivo", wdth=70, wght=650), abs=0.11)
    assert "axis" in bench.refusal("set_font_axes", layer="t", axes={"opsz": 9})
    for size in (10, 90):
        measured = bench.measure_text(text="M", font="Bodoni Moda", size=size)["width"]
        assert measured == pytest.approx(size * advance("Bodoni Moda", opsz=size), abs=0.11)


def test_set_text_and_replace_text_keep_formatting_on_its_words(bench):
    bench.new(900).add_text(name="t", text="Only 10 seats left on Friday")
    bench.format_span(layer="t", match="10", weight=700)
    bench.format_span(layer="t", match="Friday", italic=True)
    bench.set_text(layer="t", text="Now only 125 seats on Friday night")
    assert styled(bench.layer("t"), weight=700) == ["125"]
    assert bench.replace_text(find="friday", replace="Saturday", match_case=False)["replaced"] == 1
    assert styled(bench.layer("t"), italic=True)[0].startswith("Saturday")
    bench.replace_text(find="on", replace=r"\1", whole_words=True)
    assert bench.layer("t").text == r"Now only 125 seats \1 Saturday night"
    assert "no text contains" in bench.refusal("replace_text", find="Monday", replace="")


@given(
    st.text("ab \n", max_size=20), st.text("ab \n", max_size=20), st.lists(st.integers(0, 20), min_size=4, max_size=4)
)
def test_spans_stay_ordered_and_inside_the_copy(old, new, offsets):
    a, b, c, d = sorted(min(offset, len(old)) for offset in offsets)
    layer = Text(text=old, spans=(Span(a, c, TextStyle(weight=700)),) * (a < c))
    for result, wanted in (
        (with_copy(layer, new), new),
        (replace_ranges(layer, [(b, d, new)]), old[:b] + new + old[d:]),
    ):
        assert result.text == wanted == "".join(result.text[start:end] for start, end, _ in result.runs())


def test_centred_text_with_no_width_stays_centred(bench):
    bench.new().add_text(name="t", text="ab", x=94, align="center", **MONO)
    bench.set_text(layer="t", text="abcdef")
    assert bench.box("t").center[0] == pytest.approx(100)


def test_measure_text_changes_nothing(bench):
    bench.new().add_text(name="t", text="aa bb", width=40, **MONO)
    reply = bench.measure_text(layer="t", text="aaa bbb ccccc")
    assert (reply["lines"], reply["width"], reply["height"]) == (["aaa", "bbb", "ccccc"], 30, 36)
    assert lines(bench) == ["aa bb"]


def test_fit_text_takes_the_largest_size_that_fits(bench):
    bench.new().add_text(name="t", text="a" * 10, **MONO)
    bench.fit_text(layer="t", width=150, min_size=8, max_size=90)
    assert block(bench).size == 25
    bench.set_text(layer="t", text="aaaa aaaaa aaaa aaaa")
    assert (block(bench).size, len(lines(bench))) == (12.5, 1)
    assert bench.set_text(layer="t", text="a" * 50)["notes"] and block(bench).overflow and block(bench).size == 8


def test_outlines_look_the_same(bench):
    bench.new(300, 120).add_text(name="t", text="Rag &8 🎷", size=56, x=9, y=20, font="Fraunces", rotation=5)
    bench.format_span(layer="t", match="&8", color="linear-gradient(red, blue)", underline=True)
    before = bench.pixels()
    for letters in (False, True):
        bench.text_to_outlines(layer="t", letters=letters)
        assert np.abs(bench.pixels() - before).mean() < (1.5 if letters else 0.8)
        assert [part.type for part in bench.layer("t").children] == ["shape"] * (6 if letters else 3) + ["text"]
        bench.undo()


def test_text_on_a_circle_stands_on_it(bench):
    bench.new().add_ellipse(name="ring", x=40, y=40, width=120, height=120, fill="none", stroke="#fff")
    for name, flip in (("top", False), ("bottom", True)):
        bench.add_text(name=name, text="HHHHHHH", font="JetBrains Mono", size=20)
        bench.text_on_path(layer=name, path="ring", flip=flip)
        here = bench.placed(name)
        feet = [(here.matrix @ r.matrix).point(r.box.center[0], r.positions[0][1]) for r in here.placed.text.runs]
        angles = np.degrees([np.arctan2(x - 100, abs(y - 100)) for x, y in feet])
        assert angles == pytest.approx(np.degrees(np.arange(-3, 4) * 12 / 60), abs=0.7)
        assert all((y > 100) == flip for _, y in feet)
    ys, xs = np.nonzero(bench.pixels()[..., 0] < 128)
    radii = np.hypot(xs - 99.5, ys - 99.5)
    assert radii.min() > 59 and radii.max() < 60 + 14.6 + 1  # a capital is 0.73 em tall


def test_an_arch_keeps_the_middle_of_the_baseline(bench):
    bench.new().add_text(name="t", text="HHHHHHHHH", x=40, y=50, font="JetBrains Mono", size=20)
    baseline = 50 + block(bench).lines[0].baseline
    bench.text_on_path(layer="t", radius=80)
    assert ink(bench.pixels()[:, 90:98])[3] == pytest.approx(baseline, abs=1)
    assert ink(bench.pixels())[3] > baseline + 80 * (1 - np.cos(48 / 80))


def test_colouring_a_letter_keeps_its_kerning(bench):
    bench.new().add_text(name="t", text="AVA", size=60)
    before = block(bench).runs[0].positions
    bench.format_span(layer="t", match="V", color="red")
    assert [run.positions[0] for run in block(bench).runs] == [pytest.approx(position) for position in before]


def test_text_comes_off_its_path(bench):
    bench.new().add_text(name="t", text="abcd", **MONO)
    bench.text_on_path(layer="t", radius=20)
    bench.text_on_path(layer="t")
    assert bench.box("t")[2:] == pytest.approx((24, 12))


def test_a_weight_in_the_font_name_can_be_changed(bench):
    bench.new().add_text(name="t", text="ab", font="Montserrat-BoldItalic")
    bench.format_text(layer="t", weight="regular")
    face = block(bench).runs[0].face
    assert (face.family, face.weight, face.italic) == ("Montserrat", 400, True)


def test_a_wide_highlight_is_not_cut_off_by_an_effect(bench):
    bench.new().add_text(name="t", text="ab", x=90, y=90, **MONO)
    bench.highlight_text(layer="t", color="black", padding=40)
    bench.gaussian_blur(layer="t", radius=0.3)
    assert ink(bench.pixels())[::2] == (50, 142)
