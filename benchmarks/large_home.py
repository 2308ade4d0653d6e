"""How time grows when a home holds ten times as much: revisions, skills, episodes, and a round's own overhead.

python -m benchmarks.large_home
"""

import asyncio
import json
import os
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.every_tool import milliseconds
from benchmarks.kill_soak import Connection
from design_tools.manifest import entries
from evolution.gate import Verdict
from evolution.gate.hearing import Rules
from evolution.rollouts.cases import suite
from evolution.round import run_round
from evolution.status import status
from server.journal import Journal
from skill_store.skill import compose
from skill_store.store import SkillStore
from tests.bench import Bench
from tests.evolution.lab import sidecar_in


def add_skills(home, count):
    store = SkillStore(home)
    seeds = list(store.bank().skills.values())
    copies = [(f"{(seed := seeds[n % len(seeds)]).name}-{n}", seed) for n in range(count - len(seeds))]
    store.commit({name: compose(name, s.description, s.metadata, s.body) for name, s in copies}, "person", "copied")


def add_graded_episodes(home, doc, count):
    """A fifth of them failed, and blame the skill of their subject."""
    journal, briefs, now = Journal(home), suite(), time.time()
    blamed = {"requirement": "x", "subtask": "layout", "cause": "skill", "skill": "flyer"}
    rows = []
    for n in range(count):
        grade = {"kind": "replayable", "passed": n % 5 > 0, "shortfalls": [blamed] * (n % 5 == 0)}
        rows.append((f"e{n}", doc, f"{briefs[n % len(briefs)].brief} ({n})", now + n / 1e6, json.dumps(grade)))
    journal.db.execute("begin")
    journal.db.executemany(
        "insert into episodes values (?1, ?2, ?3, 'create_document', '{}', 'full', 'client', 0, 1, ?2, 1, "
        "'{}', '{}', '{}', ?4, ?4, 1, ?5)",
        rows,
    )
    journal.db.commit()


async def round_overhead(home):
    """One proposal is drafted, linted and given its cases; the rollouts themselves are left out."""

    async def refuse(*_):
        return Verdict(False, "not run")

    async with sidecar_in(home, max_proposals=1) as sidecar:
        began = time.perf_counter()
        await run_round(sidecar, Rules(refuse, refuse))
        return 1000 * (time.perf_counter() - began)


def measure(folder, scale):
    bench = Bench(folder).sample()
    for n in range(1_000 * scale):
        bench.move_layer(layer="dot", x=n % 500)
    add_skills(bench.home, 100 * scale)
    add_graded_episodes(bench.home, bench.doc, 10_000 * scale)
    client = Connection(os.environ | {"DESIGNER_RSI_HOME": str(bench.home)}, bench.work)
    client.call("start_revision", doc=bench.doc, brief="A benchmark")
    time.sleep(2)

    def median(tool, **arguments):
        return statistics.median(milliseconds(lambda: client.call(tool, **arguments)) for _ in range(21))

    figures = {
        "one edit": median("rotate_layer", doc=bench.doc, **entries()["rotate_layer"]["example"]),
        "undo": median("undo", doc=bench.doc),
        "list_history": median("list_history", doc=bench.doc),
        "find_skills": median("find_skills", query="a flyer for our bakery's opening, ready for the printer"),
        "create_document": median("create_document", brief="A flyer for a bakery", preset="a5"),
    }
    client.close()
    return figures | {
        "status": milliseconds(lambda: status(bench.home)),
        "a round's overhead": asyncio.run(round_overhead(bench.home)),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        usual, tenfold = (measure(Path(scratch, str(scale)), scale) for scale in (1, 10))
    print("ms, at 1,000 revisions, 100 skills and 10,000 episodes, then at ten times each")
    for name in usual:
        print(f"{name:22}{usual[name]:10.1f}{tenfold[name]:10.1f}{tenfold[name] / usual[name]:7.1f}x")
