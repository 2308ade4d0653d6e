"""Which tools there are, which a profile lists, and finding one by what it does."""

import re
from functools import cache

from design_tools import manifest
from design_tools.manifest import Entry
from design_tools.registry import TOOLS
from server import comment_tools, skill_tools  # noqa: F401  (registers them)
from server.client_memory.client_rules import CLIENT_TOOLS
from server.settings import Profile
from skill_store.search import Index

SKILL_TOOLS = (
    "find_tools", "find_skills", "load_skill", "suggest_skill", "give_feedback", "resolve_comment", *CLIENT_TOOLS,
)  # fmt: skip
COMPACT = (
    "create_document", "open_document", "start_revision", "draw", "batch", "preview", "check_design", "export",
    "describe_document", "find_tools", "find_skills", "load_skill", "give_feedback", "remember",
)  # fmt: skip


@cache
def everything() -> dict[str, Entry]:
    entries = manifest.entries() | {name: manifest.entry_of(TOOLS[name]) for name in SKILL_TOOLS}
    return {name: entries[name] for name in [*COMPACT, *entries] if name in entries}


def listed(profile: Profile) -> list[Entry]:
    return [entry for name, entry in everything().items() if profile == "full" or name in COMPACT]


@cache
def index() -> Index:
    texts = {name: (e["words"], e["description"], argument_words(e)) for name, e in everything().items()}
    return Index(texts, weights=(1.1, 1.2, 0.8, 0.4))


def argument_words(entry: Entry) -> str:
    arguments = entry["schema"].get("properties", {})
    return ", ".join([*arguments, *(str(choice) for schema in arguments.values() for choice in schema.get("enum", []))])


def search(query: str, limit: int) -> list[Entry]:
    """Every tool that the query names, and then the best matches. In a sentence, `export` is only a word."""
    words = dict.fromkeys(re.findall(r"\w+", query[:1000]))
    is_list = words.keys() <= everything().keys()
    named = [word for word in words if word in everything() and (is_list or "_" in word)]
    names = list(dict.fromkeys([*named, *(match.name for match in index().rank(query))]))
    return [everything()[name] for name in names[: max(limit, len(named))]]
