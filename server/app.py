"""The MCP server: tools, and skills as resources, prompts and the skills extension."""

import asyncio
import base64
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import mcp_types as types
from mcp.extensions.skills.catalog import SkillCatalog
from mcp.extensions.skills.server import Skills
from mcp.server import NotificationOptions, Server, apply_extensions
from mcp.server.apps import Apps
from mcp.server.context import ServerRequestContext
from mcp.server.models import InitializationOptions
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

from design_tools.errors import DesignError
from design_tools.limits import MAX_REPLY_CHARACTERS
from design_tools.manifest import Entry
from design_tools.outcome import Outcome
from server import catalogue
from server.client_memory.client_rules import staged_rules
from server.client_memory.consent import Consent
from server.hot_reload import HotReload
from server.replies import reply_text
from server.service import Service
from server.stdio_output import Output
from skill_store.bank import Bank

INSTRUCTIONS = Path(__file__).with_name("instructions.txt").read_text(encoding="utf-8")
Request = ServerRequestContext[Any, Any]
PREVIEW_APP = "ui://designer-rsi/preview.html"
SHOWN_IN_APP = ("preview", "preview_contact_sheet")
HINTS = {
    "read": types.ToolAnnotations(read_only_hint=True),
    "edit": types.ToolAnnotations(destructive_hint=False),
    "destroy": types.ToolAnnotations(destructive_hint=True),
}


class ReloadingServer(Server[Any]):
    def create_initialization_options(self, *_: Any, **__: Any) -> InitializationOptions:
        """Tells clients of the older protocol that the lists change."""
        return super().create_initialization_options(NotificationOptions(prompts_changed=True, resources_changed=True))


class Transfers:
    """What a model is told about getting files in and out. A local client shares the disk, so nothing is added."""

    instructions = INSTRUCTIONS

    def explain_outcome(self, request: Any, outcome: Outcome) -> None:
        pass

    def explain_error(self, request: Any, message: str) -> str:
        return message


def preview_app() -> Apps:
    """The page in which a host that supports MCP Apps shows a preview to the user."""
    apps, html = Apps(), Path(__file__).with_name("preview_app.html").read_text(encoding="utf-8")
    apps.add_html_resource(PREVIEW_APP, html, name="preview", description="Shows a design.", prefers_border=True)
    return apps


def listing(entry: Entry) -> types.Tool:
    return types.Tool(
        name=entry["name"],
        description=entry["description"],
        input_schema=entry["schema"],
        annotations=HINTS[entry["kind"]],
        _meta={"ui": {"resourceUri": PREVIEW_APP}} if entry["name"] in SHOWN_IN_APP else None,
    )


def build_server(service: Service, watch: bool = True, transfers: Transfers | None = None) -> Server[Any]:
    reload, transfers = HotReload(service), transfers or Transfers()
    consent = Consent(service.settings.home)
    served: dict[Bank, SkillCatalog] = {}

    @asynccontextmanager
    async def lifespan(_: Server[Any]) -> AsyncIterator[None]:
        watcher = asyncio.create_task(reload.watch()) if watch else None
        try:
            yield
        finally:
            service.end_episode()
            reload.stopping.set()
            if watcher:
                await watcher

    @cache
    def tools() -> types.ListToolsResult:
        return types.ListToolsResult(tools=[listing(entry) for entry in catalogue.listed(service.settings.profile)])

    async def list_tools(ctx: Request, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        return tools()

    async def call_tool(
        ctx: Request, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        staged_rules.set([])
        try:
            if params.request_state:
                outcome = consent.resumed(params)
            else:
                outcome = await service.call(params.name, params.arguments or {}, ctx.session.report_progress)
        except DesignError as error:
            message = transfers.explain_error(ctx.request, str(error))[:MAX_REPLY_CHARACTERS]
            return types.CallToolResult(content=[types.TextContent(text=message)], is_error=True)
        if question := await consent.ask(ctx, outcome, staged_rules.get()):
            return question
        transfers.explain_outcome(ctx.request, outcome)
        pictures = [
            types.ImageContent(data=base64.b64encode(p).decode(), mime_type="image/jpeg") for p in outcome.pictures
        ]
        return types.CallToolResult(content=[types.TextContent(text=reply_text(outcome.data)), *pictures])

    async def list_prompts(ctx: Request, params: types.PaginatedRequestParams | None) -> types.ListPromptsResult:
        brief = [types.PromptArgument(name="brief", description="What to design, with its exact copy")]
        skills = service.bank.skills.values()
        return types.ListPromptsResult(
            prompts=[types.Prompt(name=s.name, description=s.description, arguments=brief) for s in skills]
        )

    async def get_prompt(ctx: Request, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        if not (skill := service.bank.skills.get(params.name)):
            raise MCPError(code=types.INVALID_PARAMS, message=f"no skill {params.name!r}")
        brief = (params.arguments or {}).get("brief")
        text = types.TextContent(text=skill.body + (f"\n\n## The brief\n\n{brief}" if brief else ""))
        return types.GetPromptResult(
            description=skill.description, messages=[types.PromptMessage(role="user", content=text)]
        )

    async def get_catalog(ctx: Request) -> SkillCatalog:
        if (bank := service.bank) not in served:
            served.clear()
            served[bank] = SkillCatalog({f"{skill.name}/SKILL.md": skill.text for skill in bank.skills.values()})
        return served[bank]

    server = ReloadingServer(
        "designer-rsi",
        version=version("designer-rsi"),
        instructions=transfers.instructions,
        lifespan=lifespan,
        get_tool_input_schema=lambda name: entry["schema"] if (entry := catalogue.everything().get(name)) else None,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
        on_subscribe_resource=reload.subscribe,
        on_unsubscribe_resource=reload.unsubscribe,
        on_subscriptions_listen=reload.listen,
    )
    server.add_notification_handler("notifications/initialized", types.NotificationParams, reload.greet)
    apply_extensions(server, [Skills(get_catalog=get_catalog), preview_app()])
    return server


async def serve_stdio(service: Service) -> None:
    server = build_server(service)
    async with stdio_server(stdout=Output()) as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
