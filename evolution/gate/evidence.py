"""Choosing the cases that a proposal is tried on."""

import logging
import random
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from pydantic import BaseModel

from evolution.faults import Void
from evolution.gate import FAILURES, MIN_FAILURES, MOST_CASES, SUCCESSES
from evolution.gate.replay import MatchedReplay, trial
from evolution.models.model import Question, ask, prompt
from evolution.rollouts.cases import Case, are_variants, brief_case, suite
from server.journal import Episode
from skill_store.bank import Bank

log = logging.getLogger(__name__)
SEARCHED = 1_000  # the most recent episodes that are looked through


class Briefs(BaseModel):
    briefs: list[str]


def reach(brief: str, replay: MatchedReplay) -> int:
    """How a change alters what a brief is told: 3 other skills in full, 2 new text, 1 only the list, 0 not at all."""
    old, new = replay.banks["incumbent"].advise(brief), replay.banks["candidate"].advise(brief)
    if [skill.name for skill in old.delivered] != [skill.name for skill in new.delivered]:
        return 3
    if [skill.body for skill in old.delivered] != [skill.body for skill in new.delivered]:
        return 2
    return int([skill.description for skill in old.listed] != [skill.description for skill in new.listed])


def in_turns(first: Sequence[str], second: Sequence[str]) -> list[str]:
    return [case for pair in zip_longest(first, second) for case in pair if case]


async def choose_failures(replay: MatchedReplay, failed: list[Episode], passed: list[Episode]) -> None:
    """Fills in the proposal's failures and successes from the log, then from the suite, then from generated briefs."""
    sidecar, proposal = replay.sidecar, replay.proposal
    read = [sidecar.cases.brief(item) for item in proposal.read]

    def unseen(brief: str) -> bool:
        return not any(are_variants(brief, other) for other in read)

    ranked = [(reach(e.brief, replay), e) for e in reversed(failed[-SEARCHED:]) if unseen(e.brief)]
    failures = [episode.id for level, episode in sorted(ranked, key=lambda pair: -pair[0]) if level][:FAILURES]
    by_reach: dict[int, list[str]] = {level: [] for level in range(4)}
    for episode in reversed(passed[-SEARCHED:]):
        if episode.id not in proposal.read:
            by_reach[reach(episode.brief, replay)].append(episode.id)
    # Neighbours that the change would newly reach take turns with the skill's own successes.
    successes, allowance = in_turns(by_reach[3], by_reach[2]), sidecar.config.top_up

    def is_thin() -> bool:
        return len(failures) < MIN_FAILURES or len(successes) < SUCCESSES

    async def sort_in(cases: Iterable[Case]) -> None:
        nonlocal allowance
        fitting = [case.id for case in cases if unseen(case.brief) and reach(case.brief, replay) > 1]
        while fitting and allowance > 0 and is_thin():
            wave = fitting[: min(allowance, sidecar.config.parallel)]
            fitting, allowance = fitting[len(wave) :], allowance - len(wave)
            results = await sidecar.each(
                wave, lambda item: trial(sidecar, replay.banks["incumbent"], item, replay.payer)
            )
            for item, result in zip(wave, results, strict=True):
                if result is not None:
                    (successes if result else failures).append(item)

    if allowance and is_thin():
        log.info("the log has %d unseen failures and %d successes, so it is topped up", len(failures), len(successes))
        await sort_in(suite())
    if allowance and is_thin():
        await sort_in(await generated(replay, allowance))
    proposal.failures, proposal.successes = failures, (successes + by_reach[1] + by_reach[0])[:SUCCESSES]


async def choose_duels(replay: MatchedReplay, logged: list[Episode]) -> None:
    """Briefs that the change reaches and no proposer has seen: from the log, then the suite, then generated ones.

    Their order never depends on a result, and stays the same, so that later proposals reuse the stored designs.
    """
    sidecar, bank, chosen = replay.sidecar, replay.banks["incumbent"], list[str]()
    retired = {item for proposal in (*sidecar.records.proposals(), replay.proposal) for item in proposal.read}
    taken = [sidecar.cases.brief(item) for item in retired]

    def take(cases: Iterable[Episode | Case]) -> None:
        for case in cases:
            if len(chosen) == MOST_CASES:
                return
            is_new = case.id not in retired and not any(are_variants(case.brief, other) for other in taken)
            if is_new and reach(case.brief, replay) > 1:
                chosen.append(case.id)
                taken.append(case.brief)

    take(reversed(logged[-SEARCHED:]))
    if len(chosen) < MOST_CASES and sidecar.config.top_up:
        log.info("the log has %d briefs that no proposer has seen, so it is topped up", len(chosen))
        take(suite_for(logged[-SEARCHED:], bank))
        take(sidecar.records.replays.generated())
        if len(chosen) < MOST_CASES:
            take(await generated(replay, MOST_CASES - len(chosen)))
    replay.proposal.cases = chosen


def suite_for(logged: list[Episode], bank: Bank) -> list[Case]:
    """The kinds of job that the user does take turns with the rest, where a change might do harm unnoticed."""
    usual = {skill.name for episode in logged for skill in bank.search(episode.brief, 1)}
    cases = {case.id: case for case in random.Random(0).sample(suite(), len(suite()))}
    alike = [item for item, case in cases.items() if any(s.name in usual for s in bank.search(case.brief, 1))]
    return [cases[item] for item in in_turns(alike, [item for item in cases if item not in alike])]


async def generated(replay: MatchedReplay, count: int) -> list[Case]:
    """New briefs, from a writer that is told only the skill's subject and so cannot echo what the proposer read."""
    sidecar, proposal = replay.sidecar, replay.proposal
    if cases := sidecar.records.replays.generated(proposal=proposal.id):
        return cases
    skill = replay.banks["incumbent"].skills.get(proposal.target) or next(filter(None, proposal.skills.values()))
    data = {"subject": "any graphic design" if skill.is_for_every_brief else skill.description, "count": count}
    try:
        question = Question("solver", prompt(__file__, "briefs"), data, Briefs)
        answer = await ask(sidecar.model, question, f"{replay.payer}/draft")
    except Void:
        return []
    for brief in answer.briefs[:count]:
        if brief.strip() and not any(are_variants(brief, case.brief) for case in cases):
            cases.append(brief_case(brief, None, "generated"))
    sidecar.records.replays.add_generated(proposal.id, cases)
    return cases
