"""What the sidecar keeps: rounds, proposals, rollouts, spending, and replies that are paid for but not yet used."""

import time
from pathlib import Path
from typing import Any, Literal

import msgspec

from design_tools.errors import DesignError
from design_tools.storage.database import connect, transaction
from skill_store.bank import Bank
from skill_store.skill import Skill, difference, parse

MIGRATIONS = [
    """
    create table rounds (number integer primary key, started real not null, ended real, summary text);
    create table proposals (id integer primary key, target text not null, status text not null, body text not null);
    create index proposals_by_target on proposals (target);
    create table rollouts (
        proposal integer not null, context text not null, arm text not null, item text not null,
        attempt integer not null, passed integer, picture blob, primary key (proposal, context, arm, item, attempt));
    create index rollouts_by_item on rollouts (item, context);
    create table results (
        context text not null, item text not null, body blob not null, primary key (context, item));
    create table generated (id text primary key, proposal integer not null, body blob not null);
    create table spending (
        id integer primary key, run text not null, day text not null, owner text not null,
        tokens integer not null, dollars real not null);
    create index spending_by_owner on spending (owner);
    create table totals (period text primary key, tokens integer not null, dollars real not null);
    create table replies (key text primary key, owner text not null, body blob not null);
    create table batches (id text primary key, holds blob not null)
    """
]
Kind = Literal["widen", "edit", "describe", "rewrite", "merge", "retire", "suggestion"]
Status = Literal["open", "waiting", "refused", "held", "shipped", "rolled back"]
TRIAL = 0  # the proposal number of a rollout that only sorts a case into failure or success


class Proposal(msgspec.Struct, kw_only=True):
    id: int = 0
    round: int = 0
    kind: Kind
    target: str  # a skill's name, or the label of an uncovered subtask
    changes: dict[str, str | None]  # each skill's new text; None retires it
    seen: dict[str, str | None]  # the texts that it was made from
    cause: str
    read: list[str] = []  # the episodes that the proposer saw
    failures: list[str] = []
    successes: list[str] = []
    context: str = ""  # the bank and the models that the cases were chosen for
    status: Status = "open"
    reason: str = ""
    created: float = msgspec.field(default_factory=time.time)
    decided: float = 0
    rollouts: int = 0
    tokens: int = 0
    dollars: float = 0

    @property
    def skills(self) -> dict[str, Skill | None]:
        return {name: parse(text) if text else None for name, text in self.changes.items()}

    def applied_to(self, bank: Bank) -> Bank:
        return bank.changed(filter(None, self.skills.values()), self.changes)

    def diff(self) -> str:
        return "\n".join(difference(name, self.seen.get(name), text) for name, text in self.changes.items())

    def evidence(self) -> dict[str, Any]:
        counts = {"read": len(self.read), "failures": len(self.failures), "successes": len(self.successes)}
        spent = {"rollouts": self.rollouts, "tokens": self.tokens, "dollars": round(self.dollars, 4)}
        return {"proposal": self.id, "verdict": self.reason} | counts | spent


class Round(msgspec.Struct):
    number: int
    started: float
    ended: float | None
    summary: dict[str, Any]  # episodes, passed, skills, shipped, refused, tokens, dollars


class Overruled(Exception):
    pass


class Records:
    def __init__(self, home: Path) -> None:
        self.db = connect(home / "evolution.db", MIGRATIONS)

    def next_proposal_id(self) -> int:
        return int(self.db.execute("select coalesce(max(id), 0) + 1 from proposals").fetchone()[0])

    def save(self, proposal: Proposal) -> None:
        proposal.id = proposal.id or self.next_proposal_id()
        row = [proposal.id, proposal.target, proposal.status, msgspec.json.encode(proposal).decode()]
        self.db.execute("insert or replace into proposals values (?, ?, ?, ?)", row)

    def advance(self, proposal: Proposal) -> None:
        """Saves the sidecar's progress, unless a person has decided the proposal meanwhile."""
        with transaction(self.db):
            if not self.proposals("id = ? and status in ('open', 'waiting')", proposal.id):
                raise Overruled
            self.save(proposal)

    def proposals(self, where: str = "true", *values: object) -> list[Proposal]:
        rows = self.db.execute(f"select body from proposals where ({where}) and status != 'erased' order by id", values)
        return [msgspec.json.decode(body, type=Proposal) for (body,) in rows]

    def proposal(self, number: int) -> Proposal:
        for proposal in self.proposals("id = ?", number):
            return proposal
        raise DesignError(f"no proposal {number}")

    def pairs(self, proposal: int) -> list[tuple[str, bool, bytes | None, bool, bytes | None]]:
        """Each case that both arms ran: its id, then the result and picture before, and after."""
        query = (
            "select item, old.passed, old.picture, new.passed, new.picture from rollouts old "
            "join rollouts new using (proposal, context, item, attempt) where proposal = ? and attempt = 0 "
            "and old.arm = 'incumbent' and new.arm = 'candidate' and old.passed is not null and new.passed is not null "
            "order by old.rowid"
        )
        return [
            (item, bool(was), old, bool(now), new) for item, was, old, now, new in self.db.execute(query, [proposal])
        ]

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

    def spent(self, owner: str = "") -> tuple[int, float]:
        """Tokens and dollars of every owner whose name starts so."""
        query = (
            "select coalesce(sum(tokens), 0), total(dollars) from spending where owner >= ?1 and owner < ?1 || x'ff'"
        )
        tokens, dollars = self.db.execute(query, [owner]).fetchone()
        return tokens, dollars
