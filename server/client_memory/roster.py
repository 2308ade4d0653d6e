"""Every client, and the changes that chat, the command line and the studio make alike."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from design_tools.clients.book import Book
from design_tools.clients.rules import LONGEST_NAME, LONGEST_RULE, NO_CLIENT, Check, Client, Rule, Source, one_line
from design_tools.clients.wording import plain
from design_tools.errors import DesignError, unknown
from design_tools.storage.shelf_names import saved_names
from server.client_memory.naming import is_same, named

MOST_RULES = 40  # for one client, so that a brief's reply always has room for them all
RULE_CHARACTERS = 5_000


class Roster:
    def __init__(self, home: Path, book: Book) -> None:
        self.book, self.kits = book, saved_names(home / "brand-kits")
        self.clients = [replace(client, kit=self.kit_of(client)) for client in book.clients()]
        taken = [name for client in self.clients for name in (*client.names, client.kit) if name]
        self.clients += (Client(kit, kit=kit) for kit in self.kits if not any(is_same(kit, name) for name in taken))
        self.clients.sort(key=lambda client: client.name.casefold())

    def kit_of(self, client: Client) -> str | None:
        wanted = filter(None, (client.kit, *client.names))
        return next((kit for name in wanted for kit in self.kits if is_same(kit, name)), None)

    def exactly(self, name: str | None) -> Client | None:
        return next((one for one in self.clients if name and any(is_same(name, own) for own in one.names)), None)

    def existing(self, name: str) -> Client:
        if (client := self.existing_or_new(name)) not in self.clients:
            raise unknown("client", name, (one.name for one in self.clients))
        return client

    def existing_or_new(self, name: str) -> Client:
        meant = named(name := client_name(name), self.clients)
        if meant.candidates:
            raise DesignError(
                f"client: {name!r} could be {either(meant.candidates)}. Ask the user which, and give that name; for "
                "a new client, call set_client first"
            )
        return meant.client or Client(name)

    def described(self, name: str, aliases: Sequence[str] | None, kit: str | None, rename: str | None) -> Client:
        """The client as it would be with these changes. An alias that is another client's whole name joins the two."""
        client = self.exactly(name) or Client(client_name(name))
        if kit and not any(is_same(kit, own) for own in self.kits):
            raise unknown("brand kit", kit, self.kits)
        names = client.aliases if aliases is None else tuple(dict.fromkeys(map(client_name, aliases)))
        new = Client(client_name(rename) if rename else client.name, names, kit or client.kit)
        for own in new.names:
            if (other := self.exactly(own)) and other != client:
                if own == new.name or not is_same(own, other.name):
                    raise DesignError(f"{own!r} already means {other.name!r}")
                new = replace(new, aliases=(*new.aliases, *other.aliases), kit=new.kit or other.kit)
        return new

    def put(self, name: str, client: Client) -> None:
        for old in {self.exactly(one) for one in (name, *client.names)}:
            if old and old.name != client.name:
                self.book.move_client(old.name, client.name)
        self.book.put_client(client)

    def remove(self, name: str) -> int:
        """By its whole name only. Returns how many rules went with it."""
        if not (client := self.exactly(name)):
            raise unknown("client", name, (one.name for one in self.clients))
        count = len(self.book.rules_of(client.name))
        self.book.forget_client(client.name)
        return count

    def require_room(self, rule: Rule) -> None:
        kept = [one for one in self.book.rules_of(rule.client) if one.id not in (rule.id, rule.replaces)]
        if len(kept) >= MOST_RULES or sum(len(one.text) for one in (*kept, rule)) > RULE_CHARACTERS:
            raise DesignError(
                f"{rule.client or 'the user'} has as many rules as a brief can carry ({MOST_RULES}, or "
                f"{RULE_CHARACTERS:,} characters); replace or forget one"
            )

    def add(self, rule: Rule) -> None:
        self.require_room(rule)
        if rule.client:
            self.book.put_client(self.exactly(rule.client) or Client(rule.client))
        self.book.put(rule)

    def write(self, text: str, client: str | None, source: Source, check: Check | None = None) -> Rule:
        """By the person's own hand, so it is in force at once."""
        owner = self.existing_or_new(client).name if client else None
        self.add(rule := Rule(client=owner, text=rule_text(text), check=check or {}, source=source))
        return rule

    def reword(self, key: str, text: str, source: Source, check: Check | None = None) -> Rule:
        """Other words may mean something else, so the old check goes with the old words."""
        rule, text = self.book.rule(key), rule_text(text)
        if check is None:
            check = rule.check if plain(text) == plain(rule.text) else {}
        history = tuple(dict.fromkeys((*rule.history, f"edited in the {source}")))
        self.add(rule := replace(rule, text=text, check=check, history=history, waits=""))
        return rule


def rule_text(text: str) -> str:
    return one_line(text, "rule", LONGEST_RULE)


def client_name(name: str) -> str:
    if is_same(name := one_line(name, "client", LONGEST_NAME), NO_CLIENT):
        raise DesignError(f"client: {NO_CLIENT!r} is not a name; leave it out for all of the user's work")
    return name


def either(clients: Sequence[Client]) -> str:
    return " or ".join(repr(client.name) for client in clients[:6])
