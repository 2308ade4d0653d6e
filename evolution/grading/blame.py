"""The cause of each failure."""

from collections import Counter
from typing import Any

from pydantic import BaseModel

from evolution.faults import is_engine_fault
from evolution.grading.grades import Cause, Grade, Shortfall, skills_given
from evolution.models.model import Question, ask, prompt
from evolution.rollouts.cases import label, words_of
from evolution.sidecar import Sidecar
from server.journal import Episode
from skill_store.bank import Bank

SHORTFALLS_TRACED, LABELS_SHOWN = 6, 60
OPENERS = ("a", "an", "the", "create", "design", "make", "please", "i", "we", "need", "want", "me", "for")


class Blame(BaseModel):
    subtask: str
    cause: Cause
    skill: str


class Attribution(BaseModel):
    causes: list[Blame]


async def attribute(
    sidecar: Sidecar, episode: Episode, result: Grade, signals: list[dict[str, Any]], bank: Bank, labels: Counter[str]
) -> None:
    """Gives each shortfall a subtask and one cause."""
    result.shortfalls = result.shortfalls[:SHORTFALLS_TRACED] or [Shortfall("looks professionally designed")]
    refused = [call["result"] for call in sidecar.journal.rows("calls", episode.id) if not call["ok"]]
    if any(is_engine_fault(error.removeprefix('"')) for error in refused):
        for shortfall in result.shortfalls:
            shortfall.cause = "engine"
        return
    followed = skills_given(episode, bank)
    if sidecar.config.grader == "checks":
        blames = [by_rule(episode.brief, followed[0].name if followed else "")] * len(result.shortfalls)
    else:
        query = " ".join([episode.brief, *(shortfall.requirement for shortfall in result.shortfalls)])
        others = [skill for skill in bank.search(query, 6) if skill not in followed and not skill.is_for_every_brief]
        data = {
            "brief": episode.brief,
            "unmet": [shortfall.requirement for shortfall in result.shortfalls],
            "tool_errors": [error[:300] for error in refused[:4]],
            "user_signals": [f"{signal['kind']} {signal['comment'][:300]}".strip() for signal in signals[-6:]],
            "skills_given": {skill.name: skill.description for skill in followed},
            "skills_not_given": {skill.name: skill.description for skill in others},
            "known_subtasks": [name for name, _ in labels.most_common(LABELS_SHOWN)],
        }
        question = Question("grader", prompt(__file__, "attribute"), data, Attribution)
        blames = (await ask(sidecar.model, question, f"grade/{episode.id}")).causes
    for shortfall, blame in zip(result.shortfalls, blames, strict=False):
        cause, skill = blame.cause, blame.skill if blame.skill in bank.skills else ""
        if cause in ("skill", "retrieval"):  # the log, not the model, knows which skills were given
            cause = "uncovered" if not skill else "skill" if skill in episode.delivered else "retrieval"
        shortfall.subtask, shortfall.cause = label(blame.subtask), cause
        shortfall.skill = skill if cause in ("skill", "retrieval") else ""
        labels[shortfall.subtask] += cause == "uncovered"


def by_rule(brief: str, followed: str) -> Blame:
    """With no model to ask, the subtask is the whole deliverable, as the brief's opening words name it."""
    opening = [word for word in words_of(brief) if word not in OPENERS][:2]
    return Blame(subtask=" ".join(opening), cause="skill" if followed else "uncovered", skill=followed)
