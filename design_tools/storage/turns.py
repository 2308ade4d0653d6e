"""Whose turn it is to store a document. A call that lost a race holds the turn while it runs again, so it finishes
however long it takes and however often others edit."""

from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

from filelock import FileLock

POLL_SECONDS = 0.01


class Turns:
    def __init__(self, home: Path) -> None:
        self.folder, self.locks = home / "turns", ExitStack()
        self.held: set[str] = set()

    def wait_for(self, docs: Iterable[str]) -> None:
        """Only a document that has been raced for has a lock file, so most edits pay for no lock."""
        self.take(doc for doc in docs if (self.folder / doc).exists())

    def take(self, docs: Iterable[str]) -> None:
        if (wanted := self.held.union(docs)) != self.held:
            self.close()  # all are taken in one order, so that two calls never wait for each other
            for doc in sorted(wanted):
                self.locks.enter_context(FileLock(self.folder / doc).acquire(poll_interval=POLL_SECONDS))
            self.held = wanted

    def close(self) -> None:
        self.held = set()
        with suppress(OSError):  # the call may be stored by now
            self.locks.close()
