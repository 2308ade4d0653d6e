from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evolution.proposing.privacy import phrases
from server import catalogue
from server.replies import skills_in_reply
from skill_store.bank import Bank
from skill_store.lint import MODES
from skill_store.skill import compose
from tests.skills.labelled import requests, seed_bank, share_found, skills_found, suite_briefs, tools_found

SEEDS = seed_bank()


def skill(name, description, prerequisites="", body="Steps."):
    return compose(name, description, {"prerequisites": prerequisites} if prerequisites else {}, body)


def delivered(bank, brief):
    return [skill.name for skill in bank.advise(brief).delivered]


def test_there_are_76_seeds_across_the_three_modes():
    modes = [seed.metadata["mode"] for seed in SEEDS.skills.values()]
    assert len(modes) >= 76 and all(modes.count(mode) >= 15 for mode in MODES)


def test_no_two_seeds_are_near_copies():
    """Changing the nouns of a template leaves most of its three-word runs alone."""
    for part in (lambda s: s.description, lambda s: s.body.partition("## Example")[0], lambda s: s.sections["Example"]):
        runs = {name: phrases(part(seed), 3) for name, seed in SEEDS.skills.items()}
        alike = [(a, b) for a, b in combinations(runs, 2) if len(runs[a] & runs[b]) > 0.25 * len(runs[a] | runs[b])]
        assert alike == []


def test_the_labels_are_real_names_and_cover_every_seed():
    assert {name for request in requests("skills") for name in request.right} == SEEDS.skills.keys()
    for file in ("tools", "tools_tuning", "tools_unseen"):
        assert {name for request in requests(file) for name in request.right} <= catalogue.everything().keys()


@pytest.mark.parametrize("held_out", [False, True])
def test_nine_requests_in_ten_find_a_right_skill_or_tool_in_the_first_three(held_out):
    for find, labelled in (
        (skills_found(SEEDS), requests("skills")),
        (skills_found(SEEDS), suite_briefs()),
        (tools_found(), requests("tools")),
    ):
        assert share_found(find, [request for request in labelled if request.is_held_out == held_out]) >= 0.9


def test_an_unrelated_request_gets_no_skill_in_full():
    unrelated = [request.text for request in requests("skills") if not request.right]
    assert len(unrelated) == 40
    assert not any(delivered(SEEDS, text) for text in unrelated)


@pytest.mark.parametrize(
    ("brief", "name"),
    [
        ("get rid of what's behind the shoe", "cut-out"),
        ("the printer wants 3 mm extra", "print-preparation"),
        ('A flyer for our bakery: "Wedding invitations, menus and gift vouchers for sale"', "flyer"),
        ("An invoice for a firm that prints posters and stickers", "invoice"),
        ("Pick a COLOR scheme", "colour-palette"),
        (
            "Our family has run the boatyard since 1952, and this spring the third generation takes over. Trade has "
            "been slow, and few visitors walk as far as the slipway. So we'd like a brochure that tells them why to.",
            "brochure",
        ),
        ("my résumé", "resume"),
        ("a mock-up", "mockup"),
        ('"business card"', "business-card"),
        ("Speisekarte für ein Gasthaus", "restaurant-menu"),
    ],
)
def test_the_skill_that_fits_is_delivered(brief, name):
    assert delivered(SEEDS, brief)[:1] == [name]


@pytest.mark.parametrize(
    ("name", "description", "fitting", "unfitting"),
    [
        ("poster", "Poster layouts.", 'A poster for event 3, on #14213d: "Amber Birch".', 'A menu: "Poster Cafe"'),
        ("wine-label", "Wine bottle labels.", "Labels for our new rosé wine", "A poster for a wine fair"),
        ("decal", "Adhesive decals. Use for stickers.", 'A sticker for client 5: "Tall Fern Road"', "Simple layouts"),
        ("acme", "Race bibs.", "I need race bibs for 200 runners", "Who won the race yesterday?"),
        ("business-card", "Business cards.", "Visiting cards for a dentist", "A birthday card for my aunt"),
        ("nengajo", "年賀状のデザイン", "年賀状を作って", "明日の天気は"),
    ],
)
def test_a_short_description_serves_alone_or_among_the_seeds(name, description, fitting, unfitting):
    own = skill(name, description)
    assert delivered(Bank([own]), fitting) == [name] and delivered(Bank([own]), unfitting) == []
    assert name in skills_found(SEEDS.changed([own]))(fitting)


def test_prerequisites_come_along_one_hop():
    bank = Bank(
        [skill("menu", "Menus.", "grid menu gone"), skill("grid", "Grids.", "units"), skill("units", "Millimetres.")]
    )
    assert delivered(bank, "A menu") == ["menu", "grid"]
    assert [entry.get("skill") for entry in skills_in_reply(bank.advise("A menu"), {})] == ["Steps.", "Steps."]


def test_when_to_use_is_searched_and_the_rest_of_the_body_is_not():
    bank = Bank([skill("own", "Ours.", body="## When to use\nRegattas.\n\n## Steps\nUse teal.")])
    assert skills_found(bank)("regatta") == {"own"} and skills_found(bank)("teal") == set()


def test_every_tool_is_found_by_its_name_with_or_without_underscores():
    for name in catalogue.everything():
        assert catalogue.search(name, 1)[0]["name"] == name
        assert name in tools_found(5)(name.replace("_", " "))
    assert tools_found(1)("undo, export, add_text") == {"undo", "export", "add_text"}


@given(st.text() | st.text("\"'“”:.,@ -_*^(NEAR)a5%\n"))
def test_any_text_is_a_query(text):
    assert Bank([]).advise(text) == ([], [])
    assert len(SEEDS.search(text * 200, 5)) <= 5
    assert Bank([skill("the", "..."), skill("of", "!")]).search(text) == []


def test_skills_for_every_brief_come_after_the_best_match_and_within_their_cap():
    def always(name, size):
        return compose(name, "Menu rules.", {"scope": "always"}, "x" * size)

    bank = SEEDS.changed([always("every-brief", 4000), always("house", 1500), always("more", 1000)])
    assert delivered(bank, "Book me a flight") == ["house", "more"]
    assert [skill.name for skill in bank.advise("Book me a flight").listed][-1] == "every-brief"
    assert delivered(bank, "A restaurant menu") == [*delivered(SEEDS, "A restaurant menu"), "house", "more"]
    crowded = skills_in_reply(bank.advise("A restaurant menu"), {"layers": "x" * 16_000})
    assert [entry["name"] for entry in crowded if "skill" in entry] == ["house", "more"]
