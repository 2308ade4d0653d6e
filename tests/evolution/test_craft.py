"""Learning from sound work: critiques, duels, and what the user is told."""

import io
import json
import time

import pytest
from PIL import Image

from designer_rsi.demo.stand_in import author, critic
from evolution.faults import OverBudget
from evolution.gate import Verdict
from evolution.gate.hearing import Rules
from evolution.gate.replay import MatchedReplay
from evolution.grading.grades import Grade, Weakness
from evolution.grading.inspection import views
from evolution.proposing.agenda import Agenda
from evolution.records import Records
from evolution.round import run_round
from evolution.status import status
from server.journal import Journal
from skill_store.skill import compose
from skill_store.store import SkillStore
from tests.evolution.lab import DARK, Spy, briefs, do, plant, poster_skill, sidecar_in
from tests.evolution.test_learning import client_of
from tests.evolution.test_safety import stored_bytes


async def accept(cases, replay, width):
    return Verdict(True, "yes")


async def one_duel_then_refuse(cases, replay, width):
    await replay.duel(cases[0])
    return Verdict(False, "is not preferred")


def test_a_round_refuses_the_change_that_loses_and_ships_the_one_that_wins(improved):
    refused, shipped = Records(improved).proposals()
    assert (refused.status, refused.reason, refused.tally.won, refused.tally.lost) == (
        "refused",
        "is not preferred",
        0,
        4,
    )
    assert shipped.status == "shipped" and "won 16 of 16" in shipped.outcome and 1 <= shipped.effort < 1.2
    assert shipped.noticed == {"subject": 6} and "scale_layer" in SkillStore(improved).bank().skills["poster"].body
    assert (refused.rollouts, shipped.rollouts) == (8, 31)  # the one design that was not shown is used again


def test_the_proposer_sees_pictures_critiques_and_lost_duels_whose_cases_are_then_retired(improved, sound_homes):
    (first, pictures), (second, more_pictures) = sound_homes[1].asked("steps")
    refused, shipped = Records(improved).proposals()
    assert (pictures, more_pictures) == (3, 9) and "The art covers" in first["designs"][0]["weaknesses"][0]["seen"]
    (told,) = second["refused"]
    assert "add_ellipse" in told["added"] and "lost 4" in told["verdict"]
    assert [duel["reasons"] for duel in told["duels"]] == [["The old design has less clutter."] * 2] * 3
    assert len(retired := set(shipped.read) - set(refused.read)) == 3 and retired <= set(refused.cases)
    assert not set(shipped.read) & set(shipped.cases) and not set(refused.read) & set(refused.cases)
    assert [case.partition("-")[0][0] for case in refused.cases[2:4]] == ["e", "a"]  # the log first, then the suite


def test_judges_are_blind_and_see_both_orders(sound_homes):
    judged = sound_homes[1].asked("better")
    assert len(judged) == 2 * (4 + 16)
    assert all(pictures == 2 and data.keys() == {"brief", "user_said", "pictures"} for data, pictures in judged)


async def test_a_judge_who_likes_the_first_place_decides_nothing_and_an_unsound_design_loses_unjudged(criticised):
    (spy := Spy()).tasks["judge"] = lambda data: {"reason": "Design 1 is first.", "better": "first"}
    duels = []

    async def two_duels(cases, replay, width):
        duels.append(await replay.duel(cases[0]))
        await MatchedReplay(replay.sidecar, replay.proposal, replay.banks["incumbent"]).duel(cases[0])
        spy.tasks["grade"] = lambda data: {
            "kind": "replayable",
            "requirements": [{"requirement": "plain", "met": critic.measured(data["jpegs"][0]).clutter < 0.01}],
        }
        duels.append(await replay.duel(cases[1]))
        return Verdict(False, "no")

    async with sidecar_in(criticised, spy, max_proposals=1) as sidecar:
        await run_round(sidecar, Rules(prefers=two_duels))
    assert [(d.margin, d.candidate_sound, d.incumbent_sound) for d in duels] == [(0, True, True), (-1, False, True)]
    assert len(spy.asked("better")) == 2
    assert Records(criticised).replays.duels(1)[0].reasons == ["The new design is first.", "The old design is first."]


