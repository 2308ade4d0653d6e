"""Names from a document or a table, as file names that every system takes."""

import re

DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)  # Windows keeps these for itself
LONGEST = 120  # bytes


def file_stem(name: str, taken: set[str]) -> str:
    """One path component, unlike any in `taken` even where letter case does not count. It is added to `taken`."""
    stem = re.sub(r'[\x00-\x20\x7f<>:"/\\|?*\u202a-\u202e\u2066-\u2069]+', "-", name)
    stem = stem.encode(errors="ignore")[:LONGEST].decode(errors="ignore").strip(".-~") or "untitled"
    stem = unique = f"_{stem}" if DEVICES.fullmatch(stem) else stem
    number = 1
    while unique.casefold() in taken:
        unique = f"{stem}-{(number := number + 1)}"
    taken.add(unique.casefold())
    return unique
