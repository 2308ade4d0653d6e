"""The skills folder and every version that it has held."""

import json
import shutil
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple

from filelock import FileLock

from skill_store.bank import Bank
from skill_store.errors import SkillError, Unseen
from skill_store.skill import NAME, Skill, parse

SEEDS = Path(__file__).with_name("seeds")
FORMAT = 1
SCHEMA = f"""
    begin;
    create table versions (
        name text not null, number integer not null, text text, author text not null, cause text not null,
        evidence text not null, created real not null, written integer not null, primary key (name, number));
    create table pins (name text primary key);
    pragma user_version = {FORMAT};
    commit;
"""
Author = Literal["seed", "person", "sidecar"]


class Version(NamedTuple):
    name: str
    number: int
    text: str | None  # None once the skill is retired or deleted
    author: Author
    cause: str
    evidence: str  # JSON
    created: float
    written: bool  # False until the file holds it, so that a crash in between is finished later


class SkillStore:
    def __init__(self, home: Path, seeds: Path | None = SEEDS) -> None:
        self.folder = home / "skills"
        self.folder.mkdir(parents=True, exist_ok=True)
        self.lock = FileLock(home / "skills.lock", timeout=30)
        self.db = sqlite3.connect(home / "skills.db", timeout=30, check_same_thread=False)
        self.kept: list[Path] = []  # copies of files that were replaced before any version held their text
        self.erased: set[str] = set()
        self.broken: dict[str, str] = {}  # files that cannot be served, and why
        with self.lock:
            (found,) = self.db.execute("pragma user_version").fetchone()
            if found > FORMAT:
                raise SkillError(f"{home / 'skills.db'} was written by a newer designer-rsi; upgrade to open it")
            self.db.execute("pragma journal_mode = wal")
            self.db.execute("pragma synchronous = normal")
            self.db.execute("pragma secure_delete = on")
            if not found:
                self.db.executescript(SCHEMA)
        if seeds:
            self.plant(seeds)

    def path(self, name: str) -> Path:
        return self.folder / name / "SKILL.md"

    def heads(self) -> dict[str, Version]:
        query = "select * from versions where (name, number) in (select name, max(number) from versions group by name)"
        return {row[0]: Version(*row) for row in self.db.execute(query)}

    def history(self, name: str) -> list[Version]:
        return [
            Version(*row) for row in self.db.execute("select * from versions where name = ? order by number", [name])
        ]

    def bank(self) -> Bank:
        """The skills in service now. A broken file is stood in for by its last good version."""
        with self.editing() as heads:
            return Bank(parse(head.text) for head in heads.values() if head.text)

    @contextmanager
    def editing(self) -> Iterator[dict[str, Version]]:
        """Takes in what people did to the files, yields the heads, then brings the files up to date."""
        with self.lock:
            self.write_files()
            with self.db:
                self.read_files()
            with self.db:
                yield self.heads()
            self.write_files()

    def append(
        self, name: str, text: str | None, author: Author, cause: str, evidence: Any = None, written: bool = False
    ) -> None:
        self.db.execute(
            "insert into versions select ?1, coalesce(max(number), 0) + 1, ?2, ?3, ?4, ?5, ?6, ?7 "
            "from versions where name = ?1",
            [name, text, author, cause, json.dumps(evidence or {}), time.time(), written],
        )

    def read_files(self) -> None:
        heads, self.broken = self.heads(), {}
        present = {path.parent.name for path in self.folder.glob("[!.]*/SKILL.md")}
        for name in present:
            try:
                skill = read_skill(self.path(name))
            except (SkillError, OSError) as error:
                self.broken[name] = str(error)
                continue
            if name not in heads or heads[name].text != skill.text:
                self.append(name, skill.text, "person", "edited by hand", written=True)
        for name in heads.keys() - present:
            if heads[name].text is not None:
                self.append(name, None, "person", "deleted by hand", written=True)

    def write_files(self) -> None:
        waiting = self.db.execute("select name, text from versions where not written order by number").fetchall()
        for name, text in waiting:
            self.keep_unrecorded(name)
            if text is None:
                self.path(name).unlink(missing_ok=True)
                if self.path(name).parent.is_dir() and not any(self.path(name).parent.iterdir()):
                    shutil.rmtree(self.path(name).parent)
            else:
                self.path(name).parent.mkdir(exist_ok=True)
                (partial := self.path(name).with_name(".partial")).write_bytes(text.encode())
                partial.replace(self.path(name))
        if waiting:
            with self.db:
                self.db.execute("update versions set written = 1 where not written")

    def keep_unrecorded(self, name: str) -> None:
        """Every write and deletion passes here, so a broken or a very late edit by hand is never lost."""
        if not (path := self.path(name)).is_file():
            return
        known = self.erased | {version.text for version in self.history(name)}
        if path.read_text(encoding="utf-8-sig", errors="replace") not in known:
            (folder := self.folder.with_name("skills-kept")).mkdir(exist_ok=True)
            self.kept.append(Path(shutil.copyfile(path, folder / f"{name}-{time.time_ns()}.md")))

    def take_kept(self) -> list[Path]:
        """The copies that have been made since this was last asked, for telling the user."""
        kept, self.kept = self.kept, []
        return kept

    def plant(self, seeds: Path) -> None:
        """Adds new seeds, and refreshes those that nobody has changed."""
        texts = {path.parent.name: path.read_text(encoding="utf-8") for path in seeds.glob("*/SKILL.md")}
        with self.editing() as heads:
            for name in texts.keys() - self.broken.keys() - self.pins():
                if name not in heads or (heads[name].author == "seed" and heads[name].text != texts[name]):
                    self.append(name, texts[name], "seed", "shipped seed")

    def commit(
        self,
        changes: Mapping[str, Skill | None],
        author: Author,
        cause: str,
        evidence: Any = None,
        seen: Mapping[str, str | None] | None = None,
    ) -> None:
        """Ships all the changes or none; None retires a skill. `seen` has the texts that they were made from."""
        with self.editing() as heads:
            for name, skill in changes.items():
                current = heads[name].text if name in heads else None
                if not NAME.fullmatch(name):
                    raise SkillError(f"{name!r} is not a skill's name")
                if author == "sidecar" and name in self.pins():
                    raise Unseen(f"{name} is pinned; to let it change: designer-rsi skills pin {name} --off")
                if seen is not None and name in self.broken:
                    raise Unseen(f"{name} has a broken edit by hand, which is left as it is: {self.broken[name]}")
                if seen is not None and seen.get(name) != current:
                    raise Unseen(f"{name} was changed by someone else in the meantime")
                self.append(name, skill.text if skill else None, author, cause, evidence)

    def bank_at(self, moment: float) -> Bank:
        rows = self.db.execute("select text, max(number) from versions where created <= ? group by name", [moment])
        return Bank(parse(text) for text, _ in rows if text)

    def shipped_by(self, proposal: int) -> list[Version]:
        return [
            Version(*row)
            for row in self.db.execute(
                "select * from versions where json_extract(evidence, '$.proposal') = ?", [proposal]
            )
        ]

    def erase(self, proposal: int, texts: list[str]) -> int:
        """Removes a proposal's versions, and every copy of their texts, as if it had never shipped."""
        with self.editing():
            source = (
                "from versions where ?1 in (json_extract(evidence, '$.proposal'), json_extract(evidence, '$.undoes')) "
                "or text in (select value from json_each(?2))"
            )
            erased = self.db.execute(f"select name, text {source}", [proposal, json.dumps(texts)]).fetchall()
            self.erased |= {text for _, text in erased}
            self.db.execute(f"delete {source}", [proposal, json.dumps(texts)])
            for name in {name for name, _ in erased}:
                if not (left := self.history(name)):
                    self.append(name, None, "person", "forgotten")
                elif name not in self.broken:
                    self.db.execute(
                        "update versions set written = 0 where name = ? and number = ?", [name, left[-1].number]
                    )
        return len(erased)

    def pins(self) -> set[str]:
        return {name for (name,) in self.db.execute("select name from pins")}

    def pin(self, name: str, pinned: bool = True) -> None:
        with self.lock, self.db:
            self.db.execute(
                "insert or ignore into pins values (?)" if pinned else "delete from pins where name = ?", [name]
            )


def read_skill(path: Path) -> Skill:
    try:
        skill = parse(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise SkillError("the file is not UTF-8; save it again as UTF-8") from None
    if skill.name != path.parent.name:
        remedy = "change one of them" if NAME.fullmatch(path.parent.name) else "rename the folder"
        raise SkillError(f"the name {skill.name!r} must be the same as its folder's, {path.parent.name!r}: {remedy}")
    return skill
