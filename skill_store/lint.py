"""The standard that seeds and proposals meet. A person's own skill needs only valid front matter."""

import re
from collections.abc import Collection

from skill_store.errors import SkillError
from skill_store.skill import Skill

SECTIONS = ("When to use", "Clarify", "Steps", "Tips", "Errors", "Example")
MODES = ("raster", "vector", "page")
MAX_TOKENS = 1_200
TOKEN = re.compile(r"[A-Za-z]{1,8}|\d{1,3}|[^\w\s]{1,3}|\w")


def tokens_in(text: str) -> int:
    """An estimate, since the models' tokenizers are not public."""
    return len(TOKEN.findall(text))


def lint(skill: Skill, tools: Collection[str], arguments: Collection[str] = ()) -> list[str]:
    """What is wrong with the text. `arguments` are the snake_case words, other than tools, that it may put in code."""
    named = [word for word in re.findall(r"`([a-z]+(?:_[a-z]+)+)[`(]", skill.body) if word not in arguments]
    if skill.is_for_every_brief:  # it has no one job, so it needs no sections and no example
        problems = [] if skill.body else ["the body is empty"]
    else:
        problems, called = playbook_problems(skill)
        named += called
    return problems + [f"unknown tool {name}" for name in dict.fromkeys(named) if name not in tools]


def playbook_problems(skill: Skill) -> tuple[list[str], list[str]]:
    """The problems of a skill for one kind of job, and the tools that its metadata and example name."""
    problems = [f"missing section '## {heading}'" for heading in SECTIONS if not skill.sections.get(heading)]
    if skill.metadata.get("mode") not in MODES:
        problems.append(f"metadata.mode must be one of {', '.join(MODES)}")
    if (size := tokens_in(skill.body)) > MAX_TOKENS:
        problems.append(f"about {size} tokens, and the cap is {MAX_TOKENS}")
    named = skill.metadata.get("tools", "").replace(",", " ").split()
    if not named:
        problems.append("metadata.tools must list the tools in order")
    try:
        named += [str(call.get("tool")) if isinstance(call, dict) else "?" for call in skill.example()["calls"]]
    except (SkillError, TypeError) as error:
        problems.append(str(error))
    return problems, named
