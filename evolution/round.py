"""A round: criticise the new work, roll back what does worse live, then propose, gate and ship, most urgent first."""

import logging
from typing import Any

from evolution import control
from evolution.faults import Void
from evolution.gate.agreement import judge_new_picks
from evolution.gate.hearing import Hearing, Rules
from evolution.gate.monitor import roll_back_regressions
from evolution.grading.grades import graded
from evolution.grading.taste import keep_taste_from_skills, suggest_rules
from evolution.grading.triage import Grading
from evolution.proposing.agenda import Graded, Target, current_agenda
from evolution.proposing.noise import fails_again
from evolution.proposing.proposer import propose
from evolution.records import Proposal
from evolution.records.proposal import IN_THE_GATE
from evolution.sidecar import Sidecar
from evolution.status import round_summaries

log = logging.getLogger(__name__)


async def run_round(sidecar: Sidecar, rules: Rules | None = None) -> dict[str, Any]:
    """Stopped at any point, it goes on from there when it is run again."""
    records, rules, tried = sidecar.records, rules or Rules(), set[tuple[str, str]]()
    log.info("round %d", number := records.begin_round())

    await Grading(sidecar, number).grade_new()
    suggest_rules(sidecar.home, sidecar.journal)
    keep_taste_from_skills(sidecar.home, sidecar.journal)
    await judge_new_picks(sidecar)
    work = graded(sidecar.journal)
    roll_back_regressions(sidecar, work)
    control.take_in(sidecar.journal, sidecar.skills, records)
    for earlier in sorted(records.proposals(*IN_THE_GATE), key=lambda proposal: proposal.status != "open"):
        await Hearing(sidecar, earlier, work, rules).hold()
    while target := next_target(sidecar, work, number, tried):
        if proposal := await proposal_for(sidecar, target, work, number):
            await Hearing(sidecar, proposal, work, rules).hold()
        else:
            tried.add((target.name, target.aim))

    records.end_round(number, {"skills": len(sidecar.bank().skills)})
    return round_summaries(sidecar.journal, records)[-1]


def next_target(sidecar: Sidecar, work: Graded, number: int, tried: set[tuple[str, str]]) -> Target | None:
    config = sidecar.config
    if sum(proposal.round == number for proposal in sidecar.records.proposals()) >= config.max_proposals:
        return None
    for target in current_agenda(work, sidecar.skills, sidecar.records).due():
        is_wanted = config.only in (None, "widen" if target.is_gap else "deepen")
        if (
            is_wanted
            and (target.name, target.aim) not in tried
            and (target.aim == "repair" or config.grader == "model")
        ):
            return target
    return None


async def proposal_for(sidecar: Sidecar, target: Target, work: Graded, number: int) -> Proposal | None:
    if target.aim == "repair" and not await fails_again(sidecar, target):
        return None
    records = sidecar.records
    try:
        proposal = await propose(sidecar, target, [e for e, grade in work if grade.passed], records.reserve())
    except Void as fault:
        log.info("no proposal for %s: %s", target.name, fault)
        records.ledger.release(f"proposal/{records.reserve()}/draft")
        return None
    proposal.round = number
    records.save(proposal)
    return proposal
