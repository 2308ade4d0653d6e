import re

import pytest

from tests.bench import Bench
from tests.reports.reading import FILLER, assert_sound, lines, opened, page_of, prose, shown

SMALL = "---\npapersize: a5\ntoc: true\n---\n"
REPORT = f"""{SMALL}
# Alpha

See [page {{page}}](#gamma).[^one]

{prose(4, "a")}

## Beta

{prose(3, "b")}

# Gamma

Last words.[^two]

{prose(4, "c")}

[^one]: First note.
[^two]: Second note.
"""
TABLE = "Table: Rows.\n\n| Name | Sum |\n|-|-|\n" + "\n".join(f"| row{n}x | {n} |" for n in range(60))
TABLE = TABLE.replace("| 55 |", "| many^[In a cell.] |")


def assert_true_to_itself(bench, *headings):
    entries = dict(line.split("\t") for style in ("contents 1", "contents 2") for line in lines(bench, style))
    assert entries == {title: str(page_of(bench, title, f"heading {level}")) for title, level in headings}
    assert_sound(bench)


def test_pages_come_and_go_and_references_follow(bench):
    count = opened(bench, REPORT)["pages"]
    headings, was = (("Alpha", 1), ("Beta", 2), ("Gamma", 1)), shown(bench)
    reply = bench.replace_text(find="a1start", replace="a1start " + FILLER * 40)
    assert reply["page_count"] == len(bench.document.pages) > count and reply["on_page"] == 1
    assert_true_to_itself(bench, *headings)
    gamma = page_of(bench, "Gamma", "heading 1")
    assert f"See page {gamma}.1" in lines(bench) and page_of(bench, "2 Second note") == page_of(bench, "Last words")
    assert shown(bench, "running head")[2] == ["Alpha", "3"] and shown(bench, "running head")[-1][0] == "Gamma"
    assert list(bench.replace_text(find="a1start " + FILLER * 40, replace="a1start")["boxes"]) == ["paragraph 3"]
    assert shown(bench) == was


def test_contents_and_running_heads_follow_headings(bench):
    opened(bench, REPORT)
    bench.set_text(layer="section 3", text="Omega")
    bench.apply_style(layers=["section 2"], style="heading 1")
    bench.flow_story(markdown="## Delta\n\nNew.", after="c1start")
    bench.delete_layers(layers=["section 1"])
    assert_true_to_itself(bench, ("Beta", 1), ("Omega", 1), ("Delta", 2))
    assert shown(bench, "running head")[-1][0] == "Omega"
    assert "what it points to is gone" in bench.delete_layers(layers=["section 3"])["notes"][0]
    assert "See page ?.1" in lines(bench)


@pytest.mark.parametrize("sentences", [1, 2, 3, 7])
def test_every_word_is_shown_once_and_notes_sit_with_their_marks(bench, sentences):
    parts = [f"## H{n}\n\n{FILLER * sentences}mark{n}x^[note{n}x {FILLER * (n % 3)}] {FILLER}" for n in range(14)]
    opened(bench, "---\npapersize: a5\n---\n" + "\n\n".join(parts))
    assert " ".join(lines(bench, "body")).count(FILLER.strip()) == 14 * (sentences + 1)
    for marks, notes in zip(shown(bench, "body"), shown(bench, "footnote"), strict=True):
        assert re.findall(r"mark(\d+)x(\d+)", " ".join(marks)) == [
            (n, number) for number, n in re.findall(r"(\d+) note(\d+)x", " ".join(notes))
        ]
    assert_sound(bench)


def test_a_note_longer_than_a_page_runs_on(bench):
    opened(bench, f"{SMALL}Mark.^[{FILLER * 60}The end.]\n\n{prose(2)}")
    assert " ".join(lines(bench, "footnote")) == f"1 {FILLER * 60}The end."
    assert shown(bench, "footnote")[0] and shown(bench, "footnote")[1]
    assert_sound(bench)


def test_notes_are_renumbered_and_words_typed_against_a_mark_are_kept(bench):
    opened(bench, REPORT)
    bench.flow_story(markdown="Sooner.^[New note.]", before="See page")
    assert lines(bench, "footnote") == ["1 New note.", "2 First note.", "3 Second note."]
    bench.set_text(layer="paragraph 9", text="Last words.3 And more.")
    assert "Last words.3 And more." in lines(bench)
    assert [span.end - span.start for span in bench.layer("paragraph 9").spans] == [1]
    assert "'First note.' went with its mark" in bench.delete_layers(layers=["paragraph 1"])["notes"][0]
    assert "Last words.2 And more." in lines(bench) and lines(bench, "footnote")[1] == "2 Second note."


def test_a_table_breaks_with_its_header_and_stays_one_table(bench):
    opened(bench, f"{SMALL}{prose(2)}\n\n{TABLE}")
    bench.replace_text(find="row50x", replace="changed")
    bench.flow_story(markdown=prose(1, "n"), after="p0start")
    pages = [page for page in shown(bench, "table text") if page]
    assert len(pages) > 2 and all(page[:2] == ["Name", "Sum"] and len(page) >= 6 for page in pages)
    names = [f"row{n}x" if n != 50 else "changed" for n in range(60)]
    assert [cell for page in pages for cell in page[2::2]] == names
    assert page_of(bench, "Table 1") == page_of(bench, "row0x")
    assert_sound(bench)
    bench.edit_table(layer="table 1", delete_rows=[3])
    assert [line for line in lines(bench) if line in names] == [names[0], *names[2:]]
    assert page_of(bench, "1 In a cell.") == page_of(bench, "row55x")
    assert_sound(bench)


