"""The MCP client through which a model on the Messages API works at a desk."""

import json
import re
from collections.abc import Awaitable, Callable
from typing import Any

from mcp import Client
from mcp_types import ImageContent, TextContent

from design_tools.formats.catalogue import READERS
from design_tools.outcome import STARTERS
from evolution.models.desk import Desk
from server.app import build_server

Block = dict[str, Any]


def picture_block(jpeg: str) -> Block:
    """`jpeg` is in base 64."""
    return {"type": "image", "source": {"type": "base64", "media_type": "image/jpeg", "data": jpeg}}


class Session:
    """Documents are d1, d2... and paths are relative, so that a resumed rollout repeats its requests exactly."""

    def __init__(self, client: Client, desk: Desk) -> None:
        self.client, self.desk = client, desk

    @property
    def aliases(self) -> dict[str, str]:
        docs = dict.fromkeys(call.doc for call in self.desk.calls if call.doc)
        return {doc: f"d{number}" for number, doc in enumerate(docs, 1)}

    async def tools(self) -> list[Block]:
        return [
            {"name": tool.name, "description": tool.description, "input_schema": tool.input_schema}
            for tool in (await self.client.list_tools()).tools
            if tool.name not in self.desk.unused
        ]

    def next_step(self, tools: list[Block]) -> list[Block]:
        """The tools that begin the work. Small models talk instead of working, and invent documents."""
        if self.desk.doc:
            return [tool for tool in tools if tool["name"] not in STARTERS]
        names_a_file = any(ending in self.desk.brief.lower() for ending in READERS)
        return [tool for tool in tools if tool["name"] in ("create_document", *["open_document"] * names_a_file)]

    def plain(self, text: str) -> str:
        aliases, workspace = self.aliases, str(self.desk.settings.workspaces[0])
        text = re.sub(r"\bd[0-9a-f]{6}\b", lambda doc: aliases.get(doc[0], doc[0]), text)
        return text.replace(json.dumps(workspace, ensure_ascii=False)[1:-1], ".").replace(workspace, ".")

    async def result_of(self, call: Block, sees: bool) -> Block:
        tool, latest = str(call.get("name")), self.desk.doc
        arguments = dict(call["input"]) if isinstance(call.get("input"), dict) else {}
        if "doc" in arguments or (tool == "batch" and latest):
            real = {alias: doc for doc, alias in self.aliases.items()}
            arguments["doc"] = real.get(str(arguments.get("doc")), latest or arguments.get("doc"))
        result = await self.client.call_tool(tool, arguments)
        texts = [{"type": "text", "text": self.plain(p.text)} for p in result.content if isinstance(p, TextContent)]
        pictures = [picture_block(part.data) for part in result.content if isinstance(part, ImageContent) and sees]
        answer = {"type": "tool_result", "tool_use_id": call.get("id"), "is_error": bool(result.is_error)}
        return answer | {"content": [*texts, *pictures]}


async def with_session(desk: Desk, work: Callable[[Session], Awaitable[int]]) -> int:
    async with Client(build_server(desk, watch=False)) as client:
        try:
            return await work(Session(client, desk))
        except Exception as error:  # raised inside the client's task group, it would come out wrapped
            fault = error
    raise fault
