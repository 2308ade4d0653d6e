"""Choosing the cases that a proposal is tried on."""

import logging
from collections.abc import Iterable
from itertools import zip_longest

import msgspec
from pydantic import BaseModel

from evolution.cases import Case, are_variants, brief_case, suite
from evolution.faults import Void
from evolution.gate import FAILURES, MIN_FAILURES, SUCCESSES
from evolution.records import Proposal
from evolution.replay import MatchedReplay
from server.journal import Episode
from skill_store.bank import Bank

log = logging.getLogger(__name__)
SEARCHED = 1_000  # the most recent successes that are looked through for neighbours


class Briefs(BaseModel):
    briefs: list[str]


def reach(brief: str, before: Bank, after: Bank) -> int:
    """How a change alters what a brief is told: 3 other skills in full, 2 new text, 1 only the list, 0 not at all."""
    old, new = before.advise(brief), after.advise(brief)
    if [skill.name for skill in old.delivered] != [skill.name for skill in new.delivered]:
        return 3
    if [skill.body for skill in old.delivered] != [skill.body for skill in new.delivered]:
        return 2
    return int([skill.description for skill in old.listed] != [skill.description for skill in new.listed])


async def choose_cases(replay: MatchedReplay, failed: list[Episode], passed: list[Episode]) -> None:
    """Fills in the proposal's failures and successes from the log, then from the suite, then from generated briefs."""
    proposal, before, after = replay.proposal, replay.banks["incumbent"], replay.banks["candidate"]
    read = [episode.brief for episode in replay.sidecar.journal.with_ids(proposal.read)]

    def unseen(brief: str) -> bool:
        return not any(are_variants(brief, other) for other in read)

    ranked = sorted(
        ((reach(e.brief, before, after), e) for e in reversed(failed[-SEARCHED:]) if unseen(e.brief)),
        key=lambda p: -p[0],
    )
    failures = [episode.id for level, episode in ranked if level][:FAILURES]
    by_reach: dict[int, list[str]] = {level: [] for level in range(4)}
    for episode in reversed(passed[-SEARCHED:]):
        if episode.id not in proposal.read:
            by_reach[reach(episode.brief, before, after)].append(episode.id)
    # Neighbours that the change would newly reach take turns with the skill's own successes.
    successes = [case for pair in zip_longest(by_reach[3], by_reach[2]) for case in pair if case]
    allowance = replay.sidecar.config.top_up

    def is_thin() -> bool:
        return len(failures) < MIN_FAILURES or len(successes) < SUCCESSES

    async def sort_in(cases: Iterable[Case]) -> None:
        nonlocal allowance
        fitting = [case for case in cases if unseen(case.brief) and reach(case.brief, before, after) > 1]
        while fitting and allowance > 0 and is_thin():
            wave = fitting[: min(allowance, replay.sidecar.config.parallel)]
            fitting, allowance = fitting[len(wave) :], allowance - len(wave)
            for case, result in zip(wave, await replay.sidecar.each(wave, replay.trial), strict=True):
                if result is not None:
                    (successes if result else failures).append(case.id)

    if allowance and is_thin():
        log.info("the log has %d unseen failures and %d successes, so it is topped up", len(failures), len(successes))
        await sort_in(suite())
    if allowance and is_thin():
        await sort_in(await generated(replay, allowance))
    proposal.failures, proposal.successes = failures, (successes + by_reach[1] + by_reach[0])[:SUCCESSES]


async def generated(replay: MatchedReplay, count: int) -> list[Case]:
    """New briefs, from a writer that is told only the skill's subject and so cannot echo what the proposer read."""
    sidecar, proposal = replay.sidecar, replay.proposal
    rows = sidecar.records.db.execute("select body from generated where proposal = ?", [proposal.id]).fetchall()
    if rows:
        return [msgspec.json.decode(body, type=Case) for (body,) in rows]
    data = {"subject": subject_of(proposal, replay.banks["incumbent"]), "count": count}
    try:
        answer = await sidecar.model.ask(
            sidecar.config.solver_model, "briefs", data, Briefs, f"proposal/{proposal.id}/draft"
        )
    except Void:
        return []
    cases: list[Case] = []
    for brief in answer.briefs[:count]:
        if brief.strip() and not any(are_variants(brief, case.brief) for case in cases):
            cases.append(brief_case(brief, None, "generated"))
    entries = [(case.id, proposal.id, msgspec.json.encode(case)) for case in cases]
    sidecar.records.db.executemany("insert or replace into generated values (?, ?, ?)", entries)
    return cases


def subject_of(proposal: Proposal, bank: Bank) -> str:
    skill = bank.skills.get(proposal.target) or next(filter(None, proposal.skills.values()))
    return skill.description
