"""The files that people have handed over: fonts in the workspace's fonts/, and the rest in its inbox/."""

import contextlib
from pathlib import Path

from starlette.routing import Route

from design_tools.text.font_files import SUFFIXES
from designer_rsi.studio.endpoints import Asked, Json, in_turn


def inbox_routes(workspace: Path) -> list[Route]:
    def listed(asked: Asked) -> Json:
        """Newest first."""
        files: list[Json] = []
        for path in (*workspace.glob("inbox/[!.]*"), *workspace.glob("fonts/[!.]*")):
            with contextlib.suppress(OSError):  # it went in the meantime
                if path.is_file():
                    name = f"{path.parent.name}/{path.name}".encode(errors="replace").decode()  # it may not be UTF-8
                    files.append({"path": name, "bytes": (facts := path.stat()).st_size, "at": facts.st_mtime})
        files.sort(key=lambda file: -file["at"])
        return asked.window(files, dict) | {"workspace": str(workspace), "font_suffixes": SUFFIXES}

    return in_turn(("GET", "files", listed))
