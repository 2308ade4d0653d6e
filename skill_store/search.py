"""Ranking short descriptions against a request in a customer's words. Skills and tools are both found by this."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from skill_store.request import Request, understand
from skill_store.terms import Term, stems_of, terms_in, thesaurus

FEWEST_ENTRIES = 80  # a few entries cannot show how rare a word is, so rarity is reckoned among at least this many
COMMON_ENTRIES = 12  # and the thesaurus's common words are taken to be in at least this many
MANY_NAMES = 8
SHORTLIST = 40  # the entries that are scored in full
LENGTH_PENALTY = 0.15  # BM25's b
REPEAT = 0.25  # what a further match of the same word adds


class Match(NamedTuple):
    name: str
    score: float  # about 1 for each rare word that is shared
    words: float  # how many of the request's words it meets, by their weights
    named: float  # how much of its name the request says, from 0 to 1
    kind_named: bool  # it is the thing that the request opens with, or the last word of its name is plainly said


class NamePart(NamedTuple):
    terms: set[str]  # any of these says it
    share: float


class Index:
    def __init__(self, entries: Mapping[str, Sequence[str]], weights: Sequence[float]) -> None:
        """The first weight is for an entry's name, and the others are for its texts."""
        texts = iter(stems_of(text for name, fields in entries.items() for text in (name, *fields)))
        rows = {name: list(islice(texts, len(weights))) for name in entries}
        usual = [sum(map(len, column)) / len(rows) or 1 for column in zip(*rows.values(), strict=True)]
        uses = Counter(stem for row in rows.values() for stem in row[0])
        self.parts = {name: parts_of(row[0], uses) for name, row in rows.items()}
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
        size = max(len(self.parts), FEWEST_ENTRIES)
        uses = sum(min(1, strength) ** 2 for strength in self.postings[text].values())  # passing mentions count less
        count = max(uses, COMMON_ENTRIES if text in thesaurus().common else 1)
        return math.log(1 + size / count, 1 + size)

    def match(self, name: str, request: Request, weights: Mapping[Term, float]) -> Match:
        met = {t: weight * strength for t, weight in weights.items() if (strength := self.postings[t.text].get(name))}
        places = {at for term in met for at in term.places}
        words = sum(request.substance[at] for at in places)
        share = words / (sum(request.substance) or 1)
        parts = self.parts[name]
        sayings = [[term for term in met if term.text in part.terms] for part in parts]
        named = sum(
            part.share * max((request.terms[term] for term in terms), default=0)
            for part, terms in zip(parts, sayings, strict=True)
        )
        kind_named = any(request.is_plainly_said(term, places) for terms in sayings[-1:] for term in terms)
        kind_named = kind_named or request.opens_with(met)
        return Match(name, evidence(met) * (1 + share) + named**2, words, named, kind_named)


def parts_of(name: list[str], uses: Counter[str]) -> list[NamePart]:
    """A word that many names have, such as "add" or "layer", is a small part of each."""
    terms = list(terms_in(name))
    sizes = {
        at: 1 if uses[stem] < MANY_NAMES else 0.25 for at, stem in enumerate(name) if not thesaurus().is_filler(stem)
    }
    return [
        NamePart({term.text for term in terms if at in term.places}, size / sum(sizes.values()))
        for at, size in sizes.items()
    ]


def evidence(met: Mapping[Term, float]) -> float:
    """A word that matches in several ways, as itself and by its ideas, counts little more than its best way."""
    ways: dict[range, list[float]] = defaultdict(list)
    for term, score in met.items():
        ways[term.places].append(score)
    return sum(max(scores) + REPEAT * (sum(scores) - max(scores)) for scores in ways.values())
