"""What the person did to a document in the studio: edits by hand, and pinned comments.

Each belongs to a document, and is also a signal of that document's episode, if it has one."""

import json
import time
from typing import NamedTuple

from design_tools.errors import DesignError
from design_tools.storage.database import transaction
from server.journal import Journal, SignalKind

SIGNAL_CHARACTERS = 2_000


class HandEdit(NamedTuple):
    """A run of edits with nobody else's between them, so that ten nudges are one move and an undone edit is none."""

    doc: str
    before: int  # revisions
    after: int
    changes: list[str]  # in words
    names: list[str]  # of the layers that changed, and of those around them
    episode: str | None = None
    at: float = 0
    told: bool = False  # a reply has said it to the agent


class Comment(NamedTuple):
    doc: str
    text: str
    page: str  # its id
    x: float
    y: float
    layer: str | None = None  # its id
    across: float = 0  # where the pin is in the layer's box, from 0 to 1, so that it follows the layer
    down: float = 0
    place: str = "{}"  # as JSON: the page and layer as the agent would name them
    number: int = 0  # counted in each document
    episode: str | None = None
    at: float = 0
    told: bool = False
    done: bool = False
    reply: str = ""


class Handwork:
    def __init__(self, journal: Journal) -> None:
        self.journal, self.db = journal, journal.db

    def edits(self, where: str = "true", *values: object) -> list[HandEdit]:
        """Oldest first."""
        rows = self.db.execute(f"select * from hand_edits where {where} order by at", values)
        return [HandEdit(*row)._replace(changes=json.loads(row[3]), names=json.loads(row[4])) for row in rows]

    def untold_edits(self, doc: str) -> list[HandEdit]:
        return self.edits("doc = ? and not told", doc)

    def record(self, edit: HandEdit) -> None:
        """It replaces the shorter run that began at the same revision."""
        edit = edit._replace(episode=self.journal.episode_of(edit.doc), at=time.time())
        with transaction(self.db):
            for shorter in self.edits("doc = ? and before = ?", edit.doc, edit.before):
                self.unsignal(shorter.episode, "hand edit", shorter.at)
            row = [*edit[:3], json.dumps(edit.changes), json.dumps(edit.names), *edit[5:]]
            self.db.execute("insert or replace into hand_edits values (?, ?, ?, ?, ?, ?, ?, ?)", row)
            if edit.changes:
                self.signal(edit.episode, "hand edit", "; ".join(edit.changes)[:SIGNAL_CHARACTERS], edit.at)

    def comments(self, doc: str) -> list[Comment]:
        return [Comment(*row) for row in self.db.execute("select * from comments where doc = ? order by number", [doc])]

    def comment(self, doc: str, number: int) -> Comment:
        comments = self.comments(doc)
        if not (found := next((one for one in comments if one.number == number), None)):
            still_open = ", ".join(str(one.number) for one in comments if not one.done)
            raise DesignError(f"this document has no comment {number}; those open are: {still_open or 'none'}")
        return found

    def pin(self, comment: Comment) -> int:
        with transaction(self.db):
            number = max((one.number for one in self.comments(comment.doc)), default=0) + 1
            comment = comment._replace(number=number, episode=self.journal.episode_of(comment.doc), at=time.time())
            self.db.execute(f"insert into comments values ({', '.join('?' * len(comment))})", comment)
            layer = json.loads(comment.place).get("layer")
            self.signal(comment.episode, "comment", f"On {layer!r}: " * bool(layer) + comment.text, comment.at)
        return number

    def resolve(self, comment: Comment, done: bool, reply: str = "") -> None:
        """One that is opened again is said to the agent again."""
        query = "update comments set done = ?1, told = ?1, reply = ?2 where doc = ?3 and number = ?4"
        self.db.execute(query, [done, reply, comment.doc, comment.number])

    def unpin(self, comment: Comment) -> None:
        with transaction(self.db):
            self.db.execute("delete from comments where doc = ? and number = ?", [comment.doc, comment.number])
            self.unsignal(comment.episode, "comment", comment.at)

    def mark_told(self, edits: list[HandEdit], comments: list[Comment]) -> None:
        """A run that has grown since it was read is still untold."""
        with transaction(self.db):
            query = "update hand_edits set told = 1 where doc = ? and before = ? and after = ?"
            self.db.executemany(query, [edit[:3] for edit in edits])
            query = "update comments set told = 1 where doc = ? and number = ?"
            self.db.executemany(query, [(one.doc, one.number) for one in comments])

    def signal(self, episode: str | None, kind: SignalKind, words: str, at: float) -> None:
        if episode:
            self.journal.signal(episode, kind, words, "studio", at=at)
            self.touch(episode)

    def unsignal(self, episode: str | None, kind: SignalKind, at: float) -> None:
        self.db.execute("delete from signals where episode = ? and kind = ? and at = ?", [episode, kind, at])
        self.touch(episode)

    def touch(self, episode: str | None) -> None:
        """Voids the episode's grade, and one that is being made."""
        self.db.execute("update episodes set active = ?, grade = null where id = ?", [time.time(), episode])
