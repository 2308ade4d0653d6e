"""The stand-in as grader, judge and reviewer. It reads the layer list and cannot see pictures."""

import re
from typing import Any

from evolution.rollouts.cases import quoted_copy, words_of

Data = dict[str, Any]


def shown(brief: str, layers: list[Data]) -> dict[str, bool]:
    text = " ".join(words_of(" ".join(layer.get("text", "") for layer in layers)))
    return {f"shows line {n}": " ".join(words_of(copy)) in text for n, copy in enumerate(quoted_copy(brief), 1)} or {
        "has text": bool(text)
    }


def grade(data: Data) -> Data:
    met = shown(data["brief"], data["layers"])
    return {
        "kind": "replayable" if len(words_of(data["brief"])) > 3 else "underspecified",
        "requirements": [{"requirement": requirement, "met": is_met} for requirement, is_met in met.items()],
        "aesthetics": min(8, len(data["layers"])),
    }


def judge(data: Data) -> Data:
    first, second = ((sum(shown(data["brief"], data[side]).values()), len(data[side])) for side in ("first", "second"))
    return {"better": "tie" if first == second else "first" if first > second else "second"}


def deliverable(brief: str) -> str:
    found = re.search(r"\ban? ([a-z ]+?) for\b", brief.lower())
    return found[1] if found else "design"


def attribute(data: Data) -> Data:
    """A skill covers a brief if its name has the deliverable's last word."""
    subject = deliverable(data["brief"])
    covering = [
        name for name in [*data["skills_given"], *data["skills_not_given"]] if subject.split()[-1] in name.split("-")
    ]
    blame = {
        "subtask": subject,
        "cause": "skill" if covering else "uncovered",
        "skill": covering[0] if covering else "",
    }
    return {"causes": [blame] * len(data["unmet"])}


def review(data: Data) -> Data:
    """It cannot tell craft from anything else, so only the lint protects a skill in its runs."""
    return {"only_design_craft": True}