async def test_duels_keep_within_the_caps_and_go_on_without_paying_again(criticised, sound_homes):
    runs = 0
    async with sidecar_in(criticised, spy := Spy(), top_up=1, run_tokens=200_000) as sidecar:
        while runs := runs + 1:
            sidecar.budget.new_run()
            try:
                await run_round(sidecar)
                break
            except OverBudget:
                assert runs < 20 and sidecar.records.ledger.total(sidecar.budget.run).tokens <= 200_000
    assert runs > 1 and len(spy.requests) == len(sound_homes[1].requests)
    assert [p.outcome for p in Records(criticised).proposals()] == [
        p.outcome for p in Records(sound_homes[0] / "improved").proposals()
    ]


async def test_duels_run_on_a_cluster(criticised):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 1, "threads_per_worker": 2}
    async with distributed.LocalCluster(**options, asynchronous=True) as cluster:
        async with sidecar_in(criticised, max_proposals=1, scheduler=cluster.scheduler_address) as sidecar:
            await run_round(sidecar, Rules(prefers=one_duel_then_refuse))
        assert len(cluster.scheduler.transition_log) > 0
    assert [duel.margin for duel in Records(criticised).replays.duels(1)] == [-1]


async def test_a_change_that_doubles_the_tokens_waits_for_approval(criticised, cli):
    class Wordy(Spy):
        def message(self, request):
            reply, is_changed = super().message(request), "Then call" in str(request["messages"][0])
            return reply | {"usage": {"input_tokens": 1000, "output_tokens": 1000 * is_changed}}

    async def one_duel_then_accept(cases, replay, width):
        await replay.duel(cases[0])
        return Verdict(True, "is preferred")

    async with sidecar_in(criticised, Wordy(), max_proposals=1) as sidecar:
        await run_round(sidecar, Rules(prefers=one_duel_then_accept))
    (proposal,) = Records(criticised).proposals()
    assert (proposal.status, proposal.effort) == ("held", 2) and "2.0 times the tokens" in cli(
        "evolve", "status"
    ).output
    assert "is shipped" in cli("skills", "approve", 1).output and status(criticised)["rounds"][-1]["shipped"] == 1


def test_weaknesses_are_pooled_by_kind_for_the_skill_a_new_skill_or_every_brief(criticised):
    episodes, bank = Journal(criticised).episodes(), SkillStore(criticised).bank()
    unskilled = [type(e)(**{f: getattr(e, f) for f in e.__struct_fields__} | {"delivered": {}}) for e in episodes]

    def targets(*groups, changed=None):
        work = [
            (episode, Grade("replayable", True, weaknesses=[Weakness(kind, "", "", is_general)] * 2, subject="menu"))
            for chosen, kind, is_general in groups
            for episode in chosen
        ]
        return {target.name: dict(target.noticed) for target in Agenda(work, bank, changed or {}, []).due()}

    assert targets((episodes[:2], "type", True), (episodes[2:4], "colour", True)) == {}
    assert targets((episodes[:3], "type", True), (episodes[3:], "idea", True)) == {
        "every-brief": {"type": 3, "idea": 3}
    }
    assert targets((episodes[:3], "type", False), (unskilled[3:], "type", False)) == {
        "poster": {"type": 3},
        "gap:menu": {"type": 3},
    }
    assert targets((episodes[:2], "type", False), (unskilled[2:3], "type", False)) == {"every-brief": {"type": 3}}
    assert targets((episodes, "type", False), changed={"every-brief": time.time()}) == {}


def general(data):
    weakness = {"kind": "idea", "seen": "Plain.", "remedy": "Be bold.", "applies_to": "any design"}
    return critic.grade(data) | {"weaknesses": [weakness]}


async def test_a_general_lesson_becomes_a_skill_for_every_brief_within_the_cap(home):
    plant(home, poster_skill(), compose("house", "House rules.", {"scope": "always"}, "Be calm. " * 600))
    (spy := Spy()).tasks["grade"] = general
    spy.tasks["guide"] = lambda data: {"why": "be bold", "body": "Be bold. " * (5 if "your_last_draft" in data else 90)}
    async with sidecar_in(home, spy) as sidecar:
        await do(sidecar, briefs(3, DARK))
        await run_round(sidecar, Rules(prefers=accept))
        reply = await client_of(sidecar).call("create_document", {"brief": "Something else", "preset": "a4"})
    assert spy.asked("body")[0][0]["character_cap"] == 601 and "room for 601" in str(spy.asked("body")[1][0])
    assert {skill["name"]: skill["skill"][:8] for skill in reply.data["skills"]} == {
        "house": "Be calm.",
        "every-brief": "Be bold.",
    }


