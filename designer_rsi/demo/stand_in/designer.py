"""The stand-in as solver. All that it knows of design is the skills that it is given.

It runs the skill's example with the brief's quoted copy and hex colours put in, and then two kinds of sentence:
"`tool` with `{arguments}`", and "apply the `fix`" of findings, which may name their rules. It always runs
check_design, but acts on it only when told to.
"""

import json
import random
import re
from typing import Any

from evolution.models.api import JUST_CALL
from evolution.rollouts.cases import quoted_copy
from skill_store.errors import SkillError
from skill_store.skill import Skill

Call = dict[str, Any]
ORDER = re.compile(r"`(\w+)` with `(\{.*?\})`")
MOST_CHECKS = 3


def next_call(messages: list[dict[str, Any]], slip: float, chance: random.Random) -> tuple[str, dict[str, Any]] | None:
    """The tool to call now, or None when the work is done."""
    opening, _, brief = messages[0]["content"].partition("The brief:\n")
    brief = brief.removesuffix(JUST_CALL).strip()
    results = [block for message in messages[1:] for block in message.get("content", ()) if "tool_use_id" in block]
    if any(result.get("is_error") for result in results):
        return None
    replies = [json.loads(text) for text in opening.split("\n") if text[:1] == "{"] + [
        json.loads(r["content"][0]["text"]) for r in results
    ]
    if not replies:
        return "create_document", {"brief": brief, "preset": "instagram-portrait"}
    started, *since = replies
    doc, body = {"doc": started["doc"]}, "\n".join(skill.get("skill", "") for skill in started["skills"])
    if not since:
        copy = quoted_copy(brief) or [brief[:60]]
        calls = build(body, copy, re.findall(r"#[0-9a-fA-F]{6}\b", brief), started.get("size", [1080])[0])
        if chance.random() < slip:  # a lapse, as any model has
            calls += [{"tool": "add_text", "args": {"text": copy[0], "x": "99%", "y": "50%", "size": 90}}]
        return "batch", doc | {"calls": calls}
    rules = rules_to_fix(body)
    if "findings" not in since[-1]:
        return "check_design", doc
    if rules is None or len(since) >= 2 * MOST_CHECKS:
        return None
    fixes = [
        f["fix"]
        for f in since[-1]["findings"]
        if "fix" in f and (f["rule"] in rules if rules else f["severity"] == "error")
    ]
    return ("batch", doc | {"calls": fixes}) if fixes else None


def build(body: str, copy: list[str], colors: list[str], width: float) -> list[Call]:
    try:
        calls: list[Call] = Skill("", "", {}, body, body).example()["calls"]
    except SkillError:
        places = enumerate(copy)
        return [
            {"tool": "add_text", "args": {"text": t, "x": "8%", "y": f"{10 + 14 * n}%", "size": width / 16}}
            for n, t in places
        ]
    slots = [call for call in calls if "text" in call.get("args", {})]
    for call, text in zip(slots, copy, strict=False):
        call["args"]["text"] = text
    if slots and "parent" in (last := slots[-1])["args"]:  # a stack has room for more lines like its last
        more = enumerate(copy[len(slots) :])
        calls += [last | {"args": last["args"] | {"name": f"line {n}", "text": text}} for n, text in more]
    for call, color in zip([call for call in calls if call["tool"] == "define_swatch"], colors, strict=False):
        call["args"]["color"] = color
    return calls + [{"tool": tool, "args": json.loads(arguments)} for tool, arguments in ORDER.findall(body)]


def rules_to_fix(body: str) -> list[str] | None:
    """None if the skill never says to apply fixes, and empty if it names no rule."""
    lines = [line for line in body.splitlines() if re.search(r"apply (the|each|its) `fix`", line, re.IGNORECASE)]
    named = [word for line in lines for word in re.findall(r"`([\w-]+)`", line) if word not in ("fix", "check_design")]
    return named if lines else None