def test_a_cell_longer_than_a_page_and_a_word_wider_than_one_are_all_shown(bench):
    opened(bench, f"{SMALL}{'abc123' * 30}\n\n| a | b |\n|-|-|\n| x | {FILLER * 60} |")
    assert " ".join(lines(bench, "table text")).count("stone") == 60
    assert "".join(lines(bench, "body")).replace("\u200b", "") == "abc123" * 30
    assert_sound(bench)


def test_a_list_counts_on_across_pages(bench):
    opened(bench, SMALL + "\n".join(f"1. item{n}" for n in range(1, 61)))
    assert lines(bench, "list") == [f"{n}. item{n}" for n in range(1, 61)] and len(bench.document.pages) > 1


def test_deleting_a_paragraph_that_crosses_pages_deletes_all_of_it(bench):
    opened(bench, f"{SMALL}{prose(1, 'long', 60)}\n\nStays.")
    bench.delete_layers(layers=["paragraph 1"])
    assert lines(bench, "body") == ["Stays."] and len(bench.document.pages) == 1


def test_styles_margins_and_columns_reflow_it(bench):
    opened(bench, REPORT)
    words = " ".join(lines(bench, "body")).split()[3:]
    bench.define_style(name="heading 1", starts_page=True)
    assert shown(bench)[page_of(bench, "Gamma", "heading 1") - 1][0] == "Gamma"
    bench.define_style(name="body", size=16, font="Inter")
    bench.set_margins(margins=40)
    bench.set_column_grid(columns=2, gutter=20)
    assert bench.box("page 1/story 2").right == pytest.approx(bench.document.pages[0].width - 40)
    assert " ".join(lines(bench, "body")).split()[3:] == words
    assert_true_to_itself(bench, ("Alpha", 1), ("Beta", 2), ("Gamma", 1))


def test_a_layer_put_below_a_block_joins_the_story(bench):
    opened(bench, REPORT)
    bench.add_chart(labels=["a", "b"], series=[{"values": [1, 2]}], below="section 2")
    chart, heading, text = map(bench.placed, ("chart", "section 2", "paragraph 6"))
    assert chart.ancestors[0].layer.id == heading.ancestors[0].layer.id and chart.bounds.y > heading.bounds.bottom
    assert text.ancestors[0].layer.id != chart.ancestors[0].layer.id or text.bounds.y > chart.bounds.bottom
    bench.add_text(text="Added.", below="chart", name="added")
    assert bench.layer("added").style == bench.layer("paragraph 6").style
    assert_sound(bench)


def test_it_flows_into_a_layout_in_that_layouts_styles(bench):
    bench.new(600, 500, margins=40).run(
        ("add_text", {"name": "left", "text": "x", "x": 40, "y": 200, "width": 250, "height": 260, "size": 13}),
        ("add_rectangle", {"name": "right", "x": 310, "y": 40, "width": 250, "height": 420}),
        ("define_style", {"name": "heading 1", "font": "Anton", "size": 30}),
        ("add_page", {"name": "back"}),
        ("flow_story", {"markdown": f"## One\n\n{prose(8)}\n\n## Two\n\nEnd.", "into": ["left", "right"]}),
    )
    assert bench.layer("section 1").style.font == "Anton" and bench.layer("paragraph 1").style.size == 13
    assert bench.box("section 1")[:2] == (40, 200) and bench.document.pages[-1].name == "back"
    assert page_of(bench, "End.") == len(bench.document.pages) - 1 > 1
    assert_sound(bench)


def test_a_page_with_the_users_own_layer_stays_and_a_stored_story_flows_on(bench):
    count = opened(bench, REPORT)["pages"]
    bench.add_ellipse(name="stamp", page=count, width=20, height=20)
    again = Bench(bench.home.parent)
    again.doc = bench.doc
    again.replace_text(find=FILLER, replace="")
    assert len(again.document.pages) < count and again.layer("stamp")
    assert_true_to_itself(again, ("Alpha", 1), ("Beta", 2), ("Gamma", 1))


def test_a_long_manuscript_gets_a_cover_and_contents(bench):
    opened(bench, "# The title\n\n" + "\n\n".join(f"## Part {n}\n\n{prose(9)}" for n in range(3)))
    pages = shown(bench)
    assert pages[0] == ["The title"] and pages[1][:2] == ["Contents", "Part 0\t3"] and pages[2][0] == "Part 0"
    assert bench.document.title == "The title" and bench.check_design()["errors"] == 0


def test_a_copy_of_all_its_pages_is_a_story_of_its_own(bench):
    count = opened(bench, f"{REPORT}\n> A quote.\n\n{TABLE}")["pages"]
    notes, cells = lines(bench, "footnote"), lines(bench, "table text")
    bench.localize_text(translations={"de": {"section 3": "Drei"}})
    assert lines(bench, "footnote") == notes * 2 and lines(bench, "table text") == cells * 2
    assert lines(bench, "contents 1")[-1] == f"Drei\t{page_of(bench, 'Gamma', 'heading 1') + count}"
    assert_sound(bench)


def test_a_new_accent_reaches_what_each_flow_makes_afresh(bench):
    opened(bench, f"{SMALL}# Head\n\n> Quoted.\n\n# Other")
    bench.define_swatch(name="accent", color="#880022")
    assert bench.layer("quote rule").fill.hex == bench.layer("section 1").style.fill.hex == "#880022"


def test_unclear_places_are_refused(bench):
    opened(bench, REPORT)
    assert "blocks say 'the mill'" in bench.refusal("flow_story", markdown="x", after="the mill")
    assert "no block" in bench.refusal("flow_story", markdown="x", after="nowhere")
    assert "path or markdown" in bench.refusal("flow_story")
