"""How often `gate.prefers` ships each kind of edit: `python -m benchmarks.gate_preference`.

No model is involved, so every figure rests on the assumptions below. A design's quality is normal, with deviation 1.
"""

from dataclasses import dataclass
from functools import partial
from math import sqrt
from statistics import NormalDist

from benchmarks.gate_trials import SimulatedBank, assume, print_table, read_options
from evolution import gate

GROUP = 4
RUINED = 0.9  # chance of an unsound design on a brief that the edit breaks


@dataclass(frozen=True)
class Assumptions:
    cases: int = assume(gate.MOST_CASES, "briefs that the edit reaches and no proposer has seen")
    helpful: float = assume(0.8, "chance that a helpful edit's design is the better; a weak one's is half as far up")
    judge_noise: float = assume(0.33, "deviation of a judgement; at 0.33 the two orders disagree on 10%% of pairs")
    unsound: float = assume(0.04, "chance that a design misses a requirement or has a check error")
    broken: float = assume(0.25, "share of briefs that a breaking edit, otherwise helpful, ruins")
    void: float = assume(0.02, "chance that a duel or rerun is lost to a fault")
    retired: int = assume(3, "briefs replaced after each proposal, because the next proposer reads their duels")
    correlation: float = assume(0.0, f"of quality, within each group of {GROUP} briefs on one arm")

    def gain(self, kind):
        """The rise in quality that gives this kind of edit its chance of the better design."""
        edge = {"neutral": 0, "harmful": -0.5, "weak": 0.5, "helpful": 1, "breaks some": 1}[kind]
        return sqrt(2) * NormalDist().inv_cdf(0.5 + edge * (self.helpful - 0.5))


class Solver:
    """One arm of the test."""

    def __init__(self, bank, gain=0, ruined=()):
        self.bank, self.gain, self.ruined, self.luck_of_group = bank, gain, ruined, {}

    def is_sound(self, case):
        self.bank.rollouts += 1
        return not self.bank.happens(RUINED if case in self.ruined else self.bank.assumed.unsound)

    def design(self, case):
        gauss, shared = self.bank.rng.gauss, self.bank.assumed.correlation
        luck = self.luck_of_group.setdefault(case // GROUP, gauss(0, sqrt(shared)))
        return self.gain + luck + gauss(0, sqrt(1 - shared)), self.is_sound(case)


class JudgedBank(SimulatedBank):
    def __init__(self, assumed, rng):
        super().__init__(assumed, rng)
        self.cases, self.old, self.old_designs = range(assumed.cases), Solver(self), {}

    def edit(self, kind):
        for _ in range(min(self.assumed.retired, len(self.old_designs))):
            del self.old_designs[self.rng.choice(list(self.old_designs))]
        ruined = {case for case in self.cases if self.happens(self.assumed.broken)} if kind == "breaks some" else ()
        self.new = Solver(self, self.assumed.gain(kind), ruined)

    async def candidate(self, case):
        return self.delivered(self.new.is_sound(case))

    async def incumbent(self, case):
        return self.delivered(self.old.is_sound(case))

    async def duel(self, case):
        self.old_designs[case] = self.old_designs.get(case) or self.old.design(case)
        old_quality, old_sound = self.old_designs[case]
        new_quality, new_sound = self.new.design(case)
        if new_sound != old_sound:
            margin = 1 if new_sound else -1
        else:
            margin = sum(self.rng.gauss(new_quality, self.assumed.judge_noise) > old_quality for _ in range(2)) - 1
        return self.delivered(gate.Duel(margin, new_sound, old_sound))


def main():
    options, assumed = read_options(__doc__, Assumptions)
    rules = {"prefers": lambda bank: gate.prefers(bank.cases, bank, options.width)}
    print_table(rules, partial(JudgedBank, assumed), options)


if __name__ == "__main__":
    main()
