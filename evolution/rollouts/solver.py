"""Setting a model to work on a brief."""

import json

from design_tools.errors import DesignError
from design_tools.outcome import IN_HOME, STARTERS
from evolution.faults import Void
from evolution.models.desk import Desk
from evolution.models.model import Model, prompt
from evolution.rollouts.cases import Case
from server.app import INSTRUCTIONS


async def solve(model: Model, desk: Desk, case: Case, doc: str | None, owner: str) -> int:
    """Returns the tokens that it took. The design is `desk.doc`."""
    desk.brief, desk.task = case.brief, f"{INSTRUCTIONS}\n{prompt(__file__, 'solve')}"
    opening = [f"The brief:\n{case.brief}"]
    if files := sorted(name for name in case.files if not name.startswith(IN_HOME)):
        opening.insert(0, f"Files in the workspace: {json.dumps(files)}")
    if doc or case.canvas:
        try:
            await (desk.call("start_revision", {"doc": doc}) if doc else desk.call("create_document", case.canvas))
        except DesignError as error:
            raise Void(str(error)) from error
        # The skills come first, so that rollouts which share a skill share a cached prefix.
        opening, desk.unused = [desk.calls[-1].reply, *opening], (*desk.unused, *STARTERS)
    desk.opening = "\n\n".join(opening)
    return await model.design(desk, owner)
