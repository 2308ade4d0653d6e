"""The agent's answer to a comment that was pinned in the studio."""

from typing import Annotated, Any

from pydantic import Field

from design_tools.registry import tool
from server.handwork import Handwork
from server.skill_tools import Host


@tool({"comment": 1, "reply": "The date is now 48 px"}, words="mark done close answer pinned note studio", kind="edit")
def resolve_comment(
    ctx: Host,
    doc: str,
    comment: Annotated[int, Field(ge=1)],
    reply: Annotated[str, Field(max_length=1000)] = "",
) -> dict[str, Any]:
    """Mark a comment that the user pinned in the studio as done. They see `reply` beside it."""
    found = Handwork(ctx.journal).comment(doc, comment)
    ctx.on_success(lambda: Handwork(ctx.journal).resolve(found, True, reply))
    return {"done": comment}
