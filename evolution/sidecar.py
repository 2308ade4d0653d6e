"""The parts that every sidecar command works with."""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import TypeVar

from design_tools.errors import DesignError
from design_tools.storage.store import Store
from evolution.cases import Case
from evolution.config import Config, Endpoint
from evolution.gateway import Gateway
from evolution.model import Model
from evolution.records import Records
from evolution.rollout import Job, Rollout, roll_out
from server.journal import Journal
from server.workers import Workers
from skill_store.bank import Bank
from skill_store.store import SEEDS, SkillStore

Item = TypeVar("Item")
Result = TypeVar("Result")


class Sidecar:
    def __init__(self, home: Path, config: Config, endpoint: Endpoint, workers: Workers, seeds: Path | None) -> None:
        self.home, self.config, self.endpoint, self.workers = home, config, endpoint, workers
        self.journal, self.documents = Journal(home), Store(home)
        self.skills, self.records = SkillStore(home, seeds), Records(home)
        self.known = Bank(())
        self.gateway = Gateway(self.records, config, endpoint)
        self.model = Model(self.gateway.send, config)
        self.run_job: Callable[[Job], Awaitable[Rollout]] = lambda job: roll_out(job, self.model, workers)

    def bank(self) -> Bank:
        """The bank in service. It is the same object until a skill changes, so its search index is kept."""
        current = self.skills.bank()
        self.known = self.known if current.digest == self.known.digest else current
        return self.known

    async def rollout(self, case: Case, bank: Bank, owner: str) -> Rollout:
        return await self.run_job(Job(owner, case, tuple(skill.text for skill in bank.skills.values()), self.config))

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
    home: Path, config: Config, endpoint: Endpoint, seeds: Path | None = SEEDS
) -> AsyncIterator[Sidecar]:
    async with AsyncExitStack() as stack:
        workers = stack.enter_context(Workers(most=min(config.parallel, os.cpu_count() or 1)))
        sidecar = Sidecar(home, config, endpoint, workers, seeds)
        await stack.enter_async_context(sidecar.gateway.client)
        if config.scheduler:
            try:
                from evolution.cluster import on_cluster
            except ImportError:
                raise DesignError('--scheduler needs the cluster extra: pip install ".[cluster]"') from None
            sidecar.run_job = await stack.enter_async_context(on_cluster(config.scheduler, sidecar.gateway.send))
        yield sidecar
