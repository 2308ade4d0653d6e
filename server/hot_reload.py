"""Watches the skills folder, and tells connected clients of both protocol generations."""

import asyncio
import contextlib
import logging
from typing import Any

import anyio
import mcp_types as types
from mcp.server.connection import Connection
from mcp.server.context import ServerRequestContext
from mcp.server.session import ServerSession
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler
from mcp.shared.subscriptions import PromptsListChanged, ResourcesListChanged, ResourceUpdated, ServerEvent
from watchfiles import awatch

from server.service import Service

log = logging.getLogger(__name__)
Request = ServerRequestContext[Any, Any]


class HotReload:
    def __init__(self, service: Service) -> None:
        self.service, self.stopping = service, asyncio.Event()
        self.bus = InMemorySubscriptionBus()
        self.listen = ListenHandler(self.bus)
        # Clients of the older protocol, with the resources that each subscribed to.
        self.sessions: dict[Connection, tuple[ServerSession, set[str]]] = {}

    def subscriptions(self, ctx: Request) -> set[str]:
        connection = ctx.session._connection  # the session itself is a new object on each request
        if connection not in self.sessions:
            self.sessions[connection] = ctx.session, set()
            connection.exit_stack.callback(self.sessions.pop, connection, None)
        return self.sessions[connection][1]

    async def greet(self, ctx: Request, params: types.NotificationParams) -> None:
        self.subscriptions(ctx)

    async def subscribe(self, ctx: Request, params: types.SubscribeRequestParams) -> types.EmptyResult:
        self.subscriptions(ctx).add(params.uri)
        return types.EmptyResult()

    async def unsubscribe(self, ctx: Request, params: types.UnsubscribeRequestParams) -> types.EmptyResult:
        self.subscriptions(ctx).discard(params.uri)
        return types.EmptyResult()

    async def watch(self) -> None:
        await asyncio.sleep(0.05)  # a client's first requests need no skills, so they go first
        (folder := self.service.settings.home / "skills").mkdir(parents=True, exist_ok=True)
        changes = awatch(
            folder, debounce=150, step=25, stop_event=self.stopping, rust_timeout=100, yield_on_timeout=True
        )
        is_first = True
        async for changed in changes:
            # The first pass covers whatever changed before the watch began.
            if changed or is_first:
                await self.reload()
            is_first = False

    async def reload(self) -> None:
        old, new = self.service.bank, self.service.read_bank()
        with self.service.surviving("skills"):
            for name, problem in self.service.skills.broken.items():
                log.warning("skills/%s/SKILL.md is broken, so its last good version is served: %s", name, problem)
        if new.digest == old.digest:
            return
        self.service.bank = new
        before, after = ({(skill.name, skill.digest) for skill in bank.skills.values()} for bank in (old, new))
        uris = {f"skill://{name}/SKILL.md" for name, _ in before ^ after}
        events: list[ServerEvent] = [ResourcesListChanged(), PromptsListChanged(), *map(ResourceUpdated, uris)]
        for event in events:
            await self.bus.publish(event)
        await asyncio.gather(*(tell(session, uris & wanted) for session, wanted in self.sessions.values()))


async def tell(session: ServerSession, uris: set[str]) -> None:
    with contextlib.suppress(anyio.ClosedResourceError, anyio.BrokenResourceError), anyio.move_on_after(2):
        await session.send_resource_list_changed()
        await session.send_prompt_list_changed()
        for uri in uris:
            await session.send_resource_updated(uri)
