import json
import time

import pytest

from designer_rsi.demo.stand_in import author, critic
from evolution.gate import Verdict
from evolution.gate.hearing import Rules
from evolution.gate.monitor import chance_of_so_few
from evolution.grading.grades import Grade, Shortfall
from evolution.grading.grades import graded as evidence_in
from evolution.proposing.agenda import Agenda
from evolution.records import Proposal, Records
from evolution.round import run_round
from evolution.status import status
from server.journal import Journal
from server.service import Service
from server.settings import Settings
from skill_store.store import SkillStore
from tests.evolution.lab import DARK, PALE, Spy, briefs, do, plant, poster_skill, sidecar_in, use_small_suite

FIXING = "- Run `check_design` and apply each `fix`."


def client_of(sidecar):
    return Service(Settings(sidecar.home, (sidecar.home.parent / "work",)), sidecar.workers)


def test_a_round_refuses_the_edit_that_breaks_and_ships_the_one_that_repairs(evolved):
    refused, shipped = Records(evolved).proposals()
    assert (refused.status, refused.reason) == ("refused", "breaks a success")
    assert shipped.status == "shipped" and shipped.rollouts >= 24 and shipped.tokens > 0 < shipped.dollars
    assert not set(shipped.read) & {*shipped.failures, *shipped.successes}
    assert "apply the `fix`" in (evolved / "skills/poster/SKILL.md").read_text(encoding="utf-8")
    assert json.loads(SkillStore(evolved).history("poster")[-1].evidence)["proposal"] == shipped.id
    _, was, before, now, after = Records(evolved).replays.pairs(shipped.id)[0]
    assert (was, now) == (False, True) and before != after
    assert Journal(evolved).db.execute("select count(*) from episodes").fetchone() == (30,)


async def test_widening_writes_a_skill_for_what_none_covers(graded):
    long_copy = briefs(7, DARK, "ticket", 40, ' "Admit" ' * 7, "400x500")  # more lines than fit without a skill
    async with sidecar_in(graded, only="widen") as sidecar:
        await do(sidecar, long_copy)
        await run_round(sidecar)
    (proposal,) = Records(graded).proposals()
    assert (proposal.kind, proposal.target, proposal.status) == ("widen", "gap:ticket", "shipped"), proposal.reason
    assert set(SkillStore(graded).bank().skills) == {"poster", "ticket"}


async def test_a_thin_log_waits_and_is_topped_up_from_the_suite_then_generated_briefs(home, monkeypatch):
    plant(home, poster_skill())
    stand_in = Spy()
    stand_in.tasks["edit"] = lambda data: {"why": "fix it", "section": "Steps", "text": FIXING}
    async with sidecar_in(home, stand_in) as sidecar:
        await do(sidecar, briefs(2, PALE))
        await run_round(sidecar)
    assert [(p.status, p.reason, p.rollouts) for p in Records(home).proposals()] == [
        ("waiting", "not enough evidence", 0)
    ]

    use_small_suite(monkeypatch, briefs(3, PALE, start=50) + briefs(12, DARK, start=60))
    async with sidecar_in(home, stand_in := Spy(), top_up=40) as sidecar:
        await run_round(sidecar)
    (proposal,) = Records(home).proposals()
    assert proposal.status == "shipped"
    assert {case.partition("-")[0] for case in proposal.successes} == {"agent", "generated"}
    (asked,) = [request for request in stand_in.requests if '"count"' in str(request["messages"][0])[:120]]
    assert "event" not in str(asked["messages"])


async def test_pins_and_review_mode_hold_changes_back(graded, cli):
    before = (path := graded / "skills/poster/SKILL.md").read_bytes()
    cli("skills", "pin", "poster")
    async with sidecar_in(graded, review=True) as sidecar:
        await run_round(sidecar)
        assert not sidecar.records.proposals()
        cli("skills", "pin", "poster", "--off")
        await run_round(sidecar)
    assert Records(graded).proposals()[-1].status == "held" and path.read_bytes() == before
    assert "is shipped" in cli("skills", "approve", "poster").output and path.read_bytes() != before


