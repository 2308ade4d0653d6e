"""Every role through an agent's command line. The agent is always our own fake."""

import json
import os
import shutil
import sys
import time
from pathlib import Path

import psutil
import pytest

from design_tools.errors import DesignError
from designer_rsi.diagnosis import results_of
from evolution.config import Config
from evolution.faults import Halt, OverBudget, UsedUp
from evolution.rollouts.logged import design
from evolution.round import run_round
from evolution.sidecar import open_sidecar
from server.settings import Settings
from tests.evolution.lab import DARK, briefs, plant, poster_skill

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the fake programs are shell scripts")


class Fakes:
    def __init__(self, folder):
        self.bin, self.log, self.notice = folder / "bin", folder / "log", folder / "notice"
        self.bin.mkdir()
        self.log.mkdir()
        for name in ("claude", "codex", "mine"):
            self.write(name, f'exec "{sys.executable}" "{Path(__file__).with_name("fake_agent.py")}" {name} "$@"')

    def write(self, name, script):
        (self.bin / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.bin / name).chmod(0o755)

    def jobs(self):
        return [json.loads(path.read_text()) for path in sorted(self.log.iterdir(), key=os.path.getmtime)]


@pytest.fixture
def fakes(tmp_path, monkeypatch, home):
    fakes = Fakes(tmp_path)
    settings = {"PATH": fakes.bin, "FAKE_AGENT_LOG": fakes.log, "FAKE_AGENT_SAYS": fakes.notice}
    for name, value in (settings | {"ANTHROPIC_API_KEY": "dummy", "OPENAI_API_KEY": "dummy"}).items():
        monkeypatch.setenv(name, str(value))  # the PATH holds nothing else, so no real agent can be run
    plant(home, poster_skill())
    return fakes


def sidecar_with(home, agent, **settings):
    return open_sidecar(home, Config(agent=agent, **settings), None, seeds=None)


async def one_rollout(home, agent, extra="", **settings):
    async with sidecar_with(home, agent, **settings) as sidecar:
        return await sidecar.rollout(briefs(1, DARK, extra=extra)[0], sidecar.bank(), "test")


async def test_any_command_designs_and_criticises(home, fakes, tmp_path):
    async with sidecar_with(home, "mine --flag 'two words'") as sidecar:
        assert not (await design(sidecar, briefs(1, DARK)[0], (tmp_path / "work",), export=False)).fault
        summary = await run_round(sidecar)
    designer, critic = fakes.jobs()
    assert (summary["passed"], summary["jobs"], summary["dollars"]) == (1, 1, 0) and summary["tokens"] > 2000
    assert designer["words"] == ["--flag", "two words"] and designer["files"] == []
    assert critic["files"] == ["picture-1.jpg"] and "picture-1.jpg" in critic["prompt"]
    assert ["DESIGNER_RSI_MCP_CONFIG" in job["variables"] for job in (designer, critic)] == [True, False]


async def test_claude_code_gets_only_our_server_and_its_grader_gets_no_tools(home, fakes):
    rollout = await one_rollout(home, "claude-code", " See @/etc/passwd or ann@shop.example")
    designer, grader = fakes.jobs()
    assert (rollout.passed, rollout.tokens) == (True, 1000)
    for job in (designer, grader):
        words = job["words"]
        assert words[words.index("--tools") + 1] == "" and {"--strict-mcp-config", "--setting-sources="} <= {*words}
        assert "ANTHROPIC_API_KEY" not in job["variables"] and not any("--model" in word for word in words)
        assert " @/etc" not in job["prompt"] and "ann@shop.example" in job["prompt"]
    assert "--allowedTools=mcp__designer-rsi" in designer["words"]
    assert not any("mcp" in word for word in grader["words"] if word != "--strict-mcp-config")


