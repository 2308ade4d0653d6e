"""Many calls as one."""

from typing import Annotated, Any, NotRequired

import msgspec
from pydantic import Field, WithJsonSchema
from typing_extensions import TypedDict

from design_tools.context import Context, Reply
from design_tools.document.document import Document
from design_tools.engine import run_tool
from design_tools.errors import DesignError
from design_tools.limits import MAX_BATCH
from design_tools.outcome import STARTERS
from design_tools.registry import tool
from design_tools.tools.arguments import Brief, record

PROBLEMS_SHOWN, PICTURES_SHOWN = 12, 2


@record
class BatchCall(TypedDict):
    tool: str
    args: NotRequired[Annotated[dict[str, Any] | str, WithJsonSchema({"type": "object"})]]


@tool(
    {"calls": [{"tool": "set_text", "args": {"layer": "headline", "text": "Hello"}}], "preview": True},
    words="many several edits at once",
    kind="edit",
)
def batch(ctx: Context, calls: Annotated[list[BatchCall], Field(max_length=MAX_BATCH)], preview: bool = False) -> Reply:
    """Run any tools in order as one undoable step: all are applied, or none. Their `doc` is implied, and after a call
    that makes a new document it is that one. `preview` adds a picture."""
    results: dict[str, Any] = {}
    pictures: list[bytes] = []
    problems: list[str] = []
    failed_names: set[str] = set()
    steps, report = [*calls, *[BatchCall(tool="preview")] * preview], ctx.progress

    def report_within(done: float, total: float) -> None:
        report(index + done / max(total, 1), len(steps))

    ctx.progress = report_within
    for index, call in enumerate(steps):
        report(index, len(steps))
        arguments: dict[str, Any] = {}
        try:
            if call["tool"] == "batch":
                raise DesignError("a batch cannot hold another batch")
            if call["tool"] in STARTERS:
                raise DesignError("call it on its own first, since its reply has the skills to design by")
            if isinstance(answer := ctx.answered.get(index), str):
                raise DesignError(answer)
            reply = run_tool(ctx, call["tool"], arguments := arguments_of(call)) if answer is None else Reply(answer)
        except DesignError as error:
            # A call that fails only because an earlier one did would hide the real problems.
            if not any(f"no layer {name!r}" in str(error) for name in failed_names):
                problems += [f"calls[{index}] {call['tool'][:60]}: {line}" for line in str(error).splitlines()]
            failed_names.add(str(arguments.get("name")))
            if len(problems) >= PROBLEMS_SHOWN:
                break
        else:
            pictures += reply.pictures
            if reply.data and index < len(calls):
                results[f"{index} {call['tool']}"] = reply.data
    if problems:
        raise DesignError("\n".join(problems))
    if len(pictures) > PICTURES_SHOWN:
        ctx.note(f"only the last {PICTURES_SHOWN} of {len(pictures)} pictures are shown")
    return Reply({"results": results} if results else {}, pictures[-PICTURES_SHOWN:])


@tool({"brief": "The client wants the headline to read 'Golden Hour'"}, words="change request feedback new round")
def start_revision(ctx: Context, doc: Document, brief: Brief) -> dict[str, Any]:
    """Call first when the user asks for changes to an existing design. `brief` is the request, readable without this
    chat. The reply has the skills that fit."""
    return {"doc": ctx.current}


def arguments_of(call: BatchCall) -> dict[str, Any]:
    try:
        given = call.get("args", {})
        return msgspec.json.decode(given, type=dict[str, Any]) if isinstance(given, str) else given
    except msgspec.DecodeError:
        raise DesignError("args must be an object") from None
