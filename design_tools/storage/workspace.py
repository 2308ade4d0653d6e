"""The user's folders: the only places where files are read and written."""

import secrets
from collections.abc import Sequence
from pathlib import Path

from design_tools.errors import DesignError
from design_tools.limits import MAX_FILE_BYTES, within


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

    def existing(self, path: str | Path) -> Path:
        real = self.resolve(path)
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
