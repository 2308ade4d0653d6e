"""A fixed set of skills, and finding the ones that fit a request."""

import hashlib
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from skill_store.request import asks_for_several, for_one
from skill_store.search import Index, Match
from skill_store.skill import Skill

LISTED = 4
WHEN_TO_USE_CHARACTERS = 600
ALWAYS_CHARACTERS = 6_000  # of all the skills that come with every brief
EVERY_BRIEF = "every-brief"  # the one of them that the sidecar revises


class Advice(NamedTuple):
    delivered: list[Skill]  # in full: the best if it clearly fits, its prerequisites, then those for every brief
    listed: list[Skill]  # by name


class Bank:
    def __init__(self, skills: Iterable[Skill]) -> None:
        self.skills = {skill.name: skill for skill in sorted(skills, key=lambda skill: skill.name)}

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256("".join(skill.digest for skill in self.skills.values()).encode()).hexdigest()[:12]

    def text_of(self, name: str) -> str | None:
        return self.skills[name].text if name in self.skills else None

    def changed(self, added: Iterable[Skill] = (), removed: Iterable[str] = ()) -> "Bank":
        kept = {name: skill for name, skill in self.skills.items() if name not in set(removed)}
        return Bank((kept | {skill.name: skill for skill in added}).values())

    @cached_property
    def index(self) -> Index:
        return Index({name: searched_texts(skill) for name, skill in self.skills.items()}, weights=(1.6, 1.1, 1, 0.4))

    def search(self, query: str, limit: int = LISTED) -> list[Skill]:
        """Best first."""
        return [self.skills[match.name] for match in self.index.rank(query)[:limit]]

    def with_prerequisites(self, skill: Skill) -> list[Skill]:
        return [
            skill,
            *(self.skills[name] for name in skill.prerequisites if name in self.skills and name != skill.name),
        ]

    @cached_property
    def always(self) -> Advice:
        """The skills for every brief. Those that would pass the cap are only named, and a person's own come first."""
        advice, room = Advice([], []), ALWAYS_CHARACTERS
        for skill in sorted(self.skills.values(), key=lambda skill: skill.name == EVERY_BRIEF):
            if skill.is_for_every_brief:
                fits = len(skill.body) <= room
                room -= len(skill.body) * fits
                (advice.delivered if fits else advice.listed).append(skill)
        return advice

    def room_for(self, name: str) -> int:
        """The characters that the other skills for every brief leave to this one."""
        return ALWAYS_CHARACTERS - sum(len(skill.body) for skill in self.always.delivered if skill.name != name)

    def advise(self, brief: str) -> Advice:
        beside = [skill for skill in self.skills.values() if asks_for_several(brief, skill.several)]
        if beside:
            brief = for_one(brief, [thing for skill in beside for thing in skill.several])
        ranked = ((match, self.skills[match.name]) for match in self.index.rank(brief))
        matches = [match for match, skill in ranked if not (skill.is_for_every_brief or skill in beside)][:LISTED]
        found = [self.skills[match.name] for match in matches]
        delivered = self.with_prerequisites(found[0]) if matches and clearly_fits(*matches[:2]) else []
        delivered += [skill for skill in (*beside, *self.always.delivered) if skill not in delivered]
        return Advice(delivered, [skill for skill in (*found, *self.always.listed) if skill not in delivered])


def searched_texts(skill: Skill) -> tuple[str, str, str]:
    what_it_is, _, uses = skill.description.partition(". ")
    return what_it_is, uses, skill.sections.get("When to use", "")[:WHEN_TO_USE_CHARACTERS]


def clearly_fits(best: Match, runner_up: Match | None = None) -> bool:
    """One shared word is chance ("book me a flight"), unless it is the thing that the skill makes."""
    is_ahead = runner_up is None or runner_up.score < 0.85 * best.score
    shares_several_words = best.words >= 1.5 and best.score >= 2.4
    return best.named >= 0.7 or shares_several_words or (best.kind_named and best.score >= 1 and is_ahead)
