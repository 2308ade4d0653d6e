"""Widening writes a new skill; deepening revises, merges or retires an old one."""

import json
import re
from typing import Any, Literal

from pydantic import BaseModel

from evolution.agenda import Target
from evolution.cases import words_of
from evolution.records import Kind, Proposal
from evolution.screening import logged_text, screen
from evolution.sidecar import Sidecar
from server import catalogue
from server.journal import Episode
from server.replies import signature
from skill_store.bank import Bank
from skill_store.errors import SkillError
from skill_store.lint import MAX_TOKENS
from skill_store.skill import Skill, compose

DRAFTS, CALL_CHARACTERS, SUCCESSES_READ = 3, 2_500, 2
BASIC_TOOLS = ("add_frame", "add_text", "add_rectangle")


class SectionEdit(BaseModel):
    why: str
    section: Literal["When to use", "Clarify", "Steps", "Tips", "Errors", "Example"]
    text: str


class Description(BaseModel):
    why: str
    description: str


class WholeSkill(BaseModel):
    why: str
    name: str
    description: str
    mode: Literal["raster", "vector", "page"]
    when_to_use: str
    clarify: str
    steps: str
    tips: str
    errors: str
    example: str


class Example(BaseModel):
    example_json: str


Draft = SectionEdit | Description | WholeSkill
ANSWERS: dict[Kind, type[Draft]] = {"edit": SectionEdit, "describe": Description}


async def propose(sidecar: Sidecar, target: Target, bank: Bank, successes: list[Episode], number: int) -> Proposal:
    """A proposal that has passed the lint and is open for the gate, or one that the lint has refused."""
    kind, skill = target.kind, bank.skills.get(target.name)
    free = (
        [s for s in bank.search(skill.description, 4) if s is not skill and s.name not in sidecar.skills.pins()]
        if skill
        else []
    )
    kind = "retire" if kind == "merge" and not free else kind
    absorbed = free[0] if kind == "merge" else None
    failures = [target.failures[episode] for episode in target.for_the_proposer()]
    examples = [episode for episode in successes if target.name in episode.delivered][:SUCCESSES_READ]
    read = [episode for episode, _ in failures] + examples
    seen: dict[str, str | None] = {old.name: old.text for old in (skill, absorbed) if old}
    proposal = Proposal(id=number, kind=kind, target=target.name, changes=dict.fromkeys(seen), seen=seen, cause="")
    proposal.read = sorted({episode.id for episode in read}.union(*(earlier.read for earlier in target.refused)))
    if kind == "retire":
        proposal.cause = f"retire: {len(target.failures)} failures, and {len(target.refused)} revisions were refused"
        return proposal

    data: dict[str, Any] = {
        "subject": target.name.removeprefix("gap:").replace("-", " "),
        "skill": skill and {"name": skill.name, "description": skill.description, "body": skill.body},
        "merge_with": absorbed and absorbed.text,
        "failures": [
            work_of(sidecar, episode) | {"unmet": [s.finding or s.requirement for s in shortfalls]}
            for episode, shortfalls in failures
        ],
        "successes": [work_of(sidecar, episode) for episode in examples],
        "refused": [{"added": added_lines(earlier), "verdict": earlier.reason} for earlier in target.refused[-3:]],
        "token_cap": MAX_TOKENS,
    }
    data["tools"] = tools_for(json.dumps(data["failures"]), skill)
    logged, answer = logged_text(sidecar, read), ANSWERS.get(kind, WholeSkill)
    for _ in range(DRAFTS):
        task, asked = (
            f"craft {kind if kind in ANSWERS else 'write example'}",
            {key: value for key, value in data.items() if value},
        )
        draft = await sidecar.model.ask(sidecar.config.proposer_model, task, asked, answer, f"proposal/{number}/draft")
        if isinstance(draft, WholeSkill):
            draft = await completed(sidecar, draft, data["subject"] if kind == "widen" else "", number)
        try:
            new = drafted(draft, skill, bank)
            proposal.changes = dict.fromkeys(seen) | {new.name: new.text}
            proposal.seen = {new.name: None} | seen
            proposal.cause = f"{kind}: {' '.join(draft.why.split())[:300]}"
            problems = await screen(sidecar, proposal, bank, logged, target.refused)
            after = proposal.applied_to(bank)
            if kind in ("widen", "describe") and not any(new in after.advise(e.brief).delivered for e, _ in failures):
                problems.append(f"search would not find it: start its description with '{data['subject']}'")
        except SkillError as error:
            problems = [str(error)]
        if not problems:
            return proposal
        data |= {"your_last_draft": draft.model_dump(), "why_it_was_not_used": problems}
    # A draft that failed the lint may hold a user's text, so none of it is kept.
    reason = "lint: " + "; ".join(dict.fromkeys(problem.partition(":")[0] for problem in problems))
    return Proposal(
        id=number,
        kind=kind,
        target=target.name,
        changes={},
        seen={},
        cause=kind,
        read=proposal.read,
        status="refused",
        reason=reason,
    )


