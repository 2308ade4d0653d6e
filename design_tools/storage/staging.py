"""The files that a call writes. They wait where a killed process leaves nothing, until the whole call has succeeded."""

import contextlib
import hashlib
import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from design_tools.errors import DesignError
from design_tools.storage.commit import Commit, Placement

IN_MEMORY_BYTES = 32_000_000
ABANDONED_SECONDS = 3_600
PARTIAL = f".{'[0-9a-f]' * 12}.partial"


class Staged(NamedTuple):
    start: int
    size: int
    digest: str
    overwrite: bool


class StagedFiles:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.waiting: dict[Path, Staged] = {}
        self.spool: IO[bytes] | None = None

    def __contains__(self, destination: Path) -> bool:
        return destination in self.waiting

    def add(self, destination: Path, data: bytes, overwrite: bool) -> None:
        require_free(destination, overwrite, is_taken=destination in self)
        self.spool = self.spool or tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES, dir=str(self.home))  # noqa: SIM115
        start = self.spool.seek(0, os.SEEK_END)
        self.spool.write(data)
        self.waiting[destination] = Staged(start, len(data), hashlib.sha256(data).hexdigest(), overwrite)

    def read(self, destination: Path) -> bytes:
        assert self.spool
        self.spool.seek(self.waiting[destination].start)
        return self.spool.read(self.waiting[destination].size)

    def close(self) -> None:
        if self.spool:
            with contextlib.suppress(OSError):
                self.spool.close()

    def placements(self) -> list[Placement]:
        for path, staged in self.waiting.items():
            require_free(path, staged.overwrite)  # again, since a long call gives others time to take the name
        return [
            Placement(str(path), secrets.token_hex(6), staged.digest, path.exists())
            for path, staged in self.waiting.items()
        ]

    def missing_folders(self) -> list[str]:
        folders = {folder for path in self.waiting for folder in path.parents}
        return sorted((str(folder) for folder in folders if not folder.exists()), reverse=True)

    def place(self, commit: Commit) -> None:
        """Every file is written out before any is renamed, so a full disk replaces nothing."""
        for folder in {path.parent for path in self.waiting}:
            remove_abandoned(folder)
        for file in commit.files:
            with writing(file.destination):
                file.destination.parent.mkdir(parents=True, exist_ok=True)
                file.partial.write_bytes(self.read(file.destination))
                if file.replaces and (commit.revisions or file is not commit.files[-1]):  # a later step can fail
                    shutil.copy2(file.destination, file.backup)
        for file in commit.files:
            with writing(file.destination):
                file.partial.replace(file.destination)


def require_free(destination: Path, overwrite: bool, is_taken: bool = False) -> None:
    if destination.is_dir():
        raise DesignError(f"{destination} is a folder")
    if not overwrite and (is_taken or destination.exists()):
        raise DesignError(f"{destination} exists; pass overwrite: true, or choose another path")


@contextlib.contextmanager
def writing(destination: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        is_held = isinstance(error, PermissionError) and os.path.lexists(destination)
        advice = "; close it in any program that has it open, or choose another path" * is_held
        raise DesignError(f"cannot write {destination}: {error.strerror}{advice}") from error


def remove_abandoned(folder: Path) -> None:
    """A power cut, or a server killed along with its worker, leaves nobody to take a commit back."""
    with contextlib.suppress(OSError):
        for partial in folder.glob(PARTIAL):
            if partial.stat().st_mtime < time.time() - ABANDONED_SECONDS:
                partial.unlink()
