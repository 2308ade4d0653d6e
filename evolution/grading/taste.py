"""One client's taste belongs in that client's rules, and not in skills. No model is asked, so nothing is sent."""

import hashlib
import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from design_tools.checks.brief import words_of
from design_tools.clients.book import Book, client_book
from design_tools.clients.rules import LONGEST_RULE, Rule
from evolution.grading.grades import graded
from server.journal import Episode, Journal

log = logging.getLogger(__name__)
TIMES, EPISODES_READ = 3, 500
CORRECTING = ("bad", "next brief", "comment")
ASIDES = re.compile(
    r"\b(?:please|again|can|could|would|make|wants?|client|they|them|i|me|a bit|little|much|just|should|needs?|"
    r"thanks?|very|really|still|always|told|said|here|there|one|use[sd]?|using|set|put|keep|move|so|too|do)\b"
)
# The words in which people correct a look, each with its variants. A request with none of them only brings new facts.
LOOKS = {
    "refuse": r"no|not|never|don['’]?t|stop|remove|drop|lose|without|hate|dislike|avoid|rid|delete",
    "bigger": r"bigger|larger|enlarge|increase|too (?:small|tiny)",
    "smaller": r"smaller|shrink|reduce|too (?:big|large)",
    "darker": r"darker|darken|too (?:light|pale|bright)",
    "lighter": r"lighter|lighten|brighter|too dark",
    "centre": r"cent(?:er|re|r)(?:e?d|ing)?",
    "spacing": r"spac(?:e|ing)|margins?|padding|cramped|crowded",
    "capital": r"caps|capitals?|upper-?case",
}
PLAIN_LOOKS = {
    "left", "right", "top", "bottom", "bold", "bolder", "italic", "serif", "font", "gradient", "shadow", "rounded",
    "red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "black", "white", "grey", "navy",
}  # fmt: skip
SAME = {"headline": r"headings?|titles?|headlines?", "colour": r"colou?rs?", "font": r"fonts?|typefaces?"}
OPPOSITES = [("bigger", "smaller"), ("darker", "lighter"), ("left", "right"), ("top", "bottom")]


class Correction(NamedTuple):
    episode: Episode
    text: str

    @property
    def key(self) -> tuple[str, str]:
        return self.episode.id, hashlib.sha256(self.text.encode()).hexdigest()[:12]


def gist(text: str) -> frozenset[str]:
    text = text.casefold()
    for word, variants in (LOOKS | SAME).items():
        text = re.sub(rf"\b(?:{variants})\b", word, text)
    return frozenset(words_of(ASIDES.sub(" ", text)))


def are_alike(one: str, other: str) -> bool:
    first, second = gist(one), gist(other)
    shared = first & second
    differ = first ^ second
    is_either = all(one - shared for one in (first, second)) and "font" in shared  # each names another font
    if (
        "refuse" in differ
        or is_either
        or any({a, b} <= differ for a, b in OPPOSITES)
        or not shared & {*LOOKS, *PLAIN_LOOKS}
    ):
        return False
    return len(shared) >= max(2, 0.7 * min(len(first), len(second)))


def wishes_in(changes: str) -> Iterator[str]:
    """What the studio's account of a hand edit asks of the next design. A move or new copy suits only this one."""
    for layer, change in re.findall(r"(?:^|; )'([^']+)': ([^;]+)", changes):
        if sizes := re.match(
            r"(?:type size|resized) from (?:\[.*?, .*?, )?([\d.]+).* to (?:\[.*?, .*?, )?([\d.]+)", change
        ):
            if (growth := float(sizes[2]) - float(sizes[1])) != 0:
                yield f"Make the {layer} {'bigger' if growth > 0 else 'smaller'}"
        elif font := re.match(r"font from .* to (.*)", change):
            yield f"The {layer} font is {font[1]}"


def corrections(journal: Journal) -> Iterator[Correction]:
    for episode in journal.latest(EPISODES_READ):
        for signal in journal.rows("signals", episode.id):
            if signal["kind"] == "hand edit":
                yield from (Correction(episode, wish) for wish in wishes_in(signal["comment"]))
            elif signal["kind"] in CORRECTING:
                sentences = re.split(r"(?<=[.!?;])\s+|\n", signal["comment"])
                yield from (Correction(episode, " ".join(one.split())) for one in sentences if len(one) <= LONGEST_RULE)


def suggest_rules(home: Path, journal: Journal) -> list[Rule]:
    """For each correction that three of one client's designs have had. It is suggested once, whatever the answer."""
    by_client, suggested = defaultdict[str | None, list[Correction]](list), list[tuple[Rule, list[Correction]]]()
    with client_book(home) as book:
        clients, used = book.clients_by_episode(), book.corrections()
        for correction in corrections(journal):
            if correction.key not in used:
                by_client[clients.get(correction.episode.id)].append(correction)
        for client, waiting in by_client.items():
            known = [rule.text for rule in book.rules_of(client) + book.rules_of(None)]
            for wording in sorted({one.text for one in waiting}, key=lambda text: (len(text), text)):
                alike = [one for one in waiting if are_alike(wording, one.text)]
                if len({one.episode.doc for one in alike}) >= TIMES and not any(are_alike(wording, k) for k in known):
                    suggested.append((rule_from(journal, client, wording, alike), alike))
                    waiting = [one for one in waiting if one not in alike]
    for rule, alike in suggested:
        log.info("a rule waits for your yes; see: designer-rsi clients list")
        with client_book(home, create=True) as book:
            book.put(rule)
            for one in alike:
                book.note_correction(*one.key, rule.client)
    return [rule for rule, _ in suggested]


def rule_from(journal: Journal, client: str | None, wording: str, alike: list[Correction]) -> Rule:
    docs = tuple(dict.fromkeys(one.episode.doc for one in alike))
    work = [episode for doc in docs for episode in journal.of_document(doc)]  # a change request is in two episodes
    return Rule(
        client=client,
        text=wording,
        source="sidecar",
        episodes=tuple(episode.id for episode in work),
        docs=docs,
        private=any(episode.private for episode in work),
        waits=f"the same correction was made to {len(docs)} designs",
    )


def keep_taste_from_skills(home: Path, journal: Journal) -> None:
    """A failure or a weakness that one of its client's rules speaks of is no skill's fault."""
    with client_book(home) as book:
        clients = book.clients_by_episode()
        tastes = {client: wordings(book, client) for client in set(clients.values()) if client}
    for episode, grade in graded(journal) if tastes else ():
        own, before = tastes.get(clients.get(episode.id) or "", []), msgspec.json.encode(grade)
        for shortfall in grade.shortfalls:
            if not shortfall.finding and any(are_alike(shortfall.requirement, text) for text in own):
                shortfall.cause, shortfall.skill = "taste", ""
        if grade.weaknesses:
            grade.weaknesses = [w for w in grade.weaknesses if not any(are_alike(w.remedy, text) for text in own)]
        if (after := msgspec.json.encode(grade)) != before:
            journal.set_grade(episode, after.decode(), len(journal.rows("signals", episode.id)), episode.round or 0)


def wordings(book: Book, client: str) -> list[str]:
    return [rule.text for rule in book.rules_of(client)]