async def completed(sidecar: Sidecar, draft: WholeSkill, subject: str, number: int) -> WholeSkill:
    """Supplies what a weaker model leaves out: the subject, for search to find, and an example that can run."""
    if not set(words_of(subject)) <= set(words_of(draft.description)):
        draft = draft.model_copy(update={"description": f"{subject.capitalize()}. {draft.description}"})
    if '"calls"' in draft.example:
        return draft
    about, owner = {"description": draft.description, "steps": draft.steps}, f"proposal/{number}/draft"
    answer = await sidecar.model.ask(sidecar.config.proposer_model, "example", about, Example, owner)
    return draft.model_copy(update={"example": answer.example_json})


def work_of(sidecar: Sidecar, episode: Episode) -> dict[str, Any]:
    calls = [
        f"{call['tool']} {call['arguments']}" + ("" if call["ok"] else f" -> error {call['result'][:300]}")
        for call in sidecar.journal.rows("calls", episode.id)
        if call["tool"] not in ("preview", "export", "describe_document")
    ]
    canvas = {key: value for key, value in episode.arguments.items() if key in ("preset", "width", "height", "bleed")}
    text = "\n".join(calls)
    half = CALL_CHARACTERS // 2
    return {
        "brief": episode.brief,
        "canvas": canvas,
        "calls": text if len(text) <= 2 * half else f"{text[:half]} ... {text[-half:]}",
    }


def tools_for(failures: str, skill: Skill | None) -> dict[str, str]:
    mentioned = re.findall(r"[a-z]+(?:_[a-z]+)+", f"{failures} {skill.text if skill else ' '.join(BASIC_TOOLS)}")
    known = catalogue.everything()
    return {name: signature(known[name]) for name in list(dict.fromkeys(n for n in mentioned if n in known))[:14]}


def drafted(draft: BaseModel, skill: Skill | None, bank: Bank) -> Skill:
    if isinstance(draft, WholeSkill):
        name = skill.name if skill else re.sub(r"[^a-z0-9]+", "-", draft.name.lower()).strip("-")
        if not skill and name in bank.skills:
            raise SkillError("the name is taken: choose another")
        headings = "When to use", "Clarify", "Steps", "Tips", "Errors", "Example"
        texts = draft.when_to_use, draft.clarify, draft.steps, draft.tips, draft.errors, fenced(draft.example)
        body = "\n\n".join(f"## {heading}\n{text.strip()}" for heading, text in zip(headings, texts, strict=True))
        tools = " ".join(dict.fromkeys(n for n in re.findall(r"\w+", body) if "_" in n and n in catalogue.everything()))
        return compose(
            name, draft.description, (skill.metadata if skill else {}) | {"mode": draft.mode, "tools": tools}, body
        )
    assert skill
    if isinstance(draft, Description):
        return compose(skill.name, draft.description, skill.metadata, skill.body)
    assert isinstance(draft, SectionEdit)
    text = re.sub(rf"\A\s*## {draft.section}\s*", "", draft.text)
    return skill.with_section(draft.section, fenced(text) if draft.section == "Example" else text)


def fenced(example: str) -> str:
    return example if "```json" in example else f"```json\n{example.strip().strip('`').strip()}\n```"


def added_lines(proposal: Proposal) -> str:
    return "\n".join(line[1:] for line in proposal.diff().splitlines() if line.startswith("+") and line[:3] != "+++")[
        :1500
    ]
