"""Going on after a database is damaged. Design work needs neither the journal nor the skills' history."""

import contextlib
import gc
import sqlite3
import time
import traceback
from collections import deque
from pathlib import Path

from filelock import FileLock

from design_tools.storage.database import LOCK_SECONDS, damage_advice, is_damage
from server.settings import default_home
from skill_store.bank import Bank
from skill_store.errors import SkillError
from skill_store.skill import Skill
from skill_store.store import SEEDS, SkillStore, read_skill

REPLACEABLE = {
    "journal.db": "Documents are unharmed, and a new log of work has begun",
    "skills.db": "The skills on disk stay in service, without their earlier versions and pins",
}


def mend(error: BaseException, paths: list[Path], seeds: Path | None = SEEDS) -> list[str]:
    """Sets aside those of the databases that are damaged and can be done without. Returns what to tell the user."""
    # Windows cannot rename an open file, and a store that failed to open leaves its connection in the traceback.
    traceback.clear_frames(error.__traceback__)
    gc.collect()
    said = []
    for path in paths:
        with FileLock(f"{path}.lock", timeout=LOCK_SECONDS):
            if not is_damaged(path):  # another process may have mended it already
                continue
            if path.name not in REPLACEABLE:
                said.append(damage_advice(path))
                continue
            said.append(f"{path} was damaged, and is kept as {set_aside(path).name}. {REPLACEABLE[path.name]}")
            if path.name == "skills.db" and seeds:
                recognise_seeds(path.parent, seeds)
    return said


def explain_damage(error: BaseException) -> str | None:
    """For a command that has failed. SQLite's error does not say which file it is about."""
    if not is_damage(error):
        return None
    said = mend(error, sorted(default_home().glob("*.db")))
    return "\n".join([*said, "The command did not finish."]) if said else str(error)


def is_damaged(path: Path) -> bool:
    try:
        with contextlib.closing(sqlite3.connect(path, timeout=LOCK_SECONDS)) as db:
            if db.execute("pragma integrity_check(1)").fetchone() != ("ok",):
                return True
            for (table,) in db.execute("select name from sqlite_master where type = 'table'").fetchall():
                deque(db.execute(f'select * from "{table}"'), maxlen=0)  # garbled text shows only when it is read
            return False
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return True
        raise


def set_aside(path: Path) -> Path:
    """With its write-ahead log, which holds the latest rows and must not be applied to the next database."""
    kept = path.with_name(f"{path.name}.damaged-{time.strftime('%Y%m%d-%H%M%S')}")
    while kept.exists():
        kept = kept.with_name(f"{kept.name}+")
    for ending in ("-wal", "-shm", ""):
        with contextlib.suppress(FileNotFoundError):
            Path(f"{path}{ending}").rename(f"{kept}{ending}")
    return kept


def recognise_seeds(home: Path, seeds: Path) -> None:
    """A new history would take every file for the user's own, and plant again the seeds that were retired."""
    store, shipped = SkillStore(home, None), skills_in(seeds)
    with contextlib.closing(store.db):
        if served := store.bank().skills:
            untouched = {s.name: s for s in shipped if s.name in served and served[s.name].text == s.text}
            store.commit(untouched, "seed", "shipped seed")
            absent = [skill.name for skill in shipped if not store.path(skill.name).exists()]
            store.commit(dict.fromkeys(absent), "person", "not on disk when the history was lost")


def skills_in(folder: Path) -> list[Skill]:
    skills = []
    for path in folder.glob("[!.]*/SKILL.md"):
        with contextlib.suppress(SkillError, OSError):
            skills.append(read_skill(path))
    return skills


def bank_on_disk(home: Path) -> Bank:
    """For while the skills' history cannot be opened at all."""
    return Bank(skills_in(home / "skills"))
