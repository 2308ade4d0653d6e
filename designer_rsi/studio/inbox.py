"""The files that people have handed over: fonts in the workspace's fonts/, and the rest in its inbox/."""

import contextlib
import os
from pathlib import Path

from starlette.routing import Route

from design_tools.text.font_files import SUFFIXES, Cut
from design_tools.text.installed import cuts_of_file
from designer_rsi.studio.endpoints import Asked, Json, in_turn


def handed_over(workspace: Path) -> list[Path]:
    return [*workspace.glob("inbox/[!.]*"), *workspace.glob("fonts/[!.]*")]


def is_whole(cut: Cut, size: int) -> bool:
    """A font that was cut short may still open, with some letters or weights blank. A web font would not unpack."""
    from fontTools.ttLib import TTLibError
    from fontTools.ttLib.sfnt import SFNTReader

    if "woff" in (path := Path(str(cut.source))).suffix.lower():
        return True
    try:
        with path.open("rb") as file:
            tables = SFNTReader(file, fontNumber=cut.index).tables.values()
    except (TTLibError, OSError):
        return False
    return all(table.offset + table.length <= size for table in tables)


def file_row(path: Path, facts: os.stat_result) -> Json:
    """A font has the `families` that the engine finds in it: none, if it is damaged."""
    name = f"{path.parent.name}/{path.name}".encode(errors="replace").decode()  # it may not be UTF-8
    row = {"path": name, "bytes": facts.st_size, "at": facts.st_mtime}
    if path.parent.name == "fonts" and path.suffix.lower() in SUFFIXES:
        cuts = cuts_of_file(path, facts.st_mtime_ns)
        row["families"] = sorted({cut.family for cut in cuts if is_whole(cut, facts.st_size)})
    return row


def inbox_routes(workspace: Path) -> list[Route]:
    def listed(asked: Asked) -> Json:
        """Newest first, or just the one with a `name`."""
        files = []
        for path in handed_over(workspace):
            with contextlib.suppress(OSError):  # it went in the meantime
                if asked.name in ("", f"{path.parent.name}/{path.name}") and path.is_file():
                    files.append((path, path.stat()))
        files.sort(key=lambda file: -file[1].st_mtime)
        return asked.window(files, lambda file: file_row(*file)) | {"workspace": str(workspace)}

    return in_turn(("GET", "files", listed))
