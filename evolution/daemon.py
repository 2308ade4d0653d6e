"""Running rounds as work is logged."""

import asyncio
import logging
import time

from evolution.faults import OverBudget, Unreachable, UsedUp
from evolution.round import run_round
from evolution.sidecar import Sidecar
from evolution.status import describe_round

log = logging.getLogger(__name__)
REST_SECONDS = 3_600


async def watch(sidecar: Sidecar, poll: float) -> None:
    log.info("watching %s; a round starts at %d finished episodes", sidecar.home, sidecar.config.round_after)
    left_over: set[str] = set()  # those that the last round could not grade do not start another
    while True:
        is_unfinished = any(past.ended is None for past in sidecar.records.rounds())
        if is_unfinished or len({e.id for e in sidecar.journal.ungraded()} - left_over) >= sidecar.config.round_after:
            sidecar.budget.new_run()
            began = time.time()
            try:
                log.info("%s", describe_round(await run_round(sidecar)))
            except (OverBudget, Unreachable, UsedUp) as pause:
                log.info("paused for an hour: %s", pause)
                await asyncio.sleep(REST_SECONDS)
            left_over = {episode.id for episode in sidecar.journal.ungraded() if episode.active < began}
        await asyncio.sleep(poll)
