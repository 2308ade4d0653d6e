"""The lint that a proposal passes before any replay is paid for."""

import re

from pydantic import BaseModel

from evolution.models.model import Question, ask, prompt
from evolution.proposing.privacy import leaks
from evolution.proposing.sources import sources
from evolution.records import Proposal
from evolution.sidecar import Sidecar
from server.examples import example_problems, text_problems
from skill_store.bank import Bank
from skill_store.skill import Skill


class Review(BaseModel):
    orders: list[str] = []
    only_design_craft: bool


async def screen(sidecar: Sidecar, proposal: Proposal, bank: Bank, refused: list[Proposal]) -> list[str]:
    """Each problem as `kind: details`."""
    old, logged = "\n".join(filter(None, proposal.seen.values())), sources(sidecar, proposal, refused)
    tried = [*proposal.seen.values(), *(text for earlier in refused for text in earlier.changes.values())]
    problems = []
    for skill in filter(None, proposal.skills.values()):
        if skill.text.split() in [text.split() for text in tried if text]:
            return ["the same as the current skill or a refused one: change what it tells the designer to do"]
        problems += leaks(f"{skill.text}\n{proposal.cause}", old, logged)
        problems += [f"format: {problem}" for problem in format_problems(skill, proposal, bank)]
        known = bank.skills.get(skill.name)
        if not problems and not (known and known.sections.get("Example") == skill.sections.get("Example")):
            problems += [f"the example does not run clean: {p}" for p in await example_problems(skill, sidecar.workers)]
    if not problems and sidecar.config.grader == "model":
        # This reader has seen none of the logged text, so it has had no orders from it.
        question = Question("grader", prompt(__file__, "review"), {"change": proposal.diff()}, Review)
        review = await ask(sidecar.model, question, f"proposal/{proposal.id}/draft")
        if review.orders or not review.only_design_craft:
            found = ", ".join(f'"{order[:300]}"' for order in review.orders[:3]) or "one"
            problems.append(f"gives an instruction that is not design craft: a second reader found {found}")
    return problems


def format_problems(skill: Skill, proposal: Proposal, bank: Bank) -> list[str]:
    """A person's own skill need not meet the standard, so an edit answers only for what it makes worse."""
    known = bank.skills[skill.name] if proposal.kind in ("edit", "describe") else None
    inherited = {without_numbers(problem) for problem in text_problems(known)} if known else set()
    has_grown = known and len(skill.text) > len(known.text)
    problems = [p for p in text_problems(skill) if without_numbers(p) not in inherited or ("tokens" in p and has_grown)]
    if skill.is_for_every_brief and len(skill.body) > (room := bank.room_for(skill.name)):
        problems.append(f"{len(skill.body):,} characters, and the skills for every brief leave room for {room:,}")
    return problems


def without_numbers(problem: str) -> str:
    return re.sub(r"\d+", "", problem)
