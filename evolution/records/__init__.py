"""What the sidecar keeps. No other part of it speaks SQL."""

import json
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from design_tools.errors import DesignError
from design_tools.storage.database import connect, transaction
from evolution.records.ledger import Ledger
from evolution.records.proposal import IN_THE_GATE, UNDECIDED, Proposal, Status
from evolution.records.replays import Replays
from evolution.records.schema import MIGRATIONS

__all__ = ["Overruled", "Proposal", "Records", "Round"]
CHOSEN = (
    "status != 'erased' and (?1 = '[]' or status in (select value from json_each(?1))) "
    "and (?2 = '' or target = ?2 or ?2 in (select key from json_each(cast(body as text), '$.changes')))"
)


class Round(msgspec.Struct):
    number: int
    started: float
    ended: float | None
    summary: dict[str, Any]  # what cannot be counted later, such as the size of the bank


class Overruled(Exception):
    pass


class Records:
    def __init__(self, home: Path) -> None:
        self.db = connect(home / "evolution.db", MIGRATIONS)
        self.ledger, self.replays = Ledger(self.db), Replays(self.db)

    def next_proposal_id(self) -> int:
        return int(self.db.execute("select coalesce(max(id), 0) + 1 from proposals").fetchone()[0])

    def save(self, proposal: Proposal) -> None:
        """One that has no number yet is given the next."""
        with transaction(self.db):
            proposal.id = proposal.id or self.next_proposal_id()
            self.write(proposal)

    def write(self, proposal: Proposal) -> None:
        row = [proposal.id, proposal.target, proposal.status, msgspec.json.encode(proposal).decode()]
        self.db.execute("insert or replace into proposals values (?, ?, ?, ?)", row)

    def reserve(self) -> int:
        """The number of the proposal that is being drafted, which a suggestion that comes meanwhile must not take."""
        with transaction(self.db):
            if row := self.db.execute("select id from proposals where target = '?' and status = 'erased'").fetchone():
                return int(row[0])
            return self.db.execute("insert into proposals values (null, '?', 'erased', '{}')").lastrowid or 0

    def advance(self, proposal: Proposal) -> None:
        """Saves the sidecar's progress, unless a person has decided the proposal meanwhile."""
        with transaction(self.db):
            if self.proposal(proposal.id).status not in IN_THE_GATE:
                raise Overruled
            self.write(proposal)

    def save_spending(self, proposal: Proposal) -> None:
        """And nothing else, since a person may be deciding it."""
        with transaction(self.db):
            spent = {name: getattr(proposal, name) for name in ("rollouts", "tokens", "dollars")}
            self.write(msgspec.structs.replace(self.proposal(proposal.id), **spent))

    def proposals(self, *statuses: Status, skill: str = "") -> list[Proposal]:
        """Oldest first. With no status given, any."""
        rows = self.db.execute(f"select body from proposals where {CHOSEN} order by id", [json.dumps(statuses), skill])
        return [msgspec.json.decode(body, type=Proposal) for (body,) in rows]

    def proposal_ids(self, *statuses: Status, skill: str = "") -> list[int]:
        """Those that wait for a decision first, then the newest."""
        query = f"select id from proposals where {CHOSEN} order by status in {UNDECIDED} desc, id desc"
        return [number for (number,) in self.db.execute(query, [json.dumps(statuses), skill])]

    def proposal(self, number: int) -> Proposal:
        query = "select body from proposals where id = ? and status != 'erased'"
        if not (row := self.db.execute(query, [number if abs(number) < 2**63 else 0]).fetchone()):
            raise DesignError(f"no proposal {number}")
        return msgspec.json.decode(row[0], type=Proposal)

    def erase(self, proposals: Iterable[int], cases: Iterable[str]) -> None:
        """With their rollouts and duels, and every kept reply, since any of those might quote them."""
        with transaction(self.db):
            for number in proposals:
                self.db.execute("insert or replace into proposals values (?, '', 'erased', '{}')", [number])
                self.replays.erase_proposal(number)
            for case in cases:
                self.replays.erase_case(case)
            self.db.execute("delete from replies")

    def begin_round(self) -> int:
        """An unfinished round goes on under its own number."""
        if row := self.db.execute("select number from rounds where ended is null").fetchone():
            return int(row[0])
        return self.db.execute("insert into rounds values (null, ?, null, '{}')", [time.time()]).lastrowid or 0

    def end_round(self, number: int, summary: dict[str, Any]) -> None:
        self.db.execute(
            "update rounds set ended = ?, summary = ? where number = ?",
            [time.time(), msgspec.json.encode(summary), number],
        )

    def rounds(self) -> list[Round]:
        rows = self.db.execute("select * from rounds order by number")
        return [Round(number, started, ended, msgspec.json.decode(summary)) for number, started, ended, summary in rows]
