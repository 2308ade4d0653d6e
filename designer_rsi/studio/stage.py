"""The open page's routes: what the pointer needs, and edits by hand."""

import sqlite3

import anyio
import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from designer_rsi.studio.endpoints import Json, asked_in, json_response
from designer_rsi.studio.looking import FOR_GOOD, REVISION, Viewer
from server.handwork import HandEdit, Handwork
from server.settings import Settings
from server.workers import Workers


class Edit(msgspec.Struct, forbid_unknown_fields=True):
    """As `hand_edit` takes it."""

    calls: list[Json]
    seen: int
    holds: list[Json] = []


class Stage(Viewer):
    def __init__(self, settings: Settings, workers: Workers) -> None:
        super().__init__(settings, workers)
        self.handwork, self.turn = Handwork(self.journal), anyio.Lock()

    def routes(self) -> list[Route]:
        page = REVISION + "/pages/{page}"
        return [
            Route(page + "/stage", self.view("picture", "page", "size")),
            Route(page + "/scene", self.view("scene", "page")),
            Route(page + "/plate", self.view("plate", "page", "size", "layers", "part")),
            Route(page + "/properties", self.view("properties", "page", "layers")),
            Route(page + "/font", self.font),
            Route("/api/fonts", self.families),
            Route("/api/documents/{doc}/edits", self.edit, methods=["POST"]),
        ]

    async def font(self, request: Request) -> Response:
        asked = await asked_in(request)
        outcome = await self.call("view_font", {k: getattr(asked, k) for k in ("doc", "revision", "page", "layers")})
        return Response(outcome.pictures[0], headers={"Cache-Control": FOR_GOOD}, media_type="font/ttf")

    async def families(self, request: Request) -> Response:
        return json_response((await self.call("view_families", {})).data)

    async def edit(self, request: Request) -> Response:
        doc, edit = request.path_params["doc"], msgspec.json.decode(await request.body(), type=Edit)
        async with self.turn:  # each goes on from the run that the last one recorded
            runs = await anyio.to_thread.run_sync(self.handwork.untold_edits, doc)
            run = {"run": [runs[-1].before, runs[-1].after]} if runs else {}
            data = (await self.call("hand_edit", {"doc": doc, **msgspec.to_builtins(edit), **run})).data
            if "revision" in data:
                done = HandEdit(doc, data["since"], data["revision"], data["changes"], data["names"])
                try:
                    await anyio.to_thread.run_sync(self.handwork.record, done)
                except sqlite3.Error as error:  # the edit is stored, so this is no refusal
                    data["notes"] = [f"the edit is kept, but the agent will not be told of it: {error}"]
        return json_response({"revision": data.get("revision", data["since"]), "notes": data.get("notes", [])})