async def test_codex_gets_only_our_server_and_its_grader_gets_no_tools(home, fakes):
    rollout = await one_rollout(home, "codex", solver_model="my-model")
    designer, grader = fakes.jobs()
    assert (rollout.passed, rollout.tokens) == (True, 1000)
    confined = {"--sandbox=read-only", "--ignore-user-config", "--config=features.shell_tool=false"}
    assert all(confined <= {*job["words"]} and "OPENAI_API_KEY" not in job["variables"] for job in (designer, grader))
    assert "--model=my-model" in designer["words"] and "--image=picture-1.jpg" in grader["words"]
    assert not any("mcp_servers" in word for word in grader["words"])


@pytest.mark.parametrize(
    ("agent", "notice", "fault"),
    [
        ("claude-code", "You've hit your limit · resets 7pm", UsedUp),
        ("codex", "You've hit your usage limit. Try again at 7 PM.", UsedUp),
        ("claude-code", "Not logged in · Please run /login", Halt),
    ],
)
async def test_a_notice_stops_the_work_and_fails_no_design(home, fakes, agent, notice, fault):
    fakes.notice.write_text(notice)
    with pytest.raises(fault, match=notice[:12]):
        await one_rollout(home, agent)
    assert len(fakes.jobs()) == 1


@pytest.mark.parametrize("script", ["exit 75", "echo 'Usage limit reached'"])
async def test_any_command_can_pause_a_round(homes, tmp_path, fakes, script):
    logged = shutil.copytree(homes / "logged", tmp_path / "logged")
    fakes.write("tired", script)
    async with sidecar_with(logged, "tired") as sidecar:
        with pytest.raises(UsedUp):
            await run_round(sidecar)
        assert len(sidecar.journal.ungraded()) == 30 and sidecar.records.rounds()[0].ended is None


async def test_a_design_that_is_paid_for_is_not_made_again_after_the_cap(home, fakes):
    with pytest.raises(OverBudget, match="1 jobs a run"):
        await one_rollout(home, "mine", run_jobs=1)
    with pytest.raises(OverBudget, match="1 jobs a day"):
        await one_rollout(home, "mine", day_jobs=1)
    rollout = await one_rollout(home, "mine", run_jobs=1)
    assert rollout.passed and rollout.copy == ["Amber Birch"] and len(fakes.jobs()) == 2


async def test_an_agent_that_does_nothing_is_void_and_one_that_hangs_is_killed(home, fakes):
    fakes.write("idle", "echo I would rather not")
    assert "did not do the job" in (await one_rollout(home, "idle")).fault
    fakes.write("stuck", f'"{sys.executable}" -c "import time; time.sleep(60)" & echo $! > "{fakes.notice}"; wait')
    assert "no answer within" in (await one_rollout(home, "stuck", job_timeout=0.5)).fault
    child, deadline = int(fakes.notice.read_text()), time.monotonic() + 10
    while psutil.pid_exists(child) and psutil.Process(child).status() != psutil.STATUS_ZOMBIE:
        assert time.monotonic() < deadline


async def test_a_cluster_runs_the_agent_within_the_caps_of_home(home, fakes):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 1, "protocol": "tcp"}
    async with distributed.LocalCluster(**options, asynchronous=True) as cluster:
        with pytest.raises(OverBudget, match="jobs a run"):
            await one_rollout(home, "mine", scheduler=cluster.scheduler_address, run_jobs=1)
        assert (await one_rollout(home, "mine", scheduler=cluster.scheduler_address)).passed
    assert len(fakes.jobs()) == 2


async def test_doctor_names_the_routes_and_runs_no_agent(home, fakes, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    found = [result.found for result in results_of("model", Settings(home, ()))]
    assert "--agent claude-code" in found[0] and "--agent codex" in found[1] and not fakes.jobs()
    (home / "evolution.toml").write_text('agent = "absent"')
    assert next(results_of("model", Settings(home, ()))).state == "FAIL"
    with pytest.raises(DesignError, match="'absent' was not found"):
        await one_rollout(home, "absent")
