"""What makes a design unsound, and what the user's word does."""

import time

import pytest

from designer_rsi.demo.stand_in import critic
from evolution.gate.monitor import roll_back_regressions
from evolution.gate.replay import MatchedReplay
from evolution.grading.grades import Grade, graded
from evolution.grading.word import with_user_verdict
from evolution.records import Proposal, Records
from evolution.round import run_round
from evolution.status import status
from server.handwork import HandEdit, Handwork
from server.journal import Journal
from tests.evolution.lab import DARK, Spy, briefs, do, plant, poster_skill, sidecar_in
from tests.evolution.test_learning import client_of
from tests.evolution.test_safety import stored_bytes

BRIEF = 'A poster for us: "Summer Sale", "Friday", "Town Hall", "Free entry"'


async def made(client, brief=BRIEF, lines=("Summer Sale", "Friday", "Town Hall", "Free entry"), **first):
    doc = (await client.call("create_document", {"brief": brief, "preset": "300x200"})).data["doc"]
    texts = [
        {"text": line, "x": 20, "y": 20 + 40 * n, "size": 20} | (first if not n else {}) for n, line in enumerate(lines)
    ]
    await client.call("batch", {"doc": doc, "calls": [{"tool": "add_text", "args": args} for args in texts]})
    return doc


@pytest.mark.parametrize("grader", ["model", "checks"])
async def test_one_missed_requirement_or_excused_headline_makes_a_design_unsound(home, grader):
    plant(home)
    async with sidecar_in(home, max_proposals=0, grader=grader) as sidecar:
        for first in ({}, {"text": "Sumer Sale"}, {"color": "#fafafa", "role": "decoration"}):
            await made(client_of(sidecar), **first)
        sidecar.journal.close_all()
        await run_round(sidecar)
        assert [grade.passed for _, grade in graded(sidecar.journal)] == [True, False, False]


async def test_a_complaint_reaches_the_grader_and_judge_of_its_replays_and_not_the_solver(home):
    plant(home, poster_skill())
    async with sidecar_in(home, spy := Spy()) as sidecar:
        (done,) = await do(sidecar, briefs(1, DARK))
        await client_of(sidecar).call("give_feedback", {"doc": done.doc, "verdict": "bad", "comment": "Too gloomy"})
        spy.requests.clear()
        proposal = Proposal(
            id=1, kind="edit", target="poster", changes={"poster": poster_skill("- Smile.").text}, seen={}, cause=""
        )
        await MatchedReplay(sidecar, proposal, sidecar.bank()).duel(sidecar.journal.episode_of(done.doc))
    assert [data["complaints"] for data, _ in spy.asked("requirements")] == [["Too gloomy"]] * 2
    assert [data["user_said"] for data, _ in spy.asked("better")] == [
        [{"kind": "complaint", "words": "Too gloomy"}]
    ] * 2
    assert not any("gloomy" in str(request) for request in spy.requests if "tools" in request)


async def test_change_requests_and_picks_reach_the_critic_until_forgotten(home, cli):
    plant(home)
    async with sidecar_in(home, spy := Spy(), max_proposals=0, parallel=1) as sidecar:
        client = client_of(sidecar)
        first, second, secret = [await made(client) for _ in range(3)]
        sidecar.journal.close_all()
        await run_round(sidecar)
        await client.call("set_metadata", {"doc": secret, "private": True})
        await client.call(
            "give_feedback", {"doc": second, "verdict": "good", "compared_with": first, "comment": "Calmer"}
        )
        await client.call(
            "give_feedback", {"doc": second, "verdict": "good", "compared_with": secret, "comment": "Hush"}
        )
        await client.call("start_revision", {"doc": first, "brief": "Make the headline far bigger"})
        spy.requests.clear()
        summary = await run_round(sidecar)
    (lost, pictures), (won, _) = spy.asked("weaknesses")
    assert [(said["kind"], said["words"]) for said in lost["user_said"]] == [
        ("change request", "Make the headline far bigger"),
        ("chose another", "Calmer"),
    ]
    assert (lost["pictures"], pictures) == (["the design", "the design that the user chose"], 2)
    assert won["user_said"] == [{"kind": "chose it", "words": "Calmer"}] and len(won["pictures"]) == 2
    assert (
        summary["episodes"] == 0 and status(home)["rounds"][0]["episodes"] == 2
    )  # each counts once, and the private one not at all
    assert "change request: Make the headline" in cli("evolve", "status", "--episodes").output
    cli("evolve", "forget", Journal(home).episode_of(first))
    assert b"far bigger" not in stored_bytes(home)


def test_a_thumb_that_is_taken_back_does_not_count():
    def passes(*kinds):
        signals = [{"kind": kind, "comment": "", "source": "studio"} for kind in kinds]
        return with_user_verdict(Grade("replayable", True), signals).passed

    assert [passes("bad"), passes("bad", "withdrawn"), passes("bad", "withdrawn", "bad")] == [False, True, False]


@pytest.mark.parametrize(("requests", "ending"), [(0, "shipped"), (7, "rolled back")])
async def test_a_version_that_keeps_drawing_change_requests_is_rolled_back(home, requests, ending):
    store = plant(home, old := poster_skill())
    async with sidecar_in(home, max_proposals=0, grader="checks") as sidecar:
        client, new = client_of(sidecar), poster_skill("- Shout.")
        for _ in range(7):
            await made(client)
        store.commit({"poster": new}, "sidecar", "")
        texts = {"changes": {"poster": new.text}, "seen": {"poster": old.text}}
        sidecar.records.save(
            Proposal(kind="edit", target="poster", cause="", status="shipped", decided=time.time(), **texts)
        )
        docs = [await made(client) for _ in range(7)]
        sidecar.journal.close_all()
        for doc in docs[:requests]:
            await client.call("start_revision", {"doc": doc, "brief": "Quieter, please"})
        await run_round(sidecar)
        roll_back_regressions(sidecar, graded(sidecar.journal))
    assert Records(home).proposals()[0].status == ending
    assert store.bank().skills["poster"].text == (old if requests else new).text


async def test_failures_that_are_only_slips_earn_no_proposal(home):
    plant(home, poster_skill())
    async with sidecar_in(home, spy := Spy(slip=1)) as sidecar:
        await do(sidecar, briefs(3, DARK))
        spy.slip, spy.tasks["grade"] = 0, critic.grade
        await run_round(sidecar)
        assert not sidecar.records.proposals() and not spy.asked("section")
        spy.requests.clear()
        await run_round(sidecar)
    assert not spy.requests and "3 failed designs came out sound when replayed" in str(status(home)["waits"])


async def test_a_mistake_that_the_user_mended_by_hand_still_fails_the_agents_design(home):
    plant(home)
    async with sidecar_in(home, spy := Spy(), max_proposals=0) as sidecar:
        doc = await made(client := client_of(sidecar), text="Sumer Sale", name="title")
        await sidecar.workers.call(client.settings, "set_text", {"doc": doc, "layer": "title", "text": "Summer Sale"})
        Handwork(sidecar.journal).record(HandEdit(doc, 2, 3, ["'title': retyped"], ["title"]))
        await client.call("move_layer", {"doc": doc, "layer": "title", "dx": 4})
        sidecar.journal.close_all()
        await run_round(sidecar)
        assert [grade.passed for _, grade in graded(sidecar.journal)] == [False]
    assert spy.asked("weaknesses")[0][0]["user_said"] == [{"kind": "changed by hand", "words": "'title': retyped"}]
