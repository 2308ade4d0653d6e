"""Accept a change only if judges prefer its designs and it breaks no success.

Preference is a test by betting. Each brief is duelled once, and multiplies the wealth by 1 + STAKE × margin. If the
change is no better, so that each duel's expected margin is at most 0 whatever came before, the mean factor is at most
1. By Ville's inequality the wealth then reaches 20, and the change ships, at most 5% of the time, wherever the test
stops or pauses. That needs a fresh context for each rollout and judgement, briefs and incumbent designs that were not
chosen by result, and voids that do not depend on the result. Breaks have no such bound.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, log

from evolution.gate.verdicts import (
    BREAKS,
    TOO_THIN,
    VOID,
    WEALTH_NEEDED,
    Duel,
    Item,
    KeepsVoiding,
    Replayer,
    Verdict,
    all_finished,
    gets_ahead,
)

FEWEST_CASES, MOST_CASES = 16, 48  # however clear the preference, the fewest are all searched for a break
STAKE = 0.4
# The test gives up once the margins add up to SLACK less than PACE a duel. That saves rollouts, and keeps the bound.
PACE, SLACK = 0.35, 3
BREAK_LEAD, SOUND_LEAD = 3, 2
VOID_DUELS_IN_A_ROW = 5
NOT_PREFERRED = "is not preferred"


@dataclass
class Bet:
    duels: int = 0
    wealth: float = 1
    ahead_of_pace: float = 0

    def see(self, duel: Duel) -> None:
        self.duels += 1
        self.wealth *= 1 + STAKE * duel.margin
        # A duel that only one sound design entered is mostly luck, so it says less about whether to go on.
        judged = duel.candidate_sound == duel.incumbent_sound
        self.ahead_of_pace += duel.margin - PACE if judged else duel.margin / 2

    @property
    def duels_to_go(self) -> int:
        """Before the change can ship, if it wins them all."""
        return max(0, FEWEST_CASES - self.duels, ceil(log(WEALTH_NEEDED / self.wealth, 1 + STAKE)))


async def prefers(cases: Sequence[Item], replayer: Replayer[Item], width: int = 1) -> Verdict:
    """Up to `width` duels run at once. They are read in the order of `cases`, so the verdict does not depend on it."""
    if width < 1:
        raise ValueError(f"At least one duel must run at a time, not {width}.")
    if len(cases) < FEWEST_CASES:
        return Verdict(False, TOO_THIN)
    bet, waiting, voids = Bet(), cases[:MOST_CASES], 0
    while wave := waiting[: min(width, bet.duels_to_go)]:
        waiting = waiting[len(wave) :]
        for case, duel in zip(wave, await all_finished([replayer.duel(case) for case in wave]), strict=True):
            if isinstance(duel, BaseException):
                raise duel
            voids = voids + 1 if duel is None else 0
            if voids == VOID_DUELS_IN_A_ROW:
                return Verdict(False, VOID)
            if duel is None:
                continue
            try:
                if await shows_a_break(duel, case, replayer):
                    return Verdict(False, BREAKS)
            except KeepsVoiding:
                return Verdict(False, VOID)
            bet.see(duel)
            if not bet.duels_to_go:
                return Verdict(True, "is preferred, and breaks no success")
            if bet.ahead_of_pace < -SLACK:
                return Verdict(False, NOT_PREFERRED)
    if len(cases) < MOST_CASES:
        return Verdict(False, TOO_THIN)
    return Verdict(False, VOID if bet.duels < FEWEST_CASES else NOT_PREFERRED)


async def shows_a_break(duel: Duel, case: Item, replayer: Replayer[Item]) -> bool:
    """Any design may be unsound by chance. In a break the candidate keeps failing, and the incumbent keeps passing."""
    return (
        duel.incumbent_sound
        and not duel.candidate_sound
        and await gets_ahead(replayer.candidate, case, False, BREAK_LEAD, -1)
        and await gets_ahead(replayer.incumbent, case, True, SOUND_LEAD, -1)
    )
