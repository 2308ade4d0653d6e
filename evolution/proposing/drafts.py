"""The forms in which a proposer answers, and the skill that each makes."""

import re
from typing import Literal

from pydantic import BaseModel

from server import catalogue
from skill_store.bank import EVERY_BRIEF, Bank
from skill_store.errors import SkillError
from skill_store.lint import SECTIONS
from skill_store.skill import Skill, compose


class SectionEdit(BaseModel):
    why: str
    section: Literal["When to use", "Clarify", "Steps", "Tips", "Errors", "Example"]
    text: str


class Description(BaseModel):
    why: str
    description: str


class Guide(BaseModel):
    """The body of a skill for every brief."""

    why: str
    body: str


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


Draft = SectionEdit | Description | Guide | WholeSkill


def drafted(draft: Draft, skill: Skill | None, bank: Bank) -> Skill:
    match draft:
        case WholeSkill():
            return whole(draft, skill, bank)
        case Guide() if skill:
            return compose(skill.name, skill.description, skill.metadata, draft.body)
        case Guide():
            return compose(EVERY_BRIEF, "Ground rules that come with each brief.", {"scope": "always"}, draft.body)
    assert skill
    if isinstance(draft, Description):
        return compose(skill.name, draft.description, skill.metadata, skill.body)
    text = re.sub(rf"\A\s*## {draft.section}\s*", "", draft.text)
    return skill.with_section(draft.section, fenced(text) if draft.section == "Example" else text)


def whole(draft: WholeSkill, skill: Skill | None, bank: Bank) -> Skill:
    name = skill.name if skill else re.sub(r"[^a-z0-9]+", "-", draft.name.lower()).strip("-")
    if not skill and name in bank.skills:
        raise SkillError("the name is taken: choose another")
    texts = draft.when_to_use, draft.clarify, draft.steps, draft.tips, draft.errors, fenced(draft.example)
    body = "\n\n".join(f"## {heading}\n{text.strip()}" for heading, text in zip(SECTIONS, texts, strict=True))
    tools = " ".join(dict.fromkeys(n for n in re.findall(r"\w+", body) if "_" in n and n in catalogue.everything()))
    return compose(
        name, draft.description, (skill.metadata if skill else {}) | {"mode": draft.mode, "tools": tools}, body
    )


def fenced(example: str) -> str:
    return example if "```json" in example else f"```json\n{example.strip().strip('`').strip()}\n```"
