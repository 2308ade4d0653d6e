"""Pictures, layers, findings and downloads. They go straight to the engine, so the journal never hears of them."""

import asyncio
import shutil
import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path
from urllib.parse import quote

import anyio
import msgspec
from cachetools import LRUCache
from starlette.background import BackgroundTask
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from design_tools.clients.book import CLIENTS
from design_tools.errors import DesignError, unknown
from design_tools.formats.catalogue import FILMS, WRITERS
from design_tools.formats.file_names import file_stem
from design_tools.outcome import Outcome
from design_tools.storage.store import Store
from designer_rsi.studio.endpoints import Asked, Json, asked_in, json_response, picture_response
from designer_rsi.studio.pulse import fingerprint
from server.http_files import INERT
from server.journal import Journal
from server.request_briefs import briefs_of
from server.settings import Settings
from server.workers import Workers

CACHE_BYTES = 64_000_000
REVISION = "/api/documents/{doc}/{revision}"
FOR_GOOD = "private, max-age=86400, immutable"  # a revision never changes
FORMATS = {suffix[1:]: suffix for suffix in WRITERS | FILMS} | {"print": ".pdf", "package": ".zip"}


class Viewer:
    """Asks some workers for views of revisions, and keeps the answers."""

    def __init__(self, settings: Settings, workers: Workers) -> None:
        self.settings, self.workers = settings, workers
        self.store, self.journal = Store(settings.home), Journal(settings.home)
        self.seen: LRUCache[bytes, Outcome] = LRUCache(CACHE_BYTES, lambda one: len(msgspec.msgpack.encode(one)))

    async def call(self, tool: str, arguments: Json) -> Outcome:
        try:
            return await self.workers.call(self.settings, tool, arguments)
        except asyncio.CancelledError:  # only Ctrl-C does that, and it should print no traceback
            raise DesignError("the studio is stopping") from None

    def view(self, name: str, *keys: str, briefed: bool = False) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            asked = await asked_in(request)
            self.store.head(asked.doc)  # a deleted document is not shown from the cache
            arguments = {key: getattr(asked, key) for key in ("doc", "revision", *keys)}
            if briefed:
                arguments["brief"] = briefs_of(asked.doc, self.journal)
            rules = briefed and fingerprint(self.settings.home / f"{CLIENTS}{end}" for end in ("", "-wal"))
            if (outcome := self.seen.get(key := msgspec.json.encode([name, arguments, rules]))) is None:
                outcome = self.seen[key] = await self.call(f"view_{name}", arguments)
            return picture_response(outcome.pictures[0], FOR_GOOD) if outcome.pictures else json_response(outcome.data)

        return endpoint


class Looking(Viewer):
    def __init__(self, home: Path, scratch: Path, workers: Workers) -> None:
        """Downloads are written in `scratch`, which is all the workspace that these workers have."""
        super().__init__(Settings(home, (scratch,)), workers)
        self.scratch = scratch

    def routes(self) -> list[Route]:
        return [
            Route(REVISION + "/pages/{page}/picture", self.view("picture", "page", "size")),
            Route(
                REVISION + "/pages/{page}/layers", self.view("layers", "page", "search", "offset", "limit", "layers")
            ),
            Route(REVISION + "/pages/{page}/findings", self.view("findings", "page", "offset", "limit", briefed=True)),
            Route(REVISION + "/pages/{page}/film", self.view("film", "page")),
            Route(REVISION + "/pages/{page}/frame", self.view("frame", "page", "size", "milliseconds")),
            Route(REVISION + "/tallies", self.view("tallies", "offset", "limit", briefed=True)),
            Route(REVISION + "/download", self.download),
        ]

    async def download(self, request: Request) -> Response:
        asked = await asked_in(request)
        if asked.format not in FORMATS:
            raise unknown("format", asked.format, FORMATS)
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        try:
            file, notes = await self.exported(asked, folder)
        except BaseException:
            shutil.rmtree(folder)
            raise
        said = {"X-Name": quote(file.name), "X-Notes": quote("\n".join(notes)[:1000])}
        cleaning = BackgroundTask(shutil.rmtree, folder)
        return FileResponse(file, 200, INERT | said, "application/octet-stream", cleaning, file.name)

    async def exported(self, asked: Asked, folder: Path) -> tuple[Path, list[str]]:
        """One file: pages that are written apart come zipped."""
        stem = file_stem(asked.name or asked.doc, set())
        stem += f"-revision-{asked.revision}" * (asked.revision != self.store.head(asked.doc).number)
        stem += f"-{asked.page}" * bool(asked.page) + "-print" * (asked.format == "print")
        arguments: Json = {"doc": asked.doc, "revision": asked.revision, "page": asked.page}
        arguments["path"] = str(folder / "files" / f"{stem}{FORMATS[asked.format]}")
        arguments["profile"] = "print" if asked.format == "print" else "screen"
        outcome = await self.call("view_download", arguments | {"directions": asked.choice == "directions"})
        file = outcome.files[0]
        if len(outcome.files) > 1:
            archive = str(folder / f"{stem}-{asked.format}")
            file = await anyio.to_thread.run_sync(shutil.make_archive, archive, "zip", folder / "files")
        return Path(file), outcome.data.get("notes", [])
