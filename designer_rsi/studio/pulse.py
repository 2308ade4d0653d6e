"""Tells the page what has changed, in any process. The page polls: an event stream for each tab would soon take all
six connections that a browser allows."""

import secrets
import sqlite3
from pathlib import Path

from starlette.routing import Route

from designer_rsi.studio.endpoints import Asked, Json, in_turn


def pulse_routes(home: Path, workspace: Path) -> list[Route]:
    """The databases must exist. Each gets a connection that never writes, so that every commit moves its version."""
    names, run = ("documents", "journal", "skills", "evolution"), secrets.token_hex(4)
    dbs = {name: sqlite3.connect(home / f"{name}.db", check_same_thread=False) for name in names}
    folders = workspace / "inbox", workspace / "fonts"

    def pulse(asked: Asked) -> Json:
        version = {name: db.execute("pragma data_version").fetchall() for name, db in dbs.items()}
        suggested = dbs["journal"].execute("select max(at) from suggestions").fetchall()
        return {
            "documents": f"{run} {version['documents']} {version['journal']}",
            "learning": f"{run} {version['skills']} {version['evolution']} {suggested}",
            "files": f"{run} {[folder.stat().st_mtime_ns for folder in folders if folder.is_dir()]}",
        }

    return in_turn(("GET", "pulse", pulse))
