"""Doing briefs headlessly in the user's own home, where they are logged like any client's work."""

from pathlib import Path
from typing import NamedTuple

from design_tools.errors import DesignError
from evolution.cases import Case, words_of
from evolution.faults import Void
from evolution.sidecar import Sidecar
from evolution.solver import solve
from server.service import Service
from server.settings import Settings


class Delivery(NamedTuple):
    case: Case
    doc: str | None
    files: list[str]
    errors: int = 0
    fault: str = ""


async def design(sidecar: Sidecar, case: Case, workspaces: tuple[Path, ...], export: bool = True) -> Delivery:
    service = Service(Settings(sidecar.home, workspaces, sidecar.config.tools), sidecar.workers, case.origin)
    service.journal, service.skills, service.bank = sidecar.journal, sidecar.skills, sidecar.bank()
    owner = f"design/{case.id}"
    try:
        doc = (await solve(sidecar.model, service, case, None, owner)).doc
    except BaseException as fault:
        if service.latest_episode:  # it was cut off by the harness, so it is no evidence of anything
            sidecar.journal.erase([service.latest_episode])
        if not isinstance(fault, Void):
            raise
        sidecar.gateway.release(owner)
        return Delivery(case, None, [], fault=str(fault))
    sidecar.gateway.release(owner)
    if not (doc and service.latest_episode):
        return Delivery(case, None, [], fault="the model made no document")
    sidecar.journal.close(service.latest_episode)
    if not export:
        return Delivery(case, doc, [])
    path = f"designs/{'-'.join(words_of(case.brief))[:48]}-{doc}.png"
    calls = [{"tool": "check_design"}, {"tool": "export", "args": {"path": path}}]
    try:
        outcome = await sidecar.workers.call(service.settings, "batch", {"doc": doc, "calls": calls})
    except DesignError as error:
        return Delivery(case, doc, [], fault=str(error))
    return Delivery(case, doc, outcome.files, outcome.data["results"]["0 check_design"]["errors"])
