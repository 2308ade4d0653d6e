"""What has been spent, and the replies that are paid for but not yet used."""

import json
import sqlite3
from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from design_tools.storage.database import transaction

LEARNING = ("grade/", "proposal/", "trial/")  # the owners whose spending is a round's
SUMS = "coalesce(sum(tokens), 0), total(dollars), coalesce(sum(jobs), 0)"


class Cost(NamedTuple):
    tokens: int = 0
    dollars: float = 0
    jobs: int = 0  # runs of an agent


def today() -> str:
    return date.today().isoformat()


class Ledger:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def total(self, period: str) -> Cost:
        """Of a run or a day."""
        row = self.db.execute("select tokens, max(dollars, 0), jobs from totals where period = ?", [period]).fetchone()
        return Cost(*row or ())

    def spent(self, owner: str = "") -> Cost:
        """By every owner whose name starts so."""
        query = f"select {SUMS} from spending where owner >= ?1 and owner < ?1 || x'ff'"
        return Cost(*self.db.execute(query, [owner]).fetchone())

    def by_round(self) -> dict[int | None, Cost]:
        return {n: Cost(*sums) for n, *sums in self.db.execute(f"select round, {SUMS} from spending group by round")}

    def book(self, run: str, owner: str, cost: Cost, allow: Callable[[Cost, Cost], None]) -> int:
        """`allow` is given the run's and the day's totals, and may raise. No other process can book in between."""
        with transaction(self.db):
            allow(self.total(run), self.total(day := today()))
            self.add(run, day, cost)
            query = (
                "insert into spending (run, day, owner, tokens, dollars, jobs, round) "
                "values (?, ?, ?, ?, ?, ?, (select number from rounds where ended is null and ?))"
            )
            return self.db.execute(query, [run, day, owner, *cost, owner.startswith(LEARNING)]).lastrowid or 0

    def settle(self, booking: int, cost: Cost, reply: tuple[str, bytes] | None = None) -> None:
        """Replaces what was booked with what was used, and keeps the reply in the same step."""
        with transaction(self.db):
            query = "select run, day, owner, tokens, dollars, jobs from spending where id = ?"
            run, day, owner, tokens, dollars, jobs = self.db.execute(query, [booking]).fetchone()
            self.add(run, day, Cost(cost.tokens - tokens, cost.dollars - dollars, cost.jobs - jobs))
            self.db.execute("update spending set tokens = ?, dollars = ?, jobs = ? where id = ?", [*cost, booking])
            if reply:
                self.db.execute("insert or replace into replies values (?, ?, ?)", [reply[0], owner, reply[1]])

    def add(self, run: str, day: str, cost: Cost) -> None:
        self.db.executemany(
            "insert into totals values (?1, ?2, ?3, ?4) on conflict (period) "
            "do update set tokens = tokens + ?2, dollars = dollars + ?3, jobs = jobs + ?4",
            [(run, *cost), (day, *cost)],
        )

    def reply(self, key: str) -> bytes | None:
        row = self.db.execute("select body from replies where key = ?", [key]).fetchone()
        return row[0] if row else None

    def release(self, owner: str) -> None:
        """Drops the replies of work whose result is now stored."""
        self.db.execute("delete from replies where owner = ?", [owner])

    def batches(self) -> dict[str, dict[str, tuple[int, str]]]:
        """The Message Batches under way, with each request's booking and model."""
        return {batch: json.loads(holds) for batch, holds in self.db.execute("select * from batches")}

    def begin_batch(self, batch: str, holds: dict[str, tuple[int, str]]) -> None:
        self.db.execute("insert into batches values (?, ?)", [batch, json.dumps(holds)])

    def end_batch(self, batch: str) -> None:
        self.db.execute("delete from batches where id = ?", [batch])
