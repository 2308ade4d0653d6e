"""The built-in agent: a model that drives the real server through an in-process MCP client."""

import json
import re
from typing import Any

from mcp import Client
from mcp_types import CallToolResult, ImageContent, TextContent

from design_tools.formats.catalogue import READERS
from design_tools.outcome import IN_HOME, STARTERS
from evolution.cases import Case
from evolution.faults import Blind, Void, is_engine_fault
from evolution.model import CACHED, Model, is_claude, prompt
from server.app import INSTRUCTIONS, build_server
from server.service import Service

PREVIEW_SIZE = 640
UNUSED: tuple[str, ...] = ("give_feedback", "suggest_skill")
Block = dict[str, Any]


class Session:
    """Documents are d1, d2... and paths are relative, so that a resumed rollout repeats its requests exactly."""

    def __init__(self, client: Client, service: Service, brief: str) -> None:
        self.client, self.brief, self.workspace = client, brief, str(service.settings.workspaces[0])
        self.aliases: dict[str, str] = {}
        self.doc: str | None = None  # the last one that changed
        self.engine_failed = self.has_edited = False

    async def call(self, tool: str, given: Any) -> CallToolResult:
        real = {alias: doc for doc, alias in self.aliases.items()}
        arguments = dict(given) if isinstance(given, dict) else {}
        if "doc" in arguments or (tool == "batch" and self.doc):
            arguments["doc"] = real.get(str(arguments.get("doc")), self.doc or arguments.get("doc"))
        if tool in STARTERS:
            arguments["brief"] = self.brief
        if tool == "preview":
            arguments.setdefault("max_size", PREVIEW_SIZE)
        result = await self.client.call_tool(tool, arguments)
        first = result.content[0]
        assert isinstance(first, TextContent)
        if result.is_error:
            self.engine_failed |= is_engine_fault(first.text)
        elif doc := json.loads(first.text).get("doc"):
            self.doc, self.has_edited = doc, tool not in STARTERS
            self.aliases.setdefault(doc, f"d{len(self.aliases) + 1}")
        return result

    def blocks(self, result: CallToolResult, sees: bool) -> list[Block]:
        shown: list[Block] = []
        for part in result.content:
            if isinstance(part, TextContent):
                text = re.sub(r"\bd[0-9a-f]{6}\b", lambda doc: self.aliases.get(doc[0], doc[0]), part.text)
                for spelling in (json.dumps(self.workspace, ensure_ascii=False)[1:-1], self.workspace):
                    text = text.replace(spelling, ".")
                shown.append({"type": "text", "text": text})
            elif isinstance(part, ImageContent) and sees:
                shown.append(
                    {"type": "image", "source": {"type": "base64", "media_type": part.mime_type, "data": part.data}}
                )
        return shown


async def solve(model: Model, service: Service, case: Case, doc: str | None, owner: str) -> Session:
    """Works on the brief until the model stops or runs out of turns."""
    async with Client(build_server(service, watch=False)) as client:
        session, fault = Session(client, service, case.brief), None
        try:
            await converse(model, session, case, doc, owner)
        except Exception as error:  # raised inside the client's task group, it would come out wrapped
            fault = error
    if fault:
        raise fault
    return session


async def converse(model: Model, session: Session, case: Case, doc: str | None, owner: str) -> None:
    opening, unused = [f"The brief:\n{case.brief}"], UNUSED
    if files := sorted(name for name in case.files if not name.startswith(IN_HOME)):
        opening.insert(0, f"Files in the workspace: {json.dumps(files)}")
    if doc or case.canvas:
        started = await session.call(*(("start_revision", {"doc": doc}) if doc else ("create_document", case.canvas)))
        if started.is_error:
            raise Void(session.blocks(started, False)[0]["text"])
        # The skills come first, so that rollouts which share a skill share a cached prefix.
        opening, unused = [session.blocks(started, False)[0]["text"], *opening], (*UNUSED, *STARTERS)
    if not is_claude(model.config.solver_model):
        opening.append(prompt("just_call"))
    tools = [
        {"name": tool.name, "description": tool.description, "input_schema": tool.input_schema}
        for tool in (await session.client.list_tools()).tools
        if tool.name not in unused
    ]
    system = [{"type": "text", "text": f"{INSTRUCTIONS}\n{prompt('solve')}", "cache_control": CACHED}]
    request = {
        "model": model.config.solver_model,
        "max_tokens": model.config.turn_tokens,
        "system": system,
        "tools": tools,
    }
    messages: list[Block] = [{"role": "user", "content": "\n\n".join(opening)}]
    for _ in range(model.config.max_turns):
        push = {} if is_claude(model.config.solver_model) else guidance(session, tools)
        try:
            reply = await model.send(request | push | {"messages": messages, "cache_control": CACHED}, owner)
        except Blind:
            model.is_blind, messages = True, without_pictures(messages)
            continue
        stop, calls = reply.get("stop_reason"), [b for b in reply["content"] if b.get("type") == "tool_use"]
        if stop == "refusal":
            raise Void("the model refused")
        if stop == "max_tokens":
            messages = [*messages, {"role": "user", "content": prompt("cut_short")}]
            continue
        if not calls and stop != "pause_turn":
            return
        answers = []
        for call in calls:
            result = await session.call(str(call.get("name")), call.get("input"))
            content = session.blocks(result, model.sees)
            answers.append(
                {
                    "type": "tool_result",
                    "tool_use_id": call.get("id"),
                    "content": content,
                    "is_error": bool(result.is_error),
                }
            )
        messages = [*messages, {"role": "assistant", "content": reply["content"]}]
        if answers and not is_claude(model.config.solver_model) and not session.has_edited:
            answers[-1]["content"].append({"type": "text", "text": f"\n{prompt('just_call')}"})
        messages += [{"role": "user", "content": answers}] if answers else []


def guidance(session: Session, tools: list[Block]) -> dict[str, Any]:
    """Small models talk instead of working, and invent documents. Claude's newest models refuse a forced tool."""
    forced = {"tool_choice": {"type": "any", "disable_parallel_tool_use": True}}
    if not session.doc:
        starters = ["create_document", *["open_document"] * any(ending in session.brief.lower() for ending in READERS)]
        return forced | {"tools": [tool for tool in tools if tool["name"] in starters]}
    return {} if session.has_edited else forced | {"tools": [tool for tool in tools if tool["name"] not in STARTERS]}


def without_pictures(blocks: list[Block]) -> list[Block]:
    return [
        block | {"content": without_pictures(block["content"])} if isinstance(block.get("content"), list) else block
        for block in blocks
        if block.get("type") != "image"
    ]
