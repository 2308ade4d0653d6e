import asyncio
import time
from types import SimpleNamespace

import pytest

from benchmarks.kill_soak import soak
from design_tools.errors import DesignError
from server.settings import Settings
from server.workers import DEADLINE_SECONDS, Workers

LONG = [
    {"tool": "add_rectangle", "args": {"fill": "linear-gradient(red, blue)", "width": 900, "height": 900}},
    {"tool": "preview"},
] * 1_000


def test_killing_the_server_or_the_worker_loses_no_answered_edit(tmp_path):
    counts = soak(tmp_path, 4, victims=("server", "worker"))
    assert counts["server killed"] == counts["worker killed"] == 2


async def test_a_long_call_reports_progress_blocks_nobody_and_can_be_cancelled(tmp_path, monkeypatch):
    settings, working, steps = Settings(tmp_path / "home", (tmp_path,)), asyncio.Event(), set()
    clock = SimpleNamespace(monotonic=lambda: time.monotonic() + 0.4 * DEADLINE_SECONDS * len(steps))
    for module in ("workers", "heartbeat"):
        monkeypatch.setattr(f"server.{module}.time", clock)

    async def report(done, total):
        """Each step moves the clock on, until the call has outlived the deadline."""
        if total and len(steps) < 4:
            steps.add(int(done))
        if len(steps) == 4:
            working.set()

    with Workers() as workers:
        doc = (await workers.call(settings, "create_document", {"brief": "x", "width": 900, "height": 900})).data["doc"]
        long = asyncio.create_task(workers.call(settings, "batch", {"doc": doc, "calls": LONG}, report))
        long.add_done_callback(lambda _: working.set())
        await asyncio.wait_for(working.wait(), 60)
        assert (await workers.call(settings, "describe_document", {"doc": doc})).data[
            "layers"
        ] == [] and not long.done()
        long.cancel()
        await asyncio.wait([long])

        workers.deadline = 0.001
        with pytest.raises(DesignError, match="engine_crashed"):
            await workers.call(settings, "batch", {"doc": doc, "calls": LONG})
        workers.deadline = 60
        assert (await workers.call(settings, "describe_document", {"doc": doc})).data["layers"] == []
