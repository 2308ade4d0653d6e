"""Measuring, presenting and carrying on directions."""

import pypdfium2
import pytest

from tests.directions.drawings import FIRST, SECOND, offering, poster
from tests.skills.labelled import seed_bank


def causes(reply):
    return [line.partition(":")[0] for line in reply["too_alike"]]


@pytest.mark.parametrize("kept", [None, *FIRST])
def test_just_the_aspect_that_two_directions_share_is_named(bench, kept):
    bench.new(400, 500).run(*offering(FIRST, SECOND | ({kept: FIRST[kept]} if kept else {})))
    assert causes(bench.compare_directions()) == [f"A (Glow) and B (Levels) are alike in {kept}"] * bool(kept)
    assert not kept or bench.compare_directions(shared=[kept])["too_alike"] == []


def test_kindred_type_and_a_reworded_idea_are_alike(bench):
    ideas = "The sun sets on the swimmers", "Swimmers under a setting sun"
    bench.new(400, 500).run(*offering(FIRST | {"type": "Inter"}, SECOND | {"type": "DM Sans"}, ideas=ideas))
    assert causes(bench.compare_directions()) == ["A (Glow) and B (Levels) are alike in idea, type"]


def test_a_twin_or_a_habit_of_recent_work_is_named_and_nothing_of_that_work(bench):
    bench.new(400, 500, title="Acme").draw(svg=poster(FIRST, "Acme Sale"), look=False)
    acme = bench.doc
    bench.new(400, 500).run(*offering(FIRST, SECOND))
    offered, reply = bench.doc, bench.compare_directions()
    assert reply["too_alike"] == ["A (Glow) repeats recent work in idea, layout, type, colour"]
    assert "Acme" not in str(reply) and acme not in str(reply)
    bench.delete_document(doc=acme)
    for count in (1, 2, 3):
        bench.new(400, 500).add_text(text="Other work", font="Anton", x=200, y=250)
        found = bench.compare_directions(doc=offered)["too_alike"]
        assert found == ["B (Levels) repeats recent work in type"] * (count == 3)


def test_the_pick_goes_on_with_its_sizes_and_is_not_its_own_twin(bench):
    bench.new(400, 500, title="Lido", private=True).run(*offering(FIRST, SECOND))
    for page, size in (("Glow", "200x200"), ("Levels", "300x250")):
        bench.adapt_to_sizes(page=page, sizes=[size])
    offered, before, picture = bench.doc, bench.document, bench.pixels(page="Levels")
    bench.run(("pick_direction", {"name": "b"}), ("set_metadata", {"author": "Us"}))
    carried = bench.document
    assert [page.width for page in carried.pages] == [400, 300] and (bench.pixels(page=1) == picture).all()
    assert (carried.title, carried.author, carried.private, carried.directions) == ("Lido: Levels", "Us", True, ())
    assert bench.engine.store.draft(offered).document == before
    outcome = bench.engine.call("compare_directions", {"doc": offered})
    assert outcome.data["too_alike"] == outcome.unlogged == []


def test_the_sheet_has_each_direction_as_live_text_under_its_letter(bench):
    bench.new(400, 500, title="Lido").run(*offering(FIRST, SECOND, FIRST))
    bench.delete_page(page="Glow")
    (page,) = pypdfium2.PdfDocument(bench.export_directions(path="sheet.pdf", note="Round <1>")["path"])
    assert " ".join(page.get_textpage().get_text_range().split()) == (
        "Lido Round <1> Late Lido A Levels Falling levels Anton Late Lido B Water Quiet water Fraunces"
    )
    picture = page.render(96 / 72).to_pil().convert("RGB")
    assert [picture.getpixel((x, 600)) for x in (110, 900)] == [(0xD8, 0xF3, 0xDC), (0x14, 0x21, 0x3D)]


def test_wrong_calls_say_what_is_wrong(bench):
    bench.new(400, 500).run(*offering(FIRST))
    assert "the document has 1" in bench.refusal("compare_directions")
    bench.add_direction(name="Empty", idea="Nothing yet")
    assert "B (Empty) is blank" in bench.refusal("export_directions", path="sheet.pdf")
    bench.new(400, 500).run(*offering(FIRST, SECOND, FIRST, SECOND))
    assert "four directions are the most" in bench.refusal("add_direction", name="Fifth", idea="More")
    assert "did you mean 'Levels'" in bench.refusal("pick_direction", name="Level")
    bench.add_direction(name="Glow", idea="Reworded")
    assert len(bench.document.pages) == 4 and bench.document.directions[-1].idea == "Reworded"


@pytest.mark.parametrize(
    ("brief", "names"),
    [
        ("Three logo concepts for a bakery", ["logo-mark", "design-directions"]),
        ("Options for a book cover", ["book-cover", "design-directions"]),
        ("A poster for a gig. Show me 3 different directions", ["event-poster", "design-directions"]),
        ("give me a few options to choose from for a business card", ["business-card", "design-directions"]),
        ("A menu with vegan options", ["restaurant-menu"]),
        ('A flyer with directions to the venue: "Three routes"', ["flyer"]),
    ],
)
def test_a_brief_for_several_gets_the_skill_beside_its_own(brief, names):
    assert [skill.name for skill in seed_bank().advise(brief).delivered] == names
