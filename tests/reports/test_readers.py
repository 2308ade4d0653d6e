import io
import zipfile

import docx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image

from design_tools.content.frames import made_from
from tests.reports.reading import lines, opened, page_of, shown

RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"


def styles_of(layer):
    return {layer.text[start:end]: style for start, end, style in layer.spans}


def test_markdown_keeps_its_emphasis_links_and_literal_text(bench):
    opened(bench, '**b** *i* `"c"` [l](https://example.org/a) <thing> 2 < 3 {page}<!-- unseen --> "q"\nnext<br>line')
    text = bench.layer("paragraph 1")
    assert text.text == 'b i "c" l <thing> 2 < 3 {page} “q” next\u2028line'
    own = styles_of(text)
    assert (own["b"].weight, own["i"].italic, own['"c"'].font) == (700, True, "JetBrains Mono")
    assert own["l"].link == "https://example.org/a"


def test_markdown_lists_keep_their_numbers(bench):
    opened(bench, "3. c\n4. d\n   - inner\n\n   more\n5. e\n\n   ```\n   code\n   ```\n6. f\n\n<!-- -->\n\n1. a\n2. b")
    assert lines(bench, "list") == ["3. c", "4. d", "– inner", "more", "5. e", "6. f", "1. a", "2. b"]


def test_markdown_figures_are_numbered_and_missing_ones_are_named(bench):
    Image.new("RGB", (3000, 1500), "red").save(bench.work / "a b.png")
    chart = "```chart line format={}%\nYear,Share\n2025,4\n2026,7.5\n```\n\nFigure: Shares."
    reply = opened(bench, f'![Red](a%20b.png "A red field.")\n\n![far](https://example.org/x.png)\n\n{chart}')
    assert lines(bench, "caption") == ["Figure 1\u2002A red field.", "Figure 2\u2002Shares."]
    assert bench.layer("figure 1").alt == "Red" and bench.box("figure 1").width == pytest.approx(
        bench.box("story").width
    )
    assert made_from(bench.document, "figure 2", "chart")[2]["series"][0]["values"] == [4, 7.5]
    assert "URLs are never fetched" in reply["flattened"][0]
    bench.delete_layers(layers=["figure 1", "caption 1"])
    assert lines(bench, "caption") == ["Figure 1\u2002Shares."]


def test_what_cannot_be_set_is_named(bench):
    reply = opened(bench, f"|{'Longheading|' * 15}\n|{'-|' * 15}\n|{'1|' * 15}\n\n[^spare]: Never called.")
    assert "[^spare] is left out" in reply["flattened"][0] and "too wide" in reply["flattened"][1]


def test_windows_line_ends_and_a_byte_order_mark_change_nothing(bench):
    text = "---\ntitle: Café\nauthor: [A, B]\nlang: fr\n---\n# Un\n\n```\na\nb\n```\n\n| x | y |\n|-|-|\n| 1 | 2 |\n"
    opened(bench, text)
    plain = shown(bench)
    (bench.work / "other.md").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    bench.open_document(path="other.md", brief="A report")
    assert shown(bench) == plain and (bench.document.author, bench.document.language) == ("A, B", "fr")


def field(code, result):
    steps = ['<w:fldChar w:fldCharType="begin"/>', f"<w:instrText>{code}</w:instrText>"]
    steps += ['<w:fldChar w:fldCharType="separate"/>', f"<w:t>{result}</w:t>", '<w:fldChar w:fldCharType="end"/>']
    return "".join(f"<w:r>{step}</w:r>" for step in steps)


def append(paragraph, markup):
    paragraph._p.extend(parse_xml(f"<w:p {nsdecls('w', 'r', 'wp', 'a', 'c')}>{markup}</w:p>"))


def attach(document, name, kind, markup):
    part = Part(PackURI(f"/word/{name}.xml"), "application/xml", markup.encode(), document.part.package)
    return document.part.relate_to(part, RELATION + kind)


