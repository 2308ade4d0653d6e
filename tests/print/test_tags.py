"""Accessible PDFs, as other people's programs read them."""

import pathlib

import pypdf
import pytest
from PIL import Image

from tests.print.readers import broken_ua_rules, export, spoken, tags

LONG = "The river rose twice in the spring and fell again before the hay was cut. "


def text(name, words, x, y, size=14, **more):
    return "add_text", {"name": name, "text": words, "x": x, "y": y, "size": size} | more


def photo(name, x, y, side=80, **more):
    return "place_image", {"name": name, "path": "photo.png", "x": x, "y": y, "width": side, "height": side} | more


def on(tool, layer, **arguments):
    return tool, {"layer": layer} | arguments


@pytest.fixture
def page(bench):
    Image.new("RGB", (8, 8), "teal").save(bench.work / "photo.png")
    return bench.new(600, 600)


def elements(path, tag):
    def within(node):
        kids = node["/K"] if isinstance(node["/K"], list) else [node["/K"]]
        for kid in (kid.get_object() for kid in kids):
            if isinstance(kid, dict) and "/S" in kid:
                yield from [kid] * (kid["/S"] == f"/{tag}")
                yield from within(kid)

    return list(within(pypdf.PdfReader(path).root_object["/StructTreeRoot"]))


def links(path, page=0):
    return [one.get_object() for one in pypdf.PdfReader(path).pages[page].get("/Annots", ())]


def report(bench):
    bench.run(
        text("title", "River year", 40, 20, 36),
        text("story", f"{LONG * 4}Read the method.\nThe end.", 40, 90, width=240, height=60),
        on("set_link", "story", url="https://example.org/méthode", match="the method"),
        text("list", "Weirs\nMeadows", 320, 90),
        on("set_list_style", "list", marker="1."),
        ("add_table", {"rows": [["Station", "Trout"], ["Ashby", "14"], ["Carr", ""]], "x": 40, "y": 200, "width": 240}),
        ("add_chart", {"labels": ["May", "June"], "series": [{"values": [1.5, 9]}], "x": 320, "y": 200, "width": 240}),
        ("add_page", {"name": "two"}),
        text("section", "Fish", 40, 20, 24, page="two"),
        text("rest", "-", 40, 90, width=240, height=300, page="two"),
        on("set_text", "rest", text=""),
        ("thread_text", {"layers": ["story", "rest"]}),
        photo("trout", 40, 420, page="two"),
        on("set_alt_text", "trout", text="A brown trout"),
        on("set_link", "title", to_page="two"),
        ("add_page_numbers", {}),
    )
    return bench


def test_verapdf_passes_all_but_a_picture_without_alt_text(page):
    paths = [export(report(page), "report.pdf"), export(page, "print.pdf", profile="print", marks=True)]
    paths.append(export(page, "outlined.pdf", outline_text=True))
    page.new(600, 600).run(
        photo("ground", 0, 0, 600),
        text("faded", "Half\nthere", 20, 20, 40, opacity=0.5),
        on("set_stroke", "faded", color="red", width=2),
        on("add_drop_shadow", "faded"),
        text("warped", "Wave", 300, 20, 40),
        on("warp_layer", "warped", style="arc"),
        text("scripts", "مرحباً بكم हिन्दी 日本 \ufeff🎉", 20, 200),
        ("add_button", {"name": "go", "text": "Book", "x": 20, "y": 300}),
        on("set_link", "go", url="mailto:box@example.org"),
        ("add_qr_code", {"name": "code", "data": "https://example.org", "x": 300, "y": 300, "width": 90}),
        on("set_link", "code", url="https://example.org"),
    )
    paths.append(export(page, "poster.pdf"))
    page.run(photo("bare", 20, 450))
    broken = broken_ua_rules(*paths, export(page, "bare.pdf"))
    assert broken.pop("bare.pdf") == ["5", "7.3"]  # it claims no conformance, and its figure has no description
    assert broken == {pathlib.Path(path).name: [] for path in paths}


