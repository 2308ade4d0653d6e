"""Looking through the pictures in the workspaces."""

import re
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from design_tools.context import Context, Reply
from design_tools.errors import DesignError
from design_tools.formats.browsing import files_under, sheet_of_thumbnails, thumbnail
from design_tools.formats.catalogue import RASTERS
from design_tools.registry import tool

SHOWN, MOST_FILES = 36, 100_000


@tool(
    {"query": "photo"},
    words="browse list search files photos pictures logos inbox folder library, uploaded, which images do I have",
    kind="read",
)
def find_assets(
    ctx: Context,
    query: Annotated[str, Field(max_length=200)] = "",
    folder: str | None = None,
    offset: Annotated[int, Field(ge=0, le=MOST_FILES)] = 0,
) -> Reply:
    """See the workspace's pictures and SVGs on a numbered contact sheet, newest first. `query` matches words of
    file and folder names, not what is in the pictures."""
    words, scores = re.findall(r"\w+", query.casefold()), dict[Path, tuple[int, float]]()
    for root in [ctx.workspace.find(folder)] if folder else ctx.workspace.roots:
        if folder and not root.is_dir():
            raise DesignError(f"no folder {root}")
        for path in islice(files_under(ctx.workspace, root), MOST_FILES):
            if path.suffix.lower() in (*RASTERS, ".svg") and path.is_file():
                name = str(path.relative_to(root)).casefold()
                scores[path] = sum((word.removesuffix("s") or word) in name for word in words), path.stat().st_mtime
    matches = [path for path in scores if scores[path][0]]
    if words and scores and not matches:
        ctx.note(f"no name matches {query!r}, so these are all the pictures")
    matches = sorted(matches or scores, key=scores.__getitem__, reverse=True)
    assets, tiles = list[dict[str, Any]](), []
    for number, path in enumerate(matches[offset : offset + SHOWN], offset + 1):
        ctx.progress(len(assets), SHOWN)
        assets.append({"number": number, "path": str(path)})
        try:
            picture, size = thumbnail(ctx.workspace, path)
        except (DesignError, OSError) as error:
            assets[-1]["unreadable"] = str(error)[:160]
        else:
            assets[-1]["size"] = [round(side) for side in size]
            tiles.append((f"{number} {path.name}", picture))
    more = {"next_offset": offset + SHOWN} if len(matches) > offset + SHOWN else {}
    return Reply({"assets": assets, "total": len(matches)} | more, sheet_of_thumbnails(tiles))
