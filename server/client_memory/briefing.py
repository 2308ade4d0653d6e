"""What a brief brings of its client, and keeping track of whose work each document is."""

import contextlib
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from design_tools.clients.book import CLIENTS, client_book
from design_tools.clients.rules import NO_CLIENT, Client, Given, name_of
from design_tools.errors import DesignError
from design_tools.outcome import Outcome
from server.client_memory.approved import approved_among
from server.client_memory.naming import Meant, akin, is_same, meant_by, named
from server.client_memory.roster import Roster, client_name, either
from server.journal import Journal
from server.settings import Settings
from server.workers import Workers

APPROVED_SHOWN, APPROVED_SIDE = 2, 420


@dataclass
class Briefing:
    """`is_sent` is true when the designer is the sidecar's model, which is told nothing private."""

    settings: Settings
    is_sent: bool
    given: Given = field(default_factory=Given)
    ask: str = ""
    problem: str = ""

    def read(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """The starter's arguments for the engine, to which a client is the name of a kit."""
        name = arguments.get("client")
        if not isinstance(name, str | int | None):
            return arguments  # for the engine to refuse
        name = str(name or "").strip()
        if name and not is_same(name, NO_CLIENT):
            client_name(name)
        try:
            self.look_up(name, str(arguments.get("brief")), str(arguments.get("doc") or ""))
        except (DesignError, OSError) as error:
            self.problem = f"no client's rules came with this brief: {error}"
        return arguments | {"client": self.given.client and self.given.client.kit}

    def look_up(self, name: str, brief: str, doc: str) -> None:
        with client_book(self.settings.home) as book:
            roster = Roster(self.settings.home, book)
            if name:
                meant = Meant() if is_same(name, NO_CLIENT) else named(name, roster.clients)
                if not (meant.client or meant.candidates or is_same(name, NO_CLIENT) or self.is_sent):
                    meant = Meant(Client(client_name(name)))
            else:
                meant = meant_by(brief, roster.clients)
                if own := roster.exactly(book.work([doc])[0]):  # a change request may merely mention another client
                    other = meant.client if meant.is_addressed and meant.client != own else None
                    meant = Meant(None, (other, own)) if other else Meant(own)
            client = meant.client
            self.given = Given(client, tuple(book.in_force(name_of(client), self.is_sent)))
            if self.is_sent:
                return  # it has nobody to ask, and other clients' names are not its to know
            if meant.candidates:
                self.ask = (
                    f"Is this work for {either(meant.candidates)}? Ask the user before you design, since no client's "
                    "rules or kit are given. If so, call start_revision with this brief and `client`."
                )
            elif client and (
                twins := [one for one in akin(client, roster.clients) if bool(one.kit) != bool(client.kit)]
            ):
                self.ask = (
                    f"Is {either(twins)} the same client? Ask the user. If so, set_client(name, aliases) joins their "
                    "rules and kit."
                )

    async def deliver(self, outcome: Outcome, workers: Workers, journal: Callable[[], Journal]) -> None:
        client, data = self.given.client, outcome.data
        if self.problem:
            data.setdefault("notes", []).append(self.problem)
        if client:
            data["client"] = client.name
        if self.given.rules:
            data["rules"] = {rule.id: rule.text for rule in self.given.rules}
            data["about_rules"] = (
                "The user's standing rules. They outrank skills; a later one outranks an earlier, and this brief "
                "outranks them."
            )
        if self.ask:
            data["ask"] = self.ask
        if client:
            with contextlib.suppress(DesignError, sqlite3.Error, OSError):
                await self.show_approved(client, outcome, workers, journal())

    async def show_approved(self, client: Client, outcome: Outcome, workers: Workers, journal: Journal) -> None:
        with client_book(self.settings.home) as book:
            docs = [doc for doc in book.documents_of(client.name) if doc != outcome.data["doc"]]
        designs = [
            one for one in approved_among(self.settings.home, journal, docs) if not (one.private and self.is_sent)
        ]
        for design in designs[:APPROVED_SHOWN]:
            look = {"doc": design.doc, "revision": design.revision, "max_size": APPROVED_SIDE}
            outcome.pictures += (await workers.call(self.settings, "preview_revision", look)).pictures
            about = {"pictured": [], "use": "The client approved these. Keep to their manner, with a new idea."}
            outcome.data.setdefault("approved", about)["pictured"].append(design.doc)

    def record(self, doc: str, episode: str | None) -> None:
        home, client = self.settings.home, self.given.client
        if self.problem or not (client or (home / CLIENTS).exists()):
            return
        with client_book(home, create=True) as book:
            if client and all(client.name != one.name for one in book.clients()):
                book.put_client(client)
            book.assign([doc], name_of(client), self.is_sent)
            if episode:
                book.freeze(episode, self.given)


def follow(settings: Settings, outcome: Outcome, doc: object, episode: str | None) -> None:
    """A document made from another is for the same client, and work that turns private takes its rules with it."""
    made = [key for key, head in outcome.heads.items() if doc and key != doc and head.changed]
    private = [key for key, head in outcome.heads.items() if head.private and head.changed]
    if (made or private) and (settings.home / CLIENTS).exists():
        with client_book(settings.home, create=True) as book:
            book.inherit(made, str(doc))
            book.make_private([*private, *filter(None, [episode])] if private else [])
