"""Telling a real failure from a slip, for much less than a proposal would cost."""

import logging

from evolution.gate.replay import trial
from evolution.proposing.agenda import Target
from evolution.sidecar import Sidecar

log = logging.getLogger(__name__)
REPLAYS, MOST_TRIED = 2, 5


async def fails_again(sidecar: Sidecar, target: Target) -> bool:
    """Whether the bank in service keeps failing one of the target's briefs. One that it passes no longer counts."""
    bank = sidecar.bank()
    for item in sorted(target.episodes, key=lambda item: target.episodes[item].started)[:MOST_TRIED]:
        for number in range(REPLAYS):
            if await trial(sidecar, bank, item, "trial", number) is not False:
                break
        else:
            return True
    sidecar.records.replays.drop_voids(0)
    log.info("the failures of %s did not come back when replayed, so nothing is proposed for them", target.name)
    return False
