import asyncio
import random
from collections import Counter
from itertools import chain, combinations, repeat

import pytest

from evolution.gate import TOO_THIN, VOID, Duel, Verdict, decide, prefers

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


REPAIRS, NO_REPAIR = Verdict(True, "repairs failures and breaks no success"), Verdict(False, "no repair")
PREFERRED, NOT_PREFERRED = Verdict(True, "is preferred, and breaks no success"), Verdict(False, "is not preferred")
BREAKS, THIN, VOIDED = Verdict(False, "breaks a success"), Verdict(False, TOO_THIN), Verdict(False, VOID)
ANSWERS = {
    "+": True,
    "-": False,
    ".": None,
    "W": Duel(1, True, True),
    "w": Duel(0.5, True, True),
    "=": Duel(0, True, True),
    "L": Duel(-1, True, True),
    "C": Duel(-1, False, True),  # only the candidate's design is unsound
    "I": Duel(1, True, False),  # only the incumbent's
    "B": Duel(1, False, False),  # both
}


class Script:
    """Answers by letter, and the last letter repeats. Duels go by case, reruns by call; `!` is a fault."""

    def __init__(self, duels="", candidate="+", incumbent="+", record=(0, 0), scripted=range(100)):
        self.duels, self.past, self.scripted = duels, record, scripted
        self.reruns = {
            "candidate": chain(candidate, repeat(candidate[-1])),
            "incumbent": chain(incumbent, repeat(incumbent[-1])),
        }
        self.calls, self.duelled, self.under_way, self.most_at_once = Counter(), [], 0, 0

    def rerun(self, arm, case):
        if case not in self.scripted:
            return arm == "candidate" or case in SUCCESSES
        self.calls[arm] += 1
        return ANSWERS[next(self.reruns[arm])]

    async def candidate(self, case):
        return self.rerun("candidate", case)

    async def incumbent(self, case):
        return self.rerun("incumbent", case)

    def record(self, case):
        return self.past

    async def duel(self, case):
        self.duelled.append(case)
        self.under_way += 1
        self.most_at_once = max(self.most_at_once, self.under_way)
        for _ in range(4 - case % 4):  # later duels finish first
            await asyncio.sleep(0)
        self.under_way -= 1
        if (letter := self.duels[min(case, len(self.duels) - 1)]) == "!":
            raise OSError(f"duel {case}")
        return ANSWERS[letter]

    @property
    def rerun_counts(self):
        return self.calls["candidate"], self.calls["incumbent"]


@pytest.mark.parametrize(
    ("candidate", "incumbent", "record", "verdict", "reruns"),
    [
        ("+", "-", (0, 0), REPAIRS, (4, 4)),
        ("-+", "-", (0, 0), REPAIRS, (6, 5)),  # the first incumbent is skipped, and that pair counts as lost
        ("--+", "-", (3, 6), REPAIRS, (8, 6)),
        ("-", "-", (0, 0), NO_REPAIR, (3, 0)),
        ("-", "+", (9, 9), NO_REPAIR, (22, 0)),
        ("+-+-", "-+-+", (0, 9), NO_REPAIR, (4, 4)),
        ("+", "+", (0, 0), NO_REPAIR, (40, 40)),
    ],
)
async def test_a_repair_takes_exactly_these_rollouts(candidate, incumbent, record, verdict, reruns):
    script = Script(candidate=candidate, incumbent=incumbent, record=record)
    assert (await decide(FAILURES, SUCCESSES, script), script.rerun_counts) == (verdict, reruns)


@pytest.mark.parametrize(
    ("candidate", "incumbent", "verdict", "reruns"),
    [
        ("+", "+", REPAIRS, (1, 0)),
        ("-", "+", BREAKS, (5, 4)),
        ("----+", "+", REPAIRS, (8, 0)),
        ("-", "-", REPAIRS, (5, 2)),
        ("-", "-+", BREAKS, (5, 6)),
        ("--" + "+-" * 9, "+", REPAIRS, (11, 0)),
        ("..+", "+", REPAIRS, (3, 0)),
        ("...+", "+", VOIDED, (3, 0)),
    ],
)
async def test_guarding_a_success_takes_exactly_these_rollouts(candidate, incumbent, verdict, reruns):
    script = Script(candidate=candidate, incumbent=incumbent, scripted=[117])
    assert (await decide(FAILURES, SUCCESSES, script), script.rerun_counts) == (verdict, reruns)


