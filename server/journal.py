"""The log of work that the sidecar learns from. An episode is one brief on one document."""

import json
import secrets
import time
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import msgspec

from design_tools.outcome import Outcome
from design_tools.storage.database import connect, in_memory, transaction
from skill_store.bank import Advice
from skill_store.skill import Skill

if TYPE_CHECKING:
    import sqlite_utils

IDLE_SECONDS = 15 * 60
LOGGED_CHARACTERS = 50_000
MIGRATIONS = [
    """
    create table episodes (
        id text primary key, doc text not null, brief text not null, starter text not null, arguments text not null,
        profile text not null, origin text not null, private integer not null, start_revision integer not null,
        final_doc text not null, final_revision integer not null, listed text not null, delivered text not null,
        inputs text not null default '{}', started real not null, active real not null,
        closed integer not null default 0, grade text);
    create index ungraded on episodes (started) where grade is null;
    create table documents (doc text primary key, episode text not null);
    create table calls (episode text not null, tool text not null, arguments text not null, result text not null,
        ok integer not null, at real not null);
    create index calls_by_episode on calls (episode);
    create table signals (episode text not null, kind text not null, comment text not null, source text not null,
        at real not null);
    create index signals_by_episode on signals (episode);
    create table suggestions (id integer primary key, episode text, text text not null, reason text not null,
        at real not null)
    """,
    """
    alter table episodes add column round integer;
    update episodes set round = 0 where grade is not null;
    alter table signals add column about text;
    alter table signals add column pair text;
    update signals set about = (select id from episodes where brief = comment and abs(started - at) < 60)
        where kind = 'next brief';
    create table hand_edits (doc text not null, before integer not null, after integer not null, changes text not null,
        names text not null, episode text, at real not null, told integer not null, primary key (doc, before));
    create table comments (doc text not null, text text not null, page text not null, x real not null, y real not null,
        layer text, across real not null, down real not null, place text not null, number integer not null,
        episode text, at real not null, told integer not null, done integer not null, reply text not null,
        primary key (doc, number));
    alter table suggestions add column seen text
    """,
]
Origin = Literal["client", "agent", "suite", "generated"]
SignalKind = Literal["good", "bad", "undo", "export", "next brief", "pick", "withdrawn", "hand edit", "comment"]
CORRECTIONS: tuple[SignalKind, ...] = ("next brief", "comment", "hand edit")
WORDS: tuple[SignalKind, ...] = ("good", "bad", "withdrawn", "pick", *CORRECTIONS)  # the user's own verdicts


class Pick(NamedTuple):
    """Two documents that the user chose between. Or two directions: then `other` holds both, at `revision`, and
    `chosen` carries the pick on."""

    chosen: str
    other: str
    revision: int = 0
    label: str = ""
    page: str = ""
    other_page: str = ""


class Suggestion(NamedTuple):
    id: int
    episode: str | None
    text: str
    reason: str
    at: float
    seen: str | None  # the skill when it was sent: "" if there was none, and None if that was not recorded


class Episode(msgspec.Struct, frozen=True):
    id: str
    doc: str
    brief: str
    starter: str  # the tool that began it
    arguments: dict[str, Any]
    profile: str
    origin: Origin
    private: bool
    start_revision: int
    final_doc: str
    final_revision: int
    listed: dict[str, str]  # each skill's name, and the digest of its version
    delivered: dict[str, str]
    inputs: dict[str, str]  # each file that was read, and the asset that holds it
    started: float
    active: float
    closed: bool
    grade: dict[str, Any] | None
    round: int | None = None  # the one that first graded it; 0 if that was not recorded

    @property
    def is_over(self) -> bool:
        return self.closed or time.time() - self.active > IDLE_SECONDS


def versions(skills: Iterable[Skill]) -> str:
    return json.dumps({skill.name: skill.digest for skill in skills})


def clipped(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))[:LOGGED_CHARACTERS]


