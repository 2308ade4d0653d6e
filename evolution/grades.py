"""A design's grade as the journal stores it."""

from typing import Any, Literal

import msgspec

from server.journal import Episode, Journal

Kind = Literal["replayable", "underspecified", "abandoned", "conversion"]
Cause = Literal["skill", "uncovered", "retrieval", "engine", "input"]


class Shortfall(msgspec.Struct):
    """A requirement that was not met, and later its subtask and cause."""

    requirement: str
    finding: dict[str, Any] | None = None
    subtask: str = ""
    cause: Cause | None = None
    skill: str = ""


class Grade(msgspec.Struct):
    kind: Kind
    passed: bool
    score: float = 0
    by: Literal["model", "checks", "user", "triage"] = "triage"
    shortfalls: list[Shortfall] = []


def ungraded(journal: Journal) -> list[Episode]:
    return [episode for episode in journal.episodes("grade is null and not private") if episode.is_over]


def graded(journal: Journal, where: str = "true", *values: object) -> list[tuple[Episode, Grade]]:
    """The episodes that are evidence."""
    episodes = journal.episodes(f"not private and json_extract(grade, '$.kind') = 'replayable' and ({where})", *values)
    return [(episode, msgspec.convert(episode.grade, Grade)) for episode in episodes]
