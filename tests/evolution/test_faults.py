import json
import signal
import subprocess
import time

import psutil
import pytest

from design_tools.errors import DesignError
from designer_rsi.demo.stand_in.api import serving
from evolution import estimate
from evolution.config import Config
from evolution.control import holding
from evolution.faults import Halt, OverBudget
from evolution.gate import MOST_CASES
from evolution.models.budget import Budget
from evolution.records import Records
from evolution.rollouts.cases import brief_case
from evolution.round import run_round
from skill_store.store import SkillStore
from tests.evolution.lab import DARK, Spy, briefs, command, do, environment, plant, poster_skill, shell, sidecar_in


def verdicts(home):
    return [(proposal.status, proposal.rollouts) for proposal in Records(home).proposals()]


def stopped(reason):
    return lambda reply: reply | {"stop_reason": reason}


def slow(reply):
    time.sleep(1.2)
    return reply


async def test_a_round_survives_every_passing_fault(logged):
    garbled = [
        lambda reply: b"<html>gateway",
        lambda reply: reply | {"content": [{"type": "text", "text": '{"kind": 3'}]},
    ]
    faults = [429, 529, 500, slow, stopped("refusal"), stopped("max_tokens"), *garbled]
    script = [step for fault in faults for step in (fault, None, None)]
    async with sidecar_in(logged, Spy(script + [None] * 25 + script), timeout=1, parallel=1) as sidecar:
        summary = await run_round(sidecar)
    assert (summary["episodes"], summary["passed"], summary["shipped"]) == (30, 23, 1)


async def test_a_bad_key_stops_at_once(logged):
    async with sidecar_in(logged, spy := Spy([401] * 9), parallel=1) as sidecar:
        with pytest.raises(Halt, match="ANTHROPIC_API_KEY"):
            await run_round(sidecar)
    assert len(spy.requests) == 1


async def test_a_model_without_sight_gets_the_layers(logged):
    class Sightless(Spy):
        def respond(self, request):
            if '"type": "image"' in json.dumps(request):
                return 500, {"error": {"message": "image input is not supported"}}
            return super().respond(request)

    async with sidecar_in(logged, Sightless(), max_proposals=0, grader_model="small") as sidecar:
        assert (await run_round(sidecar))["passed"] == 23


@pytest.mark.parametrize(("cap", "amount"), [("run_tokens", 150_000), ("run_dollars", 0.5)])
async def test_caps_hold_and_paid_work_is_never_bought_twice(graded, homes, cap, amount):
    runs, unit = 0, cap.endswith("dollars")
    async with sidecar_in(graded, Spy(), **{cap: amount}) as sidecar:
        while runs := runs + 1:
            sidecar.budget.new_run()
            before = sidecar.records.ledger.spent()[unit]
            try:
                await run_round(sidecar)
                break
            except OverBudget:
                assert runs < 40
            finally:
                assert sidecar.records.ledger.spent()[unit] - before <= amount
    assert runs > 1 and [status for status, _ in verdicts(graded)] == ["refused", "shipped"]
    # A break that is found as the cap stops its wave saves the rest of that wave.
    assert 0.9 < Records(graded).ledger.spent().tokens / Records(homes / "evolved").ledger.spent().tokens < 1.002


async def test_the_days_cap_spans_runs(graded):
    spent = Records(graded).ledger.spent()[1]
    async with sidecar_in(graded, spy := Spy(), day_dollars=spent + 0.01) as sidecar:
        with pytest.raises(OverBudget, match="a day"):
            await run_round(sidecar)
    assert not spy.requests


async def test_batches_grade_alike_at_half_the_price(logged, homes):
    async with sidecar_in(logged, spy := Spy(), max_proposals=0, batch_grading=True) as sidecar:
        assert (await run_round(sidecar))["passed"] == 23
    assert [len(batch) for batch in spy.batches.values()] == [30] and len(spy.requests) == 7  # attributions go singly
    assert Records(logged).ledger.spent("grade/")[1] < 0.6 * Records(homes / "graded").ledger.spent("grade/")[1]


def test_a_killed_sidecar_resumes_without_paying_again(graded, homes):
    (graded / "evolution.toml").write_text("top_up = 0\nrun_dollars = 100\nday_dollars = 100\n", encoding="utf-8")
    with serving(spy := Spy()) as endpoint:
        for moment in (9, 70):
            process = subprocess.Popen(
                command("evolve", "run"), env=environment(graded, endpoint), stderr=subprocess.DEVNULL
            )
            while len(spy.requests) < moment and process.poll() is None:
                time.sleep(0.005)
            process.kill()
            process.wait()
            assert SkillStore(graded).bank().skills["poster"].text == poster_skill().text
        assert shell(graded, "evolve", "run", endpoint=endpoint).returncode == 0
    assert verdicts(graded) == verdicts(homes / "evolved")
    (needed,) = (
        Records(homes / "evolved")
        .db.execute("select count(*) from spending where owner like 'proposal%' or owner like 'trial%'")
        .fetchone()
    )
    assert len(spy.requests) <= needed + 2 * 4  # only the requests in flight at each kill


