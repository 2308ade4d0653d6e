"""The clients with their rules, kits and approved designs; writing, confirming and forgetting rules."""

import contextlib
import zipfile
from collections.abc import Iterator
from pathlib import Path

import msgspec
from starlette.routing import Route

from design_tools.clients.book import client_book
from design_tools.clients.rules import Client, Rule, name_of
from design_tools.document.styles import BrandKit
from design_tools.document.summary import caption
from design_tools.storage.shelf_names import DAMAGED, saved_path
from design_tools.storage.store import Store
from designer_rsi.studio.endpoints import Asked, Json, in_turn
from server.client_memory.approved import Approved, approved_among
from server.client_memory.roster import Roster
from server.journal import Journal

APPROVED_SHOWN = 12


class Clients:
    """A request's `name` is a client, or nobody for the user's own rules; its `comment` is what they typed."""

    def __init__(self, home: Path) -> None:
        self.home, self.journal, self.store = home, Journal(home), Store(home)
        with client_book(home, create=True):
            pass  # the pulse watches its file

    def routes(self) -> list[Route]:
        return in_turn(
            ("GET", "clients", self.listed),
            ("GET", "client", self.client),
            ("POST", "client/aliases", self.set_aliases),
            ("POST", "client/remove", self.remove),
            ("POST", "rules", self.write),
            ("POST", "rules/{case}", self.decide),
        )

    @contextlib.contextmanager
    def roster(self, create: bool = False) -> Iterator[Roster]:
        with client_book(self.home, create) as book:
            yield Roster(self.home, book)

    def listed(self, asked: Asked) -> Json:
        with self.roster() as roster:
            rules = roster.book.rules()

        def row(client: Client | None) -> Json:
            own = [rule for rule in rules if rule.client == name_of(client)]
            waiting = sum(bool(rule.waits) for rule in own)
            return self.about(client) | {"rules": len(own) - waiting, "waiting": waiting}

        found = [one for one in roster.clients if asked.search in " ".join(one.names).casefold()]
        found.sort(key=lambda one: not any(rule.waits and rule.client == one.name for rule in rules))
        return asked.window(found, row) | {"own": row(None), "waiting": sum(bool(rule.waits) for rule in rules)}

    def about(self, client: Client | None) -> Json:
        return {"name": client.name, "aliases": client.aliases, "kit": self.kit(client.kit)} if client else {}

    def kit(self, name: str | None) -> Json | None:
        if not name:
            return None
        try:
            with zipfile.ZipFile(saved_path(self.home / "brand-kits", name)) as archive:
                kit = msgspec.json.decode(archive.read("content.json"), type=BrandKit)
        except (*DAMAGED, OSError):
            return None
        return {
            "colors": [{"name": color.swatch, "hex": color.hex} for color in kit.colors],
            "fonts": list(dict.fromkeys(filter(None, (kit.heading_font, kit.body_font)))),
            "logos": list(kit.logos),
        }

    def client(self, asked: Asked) -> Json:
        with self.roster() as roster:
            client = roster.existing(asked.name) if asked.name else None
            rules = roster.book.rules_of(name_of(client))
            docs = roster.book.documents_of(client.name) if client else []
        texts, approved = {rule.id: rule.text for rule in rules}, approved_among(self.home, self.journal, docs)

        def row(rule: Rule) -> Json:
            facts = {key: getattr(rule, key) for key in ("id", "text", "check", "waits", "origin", "private")}
            return facts | {"replaces": texts.get(rule.replaces or "")}

        designs = [self.design(one) for one in approved[:APPROVED_SHOWN]]
        return self.about(client) | {"rules": list(map(row, rules)), "approved": designs}

    def design(self, approved: Approved) -> Json:
        document = self.store.load(self.store.revision(approved.doc, approved.revision))
        page = {"number": 1} | {key: getattr(document.pages[0], key) for key in ("id", "width", "height")}
        return approved._asdict() | {"title": caption(document), "page": page}

    def set_aliases(self, asked: Asked) -> Json:
        with self.roster(create=True) as roster:
            aliases = [alias for alias in asked.comment.split(",") if alias.strip()]
            client = roster.described(asked.name, None if asked.choice == "add" else aliases, None, None)
            roster.put(asked.name, client)
        return {"name": client.name}

    def remove(self, asked: Asked) -> Json:
        with self.roster(create=True) as roster:
            return {"rules": roster.remove(asked.name)}

    def write(self, asked: Asked) -> Json:
        with self.roster(create=True) as roster:
            return {"id": roster.write(asked.comment, asked.name, "studio").id}

    def decide(self, asked: Asked) -> Json:
        choice = asked.one_of("confirm", "forget", "reword", "reword, same check")
        with self.roster(create=True) as roster:
            rule = roster.book.rule(asked.case)
            if choice == "confirm":
                roster.book.confirm(rule.id, "in the studio")
            elif choice == "forget":
                roster.book.forget(rule.id)
            else:
                roster.reword(rule.id, asked.comment, "studio", {} if choice == "reword" else rule.check)
        return {"id": rule.id}
