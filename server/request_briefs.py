"""Giving the tools that check a design the briefs that a document was made to, when the caller has not."""

import contextlib
import json
import sqlite3
from collections.abc import Callable
from typing import Any

from server.journal import Journal

CHECKERS = ("check_design", "draw")
# A revision's brief adds to the earlier ones. A document that a tool made belongs to the episode of that call.
BRIEFS = """select brief from episodes where doc in
    (select ?1 union select e.doc from documents d join episodes e on e.id = d.episode where d.doc = ?1)
    order by started"""


def with_briefs(name: str, arguments: dict[str, Any], journal: Callable[[], Journal]) -> dict[str, Any]:
    """Whatever is malformed is left for the engine to report, and a broken journal only costs the brief."""
    with contextlib.suppress(sqlite3.Error, OSError, ValueError, RecursionError):
        if name in CHECKERS:
            return briefed(arguments, arguments.get("doc"), journal)
        if name == "batch" and isinstance(calls := unquoted(arguments.get("calls")), list):
            doc, filled = arguments.get("doc"), []
            for call in calls:
                if isinstance(call, dict) and isinstance(given := unquoted(call.get("args") or {}), dict):
                    doc = given.get("doc") or doc
                    is_check = call.get("tool") in CHECKERS
                    filled.append(call | {"args": briefed(given, doc, journal)} if is_check else call)
                else:
                    filled.append(call)
            return arguments | {"calls": filled}
    return arguments


def briefed(given: dict[str, Any], doc: object, journal: Callable[[], Journal]) -> dict[str, Any]:
    if given.get("brief") or not isinstance(doc, str):
        return given
    return given | {"brief": briefs_of(doc, journal())}


def briefs_of(doc: str, journal: Journal) -> str:
    return "\n".join(row[0] for row in journal.db.execute(BRIEFS, [doc]))


def unquoted(value: Any) -> Any:
    """Some clients send lists and objects as JSON strings. The engine reports those that do not parse."""
    if isinstance(value, str):
        with contextlib.suppress(ValueError, RecursionError):
            return json.loads(value)
    return value
