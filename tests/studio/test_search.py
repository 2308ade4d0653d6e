import pytest

from designer_rsi.studio.endpoints import Asked
from designer_rsi.studio.prose import prose
from designer_rsi.studio.shortlist import Shortlist
from designer_rsi.studio.skills import Skills


@pytest.fixture(scope="module")
def skills(tmp_path_factory):
    return Skills(tmp_path_factory.mktemp("home"))


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("restaurant menu", "restaurant-menu"),
        ("Menu restau", "restaurant-menu"),
        ("broch", "brochure"),
        ("invitati", "invitation"),
        ("a CV for my first job", "resume"),
        ("color pal", "colour-palette"),
    ],
)
def test_a_skill_is_found_by_any_words_even_half_typed(skills, typed, first):
    assert skills.listed(Asked(search=typed))["items"][0]["name"] == first


def test_a_document_is_found_by_its_cards_title_and_by_every_brief_until_it_changes(studio, agent):
    def found(typed):
        return [one["doc"] for one in studio.http.get("/api/documents", params={"search": typed}).json()["items"]]

    titled = agent.new(title="Crème Bakery flyer")
    doc = agent.new(("add_text", {"name": "head", "text": "Sourdough Sunday"}), brief="A flyer for our new bakery")
    agent("start_revision", doc=doc, brief="Make it warmer")
    assert found("bakery flyer") == found("flyers bak") == found("bakeries leaflet") == [titled, doc]
    assert found("sunday sourd") == found("warmer bakery") == found(doc) == [doc]
    assert found("creme") == [titled]
    agent("set_text", doc=doc, layer="head", text="Pumpernickel")
    assert (found("sourdough"), found("pumpern")) == ([], [doc])


def test_every_entry_that_fits_is_kept_and_any_script_is_found():
    (shortlist := Shortlist()).update(
        {f"p{n}": (f"Poster {n}", "") for n in range(300)} | {"thai": ("เมนูอาหารไทย", ""), "fun": ("Party 🎉", "")}
    )
    assert len(shortlist.find("posters").names) == 300
    assert shortlist.find("poster 299").names == ["p299"]
    assert [shortlist.find(typed).names for typed in ("อาหาร", "🎉", "(*")] == [["thai"], ["fun"], []]


def test_links_and_markup_in_a_skill_stay_text_and_nesting_is_bounded():
    text = "<b>[a](https://example.org) ![b](c.png) <https://example.org>"
    assert prose(text) == [{"tag": "p", "children": [text], "start": None}]
    assert str(prose("*" * 5000 + "deep" + "*" * 5000)).count("strong") < 100
