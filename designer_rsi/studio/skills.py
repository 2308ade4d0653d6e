"""The bank's skills and their versions, and pinning and rolling back."""

import json
import time
from pathlib import Path

from starlette.routing import Route

from design_tools.errors import DesignError, unknown
from designer_rsi.studio.endpoints import Asked, Json, in_turn
from designer_rsi.studio.learning import changed_lines
from evolution import control
from skill_store.skill import parse
from skill_store.store import SkillStore, Version

REREAD_SECONDS = 3


def version_row(version: Version) -> Json:
    about = {key: getattr(version, key) for key in ("number", "author", "cause", "created")}
    return about | {"retired": version.text is None, "proposal": json.loads(version.evidence).get("proposal")}


class Skills:
    def __init__(self, home: Path) -> None:
        self.skills, self.reread_at = SkillStore(home), 0.0

    def routes(self) -> list[Route]:
        return in_turn(
            ("GET", "skills", self.listed),
            ("GET", "skills/{name}", self.skill),
            ("POST", "skills/{name}/pin", self.pin),
            ("POST", "skills/{name}/rollback", self.roll_back),
        )

    def take_in_edits(self) -> None:
        """Those made by hand. It reads every file, which is too slow for each key of a search."""
        if time.monotonic() >= self.reread_at:
            with self.skills.editing():
                self.reread_at = time.monotonic() + REREAD_SECONDS

    def listed(self, asked: Asked) -> Json:
        """Those in service first."""
        self.take_in_edits()
        heads, pins = self.skills.heads(), self.skills.pins()
        bank = {name: parse(head.text) for name, head in heads.items() if head.text}
        described = {name: bank[name].description if name in bank else "" for name in (*heads, *self.skills.broken)}
        names = sorted(
            (name for name, description in described.items() if asked.search in f"{name}\n{description}".casefold()),
            key=lambda name: (name not in bank and name not in self.skills.broken, name),
        )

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
            "pinned": asked.name in self.skills.pins(),
            "broken": self.skills.broken.get(asked.name),
            "head": version_row(history[-1]),
            "previous": numbers[-2] if numbers[1:] else 0 if history[0].author == "sidecar" else None,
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
        return {"version": control.rollback(self.skills, asked.name, asked.version)}
