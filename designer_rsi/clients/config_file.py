"""This server's entry in one client's config file."""

import os
import shutil
import sys
import time
from collections.abc import Sequence
from itertools import count, pairwise
from pathlib import Path
from typing import Any

from design_tools.errors import DesignError
from designer_rsi.clients import jsonc, toml
from designer_rsi.clients.known import Client
from server.settings import Profile, default_home

NAME = "designer-rsi"


def launch_entry(client: Client, profile: Profile | None, workspaces: Sequence[Path]) -> dict[str, Any]:
    """The interpreter is named in full, since a desktop app has no shell's PATH. A link to it selects the venv."""
    args = ["-P", "-m", "designer_rsi", "serve", "--tools", profile or client.profile]
    for folder in workspaces:
        args += ["--workspace", str(folder.expanduser().absolute())]
    home = {"env": {"DESIGNER_RSI_HOME": str(default_home())}} if os.environ.get("DESIGNER_RSI_HOME") else {}
    return {"command": sys.executable, "args": args, **client.extras, **home}


class ConfigFile:
    def __init__(self, client: Client) -> None:
        self.client, self.path = client, client.path()
        self.syntax: Any = toml if self.path.suffix == ".toml" else jsonc
        self.original = self.path.read_bytes() if self.path.exists() else None
        try:
            self.text = (self.original or b"").decode("utf-8-sig").replace("\r\n", "\n")
            self.data = self.syntax.parse(self.text)
        except UnicodeDecodeError as error:
            raise self.refusal("it is not UTF-8") from error
        except (ValueError, RecursionError) as error:
            raise self.refusal(str(error)) from error
        if not isinstance(self.data, dict) or not isinstance(self.data.get(client.table, {}), dict):
            raise self.refusal(f"it must hold an object, with {client.table} an object in it")

    def refusal(self, cause: str) -> DesignError:
        return DesignError(
            f"{self.path} was left as it is: {cause}. Mend the file, or paste in what `install --print` shows"
        )

    @property
    def entry(self) -> dict[str, Any] | None:
        entry = self.data.get(self.client.table, {}).get(NAME)
        return entry if isinstance(entry, dict) else None

    def values_of(self, option: str) -> list[str]:
        """What the entry passes to the server for a command-line option."""
        args = (self.entry or {}).get("args")
        return [str(value) for name, value in pairwise(args if isinstance(args, list) else []) if name == option]

    def with_entry(self, entry: dict[str, Any]) -> str:
        """Keeps what the user added to an earlier entry, unless that was for a remote server."""
        table, earlier = self.client.table, self.entry
        if not earlier or "command" not in earlier:
            text = self.without_entry()
            keys, value = ([table, NAME], entry) if table in self.syntax.parse(text) else ([table], {NAME: entry})
            return self.checked(self.syntax.put(text, keys, value), entry)
        text, merged = self.text, entry | earlier | {key: entry[key] for key in ("command", "args")}
        if "env" in entry and isinstance(earlier.get("env"), dict):
            merged["env"] = earlier["env"] | entry["env"]
            for key, value in entry["env"].items():
                text = self.syntax.put(text, [table, NAME, "env", key], value)
        elif "env" in entry:
            merged["env"] = entry["env"]
        for key, value in merged.items():
            if self.syntax.parse(text)[table][NAME].get(key) != value:
                text = self.syntax.put(text, [table, NAME, key], value)
        return self.checked(text, merged)

    def without_entry(self) -> str:
        if NAME not in self.data.get(self.client.table, {}):
            return self.text
        return self.checked(self.syntax.drop(self.text, [self.client.table, NAME]), None)

    def checked(self, text: str, entry: dict[str, Any] | None) -> str:
        """The new text, once it reads back as the old data with only our entry changed."""
        table = self.client.table
        servers = {name: each for name, each in self.data.get(table, {}).items() if name != NAME}
        expected = self.data | {table: servers | ({NAME: entry} if entry else {})}
        try:
            if {table: {}} | self.syntax.parse(text) == expected:
                return text
        except ValueError:
            pass
        raise self.refusal("its layout cannot be edited without changing something else")

    def save(self, text: str) -> Path | None:
        """Replaces the file in one step, and returns its backup, which is private since entries hold keys."""
        real, backup = self.path.resolve(), None
        real.parent.mkdir(parents=True, exist_ok=True)
        if self.original is not None:
            stem = f"{self.path.name}.{time.strftime('%Y%m%d-%H%M%S')}"
            names = (self.path.with_name(f"{stem}{f'-{n}' if n else ''}.bak") for n in count())
            backup = next(name for name in names if not name.exists())
            backup.touch(0o600)
            backup.write_bytes(self.original)
        partial = real.with_name(f".{real.name}.{os.getpid()}.partial")
        try:
            partial.touch(0o600)
            partial.write_text(text, encoding="utf-8", newline="\r\n" if b"\r\n" in (self.original or b"") else "\n")
            if self.original is not None:
                shutil.copymode(real, partial)
                if real.read_bytes() != self.original:
                    raise DesignError(f"{self.client.title} has just changed {self.path}; run this again")
            partial.replace(real)
        finally:
            partial.unlink(missing_ok=True)
        return backup
