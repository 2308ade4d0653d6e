"""What a round would send and cost, worked out before anything is sent."""

from pathlib import Path

from design_tools.storage.store import Store
from evolution.config import Config, Endpoint
from evolution.gate.picks import MOST_IN_A_ROUND, agreement
from evolution.grading.grades import graded, to_grade
from evolution.models.budget import Budget
from evolution.proposing.agenda import RECURS_AT, current_agenda
from evolution.records import Records
from evolution.records.ledger import Cost
from evolution.records.proposal import IN_THE_GATE
from server.journal import Journal
from skill_store.store import SkillStore

# The tokens of each kind of job, and how many of each a verdict takes, until this home has verdicts of its own.
# They are the means of the round in docs/learning-measured.md, whose split into input and output is approximate.
CRITIQUE = {"input_tokens": 3_500, "output_tokens": 600}
GRADE = {"input_tokens": 3_000, "output_tokens": 300}
JUDGEMENT = {"input_tokens": 5_500, "output_tokens": 200}
DESIGN = {"cache_creation_input_tokens": 35_000, "cache_read_input_tokens": 119_000, "output_tokens": 13_000}
DRAFT = {"input_tokens": 35_000, "output_tokens": 2_000}
DUELS, DRAFTS = 22, 2


def disclosure(home: Path, config: Config, endpoint: Endpoint | None) -> str:
    if endpoint:
        receiver, run, day = endpoint.host, f"${config.run_dollars:g}", f"${config.day_dollars:g}"
    else:
        receiver, run, day = f"your agent ({config.agent})", f"{config.run_jobs:g} jobs", f"{config.day_jobs:g} jobs"
    return (
        f"This sends {receiver} the briefs, comments, tool calls, layer text and pictures of the work logged in "
        f"{home}, and your skills. Private documents are never sent. It stops at {run} or "
        f"{config.run_tokens:,.0f} tokens a run, and {day} or {config.day_tokens:,.0f} tokens a day."
    )


def times(*parts: tuple[float, Cost]) -> Cost:
    tokens, dollars, jobs = (sum(count * cost[unit] for count, cost in parts) for unit in range(3))
    return Cost(round(tokens), dollars, round(jobs))


def typical_costs(budget: Budget) -> tuple[Cost, Cost, Cost]:
    """Of one critique, one judgement, and the first proposal against a bank, which pays for both sides of a duel."""
    config = budget.config

    def job(model: str, usage: dict[str, int]) -> Cost:
        cost = budget.cost(model, usage)
        return Cost(cost.tokens, 0, 1) if config.agent else cost

    critique, grade, judgement = (
        job(config.grader_model, usage) if config.grader == "model" else Cost()
        for usage in (CRITIQUE, GRADE, JUDGEMENT)
    )
    duel = times((2, job(config.solver_model, DESIGN)), (2, grade), (2, judgement))
    return critique, judgement, times((DUELS, duel), (DRAFTS, job(config.proposer_model, DRAFT)), (1, grade))


def estimate(home: Path, config: Config, endpoint: Endpoint) -> str:
    journal, records, skills = Journal(home), Records(home), SkillStore(home)
    waiting, due = len(to_grade(journal, config)), len(current_agenda(graded(journal), skills, records).due())
    proposals = len(records.proposals(*IN_THE_GATE)) + min(config.max_proposals, max(due, waiting >= RECURS_AT))
    pairs = min(MOST_IN_A_ROUND, agreement(journal, Store(home), records)["waiting"])
    critique, judgement, verdict = typical_costs(Budget(records.ledger, config, endpoint.is_local))
    past = [records.ledger.spent(f"proposal/{p.id}/") for p in records.proposals("shipped", "refused") if p.rollouts]
    if past := [cost for cost in past if bool(cost.jobs) == bool(config.agent)]:
        verdict = times(*((1 / len(past), cost) for cost in past))
    cost = times((waiting, critique), (2 * pairs, judgement), (proposals, verdict))
    price = f"{cost.jobs} agent jobs" if config.agent else f"${cost.dollars:.2f}"
    basis = f"this home's {len(past)} earlier verdicts" if past else "a capable model's measured round"
    passed = [f"--run-{unit}" for unit, amount in cost._asdict().items() if amount > getattr(config, f"run_{unit}")]
    pause = f" It would pause at {' and '.join(passed)}, and go on when run again." * bool(passed)
    return (
        f"A round would grade {waiting} episodes and gate about {proposals} proposals: an estimated {cost.tokens:,} "
        f"tokens and {price}, going by {basis}. A refused change may be tried again, within the caps.{pause} "
        "Nothing was sent."
    )
