"""What is weakest in a logged design. Scores bunch, so a critic is asked for weaknesses, of sound work too."""

from collections.abc import Sequence
from typing import Literal

import msgspec
from pydantic import BaseModel, Field

from evolution.grading.grader import Exhibit, Judgement
from evolution.grading.grades import FLAWS, Flaw, Grade, Weakness
from evolution.models.model import Question, prompt
from evolution.rollouts.cases import label

MOST_WEAKNESSES = 4


class Noticed(BaseModel):
    kind: Flaw
    seen: str
    remedy: str
    applies_to: Literal["any design", "this kind of job", "this client"] = "any design"  # an agent has no schema


class Critique(Judgement):
    subject: str = ""
    weaknesses: list[Noticed] = Field(default=[])


def critique_of(
    exhibit: Exhibit, rivals: Sequence[tuple[str, bytes]], subjects: list[str], rules: Sequence[str] = ()
) -> Question[Critique]:
    """One request grades and criticises. `rivals` are the designs that the user chose between, each with its label."""
    grading = exhibit.question()
    labels = grading.data["pictures"]
    assert isinstance(labels, list)
    data = {
        **grading.data,
        "pictures": [*labels, *(name for name, _ in rivals)],
        "user_said": msgspec.to_builtins(exhibit.said),
        "kinds": FLAWS,
        "known_subjects": subjects,
        **({"client_rules": list(rules)} if rules else {}),
    }
    task, pictures = f"{grading.task}\n{prompt(__file__, 'critique')}", [*grading.pictures, *(p for _, p in rivals)]
    return Question("grader", task, data, Critique, pictures, grading.unseen)


def with_critique(grade: Grade, said: Critique) -> Grade:
    noticed = [one for one in said.weaknesses if one.applies_to != "this client"]
    weaknesses = [Weakness(n.kind, n.seen, n.remedy, n.applies_to == "any design") for n in noticed]
    return msgspec.structs.replace(grade, weaknesses=weaknesses[:MOST_WEAKNESSES], subject=label(said.subject))
