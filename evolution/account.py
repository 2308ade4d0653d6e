"""The story of one proposal or episode, for the command line and the studio to tell."""

from typing import Any

import msgspec

from evolution.gate.casebook import Casebook
from evolution.grading.grades import grade_of
from evolution.records import Proposal
from evolution.records.replays import JudgedDuel
from server.journal import Episode, Journal

Json = dict[str, Any]


def episode_account(journal: Journal, episode: Episode) -> Json:
    grade, words = grade_of(episode), journal.words([episode.id])[episode.id]
    result: str = "private" if episode.private else "ungraded"
    if grade:
        result = grade.kind if grade.kind != "replayable" else "passed" if grade.passed else "failed"
    return {
        "episode": episode.id,
        "doc": episode.final_doc,
        "revision": episode.final_revision,
        "started": episode.started,
        "brief": episode.brief,
        "result": result,
        "unmet": [shortfall.requirement for shortfall in grade.shortfalls] if grade else [],
        "weaknesses": msgspec.to_builtins(grade.weaknesses or []) if grade else [],
        "feedback": [{key: signal[key] for key in ("kind", "comment", "source")} for signal in words],
    }


def prompted_by(journal: Journal, proposal: Proposal) -> list[Json]:
    """The logged work that its proposer read."""
    return [episode_account(journal, episode) for episode in journal.with_ids(proposal.read)]


def duel_account(cases: Casebook, duel: JudgedDuel) -> Json:
    sound = {"old_sound": duel.incumbent_sound, "new_sound": duel.candidate_sound}
    return {"case": duel.item, "brief": cases.brief(duel.item), "result": duel.result, "reasons": duel.reasons} | sound


def pair_pictures(cases: Casebook, proposal: int, item: str) -> tuple[bytes | None, bytes | None]:
    """A case's design without the change, and with it."""
    replays = cases.records.replays
    for duel in replays.duels(proposal):
        if duel.item == item:
            old, new = replays.design(duel.incumbent, item), replays.design(duel.candidate, item)
            return old.picture if old else None, new.picture if new else None
    return next(((p.picture_before, p.picture_after) for p in replays.pairs(proposal, item)), (None, None))
