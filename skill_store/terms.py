"""Turning English into the terms that search compares: stems, pairs of stems, and the thesaurus's ideas."""

import re
import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

THESAURUS = Path(__file__).with_name("thesaurus.txt")
BREAK = "."
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # each character is a word, so that pairs of them are the real words
WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+|[.,;:!?()\n]")
UNSAID = re.compile(r"[\u0300-\u036f]|(?<=\w)['’](?:s|re|ve|ll|d|m)\b")
DEFINITE = frozenset({"the", "my", "our", "your", "this", "these"})
ARTICLES = DEFINITE | {"a", "an", "some"}
SPELLINGS = [
    (re.compile(variant), usual)
    for variant, usual in (
        (r"(col|flav|fav)or", r"\1our"),
        (r"(?<=\w{3})(?<!s)iz(?=e|ing|ation)", "is"),
        (r"\bgray", "grey"),
        (r"\bcenter(?=ed|ing)", "centr"),
        (r"\bcenter", "centre"),
        (r"\b(catalog|analog)(?=s?\b)", r"\1ue"),
        (r"\blicense", "licence"),
        (r"\bnon-", "non"),
        (r"\badd(?:ed|ing)\b", "add"),  # the stemmer would make "ad" of these
        (r"(?<=\d)(?::| ?[x×] ?)(?=\d)", "x"),
        (r"%|\bper cent\b", " percent "),
        (r"\b(?:can|won|\w+n)['’]t\b|\bcannot\b", "not"),
    )
]


class Term(NamedTuple):
    text: str
    kind: Literal["word", "pair", "idea", "hint"]
    places: range  # of the words that it came from


class Phrase(NamedTuple):
    stems: list[str]
    idea: str
    is_hint: bool  # it suggests the idea in a request, and is no name for it


class Thesaurus(NamedTuple):
    filler: frozenset[str]  # these count only within a pair or a phrase
    vague: frozenset[str]
    common: set[str]  # the words that any request may have, and their ideas
    phrases: dict[str, list[Phrase]]  # by their first stem

    def is_filler(self, stem: str) -> bool:
        return stem == BREAK or stem in self.filler or stem.isdecimal()


def words_in(text: str) -> list[str]:
    """In British spelling, without accents, and with BREAK for punctuation."""
    text = UNSAID.sub("", unicodedata.normalize("NFKD", text).casefold())
    for variant, usual in SPELLINGS:
        text = variant.sub(usual, text)
    return [word if word[0].isalnum() else BREAK for word in WORD.findall(unicodedata.normalize("NFC", text))]


def stems_of(texts: Iterable[str]) -> list[list[str]]:
    return stemmed([word for word in words_in(text) if word not in ARTICLES] for text in texts)


def stemmed(texts: Iterable[list[str]]) -> list[list[str]]:
    """By the Porter stemmer of SQLite's FTS5, in one pass."""
    texts = list(texts)
    words = list({word for text in texts for word in text if word.isascii()})
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("create virtual table words using fts5(word, tokenize = 'porter ascii')")
        db.execute("create virtual table stems using fts5vocab(words, instance)")
        db.executemany("insert into words (rowid, word) values (?, ?)", enumerate(words))
        stems = {words[row]: stem for row, stem in db.execute("select doc, term from stems")}
    return [[stems.get(word, word) for word in text] for text in texts]


@cache
def thesaurus() -> Thesaurus:
    lines = [line for line in THESAURUS.read_text(encoding="utf-8").splitlines() if line and line[0] != "#"]
    sides = [side for line in lines for side in line.partition(" < ")[::2]]
    filler, _, vague, _, common, _, *groups = stems_of(sides)
    known = Thesaurus(frozenset(filler), frozenset(vague), set(common), {})
    for number, stems in enumerate(groups):
        for phrase in filter(None, map(str.split, " ".join(stems).split(BREAK))):
            known.phrases.setdefault(phrase[0], []).append(Phrase(phrase, f"#{number // 2}", number % 2 == 1))
    known.common.update(
        p.idea for stem in common for p in known.phrases.get(stem, ()) if p.stems == [stem] and not p.is_hint
    )
    return known


def terms_in(stems: list[str], is_request: bool = False) -> Iterator[Term]:
    known = thesaurus()
    for at, stem in enumerate(stems):
        if not known.is_filler(stem):
            yield Term(stem, "word", range(at, at + 1))
        pair = stems[at : at + 2]
        if len(pair) == 2 and BREAK not in pair and not known.filler.issuperset(pair):
            yield Term("".join(pair), "pair", range(at, at + 2))  # so "mock up" meets "mockup"
        for phrase, idea, is_hint in known.phrases.get(stem, ()):
            if (is_request or not is_hint) and stems[at : at + len(phrase)] == phrase:
                yield Term(idea, "hint" if is_hint else "idea", range(at, at + len(phrase)))
