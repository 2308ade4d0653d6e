"""A fixed set of skills, and finding the ones that fit a request."""

import hashlib
import re
import sqlite3
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from skill_store.skill import Skill

LISTED = 4
STOP_WORDS = "a an and are as at be by can create design do for from i in is it make me my of on or the to"


class Advice(NamedTuple):
    delivered: list[Skill]  # in full: the best if it clearly fits, then its prerequisites
    listed: list[Skill]  # by name


class Bank:
    def __init__(self, skills: Iterable[Skill]) -> None:
        self.skills = {skill.name: skill for skill in sorted(skills, key=lambda skill: skill.name)}

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256("".join(skill.digest for skill in self.skills.values()).encode()).hexdigest()[:12]

    def changed(self, added: Iterable[Skill] = (), removed: Iterable[str] = ()) -> "Bank":
        kept = {name: skill for name, skill in self.skills.items() if name not in set(removed)}
        return Bank((kept | {skill.name: skill for skill in added}).values())

    @cached_property
    def index(self) -> sqlite3.Connection:
        db = sqlite3.connect(":memory:", check_same_thread=False)
        db.execute("create virtual table skills using fts5(name, description, tokenize = 'porter unicode61')")
        db.executemany("insert into skills values (?, ?)", [(s.name, s.description) for s in self.skills.values()])
        return db

    def search(self, query: str, limit: int = LISTED) -> list[Skill]:
        """Best first."""
        words = [
            word for word in dict.fromkeys(re.findall(r"\w+", query[:4000].lower())) if word not in STOP_WORDS.split()
        ]
        match = " OR ".join(f'"{word}"' for word in words) or '""'
        rows = self.index.execute("select name from skills(?) order by bm25(skills, 3, 1) limit ?", [match, limit])
        return [self.skills[name] for (name,) in rows]

    def with_prerequisites(self, skill: Skill) -> list[Skill]:
        return [
            skill,
            *(self.skills[name] for name in skill.prerequisites if name in self.skills and name != skill.name),
        ]

    def advise(self, brief: str) -> Advice:
        found = self.search(brief)
        delivered = self.with_prerequisites(found[0]) if found else []
        return Advice(delivered, [skill for skill in found if skill not in delivered])
