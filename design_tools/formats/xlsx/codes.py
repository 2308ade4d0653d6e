"""Number format codes (ECMA-376, part 1, 18.8.31): their sections, and which one a number takes."""

import operator
import re
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

TOKEN = re.compile(
    r'"[^"]*"?|\\.|\[[^\]]*\]|[_*].|general|am/pm|a/p|上午/下午|e[-+]|b[12]|y+|m+|d+|h+|s+|b+|g+|e+|a{3,}|.',
    re.IGNORECASE | re.DOTALL,
)
CONDITION = re.compile(r"\[ *(<=|>=|<>|<|>|=) *([-+]?\d*\.?\d+(?:[eE][-+]?\d+)?) *\]")
CURRENCY_AND_LOCALE = re.compile(r"\[\$([^-\]]*)-?([^\]]*)\]")
ELAPSED = re.compile(r"\[(h+|m+|s+)\]", re.IGNORECASE)
DATE_PART = re.compile(rf"{ELAPSED.pattern}|[ymdhsbge]+|a{{3,}}|am/pm|a/p", re.IGNORECASE)
COMPARISONS = {
    "<": operator.lt, "<=": operator.le, "=": operator.eq, "<>": operator.ne, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
SLOTS = ("0", "#", "?")
MAX_CODE = 255  # as in Excel
Condition = tuple[str, float] | None
IMPLIED: dict[int, list[Condition]] = {1: [None], 2: [(">=", 0), None], 3: [(">", 0), ("<", 0), None]}  # by sections


class Section(NamedTuple):
    tokens: tuple[str, ...]
    condition: Condition
    locale: str
    is_date: bool


def section_of(tokens: list[str]) -> Section:
    conditions = [(found[1], float(found[2])) for token in tokens if (found := CONDITION.fullmatch(token))]
    locales = [found[2] for token in tokens if (found := CURRENCY_AND_LOCALE.fullmatch(token))]
    # After a digit, letters are a unit that a script left unquoted, as in 0.00 EUR.
    is_date = any(map(DATE_PART.fullmatch, takewhile(lambda token: token not in SLOTS, tokens)))
    return Section(tuple(tokens), conditions[0] if conditions else None, locales[0] if locales else "", is_date)


@lru_cache(256)
def sections(code: str) -> tuple[list[Section], Section | None]:
    """Those for numbers, and the one for text."""
    groups: list[list[str]] = [[]]
    for token in TOKEN.findall(code[:MAX_CODE] or "General"):
        if token == ";":
            groups.append([])
        else:
            groups[-1].append(token)
    parts = list(map(section_of, groups[:4]))
    for_text = parts.pop() if len(parts) == 4 or "@" in parts[-1].tokens else None
    return parts or [section_of(["General"])], for_text


def section_for(value: float, code: str) -> tuple[Section, bool]:
    """The section, and whether it leaves the minus sign to us. One that only negatives reach writes its own."""
    parts, _ = sections(code)
    conditions = [part.condition or default for part, default in zip(parts, IMPLIED[len(parts)], strict=True)]
    # Where only its colour tells a loss from a gain, plain text needs the sign back.
    is_unmarked = len(parts) > 1 and printed(parts[0]) == printed(parts[1]) and parts[0].tokens != parts[1].tokens
    for part, condition in zip(parts, conditions, strict=True):
        if condition is None:
            takes_the_negatives = len(parts) == 2 and conditions[0] in ((">=", 0), (">", 0))
            return part, value < 0 and (is_unmarked or not takes_the_negatives)
        sign, bound = condition
        if COMPARISONS[sign](value, bound):
            only_negatives = (sign, bound) == ("<", 0) or (sign in ("<", "<=", "=") and bound < 0)
            return part, value < 0 and (is_unmarked or not only_negatives)
    return section_of(["General"]), value < 0


def literal(token: str) -> str:
    """What a token that is no placeholder prints. Padding, which only lines up a column, prints nothing."""
    if currency := CURRENCY_AND_LOCALE.fullmatch(token):
        return currency[1]
    return {'"': token.strip('"'), "\\": token[1:], "[": "", "_": "", "*": ""}.get(token[0], token)


def printed(section: Section) -> str:
    return "".join(map(literal, section.tokens)).strip()


def shown_text(text: str, code: str) -> str:
    _, section = sections(code)
    return "".join(text if token == "@" else literal(token) for token in section.tokens) if section else text