class Journal:
    """Writes on the path of a call are plain SQL; sqlite-utils, which is slow to import, serves the readers."""

    def __init__(self, home: Path | None) -> None:
        self.db = connect(home / "journal.db", MIGRATIONS) if home else in_memory(MIGRATIONS)

    @cached_property
    def tables(self) -> "sqlite_utils.Database":
        import sqlite_utils

        return sqlite_utils.Database(self.db, execute_plugins=False)

    def episode_of(self, doc: object) -> str | None:
        row = self.db.execute("select episode from documents where doc = ?", [ascii(doc)[1:-1]]).fetchone()
        return str(row[0]) if row else None

    def begin(
        self, starter: str, arguments: dict[str, Any], outcome: Outcome, advice: Advice, profile: str, origin: Origin
    ) -> str:
        doc, episode, now, brief = outcome.data["doc"], f"e{secrets.token_hex(5)}", time.time(), str(arguments["brief"])
        head, skills = outcome.heads[doc], (versions(advice.listed), versions(advice.delivered))
        with transaction(self.db):
            if previous := self.episode_of(doc):
                self.close(previous)
                if not head.private:
                    self.signal(previous, "next brief", brief, about=episode)
            self.db.execute(
                "insert into episodes "
                "values (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?2, ?9, ?10, ?11, ?13, ?12, ?12, 0, null, null)",
                [
                    episode,
                    doc,
                    brief,
                    starter,
                    json.dumps(arguments),
                    profile,
                    origin,
                    head.private,
                    head.revision,
                    *skills,
                    now,
                    json.dumps(outcome.inputs),
                ],
            )
            self.db.execute("insert or replace into documents values (?, ?)", [doc, episode])
        return episode

    def record(self, episode: str, tool: str, arguments: dict[str, Any], result: Outcome | str) -> None:
        """Logs a call, with its outcome or its error. An edit reopens the episode and voids its grade."""
        done = isinstance(result, Outcome)
        with transaction(self.db):
            answer = result.data if isinstance(result, Outcome) else result
            row = [episode, tool, clipped(arguments), clipped(answer), done, time.time()]
            self.db.execute("insert into calls values (?, ?, ?, ?, ?, ?)", row)
            if isinstance(result, Outcome):
                self.follow(episode, tool, result)

    def follow(self, episode: str, tool: str, outcome: Outcome) -> None:
        if head := outcome.heads.get(doc := outcome.data.get("doc", "")):
            self.db.execute("insert or ignore into documents values (?, ?)", [doc, episode])
            if head.changed:
                self.db.execute(
                    "update episodes set final_doc = ?, final_revision = ?, active = ?, closed = 0, grade = null, "
                    "inputs = json_patch(inputs, ?) where id = ?",
                    [doc, head.revision, time.time(), json.dumps(outcome.inputs), episode],
                )
        for doc in (doc for doc, head in outcome.heads.items() if head.private):
            self.db.execute(
                "update episodes set private = 1 where id = ?2 or doc = ?1 or final_doc = ?1", [doc, episode]
            )
        if tool == "undo" or outcome.files:
            self.signal(episode, "export" if outcome.files else "undo")

    def deliver(self, episode: str, skills: list[Skill]) -> None:
        self.db.execute(
            "update episodes set delivered = json_patch(delivered, ?) where id = ?", [versions(skills), episode]
        )

    def signal(
        self,
        episode: str,
        kind: SignalKind,
        comment: str = "",
        source: Literal["client", "studio"] = "client",
        about: str | None = None,
        pair: Pick | None = None,
        at: float | None = None,
    ) -> None:
        """`about` is another episode whose words or design it brings in. The user's word is new evidence, so the
        episode is graded again. "withdrawn" cancels the studio's earlier thumbs."""
        row = [episode, kind, comment, source, at or time.time(), about, pair and json.dumps(pair)]
        self.db.execute("insert into signals values (?, ?, ?, ?, ?, ?, ?)", row)
        if kind in WORDS:
            self.db.execute("update episodes set grade = null where id = ?", [episode])

    def suggest(self, episode: str | None, text: str, reason: str, seen: str | None) -> None:
        """`seen` is the text that it replaces. The call names no document, so any private work under way is taken to
        be its source."""
        query = "select id from episodes where private and active > ?"
        (episode,) = self.db.execute(query, [time.time() - IDLE_SECONDS]).fetchone() or (episode,)
        row = [episode, text, reason, time.time(), seen or ""]
        self.db.execute("insert into suggestions values (null, ?, ?, ?, ?, ?)", row)

    def suggestions(self) -> list[Suggestion]:
        return [Suggestion(*row) for row in self.db.execute("select * from suggestions")]

    def drop_suggestion(self, number: int) -> None:
        self.db.execute("delete from suggestions where id = ?", [number])

    def close(self, episode: str) -> None:
        self.db.execute("update episodes set closed = 1 where id = ?", [episode])

    def close_all(self) -> None:
        self.db.execute("update episodes set closed = 1 where not closed")

    def episodes(self, where: str = "true", *values: object) -> list[Episode]:
        """Oldest first."""
        rows = list(self.tables.table("episodes").rows_where(where, values, order_by="started"))
        for row in rows:
            row |= {
                key: json.loads(row[key] or "null") for key in ("arguments", "listed", "delivered", "inputs", "grade")
            }
        return msgspec.convert(rows, list[Episode], strict=False)

    def rows(self, table: Literal["calls", "signals"], episode: str) -> list[dict[str, Any]]:
        return list(self.tables.table(table).rows_where("episode = ?", [episode], order_by="rowid"))

    def with_ids(self, ids: Iterable[str]) -> list[Episode]:
        return self.episodes("id in (select value from json_each(?))", json.dumps(list(ids)))

    def latest(self, count: int) -> list[Episode]:
        return self.episodes("id in (select id from episodes order by started desc limit ?)", count)

    def recently_active(self, count: int) -> list[Episode]:
        return self.episodes("id in (select id from episodes order by active desc limit ?)", count)

    def behind_a_remark(self, episode: str | None) -> list[Episode]:
        """The work that a call with no document may have come from: this episode, and any private work under way."""
        return self.episodes("id = ? or (private and active > ?)", episode, time.time() - IDLE_SECONDS)

    def unfinished(self) -> list[Episode]:
        return self.episodes("not closed and not private")

    def of_document(self, which: str) -> list[Episode]:
        """`which` may also be an episode."""
        return self.episodes("?1 in (id, doc, final_doc) or id = ?2", which, self.episode_of(which))

    def ungraded(self) -> list[Episode]:
        return [episode for episode in self.episodes("grade is null and not private") if episode.is_over]

    def replayable(self) -> list[Episode]:
        return self.episodes("not private and json_extract(grade, '$.kind') = 'replayable'")

    def with_engine_faults(self) -> list[Episode]:
        return self.episodes("""grade like '%"cause":"engine"%'""")

    def words(self, episodes: Iterable[str]) -> dict[str, list[dict[str, Any]]]:
        """The user's verdicts on each, but none that brings in private work."""
        found: dict[str, list[dict[str, Any]]] = {episode: [] for episode in episodes}
        where = (
            "episode in (select value from json_each(?)) and kind in (select value from json_each(?)) "
            "and not exists (select 1 from episodes where id = about and private)"
        )
        values = [json.dumps(list(found)), json.dumps(WORDS)]
        for row in self.tables.table("signals").rows_where(where, values, order_by="rowid"):
            found[row["episode"]].append(row | {"pair": row["pair"] and Pick(*json.loads(row["pair"]))})
        return found

    def picks(self) -> list[dict[str, Any]]:
        """Oldest first, and none that touches private work."""
        query = "select distinct episode from signals join episodes on id = episode where kind = 'pick' and not private"
        episodes = [episode for (episode,) in self.db.execute(query)]
        found = (signal for signals in self.words(episodes).values() for signal in signals if signal["pair"])
        return sorted(found, key=lambda signal: signal["at"])

    def quoting(self, episodes: Iterable[str]) -> set[str]:
        """The episodes whose signals bring in any of these."""
        query = "select episode from signals where about in (select value from json_each(?))"
        return {episode for (episode,) in self.db.execute(query, [json.dumps(list(episodes))])}

    def census(self) -> dict[int | None, Counter[str]]:
        """For each round, counts of the episodes that it first graded. None has those that no round has."""
        query = (
            "select round, count(*), sum(private), sum(json_extract(grade, '$.kind') is 'replayable'), "
            "sum(json_extract(grade, '$.passed') is 1) from episodes group by round"
        )
        keys = "episodes", "private", "graded", "passed"
        return {number: Counter(dict(zip(keys, row, strict=True))) for number, *row in self.db.execute(query)}

    def set_grade(self, episode: Episode, grade: str, signals: int, number: int) -> None:
        """Dropped if the user has edited, or given a verdict, since `episode` and its signals were read."""
        self.db.execute(
            "update episodes set grade = ?1, round = coalesce(round, ?5) where id = ?2 and active = ?3 "
            "and (select count(*) from signals where episode = ?2) = ?4",
            [grade, episode.id, episode.active, signals, number],
        )

    def erase(self, episodes: Iterable[str]) -> None:
        """With the signals that bring them into other episodes, and the grades that were made from those."""
        with transaction(self.db):
            for episode in self.with_ids(episodes):
                quoting = "id in (select episode from signals where about = ?)"
                self.db.execute(f"update episodes set grade = null where {quoting}", [episode.id])
                self.db.execute("delete from signals where about = ?", [episode.id])
                for table in ("calls", "signals", "documents", "suggestions", "hand_edits", "comments"):
                    self.db.execute(f"delete from {table} where episode = ?", [episode.id])
                self.db.execute("delete from episodes where id = ?", [episode.id])
