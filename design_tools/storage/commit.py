"""All that one call stores, written down first, so that another process can finish it or take it back."""

import contextlib
import hashlib
import os
import sqlite3
from pathlib import Path

import msgspec

from design_tools.errors import DesignError


class Placement(msgspec.Struct):
    """One file. Its bytes go to `partial`, then what it replaces is copied to `backup`, then `partial` is renamed."""

    path: str
    token: str
    digest: str
    replaces: bool

    @property
    def destination(self) -> Path:
        return Path(self.path)

    @property
    def partial(self) -> Path:
        return self.destination.with_name(f".{self.token}.partial")

    @property
    def backup(self) -> Path:
        return self.destination.with_name(f".{self.token}.backup")

    def is_in_place(self) -> bool:
        try:
            with self.destination.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest() == self.digest
        except OSError:
            return False

    def take_back(self) -> None:
        if not os.path.lexists(self.partial):
            if os.path.lexists(self.backup):
                self.backup.replace(self.destination)
            elif not self.replaces and self.is_in_place():
                self.destination.unlink()
        self.tidy()

    def tidy(self) -> None:
        for leftover in (self.backup, self.partial):  # a backup with no partial would mean that it had been renamed
            with contextlib.suppress(OSError):
                leftover.unlink()


class Commit(msgspec.Struct):
    """The files are placed first, because they can be taken back. Storing the revisions then decides it."""

    database: str
    at: float  # the revisions' time, which tells them from another call's
    revisions: dict[str, int]
    files: list[Placement]
    folders: list[str]  # those that the files need made, innermost first

    def tidy(self) -> None:
        for file in self.files:
            file.tidy()

    def take_back(self) -> None:
        """Raises Kept if a file cannot be put back as it was."""
        kept = []
        for file in self.files:
            try:
                file.take_back()
            except OSError:
                kept.append(file.path + f" (what it replaced is in {file.backup.name})" * file.replaces)
        for folder in self.folders:
            with contextlib.suppress(OSError):
                Path(folder).rmdir()
        if kept:
            raise Kept(f"no document was changed, but these files were written and stay: {', '.join(kept)}")

    def recover(self) -> bool:
        """For when the process that was storing has died. True if all is stored, and False if now nothing is."""
        if is_stored := self.is_stored():
            self.tidy()
        else:
            self.take_back()
        return is_stored

    def is_stored(self) -> bool:
        if not self.revisions:
            return all(file.is_in_place() for file in self.files)
        doc, number = next(iter(self.revisions.items()))
        query = "select 1 from revisions where doc = ? and number = ? and created = ?"
        try:
            with contextlib.closing(sqlite3.connect(self.database)) as db:
                return bool(db.execute(query, [doc, number, self.at]).fetchone())
        except sqlite3.Error as error:
            raise Kept(f"the call was applied only if list_history shows revision {number} of {doc}") from error


class Kept(DesignError):
    """A failed call could not be taken back whole. The message says what stays."""
