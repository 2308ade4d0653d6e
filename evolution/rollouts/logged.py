"""Doing briefs headlessly in the user's own home, where they are logged like any client's work."""

from pathlib import Path
from typing import NamedTuple

from design_tools.errors import DesignError
from design_tools.outcome import STARTERS
from evolution.faults import Void
from evolution.models.desk import Desk
from evolution.rollouts.cases import Case, words_of
from evolution.rollouts.solver import solve
from evolution.sidecar import Sidecar
from server.settings import Settings


class Delivery(NamedTuple):
    case: Case
    doc: str | None
    files: list[str]
    errors: int = 0
    fault: str = ""


def episodes_of(desk: Desk) -> set[str]:
    return {episode for call in desk.calls if call.tool in STARTERS and (episode := desk.journal.episode_of(call.doc))}


async def design(sidecar: Sidecar, case: Case, workspaces: tuple[Path, ...], export: bool = True) -> Delivery:
    desk = Desk(Settings(sidecar.home, workspaces, sidecar.config.tools), sidecar.workers, case.origin)
    desk.journal, desk.skills, desk.bank = sidecar.journal, sidecar.skills, sidecar.bank()
    owner = f"design/{case.id}"
    try:
        await solve(sidecar.model, desk, case, None, owner)
    except BaseException as fault:
        sidecar.journal.erase(episodes_of(desk))  # it was cut off by the harness, so it is no evidence of anything
        if not isinstance(fault, Void):
            raise
        sidecar.records.ledger.release(owner)
        return Delivery(case, None, [], fault=str(fault))
    sidecar.records.ledger.release(owner)
    if not ((doc := desk.doc) and desk.latest_episode):
        return Delivery(case, None, [], fault="the model made no document")
    # A model that starts again leaves a draft behind, which would count its brief twice.
    sidecar.journal.erase(episodes_of(desk) - {kept := sidecar.journal.episode_of(doc) or desk.latest_episode})
    sidecar.journal.close(kept)
    if not export:
        return Delivery(case, doc, [])
    path = f"designs/{'-'.join(words_of(case.brief))[:48]}-{doc}.png"
    calls = [{"tool": "check_design", "args": {"brief": case.brief}}, {"tool": "export", "args": {"path": path}}]
    try:
        outcome = await sidecar.workers.call(desk.settings, "batch", {"doc": doc, "calls": calls})
    except DesignError as error:
        return Delivery(case, doc, [], fault=str(error))
    return Delivery(case, doc, outcome.files, outcome.data["results"]["0 check_design"]["errors"])