@pytest.mark.parametrize("source", ["picture", "critique", "reason", "duelled design"])
async def test_the_lint_covers_all_that_the_proposer_was_shown(home, source):
    plant(home, poster_skill(art=True))
    spy, word = Spy(), "Heath Inlet" if source == "duelled design" else "Quillon"
    named = {
        "kind": "subject",
        "seen": "The art beside Quillon is small.",
        "remedy": "",
        "applies_to": "this kind of job",
    }
    extra = {"picture": {"other_words": ["QUILLON"]}, "critique": {"weaknesses": [named]}}.get(source, {})
    spy.tasks["grade"] = lambda data: critic.grade(data) | extra
    spy.tasks["judge"] = lambda data: {"reason": "Design 1 suits Quillon." * (source == "reason"), "better": "tie"}
    spy.tasks["write"] = lambda data: author.write(data) | ({"tips": f"Think of {word}."} if "refused" in data else {})
    async with sidecar_in(home, spy, max_proposals=2) as sidecar:
        await do(sidecar, briefs(4, DARK) + briefs(1, DARK, start=7))
        await run_round(sidecar, Rules(prefers=one_duel_then_refuse))
    assert [p.reason for p in Records(home).proposals()] == [
        "is not preferred",
        "lint: holds text from the logged work",
    ]


def test_forget_erases_critiques_and_duels(improved, cli):
    records = Records(improved)
    shown = next(
        item for item in records.proposals()[1].read if item[0] == "e" and item not in records.proposals()[0].read
    )
    assert b"has a larger subject" in stored_bytes(improved)
    assert "1 episodes, 1 proposals, 1 skill versions" in cli("evolve", "forget", shown).output
    assert b"has a larger subject" not in stored_bytes(improved) and len(records.replays.duels(1)) == 3
    assert not records.db.execute("select * from results where item = ?", [shown]).fetchall()
    for episode in Journal(improved).episodes():
        cli("evolve", "forget", episode.id)
    assert b"The art covers" not in stored_bytes(improved) and b"less clutter" not in stored_bytes(improved)


def test_status_tells_what_was_noticed_tried_and_waited_for(improved, cli, tmp_path):
    said = cli("evolve", "status").output
    for part in (
        "small, crude or missing (6 designs)",
        "tried: make the subject larger",
        "won 16 of 16",
        "has a larger subject",
    ):
        assert part in said
    assert "waiting: a weakness must recur in 3 designs made with today's skills" in said
    assert "The art covers" in cli("evolve", "status", "--proposal", 1, "--pictures", tmp_path / "pairs").output
    assert len(list((tmp_path / "pairs").iterdir())) == 8
    assert json.loads(cli("evolve", "status", "--episodes", "--json").output)[0]["weaknesses"][0]["kind"] == "subject"
    cli("skills", "rollback", "poster")
    assert "0 shipped, 1 refused, 0 held, 0 waiting, 1 rolled back" in cli("evolve", "status").output


async def test_the_critic_sees_every_page_large_and_all_of_the_text(home):
    plant(home)
    (spy := Spy()).tasks["grade"] = lambda data: seen.append(data) or critic.grade(data)
    seen, long = [], "Fine print. " * 40 + "The end"
    async with sidecar_in(home, spy) as sidecar:
        client = client_of(sidecar)
        doc = (await client.call("create_document", {"brief": 'A leaflet that says "The end"', "preset": "a5"})).data[
            "doc"
        ]
        calls = [{"tool": "add_rectangle", "args": {"width": 5, "height": 5}}] * 300 + [{"tool": "add_page"}]
        calls += [
            {"tool": "add_text", "args": {"text": text, "page": 2, "name": text[:4], "width": 300}}
            for text in (long, "Unseen")
        ]
        await client.call(
            "batch", {"doc": doc, "calls": [*calls, {"tool": "set_opacity", "args": {"layer": "Unse", "opacity": 0}}]}
        )
        sidecar.journal.close_all()
        await run_round(sidecar)
    assert seen[0]["text"] == long and [max(Image.open(io.BytesIO(p)).size) for p in seen[0]["jpegs"]] == [1568] * 2


def test_a_long_document_comes_as_sheets():
    assert [arguments.get("pages") or arguments["page"] for _, arguments in views(30)] == [
        1,
        [*range(1, 25)],
        [*range(25, 31)],
    ]
    assert len(views(20_000)) == 5
