"""One gesture on the stage: ordinary tools, run as one revision on the document as it is now."""

import math
from typing import Annotated, Any, Literal

from pydantic import Field
from typing_extensions import TypedDict

from design_tools.context import Context, Reply
from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.geometry import Point
from design_tools.engine import run_tool
from design_tools.errors import DesignError
from design_tools.layout.repositioning import is_in_flow, resting
from design_tools.limits import MAX_BATCH
from design_tools.registry import tool
from design_tools.tools.arguments import record
from designer_rsi.studio.hand_changes import Changes

Pair = Annotated[list[float], Field(min_length=2, max_length=2)]
HandTool = Literal[
    "move_layer", "resize_layer", "scale_layer", "rotate_layer", "set_layout_item", "set_text", "format_text",
    "replace_color", "replace_image", "reorder_layer", "delete_layers", "lock_layer", "undo", "redo",
]  # fmt: skip


@record
class HandCall(TypedDict):
    tool: HandTool
    args: dict[str, Any]


@record
class Hold(TypedDict):
    """A point of a layer that stays where it is, such as the corner opposite the one that is dragged."""

    layer: str
    at: Pair  # in the unit square of its box


def held_point(doc: Document, hold: Hold) -> Point:
    here = resting(doc, tree.find(doc, hold["layer"]))
    box, (across, down) = here.placed.box, hold["at"]
    return here.matrix.point(box.x + box.width * across, box.y + box.height * down)


@tool({}, kind="edit")
def hand_edit(
    ctx: Context,
    doc: Document,
    calls: Annotated[list[HandCall], Field(min_length=1, max_length=MAX_BATCH)],
    seen: int,
    holds: list[Hold],
    run: Annotated[list[int], Field(min_length=2, max_length=2)] | None = None,
) -> Reply:
    """`seen` is the revision that the person saw. `run` has the first and last revisions of their edits so far: if
    this one follows straight on, the reply describes them all together."""
    draft = ctx.draft()
    head = draft.head
    if seen != head and any(call["tool"] in ("undo", "redo") for call in calls):
        raise DesignError("the design has just changed, so nothing was taken back; look, then try again")
    points = [(hold, held_point(doc, hold)) for hold in holds if not is_in_flow(tree.find(doc, hold["layer"]))]
    for call in calls:
        if "doc" in call["args"]:
            raise DesignError("an edit is to the open document, so leave out doc")
        run_tool(ctx, call["tool"], call["args"])
    for hold, (x, y) in points:
        if math.dist(now := held_point(draft.document, hold), (x, y)) > 1e-6:
            run_tool(ctx, "move_layer", {"layer": hold["layer"], "dx": x - now[0], "dy": y - now[1]})
    since = run[0] if run and run[1] == head and draft.is_changed else head
    changes = Changes(ctx.store.load(ctx.store.revision(draft.id, since)), draft.document)
    return Reply({"since": since, "changes": changes.lines(), "names": sorted(changes.names)})
