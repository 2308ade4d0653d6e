"""The fonts in the workspaces' `fonts` folders and on the system."""

import os
import sys
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

import uharfbuzz as hb
from cachetools.func import ttl_cache

from design_tools.errors import DesignError
from design_tools.storage.workspace import Workspace
from design_tools.text.font_files import SUFFIXES, Cut, cuts_in, unpacked


def system_folders() -> tuple[Path, ...]:
    home = Path.home()
    if sys.platform == "darwin":
        return home / "Library/Fonts", Path("/Library/Fonts"), Path("/System/Library/Fonts")
    if sys.platform == "win32":
        return home / "AppData/Local/Microsoft/Windows/Fonts", Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts")
    data = Path(os.environ.get("XDG_DATA_HOME") or home / ".local/share")
    return data / "fonts", home / ".fonts", Path("/usr/local/share/fonts"), Path("/usr/share/fonts")


def font_paths(folders: Iterable[Path]) -> Iterator[Path]:
    for folder in folders:
        yield from sorted(path for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES and path.is_file())


def blob_of(path: Path) -> hb.Blob:
    return hb.Blob(unpacked(path)) if "woff" in path.suffix.lower() else hb.Blob.from_file_path(str(path))


@lru_cache(20_000)
def cuts_of_file(path: Path, modified: int) -> tuple[Cut, ...]:
    """A file that is no font is passed over, so that it does not hide the others."""
    try:
        return tuple(cuts_in(blob_of(path), path))
    except (DesignError, OSError, hb.HarfBuzzError):
        return ()


def cuts_of_files(paths: Iterable[Path]) -> tuple[Cut, ...]:
    return tuple(cut for path in paths for cut in cuts_of_file(path, path.stat().st_mtime_ns))


@ttl_cache(4, ttl=10)
def cuts_under(folders: tuple[Path, ...]) -> tuple[Cut, ...]:
    return cuts_of_files(font_paths(folders))


def system_cuts() -> tuple[Cut, ...]:
    return cuts_under(system_folders())


def workspace_cuts(workspace: Workspace) -> tuple[Cut, ...]:
    paths = (path.resolve() for path in font_paths(root / "fonts" for root in workspace.roots))
    return cuts_of_files(path for path in paths if any(map(path.is_relative_to, workspace.roots)))


@lru_cache(4096)
def characters_of(cut: Cut) -> hb.Set:
    return hb.Face(blob_of(Path(str(cut.source))), cut.index).unicodes
