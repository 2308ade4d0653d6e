import io

import pypdf
import pytest

from design_tools.text import installed
from design_tools.text.packaged import packaged_cuts
from tests.svg.pdf_fonts import embedding, pdf, renumbered, stream, unicode_map
from tests.svg.test_pdf_import import layers, opened
from tests.svg.viewers import chromium

HELVETICA = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica%s>>"
PARAGRAPH = ["Bring your own basket", "and choose seasonal", "neighbourhood", "vegetables from", "independent growers."]


@pytest.fixture(autouse=True)
def no_system_fonts(monkeypatch):
    monkeypatch.setattr(installed, "system_folders", tuple)


def read(bench, data, name="in.pdf"):
    """The reply and the texts, once the page has been compared with pdfium's picture."""
    (bench.work / name).write_bytes(data)
    return opened(bench, name), [layer.text for layer in layers(bench, "text")]


def line(text):
    return f"BT /F 16 Tf 20 100 Td ({text}) Tj ET"


@pytest.mark.parametrize(
    ("differences", "stated", "expected"),
    [
        ("1/f_i/T_h.liga/one.oldstyle/uni20AC", None, "a fi Th 1 €"),
        ("1/f_i/A/Asmall/fl", {1: "f", 2: "a", 3: "\uf761", 4: "\0"}, "a fi A a fl"),
        ("1/hyphen/semicolon/b/c", {32: "\t\r \xa0", 1: "\xad", 2: "\u037e"}, "a - ; b c"),
        ("1/b/c/d/e", {32: "\xa0"}, "a b c d e"),
    ],
)
def test_glyph_names_and_odd_maps_give_what_was_typed(bench, differences, stated, expected):
    font = HELVETICA % f"/Encoding<</Differences[{differences}]>>{'/ToUnicode 5 0 R' if stated else ''}"
    data = pdf(line(r"a \001 \002 \003 \004"), font, unicode_map(stated or {}))
    assert read(bench, data)[1] == [expected]


def test_a_miscounted_map_is_read_in_a_file_that_forbids_changes(bench):
    data = pdf(line("AB"), HELVETICA % "/ToUnicode 5 0 R", unicode_map({65: "Α", 66: "Β"}, count=7))
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(data))
    writer.encrypt("", "owner", algorithm="RC4-128")
    writer.write(locked := io.BytesIO())
    assert read(bench, locked.getvalue())[1] == ["ΑΒ"]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("Housestyle", {"has_cmap": True}),
        ("Poppins-Regular", {}),
        ("ArialMT", {"family": "Arimo"}),
        ("Poppins-Regular", {"spell": lambda c: {"W": "i", "t": "\ue001"}.get(c, c)}),
        ("Housestyle", {"spell": lambda c: c.strip("ﬁ")}),
        ("Housestyle", {"spell": lambda c: c.replace("ﬁ", "&")}),
        ("Housestyle", {"spell": lambda c: c.replace("ﬁ", "f")}),
        ("Housestyle", {"spell": lambda c: c.replace("ﬁ", "\ufffd")}),
    ],
)
def test_letters_that_a_map_lacks_or_misnames_are_found_in_the_font(bench, name, options):
    reply, texts = read(bench, embedding("We deﬁne it: Ill-fated, 10%", name, **options))
    assert texts == ["We define it: Ill-fated, 10%"] and "flattened" not in reply


@pytest.mark.parametrize(
    ("name", "more", "expected"),
    [
        ("Housestyle", "/ToUnicode 7 0 R", ["We define it: Ill-fated, 10%"]),
        ("Housestyle", "/ToUnicode 7 0 R/Encoding/MacRomanEncoding", ["We define it: Ill-fated, 10%"]),
        ("Poppins-Regular", "", ["We define it: Ill-fated, 10%"]),
        ("Housestyle", "", []),
    ],
)
def test_a_subsets_own_numbers_are_not_taken_for_letters(bench, name, more, expected):
    assert read(bench, renumbered("We deﬁne it: Ill-fated, 10%", name, more=more))[1] == expected


def test_a_letter_of_another_font_of_the_same_name_is_not_taken_for_a_ligature(bench):
    text = "The high tide lifts McHugh, fully"
    (bench.work / "in.pdf").write_bytes(embedding(text, "Inter-Regular", "Lora", spell=str))
    bench.open_document(path="in.pdf", brief="Edit this")
    assert [layer.text for layer in layers(bench, "text")] == [text]


def test_but_codes_that_look_like_their_letters_are_believed(bench):
    assert read(bench, renumbered("ABCDEFG", "Housestyle", first=65))[1] == ["ABCDEFG"]


def test_letters_that_cannot_be_found_keep_their_look_and_are_named(bench):
    reply, texts = read(bench, embedding("Quay market", "Housestyle", spell=lambda c: c.strip("Q")))
    assert texts == ["\ufffduay market"] and "does not name" in reply["flattened"][0]
    reply, texts = read(bench, embedding("Quay market", "Housestyle"))
    assert not texts and "does not name" in reply["flattened"][0]