async def test_a_persons_edit_during_the_gate_is_not_overwritten(graded):
    theirs = poster_skill("- My own way.").text

    async def meddle(*arguments):
        (graded / "skills/poster/SKILL.md").write_text(theirs, encoding="utf-8")
        return Verdict(True, "yes")

    async with sidecar_in(graded) as sidecar:
        await run_round(sidecar, Rules(meddle))
    assert SkillStore(graded).bank().skills["poster"].text == theirs
    assert Records(graded).proposals()[0].status == "refused"


async def test_a_suggestion_ships_only_through_the_gate(graded):
    async with sidecar_in(graded, max_proposals=0) as sidecar:
        for steps in ("- Try harder.", FIXING):
            arguments = {"name": "poster", "description": "Poster layouts.", "body": poster_skill(steps).body}
            await client_of(sidecar).call("suggest_skill", arguments)
        assert sidecar.bank().skills["poster"].text == poster_skill().text
        await run_round(sidecar)
        assert [p.status for p in sidecar.records.proposals()] == ["refused", "shipped"]
        assert FIXING in sidecar.bank().skills["poster"].text


async def test_a_version_that_does_worse_live_is_rolled_back(evolved):
    async with sidecar_in(evolved, Spy(slip=1), max_proposals=0) as sidecar:
        await do(sidecar, briefs(10, DARK, start=70))
        await run_round(sidecar)
    assert SkillStore(evolved).bank().skills["poster"].text == poster_skill().text
    assert Records(evolved).proposals()[-1].status == "rolled back"


def test_the_live_test_is_fishers():
    stats = pytest.importorskip("scipy.stats")
    expected = stats.fisher_exact([[3, 9], [20, 5]], alternative="less").pvalue
    assert chance_of_so_few([True] * 3 + [False] * 9, [True] * 20 + [False] * 5) == pytest.approx(expected)


async def test_triage_and_the_users_word(home):
    plant(home, poster_skill())
    async with sidecar_in(home, max_proposals=0) as sidecar:
        client, journal = client_of(sidecar), sidecar.journal
        await client.call("create_document", {"brief": "A poster for nobody at all", "preset": "300x200"})
        liked, disliked, crashed = (
            done.doc for done in await do(sidecar, [*briefs(2, DARK), *briefs(1, PALE, start=5)])
        )
        await client.call("export", {"doc": liked, "path": "a.png"})
        opened = (await client.call("open_document", {"path": "a.png", "brief": "Save it as a JPEG"})).data["doc"]
        await client.call("export", {"doc": opened, "path": "a.jpg"})
        journal.signal(journal.episode_of(disliked), "bad", "too plain", "studio")
        journal.record(journal.episode_of(crashed), "preview", {}, "engine_crashed: the engine stopped")
        journal.close_all()
        await run_round(sidecar)
        grades = [episode.grade for episode in journal.episodes()]
        assert [(g["kind"], g["passed"]) for g in grades] == [
            ("abandoned", False), ("replayable", True), ("replayable", False), ("replayable", False),
            ("conversion", False),
        ]  # fmt: skip
        assert grades[2]["by"] == "user" and grades[2]["shortfalls"][0]["skill"] == "poster"
        assert grades[3]["shortfalls"][0]["cause"] == "engine" and len(status(home)["engine_faults"]) == 1
        await client.call("move_layer", {"doc": liked, "layer": "title", "x": 30})
        assert journal.episodes()[1].grade is None and not journal.episodes()[1].closed


async def test_the_grader_is_not_told_the_skill(logged):
    async with sidecar_in(logged, spy := Spy(), max_proposals=0) as sidecar:
        await run_round(sidecar)
    grading = [json.dumps(r["messages"]) for r in spy.requests if "art director" in r["system"][0]["text"]]
    assert len(grading) == 30 and all(
        '"image"' in sent and "Poster layouts" not in sent and "title" not in sent for sent in grading
    )


