"""The parts that every sidecar command works with."""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from design_tools.errors import DesignError
from design_tools.storage.store import Store
from evolution.config import Config, Endpoint
from evolution.gate.casebook import Casebook
from evolution.grading.grades import Rollout
from evolution.models.agent import AgentModel, JobBook
from evolution.models.api import MessagesModel
from evolution.models.budget import Budget
from evolution.models.model import Model, Question
from evolution.records import Records
from evolution.rollouts.cases import Case
from evolution.rollouts.rollout import Job, roll_out
from server.journal import Journal
from server.workers import Workers
from skill_store.bank import Bank
from skill_store.store import SEEDS, SkillStore

if TYPE_CHECKING:
    from evolution.models.gateway import Gateway

Item = TypeVar("Item")
Result = TypeVar("Result")


class Sidecar:
    """With no endpoint, the model is the agent that the config names."""

    def __init__(
        self, home: Path, config: Config, endpoint: Endpoint | None, workers: Workers, seeds: Path | None
    ) -> None:
        self.home, self.config, self.workers = home, config, workers
        self.journal, self.documents = Journal(home), Store(home)
        self.skills, self.records = SkillStore(home, seeds), Records(home)
        self.cases = Casebook(self.journal, self.records, self.documents)
        self.budget = Budget(self.records.ledger, config, bool(endpoint and endpoint.is_local))
        self.jobs, self.known, self.turn = JobBook(self.budget), Bank(()), asyncio.Semaphore(config.parallel)
        self.gateway: Gateway | None = None
        if endpoint:
            from evolution.models import gateway  # the API's SDK takes two seconds to load

            self.gateway = gateway.Gateway(self.budget, endpoint)
        self.model: Model = MessagesModel(self.gateway.send, config) if self.gateway else AgentModel(self.jobs, config)
        self.run_job: Callable[[Job], Awaitable[Rollout]] = lambda job: roll_out(job, self.model, workers)

    def bank(self) -> Bank:
        """The bank in service. It is the same object until a skill changes, so its search index is kept."""
        current = self.skills.bank()
        self.known = self.known if current.digest == self.known.digest else current
        return self.known

    def context(self, bank: Bank) -> str:
        """All that decides how a rollout turns out, apart from its case."""
        return f"{bank.digest} {self.config.judging}"

    async def rollout(self, case: Case, bank: Bank, owner: str) -> Rollout:
        async with self.turn:
            return await self.run_job(Job(owner, case, tuple(s.text for s in bank.skills.values()), self.config))

    async def stored_design(
        self, case: Case, bank: Bank, context: str, owner: str, payer: int | None = None
    ) -> Rollout:
        """The first rollout of a case that was not void, whatever its grade. `payer` is a proposal."""
        if not (rollout := self.records.replays.design(context, case.id)):
            rollout = await self.rollout(case, bank, owner)
            if rollout.grade:
                self.records.replays.add_design(context, case.id, rollout, payer)
            self.records.ledger.release(owner)
        return rollout

    async def prefetch(self, questions: list[tuple[Question[Any], str]]) -> None:
        """Has them answered at half price, if that is wanted and the model is behind the API."""
        if self.config.batch_grading and self.gateway and isinstance(self.model, MessagesModel):
            await self.gateway.prefetch([(self.model.request(question), owner) for question, owner in questions])

    async def each(self, items: Iterable[Item], work: Callable[[Item], Awaitable[Result]]) -> list[Result]:
        """A few at a time. After a fault no more are begun, but those under way finish, since they are paid for."""
        waiting, results, faults = enumerate(items), dict[int, Result](), list[Exception]()

        async def lane() -> None:
            while not faults and (entry := next(waiting, None)):
                try:
                    results[entry[0]] = await work(entry[1])
                except Exception as fault:
                    faults.append(fault)

        await asyncio.gather(*(lane() for _ in range(self.config.parallel)))
        if faults:
            raise faults[0]
        return [results[index] for index in sorted(results)]


@asynccontextmanager
async def open_sidecar(
    home: Path, config: Config, endpoint: Endpoint | None, seeds: Path | None = SEEDS
) -> AsyncIterator[Sidecar]:
    async with AsyncExitStack() as stack:
        workers = stack.enter_context(Workers(most=min(config.parallel, os.cpu_count() or 1)))
        sidecar = Sidecar(home, config, endpoint, workers, seeds)
        if sidecar.gateway:
            await stack.enter_async_context(sidecar.gateway.client)
        if config.scheduler:
            try:
                from evolution.rollouts.cluster import on_cluster
            except ImportError:
                raise DesignError('--scheduler needs the cluster extra: pip install ".[cluster]"') from None
            offered = (sidecar.gateway.send,) if sidecar.gateway else (sidecar.jobs.begin, sidecar.jobs.end)
            sidecar.run_job = await stack.enter_async_context(on_cluster(config.scheduler, *offered))
        yield sidecar