def test_a_report_has_its_structure(page):
    path = export(report(page))
    said = spoken(path)
    assert said.startswith(f'H1 Link "River year" P "{LONG * 4}Read " Link "the method." ')
    assert 'L LI Lbl "1." LBody "Weirs" LI Lbl "2." LBody "Meadows"' in said
    assert 'Table TR TH P "Station" TH P "Trout" TR TD P "Ashby" TD P "14" TR TD P "Carr" TD Figure' in said
    assert said.endswith('H2 "Fish" P "The end." Figure')
    assert [one["/Alt"] for one in elements(path, "Figure")] == ["Column chart. May: 1.5; June: 9.", "A brown trout"]
    reader = pypdf.PdfReader(path)
    top, (inner,) = reader.outline
    assert [(one.title, reader.get_destination_page_number(one)) for one in (top, inner)] == [
        ("River year", 0),
        ("Fish", 1),
    ]
    assert (reader.metadata.title, reader.root_object["/Lang"]) == ("River year", "en")
    assert links(path)[0]["/Dest"][0].idnum == reader.pages[1].indirect_reference.idnum
    assert {one["/A"]["/URI"] for one in links(path, 1)} == {"https://example.org/m%C3%A9thode"}


def test_no_link_is_written_for_a_press_or_to_a_page_that_is_left_out(page):
    path = export(report(page), profile="print")
    assert (links(path), links(path, 1), elements(path, "Link")) == ([], [], [])
    assert links(export(page, page=1)) == []


def test_a_link_lies_on_its_words(page):
    page.run(text("t", "Go\nhere", 100, 200, 40), on("set_link", "t", url="tel:123", match="here"))
    box, (link,) = page.box("t"), links(export(page))
    left, bottom, right, top = (float(edge) / 0.75 for edge in link["/Rect"])
    assert [left, right, 600 - top, 600 - bottom] == pytest.approx([box.x, box.right, 248, box.bottom], abs=1.5)
    assert "https://" in page.refusal("set_link", layer="t", url="javascript:alert(1)")
    page.set_link(layer="t", match="here")
    assert links(export(page)) == []


def test_a_clear_shape_can_be_a_link(page):
    page.add_rectangle(name="spot", x=100, y=100, width=200, height=100, fill="transparent")
    page.set_link(layer="spot", url="https://example.org")
    assert [list(link["/Rect"]) for link in links(export(page))] == [[75, 300, 225, 375]]


def test_redaction_takes_the_link_with_the_words(page):
    page.run(
        text("t", "Ask Maria", 100, 200, 40), on("set_link", "t", url="mailto:maria@example.org", match="Ask Maria")
    )
    page.redact_region(region=[220, 200, 100, 50])
    assert links(export(page)) == []


@pytest.mark.parametrize(
    "places",
    [
        {"Hat": (40, 20), "Ann": (40, 90), "Arts": (40, 115), "Bob": (300, 90), "Books": (300, 115)},
        {"Soup": (40, 90), "£4": (400, 90), "Pie": (40, 115), "£9": (400, 115)},
        {"Date": (400, 20), "Below": (40, 90)},
        {"שלום": (400, 90), "עולם": (40, 90)},
    ],
)
def test_the_order_follows_the_layout_and_not_the_layers(page, places):
    page.run(*(text(words, words, *place) for words, place in reversed(places.items())))
    assert page.check_accessibility()["reading_order"] == list(places)


def test_a_drawing_is_read_with_its_words_and_without_its_decoration(page):
    page.draw(
        look=False,
        svg="""<svg viewBox="0 0 600 600">
        <g id="sun"><desc>A setting sun</desc><circle cx="300" cy="300" r="90"/><text x="280" y="300">Late</text></g>
        <g id="words"><text x="40" y="560">Pier Four</text><text x="43" y="83" font-size="60">Blue</text>
        <text x="40" y="80" font-size="60" fill="blue">Blue</text><text x="40" y="145" font-size="60">Hour</text></g>
        <text x="300" y="40" data-role="decoration">la la la</text><rect width="600" height="9"/>
        <a href="https://example.org"><text x="40" y="590">Tickets</text></a></svg>""",
    )
    path = export(page)
    assert spoken(path) == 'H1 "BlueHour" P "Late" Figure P "Pier Four" P Link "Tickets"'
    assert (pypdf.PdfReader(path).metadata.title, elements(path, "Figure")[0]["/Alt"]) == ("Blue Hour", "A setting sun")


def test_words_are_whole_across_hyphens_and_apart_across_tabs(page):
    words = "Extraordinary photographic documentation of unquestionable importance"
    page.run(text("t", words, 40, 40, width=130), on("set_hyphenation", "t"), text("row", "Fish\t5", 40, 300))
    assert any(line.text.endswith("-") for line in page.placed("t").placed.text.lines)
    assert spoken(export(page)) == f'P "{words}" P "Fish 5"'