def test_word_structure_and_fields_become_live(bench):
    word = docx.Document()
    word.add_heading("A title", 0)
    append(word.add_paragraph(), field(r"TOC \o", "Stale entry 99"))
    word.add_heading("First", 1)
    append(
        word.add_paragraph("See page "),
        field(r"PAGEREF _Ref1 \h", "77")
        + "<w:del><w:r><w:delText>old</w:delText></w:r></w:del>"
        + "<w:ins><w:r><w:rPr><w:b/></w:rPr><w:t>!</w:t></w:r></w:ins>"
        + '<w:r><w:rPr><w:vanish/></w:rPr><w:t>secret</w:t></w:r><w:r><w:footnoteReference w:id="7"/></w:r>',
    )
    note = '<w:footnote w:id="7"><w:p><w:r><w:footnoteRef/></w:r><w:r><w:t> A note.</w:t></w:r></w:p></w:footnote>'
    attach(word, "footnotes", "footnotes", f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>")
    for text, style in [("one", "List Number"), ("Aside", "Quote"), ("two", "List Number"), ("dot", "List Bullet")]:
        word.add_paragraph(text, style)
    word.add_page_break()
    word.styles.add_style("Kapitel", 1).base_style = word.styles["Heading 1"]
    append(word.add_paragraph("Second", "Kapitel"), '<w:bookmarkStart w:id="1" w:name="_Ref1"/>')
    append(word.add_paragraph("Table ", "Caption"), field("SEQ Table", "9"))
    table = word.add_table(2, 3)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Wide"
    table.cell(0, 2).text, table.cell(1, 2).text = "Sum", "12"
    word.save(bench.work / "a.docx")
    reply = bench.open_document(path="a.docx", brief="A report")
    assert lines(bench, "contents 1") == ["First\t1", "Second\t2"] and page_of(bench, "1 A note.") == 1
    assert lines(bench, "body") == ["See page 2!1"] and styles_of(bench.layer("paragraph 1"))["!"].weight == 700
    assert lines(bench, "list") == ["1. one", "2. two", "• dot"] and lines(bench, "quote") == ["Aside"]
    assert lines(bench, "caption") == ["Table 1"] and reply["size"] == [816, 1056]
    assert made_from(bench.document, "table 1", "table")[2]["rows"] == [["Wide", "", "Sum"], ["", "", "12"]]
    assert reply["flattened"] == [
        "tracked changes were accepted",
        "merged cells were split, with their words in the first",
    ]


def test_word_pictures_keep_their_crop_and_charts_their_data(bench):
    word = docx.Document()
    Image.new("RGB", (400, 200), "red").save(picture := io.BytesIO(), "PNG")
    inline = word.add_picture(picture, width=9525 * 100)._inline
    inline.docPr.set("descr", "Red")
    inline.find(".//{*}blip").addnext(parse_xml(f'<a:srcRect {nsdecls("a")} l="50000"/>'))
    points = '<c:pt idx="0"><c:v>{}</c:v></c:pt><c:pt idx="1"><c:v>{}</c:v></c:pt>'.format
    plot = f'<c:barChart><c:barDir val="bar"/><c:ser><c:cat>{points("a", "b")}</c:cat><c:val>{points(3, 4.5)}</c:val>'
    space = f"<c:chartSpace {nsdecls('c')}><c:plotArea>{plot}</c:ser></c:barChart></c:plotArea></c:chartSpace>"
    key = attach(word, "chart", "chart", space)
    append(word.add_paragraph(), f'<w:r><w:drawing><c:chart r:id="{key}"/></w:drawing></w:r>')
    word.save(bench.work / "a.docx")
    bench.open_document(path="a.docx", brief="A report")
    photo, chart = bench.layer("figure 1"), made_from(bench.document, "figure 2", "chart")[2]
    assert (photo.alt, photo.crop, photo.width, photo.height) == ("Red", (0.5, 0, 0.5, 1), 100, 100)
    assert (chart["type"], chart["labels"], chart["series"][0]["values"]) == ("bar", ["a", "b"], [3, 4.5])


def zipped(name, size):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, bytes(size))
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.md", lambda: "Café".encode("cp1252"), "not UTF-8"),
        ("a.md", lambda: "Hi".encode("utf-16-le"), "not UTF-8"),
        ("a.md", lambda: b"\n \n", "has no text"),
        ("a.md", lambda: b"a " * 4_000_000, "too many bytes"),
        ("a.md", lambda: b">" * 100 + b" deep", "too deeply"),
        ("a.md", lambda: b"---\ntitle: [a\n---\nx", "front matter"),
        ("a.md", lambda: b"x\n\n```chart radar\na,1\n```", "chart at line 3: 'radar'"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0 an old or locked file", "is no DOCX"),
        ("a.docx", lambda: zipped("other.txt", 10), "is no DOCX"),
        ("a.docx", lambda: zipped("word/document.xml", 61_000_000), "too many bytes"),
    ],
)
def test_bad_files_are_refused(bench, name, make, cause):
    (bench.work / name).write_bytes(make())
    assert cause in bench.refusal("open_document", path=name, brief="A report")
