"""Looking through the pictures in the workspaces."""

import math
import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from PIL import Image
from pydantic import Field

from design_tools.context import Context, Reply
from design_tools.errors import DesignError
from design_tools.formats.catalogue import RASTERS, reader_for
from design_tools.formats.raster_decoding import decode, opened, upright_size
from design_tools.limits import MAX_FILE_BYTES, within
from design_tools.registry import tool
from design_tools.render.previews import contact_sheet, encode_preview, page_picture
from design_tools.storage.workspace import Workspace

SHOWN, MOST_FILES, THUMBNAIL = 20, 100_000, 280


def files_under(workspace: Workspace, start: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(start):  # which does not enter linked folders
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "node_modules")
        for path in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
            if not path.is_symlink() or any(Path(os.path.realpath(path)).is_relative_to(r) for r in workspace.roots):
                yield path


def thumbnail(workspace: Workspace, path: Path) -> tuple[Image.Image, tuple[float, float]]:
    """A small picture of a file, and the file's own size."""
    within(path.stat().st_size, MAX_FILE_BYTES, "bytes")
    data = path.read_bytes()
    if path.suffix.lower() == ".svg":
        drawing = reader_for(path)(data, path, workspace).document
        return page_picture(drawing, page := drawing.pages[0], THUMBNAIL), (page.width, page.height)
    with opened(data, path.name) as header:
        size = upright_size(header)
    shrink = next((shrink for shrink in (8, 4, 2) if max(size) >= shrink * THUMBNAIL), 1)
    small = tuple(max(1, round(side * THUMBNAIL / max(size))) for side in size)
    return decode(data, path.name, shrink).resize((small[0], small[1]), reducing_gap=2), size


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
    side = min(1400, 340 * math.ceil(math.sqrt(len(tiles))))
    return Reply(
        {"assets": assets, "total": len(matches)} | more, [encode_preview(contact_sheet(tiles, side))] if tiles else []
    )
