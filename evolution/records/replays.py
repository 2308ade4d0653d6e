"""The gate's evidence: rollouts, whole designs, duels, and the briefs that were written for them."""

import sqlite3
from typing import Literal, NamedTuple

import msgspec

from evolution.grading.grades import Rollout
from evolution.rollouts.cases import Case

Arm = Literal["incumbent", "candidate"]
TRIAL = 0  # the proposal number of a rollout that only sorts a case into failure or success
PICKS = -1  # and of a duel between designs that the user chose between


class Attempt(NamedTuple):
    proposal: int
    context: str
    arm: Arm
    item: str
    number: int


class JudgedDuel(msgspec.Struct):
    item: str
    margin: float  # for the candidate
    incumbent_sound: bool
    candidate_sound: bool
    reasons: list[str]  # from each order of judging, or why none was needed
    incumbent: str  # the contexts of the two stored designs
    candidate: str
    tokens: tuple[int, int]  # for each of them

    @property
    def result(self) -> Literal["won", "lost", "split"]:
        """A win needs both orders."""
        return "won" if self.margin == 1 else "lost" if self.margin == -1 else "split"


class Pair(NamedTuple):
    """A case's first rollout on each arm."""

    item: str
    passed_before: bool
    picture_before: bytes | None
    passed_after: bool
    picture_after: bytes | None


def candidates_of(proposal: int) -> str:
    """How the context of each design that was made with a proposal's change starts."""
    return f"proposal {proposal}/"


