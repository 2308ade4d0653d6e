"""The paper's experiment: rounds of work and learning, with some briefs held out."""

import logging
import random

from design_tools.errors import DesignError
from evolution.gate.hearing import Rules
from evolution.rollouts.cases import Case
from evolution.rollouts.logged import design
from evolution.round import run_round
from evolution.sidecar import Sidecar
from evolution.status import describe_round

log = logging.getLogger(__name__)


def split(cases: list[Case], held_out: int, rounds: int) -> tuple[list[Case], list[list[Case]]]:
    """The held-out briefs, and each round's. The same file always splits the same way."""
    cases = list({case.id: case for case in cases}.values())
    if len(cases) < held_out + rounds:
        raise DesignError(f"{len(cases)} briefs are too few to hold {held_out} out and fill {rounds} rounds")
    random.Random(0).shuffle(cases)
    return cases[:held_out], [cases[held_out + number :: rounds] for number in range(rounds)]


async def train(sidecar: Sidecar, shares: list[list[Case]], rules: Rules | None = None) -> None:
    """Goes on from the briefs and rounds that the home already has."""
    finished = sum(past.ended is not None for past in sidecar.records.rounds())
    for share in shares[finished:]:
        done = {episode.brief for episode in sidecar.journal.episodes() if episode.closed}
        waiting = [case for case in share if case.brief not in done]
        log.info("doing %d briefs", len(waiting))
        await sidecar.each(waiting, lambda case: design(sidecar, case, (sidecar.home / "work",), export=False))
        log.info("%s", describe_round(await run_round(sidecar, rules)))
