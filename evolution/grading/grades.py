"""A design's grade and critique, as the journal and the records store them."""

from typing import Any, Literal

import msgspec

from evolution.config import Config
from server.journal import Episode, Journal
from skill_store.bank import Bank
from skill_store.skill import Skill

CAUGHT_UP = 50
Kind = Literal["replayable", "underspecified", "abandoned", "conversion"]
Cause = Literal["skill", "uncovered", "retrieval", "engine", "input", "taste"]
# A fixed list, so that critics who never meet name the same weakness alike.
Flaw = Literal["idea", "subject", "composition", "hierarchy", "type", "colour", "spacing", "filler", "finish", "copy"]
FLAWS: dict[Flaw, str] = {
    "idea": "a generic idea that does not act out the message",
    "subject": "a main picture that is small, crude or missing",
    "composition": "a stock or unbalanced composition",
    "hierarchy": "a message that does not read at once",
    "type": "type that is poorly chosen, poorly set or too small",
    "colour": "colour that is dull, muddy or wrong for the job",
    "spacing": "cramped, uneven or nearly touching parts",
    "filler": "ornament that adds nothing",
    "finish": "flat or careless finish",
    "copy": "wording that is weak, missing or too long",
}


class Shortfall(msgspec.Struct):
    """A requirement that was not met, and later its subtask and cause."""

    requirement: str
    finding: dict[str, Any] | None = None
    subtask: str = ""
    cause: Cause | None = None
    skill: str = ""


class Weakness(msgspec.Struct):
    """What keeps a design, sound or not, from being better."""

    kind: Flaw
    seen: str
    remedy: str
    is_general: bool  # it could mar any design, and not only this kind of job


class Grade(msgspec.Struct):
    kind: Kind
    passed: bool
    score: float = 0  # the share of requirements that are met
    by: Literal["model", "checks", "user", "triage"] = "triage"
    shortfalls: list[Shortfall] = []
    weaknesses: list[Weakness] | None = None  # None if it has had no critique
    subject: str = ""  # the kind of job
    words: list[str] = []  # those in its pictures that no text layer holds

    @property
    def is_sound(self) -> bool:
        """A grade of format 1 could pass with a requirement unmet."""
        return self.passed and not self.shortfalls


class Rollout(msgspec.Struct):
    grade: Grade | None  # None is void
    pictures: list[bytes] = []
    errors: int = 0
    layers: list[dict[str, Any]] = []
    copy: list[str] = []
    tokens: int = 0  # that the design took, without its grading
    fault: str = ""

    @property
    def passed(self) -> bool | None:
        return self.grade.passed if self.grade else None

    @property
    def picture(self) -> bytes | None:
        return self.pictures[0] if self.pictures else None


def grade_of(episode: Episode) -> Grade | None:
    return msgspec.convert(episode.grade, Grade) if episode.grade else None


def graded(journal: Journal) -> list[tuple[Episode, Grade]]:
    """The episodes that are evidence."""
    return [(episode, msgspec.convert(episode.grade, Grade)) for episode in journal.replayable()]


def skills_given(episode: Episode, bank: Bank) -> list[Skill]:
    """Those for its kind of job, the best match first."""
    given = (bank.skills[name] for name in episode.delivered if name in bank.skills)
    return [skill for skill in given if not skill.is_for_every_brief]


def to_grade(journal: Journal, config: Config) -> list[Episode]:
    """The finished episodes with no grade, and the recent ones that were graded without a critique."""
    recent = [(e, grade_of(e)) for e in journal.latest(CAUGHT_UP) if not e.private and config.grader == "model"]
    return [e for e, g in recent if g and g.kind == "replayable" and g.weaknesses is None] + journal.ungraded()
