"""Spending caps that cannot be overshot: a request's worst case is booked before it is sent."""

import json
import secrets
from datetime import date
from typing import Any, NamedTuple

from design_tools.storage.database import transaction
from evolution.config import Config, Endpoint
from evolution.faults import OverBudget
from evolution.records import Records

# Dollars for a million tokens in and out: the highest list price of each family's current models.
PRICES = {
    "claude-haiku": (1.0, 5.0),
    "claude-sonnet-5": (2.0, 10.0),
    "claude-sonnet": (3.0, 15.0),
    "claude-opus": (5.0, 25.0),
}
UNKNOWN_PRICE = (10.0, 50.0)
CACHE_WRITE, CACHE_READ, BATCH = 1.25, 0.1, 0.5
PICTURE_TOKENS, HIDDEN_TOKENS = 4_800, 1_500  # the most that a picture, and the API's own framing, can add


class Cost(NamedTuple):
    tokens: int
    dollars: float


def most_input(value: Any) -> int:
    """No tokenizer makes more tokens than there are bytes."""
    if isinstance(value, dict):
        return (
            PICTURE_TOKENS
            if value.get("type") == "image"
            else sum(len(k) + 4 + most_input(v) for k, v in value.items())
        )
    return sum(map(most_input, value)) + 2 if isinstance(value, list) else len(json.dumps(value))


class Budget:
    def __init__(self, records: Records, config: Config, endpoint: Endpoint) -> None:
        self.db, self.config, self.endpoint = records.db, config, endpoint
        self.new_run()

    def new_run(self) -> None:
        self.run = secrets.token_hex(4)

    def price(self, model: str) -> tuple[float, float]:
        listed = next((price for family, price in PRICES.items() if model.startswith(family)), None)
        return self.config.prices.get(model) or listed or ((0, 0) if self.endpoint.is_local else UNKNOWN_PRICE)

    def worst_case(self, request: dict[str, Any], rate: float = 1) -> Cost:
        usage = {
            "cache_creation_input_tokens": most_input(request) + HIDDEN_TOKENS,
            "output_tokens": request["max_tokens"],
        }
        return self.cost(request["model"], usage, rate)

    def cost(self, model: str, usage: dict[str, Any], rate: float = 1) -> Cost:
        keys = "input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"
        fresh, written, read, output = (int(usage.get(key) or 0) for key in keys)
        price_in, price_out = self.price(model)
        dollars = (fresh + written * CACHE_WRITE + read * CACHE_READ) * price_in + output * price_out
        return Cost(fresh + written + read + output, dollars * rate / 1e6)

    def total(self, period: str) -> Cost:
        return Cost(
            *self.db.execute("select tokens, dollars from totals where period = ?", [period]).fetchone() or (0, 0)
        )

    def book(self, owner: str, cost: Cost) -> int:
        """Counts `cost` as spent until `settle` says otherwise, so a crash can only overstate the spending."""
        config, day = self.config, date.today().isoformat()
        with transaction(self.db):
            for span, period in (("run", self.run), ("day", day)):
                for unit, spent, more in zip(Cost._fields, self.total(period), cost, strict=True):
                    if spent + more > (cap := getattr(config, f"{span}_{unit}")):
                        raise OverBudget(
                            f"the next request could pass the cap of {cap:,.10g} {unit} a {span}. Paid work is kept: "
                            f"run again{' tomorrow' * (span == 'day')}, or raise --{span}-{unit}"
                        )
            self.add(self.run, day, cost)
            row = [self.run, day, owner, *cost]
            return self.db.execute("insert into spending values (null, ?, ?, ?, ?, ?)", row).lastrowid or 0

    def settle(self, booking: int, cost: Cost, reply: tuple[str, bytes] | None = None) -> None:
        """Replaces the worst case with what was used, and keeps the reply in the same step."""
        with transaction(self.db):
            query = "select run, day, owner, tokens, dollars from spending where id = ?"
            run, day, owner, tokens, dollars = self.db.execute(query, [booking]).fetchone()
            self.add(run, day, Cost(cost.tokens - tokens, cost.dollars - dollars))
            self.db.execute("update spending set tokens = ?, dollars = ? where id = ?", [*cost, booking])
            if reply:
                self.db.execute("insert or replace into replies values (?, ?, ?)", [reply[0], owner, reply[1]])

    def add(self, run: str, day: str, cost: Cost) -> None:
        self.db.executemany(
            "insert into totals values (?1, ?2, ?3) on conflict (period) do update set tokens = tokens + ?2, dollars "
            "= dollars + ?3",
            [(run, *cost), (day, *cost)],
        )
