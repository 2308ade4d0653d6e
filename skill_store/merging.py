"""Joining two edits of one skill, part by part: its front matter, its opening, and each `##` section."""

import re
from collections import Counter

from skill_store.errors import Unseen
from skill_store.skill import parse

Key = tuple[str, int]  # a heading, and how many came before with the same words


def merged(base: str | None, current: str | None, proposed: str | None) -> str | None:
    """None is no skill. Raises Unseen if both have changed one part, each in its own way."""
    if base in (current, proposed) or current == proposed or base is None or current is None or proposed is None:
        return either(base, current, proposed)
    was, now, wanted = map(parts_of, (base, current, proposed))
    parts = (either(was.get(key), now.get(key), wanted.get(key)) for key in now | wanted)
    return parse("\n\n".join(filter(None, parts)) + "\n").text


def either(base: str | None, current: str | None, proposed: str | None) -> str | None:
    if base == current:
        return proposed
    if proposed in (base, current):
        return current
    raise Unseen("the skill was changed in the meantime")


def parts_of(text: str) -> dict[Key, str]:
    body, seen = parse(text).body, Counter[str]()
    opening, *sections = re.split(r"^(?=## )", body, flags=re.MULTILINE)
    parts = {("---", 0): text.rstrip().removesuffix(body).strip(), ("", 0): opening.strip()}
    for section in sections:
        seen[heading := section.partition("\n")[0].strip()] += 1
        parts[heading, seen[heading]] = section.strip()
    return parts
