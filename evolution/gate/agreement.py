"""Asking the judge about the user's picks. That measures the judge, and decides nothing."""

import logging

import msgspec

from design_tools.directions.choosing import carried_on, option_named, options_of
from design_tools.document.document import Document
from design_tools.errors import DesignError
from evolution.faults import Halt, Void
from evolution.gate.judge import judge, release
from evolution.gate.picks import MOST_IN_A_ROUND, Pair, Side, pairs_picked
from evolution.grading.grades import Rollout
from evolution.grading.inspection import inspect
from evolution.rollouts.cases import Case, with_document
from evolution.rollouts.scratch import scratch
from evolution.sidecar import Sidecar
from skill_store.bank import Bank

log = logging.getLogger(__name__)


async def judge_new_picks(sidecar: Sidecar) -> None:
    if sidecar.config.grader != "model":
        return
    known = sidecar.records.replays.judged_picks()
    waiting = [pair for pair in pairs_picked(sidecar.journal, sidecar.documents) if pair.key not in known]
    await sidecar.each(waiting[:MOST_IN_A_ROUND], lambda pair: judge_pick(sidecar, pair))


async def judge_pick(sidecar: Sidecar, pair: Pair) -> None:
    """The judge has the brief and the pictures: no comment, name or idea, and no hint of which was picked."""
    case, owner = Case(id=pair.key, brief=pair.brief), f"pick/{pair.key}"
    try:
        first, second = [await shown(sidecar, case, side) for side in pair.sides]
        judged = await judge(sidecar, case, (first, second), ("one", "the other"), owner)
    except Halt:
        raise
    except (Void, DesignError, FileNotFoundError) as fault:
        log.info("a pick was not judged, and will be tried again: %s", fault)
    else:
        if sidecar.journal.with_ids(pair.episodes[-1:]):  # it may have been forgotten meanwhile
            sidecar.records.replays.add_judged_pick(pair.key, pair.episodes, judged.margin)
    release(sidecar, owner)


async def shown(sidecar: Sidecar, case: Case, side: Side) -> Rollout:
    case = with_document(
        sidecar.documents, case, sidecar.documents.load(sidecar.documents.revision(side.doc, side.revision))
    )
    if side.page:
        document = msgspec.json.decode(case.document or b"", type=Document)
        alone = carried_on(document, option_named(options_of(document), side.page))
        case = msgspec.structs.replace(case, document=msgspec.json.encode(alone))
    with scratch(case, Bank(()), sidecar.workers) as (desk, copy):
        seen = await inspect(desk, copy or "", case.brief)
    return Rollout(None, seen.pictures, layers=seen.layers)
