import json

import msgspec
import pytest

from design_tools.clients.book import client_book
from evolution import control
from evolution.grading.grades import Grade, Shortfall, graded
from evolution.grading.taste import are_alike, keep_taste_from_skills, suggest_rules, wishes_in
from evolution.proposing.privacy import leaks
from evolution.proposing.sources import sources
from evolution.records import Proposal
from evolution.rollouts.cases import brief_case
from evolution.round import run_round
from tests.evolution.lab import Spy, do, plant, poster_skill, sidecar_in

TITLE = ("add_text", {"text": "Jazz", "x": 40, "y": 40, "size": 40})


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


def episode_of(chat, doc):
    return chat.service.journal.episode_of(doc)


async def test_replays_get_the_rules_of_their_day_and_nothing_private_is_sent(chat, new_chat, home):
    plant(home, poster_skill())
    old = chat("remember", rule="Keep it airy", client="Fernway")["remembered"]
    chat("remember", rule="Pastels only", client="Oakhurst")
    chat("save_brand_kit", name="Fernway", colors={"ember": "#e4572e"})
    secret = chat.new(TITLE, brief="A teaser for Fernway")
    chat("remember", rule="Zanzibar tones", client="Fernway", check={"banned_words": ["Jazz"]})
    later = new_chat()
    doc = later.new(TITLE, brief='A poster for Fernway: "Jazz"')
    chat("set_metadata", doc=secret, private=True)  # after its rule was frozen with the other episode
    aside = {"tool": "remember", "args": {"rule": "Quokka shapes", "client": "Oakhurst"}}
    later("batch", doc=doc, calls=[aside])
    later("remember", rule="Keep it dense", replaces=old)
    later("save_brand_kit", name="Fernway", colors={"ember": "#00aa00"}, overwrite=True)
    later.service.end_episode()

    async with sidecar_in(home, spy := Spy(), max_proposals=0) as sidecar:
        await run_round(sidecar)
        await sidecar.rollout(sidecar.cases.case(episode_of(chat, doc)), sidecar.bank(), "test")
        replayed = spy.sent
        await do(sidecar, [brief_case('A poster for Fernway: "Jazz"', "300x200")])
    assert "Keep it airy" in replayed and "#e4572e" in replayed and "Keep it dense" not in replayed
    assert not any(word in spy.sent for word in ("Zanzibar", "Pastels", "Quokka"))
    assert "Quokka" not in json.dumps(chat.service.journal.rows("calls", episode_of(chat, doc)))
    assert "Zanzibar tones" in new_chat()("start_revision", doc=doc, brief="Again")["rules"].values()


async def test_the_lint_keeps_rules_and_names_out_of_skills(chat, home):
    chat("remember", rule="Never centre the headline", client="Fernway")
    async with sidecar_in(home) as sidecar:
        logged = sources(sidecar, Proposal(kind="suggestion", target="poster", changes={}, seen={}, cause=""), [])
    assert leaks("- Never centre the headline.", "", logged) and leaks("- As Fernway likes.", "", logged)
    assert not leaks("- Give the headline room.", "", logged)


def test_forgetting_an_episode_erases_its_rules_and_their_frozen_copies(chat, new_chat, brief, home):
    new_chat()("remember", rule="No red", client="Fernway")
    doc = chat.new(brief="A teaser for Fernway")
    chat("remember", rule="Zanzibar tones", client="Fernway")
    assert len(brief("For Fernway")["rules"]) == 2
    assert control.forget(home, doc)["rules"] == 1
    assert not any(b"Zanzibar" in path.read_bytes() for path in home.glob("*.db*"))
    assert list(brief("For Fernway")["rules"].values()) == ["No red"]


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("Make the logo bigger", "The logo is too small again", True),
        ("Please don't centre the title", "No centered headlines", True),
        ("Make the logo bigger", "Make the logo smaller", False),
        ("Make the logo bigger", "Make the date bigger", False),
        ("Change the date to 5 May", "Change the date to 9 June", False),
        ("The title font is DM Sans", "The title font is Open Sans", False),
        ("Centre the headline", "Don't centre the headline", False),
    ],
)
def test_which_corrections_are_the_same(one, other, alike):
    assert are_alike(one, other) == alike


def test_hand_edits_are_read_as_wishes():
    changes = (
        "'logo': resized from [9, 9, 100, 20] to [0, 0, 150, 30]; 'date': moved 4 px up, now at [1, 2, 3, 4]; "
        "'date': type size from 40 to 32; 'title': font from Lora to DM Sans"
    )
    assert list(wishes_in(changes)) == ["Make the logo bigger", "Make the date smaller", "The title font is DM Sans"]


def test_a_correction_made_three_times_is_suggested_once_and_blames_no_skill(chat, brief, home):
    def correct(client, words):
        doc = chat.new(TITLE, brief="A poster", client=client)
        chat("give_feedback", doc=doc, verdict="bad", comment=words)
        complaint = Shortfall(f"satisfies the user, who said: {words}", cause="skill", skill="poster")
        grade = msgspec.json.encode(Grade("replayable", False, shortfalls=[complaint])).decode()
        journal.set_grade(*journal.of_document(doc), grade, 1, 1)

    journal = chat.service.journal
    correct("Fernway", "The logo is too small again")
    correct("Oakhurst", "Make the logo bigger")
    correct("Fernway", "Nice. Make the logo bigger")
    assert suggest_rules(home, journal) == []
    chat("start_revision", doc=chat.new(brief="For Fernway"), brief="Could the logo be larger?")
    (rule,) = suggest_rules(home, journal)
    assert (rule.client, rule.text) == ("Fernway", "Make the logo bigger") and "rules" not in brief("For Fernway")
    keep_taste_from_skills(home, journal)
    assert [grade.shortfalls[0].cause for _, grade in graded(journal)] == ["taste", "skill", "taste"]
    with client_book(home, create=True) as book:
        book.forget(rule.id)
    assert suggest_rules(home, journal) == []
