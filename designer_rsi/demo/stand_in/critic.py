"""The stand-in as grader, critic, judge and reviewer. It searches the text, and measures the pictures."""

import io
import re
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageFilter

from evolution.rollouts.cases import quoted_copy, words_of

Data = dict[str, Any]  # a question's data, with its pictures under "jpegs"
TIMID = 0.12  # a subject that covers less of the page than this is called small


class Measure(NamedTuple):
    subject: float  # the share of the page under broad shapes
    clutter: float  # and under small marks, text among them


def measured(jpeg: bytes) -> Measure:
    (picture := Image.open(io.BytesIO(jpeg))).draft("RGB", (200, 200))
    pixels = np.asarray(picture.convert("RGB").resize((160, 160)), int)
    inked = np.abs(pixels - pixels[2, 2]).sum(axis=2) > 60
    opened = Image.fromarray(inked.astype(np.uint8)).filter(ImageFilter.MinFilter(11)).filter(ImageFilter.MaxFilter(11))
    broad = np.asarray(opened, bool)
    return Measure(float(broad.mean()), float((inked & ~broad).mean()))


def shown(brief: str, text: str) -> dict[str, bool]:
    text = " ".join(words_of(text))
    return {f"shows line {n}": " ".join(words_of(copy)) in text for n, copy in enumerate(quoted_copy(brief), 1)} or {
        "has text": bool(text)
    }


def grade(data: Data) -> Data:
    met = shown(data["brief"], data["text"])
    return {
        "kind": "replayable" if len(words_of(data["brief"])) > 3 else "underspecified",
        "requirements": [{"requirement": requirement, "met": is_met} for requirement, is_met in met.items()],
    }


def weaknesses(data: Data) -> list[Data]:
    """It has one opinion: where there is a subject, it should be large."""
    share = measured(data["jpegs"][data["pictures"].index("the design")]).subject if data["jpegs"] else 0
    small = {"kind": "subject", "seen": f"The art covers {share:.0%} of the page, and the rest is empty."}
    return [small | {"remedy": "Fill the page.", "applies_to": "this kind of job"}] if 0 < share < TIMID else []


def judge(data: Data) -> Data:
    """It likes a large subject, and dislikes clutter."""
    if not data["jpegs"]:
        return {"reason": "It cannot see either design.", "better": "tie"}
    first, second = (measured(data["jpegs"][data["pictures"].index(f"Design {side}")]) for side in (1, 2))
    larger, cleaner = first.subject - second.subject, second.clutter - first.clutter
    lead, why = (larger, "a larger subject") if abs(larger) > 0.03 else (cleaner, "less clutter")
    if abs(lead) < 0.005:
        return {"reason": "They measure alike.", "better": "tie"}
    return {"reason": f"Design {1 if lead > 0 else 2} has {why}.", "better": "first" if lead > 0 else "second"}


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
