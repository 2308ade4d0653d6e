"""A lower bound on the duels for each good edit: `python -m benchmarks.gate_fewest_duels`.

It holds for any rule that goes by duels and meets the two targets under the assumptions of `gate_preference`, even one
that knows them, confirms breaks for nothing, and promises nothing elsewhere. With a price on each target, backward
induction finds the best rule of all. If even that one makes a loss when a good edit earns N duels, N is out of reach.
"""

from itertools import product
from math import sqrt
from statistics import NormalDist

import numpy as np

from benchmarks.gate_preference import RUINED, Assumptions
from benchmarks.gate_trials import GOOD, KINDS, MIX

BAD_SHARE, HELPFUL_SHIPPED = 0.05, 0.88
ASSUMED, SHARES = Assumptions(), dict(zip(KINDS, np.divide(MIX, sum(MIX)), strict=True))


def outcomes(kind):
    """Chances of a win, a loss, a split, and a duel with one sound design. What is left over exposes a break."""
    gaps = [NormalDist(ASSUMED.gain(kind), sqrt(2)).inv_cdf(step / 4000) for step in range(1, 4000, 2)]
    vote = np.array([NormalDist(0, ASSUMED.judge_noise).cdf(gap) for gap in gaps])
    judged = np.mean([vote**2, (1 - vote) ** 2, 2 * vote * (1 - vote)], axis=1)
    unsound, ruined = ASSUMED.unsound, ASSUMED.broken if kind == "breaks some" else 0
    sound, unlucky = 1 - ruined * RUINED - (1 - ruined) * unsound, (1 - ruined) * unsound
    return *judged * (sound * (1 - unsound) + unlucky * unsound), sound * unsound + unlucky * (1 - unsound)


def histories(duels, chances):
    """For each kind, the chance of one history with so many wins, losses and splits."""
    wins, losses, splits = np.ogrid[: duels + 1, : duels + 1, : duels + 1]
    rest = np.maximum(duels - wins - losses - splits, 0)
    return np.array(
        [SHARES[kind] * w**wins * x**losses * s**splits * r**rest for kind, (w, x, s, r) in chances.items()]
    )


def best_profit(layers, earned, bad_price, helpful_price):
    rewards = [
        earned * (kind in GOOD) + bad_price * (BAD_SHARE - (kind not in GOOD)) + helpful_price * (kind == "helpful")
        for kind in KINDS
    ]
    later = None
    for layer in reversed(layers):
        value = np.maximum(0, np.tensordot(rewards, layer, 1))
        if later is not None:
            onward = later[1:, :-1, :-1] + later[:-1, 1:, :-1] + later[:-1, :-1, 1:] + later[:-1, :-1, :-1]
            value = np.maximum(value, onward - layer.sum(axis=0) / (1 - ASSUMED.void))
        later = value
    return later.item() - helpful_price * SHARES["helpful"] * HELPFUL_SHIPPED


def main():
    chances = {kind: outcomes(kind) for kind in KINDS}
    layers, bound = [histories(duels, chances) for duels in range(ASSUMED.cases + 1)], 0
    for prices in product(range(150, 250, 20), range(20, 100, 20)):
        while best_profit(layers, bound + 1, *prices) < 0:
            bound += 1
    print(f"More than {bound} duels for each good edit")


if __name__ == "__main__":
    main()
