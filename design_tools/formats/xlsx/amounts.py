"""What a chart takes from a cell that holds a number: all of its value, and the unit that its format gives it."""

import unicodedata
from functools import lru_cache

from design_tools.formats.cells import Amount
from design_tools.formats.xlsx.codes import ELAPSED, SLOTS, Section, literal, sections
from design_tools.formats.xlsx.numbers import without_scaling

DURATIONS = {"h": (24, "{} h"), "m": (1440, "{} min"), "s": (86_400, "{} s")}


def amount_of(value: float, code: str) -> Amount | None:
    """None for a date."""
    if not (unit := unit_of(code)):
        return None
    factor, wrapping = unit
    return Amount(float(f"{value * factor:.15g}"), wrapping)


@lru_cache(256)
def unit_of(code: str) -> tuple[int, str] | None:
    parts, _ = sections(code)
    if parts[0].is_date:
        elapsed = next(filter(None, map(ELAPSED.fullmatch, parts[0].tokens)), None)
        return DURATIONS[elapsed[1][0].lower()] if elapsed else None
    wrappings = [found for part in parts if (found := wrapping_of(part))] or [("", "")]
    before, after = wrappings[0]
    # The K of 25K, or the arrow of a rise, is not true of every value.
    if any(other != before for other, _ in wrappings):
        before = symbols_in(before)
    if any(other != after for _, other in wrappings) or any(without_scaling(part.tokens)[1] for part in parts):
        after = symbols_in(after)
    return 100 if "%" in parts[0].tokens else 1, f"{before}{{}}{after}"


def wrapping_of(section: Section) -> tuple[str, str] | None:
    """What is written before the digits and after them, without signs."""
    tokens, _ = without_scaling(section.tokens)
    if not (digits := [at for at, token in enumerate(tokens) if token in (*SLOTS, ".") or token.lower() == "general"]):
        return None
    if {tokens[at] for at in digits} == {"?"} and "/" not in tokens:  # the padding of an accountant's dash
        return None
    end = digits[-1] + 1
    while end < len(tokens) and (tokens[end] == "/" or tokens[end].isdecimal()):
        end += 1
    before, after = ("".join(map(literal, side)) for side in (tokens[: digits[0]], tokens[end:]))
    unsigned = str.maketrans("", "", "+-−(){}")
    return before.translate(unsigned).lstrip(), after.translate(unsigned).rstrip()


def symbols_in(text: str) -> str:
    return "".join(letter for letter in text if letter == "%" or unicodedata.category(letter) == "Sc")
