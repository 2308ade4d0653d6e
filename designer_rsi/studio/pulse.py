"""Tells the page what has changed, in any process. A browser's tabs share one event stream, since one for each would
soon take all six connections that it allows."""

import contextlib
import secrets
import sqlite3
from collections.abc import AsyncIterator, Iterable
from itertools import count
from pathlib import Path

import anyio
from sse_starlette import EventSourceResponse
from starlette.requests import Request
from starlette.routing import Route

from designer_rsi.studio.endpoints import Asked, Json, in_turn
from designer_rsi.studio.inbox import handed_over

LOOK_SECONDS = 0.04
LOOKS_PER_SCAN = 12  # listing folders costs more than asking a database


def fingerprint(paths: Iterable[Path]) -> int:
    """Changes when one of the files comes, goes or is written to."""
    facts = []
    for path in paths:
        with contextlib.suppress(OSError):  # it went in the meantime
            facts.append((str(path), (stat := path.stat()).st_mtime_ns, stat.st_ctime_ns, stat.st_size))
    return hash(frozenset(facts))


def skill_files(home: Path) -> int:
    """With no server running, nothing else notices an edit made by hand."""
    return fingerprint(folder / "SKILL.md" for folder in home.glob("skills/*"))


def pulse_routes(home: Path, workspace: Path) -> list[Route]:
    """The databases must exist. Each gets a connection that never writes, so that every commit moves its version."""
    names, run = ("documents", "journal", "skills", "evolution", "clients"), secrets.token_hex(4)
    dbs = {name: sqlite3.connect(home / f"{name}.db", check_same_thread=False) for name in names}

    def pulse(asked: Asked) -> Json:
        version = {name: db.execute("pragma data_version").fetchall() for name, db in dbs.items()}
        suggested = dbs["journal"].execute("select max(at) from suggestions").fetchall()
        return {
            "documents": f"{run} {version['documents']} {version['journal']}",
            "learning": f"{run} {version['skills']} {version['evolution']} {suggested} {skill_files(home)}",
            "clients": f"{run} {version['clients']} {version['journal']} {fingerprint(home.glob('brand-kits/*'))}",
            "files": f"{run} {fingerprint(handed_over(workspace))}",
        }

    def stored() -> object:
        return [db.execute("pragma data_version").fetchall() for db in dbs.values()]

    async def changes() -> AsyncIterator[str]:
        """Each event only says to take the pulse."""
        said, files = None, None
        for look in count():
            if look % LOOKS_PER_SCAN == 0:
                files = await anyio.to_thread.run_sync(lambda: (skill_files(home), fingerprint(handed_over(workspace))))
            if (now := (await anyio.to_thread.run_sync(stored), files)) != said:
                said = now
                yield "changed"
            await anyio.sleep(LOOK_SECONDS)

    async def stream(request: Request) -> EventSourceResponse:
        return EventSourceResponse(changes())

    return [*in_turn(("GET", "pulse", pulse)), Route("/api/changes", stream)]
