"""Replies on standard output. The SDK's own file waits on a thread twice for each, which is slow beside an edit."""

import asyncio
import os
import sys
from concurrent.futures import Future, ThreadPoolExecutor

import anyio


class Output(anyio.AsyncFile[str]):
    """Waits only while the client has yet to read the message before."""

    def __init__(self) -> None:
        super().__init__(os.fdopen(os.dup(sys.stdout.fileno()), "w", encoding="utf-8", newline="\n"))
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a library that prints must not corrupt the pipe
        self.thread = ThreadPoolExecutor(1)
        self.last: Future[None] | None = None

    async def write(self, text: str) -> int:
        if self.last:
            self.last.result() if self.last.done() else await asyncio.wrap_future(self.last)
        self.last = self.thread.submit(print, text, end="", file=self.wrapped, flush=True)
        return len(text)

    async def flush(self) -> None:
        """Each write is flushed already."""
