"""What the gate's two simulators share: the kinds of edit, the options, and the table of what ships at what cost."""

import argparse
import asyncio
import random
from collections import Counter
from dataclasses import field, fields

KINDS = ("neutral", "harmful", "breaks some", "weak", "helpful")
GOOD = ("weak", "helpful")
MIX = (35, 15, 15, 12, 23)
PROPOSALS_TO_A_BANK = 4  # they share what is stored about the incumbent


class SimulatedBank:
    """A replayer that draws its results and counts its rollouts. A subclass says how each arm does on a case."""

    def __init__(self, assumed, rng):
        self.assumed, self.rng, self.rollouts = assumed, rng, 0

    def happens(self, chance):
        return self.rng.random() < chance

    def delivered(self, result):
        return None if self.happens(self.assumed.void) else result


def assume(value, meaning):
    return field(default=value, metadata={"help": meaning})


def read_options(description, assumptions):
    """Each assumption is an option."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--trials", type=int, default=20_000, help="proposals for each seed")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1], help="one row for each")
    parser.add_argument("--width", type=int, default=1, help="cases replayed at once")
    parser.add_argument("--mix", type=float, nargs=len(KINDS), default=MIX, help=f"shares of {', '.join(KINDS)} edits")
    for each in fields(assumptions):
        flag = "--" + each.name.replace("_", "-")
        parser.add_argument(flag, type=each.type, default=each.default, help=each.metadata["help"])
    options = parser.parse_args()
    return options, assumptions(**{each.name: getattr(options, each.name) for each in fields(assumptions)})


async def measure(rule, new_bank, options, seed):
    rng, proposed, shipped, spent = random.Random(seed), Counter(), Counter(), 0
    for number, kind in enumerate(rng.choices(KINDS, options.mix, k=options.trials)):
        if number % PROPOSALS_TO_A_BANK == 0:
            bank = new_bank(rng)
        bank.edit(kind)
        before = bank.rollouts
        shipped[kind] += (await rule(bank)).accepted
        proposed[kind] += 1
        spent += bank.rollouts - before
    good = sum(shipped[kind] for kind in GOOD)
    return [
        *(ratio(shipped[kind], proposed[kind], ".1%") for kind in KINDS),
        ratio(shipped.total() - good, shipped.total(), ".1%"),
        ratio(spent, options.trials, ".1f"),
        ratio(spent, good, ".1f"),
    ]


def ratio(part, whole, style):
    return format(part / whole, style) if whole else "-"


def print_table(rules, new_bank, options):
    heads = ["Rule", "Seed", *(f"Ships {kind}" for kind in KINDS), "Bad share", "Rollouts", "For each good edit"]
    print("|", " | ".join(heads), "|")
    print("|---" * len(heads) + "|")
    for name, rule in rules.items():
        for seed in options.seeds:
            print(f"| {name} | {seed} |", " | ".join(asyncio.run(measure(rule, new_bank, options, seed))), "|")
