"""Spending caps that cannot be overshot: a request's worst case is booked before it is sent."""

import hashlib
import json
import re
import secrets
from typing import Any, NamedTuple

from evolution.config import Config
from evolution.faults import OverBudget
from evolution.records.ledger import Cost, Ledger


class Price(NamedTuple):
    """Dollars for a million tokens."""

    input: float
    output: float
    cache_read: float = 0.1  # as a share of the input price


PRICES = {
    "claude-haiku-5-5": Price(0.5, 2.5),  # for prompts past 100,000 tokens; shorter ones cost a fifth of it
    "claude-haiku-4-5": Price(1, 5),
    "claude-sonnet-5-6": Price(2, 10, 0.05),
    "claude-sonnet-5-5": Price(2, 10, 0.05),
    "claude-sonnet-5": Price(2, 10),
    "claude-sonnet-4-6": Price(3, 15),
    "claude-sonnet-4-5": Price(3, 15),
    "claude-opus-5-6": Price(4, 20, 0.05),
    "claude-opus-5-5": Price(4, 20, 0.05),
    **dict.fromkeys(("claude-opus-5", *(f"claude-opus-4-{minor}" for minor in "5678")), Price(5, 25)),
}
UNKNOWN_PRICE = Price(10, 50)
CACHE_WRITE, BATCH = 1.25, 0.5
PICTURE_TOKENS, HIDDEN_TOKENS = 4_800, 1_500  # the most that a picture, and the API's own framing, can add
USAGE = "input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"


def key_of(request: object, owner: str) -> str:
    """Names a paid reply, so that the same owner never buys it twice."""
    return hashlib.sha256(json.dumps([owner, request]).encode()).hexdigest()


def tokens_in(usage: dict[str, Any]) -> int:
    return sum(int(usage.get(key) or 0) for key in USAGE)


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
    def __init__(self, ledger: Ledger, config: Config, is_local: bool) -> None:
        self.ledger, self.config, self.is_local = ledger, config, is_local
        self.new_run()

    def new_run(self) -> None:
        self.run = secrets.token_hex(4)

    def price(self, model: str) -> Price:
        if model in self.config.prices:
            return Price(*self.config.prices[model])
        return PRICES.get(re.sub(r"-\d{8}$", "", model)) or (Price(0, 0) if self.is_local else UNKNOWN_PRICE)

    def worst_case(self, request: dict[str, Any], rate: float = 1) -> Cost:
        usage = {
            "cache_creation_input_tokens": most_input(request) + HIDDEN_TOKENS,
            "output_tokens": request["max_tokens"],
        }
        return self.cost(request["model"], usage, rate)

    def cost(self, model: str, usage: dict[str, Any], rate: float = 1) -> Cost:
        fresh, written, read, output = (int(usage.get(key) or 0) for key in USAGE)
        price = self.price(model)
        dollars = (fresh + written * CACHE_WRITE + read * price.cache_read) * price.input + output * price.output
        return Cost(tokens_in(usage), dollars * rate / 1e6)

    def book(self, owner: str, cost: Cost) -> int:
        """Counts `cost` as spent until it is settled, so a crash can only overstate the spending."""

        def allow(*totals: Cost) -> None:
            for span, total in zip(("run", "day"), totals, strict=True):
                for unit, spent, more in zip(Cost._fields, total, cost, strict=True):
                    if more and spent + more > (cap := getattr(self.config, f"{span}_{unit}")):
                        raise OverBudget(
                            f"the next request could pass the cap of {cap:,.10g} {unit} a {span}. Paid work is kept: "
                            f"run again{' tomorrow' * (span == 'day')}, or raise --{span}-{unit}"
                        )

        return self.ledger.book(self.run, owner, cost, allow)
