"""`clients.db`: the clients, their rules, and whose work each document and episode is."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
from msgspec.structs import replace

from design_tools.clients.rules import Client, Given, Rule, name_of
from design_tools.errors import DesignError
from design_tools.storage.database import connect, damage_advice, in_memory, is_damage, transaction

CLIENTS = "clients.db"
MIGRATIONS = [
    """
    create table clients (name text primary key, body blob not null);
    create table rules (id text primary key, client text, body blob not null);
    create index rules_by_client on rules (client);
    create table documents (doc text primary key, client text, is_sent integer not null);
    create table briefs (episode text primary key, client text, given blob not null);
    create table corrections (episode text not null, digest text not null, client text, primary key (episode, digest))
    """
]


@contextmanager
def client_book(home: Path, create: bool = False) -> Iterator["Book"]:
    """With `create`, the block is one transaction. A home with no clients has no file, and reads as empty."""
    path = home / CLIENTS
    try:
        with closing(connect(path, MIGRATIONS) if create or path.exists() else in_memory(MIGRATIONS)) as db:
            if create:
                with transaction(db):
                    yield Book(db)
            else:
                yield Book(db)
    except (sqlite3.Error, msgspec.DecodeError) as error:
        is_damaged = is_damage(error) or isinstance(error, msgspec.DecodeError)
        raise DesignError(damage_advice(path) if is_damaged else f"{path} could not be used: {error}") from error


class Book:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def clients(self) -> list[Client]:
        return [msgspec.json.decode(body, type=Client) for (body,) in self.db.execute("select body from clients")]

    def put_client(self, client: Client) -> None:
        self.db.execute("insert or replace into clients values (?, ?)", [client.name, msgspec.json.encode(client)])

    def move_client(self, old: str, new: str) -> None:
        """Its rules and work become another's."""
        for rule in self.rules_of(old):
            self.put(replace(rule, client=new))
        for table in ("documents", "briefs", "corrections"):
            self.db.execute(f"update {table} set client = ? where client = ?", [new, old])
        self.db.execute("delete from clients where name = ?", [old])

    def forget_client(self, name: str) -> None:
        for table in ("rules", "documents", "briefs", "corrections"):
            self.db.execute(f"delete from {table} where client = ?", [name])
        self.db.execute("delete from clients where name = ?", [name])

    def rules(self, where: str = "true", *values: object) -> list[Rule]:
        """Oldest first."""
        rows = self.db.execute(f"select body from rules where {where}", values)
        return sorted((msgspec.json.decode(body, type=Rule) for (body,) in rows), key=lambda rule: rule.at)

    def rules_of(self, client: str | None) -> list[Rule]:
        return self.rules("client is ?", client)

    def rule(self, key: str) -> Rule:
        if not (found := self.rules("id = ?", key)):
            raise DesignError(f"no rule {key[:40]!r}; list the rules to see their ids")
        return found[0]

    def in_force(self, client: str | None, is_sent: bool = False) -> list[Rule]:
        """The user's own and then the client's, so that a later one outranks an earlier. `is_sent` is true of work
        that the sidecar's model does."""
        rules = self.rules_of(None) + (self.rules_of(client) if client else [])
        return [rule for rule in rules if not (rule.waits or (is_sent and rule.private))]

    def put(self, rule: Rule) -> None:
        if rule.replaces and not rule.waits:
            self.forget(rule.replaces)
            rule = replace(rule, replaces=None)
        row = [rule.id, rule.client, msgspec.json.encode(rule)]
        self.db.execute("insert or replace into rules values (?, ?, ?)", row)

    def forget(self, key: str) -> None:
        self.db.execute("delete from rules where id = ?", [key])

    def confirm(self, key: str, where: str) -> Rule:
        """Only a person's own act may lead here: no tool does."""
        if (rule := self.rule(key)).waits:
            self.put(rule := replace(rule, waits="", history=(*rule.history, f"confirmed {where}")))
        return rule

    def assign(self, docs: Iterable[str], client: str | None, is_sent: bool) -> None:
        self.db.executemany("insert or replace into documents values (?, ?, ?)", [(d, client, is_sent) for d in docs])

    def inherit(self, docs: Iterable[str], original: str) -> None:
        query = "insert or ignore into documents select ?, client, is_sent from documents where doc = ?"
        self.db.executemany(query, [(doc, original) for doc in docs])

    def work(self, docs: Iterable[str]) -> tuple[str | None, bool]:
        """The client of the first of them that is known, and whether the sidecar's model works on it."""
        for doc in docs:
            if row := self.db.execute("select client, is_sent from documents where doc = ?", [doc]).fetchone():
                return row[0], bool(row[1])
        return None, False

    def documents_of(self, client: str) -> list[str]:
        return [doc for (doc,) in self.db.execute("select doc from documents where client = ?", [client])]

    def freeze(self, episode: str, given: Given) -> None:
        row = [episode, name_of(given.client), msgspec.json.encode(given)]
        self.db.execute("insert or replace into briefs values (?, ?, ?)", row)

    def frozen(self, episode: str) -> Given:
        """As it may be sent: without the rules that came from private work."""
        row = self.db.execute("select given from briefs where episode = ?", [episode]).fetchone()
        given = msgspec.json.decode(row[0], type=Given) if row else Given()
        return replace(given, rules=tuple(rule for rule in given.rules if not rule.private))

    def thaw(self, given: Given, docs: Iterable[str]) -> None:
        """Fills a replay's empty book."""
        if given.client:
            self.put_client(given.client)
        for rule in given.rules:
            self.put(rule)
        self.assign(docs, name_of(given.client), is_sent=True)

    def make_private(self, work: Collection[str]) -> None:
        """The rules that came from these episodes or documents, frozen copies included."""
        for key in work:
            for rule in self.rules("instr(body, cast(? as blob))", f'"{key}"'):
                self.put(replace(rule, private=True))
            for episode, given in self.briefs_with(key):
                rules = (replace(r, private=r.private or key in r.episodes + r.docs) for r in given.rules)
                self.refreeze(episode, replace(given, rules=tuple(rules)))

    def briefs_with(self, key: str) -> list[tuple[str, Given]]:
        rows = self.db.execute("select episode, given from briefs where instr(given, cast(? as blob))", [f'"{key}"'])
        return [(episode, msgspec.json.decode(given, type=Given)) for episode, given in rows]

    def refreeze(self, episode: str, given: Given) -> None:
        self.db.execute("update briefs set given = ? where episode = ?", [msgspec.json.encode(given), episode])

    def erase(self, episodes: Collection[str]) -> tuple[int, set[str]]:
        """Erases the rules that came from these. Returns how many, and the other episodes that were given one."""
        erased, given_one = [rule for rule in self.rules() if set(rule.episodes) & set(episodes)], set()
        for rule in erased:
            self.forget(rule.id)
        for source in episodes:
            for episode, given in self.briefs_with(source):
                self.refreeze(episode, replace(given, rules=tuple(r for r in given.rules if source not in r.episodes)))
                given_one.add(episode)
            for table in ("briefs", "corrections"):
                self.db.execute(f"delete from {table} where episode = ?", [source])
        return len(erased), given_one

    def clients_by_episode(self) -> dict[str, str | None]:
        return dict(self.db.execute("select episode, client from briefs"))

    def corrections(self) -> dict[tuple[str, str], str | None]:
        """Those that a rule has been suggested for, by episode and digest, each with its client."""
        return {(episode, digest): client for episode, digest, client in self.db.execute("select * from corrections")}

    def note_correction(self, episode: str, digest: str, client: str | None) -> None:
        self.db.execute("insert or replace into corrections values (?, ?, ?)", [episode, digest, client])
