"""The names on a shelf, which the server reads without loading the engine."""

import hashlib
import json
import re
import zipfile
from collections.abc import Callable
from pathlib import Path

import msgspec

DAMAGED = zipfile.BadZipFile, KeyError, TypeError, json.JSONDecodeError, msgspec.DecodeError


def saved_path(folder: Path, name: str) -> Path:
    """Safe on every file system, and the same for any case of the name."""
    key = name.strip().casefold()
    readable = "-".join(re.findall("[a-z0-9]+", key))[:40]
    return folder / f"{readable}-{hashlib.sha256(key.encode()).hexdigest()[:8]}.zip"


def saved_names(folder: Path, note: Callable[[str], None] = lambda problem: None) -> list[str]:
    names = []
    for path in folder.glob("*.zip"):
        try:
            with zipfile.ZipFile(path) as archive:
                names.append(str(json.loads(archive.read("about.json"))["name"]))
        except DAMAGED:
            note(f"{path} is damaged")
    return sorted(names)
