"""The user's folders: the only places where files are read and written."""

import secrets
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from design_tools.errors import DesignError
from design_tools.limits import MAX_FILE_BYTES, within

LOOKALIKES = str.maketrans(
    "‘’ʼ“”‐–—−", "'''\"\"----", "\u00ad\u200b\u200e\u200f\u202a\u202c\u2066\u2067\u2068\u2069\ufe0f\ufeff"
)


def as_typed(name: str) -> str:
    """A name as someone who reads it would type it: with plain spaces, quotes and dashes, and accents composed."""
    return " ".join(unicodedata.normalize("NFKC", name).translate(LOOKALIKES).split())


def name_in(folder: Path, name: str) -> str:
    if (folder / name).exists() or not folder.is_dir():
        return name
    wanted = as_typed(name)
    alike = sorted(entry.name for entry in folder.iterdir() if as_typed(entry.name) == wanted)
    if len(alike) > 1:
        raise DesignError(f"{name!r} could be {' or '.join(map(ascii, alike))} in {folder}; give one, or rename one")
    return alike[0] if alike else name


class Workspace:
    def __init__(self, roots: Sequence[Path]) -> None:
        self.roots = [root.expanduser().resolve() for root in roots]
        self.read: dict[str, Path] = {}  # what the running call has read, by its path within its workspace

    def resolve(self, path: str | Path) -> Path:
        """The real location of a path, which must be inside a workspace once links are followed."""
        if "\0" in str(path) or "://" in str(path):
            raise DesignError(f"{str(path)[:80]!r} is not a file path; URLs are never fetched")
        given = Path(path).expanduser() if str(path).startswith(("~/", "~\\")) else Path(path)
        real = (self.roots[0] / given).resolve()
        if not any(real.is_relative_to(root) for root in self.roots):
            raise DesignError(f"{path} is outside the workspace ({', '.join(map(str, self.roots))})")
        return real

    def find(self, path: str | Path) -> Path:
        """Like `resolve`, for reading: a name that is not there stands for the one that looks the same."""
        real = self.resolve(path)
        if real.exists():
            return real
        found = next(root for root in self.roots if real.is_relative_to(root))
        for name in real.relative_to(found).parts:
            found = self.resolve(found / name_in(found, name))
        return found

    def existing(self, path: str | Path) -> Path:
        real = self.find(path)
        if not real.is_file():
            raise DesignError(
                f"no file {real}. A picture pasted into a chat never reaches this server: ask the user to save it in "
                f"{self.roots[0] / 'inbox'} or drop it on the studio page (designer-rsi studio)"
            )
        within(real.stat().st_size, MAX_FILE_BYTES, f"bytes in {real.name}")
        self.read[next(real.relative_to(r).as_posix() for r in self.roots if real.is_relative_to(r))] = real
        return real


def stage(destination: Path, data: bytes) -> Path:
    """Writes `data` under a hidden name beside `destination`, ready to be renamed over it."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    partial = destination.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        partial.write_bytes(data)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise DesignError(f"cannot write {destination}: {error.strerror}") from error
    return partial
