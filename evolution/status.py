"""What the sidecar has done and would do next, read without any model."""

from datetime import date
from pathlib import Path
from typing import Any

import msgspec

from evolution.agenda import agenda
from evolution.budget import Budget
from evolution.config import Config, Endpoint
from evolution.grades import Grade, graded, ungraded
from evolution.records import Records
from server.journal import Journal
from skill_store.store import SkillStore

# Tokens of a typical request, until this home has spending of its own to go by.
GRADE = {"input_tokens": 2_500, "output_tokens": 500}
ROLLOUT = {"input_tokens": 6_000, "cache_read_input_tokens": 25_000, "output_tokens": 3_500}
DRAFT = {"input_tokens": 9_000, "output_tokens": 2_500}
ROLLOUTS_FOR_A_VERDICT, FAILING, FAILURES_FOR_A_PROPOSAL = 30, 0.3, 4


def status(home: Path) -> dict[str, Any]:
    journal, records, skills = Journal(home), Records(home), SkillStore(home)
    bank, proposals = skills.bank(), records.proposals()
    query = (
        "select count(*), total(private), total(json_extract(grade, '$.kind') = 'replayable'), "
        "total(json_extract(grade, '$.passed')) from "
        "episodes"
    )
    episodes, private, evidence, passed = map(int, journal.db.execute(query).fetchone())
    faulty = journal.episodes("""grade like '%"cause":"engine"%'""")
    today = records.db.execute(
        "select tokens, dollars from totals where period = ?", [date.today().isoformat()]
    ).fetchone()
    return {
        "episodes": episodes,
        "private": private,
        "ungraded": len(ungraded(journal)),
        "graded": evidence,
        "passed": passed,
        "skills": len(bank.skills),
        "broken_skills": skills.broken,
        "engine_faults": [
            {"episode": episode.id, "unmet": shortfall.requirement}
            for episode in faulty[-20:]
            for shortfall in msgspec.convert(episode.grade, Grade).shortfalls[:1]
        ],
        "rounds": [
            {"round": past.number, "finished": past.ended is not None} | past.summary for past in records.rounds()
        ],
        "proposals": [{"kind": p.kind, "target": p.target, "status": p.status} | p.evidence() for p in proposals[-50:]],
        "suggestions": journal.db.execute("select count(*) from suggestions").fetchone()[0],
        "today": dict(zip(("tokens", "dollars"), today or (0, 0), strict=True)),
    }


def describe_round(summary: dict[str, Any]) -> str:
    return (
        "{passed} of {episodes} new episodes passed; {shipped} shipped, {refused} refused, {held} held, "
        "{waiting} waiting; {skills} skills; {tokens:,} tokens, ${dollars:.2f}"
    ).format(**summary)


def disclosure(home: Path, config: Config, endpoint: Endpoint) -> str:
    return (
        f"This sends {endpoint.host} the briefs, tool calls, layer text and small previews of the work logged "
        f"in {home}, "
        f"and your skills. Private documents are never sent. It stops before ${config.run_dollars:g} or "
        f"{config.run_tokens:,.0f} tokens a run, and ${config.day_dollars:g} or {config.day_tokens:,.0f} tokens a day."
    )


def estimate(home: Path, config: Config, endpoint: Endpoint) -> str:
    """What a round would cost. Nothing is sent."""
    journal, records, skills = Journal(home), Records(home), SkillStore(home)
    budget, waiting, past = Budget(records, config, endpoint), len(ungraded(journal)), records.proposals()
    changed = {name: head.created for name, head in skills.heads().items()}
    due = len(agenda(graded(journal, "not json_extract(grade, '$.passed')"), skills.bank(), changed, past))
    undecided = sum(proposal.status in ("open", "waiting") for proposal in past)
    proposals = undecided + min(config.max_proposals, due + round(waiting * FAILING / FAILURES_FOR_A_PROPOSAL))
    grade = budget.cost(config.grader_model, GRADE if config.grader == "model" else {})
    rollout, draft = budget.cost(config.solver_model, ROLLOUT), budget.cost(config.proposer_model, DRAFT)
    verdict = [ROLLOUTS_FOR_A_VERDICT * (r + g) + d for r, g, d in zip(rollout, grade, draft, strict=True)]
    if tried := [proposal for proposal in past if proposal.rollouts]:
        verdict = [sum(p.tokens for p in tried) / len(tried), sum(p.dollars for p in tried) / len(tried)]
    tokens, dollars = (waiting * (1 + FAILING) * g + proposals * v for g, v in zip(grade, verdict, strict=True))
    basis = f"this home's {len(tried)} earlier verdicts" if tried else "typical request sizes"
    return (
        f"A round would grade {waiting} episodes and gate about {proposals} proposals: an estimated "
        f"{tokens:,.0f} tokens "
        f"and ${dollars:.2f}, going by {basis}. Nothing was sent."
    )
