"""What a person can do to the bank without a model: approve, reject, roll back and forget."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from design_tools.errors import DesignError, unknown
from design_tools.storage.database import transaction
from evolution.records import Proposal, Records
from server.journal import Journal
from skill_store.skill import parse
from skill_store.store import SkillStore

UNDECIDED = "status in ('open', 'waiting', 'held')"


def ship(skills: SkillStore, records: Records, proposal: Proposal) -> None:
    skills.commit(proposal.skills, "sidecar", proposal.cause, proposal.evidence(), proposal.seen)
    proposal.status, proposal.decided = "shipped", time.time()
    records.save(proposal)


def suggestions(journal: Journal, skills: SkillStore, records: Records) -> None:
    """Turns what clients have suggested into proposals. One from private work is held, never sent."""
    for number, episode, text, reason in journal.db.execute(
        "select id, episode, text, reason from suggestions"
    ).fetchall():
        name, bank = parse(text).name, skills.bank()
        seen = {name: bank.text_of(name)}
        proposal = Proposal(
            kind="suggestion", target=name, changes={name: text}, seen=seen, cause=f"suggested: {reason}"
        )
        proposal.read = [episode] if episode else []
        if any(source.private for source in journal.with_ids(proposal.read)):
            proposal.status, proposal.reason = "held", "it came from private work"
        if not any(
            earlier.changes == proposal.changes for earlier in records.proposals(f"target = ? and {UNDECIDED}", name)
        ):
            records.save(proposal)
        journal.db.execute("delete from suggestions where id = ?", [number])


def approve(skills: SkillStore, records: Records, which: str, accept: bool = True) -> Proposal:
    """Decides a proposal, named by its number or by its skill."""
    waiting = records.proposals(f"{UNDECIDED} or (status = 'refused' and json_extract(body, '$.kind') = 'suggestion')")
    chosen = [
        proposal for proposal in waiting if which in ([str(proposal.id)] if which.isdecimal() else proposal.changes)
    ]
    if not chosen:
        raise unknown("proposal waiting for", which, (name for proposal in waiting for name in proposal.changes))
    proposal = chosen[-1]
    proposal.reason = f"{'approved' if accept else 'rejected'} by a person" + f" after: {proposal.reason}" * bool(
        proposal.reason
    )
    if accept:
        ship(skills, records, proposal)
    else:
        proposal.status, proposal.decided = "refused", time.time()
        records.save(proposal)
    return proposal


def rollback(skills: SkillStore, name: str, number: int | None = None) -> int:
    """Puts an earlier version back in service, as a new version. The one before the current, by default."""
    known = skills.bank().skills
    if not (history := skills.history(name)):
        raise unknown("skill", name, known)
    texts: dict[int, str | None] = {0: None} | {version.number: version.text for version in history}
    number = sorted(texts)[-2] if number is None else number
    if number not in texts or (number == 0 and history[0].author != "sidecar"):
        raise DesignError(
            f"{name} has no earlier version {number or ''}".strip() + f"; see: designer-rsi skills history {name}"
        )
    text = texts[number]
    skills.commit({name: parse(text) if text else None}, "person", f"rolled back to version {number}")
    return number


def forget(home: Path, which: str) -> dict[str, int]:
    """Erases an episode, or all of a document's, with every grade, rollout, proposal and skill version made from it."""
    journal, records, skills = Journal(home), Records(home), SkillStore(home)
    owner = journal.episode_of(which)
    episodes = {episode.id for episode in journal.episodes("?1 in (id, doc, final_doc) or id = ?2", which, owner)}
    if not episodes:
        raise DesignError(f"no episode or document {which!r} is logged; see: designer-rsi evolve status --episodes")
    derived, versions = list[Proposal](), 0
    for proposal in records.proposals():
        inherited = {text for earlier in derived for text in earlier.changes.values() if text}
        if episodes & set(proposal.read) or inherited & set(proposal.seen.values()):
            derived.append(proposal)
    for proposal in reversed(derived):
        versions += skills.erase(proposal.id, [text for text in proposal.changes.values() if text])
    with transaction(records.db):
        for proposal in derived:
            records.db.execute(
                "update proposals set target = '', status = 'erased', body = '{}' where id = ?", [proposal.id]
            )
            records.db.execute("delete from rollouts where proposal = ?", [proposal.id])
            records.db.execute("delete from generated where proposal = ?", [proposal.id])
        for episode in episodes:
            records.db.execute("delete from rollouts where item = ?", [episode])
            records.db.execute(
                "delete from replies where instr(owner, ?) or owner like '%/draft' or owner like 'design/%'", [episode]
            )
    journal.erase(episodes)
    for db in (journal.db, records.db, skills.db):
        db.execute("pragma wal_checkpoint(truncate)")  # the log would keep the erased pages
    return {"episodes": len(episodes), "proposals": len(derived), "skill versions": versions}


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
