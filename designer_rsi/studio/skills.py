"""The bank's skills and their versions, and pinning and rolling back."""

import json
from pathlib import Path

from starlette.routing import Route

from design_tools.errors import DesignError, unknown
from designer_rsi.studio.endpoints import Asked, Json, in_turn
from designer_rsi.studio.learning import changed_lines
from designer_rsi.studio.prose import prose
from designer_rsi.studio.pulse import skill_files
from designer_rsi.studio.shortlist import Shortlist
from evolution import control
from evolution.records import Records
from skill_store.bank import LISTED, Bank
from skill_store.skill import parse
from skill_store.store import SkillStore, Version


def version_row(version: Version) -> Json:
    about = {key: getattr(version, key) for key in ("number", "author", "cause", "created")}
    return about | {"retired": version.text is None, "proposal": json.loads(version.evidence).get("proposal")}


class Skills:
    def __init__(self, home: Path) -> None:
        self.home, self.skills, self.records = home, SkillStore(home), Records(home)
        self.files_read: int | None = None
        self.bank, self.shortlist = Bank([]), Shortlist()

    def routes(self) -> list[Route]:
        return in_turn(
            ("GET", "skills", self.listed),
            ("GET", "skills/{name}", self.skill),
            ("POST", "skills/{name}/pin", self.pin),
            ("POST", "skills/{name}/rollback", self.roll_back),
        )

    def take_in_edits(self) -> None:
        """Those made by hand. It reads every file, which is too slow for each key of a search."""
        if (files := skill_files(self.home)) != self.files_read:
            with self.skills.editing():
                self.files_read = files

    def found(self, typed: str, described: dict[str, str], bank: Bank) -> list[str]:
        """In the order of the agent's own search, whose first choices are listed whatever their words."""
        if bank.digest != self.bank.digest:  # the one that is kept has its index built
            self.bank = bank
        self.shortlist.update({name: (name, description) for name, description in described.items()})
        names, request = self.shortlist.find(typed)
        ranked = [skill.name for skill in self.bank.search(request, len(described))]
        chosen = [name for place, name in enumerate(ranked) if place < LISTED or name in names]
        return list(dict.fromkeys(chosen + names))

    def listed(self, asked: Asked) -> Json:
        """Those in service first, or the best match."""
        self.take_in_edits()
        heads, pins = self.skills.heads(), self.skills.pins()
        bank = {name: parse(head.text) for name, head in heads.items() if head.text}
        described = {name: bank[name].description if name in bank else "" for name in (*heads, *self.skills.broken)}
        names = sorted(described, key=lambda name: (name not in bank and name not in self.skills.broken, name))
        if asked.search:
            names = self.found(asked.search, {name: described[name] for name in names}, Bank(bank.values()))

        def row(name: str) -> Json:
            state = {"pinned": name in pins, "broken": self.skills.broken.get(name)}
            head = version_row(heads[name]) if name in heads else None
            return {"name": name, "description": described[name], "head": head} | state

        return asked.window(names, row)

    def history(self, name: str) -> list[Version]:
        if not (history := self.skills.history(name)):
            raise DesignError(self.skills.broken.get(name) or unknown("skill", name, self.skills.heads()))
        return history

    def skill(self, asked: Asked) -> Json:
        self.take_in_edits()
        if asked.name in self.skills.broken and not self.skills.history(asked.name):
            file = str(self.skills.path(asked.name))
            return {"name": asked.name, "head": None, "broken": self.skills.broken[asked.name], "file": file}
        history = self.history(asked.name)
        numbers = [version.number for version in history]
        if (number := asked.version or numbers[-1]) not in numbers:
            raise DesignError(f"{asked.name} has no version {number}; its last is {numbers[-1]}")
        at = numbers.index(number)
        shown, before = history[at], history[at - 1] if at else None
        skill = parse(shown.text) if shown.text else None
        return {
            "name": asked.name,
            "description": skill and skill.description,
            "body": skill and skill.body,
            "prose": skill and prose(skill.body),
            "pinned": asked.name in self.skills.pins(),
            "broken": self.skills.broken.get(asked.name),
            "head": version_row(history[-1]),
            "previous": control.version_before(self.skills, asked.name),
            "shown": version_row(shown),
            "before": before and before.number,
            "diff": changed_lines(asked.name, before.text if before else None, shown.text),
            "versions": asked.window(history[::-1], version_row),
        }

    def pin(self, asked: Asked) -> Json:
        self.history(asked.name)
        self.skills.pin(asked.name, pinned := asked.one_of("on", "off") == "on")
        return {"pinned": pinned}

    def roll_back(self, asked: Asked) -> Json:
        number = control.rollback(self.skills, self.records, asked.name, asked.version)
        return {"version": number, "kept": [str(path) for path in self.skills.take_kept()]}
