"""The engine's processes. A crash, a passed deadline or a cancellation costs one worker and one call."""

import asyncio
import contextlib
import json
import subprocess
import sys
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import msgspec

from design_tools.errors import DesignError
from design_tools.outcome import Failure, Outcome, Step, receive, send
from server.settings import Settings

Report = Callable[[float, float], Awaitable[None]]
DEADLINE_SECONDS = 300  # without a result or a sign of progress
PATIENCE_SECONDS = 0.5  # how long every worker may be stuck on one call before another is started
decoder = msgspec.msgpack.Decoder(Outcome | Failure | Step)


class Worker:
    def __init__(self, module: str) -> None:
        command = [sys.executable, "-P", "-m", module]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.thread = ThreadPoolExecutor(1)

    def exchange(self, request: bytes | None) -> Outcome | Failure | Step | None:
        assert self.process.stdin and self.process.stdout
        with contextlib.suppress(OSError, ValueError):
            if request:
                send(self.process.stdin, request)
            if message := receive(self.process.stdout):
                answer: Outcome | Failure | Step = decoder.decode(message)
                return answer
        return None

    async def call(self, request: bytes | None, deadline: float, report: Report | None) -> Outcome | Failure | None:
        shown = -1.0
        while True:
            async with asyncio.timeout(deadline):
                answer = await asyncio.get_running_loop().run_in_executor(self.thread, self.exchange, request)
            if not isinstance(answer, Step):
                return answer
            request = None
            if report and answer.done > shown:  # the protocol wants it to rise, and a batch's calls each count anew
                await report(shown := answer.done, answer.total)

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

    async def take(self) -> Worker:
        while True:
            finished = self.finished
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(PATIENCE_SECONDS):
                    worker = await self.idle.get()
                return worker if worker.process.poll() is None else self.replace(worker)
            if self.finished == finished and len(self.all) < self.most:
                self.finished += 1  # one new worker serves all who are waiting
                self.all.append(Worker(self.module))
                return self.all[-1]

    async def call(
        self, settings: Settings, name: str, arguments: dict[str, Any], report: Report | None = None
    ) -> Outcome:
        request = json.dumps([[str(settings.home), *map(str, settings.workspaces)], name, arguments]).encode()
        worker, answer, cause = await self.take(), None, "the engine stopped"
        try:
            answer = await worker.call(request, self.deadline, report)
        except TimeoutError:
            cause = f"no result within {self.deadline:g} s"
        finally:
            self.finished += 1
            self.idle.put_nowait(self.replace(worker) if answer is None or answer.spent else worker)
        if answer is None:
            raise DesignError(
                f"engine_crashed: {cause}, and was restarted. Every answered edit is safe; this call may be lost"
            )
        if isinstance(answer, Failure):
            raise DesignError(answer.message)
        return answer
