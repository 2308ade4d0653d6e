"""What the sidecar has noticed, tried and would do next, read without any model."""

from collections import Counter
from pathlib import Path
from typing import Any

from evolution.control import take_in
from evolution.grading.grades import FLAWS, Grade, grade_of, graded
from evolution.proposing.agenda import RECURS_AT, current_agenda
from evolution.records import Proposal, Records
from evolution.records.ledger import Cost, today
from server.journal import Episode, Journal
from skill_store.store import SkillStore

ENDINGS = ("shipped", "refused", "held", "waiting", "rolled back")
WAITS_SHOWN = 8


def status(home: Path) -> dict[str, Any]:
    journal, records, skills = Journal(home), Records(home), SkillStore(home)
    suggestions = len(journal.suggestions())
    take_in(journal, skills, records)
    counts = sum(journal.census().values(), Counter[str]())
    faulty = [(episode, grade) for episode in journal.with_engine_faults()[-20:] if (grade := grade_of(episode))]
    return {
        **{key: counts[key] for key in ("episodes", "private", "graded", "passed")},
        "ungraded": len(journal.ungraded()),
        "skills": len((bank := skills.bank()).skills),
        "broken_skills": skills.broken,
        "past_the_cap": [skill.name for skill in bank.always.listed],
        "engine_faults": [{"episode": e.id, "unmet": s.requirement} for e, g in faulty for s in g.shortfalls[:1]],
        "rounds": round_summaries(journal, records),
        "proposals": [proposal_summary(proposal) for proposal in records.proposals()[-50:]],
        "suggestions": suggestions,
        "today": records.ledger.total(today())._asdict(),
        "spent": records.ledger.spent()._asdict(),
    } | outlook(journal, skills, records)


def proposal_summary(proposal: Proposal) -> dict[str, Any]:
    about = {key: getattr(proposal, key) for key in ("kind", "aim", "target", "status", "cause", "effort")}
    return about | {"noticed": in_words(proposal.noticed)} | proposal.evidence()


def in_words(noticed: dict[Any, int]) -> list[dict[str, Any]]:
    return [{"kind": kind, "weakness": FLAWS[kind], "designs": count} for kind, count in Counter(noticed).most_common()]


def round_summaries(journal: Journal, records: Records) -> list[dict[str, Any]]:
    """Counted afresh, so that they follow what people decide later. An episode counts in the round that first graded
    it. A round of format 1 keeps its own counts of episodes and spending."""
    census, spending, rounds, endings = journal.census(), records.ledger.by_round(), records.rounds(), Counter[Any]()
    for proposal in records.proposals():
        # A suggestion belongs to no round, so it counts with the one that was latest when it was decided.
        latest = (past.number for past in reversed(rounds) if past.started <= (proposal.decided or proposal.created))
        endings[proposal.round or next(latest, 1), proposal.status] += 1
    summaries = []
    for past in rounds:
        counts, cost = census.get(past.number, Counter()), spending.get(past.number, Cost())
        summary = {"episodes": counts["graded"], "passed": counts["passed"], **cost._asdict()} | past.summary
        summary |= {"round": past.number, "finished": past.ended is not None, "ended": past.ended}
        summary |= {ending.replace(" ", "_"): endings[past.number, ending] for ending in ENDINGS}
        summaries.append(summary | {"dollars": round(abs(summary["dollars"]), 4)})
    return summaries


def describe_round(summary: dict[str, Any]) -> str:
    undone = f", {summary['rolled_back']} rolled back" * bool(summary["rolled_back"])
    bank = f"{summary['skills']} skills" if summary["finished"] else "unfinished"
    passed = "{passed} of {episodes} new episodes passed".format(**summary)
    ended = "{shipped} shipped, {refused} refused, {held} held, {waiting} waiting".format(**summary)
    return f"{passed}; {ended}{undone}; {bank}; {describe_cost(summary)}"


def describe_cost(cost: dict[str, Any]) -> str:
    jobs = f" in {cost['jobs']:,} agent jobs" if cost.get("jobs") else ""
    return f"{cost['tokens']:,} tokens{jobs}, ${cost['dollars']:.2f}"


def outlook(journal: Journal, skills: SkillStore, records: Records) -> dict[str, Any]:
    """The weaknesses in the work done with today's skills, and what the next round would do or waits for."""
    work = graded(journal)
    agenda, noise = current_agenda(work, skills, records), records.replays.passed_on_trial()
    ranked = sorted(agenda.targets.values(), key=lambda target: -target.priority)
    waits = [obstacle for target in ranked if (obstacle := agenda.obstacle(target))]
    for proposal in records.proposals("waiting"):
        waits.append(f"proposal {proposal.id} needs more briefs that it can be tried on, or a model that answers")
    if slips := sum(not grade.passed and episode.id in noise for episode, grade in work):
        waits.append(f"{slips} failed designs came out sound when replayed, so they are taken for slips")
    if not any(target.aim == "craft" for target in ranked):
        waits.append(why_no_weakness(work, agenda.noticed))
    if ungraded := len(journal.ungraded()):
        waits.insert(0, f"{ungraded} finished designs wait for the next round")
    due = [{"target": target.name, "aim": target.aim, "designs": len(target.episodes)} for target in agenda.due()]
    return {"noticed": in_words(agenda.noticed), "due": due, "waits": list(dict.fromkeys(waits))[:WAITS_SHOWN]}


def why_no_weakness(work: list[tuple[Episode, Grade]], noticed: Counter[Any]) -> str:
    if not work:
        return f"no design has been graded yet; learning starts from about {RECURS_AT}"
    if all(grade.weaknesses is None for _, grade in work):
        return 'no design has had a critique, which needs a round with grader = "model"'
    so_far = f"the commonest has been seen in {max(noticed.values())}" if noticed else "none has been seen"
    return (
        f"a weakness must recur in {RECURS_AT} designs made with today's skills, and {so_far}; it waits for more work"
    )


def outlook_lines(found: dict[str, Any]) -> list[str]:
    return [
        *(f"noticed in {one['designs']} designs: {one['weakness']}" for one in found["noticed"][:5]),
        *(f"next: a change to {one['target']}, from {one['designs']} designs" for one in found["due"][:5]),
        *(f"waiting: {wait}" for wait in found["waits"]),
    ]
