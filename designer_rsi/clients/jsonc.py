"""Edits JSON with comments and trailing commas in place, so that all else keeps its exact text."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

STRING = r'"(?:[^"\\\n]|\\.)*+"'
COMMENT = re.compile(rf"{STRING}|(//[^\r\n]*|/\*.*?\*/)", re.DOTALL)
TRAILING_COMMA = re.compile(rf"{STRING}|[\[{{,]\s*,|(,)(?=\s*[\]}}])")
BETWEEN = re.compile(r"[\s,:]*")
decoder = json.JSONDecoder()


class Member(NamedTuple):
    start: int  # of its key
    value: int
    end: int


def blanked(pattern: re.Pattern[str], text: str) -> str:
    """The pattern's group becomes spaces, so that every position and line number still holds."""
    return pattern.sub(lambda match: re.sub(r"[^\r\n]", " ", match[0]) if match[1] else match[0], text)


def plain(text: str) -> str:
    return blanked(TRAILING_COMMA, blanked(COMMENT, text))


def parse(text: str) -> Any:
    return json.loads(plain(text).rstrip() or "{}")


def members(source: str, opening: int) -> tuple[dict[str, Member], int]:
    """The members of the object that starts at `opening` in plain JSON, and the position of its closing brace."""

    def skip(position: int) -> int:
        gap = BETWEEN.match(source, position)
        assert gap
        return gap.end()

    found: dict[str, Member] = {}
    position = skip(opening + 1)
    while source[position] != "}":
        key, after = decoder.raw_decode(source, position)
        _, end = decoder.raw_decode(source, skip(after))
        found.pop(key, None)  # of two alike the last counts, and the order must be the text's
        found[key] = Member(position, skip(after), end)
        position = skip(end)
    return found, position


def put(text: str, keys: Sequence[str], value: Any) -> str:
    """Sets the value under `keys`, all but the last of which exist."""
    if not plain(text).strip():
        text = (text.rstrip() + "\n{}\n").lstrip()
    opening, found, closing = locate(text, keys[:-1])
    step = match[1] if (match := re.search(r'^([ \t]+)"', plain(text), re.MULTILINE)) else "  "
    margin = "\n" + step * len(keys)
    written = json.dumps(value, indent=step, ensure_ascii=False).replace("\n", margin)
    if member := found.get(keys[-1]):
        return text[: member.value] + written + text[member.end :]
    end = max((member.end for member in found.values()), default=opening + 1)
    has_trailing = "," in blanked(COMMENT, text)[end:closing]
    comma, trailing = "," * (bool(found) and not has_trailing), "," * has_trailing
    inside = text[end:closing].rstrip()  # a comment stays with the member that it follows
    tail = text[end + len(inside) : closing]
    tail = tail if "\n" in tail else margin.removesuffix(step)
    return f"{text[:end]}{comma}{inside}{margin}{json.dumps(keys[-1])}: {written}{trailing}{tail}{text[closing:]}"


def drop(text: str, keys: Sequence[str]) -> str:
    opening, found, closing = locate(text, keys[:-1])
    member, bare = found[keys[-1]], blanked(COMMENT, text)
    before, after = text[: member.start], text[member.end :]
    if bare[member.end : closing].lstrip().startswith(","):
        comma = bare.index(",", member.end)
        after = text[member.end : comma] + text[comma + 1 :]
    elif (comma := bare.rfind(",", opening, member.start)) >= 0:
        before = text[:comma] + text[comma + 1 : member.start]
    if re.match(r"[ \t]*\n", after):
        before = before.rstrip(" \t").removesuffix("\n")
    return before + after


def locate(text: str, keys: Sequence[str]) -> tuple[int, dict[str, Member], int]:
    source = plain(text)
    opening = source.index("{")
    for key in keys:
        opening = members(source, opening)[0][key].value
    return opening, *members(source, opening)
