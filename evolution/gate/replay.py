"""The gate's two arms. Every rollout and duel is stored, so a paused test goes on from where it stopped."""

import hashlib
import logging
from collections import Counter

import msgspec

from evolution.faults import Void
from evolution.gate import judge
from evolution.gate.verdicts import Duel
from evolution.grading.grades import Rollout
from evolution.records import Proposal
from evolution.records.proposal import Tally
from evolution.records.replays import TRIAL, Arm, Attempt, JudgedDuel, candidates_of
from evolution.rollouts.cases import Case
from evolution.sidecar import Sidecar
from skill_store.bank import Bank

log = logging.getLogger(__name__)
NAMES = "the new design", "the old design"


async def replayed(sidecar: Sidecar, bank: Bank, attempt: Attempt, payer: str) -> bool | None:
    """Whether that attempt was sound, from the records or else from a fresh rollout."""
    if stored := sidecar.records.replays.result(attempt):
        return stored[0]
    if not (case := sidecar.cases.case(attempt.item)):
        return None
    owner = f"{payer}/{attempt.item}/{attempt.arm if attempt.proposal else 'trial'}/{attempt.number}"
    result = await sidecar.rollout(case, bank, owner)
    sidecar.records.replays.add_result(attempt, result)
    sidecar.records.ledger.release(owner)
    log.debug("%s on %s: %s", attempt.arm, attempt.item, result.fault or result.passed)
    return result.passed


async def trial(sidecar: Sidecar, bank: Bank, item: str, payer: str, number: int = 0) -> bool | None:
    """Whether the bank in service passes a case. It chooses cases and targets, and is never evidence."""
    return await replayed(sidecar, bank, Attempt(TRIAL, sidecar.context(bank), "incumbent", item, number), payer)


class MatchedReplay:
    def __init__(self, sidecar: Sidecar, proposal: Proposal, bank: Bank) -> None:
        self.sidecar, self.proposal, self.replays = sidecar, proposal, sidecar.records.replays
        self.banks: dict[Arm, Bank] = {"incumbent": bank, "candidate": proposal.applied_to(bank)}
        self.context, self.payer = sidecar.context(bank), f"proposal/{proposal.id}"
        self.attempts: Counter[tuple[Arm, str]] = Counter()

    async def candidate(self, case: str) -> bool | None:
        return await self.next_rollout("candidate", case)

    async def incumbent(self, case: str) -> bool | None:
        return await self.next_rollout("incumbent", case)

    def record(self, case: str) -> tuple[int, int]:
        """Only from earlier proposals, so that a resumed test chooses the same cases."""
        return self.replays.record(case, self.context, self.proposal.id)

    async def next_rollout(self, arm: Arm, case: str) -> bool | None:
        attempt = Attempt(self.proposal.id, self.context, arm, case, self.attempts[arm, case])
        self.attempts[arm, case] += 1
        return await replayed(self.sidecar, self.banks[arm], attempt, self.payer)

    async def duel(self, case: str) -> Duel | None:
        stored = next((one for one in self.replays.duels(self.proposal.id, self.context) if one.item == case), None)
        if not stored and (found := self.sidecar.cases.case(case)):
            try:
                stored = await self.fresh_duel(found)
            except Void as fault:
                log.info("a duel was void: %s", fault)
        return Duel(stored.margin, stored.candidate_sound, stored.incumbent_sound) if stored else None

    async def fresh_duel(self, case: Case) -> JudgedDuel:
        sidecar, number, owner = self.sidecar, self.proposal.id, f"{self.payer}/{case.id}"
        kept = design_context(sidecar, self.banks["incumbent"], case)
        contexts: dict[Arm, str] = {"candidate": candidates_of(number) + kept, "incumbent": kept}

        async def design(arm: Arm) -> Rollout:
            rollout = await sidecar.stored_design(case, self.banks[arm], contexts[arm], f"{owner}/{arm}", number)
            if not rollout.grade:
                raise Void(rollout.fault)
            return rollout

        new, old = await sidecar.each(contexts, design)
        try:
            if new.passed == old.passed and new.pictures and old.pictures:
                margin, reasons = await judge.judge(sidecar, case, (new, old), NAMES, f"{owner}/judge")
            else:
                margin, reasons = bool(new.passed) - bool(old.passed), unsound(new, old)
        except Void:
            judge.release(sidecar, f"{owner}/judge")
            raise
        sound, tokens = (bool(old.passed), bool(new.passed)), (old.tokens, new.tokens)
        duel = JudgedDuel(case.id, margin, *sound, reasons, kept, contexts["candidate"], tokens)
        self.replays.add_duel(number, self.context, duel)
        judge.release(sidecar, f"{owner}/judge")
        log.info("duel %d: %s", self.tally().duels, duel.result)
        return duel

    def tally(self) -> Tally:
        duels = self.replays.duels(self.proposal.id, self.context)
        results = Counter(duel.result for duel in duels)
        unsound = sum(2 - duel.candidate_sound - duel.incumbent_sound for duel in duels)
        return Tally(results["won"], results["lost"], results["split"], unsound)

    def effort(self) -> float | None:
        """How many times the tokens a design takes with the change, on the briefs that both arms did."""
        pairs = self.replays.paired_tokens(self.proposal.id)
        before, after = sum(old for old, _ in pairs), sum(new for _, new in pairs)
        return round(after / before, 2) if before else None


def design_context(sidecar: Sidecar, bank: Bank, case: Case) -> str:
    """A bank's design for a case is stored under this. A later complaint changes how it is graded."""
    return hashlib.sha256(msgspec.json.encode([sidecar.context(bank), case.said])).hexdigest()[:12]


def unsound(*designs: Rollout) -> list[str]:
    unmet = ([s.requirement for s in design.grade.shortfalls[:3]] if design.grade else [] for design in designs)
    faults = zip(NAMES, unmet, strict=True)
    return [f"{name.capitalize()} is not sound. It fails on: {'; '.join(found)}." for name, found in faults if found]
