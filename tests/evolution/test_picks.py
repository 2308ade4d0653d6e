"""Picks are logged, judged blind, counted and forgotten."""

import base64
import io
import json

import pytest
from PIL import Image

from evolution import control
from evolution.faults import OverBudget
from evolution.gate.agreement import judge_new_picks
from evolution.gate.picks import agreement
from evolution.round import run_round
from server.service import Service
from server.settings import Settings
from tests.directions.drawings import FIRST, SECOND, offering, poster
from tests.evolution.lab import Spy, plant, sidecar_in
from tests.evolution.test_learning import client_of

BRIEF = 'Directions for a poster: "Late Lido"'


async def made(client, calls, **more):
    doc = (await client.call("create_document", {"brief": BRIEF, "preset": "400x500"} | more)).data["doc"]
    await client.call("batch", {"doc": doc, "calls": [{"tool": tool, "args": args} for tool, args in calls]})
    return doc


def counts(sidecar):
    return {key: n for key, n in agreement(sidecar.journal, sidecar.documents, sidecar.records).items() if n}


def saying(better):
    def reply(message):
        return message | {"content": [{"type": "text", "text": json.dumps({"better": better})}]}

    return reply


async def test_a_pick_is_judged_blind_once_and_forgotten(home):
    plant(home)
    async with sidecar_in(home, spy := Spy(), max_proposals=0, parallel=1) as sidecar:
        client = client_of(sidecar)
        doc = await made(client, offering(FIRST, SECOND, FIRST | {"colour": "mint"}))
        episode = sidecar.journal.episode_of(doc)
        await client.call("start_revision", {"doc": doc, "brief": "We like the second best"})
        await client.call("pick_direction", {"doc": doc, "name": "B", "comment": "Fresher"})
        assert counts(sidecar) == {"waiting": 2}
        for _ in range(2):
            await run_round(sidecar)
        assert spy.asked("better") == [({"brief": BRIEF, "user_said": [], "pictures": ["Design 1", "Design 2"]}, 2)] * 4
        (critique, pictures), *_ = spy.asked("weaknesses")
        assert {"kind": "chose a direction", "words": "B (Levels): Fresher"} in critique["user_said"] and pictures == 3
        assert sum(counts(sidecar).values()) == 2 and "waiting" not in counts(sidecar)
        control.forget(home, episode)
        assert counts(sidecar) == sidecar.records.replays.judged_picks() == {}


@pytest.mark.parametrize("answers", [("first", "second"), ("second", "first"), ("first", "first")])
async def test_the_judge_agrees_only_if_it_prefers_the_picked_picture_in_both_orders(home, answers):
    async with sidecar_in(home, spy := Spy(map(saying, answers)), parallel=1) as sidecar:
        client = client_of(sidecar)
        dark, pale = [await made(client, [("draw", {"svg": poster(look)})]) for look in (FIRST, SECOND)]
        await client.call("give_feedback", {"doc": dark, "verdict": "good", "compared_with": pale})
        await client.call("draw", {"doc": dark, "svg": poster(SECOND)})  # after the pick, so the judge must not see it
        await judge_new_picks(sidecar)
        orders = [[part["source"]["data"] for part in one["messages"][0]["content"][:2]] for one in spy.requests]
        assert orders[0] == orders[1][::-1]
        shown = Image.open(io.BytesIO(base64.b64decode(orders[0][answers[0] == "second"])))
        likes_dark = shown.convert("L").getpixel((5, 5)) < 128
        outcome = "split" if answers[0] == answers[1] else "agreed" if likes_dark else "disagreed"
        assert orders[0][0] != orders[0][1] and counts(sidecar) == {outcome: 1}
        await client.call("set_metadata", {"doc": pale, "private": True})
        assert counts(sidecar) == {}


async def test_private_work_counts_locally_and_is_never_logged_or_judged(home):
    async with sidecar_in(home, spy := Spy()) as sidecar:
        client = client_of(sidecar)
        secret = await made(client, offering(FIRST, SECOND), private=True)
        await client.call("pick_direction", {"doc": secret, "name": "A"})
        doc = await made(client, offering(FIRST, SECOND))
        reply = (await client.call("compare_directions", {"doc": doc})).data
        assert reply["too_alike"] == [] and sum("repeats recent work" in note for note in reply["notes"]) == 2
        (episode,) = sidecar.journal.of_document(doc)
        assert not episode.private and "repeats" not in str(sidecar.journal.rows("calls", episode.id))
        alone = Service(Settings(home, (home.parent / "work",)), sidecar.workers, "agent")
        assert "repeats" not in str((await alone.call("compare_directions", {"doc": doc})).data)
        await alone.call("pick_direction", {"doc": doc, "name": "A"})  # no user chose it
        await judge_new_picks(sidecar)
        assert not spy.requests and counts(sidecar) == {}


async def test_judging_stops_at_the_cap(home):
    async with sidecar_in(home, spy := Spy(), run_dollars=0.0001) as sidecar:
        doc = await made(client := client_of(sidecar), offering(FIRST, SECOND))
        await client.call("pick_direction", {"doc": doc, "name": "A"})
        with pytest.raises(OverBudget):
            await judge_new_picks(sidecar)
        assert not spy.requests and counts(sidecar) == {"waiting": 1}
