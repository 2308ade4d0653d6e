import asyncio

import pytest
from skills_ref import validate

from server.examples import example_problems, text_problems
from server.workers import Workers
from skill_store.store import SEEDS, read_skill

NAMES = sorted(path.parent.name for path in SEEDS.glob("*/SKILL.md"))


@pytest.fixture(scope="module")
def engine():
    with asyncio.Runner() as runner, Workers() as workers:
        yield lambda skill: runner.run(example_problems(skill, workers))


@pytest.mark.parametrize("name", NAMES)
def test_a_seed_meets_the_standard_and_its_example_runs_clean(engine, name):
    skill = read_skill(SEEDS / name / "SKILL.md")
    assert validate(SEEDS / name) == [] and text_problems(skill) == []
    assert set(skill.prerequisites) <= set(NAMES)
    assert engine(skill) == []
