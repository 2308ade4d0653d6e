"""Two banks on the same briefs, judged blind in both orders."""

from dataclasses import dataclass
from math import comb, sqrt
from pathlib import Path

from design_tools.errors import DesignError
from evolution.faults import Void
from evolution.gate.judge import judge
from evolution.gate.replay import design_context
from evolution.grading.grades import Rollout
from evolution.rollouts.cases import Case
from evolution.sidecar import Sidecar
from skill_store.bank import Bank
from skill_store.store import SEEDS, read_skill

SIDES = "the left design", "the right design"
Z = 1.96


@dataclass
class Pair:
    case: Case
    rollouts: tuple[Rollout, Rollout]
    winner: int | None  # 0, 1, or None for a tie
    reasons: list[str]


def named_bank(sidecar: Sidecar, name: str) -> Bank:
    ends = {f"round:{past.number}": past.ended for past in sidecar.records.rounds() if past.ended}
    if name in ("none", "current"):
        return sidecar.bank() if name == "current" else Bank(())
    if name in ends:
        return sidecar.skills.bank_at(ends[name])
    if not (folder := SEEDS if name == "seeds" else Path(name)).is_dir():
        raise DesignError(
            f"no bank {name!r}; use none, seeds, current, a folder of skills, or {', '.join(ends) or 'round:N'}"
        )
    return Bank(map(read_skill, folder.glob("*/SKILL.md")))


async def results(sidecar: Sidecar, cases: list[Case], bank: Bank) -> list[Rollout]:
    """Kept, so that a stopped comparison goes on, and another with the same bank does not pay again."""

    async def one(case: Case) -> Rollout:
        context = design_context(sidecar, bank, case)
        return await sidecar.stored_design(case, bank, context, f"compare/{context}/{case.id}")

    return await sidecar.each(cases, one)


async def judged(sidecar: Sidecar, case: Case, rollouts: tuple[Rollout, Rollout]) -> Pair | None:
    """A design wins only if it is preferred both when it comes first and when it comes second. None is void."""
    if any(rollout.grade is None for rollout in rollouts):
        return None
    if sidecar.config.grader == "checks" or not all(rollout.picture for rollout in rollouts):
        first, second = ((bool(rollout.picture), rollout.passed) for rollout in rollouts)
        return Pair(case, rollouts, None if first == second else int(second > first), [])
    try:
        margin, reasons = await judge(sidecar, case, rollouts, SIDES, f"judge/{case.id}")
    except Void:
        return None
    return Pair(case, rollouts, {1.0: 0, -1.0: 1}.get(margin), reasons)


async def compare(sidecar: Sidecar, cases: list[Case], banks: tuple[Bank, Bank]) -> list[Pair]:
    first, second = [await results(sidecar, cases, bank) for bank in banks]
    rows = zip(cases, first, second, strict=True)
    return [pair for pair in await sidecar.each(rows, lambda row: judged(sidecar, row[0], row[1:])) if pair]


def wilson(hits: int, trials: int) -> tuple[float, float]:
    """A 95% interval for a rate."""
    if not trials:
        return 0, 1
    centre, spread = hits + Z**2 / 2, Z * sqrt(hits * (trials - hits) / trials + Z**2 / 4)
    return max(0, (centre - spread) / (trials + Z**2)), min(1, (centre + spread) / (trials + Z**2))


def sign_test(wins: int, losses: int) -> float:
    """Two-sided and exact."""
    return min(1.0, 2 * sum(comb(wins + losses, k) for k in range(min(wins, losses) + 1)) / (1 << wins + losses))


def rate(hits: int, trials: int) -> str:
    low, high = wilson(hits, trials)
    return f"{hits / trials:.1%} ({low:.1%} to {high:.1%})" if trials else "none"
