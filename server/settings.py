"""Where a server keeps its state and the user's files."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import platformdirs

Profile = Literal["full", "compact"]


def default_home() -> Path:
    given = os.environ.get("DESIGNER_RSI_HOME")
    return (
        Path(given).expanduser().absolute() if given else platformdirs.user_data_path("designer-rsi", appauthor=False)
    )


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
