"""How often `gate.decide` ships each kind of edit, beside the paper's rule: `python -m benchmarks.gate_repair`.

No model is involved, so every figure rests on the assumptions below.
"""

from collections import Counter
from dataclasses import dataclass
from functools import partial

from benchmarks.gate_trials import SimulatedBank, assume, print_table, read_options
from evolution import gate

HOPELESS, SHAKY, RELIABLE = 0.1, 0.5, 0.9  # chances that a case passes
SHARES = {HOPELESS: 30, SHAKY: 20, RELIABLE: 50}


@dataclass(frozen=True)
class Assumptions:
    logged: int = assume(80, "episodes in the skill's log")
    flip: float = assume(0.05, "chance that a grade is wrong")
    repaired: float = assume(0.7, "share of unreliable cases that a helpful edit makes reliable")
    broken: float = assume(0.25, "share of reliable cases that a breaking edit, otherwise helpful, makes hopeless")
    void: float = assume(0.02, "chance that a rollout is lost to a fault")


class GradedBank(SimulatedBank):
    def __init__(self, assumed, rng):
        super().__init__(assumed, rng)
        self.chances = rng.choices(list(SHARES), list(SHARES.values()), k=assumed.logged)
        self.failures, self.successes, self.passes, self.runs = [], [], Counter(), Counter()
        for case, chance in enumerate(self.chances):
            (self.successes if self.graded(chance) else self.failures).append(case)

    def edit(self, kind):
        self.edited = [self.chance_after(kind, chance) for chance in self.chances]

    def chance_after(self, kind, chance):
        match kind:
            case "harmful":
                return chance * 0.7
            case "weak":
                return chance * 0.7 + RELIABLE * 0.3
            case "helpful" | "breaks some" if chance != RELIABLE and self.happens(self.assumed.repaired):
                return RELIABLE
            case "breaks some" if chance == RELIABLE and self.happens(self.assumed.broken):
                return HOPELESS
        return chance

    def graded(self, chance):
        self.rollouts += 1
        return self.happens(chance) ^ self.happens(self.assumed.flip)

    async def candidate(self, case):
        return self.delivered(self.graded(self.edited[case]))

    async def incumbent(self, case):
        passed = self.delivered(self.graded(self.chances[case]))
        self.passes[case] += passed is True
        self.runs[case] += passed is not None
        return passed

    def record(self, case):
        return self.passes[case], self.runs[case]


async def papers_rule(bank):
    """Win one of two poor and two good cases, and lose none. The paper gives no count of pairs; this takes three."""
    won = lost = False
    for case in (*bank.failures[:2], *bank.successes[:2]):
        pairs = Counter([(await bank.candidate(case), await bank.incumbent(case)) for _ in range(3)])
        won |= pairs[True, False] > 1
        lost |= pairs[False, True] > 1
    return gate.Verdict(won and not lost, "by a majority of pairs")


def main():
    options, assumed = read_options(__doc__, Assumptions)
    rules = {
        "paper": papers_rule,
        "decide": lambda bank: gate.decide(bank.failures, bank.successes, bank, options.width),
    }
    print_table(rules, partial(GradedBank, assumed), options)


if __name__ == "__main__":
    main()
