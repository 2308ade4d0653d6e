"""Opening SQLite so that several processes can share a file."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from design_tools.errors import DesignError

LOCK_SECONDS = 10
Migration = str | Callable[[sqlite3.Connection], None]


def in_memory(migrations: Sequence[str]) -> sqlite3.Connection:
    db = sqlite3.connect(":memory:", isolation_level=None)
    db.executescript(";".join(migrations))
    return db


def connect(path: Path, migrations: Sequence[Migration]) -> sqlite3.Connection:
    """The file's format version is how many of `migrations` it has had; the rest are run now."""
    path.parent.mkdir(parents=True, exist_ok=True)
    db = sqlite3.connect(path, timeout=LOCK_SECONDS, isolation_level=None, check_same_thread=False)
    # Switching to WAL does not wait for other connections, so first opens take turns.
    with FileLock(f"{path}.lock"):
        db.execute("pragma synchronous = normal")
        db.execute("pragma secure_delete = on")
        (version,) = db.execute("pragma user_version").fetchone()
        if version > len(migrations):
            raise DesignError(f"{path} was written by a newer designer-rsi (format {version}); upgrade to open it")
        db.execute("pragma journal_mode = wal")
        for number, script in enumerate(migrations[version:], version + 1):
            if isinstance(script, str):
                db.executescript(f"begin immediate; {script}; pragma user_version = {number}; commit")
                continue
            with transaction(db):
                script(db)
                db.execute(f"pragma user_version = {number}")
    return db


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """Inside another, it is part of that one."""
    if db.in_transaction:
        yield
        return
    db.execute("begin immediate")
    with db:
        yield


def empty_log(db: sqlite3.Connection) -> None:
    """The write-ahead log would keep pages that have been erased."""
    db.execute("pragma wal_checkpoint(truncate)")


class Damaged(sqlite3.DatabaseError):
    """Damage that SQLite does not see, such as changed bytes within a row."""


def is_damage(error: BaseException) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # the high bits only refine it
    is_garbled = isinstance(error, sqlite3.OperationalError) and str(error).startswith("Could not decode")
    return isinstance(error, Damaged) or is_garbled or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def damage_advice(path: Path) -> str:
    return (
        f"{path} is damaged, and was left as it is. Stop designer-rsi, then restore the file from a backup, or move it "
        "and its -wal file away to start without what it held"
    )
