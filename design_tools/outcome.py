"""What crosses the pipe between a server and its engine worker."""

import struct
from typing import IO, Any

import msgspec

STARTERS = ("create_document", "open_document", "start_revision")  # the tools that take a brief
IN_HOME = "home:"  # starts the name of an input that is the home's, such as a brand kit
LENGTH = struct.Struct("<I")


class Head(msgspec.Struct):
    """Where a document that the call used stands afterwards."""

    revision: int
    changed: bool
    private: bool


class Outcome(msgspec.Struct, tag=True):
    data: dict[str, Any]
    pictures: list[bytes] = []
    heads: dict[str, Head] = {}
    files: list[str] = []  # those written
    inputs: dict[str, str] = {}  # those read: the path within its workspace, and the asset that holds a copy
    spent: bool = False  # the worker holds too much memory, and is to be replaced


class Failure(msgspec.Struct, tag=True):
    message: str
    spent: bool = False


class Step(msgspec.Struct, tag=True):
    done: float
    total: float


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
