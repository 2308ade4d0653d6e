"""What crosses the pipe between a server and its engine worker."""

import re
import struct
from typing import IO, Any

import msgspec

from design_tools.storage.commit import Commit

STARTERS = ("create_document", "open_document", "start_revision")  # the tools that take a brief
IN_HOME = "home:"  # starts the name of an input that is the home's, such as a brand kit
SVG_ID = re.compile(r"""\bid=["']([^"']+)""")  # finds the names of a drawing's parts without reading it
LENGTH = struct.Struct("<I")
NOTHING_APPLIED = "nothing was applied"
Answers = dict[int, dict[str, Any] | str]  # by index, the result or error of each call of a batch that the server ran


class Head(msgspec.Struct):
    """Where a document that the call used stands afterwards."""

    revision: int
    changed: bool
    private: bool


class Choice(msgspec.Struct):
    """The user's pick among a document's directions."""

    among: str
    carried: str  # the document that goes on with it
    label: str
    page: str  # its id, and those of the directions that were passed over
    others: list[str]
    comment: str


class Outcome(msgspec.Struct, tag=True):
    data: dict[str, Any]
    pictures: list[bytes] = []
    heads: dict[str, Head] = {}
    files: list[str] = []  # those written
    inputs: dict[str, str] = {}  # those read: the path within its workspace, and the asset that holds a copy
    spent: bool = False  # the worker holds too much memory, and is to be replaced
    choices: list[Choice] = []
    unlogged: list[str] = []  # notes that draw on private work, for the user's own client alone


class Failure(msgspec.Struct, tag=True):
    message: str
    spent: bool = False


class Step(msgspec.Struct, tag=True):
    done: float
    total: float


class Storing(msgspec.Struct, tag=True):
    """Sent before anything is stored, so that the server can answer truly if the worker then dies."""

    outcome: Outcome
    commit: Commit


class Stored(msgspec.Struct, tag=True):
    """The outcome that `Storing` gave now holds."""


Message = Outcome | Failure | Step | Storing | Stored


def plain(value: Any) -> Any:
    """numpy's numbers and paths, which tools return without noticing."""
    return value.tolist() if hasattr(value, "tolist") else str(value)


def send(pipe: IO[bytes], payload: bytes) -> None:
    pipe.write(LENGTH.pack(len(payload)) + payload)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes | None:
    """The next message, or None once the other end has gone."""
    if len(header := pipe.read(LENGTH.size)) < LENGTH.size:
        return None
    (size,) = LENGTH.unpack(header)
    return payload if len(payload := pipe.read(size)) == size else None
