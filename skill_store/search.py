"""Ranking short descriptions against a request in a customer's words. Skills and tools are both found by this."""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from skill_store.request import Request, understand
from skill_store.terms import Term, stems_of, terms_in, thesaurus

FEWEST_ENTRIES = 80  # a few entries cannot show how rare a word is, so rarity is reckoned among at least this many
COMMON_ENTRIES = 12  # and the thesaurus's common words are taken to be in at least this many
SHORTLIST = 40
LENGTH_PENALTY = 0.15  # BM25's b
REPEAT = 0.25  # what a further match of the same word adds


class Match(NamedTuple):
    name: str
    score: float  # about 1 for each rare word that is shared
    words: float  # how many of the request's words it meets, by their weights
    share: float  # those, as a part of the whole request
    named: float  # how much of its name the request says, from 0 to 1
    kind_named: bool  # the request says the last word of its name, and not as some other kind of that thing


class Index:
    def __init__(self, entries: Mapping[str, Sequence[str]], weights: Sequence[float]) -> None:
        """The first weight is for an entry's name, and the others are for its texts."""
        texts = iter(stems_of(text for name, fields in entries.items() for text in (name, *fields)))
        rows = {name: list(islice(texts, len(weights))) for name in entries}
        usual = [sum(map(len, column)) / len(rows) or 1 for column in zip(*rows.values(), strict=True)]
        self.names = {name: row[0] for name, row in rows.items()}
        self.postings: dict[str, dict[str, float]] = defaultdict(dict)
        for name, row in rows.items():
            for stems, weight, length in zip(row, weights, usual, strict=True):
                strength = weight / (1 + LENGTH_PENALTY * (len(stems) / length - 1))
                for text in {term.text for term in terms_in(stems)}:
                    known = self.postings[text].get(name, 0)
                    self.postings[text][name] = max(known, strength) + REPEAT * min(known, strength)

    def rank(self, text: str) -> list[Match]:
        """The entries that share most with the request, best first."""
        request = understand(text)
        weights = {t: w * self.rarity(t.text) for t, w in request.terms.items() if t.text in self.postings}
        sums: dict[str, float] = defaultdict(float)
        for term, weight in weights.items():
            for name, strength in self.postings[term.text].items():
                sums[name] += weight * strength
        shortlist = heapq.nsmallest(SHORTLIST, sums, key=lambda name: (-sums[name], name))
        return sorted((self.match(name, request, weights) for name in shortlist), key=lambda match: -match.score)

    def rarity(self, text: str) -> float:
        size = max(len(self.names), FEWEST_ENTRIES)
        count = max(len(self.postings[text]), COMMON_ENTRIES * (text in thesaurus().common))
        return math.log(1 + size / count, 1 + size)

    def match(self, name: str, request: Request, weights: Mapping[Term, float]) -> Match:
        met = {t: weight * strength for t, weight in weights.items() if (strength := self.postings[t.text].get(name))}
        places = {at for term in met for at in term.places}
        words = sum(request.substance[at] for at in places)
        share = words / (sum(request.substance) or 1)
        sayings = self.sayings(name, met)
        named = sum(max((request.terms[term] for term in terms), default=0) for terms in sayings) / len(sayings)
        kind_named = any(
            request.is_plainly_said(term, places) for term in sayings[-1] if term.text not in thesaurus().common
        )
        return Match(name, evidence(met) * (1 + share) + named**2, words, share, named, kind_named)

    def sayings(self, name: str, asked: Collection[Term]) -> list[list[Term]]:
        """For each word of a name, the request's terms that say it."""
        stems = self.names[name]
        own = list(terms_in(stems))
        spellings = [
            {term.text for term in own if at in term.places}
            for at, stem in enumerate(stems)
            if not thesaurus().is_filler(stem)
        ]
        return [[term for term in asked if term.text in texts] for texts in spellings] or [[]]


def evidence(met: Mapping[Term, float]) -> float:
    """A word that matches in several ways, as itself and by its ideas, counts little more than its best way."""
    ways: dict[range, list[float]] = defaultdict(list)
    for term, score in met.items():
        ways[term.places].append(score)
    return sum(max(scores) + REPEAT * (sum(scores) - max(scores)) for scores in ways.values())
