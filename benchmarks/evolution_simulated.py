"""The whole sidecar on the noisy stand-in, from a bank with planted gaps and faults. It tests machinery, not a model.

python -m benchmarks.evolution_simulated [--briefs 1406] [--held-out 200] [--rounds 5]
"""

import argparse
import asyncio
import json
import random
import tempfile
from pathlib import Path

from designer_rsi.demo.stand_in.api import StandIn, serving
from evolution import gate
from evolution.config import Config
from evolution.experiments.compare import rate, results
from evolution.experiments.protocol import split, train
from evolution.gate.hearing import Rules
from evolution.rollouts.cases import brief_case
from evolution.sidecar import open_sidecar
from skill_store.bank import Bank
from skill_store.skill import compose

SLIP, FLIP = 0.08, 0.05
WORDS = ["harbour", "orchard", "lantern", "summit", "meadow", "foundry", "compass", "thistle", "ember", "quarry"]
PAPERS = ["#14213d", "#1d1135", "#0c2b2a", "#f8efe0", "#fdeee8"]
PLANTED = {
    "poster": "pale text",
    "flyer": "pale text",
    "banner": "small box",
    "coupon": "small box",
    "invitation": "sound",
    "postcard": "sound",
    "sticker": "wrong description",
    "ticket": None,
    "placard": None,
    "bookmark": None,
}


def planted_skill(name, fault):
    box = {"height": 40} if fault == "small box" else {}
    text = {"parent": "copy", "width": "fill", "color": "#fff3e2"}
    calls = [
        {"tool": "define_swatch", "args": {"name": "paper", "color": PAPERS[0]}},
        {"tool": "define_swatch", "args": {"name": "ink", "color": "#10131a"}},  # for a check's fix to choose
        {"tool": "set_background", "args": {"fill": "paper" if fault == "pale text" else PAPERS[0]}},
        {"tool": "add_frame", "args": {"name": "copy", "x": 24, "y": 24, "width": 312, "spacing": 12}},
        {"tool": "add_text", "args": {"name": "headline", "text": "Title", "size": 32} | text | box},
        {"tool": "add_text", "args": {"name": "detail", "text": "Detail", "size": 16} | text},
    ]
    example = json.dumps({"document": {"width": 360, "height": 480}, "calls": calls})
    sections = "".join(
        f"## {heading}\nKeep it simple.\n\n" for heading in ("When to use", "Clarify", "Steps", "Tips", "Errors")
    )
    description = "Adhesive decals." if fault == "wrong description" else f"{name.title()} layouts."
    name = "decal" if fault == "wrong description" else name
    return compose(
        name, description, {"mode": "page", "tools": "add_text"}, f"{sections}## Example\n```json\n{example}\n```"
    )


def make_briefs(count, chance):
    def words(fewest, most):
        return " ".join(chance.choices(WORDS, k=chance.randint(fewest, most))).title()

    def brief(number):
        copy = [words(1, 4), words(2, 8), *[words(2, 8) for _ in range(chance.choice([0, 0, 7]) * (kind not in SHORT))]]
        return (
            f"A {kind} for client {number}, on {chance.choice(PAPERS)}: {', '.join(json.dumps(line) for line in copy)}."
        )

    return [brief_case(brief(number), "360x480") for number in range(count) if (kind := chance.choice(list(PLANTED)))]


SHORT = [name for name, fault in PLANTED.items() if fault in ("pale text", "small box", "sound")]


async def no_gate(*_):
    return gate.Verdict(True, "the gate is off")


async def main(options):
    held_out, shares = split(
        make_briefs(options.briefs + options.held_out, random.Random(1)), options.held_out, options.rounds
    )
    seeds = {skill.name: skill for skill in (planted_skill(name, fault) for name, fault in PLANTED.items() if fault)}
    arms = [
        ("no skills", None, None), ("seeds", None, None), ("widening", "widen", Rules()),
        ("deepening", "deepen", Rules()), ("both", None, Rules()), ("both, gate off", None, Rules(no_gate, no_gate)),
    ]  # fmt: skip
    for label, only, rule in arms:
        caps = dict.fromkeys(("run_tokens", "day_tokens", "run_dollars", "day_dollars"), 1e12)
        with tempfile.TemporaryDirectory() as home, serving(stand_in := StandIn(SLIP, FLIP)) as endpoint:
            async with open_sidecar(Path(home), Config(only=only, parallel=2, **caps), endpoint, seeds=None) as sidecar:
                sidecar.skills.commit(seeds, "seed", "planted")
                if rule:
                    await train(sidecar, shares, rule)
                bank, proposals = Bank(()) if label == "no skills" else sidecar.bank(), sidecar.records.proposals()
                stand_in.chance.seed(2)
                passed = sum(bool(rollout.passed) for rollout in await results(sidecar, held_out, bank))
        counts = {
            status: sum(p.status == status for p in proposals) for status in ("shipped", "refused", "rolled back")
        }
        rollouts = sum(proposal.rollouts for proposal in proposals)
        print(
            f"{label:15} {len(bank.skills)} skills, {counts}, {rollouts} rollouts; {rate(passed, len(held_out))}",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("--briefs", 1406), ("--held-out", 200), ("--rounds", 5)):
        parser.add_argument(name, type=int, default=default)
    asyncio.run(main(parser.parse_args()))
