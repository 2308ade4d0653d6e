"""Pictures from the files in a workspace."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from design_tools.context import Context
from design_tools.document.paint import Picture
from design_tools.errors import DesignError
from design_tools.formats.raster_import import import_picture


def picture_at(ctx: Context, path: str) -> Picture:
    source = ctx.workspace.existing(path)
    return import_picture(source.read_bytes(), source.name)


def picture_reader(ctx: Context, folder: Path) -> Callable[[str], Picture]:
    """A cell's path starts at the table's folder, or else at the workspace."""

    @cache
    def picture_at(path: str) -> Picture:
        path = path.replace("\\", "/")
        real = ctx.workspace.find(path if "://" in path or path.startswith("~/") else folder / path)
        if not real.is_file() and not (real := ctx.workspace.find(path)).is_file():
            raise DesignError(f"no picture {path[:100]!r} in {folder}")
        return import_picture(ctx.workspace.existing(real).read_bytes(), real.name)

    return picture_at
