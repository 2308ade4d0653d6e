"""Rollouts on a Dask cluster. Their model requests come back here, so the key, the caps and the records stay home."""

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
from evolution.model import Model, Send
from evolution.rollout import Job, Rollout, roll_out
from server.workers import Workers

ANSWER_SECONDS = 3_600


@cache
def engine() -> tuple[asyncio.AbstractEventLoop, Workers]:
    """A cluster worker's own engine, on one event loop that all its threads share."""
    loop, workers = asyncio.new_event_loop(), Workers()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    atexit.register(workers.__exit__)
    return loop, workers


def run_remotely(packed: bytes, channel: str) -> bytes:
    job, client = msgspec.msgpack.decode(packed, type=Job), get_client()
    requests, answers = Queue(channel, client), Queue(f"{channel}-{secrets.token_hex(6)}", client)

    def exchange(request: dict[str, Any], owner: str) -> dict[str, Any]:
        requests.put(msgspec.json.encode([answers.name, request, owner]))
        fault, reply = msgspec.json.decode(answers.get(timeout=ANSWER_SECONDS))
        if fault:
            raise getattr(faults, fault)(reply)
        return dict(reply)

    loop, workers = engine()
    model = Model(lambda request, owner: asyncio.to_thread(exchange, request, owner), job.config)
    try:
        return msgspec.msgpack.encode(asyncio.run_coroutine_threadsafe(roll_out(job, model, workers), loop).result())
    finally:
        answers.close()


@contextlib.asynccontextmanager
async def on_cluster(scheduler: str, send: Send) -> AsyncIterator[Callable[[Job], Awaitable[Rollout]]]:
    try:
        client = await Client(scheduler, asynchronous=True, set_as_default=False, timeout=15)
    except OSError as error:
        raise DesignError(f"cannot reach the Dask scheduler at {scheduler}") from error
    channel, answering = f"designer-rsi-{secrets.token_hex(6)}", set[asyncio.Task[None]]()
    requests = await Queue(channel, client)

    async def answer(name: str, request: dict[str, Any], owner: str) -> None:
        result: tuple[str | None, object]
        try:
            result = None, await send(request, owner)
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
