"""Rollouts on a Dask cluster. What they spend comes back here, so the key, the caps and the records stay home."""

import asyncio
import atexit
import contextlib
import secrets
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import cache
from typing import Any

import msgspec
from distributed import Client, KilledWorker, Queue, get_client

from design_tools.errors import DesignError
from evolution import faults
from evolution.grading.grades import Rollout
from evolution.models.agent import AgentModel
from evolution.models.api import MessagesModel
from evolution.rollouts.rollout import Job, roll_out
from server.workers import Workers

ANSWER_SECONDS = 3_600


@cache
def engine() -> tuple[asyncio.AbstractEventLoop, Workers]:
    """A cluster worker's own engine, on one event loop that all its threads share."""
    loop, workers = asyncio.new_event_loop(), Workers()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    atexit.register(workers.__exit__)
    return loop, workers


class Home:
    """From a cluster worker, the sidecar's gateway or its book of jobs: each method is called there."""

    def __init__(self, requests: Queue, answers: Queue) -> None:
        self.requests, self.answers = requests, answers

    def exchange(self, method: str, arguments: tuple[Any, ...]) -> Any:
        self.requests.put(msgspec.json.encode([self.answers.name, method, arguments]))
        fault, reply = msgspec.json.decode(self.answers.get(timeout=ANSWER_SECONDS))
        if fault:
            raise getattr(faults, fault)(reply)
        return reply

    def __getattr__(self, method: str) -> Any:
        return lambda *arguments: asyncio.to_thread(self.exchange, method, arguments)


def run_remotely(packed: bytes, channel: str) -> bytes:
    job, client = msgspec.msgpack.decode(packed, type=Job), get_client()
    home, (loop, workers) = Home(Queue(channel, client), Queue(f"{channel}-{secrets.token_hex(6)}", client)), engine()
    try:
        model = AgentModel(home, job.config) if job.config.agent else MessagesModel(home.send, job.config)
        return msgspec.msgpack.encode(asyncio.run_coroutine_threadsafe(roll_out(job, model, workers), loop).result())
    finally:
        home.answers.close()


@contextlib.asynccontextmanager
async def on_cluster(
    scheduler: str, *offered: Callable[..., Awaitable[object]]
) -> AsyncIterator[Callable[[Job], Awaitable[Rollout]]]:
    """`offered` are the methods that a cluster worker may call here."""
    try:
        client = await Client(scheduler, asynchronous=True, set_as_default=False, timeout=15)
    except OSError as error:
        raise DesignError(f"cannot reach the Dask scheduler at {scheduler}") from error
    channel, answering = f"designer-rsi-{secrets.token_hex(6)}", set[asyncio.Task[None]]()
    requests, methods = await Queue(channel, client), {method.__name__: method for method in offered}

    async def answer(name: str, method: str, arguments: list[Any]) -> None:
        result: tuple[str | None, object]
        try:
            result = None, await methods[method](*arguments)
        except (faults.Void, faults.Halt) as fault:
            result = type(fault).__name__, str(fault)
        answers = await Queue(name, client)
        await answers.put(msgspec.json.encode(result))
        answers.close()

    async def relay() -> None:
        while True:
            answering.add(task := asyncio.create_task(answer(*msgspec.json.decode(await requests.get()))))
            task.add_done_callback(answering.discard)

    async def run(job: Job) -> Rollout:
        try:
            packed = await client.submit(run_remotely, msgspec.msgpack.encode(job), channel, pure=False)
        except KilledWorker:
            return Rollout(None, fault="its cluster workers kept dying")
        return msgspec.msgpack.decode(packed, type=Rollout)

    relaying = asyncio.create_task(relay())
    try:
        yield run
    finally:
        for task in (relaying, *answering):
            task.cancel()
        await client.close()
