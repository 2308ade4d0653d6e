"""What a person can do to the bank without a model: approve, reject, roll back and forget."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from design_tools.clients.book import client_book
from design_tools.errors import DesignError, unknown
from design_tools.storage.database import empty_log, transaction
from evolution.records import Proposal, Records
from evolution.records.proposal import UNDECIDED
from server.journal import Journal
from skill_store.bank import Bank
from skill_store.errors import Unseen
from skill_store.merging import merged
from skill_store.skill import parse
from skill_store.store import SkillStore

STALE = "stale: the same part of the skill has been changed since"


def ship(skills: SkillStore, records: Records, proposal: Proposal) -> None:
    skills.commit(proposal.skills, "sidecar", proposal.cause, proposal.evidence(), proposal.seen)
    proposal.decide("shipped", proposal.reason)
    records.save(proposal)


def take_in(journal: Journal, skills: SkillStore, records: Records) -> None:
    """Brings the proposals up to date with what clients have suggested and what people have done to the skills."""
    suggestions, held = journal.suggestions(), records.proposals("held")
    if not (suggestions or held):
        return
    bank = skills.bank()
    for suggestion in suggestions:
        name = parse(suggestion.text).name
        seen = skills.bank_at(suggestion.at).text_of(name) if suggestion.seen is None else suggestion.seen or None
        cause, changes = f"suggested: {suggestion.reason}", {name: suggestion.text}
        proposal = Proposal(kind="suggestion", target=name, changes=dict(changes), seen={name: seen}, cause=cause)
        proposal.read = [suggestion.episode] if suggestion.episode else []
        if not rebase(proposal, bank):
            proposal.decide("refused", STALE)
        elif any(source.private for source in journal.with_ids(proposal.read)):
            proposal.decide("held", "it came from private work")  # the gate would send it
        if not any(earlier.changes == proposal.changes for earlier in records.proposals(*UNDECIDED, skill=name)):
            records.save(proposal)
        journal.drop_suggestion(suggestion.id)
    for proposal in held:
        if not rebase(proposal, bank):
            proposal.decide("refused", STALE)
            records.save(proposal)


def rebase(proposal: Proposal, bank: Bank) -> bool:
    """Carries a change over to the skills as they now are. False, with nothing changed, if the two edits clash."""
    current = {name: bank.text_of(name) for name in proposal.changes}
    try:
        changes = {name: merged(proposal.seen.get(name), current[name], new) for name, new in proposal.changes.items()}
    except Unseen:
        return False
    proposal.changes, proposal.seen = changes, current
    return True


def approve(skills: SkillStore, records: Records, which: str, accept: bool = True) -> Proposal:
    """Decides a proposal, named by its number or by its skill."""
    waiting = [p for p in records.proposals(*UNDECIDED, "refused") if p.status != "refused" or p.kind == "suggestion"]
    chosen = [p for p in waiting if which in ([str(p.id)] if which.isdecimal() else p.changes)]
    if not chosen:
        raise unknown("proposal waiting for", which, (name for proposal in waiting for name in proposal.changes))
    proposal = max(chosen, key=lambda one: (one.status in UNDECIDED, one.id))
    earlier = f" after: {proposal.reason}" * bool(proposal.reason)
    if accept and rebase(proposal, skills.bank()):
        proposal.reason = f"approved by a person{earlier}"
        ship(skills, records, proposal)
        return proposal
    proposal.decide("refused", STALE if accept else f"rejected by a person{earlier}")
    records.save(proposal)
    if accept:
        raise DesignError(f"proposal {proposal.id} is {STALE}. The skill is as it was, and the proposal is retired")
    return proposal


def version_before(skills: SkillStore, name: str) -> int | None:
    """Where a plain roll back leads: the last earlier text, or 0 to withdraw a skill that the sidecar brought."""
    history = skills.history(name)
    earlier = [version.number for version in history[:-1] if version.text]
    return earlier[-1] if earlier else 0 if history and history[-1].text and history[-1].author == "sidecar" else None


def rollback(skills: SkillStore, records: Records, name: str, number: int | None = None) -> int:
    """Puts an earlier version back in service, as a new version. Returns its number, or 0 if the skill is withdrawn."""
    known = skills.bank().skills
    if not (history := skills.history(name)):
        raise unknown("skill", name, known)
    texts = {version.number: version.text for version in history}
    number = version_before(skills, name) if number is None else number
    if number is None or not (
        number in texts or (number == 0 and history[0].author == "sidecar") or number == version_before(skills, name)
    ):
        raise DesignError(
            f"{name} has no earlier version {number or ''}".strip() + f"; see: designer-rsi skills history {name}"
        )
    if not (text := texts.get(number)) and number:
        raise DesignError(f"version {number} is when {name} was deleted. Choose another, or delete its folder")
    skills.commit({name: parse(text) if text else None}, "person", f"rolled back to version {number}")
    undone = {json.loads(version.evidence).get("proposal") for version in history if version.number > number}
    kept = {json.loads(version.evidence).get("proposal") for version in history if version.number == number}
    for proposal in records.proposals("shipped", "rolled back", skill=name):
        if proposal.id in undone and proposal.status == "shipped":
            proposal.decide("rolled back", "rolled back by a person")
        elif proposal.id in kept and proposal.status == "rolled back":
            proposal.decide("shipped", "put back by a person")
        records.save(proposal)
    return number


def forget(home: Path, which: str) -> dict[str, int]:
    """Erases an episode, or all of a document's, with every critique, rollout, duel, proposal, skill version and rule
    that was made from it."""
    journal, records, skills = Journal(home), Records(home), SkillStore(home)
    if not (episodes := {episode.id for episode in journal.of_document(which)}):
        raise DesignError(f"no episode or document {which!r} is logged; see: designer-rsi evolve status --episodes")
    derived, versions = list[Proposal](), 0
    for proposal in records.proposals():
        inherited = {text for earlier in derived for text in earlier.changes.values() if text}
        if episodes & set(proposal.read) or inherited & set(proposal.seen.values()):
            derived.append(proposal)
    for proposal in reversed(derived):
        versions += skills.erase(proposal.id, [text for text in proposal.changes.values() if text])
    # The judges of an episode that quotes one of these were told its words.
    with client_book(home) as book:
        with transaction(book.db):
            rules, given_one = book.erase(episodes)
        empty_log(book.db)
    records.erase([proposal.id for proposal in derived], episodes | journal.quoting(episodes) | given_one)
    journal.erase(episodes)
    for db in (journal.db, records.db, skills.db):
        empty_log(db)
    return {"episodes": len(episodes), "proposals": len(derived), "skill versions": versions} | (
        {"rules": rules} if rules else {}
    )


@contextmanager
def holding(home: Path) -> Iterator[None]:
    """The system frees the lock however the process ends."""
    home.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(home / "sidecar.lock").acquire(timeout=0.2)
    except Timeout:
        raise DesignError(f"another sidecar is already working on {home}") from None
    with held:
        yield
