"""What both rules ask of a replayer, how they ask it, and what they answer."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

Case = TypeVar("Case", contravariant=True)
Item = TypeVar("Item")
Answer = TypeVar("Answer")
Arm = Callable[[Item], Awaitable[bool | None]]

TOO_THIN, VOID, BREAKS = "not enough evidence", "void", "breaks a success"
WEALTH_NEEDED = 20  # a fair bet multiplies its money by 20 at most one time in 20
VOIDS_IN_A_ROW, MOST_RERUNS = 3, 11


@dataclass(frozen=True)
class Verdict:
    accepted: bool
    reason: str


@dataclass(frozen=True)
class Duel:
    """The margin runs from -1 (the incumbent won) to 1 (the candidate won). If only one design is sound, it wins."""

    margin: float
    candidate_sound: bool
    incumbent_sound: bool

    def __post_init__(self) -> None:
        if not -1 <= self.margin <= 1:
            raise ValueError(f"A duel's margin must be from -1 to 1, not {self.margin}.")


class Replayer(Protocol[Case]):
    async def candidate(self, case: Case) -> bool | None:
        """A fresh rollout with the change: passed, failed, or None if void."""

    async def incumbent(self, case: Case) -> bool | None:
        """A fresh rollout without it."""

    def record(self, case: Case) -> tuple[int, int]:
        """The incumbent's earlier (passes, runs). Free, and never evidence."""

    async def duel(self, case: Case) -> Duel | None:
        """A fresh rollout with the change, judged blind against the incumbent's design. None if void."""


class KeepsVoiding(Exception):
    pass


async def all_finished(wave: Sequence[Awaitable[Answer]]) -> Sequence[Answer | BaseException]:
    """Rollouts under way are paid for, so a fault in one waits for the others, and comes back in its place."""
    return await asyncio.gather(*wave, return_exceptions=True) if len(wave) > 1 else [await wave[0]]


async def gets_ahead(arm: Arm[Item], case: Item, result: bool, goal: int, floor: int) -> bool:
    """Whether reruns with this result lead the others by `goal` before their lead falls to `floor`."""
    lead = 0
    for _ in range(MOST_RERUNS):
        lead += 1 if await settled(arm, case) == result else -1
        if not floor < lead < goal:
            break
    return lead >= goal


async def settled(arm: Arm[Item], case: Item) -> bool:
    for _ in range(VOIDS_IN_A_ROW):
        if (passed := await arm(case)) is not None:
            return passed
    raise KeepsVoiding
