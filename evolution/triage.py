"""Grading logged episodes, and finding the cause of each failure."""

import logging
import re
from collections import Counter
from typing import Any

import msgspec
from pydantic import BaseModel

from design_tools.errors import DesignError
from evolution.cases import Case, at_revision, words_of
from evolution.faults import Void, is_engine_fault
from evolution.grader import Inspection, Judgement, exhibit, grade, inspect
from evolution.grades import Cause, Grade, Shortfall, graded, ungraded
from evolution.scratch import scratch
from evolution.sidecar import Sidecar
from server.journal import Episode
from skill_store.bank import Bank

log = logging.getLogger(__name__)
GROUP, SHORTFALLS_TRACED, LABELS_SHOWN = 200, 6, 60
OPENERS = ("a", "an", "the", "create", "design", "make", "please", "i", "we", "need", "want", "me", "for")


class Blame(BaseModel):
    subtask: str
    cause: Cause
    skill: str


class Attribution(BaseModel):
    causes: list[Blame]


def label(subtask: str) -> str:
    words = [re.sub(r"(?<=[^su])s$", "", word) for word in re.findall(r"[a-z0-9]+", subtask.lower())]
    return "-".join(word for word in words if word not in ("a", "an", "the"))[:48].strip("-") or "general"


async def grade_new(sidecar: Sidecar, bank: Bank) -> list[Grade]:
    episodes, grades = ungraded(sidecar.journal), list[Grade]()
    known = graded(sidecar.journal, "not json_extract(grade, '$.passed')") if episodes else []
    labels = Counter(s.subtask for _, result in known for s in result.shortfalls if s.cause == "uncovered")
    for start in range(0, len(episodes), GROUP):
        grades += await grade_group(sidecar, episodes[start : start + GROUP], bank, labels)
        log.info("graded %d of %d episodes: %d passed", len(grades), len(episodes), sum(g.passed for g in grades))
    return grades


async def grade_group(sidecar: Sidecar, episodes: list[Episode], bank: Bank, labels: Counter[str]) -> list[Grade]:
    views = await sidecar.each(episodes, lambda episode: view(sidecar, episode))
    pairs, model = list(zip(episodes, views, strict=True)), sidecar.model
    if sidecar.config.batch_grading and sidecar.config.grader == "model":
        shown = [(episode.id, *exhibit(episode.brief, *seen)) for episode, seen in pairs if isinstance(seen, tuple)]
        name = sidecar.config.grader_model
        await sidecar.gateway.prefetch(
            [(model.question(name, "grade", d, Judgement, p), f"grade/{e}") for e, d, p in shown]
        )

    async def finish(pair: tuple[Episode, Grade | tuple[Inspection | None, Inspection]]) -> Grade | None:
        (episode, seen), owner = pair, f"grade/{pair[0].id}"
        try:
            result = seen if isinstance(seen, Grade) else await grade(model, episode.brief, *seen, owner, triage=True)
            signals = sidecar.journal.rows("signals", episode.id)
            result = with_user_verdict(result, signals)
            if result.kind == "replayable" and not result.passed:
                await attribute(sidecar, episode, result, signals, bank, labels)
        except Void as fault:
            log.info("episode %s was not graded, and will be tried again: %s", episode.id, fault)
            sidecar.gateway.release(owner)
            return None
        sidecar.journal.set_grade(episode, msgspec.json.encode(result).decode(), len(signals))
        sidecar.gateway.release(owner)
        return result

    return [result for result in await sidecar.each(pairs, finish) if result]


async def view(sidecar: Sidecar, episode: Episode) -> Grade | tuple[Inspection | None, Inspection]:
    """The design before and after, or the grade of an episode in which nothing was designed."""

    async def look(doc: str, revision: int) -> Inspection:
        case = at_revision(sidecar.documents, Case(id=episode.id, brief=episode.brief), doc, revision)
        with scratch(case, Bank(()), sidecar.workers) as (service, copy):
            return await inspect(service, copy or "")

    is_new = episode.starter == "create_document"
    if (episode.final_doc, episode.final_revision) == (episode.doc, episode.start_revision):
        exported = any(signal["kind"] == "export" for signal in sidecar.journal.rows("signals", episode.id))
        tried = any(not call["ok"] for call in sidecar.journal.rows("calls", episode.id))
        if not tried and episode.origin == "client":
            return Grade("conversion" if exported and not is_new else "abandoned", False)
    try:
        before = None if is_new else await look(episode.doc, episode.start_revision)
        return before, await look(episode.final_doc, episode.final_revision)
    except (Void, DesignError, FileNotFoundError) as fault:
        return Grade("abandoned", False, shortfalls=[Shortfall(f"can be opened: {fault}", cause="engine")])


def with_user_verdict(result: Grade, signals: list[dict[str, Any]]) -> Grade:
    """The studio is the user's own word. A client's model only relays it, so there just a complaint counts."""
    verdicts = [s for s in signals if s["kind"] == "bad" or (s["kind"] == "good" and s["source"] == "studio")]
    last = next((s for s in reversed(verdicts) if s["source"] == "studio"), verdicts[-1] if verdicts else None)
    if last is None or result.kind in ("abandoned", "conversion"):
        return result
    if last["kind"] == "good":
        return result if any(s.finding for s in result.shortfalls) else Grade("replayable", True, result.score, "user")
    complaint = Shortfall(f"satisfies the user, who said: {last['comment'] or 'not good enough'}")
    return Grade("replayable", False, result.score, "user", [complaint, *result.shortfalls])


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
    followed = [bank.skills[name] for name in episode.delivered if name in bank.skills]
    if sidecar.config.grader == "checks":
        blames = [by_rule(episode.brief, followed[0].name if followed else "")] * len(result.shortfalls)
    else:
        query = " ".join([episode.brief, *(shortfall.requirement for shortfall in result.shortfalls)])
        others = [skill for skill in bank.search(query, 6) if skill not in followed]
        data = {
            "brief": episode.brief,
            "unmet": [shortfall.requirement for shortfall in result.shortfalls],
            "tool_errors": [error[:300] for error in refused[:4]],
            "user_signals": [f"{signal['kind']} {signal['comment'][:300]}".strip() for signal in signals[-6:]],
            "skills_given": {skill.name: skill.description for skill in followed},
            "skills_not_given": {skill.name: skill.description for skill in others},
            "known_subtasks": [name for name, _ in labels.most_common(LABELS_SHOWN)],
        }
        blames = (
            await sidecar.model.ask(sidecar.config.grader_model, "attribute", data, Attribution, f"grade/{episode.id}")
        ).causes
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
