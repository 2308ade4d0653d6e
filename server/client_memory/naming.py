"""Which client a brief or a name means. Doubt gives candidates to ask about, and never a guess."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache
from typing import NamedTuple

from design_tools.clients.rules import Client
from design_tools.clients.wording import unaccented
from skill_store.store import SEEDS

WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]|[^\W_\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]+")
UNSAID = {"the", "and", "s", "ltd", "limited", "inc", "llc", "llp", "plc", "gmbh", "co"}  # people leave these out
IS_FOR = re.compile(r"(?:\b(?:for|client(?: is)?|behalf of|f[uü]r|pour|para|voor)[:,]? (?:the |our |my )?)\W?$", re.I)
INTRODUCES = re.compile(r"(?:^|\b(?:an?|the|our|new|another|from|by) )\W?$", re.IGNORECASE)
COMPARES = re.compile(
    r"\b(?:not|unlike|like|than|versus|vs|competitors?|rivals?|similar to|style of|inspired by|sponsored by|near|"
    r"opposite|next (?:door )?to|instead of)\b(?:\W+(?:for|the|our|their|is|that|one|of|we|did|made))*\W*$",
    re.IGNORECASE,
)
FORMAT = re.compile(
    r"(?:[ab]\d|instagram|facebook|linkedin|youtube|tiktok|christmas|easter|spring|summer|autumn|winter|"
    r"poster|post|story|flyer|menu|banner|brochure|logo|ad|newsletter|card)s?"
)
FOR_A_NAME = re.compile(r"\b[Ff]or (?:the |our client )?([A-Z]\w+)")


class Word(NamedTuple):
    key: str
    start: int
    end: int
    is_capital: bool


class Mention(NamedTuple):
    client: Client
    start: int
    end: int
    is_sure: bool
    is_whole: bool


class Meant(NamedTuple):
    client: Client | None = None
    candidates: tuple[Client, ...] = ()  # to ask about
    is_addressed: bool = False  # the brief says that it is for them, and does not only mention them


@cache
def everyday_words() -> frozenset[str]:
    """Those that the shipped skills write in lower case."""
    text = " ".join(path.read_text(encoding="utf-8") for path in SEEDS.glob("*/SKILL.md"))
    return frozenset(re.findall(r"\b[a-z\d]+\b", text))


def words_in(text: str) -> list[Word]:
    found = [Word(one[0].casefold(), *one.span(), not one[0].islower()) for one in WORD.finditer(text)]
    return [word for word in found if word.key not in UNSAID] or found


def key_of(name: str) -> tuple[str, ...]:
    return tuple(word.key for word in words_in(unaccented(name)))


def is_same(one: str, other: str) -> bool:
    return "".join(key_of(one)) == "".join(key_of(other))


def is_misspelt(one: str, other: str) -> bool:
    is_long = min(len(one), len(other)) >= 5 and (one + other).isalpha()
    return is_long and one != other and one[0] == other[0] and SequenceMatcher(None, one, other).ratio() >= 0.8


def named(name: str, clients: Sequence[Client]) -> Meant:
    """A name that is given by itself. With no client and no candidates, it is a new one."""
    if same := next((client for client in clients if any(is_same(name, own) for own in client.names)), None):
        return Meant(same)
    key, keys = key_of(name), [(client, key_of(own)) for client in clients for own in client.names]
    longer = list(dict.fromkeys(client for client, own in keys if own[: len(key)] == key))
    if len(longer) == 1 and not everyday_words().issuperset(key):
        return Meant(longer[0])
    near = (
        client
        for client, own in keys
        if len(own) >= len(key) and all(a == b or is_misspelt(a, b) for a, b in zip(key, own, strict=False))
    )
    return Meant(None, tuple(dict.fromkeys(near)))


def akin(client: Client, clients: Sequence[Client]) -> list[Client]:
    """Those whose name begins this one's, or begins with it: perhaps the same client, stored twice."""
    key = key_of(client.name)
    return [
        other
        for other in clients
        if other != client and all(a == b for a, b in zip(key, key_of(other.name), strict=False))
    ]


def meant_by(brief: str, clients: Sequence[Client]) -> Meant:
    text = "\n".join(map(unaccented, brief.splitlines())) if clients else ""
    words = words_in(text)
    found = [one for client in clients for name in client.names for one in mentions(client, name, text, words)]
    found = [one for one in found if not any(outranks(other, one) for other in found)]
    sure = list(dict.fromkeys(one.client for one in found if one.is_sure))
    rivals = [one for one in found if one.client not in sure and IS_FOR.search(before(text, one.start))]
    rivals = [one for one in rivals if not COMPARES.search(before(text, one.start)) and text[one.start].isupper()]
    if len(sure) == 1 and not rivals:
        is_addressed = any(IS_FOR.search(before(text, one.start)) for one in found if one.is_sure)
        strangers = [one[1].casefold() for one in FOR_A_NAME.finditer(text)]
        if is_addressed or all(word in everyday_words() or is_occasion(word) for word in strangers):
            return Meant(sure[0], is_addressed=is_addressed)
    return Meant(None, tuple(dict.fromkeys([*sure, *(one.client for one in found)])))


def is_occasion(word: str) -> bool:
    months = "jan|febr)uary|march|april|may|june|july|august|(?:septem|octo|novem|decem)ber"
    return bool(FORMAT.fullmatch(word) or re.fullmatch(rf"(?:{months}|\w+day|halloween|valentine|mother|father", word))


def outranks(one: Mention, other: Mention) -> bool:
    """A longer name hides the shorter one inside it, and a whole name hides the same words as part of another."""
    is_around = one.start <= other.start and other.end <= one.end
    return is_around and (one.end - one.start, one.is_whole) > (other.end - other.start, other.is_whole)


def before(text: str, at: int) -> str:
    return text[max(0, at - 60) : at]


def mentions(client: Client, name: str, text: str, words: list[Word]) -> Iterator[Mention]:
    key = key_of(name)
    for at, first in enumerate(words):
        is_joined = first.key == "".join(key)
        if not (is_joined or first.key == key[0] or (first.is_capital and is_misspelt(first.key, key[0]))):
            continue
        count = 1
        while count < len(key) and at + count < len(words) and words[at + count].key == key[count]:
            count += 1
        said, is_whole = words[at : at + count], is_joined or count == len(key)
        lead, rest = before(text, first.start), text[said[-1].end :][:40]
        is_for = bool(IS_FOR.search(lead)) or rest.startswith("'s")
        is_everyday = all(word.key in everyday_words() for word in said)
        is_capital = all(word.is_capital for word in said)
        if not (is_joined or first.key == key[0]):
            is_sure, is_possible = False, not is_everyday
        elif is_whole and not is_everyday:
            is_sure, is_possible = count > 1 or is_capital or is_for, True
        elif is_whole:
            is_sure = (is_capital or is_for) if count > 1 else is_capital and is_for
            is_possible = count > 1 or is_capital or is_for
        else:
            following = re.match(r" (?:& )?([A-Z]\w*)", rest)
            goes_on = following and not FORMAT.fullmatch(following[1].casefold())  # into somebody else's name
            is_sure = not (is_everyday or goes_on) and (is_for or (is_capital and bool(INTRODUCES.search(lead))))
            is_possible = (is_for and is_capital) or not (is_everyday or len(text[first.start : said[-1].end]) < 3)
        if is_sure or is_possible:
            yield Mention(client, first.start, said[-1].end, is_sure and not COMPARES.search(lead), is_whole)
