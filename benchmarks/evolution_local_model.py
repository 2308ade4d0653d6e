"""One narrow family of briefs, small shop signs, learnt by a real model on loopback. It can be stopped and run again.

python -m benchmarks.evolution_local_model FOLDER --url http://127.0.0.1:PORT
"""

import argparse
import asyncio
import logging
import random
from pathlib import Path

from evolution.config import Config, Endpoint
from evolution.experiments import report
from evolution.experiments.compare import compare
from evolution.experiments.protocol import split, train
from evolution.rollouts.cases import brief_case
from evolution.sidecar import open_sidecar
from skill_store.bank import Bank
from skill_store.skill import compose

# Its planted fault: the box holds one line at this size, so a long headline overflows.
SALE_SIGN = compose(
    "sale-sign",
    "Sale sign with one headline.",
    {"mode": "page", "tools": "batch add_text"},
    """## When to use
A sale sign.

## Clarify
Nothing.

## Steps
Call `batch` once, with the calls of the example and the brief's headline as the text. Then stop.

## Tips
Keep the example's numbers.

## Errors
None known.

## Example
```json
{"document":{"width":800,"height":400},"calls":[{"tool":"add_text","args":{"text":"Sale","x":40,"y":120,"width":720,"height":130,"size":96}}]}
```""",
)
GOODS = "Boots Lamps Books Rugs Coats Toys Plants Hats Bikes Games Mugs Tents Socks Paint Tools Bags Cakes Maps".split()  # noqa: SIM905
SHORT = ["{} Sale", "Cheap {}", "New {}", "{} 2 for 1"]
LONG = ["Half price on all {} today", "Big savings on {} this week", "Last chance to buy {}"]
NOTICES = ["Please ask before you touch the {}", "{} are now upstairs", "No refunds on {}", "We mend {} on Mondays"]


def make_briefs(chance):
    sales = [(line, goods) for goods in GOODS for line in chance.sample(SHORT, 3) + chance.sample(LONG, 1)]
    texts = [f'Sale sign: "{line.format(goods)}"' for line, goods in sales]
    texts += [f'Door notice reading "{chance.choice(NOTICES).format(goods)}"' for goods in GOODS[:12]]
    return [brief_case(text, "800x400") for text in texts]


async def main(folder, url):
    roles = dict.fromkeys(("solver_model", "grader_model", "proposer_model"), "local")
    config = Config(
        **roles,
        grader="checks",
        vision=False,
        parallel=1,
        max_turns=1,
        turn_tokens=130,
        answer_tokens=450,
        top_up=0,
        max_proposals=4,
    )
    held_out, shares = split(make_briefs(random.Random(1)), 18, 1)
    async with open_sidecar(folder, config, Endpoint(url, "dummy"), seeds=None) as sidecar:
        if not sidecar.skills.heads():
            sidecar.skills.commit({SALE_SIGN.name: SALE_SIGN}, "seed", "planted")
        # Later rounds give the uncovered subject its remaining attempts, and then the new failures that earn more.
        more = [brief_case(f'Door notice reading "{goods} sold at the side door"', "800x400") for goods in GOODS[-3:]]
        await train(sidecar, [*shares, [], more])
        pairs = await compare(sidecar, held_out, (sidecar.bank(), Bank([SALE_SIGN])))
        for proposal in sidecar.records.proposals():
            print(proposal.kind, proposal.status, proposal.evidence(), proposal.diff(), sep="\n")
    print(report.table(report.figures(("after", "before"), pairs, len(held_out))))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=lambda path: Path(path).absolute())
    parser.add_argument("--url", required=True)
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("evolution").setLevel(logging.DEBUG)
    asyncio.run(main(**vars(parser.parse_args())))
