"""Many calls as one."""

import re
from typing import Annotated, Any, NotRequired

import msgspec
from pydantic import Field, WithJsonSchema
from typing_extensions import TypedDict

from design_tools.clients.kits import kit_entry, kit_named
from design_tools.context import Context, Reply
from design_tools.document.document import Document
from design_tools.engine import run_tool
from design_tools.errors import DesignError
from design_tools.limits import MAX_BATCH
from design_tools.outcome import STARTERS, SVG_ID
from design_tools.registry import tool
from design_tools.tools.arguments import Brief, record

PROBLEMS_SHOWN, PICTURES_SHOWN = 12, 2


@record
class BatchCall(TypedDict):
    tool: str
    args: NotRequired[Annotated[dict[str, Any] | str, WithJsonSchema({"type": "object"})]]
    # With these a retry corrects a call. The server has applied them before the engine is given the batch.
    index: NotRequired[int]
    old: NotRequired[str]
    new: NotRequired[str]


@tool(
    {"calls": [{"tool": "set_text", "args": {"layer": "headline", "text": "Hello"}}], "preview": True},
    words="many several edits at once",
    kind="edit",
)
def batch(
    ctx: Context, calls: Annotated[list[BatchCall], Field(max_length=MAX_BATCH)], preview: bool = False, retry: str = ""
) -> Reply:
    """Run tools in order on a started `doc`, as one undoable step: all are applied, or none. After a call that copies
    the document, the rest work on the copy. `preview` adds a picture. An error says how to `retry`."""
    if retry or any(call.keys() - {"tool", "args"} for call in calls):
        raise DesignError("index, old and new correct a failed batch, and go with the `retry` that its error gave")
    if starter := next(((at, call["tool"]) for at, call in enumerate(calls) if call["tool"] in STARTERS), None):
        raise DesignError(
            "calls[{}] {}: call it on its own first, since its reply has the skills to design by".format(*starter)
        )
    results: dict[str, Any] = {}
    pictures: list[bytes] = []
    problems: dict[str, list[str]] = {}  # each cause, and the calls that it stopped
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
            if isinstance(answer := ctx.answered.get(index), str):
                raise DesignError(answer)
            arguments = arguments_of(call)
            if call["tool"] == "draw":  # a look at unfinished work would only mislead
                arguments = {"look": index == len(calls) - 1} | arguments
            reply = run_tool(ctx, call["tool"], arguments) if answer is None else Reply(answer)
        except DesignError as error:
            # A call that fails only because an earlier one did would hide the real problems.
            missing = re.search(r"no layer '([^']*)'", str(error))
            if not missing or failed_names.isdisjoint([missing[1], *missing[1].split("/")]):
                for line in str(error).splitlines():
                    problems.setdefault(line, []).append(f"calls[{index}] {call['tool'][:60]}")
            failed_names |= {str(arguments.get("name")), *SVG_ID.findall(str(arguments.get("svg")))}
            if len(problems) >= PROBLEMS_SHOWN:
                break
        else:
            pictures += reply.pictures
            if call["tool"] == "draw" and reply.pictures and index == len(calls) - 1 and is_one_page(ctx):
                del steps[index + 1 :]  # it has given the preview
            if reply.data and index < len(calls):
                results[f"{index} {call['tool']}"] = reply.data
    if problems:
        raise DesignError("\n".join(one_line(cause, stopped) for cause, stopped in problems.items()))
    if len(pictures) > PICTURES_SHOWN:
        ctx.note(f"only the last {PICTURES_SHOWN} of {len(pictures)} pictures are shown")
    return Reply({"results": results} if results else {}, pictures[-PICTURES_SHOWN:])


@tool({"brief": "The client wants the headline to read 'Golden Hour'"}, words="change request feedback new round")
def start_revision(ctx: Context, doc: Document, brief: Brief, client: str = "") -> dict[str, Any]:
    """Call first when the user asks for changes to an existing design. `brief` is the request, readable without this
    chat. The reply has the skills that fit."""
    size = [round(doc.pages[0].width, 1), round(doc.pages[0].height, 1)]
    return {"doc": ctx.current, "size": size} | kit_entry(kit_named(ctx, client))


def is_one_page(ctx: Context) -> bool:
    return len(ctx.draft().document.pages) == 1


def one_line(cause: str, calls: list[str]) -> str:
    first, *others = calls
    indices = ", ".join(call.partition(" ")[0] for call in others[:PROBLEMS_SHOWN])
    more = f" and {len(others) - PROBLEMS_SHOWN} more" * (len(others) > PROBLEMS_SHOWN)
    return f"{first}: {cause}" + f" (also {indices}{more})" * bool(others)


def arguments_of(call: BatchCall) -> dict[str, Any]:
    try:
        given = call.get("args", {})
        return msgspec.json.decode(given, type=dict[str, Any]) if isinstance(given, str) else given
    except msgspec.DecodeError:
        raise DesignError("args must be an object") from None
