"""Where each client keeps its servers, and what an entry holds."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from server.settings import Profile


@dataclass(frozen=True)
class Client:
    title: str
    path: Callable[[], Path]
    table: str = "mcpServers"
    profile: Profile = "compact"  # most clients cap the number of tools, or load every one into the context
    extras: dict[str, Any] = field(default_factory=dict)
    overwrites_config: bool = False  # while it runs, with what it read when it started


def folder_from(variable: str, *default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home().joinpath(*default)).expanduser()


def config_folder() -> Path:
    if sys.platform == "win32":
        return folder_from("APPDATA", "AppData", "Roaming")
    return folder_from("XDG_CONFIG_HOME", ".config")


def app_folder() -> Path:
    return Path.home() / "Library" / "Application Support" if sys.platform == "darwin" else config_folder()


def claude_desktop() -> Path:
    """On Windows, the packaged app reads a private copy of the file once it has one."""
    name = "claude_desktop_config.json"
    usual = app_folder() / "Claude" / name
    if sys.platform != "win32":
        return usual
    packages = sorted((folder_from("LOCALAPPDATA", "AppData", "Local") / "Packages").glob("Claude_*"))
    places = [*(package / "LocalCache" / "Roaming" / "Claude" / name for package in packages), usual]
    return next((place for place in places if place.exists()), places[0])


def windsurf() -> Path:
    """Windsurf became Devin Desktop, which has a folder of its own."""
    name = "mcp_config.json"
    renamed, original = config_folder() / "devin" / name, Path.home() / ".codeium" / "windsurf" / name
    return renamed if renamed.exists() or (renamed.parent.is_dir() and not original.exists()) else original


STDIO = {"type": "stdio"}
CLIENTS = {
    "claude-desktop": Client("Claude Desktop", claude_desktop, overwrites_config=True),
    "claude-code": Client(
        "Claude Code", lambda: folder_from("CLAUDE_CONFIG_DIR") / ".claude.json", profile="full", extras=STDIO
    ),
    "cursor": Client("Cursor", lambda: Path.home() / ".cursor" / "mcp.json", extras=STDIO),
    "vscode": Client("VS Code", lambda: app_folder() / "Code" / "User" / "mcp.json", "servers", extras=STDIO),
    "codex": Client(
        "Codex",
        lambda: folder_from("CODEX_HOME", ".codex") / "config.toml",
        "mcp_servers",
        extras={"startup_timeout_sec": 30, "tool_timeout_sec": 300},
    ),
    "windsurf": Client("Windsurf", windsurf),
}
