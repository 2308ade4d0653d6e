"""Edits TOML, keeping its comments and layout."""

import tomllib
from collections.abc import Sequence
from functools import reduce
from operator import getitem
from typing import Any

import tomlkit
from tomlkit.items import InlineTable


def parse(text: str) -> Any:
    return tomllib.loads(text)


def put(text: str, keys: Sequence[str], value: Any) -> str:
    """Sets the value under `keys`, all but the last of which exist."""
    document = tomlkit.parse(text)
    parent: Any = reduce(getitem, keys[:-1], document)
    if isinstance(value, dict) and isinstance(parent, InlineTable):
        parent[keys[-1]] = tomlkit.inline_table()
        parent[keys[-1]].update(value)
    elif isinstance(value, dict) and keys[-1] not in parent:
        # A new table goes last, where it cannot come between another and its comments.
        table = tomlkit.dumps(reduce(lambda inner, key: {key: inner}, reversed(keys), value))
        return f"{text.rstrip()}\n\n{table}".lstrip()
    else:
        parent[keys[-1]] = value
    return tomlkit.dumps(document)


def drop(text: str, keys: Sequence[str]) -> str:
    document = tomlkit.parse(text)
    parent: Any = reduce(getitem, keys[:-1], document)
    kept = closing_comments(parent[keys[-1]])
    del parent[keys[-1]]
    rest = tomlkit.dumps(document)
    if not kept:
        return rest
    # tomlkit counts the comments above the next table as this one's, so they are put back above it.
    following = text[text.rindex(kept) + len(kept) :]
    cut = len(rest) - len(following) if rest.endswith(following) else len(rest)
    return rest[:cut] + kept + rest[cut:]


def closing_comments(item: Any) -> str:
    """The comment lines that end a table's text."""
    lines = tomlkit.dumps(item).splitlines(keepends=True) if isinstance(item, dict) else []
    count = next((n for n, line in enumerate(reversed(lines)) if line.strip()[:1] not in ("", "#")), len(lines))
    return "".join(lines[len(lines) - count :]).lstrip("\n")
