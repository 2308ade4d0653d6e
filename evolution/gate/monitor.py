"""The gate cannot bound breaks, so a shipped version is watched, and rolled back if it does worse live."""

import contextlib
import logging
from math import comb

from evolution.grading.grades import Grade
from evolution.grading.word import Signal, is_content
from evolution.sidecar import Sidecar
from server.journal import Episode
from skill_store.errors import Unseen
from skill_store.skill import parse

log = logging.getLogger(__name__)
LEVEL, WINDOW, SEARCHED = 0.01, 200, 2_000


def chance_of_so_few(after: list[bool], before: list[bool]) -> float:
    """Fisher's exact test, one-sided: how often chance alone gives `after` this few passes."""
    passes, total = sum(after) + sum(before), len(after) + len(before)
    ways = sum(comb(passes, k) * comb(total - passes, len(after) - k) for k in range(sum(after) + 1))
    return ways / comb(total, len(after))


def regression(concerned: list[tuple[Episode, Grade]], words: dict[str, list[Signal]], shipped: float) -> str | None:
    """What has been worse since that moment, by more than chance."""
    measures = {
        "were sound": [(episode, grade.is_sound) for episode, grade in concerned],
        # Only a client's work has a user to object to it.
        "drew no complaint or change request": [
            (episode, is_content(episode, words[episode.id])) for episode, _ in concerned if episode.origin == "client"
        ],
    }
    for measure, results in measures.items():
        before = [good for episode, good in results if episode.started < shipped][-WINDOW:]
        after = [good for episode, good in results if episode.started > shipped][:WINDOW]
        if after and before and (chance := chance_of_so_few(after, before)) < LEVEL:
            then = f"{sum(before)} of {len(before)} before (p = {chance:.2g})"
            return f"live, {sum(after)} of {len(after)} {measure}, against {then}"
    return None


def roll_back_regressions(sidecar: Sidecar, graded: list[tuple[Episode, Grade]]) -> None:
    bank, pins = sidecar.bank(), sidecar.skills.pins()
    shipped = [p for p in sidecar.records.proposals("shipped") if not pins & p.changes.keys()]
    recent = graded[-SEARCHED:] if shipped else []
    advised = {episode.id: {skill.name for skill in bank.advise(episode.brief).delivered} for episode, _ in recent}
    words = sidecar.journal.words(advised)
    for proposal in shipped:
        if any(text != bank.text_of(name) for name, text in proposal.changes.items()):
            continue
        # Both samples are chosen by their brief alone, with the bank that had the skill, so they are alike.
        has_skill = (
            bank.changed(parse(text) for text in proposal.seen.values() if text) if proposal.kind == "retire" else None
        )
        concerned = [
            (episode, grade)
            for episode, grade in recent
            if proposal.changes.keys()
            & ({s.name for s in has_skill.advise(episode.brief).delivered} if has_skill else advised[episode.id])
        ]
        if reason := regression(concerned, words, proposal.decided):
            restored = {name: parse(text) if text else None for name, text in proposal.seen.items()}
            with contextlib.suppress(Unseen):
                sidecar.skills.commit(
                    restored, "sidecar", f"rolled back: {reason}", {"undoes": proposal.id}, proposal.changes
                )
                proposal.decide("rolled back", reason)
                sidecar.records.save(proposal)
                log.info("proposal %d (%s) was rolled back: %s", proposal.id, proposal.target, reason)
