"""Whether one design is sound. The grader never learns which skill or arm made it."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from evolution.grading.grades import Grade, Shortfall
from evolution.grading.inspection import Inspection
from evolution.models.model import Question, prompt
from evolution.rollouts.cases import Remark, quoted_copy, words_of

COPY_CHARACTERS = 20_000


class Requirement(BaseModel):
    requirement: str
    met: bool


class Judgement(BaseModel):
    kind: Literal["replayable", "underspecified", "conversion"]
    requirements: list[Requirement] = Field(min_length=1)
    other_words: list[str] = []


@dataclass(frozen=True)
class Exhibit:
    """A design, with all that it is graded by."""

    brief: str
    said: list[Remark]
    before: Inspection | None
    after: Inspection

    @property
    def errors(self) -> list[Shortfall]:
        """Those that the work introduced."""
        inherited = {(error["rule"], error.get("layer")) for error in self.before.errors} if self.before else set()
        return [
            Shortfall(f"no {error['rule']} error in {error.get('layer')!r}", error)
            for error in self.after.errors
            if (error["rule"], error.get("layer")) not in inherited
        ]

    @property
    def missing_copy(self) -> list[str]:
        """Quoted words that were there at the start may be the ones to replace, so they are not required."""
        texts = [f" {' '.join(words_of(' '.join(one.copy)))} " for one in (self.before, self.after) if one]
        wanted = {copy: " ".join(words_of(copy)) for copy in quoted_copy(self.brief)}
        return [copy for copy, words in wanted.items() if words and not any(f" {words} " in text for text in texts)]

    def question(self) -> Question[Judgement]:
        start = self.before.pictures[:1] if self.before else []
        data = {
            "brief": self.brief,
            "complaints": [remark.words for remark in self.said if remark.kind == "complaint"],
            "pictures": ["the file that the designer started from"] * len(start)
            + ["the design"] * len(self.after.pictures),
            "text": "\n".join(self.after.copy)[:COPY_CHARACTERS],
            "quoted_but_not_in_text": self.missing_copy,
        }
        pictures, unseen = [*start, *self.after.pictures], {"pictures": [], "layers": self.after.layers}
        return Question("grader", prompt(__file__, "grade"), data, Judgement, pictures, unseen)

    def by_checks(self) -> Grade:
        shortfalls = self.errors + [Shortfall(f"shows the copy {copy!r}") for copy in self.missing_copy]
        return Grade("replayable", not shortfalls, float(not shortfalls), "checks", shortfalls)

    def by_model(self, said: Judgement) -> Grade:
        """One missed requirement, or one error, makes a design unsound, whatever else is good in it."""
        errors, unmet = self.errors, [Shortfall(each.requirement) for each in said.requirements if not each.met]
        kind = "replayable" if said.kind == "conversion" and not self.before else said.kind  # it had no file to convert
        score = round(1 - len(unmet) / len(said.requirements), 3)
        by: Literal["checks", "model"] = "checks" if errors else "model"
        return Grade(kind, not (errors or unmet), score, by, errors + unmet, words=said.other_words)