def test_watch_starts_a_round_holds_the_home_and_stops_cleanly(logged):
    (logged / "evolution.toml").write_text("max_proposals = 0\n", encoding="utf-8")
    with serving(Spy()) as endpoint:
        words = command("evolve", "watch", "--poll", 0.05)
        with subprocess.Popen(words, env=environment(logged, endpoint), stderr=subprocess.PIPE, text=True) as process:
            assert "Private documents are never sent" in process.stderr.readline()
            assert any("23 of 30 new episodes passed" in line for line in process.stderr)
            with pytest.raises(ValueError, match="another sidecar"), holding(logged):
                pass
            process.send_signal(signal.SIGTERM)
            assert "Stopped" in process.stderr.read()
    assert process.returncode == 0 and len(Records(logged).rounds()) == 1


@pytest.mark.parametrize(
    "words", [("design", "A poster"), ("evolve", "run"), ("evolve", "watch"), ("evolve", "status")]
)
def test_without_a_key_commands_say_what_to_set(cli, words):
    assert "ANTHROPIC_API_KEY" in cli(*words).output


def test_a_dry_run_estimates_and_sends_nothing(logged, cli):
    before = Records(logged).ledger.spent()
    assert "grade 30 episodes" in cli("evolve", "run", "--dry-run").output and Records(logged).ledger.spent() == before


async def test_a_brief_that_the_api_drops_leaves_no_episode(home):
    plant(home, poster_skill())
    async with sidecar_in(home, Spy([400])) as sidecar:
        lost, done = await do(sidecar, briefs(2, DARK))
        assert lost.fault and not done.fault and len(sidecar.journal.episodes()) == 1


async def test_a_cluster_reaches_the_same_verdicts_with_a_worker_killed(graded, homes):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 2, "threads_per_worker": 2}
    async with distributed.LocalCluster(**options, asynchronous=True) as cluster:
        victim, killed = next(iter(cluster.workers.values())).process.process, []

        def kill(reply):
            killed.append(psutil.Process(victim.pid).kill())
            return reply

        async with sidecar_in(graded, Spy([None] * 60 + [kill]), scheduler=cluster.scheduler_address) as sidecar:
            await run_round(sidecar)
    assert killed and verdicts(graded) == verdicts(homes / "evolved")


@pytest.mark.parametrize(
    ("status", "detail"),
    [(400, {}), (429, {"details": {"error_code": "enforced_spend_limit_reached"}})],
)
async def test_a_spend_limit_stops_the_run_with_the_apis_message(logged, status, detail):
    said = "You have reached your specified API usage limits." if status == 400 else "Access returns on 1 May."

    class Capped(Spy):
        def respond(self, request):
            self.requests.append(request)
            return status, {"type": "error", "error": {"type": "error", "message": said} | detail}

    async with sidecar_in(logged, spy := Capped(), parallel=1) as sidecar:
        with pytest.raises(Halt, match=said):
            await run_round(sidecar)
    assert len(spy.requests) == 1


@pytest.mark.parametrize(("times", "passed"), [(1, True), (12, None)])
async def test_a_reply_that_is_all_thinking_is_retried_once_and_fails_no_design(home, times, passed):
    def thinking(reply):
        return reply | {
            "stop_reason": "max_tokens",
            "content": [{"type": "thinking", "thinking": "", "signature": "s"}],
        }

    plant(home, poster_skill())
    async with sidecar_in(home, spy := Spy([thinking] * times)) as sidecar:
        assert (await sidecar.rollout(briefs(1, DARK)[0], sidecar.bank(), "test")).passed is passed
    assert spy.requests[1]["output_config"] == {"effort": "low"} and (passed or len(spy.requests) == 2)


@pytest.mark.parametrize(
    ("model", "dollars"),
    [
        ("claude-opus-5-6", 24.2),
        ("claude-opus-5", 30.5),
        ("claude-sonnet-5-6", 12.1),
        ("claude-haiku-4-5-20251001", 6.1),
    ],
)
def test_each_model_has_its_own_price(home, model, dollars):
    usage = dict.fromkeys(("input_tokens", "cache_read_input_tokens", "output_tokens"), 10**6)
    assert Budget(Records(home).ledger, Config(), False).cost(model, usage).dollars == pytest.approx(dollars)


async def test_a_designer_that_starts_again_leaves_one_episode(home):
    class Restless:
        async def design(self, desk, owner):
            for _ in range(2):
                await desk.call("create_document", {"preset": "300x200"})
                await desk.call("add_text", {"doc": desk.doc, "text": "Hello"})
            with pytest.raises(DesignError, match="not part of this job"):
                await desk.call(
                    "batch", {"doc": desk.doc, "calls": '[{"tool": "give_feedback", "args": {"verdict": "bad"}}]'}
                )

    async with sidecar_in(home) as sidecar:
        sidecar.model = Restless()
        (done,) = await do(sidecar, [brief_case("A greeting")])
        assert [episode.doc for episode in sidecar.journal.episodes()] == [done.doc]


@pytest.mark.parametrize("agent", [None, "mine"])
def test_the_default_caps_cover_the_longest_test_of_one_proposal(home, agent):
    config = Config(agent=agent)
    critique, _, verdict = estimate.typical_costs(Budget(Records(home).ledger, config, is_local=False))
    cost = estimate.times((16, critique), (MOST_CASES / estimate.DUELS, verdict))
    assert 0 < cost.tokens < config.run_tokens and cost.dollars < config.run_dollars and cost.jobs < config.run_jobs
