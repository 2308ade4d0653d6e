"""One brief done with one bank and graded. A job holds all that it needs, so any machine can run it."""

from functools import lru_cache

import msgspec

from evolution.config import Config
from evolution.faults import Void
from evolution.grading.grader import Exhibit
from evolution.grading.grades import Grade, Rollout, Shortfall
from evolution.grading.inspection import inspect
from evolution.models.model import Model, ask
from evolution.rollouts.cases import Case
from evolution.rollouts.scratch import scratch
from evolution.rollouts.solver import solve
from server.workers import Workers
from skill_store.bank import Bank
from skill_store.skill import parse


class Job(msgspec.Struct, frozen=True):
    owner: str  # names this rollout in the spending and the kept replies
    case: Case
    skills: tuple[str, ...]
    config: Config


@lru_cache(4)  # the two arms' search indexes last from one job to the next
def bank_of(texts: tuple[str, ...]) -> Bank:
    return Bank(map(parse, texts))


async def roll_out(job: Job, model: Model, workers: Workers) -> Rollout:
    case, nothing = job.case, Grade("replayable", False, shortfalls=[Shortfall("makes a design")])
    try:
        with scratch(case, bank_of(job.skills), workers, job.config.tools) as (desk, doc):
            before = await inspect(desk, doc, case.brief) if doc else None
            tokens = await solve(model, desk, case, doc, job.owner)
            if desk.engine_failed:
                raise Void("the engine failed")
            if not desk.doc:
                return Rollout(nothing, tokens=tokens)
            after = await inspect(desk, desk.doc, case.brief)
        exhibit = Exhibit(case.brief, case.said, before, after)
        if after == before:
            grade = nothing
        elif job.config.grader == "checks" or exhibit.errors:  # no model's word could make it sound
            grade = exhibit.by_checks()
        else:
            grade = exhibit.by_model(await ask(model, exhibit.question(), job.owner))
    except Void as fault:
        return Rollout(None, fault=str(fault))
    return Rollout(grade, after.pictures, len(after.errors), after.layers, after.copy, tokens)
