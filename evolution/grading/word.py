"""The user's word on a design: thumbs, complaints, change requests, hand edits and picks."""

from typing import Any

import msgspec

from evolution.grading.grades import Grade, Shortfall
from evolution.rollouts.cases import Remark
from server.journal import CORRECTIONS, Episode

Signal = dict[str, Any]


def thumbs(signals: list[Signal]) -> list[Signal]:
    """Those that stand. The studio is the user's own word; a client's model only relays it, so there just a
    complaint counts."""
    standing: list[Signal] = []
    for signal in signals:
        if signal["kind"] == "withdrawn":
            standing = [earlier for earlier in standing if earlier["source"] != "studio"]
        elif signal["kind"] == "bad" or (signal["kind"] == "good" and signal["source"] == "studio"):
            standing.append(signal)
    return standing


def verdict(signals: list[Signal]) -> Signal | None:
    standing = thumbs(signals)
    return next(reversed([signal for signal in standing if signal["source"] == "studio"] or standing), None)


def complains(signals: list[Signal]) -> bool:
    return (last := verdict(signals)) is not None and last["kind"] == "bad"


def remarks(episode: Episode, signals: list[Signal]) -> list[Remark]:
    kind = "bad" if complains(signals) else "good"
    said = [
        Remark("complaint" if kind == "bad" else "praise", s["comment"]) for s in thumbs(signals) if s["kind"] == kind
    ]
    said += [
        Remark("changed by hand" if signal["kind"] == "hand edit" else "change request", signal["comment"])
        for signal in signals
        if signal["kind"] in CORRECTIONS
    ]
    said = [remark for remark in said if remark.words]
    for pick in (signal for signal in signals if signal["kind"] == "pick"):
        if label := pick["pair"].label:
            said.append(Remark("chose a direction", ": ".join(filter(None, [label, pick["comment"]]))))
        else:
            is_chosen = pick["pair"].chosen == episode.final_doc
            said.append(Remark("chose it" if is_chosen else "chose another", pick["comment"]))
    return list(dict.fromkeys(said))


def is_content(episode: Episode, signals: list[Signal]) -> bool:
    """True unless the user complained, asked for or made changes, or chose the work of another episode."""
    passed_over = any(
        s["pair"] and not s["pair"].label and s["about"] != episode.id and s["pair"].other == episode.final_doc
        for s in signals
    )
    return not (complains(signals) or passed_over or any(signal["kind"] in CORRECTIONS for signal in signals))


def with_user_verdict(result: Grade, signals: list[Signal]) -> Grade:
    if (last := verdict(signals)) is None or result.kind in ("abandoned", "conversion"):
        return result
    if last["kind"] == "good" and any(shortfall.finding for shortfall in result.shortfalls):
        return result
    complaint = Shortfall(f"satisfies the user, who said: {last['comment'] or 'not good enough'}")
    shortfalls = [] if last["kind"] == "good" else [complaint, *result.shortfalls]
    return msgspec.structs.replace(result, kind="replayable", passed=not shortfalls, by="user", shortfalls=shortfalls)
