"""A proposed change to the bank, with what prompted it and what became of it."""

import time
from typing import Any, Literal

import msgspec

from skill_store.bank import Bank
from skill_store.skill import Skill, difference, parse

Kind = Literal["widen", "edit", "describe", "rewrite", "merge", "retire", "suggestion"]
Aim = Literal["repair", "craft"]  # to mend failures, or to make sound designs better
Status = Literal["open", "waiting", "refused", "held", "shipped", "rolled back"]
IN_THE_GATE: tuple[Status, ...] = ("open", "waiting")
UNDECIDED: tuple[Status, ...] = (*IN_THE_GATE, "held")
TURNED_DOWN: tuple[Status, ...] = ("refused", "rolled back")


class Tally(msgspec.Struct, frozen=True):
    """Of duels, for the change."""

    won: int = 0
    lost: int = 0
    split: int = 0
    unsound: int = 0  # designs, on either side

    @property
    def duels(self) -> int:
        return self.won + self.lost + self.split


class Proposal(msgspec.Struct, kw_only=True):
    id: int = 0
    round: int = 0
    kind: Kind
    aim: Aim = "repair"
    target: str  # a skill's name, or the label of an uncovered subtask
    changes: dict[str, str | None]  # each skill's new text; None retires it
    seen: dict[str, str | None]  # the texts that it was made from
    cause: str
    noticed: dict[str, int] = {}  # each kind of weakness that prompted it, and in how many designs
    read: list[str] = []  # the episodes and cases behind all that the proposer saw; none of them can test a change
    failures: list[str] = []
    successes: list[str] = []
    cases: list[str] = []  # for duels
    context: str = ""  # the bank and the models that the cases were chosen for
    status: Status = "open"
    reason: str = ""
    created: float = msgspec.field(default_factory=time.time)
    decided: float = 0
    tally: Tally = Tally()
    effort: float | None = None  # tokens for a design with the change, against those without it
    rollouts: int = 0
    tokens: int = 0
    dollars: float = 0

    @property
    def skills(self) -> dict[str, Skill | None]:
        return {name: parse(text) if text else None for name, text in self.changes.items()}

    @property
    def outcome(self) -> str:
        """How it ended, in plain words."""
        score = f"won {self.tally.won} of {self.tally.duels} and lost {self.tally.lost}" if self.tally.duels else ""
        effort = f"a design takes {self.effort:.1f} times the tokens" if self.effort else ""
        return "; ".join(filter(None, (self.reason, score, effort)))

    def decide(self, status: Status, reason: str) -> None:
        self.status, self.reason, self.decided = status, reason, time.time()

    def applied_to(self, bank: Bank) -> Bank:
        return bank.changed(filter(None, self.skills.values()), self.changes)

    def diff(self) -> str:
        return "\n".join(difference(name, self.seen.get(name), text) for name, text in self.changes.items())

    def evidence(self) -> dict[str, Any]:
        tried = {"failures": len(self.failures), "successes": len(self.successes), "duels": self.tally.duels}
        spent = {"rollouts": self.rollouts, "tokens": self.tokens, "dollars": round(self.dollars, 4)}
        return {"proposal": self.id, "verdict": self.outcome, "read": len(self.read)} | tried | spent
