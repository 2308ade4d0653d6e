"""Documents as the store has them. Only the rows that are shown are decoded."""

from pathlib import Path

from cachetools import LRUCache
from msgspec.structs import replace
from starlette.routing import Route

from design_tools.document.document import Document, Page
from design_tools.document.summary import caption, clipped
from design_tools.errors import DesignError
from design_tools.storage.nodes import decoder, split
from design_tools.storage.store import Revision, Store
from designer_rsi.studio.briefs import current_episode
from designer_rsi.studio.document_search import DocumentSearch
from designer_rsi.studio.endpoints import Asked, Json, in_turn
from server.journal import Journal


class Documents:
    def __init__(self, home: Path) -> None:
        self.store, self.journal = Store(home), Journal(home)
        self.captions: LRUCache[bytes, str] = LRUCache(2_000)
        self.search = DocumentSearch(self.store, self.journal, self.latest_title)

    def routes(self) -> list[Route]:
        return in_turn(
            ("GET", "documents", self.listed),
            ("GET", "documents/{doc}", self.one),
            ("GET", "documents/{doc}/history", self.history),
            ("GET", "documents/{doc}/{revision}/pages", self.pages),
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
        size = {"width": page.width, "height": page.height}
        return {"number": number, "id": page.id, "name": clipped(page.name, 200)} | size

    def open_page(self, pages: list[bytes], number: int, page_id: str) -> Json:
        """The page with that id, wherever it now is. If it has gone, the one in its place."""
        number = min(number, len(pages))
        nearest_first = sorted(enumerate(pages, 1), key=lambda page: abs(page[0] - number)) if page_id else []
        rows = (self.page_row(*page) for page in nearest_first)
        return next((row for row in rows if row["id"] == page_id), None) or self.page_row(number, pages[number - 1])

    def title(self, document: Document, first_page: bytes) -> str:
        if not document.title and first_page not in self.captions:
            page = self.store.nodes.load(first_page)
            assert isinstance(page, Page)
            self.captions[first_page] = " ".join(caption(replace(document, pages=(page,))).split())
        return document.title or self.captions[first_page] or "Untitled"

    def latest_title(self, doc: str) -> str:
        document, pages = self.outline(self.store.head(doc))
        return self.title(document, pages[0])

    def card(self, revision: Revision, page: int = 1, page_id: str = "") -> Json:
        document, pages = self.outline(revision)
        return {
            "doc": revision.doc,
            "title": self.title(document, pages[0]),
            "revision": revision.number,
            "changed": revision.created,
            "private": document.private,
            "medium": document.medium,
            "dpi": document.dpi,
            "pages": len(pages),
            "page": self.open_page(pages, page, page_id),
        }

    def listed(self, asked: Asked) -> Json:
        is_new = not (ids := self.store.ids())
        if asked.search:
            ids = self.search.find(asked.search)
        return asked.window(ids, lambda doc: self.card(self.store.head(doc))) | {"is_new": is_new}

    def revision(self, asked: Asked) -> Revision:
        try:
            head = self.store.head(asked.doc)
        except DesignError:
            raise DesignError("this document has been deleted, or its address is wrong") from None
        return self.store.revision(asked.doc, asked.revision) if asked.revision else head

    def one(self, asked: Asked) -> Json:
        card = self.card(self.revision(asked), asked.page or 1, asked.page_id)
        head = self.store.head(asked.doc).number if asked.revision else card["revision"]
        return card | {"head": head, "episode": current_episode(self.journal, asked.doc)}

    def pages(self, asked: Asked) -> Json:
        _, pages = self.outline(self.revision(asked))
        return asked.window(list(enumerate(pages, 1)), lambda page: self.page_row(*page)) | {"revision": asked.revision}

    def history(self, asked: Asked) -> Json:
        (total,) = self.store.db.execute("select count(*) from revisions where doc = ?", [asked.doc]).fetchone()
        items = [
            {"revision": one.number, "tool": one.label, "at": one.created, "checkpoint": one.checkpoint}
            for one in self.store.history(asked.doc, asked.limit, asked.offset)
        ]
        return {"total": total, "items": items}