DUELS = [
    ("W", PREFERRED, 16),  # the bet is won after 9
    ("B", PREFERRED, 16),
    ("I", PREFERRED, 16),
    ("w", PREFERRED, 17),  # 1.2 ** 17 is 22.2
    ("WWWWWWLLLW", PREFERRED, 17),  # 1.4 ** 13 * 0.6 ** 3 is 17.1
    ("W" * 9 + "L", NOT_PREFERRED, 16),
    ("L", NOT_PREFERRED, 3),
    ("LWL", NOT_PREFERRED, 4),
    ("WL" * 24, NOT_PREFERRED, 10),
    ("=", NOT_PREFERRED, 9),
    ("C", NOT_PREFERRED, 7),  # and every rerun is sound
    ("IC" * 24, NOT_PREFERRED, 48),
    ("....W....W", PREFERRED, 24),
    ("WW.", VOIDED, 7),
    ("W..." * 12, VOIDED, 48),
]


@pytest.mark.parametrize(("duels", "verdict", "count"), DUELS)
async def test_a_preference_takes_exactly_these_duels(duels, verdict, count):
    script = Script(duels)
    assert (await prefers(range(60), script), script.duelled) == (verdict, list(range(count)))


@pytest.mark.parametrize("width", [2, 4, 8])
@pytest.mark.parametrize(("duels", "verdict", "count"), DUELS)
async def test_width_changes_no_verdict_and_wastes_no_duel_on_a_change_that_ships(duels, verdict, count, width):
    script = Script(duels)
    assert await prefers(range(60), script, width) == verdict
    assert (script.most_at_once, script.under_way) == (width, 0)
    assert len(script.duelled) - count < (1 if verdict.accepted else width)


@pytest.mark.parametrize(
    ("duels", "candidate", "incumbent", "verdict", "count", "reruns"),
    [
        ("WCW", "-", "+", BREAKS, 2, (3, 2)),
        ("WCW", "-.+-", "+-+", BREAKS, 2, (6, 4)),
        ("W" * 15 + "C", "-", "+", BREAKS, 16, (3, 2)),
        ("WCW", "+", "+", PREFERRED, 16, (1, 0)),
        ("WCW", "--+", "+", PREFERRED, 16, (5, 0)),
        ("WCW", "-", "-", PREFERRED, 16, (3, 1)),
        ("WBIW", "-", "+", PREFERRED, 16, (0, 0)),
        ("WCW", ".", "+", VOIDED, 2, (3, 0)),
    ],
)
async def test_an_unsound_design_is_a_break_only_if_reruns_agree(duels, candidate, incumbent, verdict, count, reruns):
    script = Script(duels, candidate, incumbent)
    assert (await prefers(range(48), script), len(script.duelled), script.rerun_counts) == (verdict, count, reruns)


async def test_fourteen_wins_in_sixteen_ship_in_any_order():
    for losses in combinations(range(16), 2):
        duels = "".join("L" if case in losses else "W" for case in range(16))
        assert await prefers(range(16), Script(duels)) == PREFERRED


@pytest.mark.parametrize(
    ("cases", "duels", "verdict", "count"),
    [
        (15, "W", THIN, 0),
        (16, "w", THIN, 16),
        (16, "W.W", THIN, 16),
        (47, "IC" * 24, THIN, 47),
        (16, "L", NOT_PREFERRED, 3),
    ],
)
async def test_a_promising_change_waits_for_more_cases(cases, duels, verdict, count):
    script = Script(duels)
    assert (await prefers(range(cases), script), len(script.duelled)) == (verdict, count)


@pytest.mark.parametrize("width", [1, 4])
async def test_a_fault_waits_for_the_duels_under_way_and_counts_only_if_its_duel_is_needed(width):
    script = Script("WWW!W")
    with pytest.raises(OSError, match="duel 3"):
        await prefers(range(48), script, width)
    assert (script.duelled, script.under_way) == ([0, 1, 2, 3], 0)
    assert await prefers(range(48), Script("LLL!"), width) == NOT_PREFERRED


@pytest.mark.parametrize("margin", [1.01, -2, float("nan")])
def test_a_margin_that_would_void_the_bound_is_an_error(margin):
    with pytest.raises(ValueError, match="from -1 to 1"):
        Duel(margin, True, True)


async def test_a_width_of_nothing_is_an_error_and_no_refusal():
    with pytest.raises(ValueError, match="At least one duel"):
        await prefers(range(48), Script("W"), 0)
