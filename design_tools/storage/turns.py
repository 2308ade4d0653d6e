"""Whose turn it is to store a document. A call that lost a race keeps its turn while it runs again, so it cannot lose
twice, however long it takes and however often others edit."""

from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

from filelock import FileLock

POLL_SECONDS = 0.01


class Turns:
    def __init__(self, home: Path) -> None:
        self.folder, self.held = home / "turns", ExitStack()
        self.names: set[str] = set()
        self.locks: dict[str, FileLock] = {}

    def take(self, docs: Iterable[str]) -> None:
        names = self.names | {doc[-2:] for doc in docs}  # an id ends in hex, so there are 256 lock files at most
        if names != self.names:
            self.release()  # all are taken in one order, so that two calls never wait for each other
            for name in sorted(names):
                if name not in self.locks:
                    self.locks[name] = FileLock(self.folder / f"{name}.lock")
                self.held.enter_context(self.locks[name].acquire(poll_interval=POLL_SECONDS))
            self.names = names

    def release(self) -> None:
        self.names = set()
        with suppress(OSError):  # the call may be stored by now
            self.held.close()