def test_nested_lists_and_other_languages(page):
    page.run(
        text("t", "Fruit\nPomme\nNuts", 40, 40),
        on("set_list_style", "t"),
        on("set_list_style", "t", paragraphs=[2], inset=30),
        on("format_span", "t", match="Pomme", language="fr"),
    )
    path = export(page)
    assert [len(line) - len(line.lstrip()) for line in tags(path) if line.strip() == "LI"] == [2, 8, 2]
    assert [one["/Lang"] for one in elements(path, "Span")] == ["fr"]


def test_a_picture_that_is_merged_into_another_layer_keeps_its_alt_text(page):
    page.run(text("t", "Sea", 20, 20, 90), photo("waves", 20, 20, 200), on("clip_to_shape", "waves", shape="t"))
    page.set_alt_text(layer="waves", text="Waves")
    assert [one["/Alt"] for one in elements(export(page), "Figure")] == ["Waves"]


def test_words_that_a_blur_hides_reach_neither_title_nor_tags(page):
    page.run(text("t", "Secret plan", 20, 20, 60), on("gaussian_blur", "t", radius=20), text("b", LONG, 20, 200))
    path = export(page)
    assert (pypdf.PdfReader(path).metadata.title, "Secret" in spoken(path)) == ("Untitled", False)


@pytest.mark.parametrize(
    ("words", "language"),
    [("Jazz für alle, mit der ganzen Band", "de"), ("Καλημέρα", "el"), ("夏のセール", "ja"), ("Jazz", "und")],
)
def test_the_language_is_guessed_only_where_the_words_show_it(page, words, language):
    page.run(text("t", words, 20, 20))
    assert pypdf.PdfReader(export(page)).root_object["/Lang"] == language
    assert [one["rule"] for one in page.check_accessibility()["findings"]] == ["language"] * (language == "und")
    page.set_metadata(language="cy")
    assert pypdf.PdfReader(export(page)).root_object["/Lang"] == "cy"


def test_missing_alt_text_is_found_when_asked_for_and_in_long_documents(page):
    def lacking(reply):
        return [(one["layer"], one["severity"]) for one in reply["findings"] if one["rule"] == "alt-text"]

    page.run(photo("ground", 0, 0, 600), photo("cat", 40, 420), photo("frill", 200, 420), text("t", LONG, 20, 20))
    page.set_role(layer="frill", role="decoration")
    assert lacking(page.check_design()) == []
    assert lacking(page.check_accessibility()) == [("cat", "warning")]
    assert page.export(path="poster.pdf")["notes"][0].endswith(": cat")
    report(page.new(600, 600)).run(photo("cat", 200, 420))
    assert lacking(page.check_design()) == [("cat", "warning")]


def test_style_names_say_what_a_paragraph_is(page):
    names = ["title", "contents 1", "contents 2", "heading 2", "quote", "heading 4", "caption", "footnote"]
    for row, name in enumerate(names):
        style = ("define_style", {"name": name, "size": 14}), ("apply_style", {"layers": [name], "style": name})
        page.run(text(name, name[0].upper(), 40, 40 + 30 * row), *style)
    path = export(page)
    assert spoken(path) == ('P "T" TOC TOCI P "C" TOC TOCI P "C" H1 "H" BlockQuote P "Q" H2 "H" Caption "C" Note P "F"')
    assert pypdf.PdfReader(path).metadata.title == "T"


def test_a_markdown_report_passes_with_bookmarks_and_contents_links(bench):
    rows = "".join(f"| Pool {number} | {number} |\n" for number in range(60))
    source = f"---\ntitle: Year\ntoc: true\n---\n\n# Fish\n\n{LONG}[^1]\n\n| Place | Trout |\n|---|---|\n{rows}\n"
    (bench.work / "year.md").write_text(f"{source}# Birds\n\n{LONG}\n\n[^1]: Counted.\n", encoding="utf-8")
    bench.open_document(path="year.md", brief="A test")
    reader = pypdf.PdfReader(path := export(bench))
    pages = [reader.get_destination_page_number(one) for one in reader.outline]
    assert [one.title for one in reader.outline] == ["Fish", "Birds"] and pages[1] > pages[0]
    assert [one["/Dest"][0].idnum for one in links(path)[:2]] == [
        reader.pages[at].indirect_reference.idnum for at in pages
    ]
    assert [len(elements(path, tag)) for tag in ("Table", "TH", "TR", "Note")] == [1, 2, 61, 1]
    assert broken_ua_rules(path) == {"out.pdf": []}