def test_a_type_3_font_keeps_its_look_and_its_name(bench):
    font = (
        "<</Type/Font/Subtype/Type3/FontBBox[0 0 800 800]/FontMatrix[.001 0 0 .001 0 0]/FirstChar 76/LastChar 76"
        "/Widths[700]/Encoding<</Differences[76/L]>>/CharProcs<</L 5 0 R>>"
        "/FontDescriptor<</FontName/AAAAAA+Housestyle-Thin/FontWeight 700>>>>"
    )
    glyph = stream("700 0 0 0 600 700 d1 0 0 200 700 re 0 0 600 200 re f")
    reply, texts = read(bench, pdf(line("LL"), font, glyph))
    (layer,) = layers(bench, "text")
    assert texts == ["LL"] and "Housestyle" in reply["notes"][0]
    assert (layer.style.font, layer.style.weight, bool(layer.saved)) == ("Housestyle", 700, True)
    read(bench, pdf(line("LL"), font.replace("/FontDescriptor", "/Other"), glyph))
    assert [(layer.style.font, bool(layer.saved)) for layer in layers(bench, "text")] == [("sans-serif", True)]


def test_chromiums_variable_font_is_live_at_its_weight_even_where_that_is_not_stated(bench):
    file = next(cut.source for cut in packaged_cuts("Montserrat") if not cut.italic)
    face = f"@font-face {{font-family: M; src: url('{file.as_uri()}'); font-weight: 100 900}}"
    body = "<p style='font: 700 34px M'>Official coffee<p style='font: 500 12px M; letter-spacing: .3em'>ON 12 JUNE"
    (source := bench.work / "in.html").write_text(f"<style>{face}</style>{body}")
    chromium(bench.work, "--no-pdf-header-footer", f"--print-to-pdf={bench.work / 'in.pdf'}", source.as_uri())
    stated = (bench.work / "in.pdf").read_bytes()
    for data in (stated, stated.replace(b"/FontWeight", b"/Unheard_of")):
        assert read(bench, data)[1] == ["Official coffee", "ON 12 JUNE"]
        found = [(layer.style.font, layer.style.weight, layer.saved) for layer in layers(bench, "text")]
        assert found == [("Montserrat", 700, None), ("Montserrat", 500, None)]


def placed_words(rows, width=180, ragged=(), indent=0):
    """In 12 pt Courier, each row spread over the width, a word at a time."""
    content = ""
    for number, words in enumerate(row.split() for row in rows):
        x = 20 + indent * (number == 0)
        gap = 7.2 if number in ragged else (20 + width - x - 7.2 * len("".join(words))) / max(len(words) - 1, 1)
        for word in words:
            content += f"BT /F 12 Tf {x:.2f} {180 - 15 * number} Td ({word}) Tj ET\n"
            x += 7.2 * len(word) + gap
    return pdf(content)


@pytest.mark.parametrize("indent", [0, 14])
def test_justified_words_become_paragraphs_that_reflow(bench, indent):
    rows = [*PARAGRAPH, "Stalls open at eight on", "Sundays."]
    texts = read(bench, placed_words(rows, ragged=(4,), indent=indent))[1]
    assert texts == [" ".join(PARAGRAPH), "Stalls open at eight on Sundays."]
    first = layers(bench, "text")[0]
    assert (first.paragraph.align, first.paragraph.indent) == ("justify", pytest.approx(indent * 4 / 3, abs=0.1))
    bench.replace_text(find="basket", replace="bag")
    assert bench.placed(first.id).placed.text.lines[0].box.right == pytest.approx(240, abs=0.5)


@pytest.mark.parametrize(
    ("rows", "width"),
    [(["Soup 4.50", "Bread 12.00", "Coffee 3.10", "Takeaway"], 90), (["10 11 12 13", "17 18 19 20", "24"], 100)],
)
def test_the_cells_of_a_table_stay_apart(bench, rows, width):
    assert not any(" " in text for text in read(bench, placed_words(rows, width))[1])


def test_unkerned_text_in_a_standard_font_is_live_and_keeps_its_length(bench):
    read(bench, pdf(line("AVAYA Tea To You at 11"), HELVETICA % ""))
    (layer,) = layers(bench, "text")
    assert not layer.saved and layer.style.letter_spacing == 0
    assert bench.box(layer.id).width == pytest.approx(11.34 * 16 * 4 / 3, abs=0.5)


def test_an_illustrator_file_opens_and_is_placed(bench):
    read(bench, pdf("0 .5 .5 rg 20 20 100 100 re f"), "logo.AI")
    bench.new().import_file(path="logo.AI", name="logo")
    assert [layer.fill.hex for layer in layers(bench, "shape")] == ["#008080"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%!PS-Adobe-3.0\n%%Creator: Adobe Illustrator(R) 8.0\n", "PostScript"),
        (pdf("", page="/PieceInfo<</Illustrator<</Private<</AIPrivateData1 4 0 R>>>>>>"), "without PDF content"),
        (
            pdf(
                line(r"Adobe\256 Illustrator\256-Datei ohne PDF-Inhalt. PDF-kompatible Datei erstellen"),
                HELVETICA % "/Encoding/WinAnsiEncoding",
            ),
            "without PDF content",
        ),
    ],
    ids=["old", "empty", "notice"],
)
def test_an_illustrator_file_with_no_artwork_for_us_says_what_to_ask_for(bench, data, cause):
    (bench.work / "logo.ai").write_bytes(data)
    error = bench.refusal("open_document", path="logo.ai", brief="Edit this")
    assert cause in error and "Create PDF Compatible File" in error
