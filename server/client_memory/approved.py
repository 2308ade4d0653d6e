"""A client's approved designs: those that the user's last word called good, as they were at that moment."""

import json
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from design_tools.storage.store import Store
from server.journal import Journal

LAST_WORDS = """select e.final_doc, e.id, e.private, s.kind, max(s.at)
    from episodes e join signals s on s.episode = e.id
    where s.kind in ('good', 'bad', 'withdrawn') and e.final_doc in (select value from json_each(?))
    group by e.final_doc order by max(s.at) desc"""
REVISION_THEN = """select max(number) from revisions join documents on doc = id
    where doc = ? and created <= ? and not deleted"""


class Approved(NamedTuple):
    doc: str
    revision: int
    episode: str
    private: bool
    at: float


def approved_among(home: Path, journal: Journal, docs: Iterable[str]) -> list[Approved]:
    """Latest first."""
    if not (rows := [row for row in journal.db.execute(LAST_WORDS, [json.dumps(list(docs))]) if row[3] == "good"]):
        return []
    with closing((store := Store(home)).db):
        return [
            Approved(doc, revision, episode, bool(private), at)
            for doc, episode, private, _, at in rows
            if (revision := store.db.execute(REVISION_THEN, [doc, at]).fetchone()[0])
        ]
