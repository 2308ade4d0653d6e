"""Documents and their revisions. History only grows: an undo is a new revision with an old root."""

import secrets
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from cachetools import LRUCache

from design_tools.document.document import Document
from design_tools.errors import DesignError, unknown
from design_tools.storage.database import Migration, connect, transaction
from design_tools.storage.nodes import Nodes
from design_tools.storage.upgrading import pin_looks

DOCUMENTS = "documents.db"
MIGRATIONS: list[Migration] = [
    """
    create table nodes (digest blob primary key, body blob not null, links blob not null);
    create table documents (
        id text primary key, head integer not null, title text not null, updated real not null,
        deleted integer not null default 0);
    create table revisions (
        doc text not null, number integer not null, root blob not null, label text not null, created real not null,
        undo_to integer, redo_to integer, checkpoint text, primary key (doc, number)) without rowid
    """,
    pin_looks,
]


class Revision(NamedTuple):
    doc: str
    number: int
    root: bytes
    label: str
    created: float
    undo_to: int | None
    redo_to: int | None
    checkpoint: str | None


@dataclass
class Draft:
    """A document as the running call has left it. Nothing is stored until the whole call succeeds."""

    id: str
    document: Document
    base: Revision | None = None
    stored: Document | None = None
    rewound: tuple[Document, int | None, int | None] | None = None  # what undo or redo reached, and its neighbours
    checkpoints: dict[str, Document] = field(default_factory=dict)
    deleted: bool = False

    @property
    def is_changed(self) -> bool:
        return self.document is not self.stored or bool(self.rewound or self.checkpoints or self.deleted)

    @property
    def states(self) -> list[tuple[str | None, Document]]:
        """One revision, after one more for each checkpoint that the call has since moved on from."""
        states: list[tuple[str | None, Document]] = list(self.checkpoints.items())
        return states if states and states[-1][1] is self.document else [*states, (None, self.document)]

    @property
    def head(self) -> int:
        """The document's revision once the call is stored."""
        return (self.base.number if self.base else 0) + (len(self.states) if self.is_changed else 0)


class Conflict(Exception):
    """Another process moved the head first."""


def new_draft(document: Document) -> Draft:
    return Draft(f"d{secrets.token_hex(3)}", document)


class Store:
    def __init__(self, home: Path) -> None:
        self.home, self.assets, self.path = home, home / "assets", home / DOCUMENTS
        self.db = connect(self.path, MIGRATIONS)
        self.nodes = Nodes(self.db)
        self.recent: LRUCache[bytes, Document] = LRUCache(64)

    def ids(self) -> list[str]:
        """Most recently changed first."""
        return [doc for (doc,) in self.db.execute("select id from documents where not deleted order by updated desc")]

    def with_directions(self) -> list[str]:
        """Most recently changed first."""
        query = (
            "select id from documents join revisions on doc = id and number = head join nodes on digest = root "
            "where not deleted and json_array_length(cast(body as text), '$.directions') > 1 order by updated desc"
        )
        return [doc for (doc,) in self.db.execute(query)]

    def head(self, doc: str) -> Revision:
        query = (
            "select r.* from documents d join revisions r on doc = id and number = head where id = ? and not deleted"
        )
        if not (row := self.db.execute(query, [doc]).fetchone()):
            raise unknown("document", doc, self.ids())
        return Revision(*row)

    def revision(self, doc: str, number: int) -> Revision:
        if not (
            row := self.db.execute("select * from revisions where doc = ? and number = ?", [doc, number]).fetchone()
        ):
            raise DesignError(f"document {doc} has no revision {number}; see list_history")
        return Revision(*row)

    def at_time(self, doc: str, moment: float) -> Revision:
        """The revision that was the head then."""
        query = "select min(number) - 1 from revisions where doc = ? and created > ?"
        (number,) = self.db.execute(query, [doc, moment]).fetchone()
        return self.head(doc) if number is None else self.revision(doc, number)

    def history(self, doc: str, limit: int = -1, offset: int = 0) -> list[Revision]:
        """Newest first."""
        query = "select * from revisions where doc = ? order by number desc limit ? offset ?"
        return [Revision(*row) for row in self.db.execute(query, [doc, limit, offset])]

    def load(self, revision: Revision) -> Document:
        document = self.recent.get(revision.root) or self.nodes.load(revision.root)
        assert isinstance(document, Document)
        return document

    def draft(self, doc: str) -> Draft:
        document = self.load(head := self.head(doc))
        return Draft(doc, document, head, document)

    def commit(self, drafts: list[Draft], label: str, at: float | None = None) -> dict[str, int]:
        """Stores all the drafts or none, and returns their new revision numbers."""
        with transaction(self.db):
            revisions = [self.append(draft, label, at or time.time()) for draft in drafts]
        self.recent.update({revision.root: draft.document for revision, draft in zip(revisions, drafts, strict=True)})
        return {revision.doc: revision.number for revision in revisions}

    def append(self, draft: Draft, label: str, now: float) -> Revision:
        states, previous = draft.states, draft.base.number if draft.base else 0
        moved = self.db.execute(
            "insert into documents values (?1, ?3, ?4, ?5, ?6) on conflict (id) do update "
            "set head = ?3, title = ?4, updated = ?5, deleted = ?6 where head = ?2",
            [draft.id, previous, previous + len(states), draft.document.title, now, draft.deleted],
        )
        if not moved.rowcount:
            raise Conflict("another server edited the document first")
        for number, (checkpoint, document) in enumerate(states, previous + 1):
            root = self.nodes.save(document, draft.stored)
            undo_to, redo_to = previous or None, None
            if draft.rewound and draft.rewound[0] is document:
                _, undo_to, redo_to = draft.rewound
            elif draft.base and root == draft.base.root:  # an edit that changed nothing must not use up an undo
                undo_to, redo_to = draft.base.undo_to, draft.base.redo_to
            revision = Revision(draft.id, number, root, label, now, undo_to, redo_to, checkpoint)
            self.db.execute("insert into revisions values (?, ?, ?, ?, ?, ?, ?, ?)", revision)
        return revision
