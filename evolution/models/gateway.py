"""The only road to the model's API: every request is budgeted, retried, and paid for once."""

import asyncio
import contextlib
import json
import logging
import random
import re
from typing import Any

import anthropic
import msgspec

from evolution.config import Endpoint
from evolution.faults import Blind, Halt, OverBudget, Unreachable, UsedUp, Void
from evolution.models.budget import BATCH, Budget, key_of
from evolution.records.ledger import Cost

log = logging.getLogger(__name__)
Request = dict[str, Any]
ATTEMPTS, LONGEST_WAIT, BATCH_SIZE = 5, 60, 500
NOTHING = Cost()
SPEND_LIMIT = re.compile(r"enforced_spend_limit_reached|reached your [\w ]*usage limits?", re.IGNORECASE)


class Gateway:
    def __init__(self, budget: Budget, endpoint: Endpoint) -> None:
        self.budget, self.ledger, self.endpoint = budget, budget.ledger, endpoint
        url = endpoint.url or "https://api.anthropic.com"
        # The SDK's own retries would be requests that the budget never saw.
        self.client = anthropic.AsyncAnthropic(
            api_key=endpoint.key, base_url=url, max_retries=0, timeout=budget.config.timeout
        )
        self.in_flight, self.settled = 0, asyncio.Event()
        self.first_wait = 1.0

    def kept(self, key: str) -> dict[str, Any] | None:
        return json.loads(body) if (body := self.ledger.reply(key)) else None

    async def book(self, request: Request, owner: str) -> int:
        while True:
            try:
                return self.budget.book(owner, self.budget.worst_case(request))
            except OverBudget:
                if not self.in_flight:
                    raise
                self.settled.clear()
                await self.settled.wait()  # the others' worst cases may free enough

    async def send(self, request: Request, owner: str) -> dict[str, Any]:
        """The reply as plain data. The same request from the same owner is answered from the records."""
        if reply := self.kept(key := key_of(request, owner)):
            return reply
        for attempt in range(ATTEMPTS):
            booking, wait = await self.book(request, owner), self.first_wait * 2**attempt * random.uniform(0.5, 1)
            self.in_flight += 1
            try:
                raw = await self.client.messages.with_raw_response.create(**request)
                return self.keep(booking, key, request["model"], raw.http_response.content)
            except anthropic.APIStatusError as error:
                self.ledger.settle(booking, NOTHING)
                self.refuse_unless_passing(error)
                asked = error.response.headers.get("retry-after", "")
                problem, wait = f"HTTP {error.status_code}", float(asked) if asked.isdecimal() else wait
            except (anthropic.APIConnectionError, msgspec.DecodeError) as error:
                problem = str(error)  # the request may have been billed, so its worst case stays booked
                if type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout"):
                    self.ledger.settle(booking, NOTHING)
                    if attempt == ATTEMPTS - 1:
                        raise Unreachable(
                            f"cannot reach {self.endpoint.host}; check ANTHROPIC_BASE_URL and the network"
                        ) from error
            finally:
                self.in_flight -= 1
                self.settled.set()
            log.info("%s from the model (attempt %d of %d)", problem, attempt + 1, ATTEMPTS)
            await asyncio.sleep(min(wait, LONGEST_WAIT) * (attempt < ATTEMPTS - 1))
        raise Void(problem)

    def keep(self, booking: int, key: str, model: str, body: bytes, rate: float = 1) -> dict[str, Any]:
        usage = msgspec.json.decode(body, type=WellFormed).usage
        self.ledger.settle(booking, self.budget.cost(model, usage, rate), (key, body))
        reply: dict[str, Any] = json.loads(body)
        return reply

    def refuse_unless_passing(self, error: anthropic.APIStatusError) -> None:
        status, said = error.status_code, error.message[:300]
        if status in (400, 429) and SPEND_LIMIT.search(str(error.body)):
            detail = error.body.get("error") if isinstance(error.body, dict) else None
            message = detail.get("message", said) if isinstance(detail, dict) else said
            raise UsedUp(f"{self.endpoint.host} said: {message} Paid work is kept; run again to go on") from error
        if status in (401, 403):
            raise Halt(f"{self.endpoint.host} refused the key (HTTP {status}); check ANTHROPIC_API_KEY") from error
        if status in (402, 404) or "credit balance" in said:
            raise Halt(
                f"{self.endpoint.host} said: {said}. Check the account, the model's name and the endpoint"
            ) from error
        if "image" in said.lower() and "support" in said.lower():
            raise Blind(said) from error
        if status < 500 and status not in (408, 409, 429):
            raise Void(said) from error

    async def prefetch(self, requests: list[tuple[Request, str]]) -> None:
        """Answers requests at half price through Message Batches, for `send` to find. Any left over go singly."""
        try:
            await self.collect_batches()
            waiting = [
                (key, request, owner) for request, owner in requests if not self.kept(key := key_of(request, owner))
            ]
            while waiting and (sent := await self.submit(waiting[:BATCH_SIZE])):
                await self.collect_batches()
                waiting = waiting[sent:]
        except anthropic.APIError as error:
            log.info("Message Batches failed (%s), so grading goes on one request at a time", error.message[:100])

    async def submit(self, waiting: list[tuple[str, Request, str]]) -> int:
        holds: dict[str, tuple[int, str]] = {}
        with contextlib.suppress(OverBudget):
            for key, request, owner in waiting:
                holds[key] = self.budget.book(owner, self.budget.worst_case(request, BATCH)), request["model"]
        entries: list[Any] = [{"custom_id": key, "params": request} for key, request, _ in waiting if key in holds]
        if entries:
            try:
                batch = await self.client.messages.batches.create(requests=entries)
            except anthropic.APIStatusError:
                for booking, _ in holds.values():
                    self.ledger.settle(booking, NOTHING)
                raise
            self.ledger.begin_batch(batch.id, holds)
        return len(entries)

    async def collect_batches(self) -> None:
        for batch, holds in self.ledger.batches().items():
            wait = self.first_wait
            while (await self.client.messages.batches.retrieve(batch)).processing_status != "ended":
                log.info("waiting for a batch of %d grades", len(holds))
                await asyncio.sleep(wait := min(LONGEST_WAIT, wait * 2))
            async for entry in await self.client.messages.batches.results(batch):
                booking, model = holds[entry.custom_id]
                if entry.result.type == "succeeded":
                    self.keep(booking, entry.custom_id, model, entry.result.message.to_json().encode(), BATCH)
                else:
                    self.ledger.settle(booking, NOTHING)
            self.ledger.end_batch(batch)


class WellFormed(msgspec.Struct):
    content: list[dict[str, Any]]
    usage: dict[str, Any]