class Replays:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def result(self, attempt: Attempt) -> tuple[bool | None] | None:
        """None if it has not run. The result of one that has is None if it was void."""
        query = "select passed from rollouts where (proposal, context, arm, item, attempt) = (?, ?, ?, ?, ?)"
        row = self.db.execute(query, attempt).fetchone()
        return (None if row[0] is None else bool(row[0]),) if row else None

    def add_result(self, attempt: Attempt, rollout: Rollout) -> None:
        picture = rollout.picture if attempt.proposal != TRIAL and not attempt.number else None
        row = [*attempt, rollout.passed, picture, rollout.tokens]
        self.db.execute("insert or replace into rollouts values (?, ?, ?, ?, ?, ?, ?, ?)", row)

    def drop_voids(self, proposal: int) -> None:
        self.db.execute("delete from rollouts where proposal in (?, ?) and passed is null", [proposal, TRIAL])

    def record(self, item: str, context: str, before: int) -> tuple[int, int]:
        """The incumbent's passes and runs, for the proposals before that one."""
        query = (
            "select total(passed), count(passed) from rollouts "
            "where item = ? and context = ? and arm = 'incumbent' and proposal < ?"
        )
        passes, runs = self.db.execute(query, [item, context, before]).fetchone()
        return int(passes), runs

    def passed_on_trial(self) -> set[str]:
        return {i for (i,) in self.db.execute("select item from rollouts where proposal = ? and passed", [TRIAL])}

    def pairs(self, proposal: int, item: str | None = None) -> list[Pair]:
        query = (
            "select item, old.passed, old.picture, new.passed, new.picture from rollouts old "
            "join rollouts new using (proposal, context, item, attempt) where proposal = ? and attempt = 0 "
            "and old.arm = 'incumbent' and new.arm = 'candidate' and old.passed is not null and new.passed is not null "
            "and item = coalesce(?, item) order by old.rowid"
        )
        rows = self.db.execute(query, [proposal, item])
        return [Pair(case, bool(was), old, bool(now), new) for case, was, old, now, new in rows]

    def first_tries(self, proposal: int) -> tuple[int, int]:
        """How many cases the candidate was tried on, and how many it passed at once."""
        query = (
            "select count(distinct item), count(distinct iif(passed, item, null)) from rollouts "
            "where proposal = ? and arm = 'candidate' and attempt = 0 and passed is not null"
        )
        tried, passed = self.db.execute(query, [proposal]).fetchone()
        return tried, passed

    def paired_tokens(self, proposal: int) -> list[tuple[float, float]]:
        """The tokens for a design without and with the change, on each case that both arms did."""
        query = (
            "select avg(iif(arm = 'incumbent', tokens, null)) old, avg(iif(arm = 'candidate', tokens, null)) new "
            "from rollouts where proposal = ? and tokens group by item having old and new"
        )
        return [*(duel.tokens for duel in self.duels(proposal)), *self.db.execute(query, [proposal])]

    def count(self, proposal: int) -> int:
        """The rollouts that a proposal has paid for."""
        query = "select (select count(*) from rollouts where proposal = ?1) + count(*) from results where payer = ?1"
        return int(self.db.execute(query, [proposal]).fetchone()[0])

    def design(self, context: str, item: str) -> Rollout | None:
        row = self.db.execute("select body from results where context = ? and item = ?", [context, item]).fetchone()
        return msgspec.msgpack.decode(row[0], type=Rollout) if row else None

    def add_design(self, context: str, item: str, rollout: Rollout, payer: int | None) -> None:
        row = [context, item, msgspec.msgpack.encode(rollout), payer]
        self.db.execute("insert or replace into results values (?, ?, ?, ?)", row)

    def duels(self, proposal: int, context: str | None = None) -> list[JudgedDuel]:
        query = "select body from duels where proposal = ? and context = coalesce(?, context) order by rowid"
        return [msgspec.json.decode(body, type=JudgedDuel) for (body,) in self.db.execute(query, [proposal, context])]

    def add_duel(self, proposal: int, context: str, duel: JudgedDuel) -> None:
        row = [proposal, context, duel.item, msgspec.json.encode(duel).decode()]
        self.db.execute("insert or replace into duels values (?, ?, ?, ?)", row)

    def drop_duels(self, proposal: int, but: str) -> None:
        """Those against a bank or a solver that has since changed."""
        self.db.execute("delete from duels where proposal = ? and context != ?", [proposal, but])

    def judged_picks(self) -> dict[str, float]:
        """For each pair, the margin of its first side."""
        rows = self.db.execute("select context, body from duels where proposal = ?", [PICKS])
        return {pair: float(margin) for pair, margin in rows}

    def add_judged_pick(self, pair: str, episodes: list[str], margin: float) -> None:
        """Under each episode that the judge was shown, so that forgetting any of them erases it."""
        rows = [(PICKS, pair, episode, str(margin)) for episode in episodes]
        self.db.executemany("insert or replace into duels values (?, ?, ?, ?)", rows)

    def generated(self, item: str | None = None, proposal: int | None = None) -> list[Case]:
        query = (
            "select body from generated where id = coalesce(?, id) and proposal = coalesce(?, proposal) order by rowid"
        )
        return [msgspec.json.decode(body, type=Case) for (body,) in self.db.execute(query, [item, proposal])]

    def add_generated(self, proposal: int, cases: list[Case]) -> None:
        rows = [(case.id, proposal, msgspec.json.encode(case)) for case in cases]
        self.db.executemany("insert or replace into generated values (?, ?, ?)", rows)

    def erase_proposal(self, proposal: int) -> None:
        for case in self.generated(proposal=proposal):
            self.erase_case(case.id)
        for table in ("rollouts", "generated", "duels"):
            self.db.execute(f"delete from {table} where proposal = ?", [proposal])
        self.db.execute("delete from results where instr(context, ?) = 1", [candidates_of(proposal)])

    def erase_case(self, item: str) -> None:
        pairs = "select context from duels where proposal = ?1 and item = ?2"
        self.db.execute(f"delete from duels where proposal = ?1 and context in ({pairs})", [PICKS, item])
        for table in ("rollouts", "results", "duels"):
            self.db.execute(f"delete from {table} where item = ?", [item])
