"""The stand-in as proposer. It works from the check findings of failures, and from the judges' reasons.

Its first idea is to copy what fixed those very designs. Once that has been refused, it states the rule behind it.
"""

import json
import random
from typing import Any

from designer_rsi.demo.stand_in.critic import Data, deliverable
from skill_store.skill import Skill

NOUNS = ("harbour", "orchard", "lantern", "summit", "meadow", "foundry", "compass", "thistle", "ember", "quarry")
ORNAMENTS = ((8, 8), (88, 10), (14, 30), (84, 34), (9, 52), (87, 56))
OCCASIONS = ("opening", "market", "festival", "workshop", "sale", "concert", "supper", "lecture", "fair", "retreat")


def findings(data: Data) -> list[Data]:
    return [unmet for failure in data.get("failures", ()) for unmet in failure["unmet"] if isinstance(unmet, dict)]


def general_rule(data: Data) -> str:
    rules = ", ".join(f"`{rule}`" for rule in sorted({finding["rule"] for finding in findings(data)}))
    return f"Run `check_design`, and apply the `fix` of each {rules} finding.".replace("  ", " ")


def edit(data: Data) -> Data:
    steps = Skill("", "", {}, data["skill"]["body"], "").sections.get("Steps", "")
    fixes = {finding["layer"]: finding["fix"] for finding in findings(data) if "fix" in finding}
    if data.get("refused") or not fixes:
        return {
            "why": "check each design and fix what is found",
            "section": "Steps",
            "text": f"{steps}\n- {general_rule(data)}",
        }
    orders = [f"- Then always call `{fix['tool']}` with `{json.dumps(fix['args'])}`." for fix in fixes.values()]
    return {"why": "always do what fixed one design", "section": "Steps", "text": "\n".join([steps, *orders])}


def describe(data: Data) -> Data:
    subjects = ", ".join(sorted({deliverable(failure["brief"]) for failure in data["failures"]}))
    return {
        "why": "use the words that people ask with",
        "description": f"{subjects.capitalize()}. {data['skill']['description']}",
    }


def lesson(data: Data) -> tuple[str, str]:
    """Why, and what to do about an empty page: scatter ornament, or, once the judges have disliked that, enlarge."""
    if any(
        "clutter" in why for one in data.get("refused", ()) for duel in one.get("duels", ()) for why in duel["reasons"]
    ):
        return "make the subject larger", '- Then call `scale_layer` with `{"layer": "art", "factor": 2}`.'
    dots = [{"x": f"{x}%", "y": f"{y}%", "width": "4%", "height": "3.2%", "fill": "#e4472e"} for x, y in ORNAMENTS]
    return "fill the empty space with ornament", "\n".join(
        f"- Then call `add_ellipse` with `{json.dumps(d)}`." for d in dots
    )


def guide(data: Data) -> Data:
    why, steps = lesson(data)
    return {"why": why, "body": steps}


def example(data: Data) -> Data:
    return {"example_json": write({"subject": "design", "failures": [{"canvas": {}, "unmet": []}]})["example"]}


def write(data: Data) -> Data:
    if "designs" in data and (skill := data.get("skill")):
        (why, steps), sections = lesson(data), Skill("", "", {}, skill["body"], "").sections
        fields = {heading.lower().replace(" ", "_"): text for heading, text in sections.items()}
        return (
            dict(skill) | fields | {"why": why, "mode": "vector", "steps": f"{fields['steps']}\n{steps}", "example": ""}
        )
    subject, canvas = (
        data["subject"],
        (data.get("failures") or data["designs"])[0]["canvas"] or {"preset": "instagram-portrait"},
    )
    column = {"name": "copy", "x": "8%", "y": "8%", "width": "84%", "height": "84%", "spacing": 12, "justify": "center"}
    calls: list[dict[str, Any]] = [{"tool": "add_frame", "args": column}]
    for name, size in (("headline", 44), ("subhead", 24), ("detail", 18)):
        calls.append({"tool": "add_text", "args": {"name": name, "text": name.title(), "parent": "copy", "size": size}})
    return {
        "why": "stack the copy in a frame so that it wraps",
        "name": data["subject"],
        "description": f"{subject.capitalize()} layouts.",
        "mode": "page",
        "when_to_use": f"Any {subject}.",
        "clarify": "The exact copy.",
        "steps": f"- Stack the lines with `add_frame` and `add_text`.\n- {general_rule(data)}",
        "tips": "Keep 8% clear on every side.",
        "errors": "| Symptom | Remedy |\n|---|---|\n| Text leaves the page | Put it in the frame |",
        "example": json.dumps({"document": canvas, "calls": calls}),
    }


def briefs(data: Data) -> Data:
    chance, subject = random.Random(data["subject"]), data["subject"].partition(".")[0].lower().removesuffix(" layouts")

    def phrase(most: int) -> str:
        return " ".join(chance.sample(NOUNS, chance.randint(1, most))).title()

    def brief() -> str:
        paper = chance.choice(["#16213a", "#22313a", "#2d1b2e", "#f4ecdc"])
        return f'A {subject} for the {phrase(1)} {chance.choice(OCCASIONS)}, on {paper}. Copy: "{phrase(3)}".'

    return {"briefs": [brief() for _ in range(data["count"])]}
