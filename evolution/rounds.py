"""A round: grade new episodes, roll back what does worse live, then propose, gate and commit, most urgent first."""

import logging
import time
from dataclasses import dataclass
from typing import Any

from evolution import gate
from evolution.agenda import Target, agenda
from evolution.control import ship, suggestions
from evolution.evidence import choose_cases
from evolution.faults import Void
from evolution.grades import graded
from evolution.monitor import roll_back_regressions
from evolution.proposer import propose
from evolution.records import Overruled, Proposal
from evolution.replay import MatchedReplay
from evolution.screening import logged_text, screen
from evolution.sidecar import Sidecar
from evolution.triage import grade_new
from server.journal import Episode
from skill_store.errors import Unseen

log = logging.getLogger(__name__)


async def run_round(sidecar: Sidecar, decide: gate.Rule = gate.decide) -> dict[str, Any]:
    """Stopped at any point, it goes on from there when it is run again."""
    records = sidecar.records
    number = records.begin_round()
    log.info("round %d", number)
    await grade_new(sidecar, sidecar.bank())
    current = Round(sidecar, number, decide)
    roll_back_regressions(sidecar, current.log)
    suggestions(sidecar.journal, sidecar.skills, records)
    for proposal in sorted(records.proposals("status in ('open', 'waiting')"), key=lambda p: p.status != "open"):
        await current.try_out(proposal)
    unanswered: set[str] = set()
    while target := current.next_target(unanswered):
        try:
            proposal = await propose(sidecar, target, sidecar.bank(), current.passed, records.next_proposal_id())
        except Void as fault:
            log.info("no proposal for %s: %s", target.name, fault)
            sidecar.gateway.release(f"proposal/{records.next_proposal_id()}/draft")
            unanswered.add(target.name)
            continue
        proposal.round = number
        records.save(proposal)
        await current.try_out(proposal)
    records.end_round(number, summary := current.summary())
    return summary


@dataclass
class Round:
    sidecar: Sidecar
    number: int
    decide: gate.Rule

    def __post_init__(self) -> None:
        self.log = graded(self.sidecar.journal)
        self.failed = [(episode, grade) for episode, grade in self.log if not grade.passed]
        self.passed = [episode for episode, grade in self.log if grade.passed]

    def next_target(self, skipped: set[str]) -> Target | None:
        config, skills, proposals = self.sidecar.config, self.sidecar.skills, self.sidecar.records.proposals()
        if sum(proposal.round == self.number for proposal in proposals) >= config.max_proposals:
            return None
        bank, closed = skills.bank(), skipped | skills.pins()
        changed = {name: head.created for name, head in skills.heads().items()}
        for target in agenda(self.failed, bank, changed, proposals):
            if target.name not in closed and config.only in (None, "widen" if target.is_gap else "deepen"):
                return target
        return None

    def failures_of(self, proposal: Proposal) -> list[Episode]:
        blamed = [
            episode
            for episode, grade in self.failed
            if any(proposal.target in (s.skill, f"gap:{s.subtask}") for s in grade.shortfalls)
            or (proposal.kind == "suggestion" and any(s.cause == "uncovered" for s in grade.shortfalls))
        ]
        return [episode for episode in blamed if episode.id not in proposal.read]

    async def try_out(self, proposal: Proposal) -> None:
        try:
            if proposal.status != "refused":
                await self.conclude(proposal)
        except Overruled:
            proposal = self.sidecar.records.proposal(proposal.id)
        proposal.decided = proposal.decided or time.time()
        self.count_spending(proposal)
        self.sidecar.records.save(proposal)
        self.sidecar.gateway.release(f"proposal/{proposal.id}/draft")
        spent = f"{proposal.rollouts} rollouts, {proposal.tokens:,} tokens, ${proposal.dollars:.2f}"
        log.info(
            f"proposal {proposal.id} ({proposal.kind} {proposal.target}) {proposal.status}: {proposal.reason} [{spent}]"
        )

    async def conclude(self, proposal: Proposal) -> None:
        try:
            await self.judge(proposal)
        except Unseen as error:
            proposal.status, proposal.reason = "refused", str(error)
        except Void as fault:
            proposal.status, proposal.reason = "waiting", str(fault)
        if proposal.status != "shipped":
            proposal.decided = time.time()
            self.sidecar.records.advance(proposal)

    async def judge(self, proposal: Proposal) -> None:
        sidecar, bank = self.sidecar, self.sidecar.bank()
        if sidecar.skills.shipped_by(proposal.id):  # stopped between the commit and its record
            proposal.status, proposal.decided = "shipped", time.time()
            return
        if any(text != bank.text_of(name) for name, text in proposal.seen.items()):
            raise Unseen("the skill was changed in the meantime")
        if sidecar.skills.pins() & proposal.changes.keys():
            raise Unseen("the skill is pinned")
        if proposal.kind == "suggestion" and not proposal.context:
            logged = logged_text(sidecar, sidecar.journal.with_ids(proposal.read))
            if problems := await screen(sidecar, proposal, bank, logged, []):
                raise Unseen(f"lint: {'; '.join(problems)}")
        replay = MatchedReplay(sidecar, proposal, bank)
        if proposal.context != replay.context or proposal.reason == gate.TOO_THIN:
            await choose_cases(replay, self.failures_of(proposal), self.passed)
            proposal.context, proposal.status, proposal.reason = replay.context, "open", ""
            sidecar.records.advance(proposal)
        log.info("gating proposal %d, %s", proposal.id, proposal.cause)
        verdict = await self.decide(proposal.failures, proposal.successes, replay, sidecar.config.parallel)
        proposal.reason = verdict.reason
        self.count_spending(proposal)
        if verdict.reason == gate.VOID:
            sidecar.records.db.execute("delete from rollouts where proposal = ? and passed is null", [proposal.id])
        if not verdict.accepted:
            proposal.status = "waiting" if verdict.reason in (gate.TOO_THIN, gate.VOID) else "refused"
        elif sidecar.config.review:
            proposal.status = "held"
        else:
            sidecar.records.advance(proposal)
            ship(sidecar.skills, sidecar.records, proposal)

    def count_spending(self, proposal: Proposal) -> None:
        records = self.sidecar.records
        proposal.tokens, proposal.dollars = records.spent(f"proposal/{proposal.id}/")
        (proposal.rollouts,) = records.db.execute(
            "select count(*) from rollouts where proposal = ?", [proposal.id]
        ).fetchone()

    def summary(self) -> dict[str, Any]:
        records = self.sidecar.records
        earlier = [past for past in records.rounds() if past.number < self.number]
        since = earlier[-1].started if earlier else 0
        grades = [grade.passed for episode, grade in self.log if episode.active > since]
        made = [proposal.status for proposal in records.proposals() if proposal.round == self.number]
        tokens, dollars = (sum(pair) for pair in zip(records.spent("grade/"), records.spent("proposal/"), strict=True))
        return {
            "episodes": len(grades),
            "passed": sum(grades),
            "skills": len(self.sidecar.bank().skills),
            **{status: made.count(status) for status in ("shipped", "refused", "held", "waiting")},
            "tokens": tokens - sum(past.summary["tokens"] for past in earlier),
            "dollars": round(dollars - sum(past.summary["dollars"] for past in earlier), 4),
        }
