import random

import pytest

from evolution.gate import decide

FAILURES, SUCCESSES = range(8), range(100, 120)


class World:
    def __init__(self, before, after, seed=0, void=0.0):
        self.before, self.after, self.void, self.chance, self.rollouts = before, after, void, random.Random(seed), 0

    def roll(self, chance):
        self.rollouts += 1
        return None if self.chance.random() < self.void else self.chance.random() < chance

    async def candidate(self, case):
        return self.roll(self.after(case))

    async def incumbent(self, case):
        return self.roll(self.before(case))

    def record(self, case):
        return 0, 0


def only_successes(case):
    return case in SUCCESSES


@pytest.mark.parametrize("width", [1, 4])
@pytest.mark.parametrize(
    ("after", "reason"),
    [
        (lambda case: True, "repairs failures and breaks no success"),
        (only_successes, "no repair"),
        (lambda case: case != 117, "breaks a success"),
    ],
)
async def test_verdicts_without_noise(after, reason, width):
    verdict = await decide(FAILURES, SUCCESSES, World(only_successes, after), width)
    assert (verdict.reason, verdict.accepted) == (reason, reason.startswith("repairs"))


async def test_a_success_that_the_incumbent_also_fails_is_no_break():
    assert (await decide(FAILURES, SUCCESSES, World(lambda case: case > 100, lambda case: case != 100))).accepted


@pytest.mark.parametrize(("failures", "successes"), [(FAILURES[:2], SUCCESSES), (FAILURES, SUCCESSES[:19])])
async def test_thin_evidence_costs_nothing(failures, successes):
    world = World(only_successes, lambda case: True)
    assert (await decide(failures, successes, world)).reason == "not enough evidence"
    assert world.rollouts == 0


async def test_voids_are_not_failures():
    assert (await decide(FAILURES, SUCCESSES, World(only_successes, lambda case: True, void=0.1))).accepted
    assert (await decide(FAILURES, SUCCESSES, World(only_successes, lambda case: True, void=1))).reason == "void"


@pytest.mark.parametrize("chance", [0.1, 0.3, 0.5, 0.7])
async def test_a_useless_change_ships_at_most_one_time_in_twenty(chance):
    def same(case):
        return 1 if case in SUCCESSES else chance

    shipped = [(await decide(FAILURES, SUCCESSES, World(same, same, seed))).accepted for seed in range(600)]
    assert sum(shipped) <= 30
