"""One brief done with one bank and graded. A job holds all that it needs, so any machine can run it."""

import msgspec

from evolution.cases import Case
from evolution.config import Config
from evolution.faults import Void
from evolution.grader import grade, inspect
from evolution.grades import Grade
from evolution.model import Model
from evolution.scratch import scratch
from evolution.solver import solve
from server.workers import Workers
from skill_store.bank import Bank
from skill_store.skill import parse

banks: dict[tuple[str, ...], Bank] = {}  # the two arms' search indexes last from one job to the next


class Job(msgspec.Struct, frozen=True):
    owner: str  # names this rollout in the spending and the kept replies
    case: Case
    skills: tuple[str, ...]
    config: Config


class Rollout(msgspec.Struct):
    grade: Grade | None  # None is void
    picture: bytes | None = None
    errors: int = 0
    layers: list[dict[str, object]] = []
    fault: str = ""

    @property
    def passed(self) -> bool | None:
        return self.grade.passed if self.grade else None


def bank_of(texts: tuple[str, ...]) -> Bank:
    if texts not in banks:
        if len(banks) > 3:
            del banks[next(iter(banks))]
        banks[texts] = Bank(map(parse, texts))
    return banks[texts]


async def roll_out(job: Job, model: Model, workers: Workers) -> Rollout:
    try:
        with scratch(job.case, bank_of(job.skills), workers, job.config.tools) as (service, doc):
            before = await inspect(service, doc) if doc else None
            session = await solve(model, service, job.case, doc, job.owner)
            if session.engine_failed:
                raise Void("the engine failed")
            if not session.doc:
                return Rollout(Grade("replayable", False))
            after = await inspect(service, session.doc)
        result = (
            Grade("replayable", False)
            if after == before
            else await grade(model, job.case.brief, before, after, job.owner)
        )
    except Void as fault:
        return Rollout(None, fault=str(fault))
    return Rollout(result, after.picture, len(after.errors), after.layers)
