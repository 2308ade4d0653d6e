"""Finding documents by the titles on their cards, by their briefs and by their ids."""

from collections.abc import Callable

from design_tools.storage.store import Store
from designer_rsi.studio.briefs import briefs_by_document
from designer_rsi.studio.shortlist import Shortlist
from server.journal import Journal
from skill_store.request import MAX_CHARACTERS
from skill_store.search import SHORTLIST, Index


class DocumentSearch:
    def __init__(self, store: Store, journal: Journal, title_of: Callable[[str], str]) -> None:
        self.store, self.journal, self.title_of = store, journal, title_of
        self.shortlist, self.versions = Shortlist(), list[tuple[int]]()
        self.titles: dict[tuple[str, int], str] = {}  # by document and revision
        self.entries: dict[str, tuple[str, str]] = {}

    def catch_up(self) -> None:
        versions = [db.execute("pragma data_version").fetchone() for db in (self.store.db, self.journal.db)]
        if versions == self.versions:
            return
        heads = self.store.db.execute("select id, head, title from documents where not deleted order by updated desc")
        self.titles = {
            (doc, head): title or self.titles.get((doc, head)) or self.title_of(doc)
            for doc, head, title in heads.fetchall()
        }
        briefs = briefs_by_document(self.journal)
        self.entries = {doc: (title, "\n".join([*briefs.get(doc, ()), doc])) for (doc, _), title in self.titles.items()}
        self.shortlist.update(self.entries)
        self.versions = versions

    def find(self, typed: str) -> list[str]:
        """Best first. Only the first of them are ranked in full, since an index of thousands takes seconds to build."""
        self.catch_up()
        docs, request = self.shortlist.find(typed)
        first = {doc: [text[:MAX_CHARACTERS] for text in self.entries[doc]] for doc in docs[:SHORTLIST]}
        ranked = Index(first, weights=(1, 1.6, 1)).rank(request) if first else []
        scores = {match.name: round(match.score, 1) for match in ranked}  # near equals stay newest first
        return sorted(docs, key=lambda doc: -scores.get(doc, 0))
