"""Keeping a failed batch or drawing, so that it can be run again by sending only what was wrong."""

import contextlib
import hashlib
import json
import re
import time
from pathlib import Path
from typing import Any

from design_tools.errors import DesignError
from design_tools.outcome import NOTHING_APPLIED, STARTERS
from server.request_briefs import unquoted

FOLDER = "failed-calls"
KEPT_SECONDS = 3600
WORTH_KEEPING = 400  # characters; anything shorter is sent again as cheaply as it is corrected
SKIP = "skip"
HOW = (
    'do not resend it: call batch with retry "{key}" and only the corrections as calls. {{"index":{index},"tool":'
    '"{tool}","args":{{...}}}} replaces a call; "old" and "new" in place of args change some text in it; tool '
    f'"{SKIP}" drops it'
)
HOW_AFTER_STARTING = 'then do not resend the rest: call batch with the new doc, retry "{key}" and calls []'


class Retries:
    """On disk, since each call from a shell is another process."""

    def __init__(self, home: Path) -> None:
        self.folder = home / FOLDER

    def offered(self, name: str, arguments: dict[str, Any], error: str) -> str:
        """The error, with how to retry if the call could be kept."""
        if name == "draw":
            own = {key: value for key, value in arguments.items() if key != "doc"}
            arguments = {"doc": arguments.get("doc"), "calls": [{"tool": name, "args": own}]}
        elif name != "batch":
            return error
        calls = unquoted(arguments.get("calls"))
        is_whole = isinstance(calls, list) and all(isinstance(call, dict) for call in calls)
        if not is_whole or not error.endswith(NOTHING_APPLIED) or len(text := json.dumps(arguments)) < WORTH_KEEPING:
            return error
        try:
            self.folder.mkdir(exist_ok=True)
            self.expire()
            key = self.keep(json.dumps(calls), text)
        except OSError:
            return error
        first = re.match(r"calls\[(\d+)\] (\w+)", error)
        index, tool = (first[1], first[2]) if first else (0, name if name == "draw" else "...")
        how = (HOW_AFTER_STARTING if tool in STARTERS else HOW).format(key=key, index=index, tool=tool)
        return f"{error.removesuffix(NOTHING_APPLIED)}{how}\n{NOTHING_APPLIED}"

    def keep(self, calls: str, text: str) -> str:
        """The key follows from the calls, so a rollout that is resumed from its records is given the same one."""
        key = calls
        while True:
            key = hashlib.sha256(key.encode()).hexdigest()[:8]
            with contextlib.suppress(FileExistsError), (self.folder / key).open("x", encoding="utf-8") as file:
                file.write(text)
                return key

    def expire(self) -> None:
        for path in self.folder.glob("*"):
            with contextlib.suppress(FileNotFoundError):  # another server was first
                if path.stat().st_mtime < time.time() - KEPT_SECONDS:
                    path.unlink()

    def path(self, key: object) -> Path:
        return self.folder / (key if isinstance(key, str) and re.fullmatch(r"[0-9a-f]{8}", key) else "none")

    def resumed(self, given: dict[str, Any]) -> dict[str, Any]:
        """The failed batch with its corrections. A correction without an index goes at the end."""
        try:
            failed = json.loads(self.path(given["retry"]).read_bytes())
        except (OSError, ValueError):
            raise DesignError(
                f"retry: that batch has run or is no longer kept; send it whole\n{NOTHING_APPLIED}"
            ) from None
        calls, corrections = unquoted(failed["calls"]), unquoted(given.get("calls") or [])
        if not isinstance(corrections, list) or not all(isinstance(one, dict) for one in corrections):
            raise DesignError(f"calls: write a list of corrections\n{NOTHING_APPLIED}")
        count = len(calls)
        for number, correction in enumerate(corrections):
            try:
                if (index := correction.get("index")) is None:
                    calls.append(correction)
                elif type(index) is not int or not 0 <= index < count:
                    raise DesignError(f"index: the failed batch has calls 0 to {count - 1}")
                else:
                    calls[index] = corrected(calls[index], correction)
            except DesignError as error:
                raise DesignError(f"calls[{number}]: {error}; the same retry still holds\n{NOTHING_APPLIED}") from None
        rest = {key: value for key, value in given.items() if key != "retry" and value is not None}
        return dict(failed | rest | {"calls": [call for call in calls if call.get("tool") not in (SKIP, *STARTERS)]})

    def forget(self, key: object) -> None:
        with contextlib.suppress(OSError):
            self.path(key).unlink()


def corrected(call: dict[str, Any], correction: dict[str, Any]) -> dict[str, Any]:
    """What a correction leaves out stays, so a misspelt tool needs only its name."""
    call = call | {key: value for key, value in correction.items() if key not in ("index", "old", "new")}
    if correction.get("old") is None and correction.get("new") is None:
        return call
    old, new = correction.get("old"), correction.get("new")
    if not (old and isinstance(old, str) and isinstance(new, str)):
        raise DesignError("give both old and new, as text")
    found = 0

    def swapped(value: Any) -> Any:
        nonlocal found
        if isinstance(value, dict):
            return {swapped(key): swapped(part) for key, part in value.items()}
        if isinstance(value, list):
            return [swapped(part) for part in value]
        found += value.count(old) if isinstance(value, str) else 0
        return value.replace(old, new) if isinstance(value, str) else value

    args = swapped(unquoted(call.get("args")))
    if found != 1:
        raise DesignError(f"old: {old[:60]!r} must be in that call's args once, and is there {found} times")
    return call | {"args": args}
