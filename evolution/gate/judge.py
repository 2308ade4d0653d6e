"""Two designs side by side, judged blind in both orders, each order in a fresh context."""

import re
from typing import Literal, NamedTuple

import msgspec
from pydantic import BaseModel

from evolution.grading.grades import Rollout
from evolution.models.model import Question, ask, prompt
from evolution.rollouts.cases import Case
from evolution.sidecar import Sidecar

VOTES = {"first": 1, "second": -1, "tie": 0}


class Preference(BaseModel):
    reason: str = ""
    better: Literal["first", "second", "tie"]


class Judged(NamedTuple):
    margin: float  # for the first of the two designs: 1 if it won in both orders, and -1 if it lost in both
    reasons: list[str]


async def judge(
    sidecar: Sidecar, case: Case, designs: tuple[Rollout, Rollout], names: tuple[str, str], owner: str
) -> Judged:
    """The judge never hears the `names`; they are put into its reasons afterwards."""

    async def in_order(step: int) -> tuple[int, str]:
        first, second = designs[::step]
        data = {
            "brief": case.brief,
            "user_said": msgspec.to_builtins(case.said),
            "pictures": ["Design 1"] * len(first.pictures) + ["Design 2"] * len(second.pictures),
        }
        unseen = {"pictures": [], "first": first.layers, "second": second.layers}
        pictures = [*first.pictures, *second.pictures]
        question = Question("grader", prompt(__file__, "judge"), data, Preference, pictures, unseen)
        said = await ask(sidecar.model, question, f"{owner}/{step}")
        reason = re.sub(r"[Dd]esign ([12])\b", lambda found: names[::step][int(found[1]) - 1], said.reason)
        return step * VOTES[said.better], re.sub(r"(^|[.!?] )the ", r"\1The ", reason)

    (one, why), (other, why_again) = await sidecar.each((1, -1), in_order)
    return Judged((one + other) / 2, [why, why_again])


def release(sidecar: Sidecar, owner: str) -> None:
    for step in (1, -1):
        sidecar.records.ledger.release(f"{owner}/{step}")