def test_order_of_work_and_escalation(graded):
    episodes = [episode for episode, _ in evidence_in(Journal(graded))]
    bank = SkillStore(graded).bank().changed([poster_skill(name="menu")])

    def failing(skill, chosen, cause="skill"):
        return [(e, Grade("replayable", False, shortfalls=[Shortfall("x", None, "y", cause, skill)])) for e in chosen]

    def refusals(count, when):
        return [
            Proposal(kind="edit", target="poster", changes={}, seen={}, cause="", status="refused", decided=when)
        ] * count

    def order(proposals, changed=None):
        failed = (
            failing("poster", episodes[:5])
            + failing("menu", episodes[5:8], "retrieval")
            + failing("", episodes[8:10], "uncovered")
        )
        return [(target.name, target.kind) for target in Agenda(failed, bank, changed or {}, proposals).due()]

    assert order([]) == [("poster", "edit"), ("menu", "describe")]
    assert order(refusals(2, time.time())) == [("menu", "describe"), ("poster", "rewrite")]
    assert order(refusals(3, time.time())) == [("menu", "describe")]
    assert [order(refusals(count, 1))[0] for count in (3, 4)] == [("poster", "merge"), ("poster", "retire")]
    assert order([], {"poster": time.time()}) == [("menu", "describe")]


@pytest.mark.parametrize("refused", [3, 4])
async def test_merging_and_retiring_go_through_the_gate(graded, refused):
    store, records = SkillStore(graded), Records(graded)
    store.commit(
        {"bill": poster_skill(name="bill", description="Theatre bills and other layouts.")}, "person", "planted"
    )
    when = store.heads()["poster"].created + 1e-3
    for _ in range(refused):
        records.save(
            Proposal(kind="edit", target="poster", changes={}, seen={}, cause="", status="refused", decided=when)
        )
    async with sidecar_in(graded, max_proposals=1) as sidecar:
        await run_round(sidecar)
    last = records.proposals()[-1]
    assert last.kind == ("merge" if refused == 3 else "retire") and last.rollouts > 0, last.reason
    assert (last.status == "shipped") == (("bill" if refused == 3 else "poster") not in store.bank().skills)


async def test_a_proposal_that_a_person_rejects_during_the_gate_does_not_ship(graded, cli):
    async def reject_meanwhile(*arguments):
        cli("skills", "approve", "poster", "--reject")
        return Verdict(True, "yes")

    async with sidecar_in(graded, max_proposals=1) as sidecar:
        await run_round(sidecar, Rules(reject_meanwhile))
        assert sidecar.bank().skills["poster"].text == poster_skill().text
        assert sidecar.records.proposals()[0].reason == "rejected by a person"


async def test_new_work_is_never_taken_for_a_conversion(home):
    plant(home, poster_skill())
    stand_in = Spy()
    stand_in.tasks["grade"] = lambda data: critic.grade(data) | {"kind": "conversion"}
    async with sidecar_in(home, stand_in, max_proposals=0) as sidecar:
        await do(sidecar, briefs(1, DARK))
        assert (await run_round(sidecar))["passed"] == 1


async def test_a_draft_without_its_subject_or_a_runnable_example_is_completed(home):
    plant(home)
    stand_in, example = Spy(), json.dumps(poster_skill().example())
    stand_in.tasks["write"] = lambda data: author.write(data) | {"description": "Small layouts.", "example": "Be neat."}
    stand_in.tasks["example"] = lambda data: {"example_json": example}
    async with sidecar_in(home, stand_in) as sidecar:
        await do(sidecar, briefs(3, PALE, "ticket", 0, ' "Admit" ' * 7))
        await run_round(sidecar)
    (skill,) = Records(home).proposals()[0].skills.values()
    assert skill.description == "Ticket. Small layouts." and skill.example() == poster_skill().example()
