import json

import pytest

from tests.designs import shape, text
from tests.server.conftest import service  # noqa: F401

BRIEF = "Make a poster for Fernway, a coffee shop. The summer sale is on Friday 12 June, with 50% off and free entry."
HEADLINE = text("h", "Blue Hour", 40, 40, 60, "#000")
CUP = shape("ellipse", "cup", 30, 280, 200, 90, "#fff")


def faint(words, size=20, name="t", **more):
    return text(name, words, 60, 300, size, "#eee", **{"role": "decoration"} | more)


def blamed(bench, brief, *calls):
    if calls:
        bench.new(600, 600).run(*calls)
    return [f["layer"] for f in bench.check_design(brief=brief)["findings"] if f["severity"] == "error"]


@pytest.mark.parametrize(
    ("brief", "calls"),
    [
        (BRIEF, [faint("Summer sale")]),
        (BRIEF, [faint("FRI 12th JUNE", role="background")]),
        (BRIEF, [CUP, faint("Free entry")]),
        (BRIEF, [CUP, faint("Fernway")]),
        (BRIEF, [CUP, faint("50%")]),
        (BRIEF, [faint("S A L E", 60)]),
        (BRIEF, [faint("50%", 200, opacity=0.2)]),
        (BRIEF, [faint("Come along and bring all the family on 12 June")]),
        (BRIEF, [faint("Summer sale", role=None), ("group_layers", {"layers": ["t"], "name": "decor"})]),
        (BRIEF, [faint("Summer sale"), text("u", "Summer", 60, 200, 30, "#000")]),
        (BRIEF, [text("u", "Summer sale", 60, 200, 30, "#eee", role="decoration", opacity=0.5), faint("Summer sale")]),
        ("A sign that says 'open'", [CUP, faint("OPEN")]),
        ("Une affiche pour la fête de l'été", [faint("FETE DE L’ETE")]),
        ("夏のセールのポスター、全品半額", [faint("全品半額")]),
        ("A summer sale poster with a DRAFT watermark", [faint("Summer sale", opacity=0.3)]),
        ("A summer sale poster with no watermark", [faint("Summer sale", opacity=0.3)]),
        ("Set 'Summer sale' in decorative lettering on a transparent background", [faint("Summer sale", opacity=0.3)]),
        ("A ghost tour poster with a castle in the background", [faint("Ghost tour", opacity=0.3)]),
    ],
)
def test_a_label_does_not_excuse_the_briefs_copy(bench, brief, calls):
    assert blamed(bench, "", HEADLINE, *calls) == []
    assert blamed(bench, brief) == ["t"]


def test_a_fix_is_proved_with_the_brief(bench):
    assert blamed(bench, BRIEF, HEADLINE, faint("Summer sale", opacity=0.99)) == ["t"]
    bench.batch(calls=[bench.check_design(brief=BRIEF)["findings"][0]["fix"]])
    assert blamed(bench, BRIEF) == []


@pytest.mark.parametrize(
    ("brief", "calls"),
    [
        (BRIEF, [faint("la la la", 60)]),
        (BRIEF, [faint("SALE", 90), text("u", "Summer sale", 60, 200, 30, "#000")]),
        (BRIEF, [faint("SALE", 90), text("u", "Summer sale", 60, 200, 30, "#000", role="decoration")]),
        (BRIEF, [faint("COFFEE", 120), text("u", "Come in", 80, 360, 30, "#000")]),
        (BRIEF, [CUP, faint("coffee")]),
        (BRIEF, [CUP, faint("12")]),
        ("A poster for Fernway Coffee", [CUP, faint("Coffee")]),
        ("A poster. Add a watermark with the word CONFIDENTIAL.", [faint("Confidential", 60)]),
        ("A poster for Fernway. Use our name as a watermark.", [faint("Fernway", 60, opacity=0.3)]),
        ("A poster, with the words 'since 1999' faintly behind", [faint("Since 1999", 60)]),
    ],
)
def test_what_nobody_has_to_read_stays_exempt(bench, brief, calls):
    assert blamed(bench, brief, HEADLINE, *calls) == []


def test_an_echo_of_another_page_is_checked_once_that_page_changes(bench):
    bench.new(600, 600).run(HEADLINE, faint("Summer sale"), ("add_page", {"name": "back"}))
    bench.add_text(page="back", name="u", text="Summer sale", x=60, y=60)
    assert blamed(bench, BRIEF) == []
    bench.set_text(layer="back/u", text="Goodbye")
    assert blamed(bench, BRIEF) == ["t"]


async def test_the_server_supplies_the_logged_briefs(service):  # noqa: F811
    async def ask(tool, **arguments):
        return (await service.call(tool, arguments)).data

    doc = (await ask("create_document", brief=BRIEF, width=600, height=600))["doc"]
    await ask("add_text", doc=doc, **faint("Summer sale")[1])
    await ask("start_revision", doc=doc, brief="Make it warmer")
    assert (await ask("check_design", doc=doc))["errors"] == 1
    assert (await ask("check_design", doc=doc, brief="A menu"))["errors"] == 0
    calls = [{"tool": "check_design"}, {"tool": "check_design", "args": '{"offset": 0}'}]
    for sent in (calls, json.dumps(calls)):
        assert [one["errors"] for one in (await ask("batch", doc=doc, calls=sent))["results"].values()] == [1, 1]
    service.journal.db.execute("drop table episodes")
    assert (await ask("check_design", doc=doc))["errors"] == 0
