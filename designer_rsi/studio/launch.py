"""How this studio was started, so that the commands that the page shows lead to the same folders."""

import os
import shlex
import subprocess
import sys

from starlette.routing import Route

from design_tools.text.font_files import SUFFIXES
from designer_rsi.studio.endpoints import in_turn
from server.settings import Settings


def launch_routes(settings: Settings) -> list[Route]:
    joined = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    folders = [word for folder in settings.workspaces for word in ("--workspace", str(folder))]
    launch = {
        "install": joined(["designer-rsi", "install", "claude-desktop", *folders]),
        "studio": joined(["designer-rsi", "studio", *folders]),
        "home": str(settings.home) if os.environ.get("DESIGNER_RSI_HOME") else None,
        "font_suffixes": SUFFIXES,
    }
    return in_turn(("GET", "launch", lambda _: launch))
