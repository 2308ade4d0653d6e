"""The engine's processes. A crash, a passed deadline or a cancellation costs one worker and one call."""

import asyncio
import contextlib
import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import msgspec

from design_tools.errors import DesignError
from design_tools.outcome import (
    NOTHING_APPLIED,
    Answers,
    Failure,
    Message,
    Outcome,
    Step,
    Stored,
    Storing,
    receive,
    send,
)
from design_tools.storage.commit import Kept
from server.heartbeat import LOOK_SECONDS, Heartbeat, Report
from server.settings import Settings

DEADLINE_SECONDS = 300  # without a result or a sign of progress
PATIENCE_SECONDS = 0.5  # how long every worker may be stuck on one call before another is started
decoder = msgspec.msgpack.Decoder(Message)


class Worker:
    def __init__(self, module: str) -> None:
        command = [sys.executable, "-P", "-m", module]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.thread = ThreadPoolExecutor(1)

    def exchange(self, request: bytes, heartbeat: Heartbeat) -> Outcome | Failure | None:
        """Reads to the end of the call or of the worker, even if nobody waits. None if it died and stored nothing."""
        assert self.process.stdin and self.process.stdout
        storing = None
        with contextlib.suppress(OSError, ValueError):
            send(self.process.stdin, request)
            while received := receive(self.process.stdout):
                match message := decoder.decode(received):
                    case Step():
                        heartbeat.advance(message.done, message.total)
                    case Storing():
                        storing = message
                    case Stored():
                        assert storing
                        return storing.outcome
                    case Outcome() | Failure():
                        return message
        self.process.kill()
        self.process.wait()
        try:
            return storing.outcome if storing and storing.commit.recover() else None
        except Kept as kept:
            return Failure(f"engine_crashed: the engine stopped while storing, and was restarted\n{kept}")

    async def call(self, request: bytes, deadline: float, heartbeat: Heartbeat) -> Outcome | Failure:
        exchange = asyncio.wrap_future(self.thread.submit(self.exchange, request, heartbeat))
        cause, heartbeat.advanced = "the engine stopped", time.monotonic()
        while not (await asyncio.wait([exchange], timeout=min(deadline, LOOK_SECONDS)))[0]:
            if time.monotonic() - heartbeat.advanced > deadline:
                cause = f"no result within {deadline:g} s"
                self.process.kill()
            await heartbeat.beat()
        return exchange.result() or Failure(f"engine_crashed: {cause}, and was restarted\n{NOTHING_APPLIED}")

    def stop(self) -> None:
        self.process.kill()
        self.thread.shutdown()
        with contextlib.suppress(OSError):
            self.process.__exit__(None, None, None)


class Workers:
    """Starts with one worker, so that it loads while the server does, and adds more only behind long calls."""

    def __init__(self, most: int = 4, deadline: float = DEADLINE_SECONDS, module: str = "design_tools.worker") -> None:
        self.most, self.deadline, self.module = most, deadline, module
        self.all = [Worker(module)]
        self.idle: asyncio.LifoQueue[Worker] = asyncio.LifoQueue()  # the last one used has the warm caches
        self.finished = 0
        self.idle.put_nowait(self.all[0])

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *_: object) -> None:
        self.most = 0
        while self.all:
            self.all.pop().stop()

    def replace(self, worker: Worker) -> Worker:
        worker.stop()
        if worker in self.all:
            self.all[self.all.index(worker)] = worker = Worker(self.module)
        return worker

    async def take(self, heartbeat: Heartbeat) -> Worker:
        while True:
            finished = self.finished
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(PATIENCE_SECONDS):
                    worker = await self.idle.get()
                try:
                    return worker if worker.process.poll() is None else self.replace(worker)
                except OSError:
                    self.idle.put_nowait(worker)
                    raise
            if self.finished == finished and len(self.all) < self.most:
                self.finished += 1  # one new worker serves all who are waiting
                self.all.append(Worker(self.module))
                return self.all[-1]
            await heartbeat.beat()

    async def call(
        self,
        settings: Settings,
        name: str,
        arguments: dict[str, Any],
        report: Report | None = None,
        answered: Answers | None = None,
    ) -> Outcome:
        folders = [str(settings.home), *map(str, settings.workspaces)]
        request = json.dumps([folders, name, arguments, list((answered or {}).items())]).encode()
        worker, answer = await self.take(heartbeat := Heartbeat(report)), None
        try:
            answer = await worker.call(request, self.deadline, heartbeat)
        finally:
            self.finished += 1
            if answer is None or answer.spent or worker.process.returncode is not None:
                with contextlib.suppress(OSError):  # if none can start now, the next call tries again
                    worker = self.replace(worker)
            self.idle.put_nowait(worker)
        if isinstance(answer, Failure):
            raise DesignError(answer.message)
        return answer
