"""Taking one proposal through the gate to its end: shipped, held, refused, or waiting for evidence."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from evolution import gate
from evolution.control import ship
from evolution.faults import Void
from evolution.gate.evidence import choose_duels, choose_failures
from evolution.gate.replay import MatchedReplay
from evolution.grading.grades import Grade
from evolution.proposing.screening import screen
from evolution.records import Overruled, Proposal
from evolution.records.proposal import IN_THE_GATE
from evolution.sidecar import Sidecar
from server.journal import Episode
from skill_store.errors import Unseen

log = logging.getLogger(__name__)
COSTLY = 2  # a change that multiplies the tokens for a design by this much waits for a person


@dataclass(frozen=True)
class Rules:
    decide: gate.Rule = gate.decide
    prefers: Callable[[Sequence[Any], gate.Replayer[Any], int], Awaitable[gate.Verdict]] = gate.prefers


@dataclass
class Hearing:
    sidecar: Sidecar
    proposal: Proposal
    graded: list[tuple[Episode, Grade]]
    rules: Rules

    async def hold(self) -> None:
        records = self.sidecar.records
        try:
            if self.proposal.status in IN_THE_GATE:
                await self.conclude()
        except Overruled:
            self.proposal = records.proposal(self.proposal.id)
        proposal = self.proposal
        self.count_spending()
        records.save_spending(proposal)
        records.ledger.release(f"proposal/{proposal.id}/draft")
        spent = f"{proposal.rollouts} rollouts, {proposal.tokens:,} tokens, ${proposal.dollars:.2f}"
        name = f"proposal {proposal.id} ({proposal.kind} {proposal.target})"
        log.info("%s %s: %s [%s]", name, proposal.status, proposal.outcome, spent)

    async def conclude(self) -> None:
        sidecar, proposal = self.sidecar, self.proposal
        try:
            if sidecar.skills.shipped_by(proposal.id):  # stopped between the commit and its record
                proposal.decide("shipped", proposal.reason)
            elif not (verdict := await self.verdict()).accepted:
                proposal.decide(
                    "waiting" if verdict.reason in (gate.TOO_THIN, gate.VOID) else "refused", verdict.reason
                )
            elif (proposal.effort or 0) >= COSTLY:
                proposal.decide("held", f"{verdict.reason}, but its cost needs your approval")
            elif sidecar.config.review:
                proposal.decide("held", verdict.reason)
            else:
                proposal.reason = verdict.reason
                sidecar.records.advance(proposal)
                ship(sidecar.skills, sidecar.records, proposal)
                return
        except Unseen as error:
            proposal.decide("refused", str(error))
        except Void as fault:
            proposal.decide("waiting", str(fault))
        sidecar.records.advance(proposal)

    async def verdict(self) -> gate.Verdict:
        sidecar, proposal, bank = self.sidecar, self.proposal, self.sidecar.bank()
        if any(text != bank.text_of(name) for name, text in proposal.seen.items()):
            raise Unseen("the skill was changed in the meantime")
        if sidecar.skills.pins() & proposal.changes.keys():
            raise Unseen("the skill is pinned")
        if proposal.kind == "suggestion" and not proposal.context:
            if problems := await screen(sidecar, proposal, bank, []):
                raise Unseen(f"lint: {'; '.join(problems)}")
            is_repair = len(self.failures()) >= gate.MIN_FAILURES or sidecar.config.grader == "checks"
            proposal.aim = "repair" if is_repair else "craft"
        replay = MatchedReplay(sidecar, proposal, bank)
        if proposal.context != replay.context or proposal.reason == gate.TOO_THIN:
            await self.choose_cases(replay)
        log.info("gating proposal %d, %s", proposal.id, proposal.cause)
        if proposal.aim == "craft":
            verdict = await self.rules.prefers(proposal.cases, replay, sidecar.config.parallel)
        else:
            verdict = await self.rules.decide(proposal.failures, proposal.successes, replay, sidecar.config.parallel)
        proposal.tally, proposal.effort = replay.tally(), replay.effort()
        self.count_spending()
        if verdict.reason == gate.VOID:
            sidecar.records.replays.drop_voids(proposal.id)
        return verdict

    async def choose_cases(self, replay: MatchedReplay) -> None:
        proposal = self.proposal
        if proposal.aim == "craft":
            # A test that ran out of cases goes on with the same ones first, since their duels stand.
            begun = proposal.cases if proposal.context == replay.context else []
            await choose_duels(replay, [episode for episode, _ in self.graded])
            proposal.cases = list(dict.fromkeys([*begun, *proposal.cases]))
            self.sidecar.records.replays.drop_duels(proposal.id, but=replay.context)
        else:
            await choose_failures(replay, self.failures(), [episode for episode, grade in self.graded if grade.passed])
        proposal.context, proposal.status, proposal.reason = replay.context, "open", ""
        self.sidecar.records.advance(proposal)

    def failures(self) -> list[Episode]:
        """Those that the proposal is meant to repair, and that its proposer has not seen."""
        proposal, noise = self.proposal, self.sidecar.records.replays.passed_on_trial()
        return [
            episode
            for episode, grade in self.graded
            if not grade.passed and episode.id not in proposal.read and episode.id not in noise
            if any(proposal.target in (s.skill, f"gap:{s.subtask}") for s in grade.shortfalls)
            or (proposal.kind == "suggestion" and any(s.cause == "uncovered" for s in grade.shortfalls))
        ]

    def count_spending(self) -> None:
        proposal, records = self.proposal, self.sidecar.records
        proposal.tokens, proposal.dollars, _ = records.ledger.spent(f"proposal/{proposal.id}/")
        proposal.rollouts = records.replays.count(proposal.id)
