"""The pictures in a folder, and a name for each one's result that harms no other file."""

import re
from collections import Counter
from pathlib import Path

from design_tools.context import Context
from design_tools.errors import DesignError
from design_tools.formats.catalogue import RASTERS
from design_tools.storage.workspace import as_typed

KEPT_ENDINGS = (".jpg", ".jpeg", ".png", ".webp", ".tif", ".tiff")
NAMES_SHOWN = 8


def photos_in(ctx: Context, folder: Path) -> list[Path]:
    """In a file manager's order, where 2 comes before 10."""
    if not folder.is_dir():
        raise DesignError(f"no folder {folder}")
    entries = sorted((path for path in folder.iterdir() if not path.name.startswith(".")), key=natural_order)
    photos = [path for path in entries if path.suffix.lower() in RASTERS and not path.is_dir()]
    others = [path.name + "/" * path.is_dir() for path in sorted(set(entries) - set(photos))]
    named = some_names(others)
    if not photos:
        raise DesignError(f"no pictures ({' '.join(RASTERS)}) in {folder}" + f"; it has {named}" * bool(others))
    if others:
        ctx.note(f"left out, as folders or other kinds of file: {named}")
    return photos


def some_names(names: list[str]) -> str:
    shown = ", ".join(name[:80] for name in names[:NAMES_SHOWN])
    return shown + f" and {len(names) - NAMES_SHOWN} more" * (len(names) > NAMES_SHOWN)


def natural_order(path: Path) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name.casefold()), path.name


def result_names(photos: list[Path], format: str | None) -> list[str]:
    """Each keeps its stem. Those that would share a name, on any file system, add their old ending: a-png.jpg."""
    endings = [f".{format}" if format else own_ending(photo) for photo in photos]
    names = [photo.stem + ending for photo, ending in zip(photos, endings, strict=True)]
    uses = Counter(map(spelling, names))
    taken = set(uses)
    for at, photo in enumerate(photos):
        if uses[spelling(names[at])] > 1:
            stem, number = f"{photo.stem}-{photo.suffix[1:].lower()}", 1
            names[at] = stem + endings[at]
            while spelling(names[at]) in taken:
                names[at] = f"{stem}-{(number := number + 1)}{endings[at]}"
            taken.add(spelling(names[at]))
    return names


def own_ending(photo: Path) -> str:
    ending = photo.suffix.lower()
    return ending if ending in KEPT_ENDINGS else ".png" if ending in (".gif", ".bmp") else ".jpg"


def spelling(name: str) -> str:
    return as_typed(name).casefold()


def require_apart(photos: list[Path], targets: list[Path]) -> None:
    """Goes by the file and not by its name, which a link or letter case can disguise."""
    originals = {identity(path) for path in (photos[0].parent, *photos) if path.exists()}
    for path in (targets[0].parent, *targets):
        if path.exists() and identity(path) in originals:
            raise DesignError(f"out: {path} holds what the recipe reads; originals are kept, so name another folder")


def identity(path: Path) -> tuple[int, int] | Path:
    status = path.stat()
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()  # some network drives number nothing
