"""A throwaway home that holds one case's inputs and one bank, and can reach nothing of the user's."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from design_tools.clients.book import client_book
from design_tools.clients.rules import NO_CLIENT
from design_tools.document.document import Document
from design_tools.outcome import IN_HOME
from design_tools.storage.store import Store, new_draft
from design_tools.storage.workspace import Workspace
from evolution.models.desk import Desk
from evolution.rollouts.cases import Case
from server.journal import Journal
from server.settings import Profile, Settings
from server.workers import Workers
from skill_store.bank import Bank


@contextmanager
def scratch(
    case: Case, bank: Bank, workers: Workers, profile: Profile = "compact"
) -> Iterator[tuple[Desk, str | None]]:
    """The desk, and the id of the case's document if it has one."""
    with tempfile.TemporaryDirectory(prefix="designer-rsi-", ignore_cleanup_errors=True) as folder:
        home, work = Path(folder).resolve() / "home", Path(folder).resolve() / "work"
        (home / "assets").mkdir(parents=True)
        for name, data in case.files.items():
            path = Workspace([home if name.startswith(IN_HOME) else work]).resolve(name.removeprefix(IN_HOME))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        for digest, data in case.assets.items():
            (home / "assets" / digest).write_bytes(data)
        doc = None
        if case.document:
            draft, store = new_draft(msgspec.json.decode(case.document, type=Document)), Store(home)
            with closing(store.db):
                (doc,) = store.commit([draft], "open_document")
        desk = Desk(Settings(home, (work,), profile), workers, seeds=None)
        if case.given:
            desk.client = case.given.client.name if case.given.client else NO_CLIENT
        if case.given and (case.given.client or case.given.rules):
            with client_book(home, create=True) as book:
                book.thaw(case.given, [doc] if doc else [])
        desk.bank, desk.journal = bank, Journal(None)
        with closing(desk.journal.db):
            yield desk, doc
