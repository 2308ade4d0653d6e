"""Documents as the store has them, and the user's word on each. Only the rows that are shown are decoded."""

import json
from pathlib import Path
from typing import Literal

from cachetools import LRUCache
from msgspec.structs import replace
from starlette.routing import Route

from design_tools.document.document import Document, Page
from design_tools.document.summary import caption, clipped
from design_tools.errors import DesignError
from design_tools.storage.nodes import decoder, split
from design_tools.storage.store import Revision, Store
from designer_rsi.studio.endpoints import Asked, Json, in_turn
from server.journal import Journal

VERDICTS_SHOWN = 5


class Documents:
    def __init__(self, home: Path) -> None:
        self.store, self.journal = Store(home), Journal(home)
        self.captions: LRUCache[bytes, str] = LRUCache(2_000)

    def routes(self) -> list[Route]:
        return in_turn(
            ("GET", "documents", self.listed),
            ("GET", "documents/{doc}", self.one),
            ("GET", "documents/{doc}/history", self.history),
            ("GET", "documents/{doc}/{revision}/pages", self.pages),
            ("POST", "episodes/{episode}/feedback", self.give_feedback),
        )

    def outline(self, revision: Revision) -> tuple[Document, list[bytes]]:
        """The document without its pages, and their digests."""
        body, chunks = self.store.nodes.row(revision.root)
        document = decoder.decode(body)
        assert isinstance(document, Document)
        return document, [link for chunk in split(chunks) for link in split(self.store.nodes.row(chunk)[1])]

    def page_row(self, number: int, digest: bytes) -> Json:
        page = decoder.decode(self.store.nodes.row(digest)[0])
        assert isinstance(page, Page)
        return {"number": number, "name": clipped(page.name, 200), "width": page.width, "height": page.height}

    def title(self, document: Document, first_page: bytes) -> str:
        if not document.title and first_page not in self.captions:
            page = self.store.nodes.load(first_page)
            assert isinstance(page, Page)
            self.captions[first_page] = " ".join(caption(replace(document, pages=(page,))).split())
        return document.title or self.captions[first_page] or "Untitled"

    def card(self, revision: Revision, page: int = 1) -> Json:
        document, pages = self.outline(revision)
        page = min(page, len(pages))
        return {
            "doc": revision.doc,
            "title": self.title(document, pages[0]),
            "revision": revision.number,
            "changed": revision.created,
            "private": document.private,
            "medium": document.medium,
            "dpi": document.dpi,
            "pages": len(pages),
            "page": self.page_row(page, pages[page - 1]),
        }

    def listed(self, asked: Asked) -> Json:
        is_new = not (ids := self.store.ids())
        if asked.search:
            query = (
                "select d.doc, brief from documents d join episodes on id = episode "
                "where d.doc in (select value from json_each(?))"
            )
            briefs = dict(self.journal.db.execute(query, [json.dumps(ids)]))
            titles = dict(self.store.db.execute("select id, title from documents"))
            ids = [doc for doc in ids if asked.search in f"{doc}\n{titles[doc]}\n{briefs.get(doc, '')}".casefold()]
        return asked.window(ids, lambda doc: self.card(self.store.head(doc))) | {"is_new": is_new}

    def revision(self, asked: Asked) -> Revision:
        try:
            head = self.store.head(asked.doc)
        except DesignError:
            raise DesignError("this document has been deleted, or its address is wrong") from None
        return self.store.revision(asked.doc, asked.revision) if asked.revision else head

    def one(self, asked: Asked) -> Json:
        card = self.card(self.revision(asked), asked.page or 1)
        head = self.store.head(asked.doc).number if asked.revision else card["revision"]
        return card | {"head": head, "episode": self.episode(asked.doc)}

    def episode(self, doc: str) -> Json | None:
        for episode in self.journal.with_ids(filter(None, [self.journal.episode_of(doc)])):
            verdicts = [row for row in self.journal.rows("signals", episode.id) if row["kind"] in ("good", "bad")]
            return {
                "id": episode.id,
                "brief": episode.brief,
                "private": episode.private,
                "judged": episode.final_doc,
                "skills": list(episode.delivered),
                "grade": episode.grade,
                "feedback": verdicts[::-1][:VERDICTS_SHOWN],
                "own": next((row["kind"] for row in reversed(verdicts) if row["source"] == "studio"), None),
            }
        return None

    def pages(self, asked: Asked) -> Json:
        _, pages = self.outline(self.revision(asked))
        return asked.window(list(enumerate(pages, 1)), lambda page: self.page_row(*page))

    def history(self, asked: Asked) -> Json:
        (total,) = self.store.db.execute("select count(*) from revisions where doc = ?", [asked.doc]).fetchone()
        items = [
            {"revision": one.number, "tool": one.label, "at": one.created, "checkpoint": one.checkpoint}
            for one in self.store.history(asked.doc, asked.limit, asked.offset)
        ]
        return {"total": total, "items": items}

    def give_feedback(self, asked: Asked) -> Json:
        """It names the episode that the user was looking at, since the document may have a newer brief by now."""
        kinds: tuple[Literal["good", "bad"], ...] = ("good", "bad")
        if not self.journal.with_ids([asked.episode]):
            raise DesignError("this work is no longer in the log")
        self.journal.signal(asked.episode, kind := asked.one_of(*kinds), asked.comment.strip(), "studio")
        return {"recorded": kind}
