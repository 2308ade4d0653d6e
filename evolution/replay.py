"""The gate's two arms. Every rollout is stored, so a paused test goes on from where it stopped."""

import logging
from collections import Counter
from typing import Literal

import msgspec

from evolution.cases import Case, frozen, suite
from evolution.records import TRIAL, Proposal
from evolution.sidecar import Sidecar
from skill_store.bank import Bank

log = logging.getLogger(__name__)
Arm = Literal["incumbent", "candidate"]


class MatchedReplay:
    def __init__(self, sidecar: Sidecar, proposal: Proposal, bank: Bank) -> None:
        self.sidecar, self.proposal, self.db = sidecar, proposal, sidecar.records.db
        self.banks: dict[Arm, Bank] = {"incumbent": bank, "candidate": proposal.applied_to(bank)}
        self.context = f"{bank.digest} {sidecar.config.judging}"
        self.attempts: Counter[tuple[Arm, str]] = Counter()

    async def candidate(self, case: str) -> bool | None:
        return await self.next_rollout("candidate", case)

    async def incumbent(self, case: str) -> bool | None:
        return await self.next_rollout("incumbent", case)

    def record(self, case: str) -> tuple[int, int]:
        """Only from earlier proposals, so that a resumed test chooses the same cases."""
        query = (
            "select total(passed), count(passed) from rollouts where item = ? and context = ? and arm = "
            "'incumbent' and proposal < ?"
        )
        passes, runs = self.db.execute(query, [case, self.context, self.proposal.id]).fetchone()
        return int(passes), runs

    async def trial(self, case: Case) -> bool | None:
        """Whether the incumbent passes a brief that is not in the log. It chooses cases and is never evidence."""
        return await self.stored_or_fresh(TRIAL, "incumbent", case.id, 0)

    async def next_rollout(self, arm: Arm, case: str) -> bool | None:
        self.attempts[arm, case] += 1
        return await self.stored_or_fresh(self.proposal.id, arm, case, self.attempts[arm, case] - 1)

    async def stored_or_fresh(self, proposal: int, arm: Arm, item: str, attempt: int) -> bool | None:
        key = [proposal, self.context, arm, item, attempt]
        where = "proposal = ? and context = ? and arm = ? and item = ? and attempt = ?"
        if row := self.db.execute(f"select passed from rollouts where {where}", key).fetchone():
            return None if row[0] is None else bool(row[0])
        if not (case := self.case(item)):
            return None
        owner = f"proposal/{self.proposal.id}/{item}/{arm if proposal else 'trial'}/{attempt}"
        result = await self.sidecar.rollout(case, self.banks[arm], owner)
        picture = result.picture if proposal and not attempt else None
        self.db.execute("insert into rollouts values (?, ?, ?, ?, ?, ?, ?)", [*key, result.passed, picture])
        self.sidecar.gateway.release(owner)
        log.debug("%s on %s: %s", arm, item, f"void ({result.fault})" if result.passed is None else result.passed)
        return result.passed

    def case(self, item: str) -> Case | None:
        """None for an episode that has since been forgotten or made private."""
        for episode in self.sidecar.journal.with_ids([item]):
            return None if episode.private else frozen(self.sidecar.documents, episode)
        row = self.db.execute("select body from generated where id = ?", [item]).fetchone()
        return msgspec.json.decode(row[0], type=Case) if row else next((c for c in suite() if c.id == item), None)
