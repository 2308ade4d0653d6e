"""Which tools there are, which a profile lists, and finding one by what it does."""

import re
import sqlite3
from functools import cache

from design_tools import manifest
from design_tools.manifest import Entry
from server.settings import Profile

SKILL_TOOLS = ("find_tools", "find_skills", "load_skill", "suggest_skill", "give_feedback")
COMPACT = (
    "create_document", "open_document", "start_revision", "batch", "preview", "check_design", "export",
    "describe_document", "find_tools", "find_skills", "load_skill", "give_feedback",
)  # fmt: skip


@cache
def everything() -> dict[str, Entry]:
    from design_tools.registry import TOOLS
    from server import skill_tools  # noqa: F401  (registers them)

    entries = manifest.entries() | {name: manifest.entry_of(TOOLS[name]) for name in SKILL_TOOLS}
    return {name: entries[name] for name in [*COMPACT, *entries] if name in entries}


def listed(profile: Profile) -> list[Entry]:
    return [entry for name, entry in everything().items() if profile == "full" or name in COMPACT]


@cache
def index() -> sqlite3.Connection:
    db = sqlite3.connect(":memory:", check_same_thread=False)
    db.execute("create virtual table tools using fts5(name, words, description, tokenize = 'porter unicode61')")
    db.executemany("insert into tools values (:name, :words, :description)", everything().values())
    return db


def search(query: str, limit: int) -> list[Entry]:
    words = re.findall(r"[^\W_]+", query[:1000].lower())
    match = " OR ".join(f'"{word}"' for word in words) or '""'
    rows = index().execute("select name from tools(?) order by bm25(tools, 4, 3, 1) limit ?", [match, limit])
    named = [word for word in re.findall(r"\w+_\w+|^\w+$", query[:1000]) if word in everything()]
    names = list(dict.fromkeys([*named, *(name for (name,) in rows)]))
    return [everything()[name] for name in names[: max(limit, len(named))]]
