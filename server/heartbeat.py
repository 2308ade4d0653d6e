"""Progress for one call. Clients give up on a silent call, so it rises even while the engine has nothing to say."""

import contextlib
import time
from collections.abc import Awaitable, Callable

Report = Callable[[float, float | None], Awaitable[None]]
LOOK_SECONDS = 0.25  # a call that is over by then reports nothing
BEAT_SECONDS = 1.0
LEAST_RISE = 0.001  # the protocol wants every value above the last


class Heartbeat:
    def __init__(self, report: Report | None) -> None:
        self.report = report
        self.step: tuple[float, float | None] = 0, None
        self.advanced = time.monotonic()
        self.shown = self.due = 0.0

    def advance(self, done: float, total: float) -> None:
        """Called from the thread that reads the worker."""
        self.step, self.advanced = (done, total), time.monotonic()

    async def beat(self) -> None:
        done, total = self.step
        if self.report and (done > self.shown or time.monotonic() >= self.due):
            self.shown, self.due = max(done, round(self.shown + LEAST_RISE, 6)), time.monotonic() + BEAT_SECONDS
            with contextlib.suppress(Exception):  # a client that no longer listens must not fail the call
                await self.report(self.shown, total if total and total >= self.shown else None)
