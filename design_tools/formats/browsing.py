"""The files in a workspace, and small pictures of them."""

import math
import os
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from design_tools.formats.catalogue import reader_for
from design_tools.formats.raster_decoding import decode, opened, upright_size
from design_tools.limits import MAX_FILE_BYTES, MAX_PICTURE_SIDE, within
from design_tools.render.previews import contact_sheet, encode_preview, page_picture
from design_tools.storage.workspace import Workspace

THUMBNAIL = 280


def files_under(workspace: Workspace, start: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(start):  # which does not enter linked folders
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "node_modules")
        for path in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
            if not path.is_symlink() or any(Path(os.path.realpath(path)).is_relative_to(r) for r in workspace.roots):
                yield path


def sheet_of_thumbnails(tiles: list[tuple[str, Image.Image]]) -> list[bytes]:
    """A reply's pictures: one sheet, or none if there is nothing to show."""
    side = min(MAX_PICTURE_SIDE, 340 * math.ceil(math.sqrt(len(tiles))))
    return [encode_preview(contact_sheet(tiles, side))] if tiles else []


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
