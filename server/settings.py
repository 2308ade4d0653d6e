"""Where a server keeps its state and the user's files."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import platformdirs

Profile = Literal["full", "compact"]


def default_home() -> Path:
    if given := os.environ.get("DESIGNER_RSI_HOME"):
        return Path(given).expanduser().absolute()
    homes = usual_homes()
    return next((home for home in homes if home.is_dir()), homes[0])


def usual_homes() -> list[Path]:
    """Where a home may be, best first.

    Windows redirects what a packaged app's children make in AppData to the package's own folder, where no other
    program looks. So a new home goes outside AppData, and a redirected one is named by where it really is.
    """
    in_data = platformdirs.user_data_path("designer-rsi", appauthor=False)
    if sys.platform != "win32":
        return [in_data]
    redirected = sorted(in_data.parent.glob("Packages/Claude_*/LocalCache/Local/designer-rsi"))
    return [Path.home() / ".designer-rsi", *redirected, in_data]


def default_workspace() -> Path:
    return platformdirs.user_documents_path() / "Designer RSI"


@dataclass(frozen=True)
class Settings:
    home: Path
    workspaces: tuple[Path, ...]
    profile: Profile = "full"

    @classmethod
    def of(cls, workspaces: Sequence[Path] = (), profile: Profile = "full") -> "Settings":
        folders = tuple(folder.expanduser().absolute() for folder in workspaces) or (default_workspace(),)
        return cls(default_home(), folders, profile)
