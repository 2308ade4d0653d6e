"""Accept a change only if it repairs a failure and breaks no success.

Repair is a test by betting. Each pair of fresh rollouts multiplies the wealth by 1 ± stake for the candidate and by
1 ∓ stake for the incumbent, with the case and the stake fixed beforehand. If the candidate's chance q is at most the
incumbent's p, the mean factor is (1 + stake(2q - 1))(1 - stake(2p - 1)) <= 1. By Ville's inequality, a change that is
better on no case then reaches 20 at most 5% of the time, however cases and stakes are chosen and whenever the test
pauses. That needs each arm graded alone, and voids that do not depend on the result. Breaks have no such bound.
"""

from collections.abc import Awaitable, Callable, Sequence
from math import prod
from typing import Any

from evolution.gate.verdicts import (
    BREAKS,
    TOO_THIN,
    VOID,
    WEALTH_NEEDED,
    Item,
    KeepsVoiding,
    Replayer,
    Verdict,
    all_finished,
    gets_ahead,
    settled,
)

MIN_FAILURES, FAILURES, SUCCESSES = 3, 8, 20
MOST_PAIRS = 40

# Beliefs only choose cases, size stakes and give up early. Wrong ones cost rollouts, never the bound.
CHANCES = (0.15, 0.5, 0.85)  # a case is hopeless, shaky or sound
OF_A_FAILURE = (0.55, 0.3, 0.15)
HELPS, REPAIRS = 0.3, 0.7  # the change helps at all; if so, it makes a given case sound
GIVE_UP, HIGHEST_STAKE, BOLDNESS = 0.06, 0.7, 1.3
BREAK_LEAD, SOUND_LEAD = 5, 4

Rule = Callable[[Sequence[Any], Sequence[Any], Replayer[Any], int], Awaitable[Verdict]]


async def decide(
    failures: Sequence[Item], successes: Sequence[Item], replayer: Replayer[Item], width: int = 1
) -> Verdict:
    """`width` is how many successes are replayed at once."""
    if len(failures) < MIN_FAILURES or len(successes) < SUCCESSES:
        return Verdict(False, TOO_THIN)

    def by_record(cases: Sequence[Item], prior: float) -> list[Item]:
        return sorted(cases, key=lambda case: ((seen := replayer.record(case))[0] + 2 * prior) / (seen[1] + 2))

    guarded = by_record(successes[::-1], 0.75)[::-1][:SUCCESSES]
    try:
        if not await repairs(by_record(failures, 0.35)[:FAILURES], replayer):
            return Verdict(False, "no repair")
        for start in range(0, SUCCESSES, width):
            found = await all_finished([breaks(case, replayer) for case in guarded[start : start + width]])
            if any(outcome is True for outcome in found):
                return Verdict(False, BREAKS)
            for fault in (outcome for outcome in found if isinstance(outcome, BaseException)):
                raise fault
    except KeepsVoiding:
        return Verdict(False, VOID)
    return Verdict(True, "repairs failures and breaks no success")


class Belief:
    """Weights on how sound one case is: with the change idle on it, and with the change having repaired it."""

    def __init__(self, passes: int, runs: int) -> None:
        weights = [
            w * p ** min(passes, 50) * (1 - p) ** min(runs - passes, 50)
            for w, p in zip(OF_A_FAILURE, CHANCES, strict=True)
        ]
        self.idle = [weight / sum(weights) for weight in weights]
        self.repaired = list(self.idle)

    def see(self, passed: bool, is_candidate: bool) -> None:
        likely = [chance if passed else 1 - chance for chance in CHANCES]
        self.idle = [weight * factor for weight, factor in zip(self.idle, likely, strict=True)]
        self.repaired = [w * (likely[-1] if is_candidate else f) for w, f in zip(self.repaired, likely, strict=True)]

    @property
    def if_it_helps(self) -> float:
        return REPAIRS * sum(self.repaired) + (1 - REPAIRS) * sum(self.idle)

    @property
    def gain(self) -> float:
        """The expected rise in this case's chance, if the change helps."""
        return (
            REPAIRS * sum(w * (CHANCES[-1] - p) for w, p in zip(self.repaired, CHANCES, strict=True)) / self.if_it_helps
        )


async def repairs(failures: list[Item], replayer: Replayer[Item]) -> bool:
    beliefs, wealth = [Belief(*replayer.record(case)) for case in failures], 1.0

    def helps() -> float:
        odds = HELPS / (1 - HELPS) * prod(belief.if_it_helps / sum(belief.idle) for belief in beliefs)
        return odds / (1 + odds)

    for _ in range(MOST_PAIRS):
        case, belief = max(zip(failures, beliefs, strict=True), key=lambda pair: pair[1].gain)
        stake = min(HIGHEST_STAKE, BOLDNESS * belief.gain * (1 + helps()) / 2)
        belief.see(new := await settled(replayer.candidate, case), True)
        # After a failure the pair cannot be won. Scoring it as lost saves a rollout and only understates the wealth.
        old = True
        if new or belief.gain > 0.3:
            belief.see(old := await settled(replayer.incumbent, case), False)
        wealth *= (1 + stake if new else 1 - stake) * (1 - stake if old else 1 + stake)
        if wealth >= WEALTH_NEEDED or helps() < GIVE_UP or wealth < 0.05:
            break
    return wealth >= WEALTH_NEEDED


async def breaks(case: Item, replayer: Replayer[Item]) -> bool:
    """One pass clears a case. A break needs the candidate to keep failing it, and the incumbent to keep passing it."""
    failing = await gets_ahead(replayer.candidate, case, False, BREAK_LEAD, 0)
    return failing and await gets_ahead(replayer.incumbent, case, True, SOUND_LEAD, -2)
