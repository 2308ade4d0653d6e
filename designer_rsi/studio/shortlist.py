"""Search as one types. The product's search ranks a few entries for a whole request; a search box must also keep every
entry that fits, and take words that are half typed. So this chooses the entries, by the same terms, and that ranks."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from skill_store.search import SHORTLIST
from skill_store.terms import ARTICLES, BREAK, stemmed, terms_in, thesaurus, words_in


class Vocabulary(NamedTuple):
    """Of one text. Words and terms have a space on each side, since a string is small and quick to look through."""

    literal: str
    words: str
    terms: str


class Wanted(NamedTuple):
    """One typed word, as it would stand in a vocabulary."""

    beginning: str
    stem: str
    related: list[str]  # its pairs and ideas


class Found(NamedTuple):
    names: list[str]
    request: str  # what was typed, with its words finished


def plain_words(text: str) -> list[str]:
    return [word for word in words_in(text) if word not in ARTICLES]


def vocabularies(texts: Sequence[str]) -> list[Vocabulary]:
    words = list(map(plain_words, texts))
    return [
        Vocabulary(text.casefold(), spaced(own), spaced([term.text for term in terms_in(stems)]))
        for text, own, stems in zip(texts, words, stemmed(words), strict=True)
    ]


def spaced(words: list[str]) -> str:
    return f" {' '.join(dict.fromkeys(words))} "


def wanted_in(typed: str) -> list[Wanted]:
    """Filler is passed over, unless there is nothing else."""
    [stems] = stemmed([words := plain_words(typed)])
    terms, places = list(terms_in(stems)), [at for at, word in enumerate(words) if word != BREAK]
    telling = [at for at in places if stems[at] not in thesaurus().filler]
    return [
        Wanted(f" {words[at]}", f" {stems[at]} ", [f" {t.text} " for t in terms if at in t.places and t.kind != "word"])
        for at in telling or places
    ]


def says(entry: Vocabulary, word: Wanted) -> bool:
    return word.beginning in entry.words or word.stem in entry.terms


class Shortlist:
    """Reads each text once, so that a new entry costs only its own words."""

    def __init__(self) -> None:
        self.known: dict[str, Vocabulary] = {}
        self.entries: dict[str, tuple[Vocabulary, Vocabulary]] = {}

    def update(self, entries: Mapping[str, tuple[str, str]]) -> None:
        """Each entry's title, and the rest of its text."""
        whole = {name: (title, f"{title}\n{rest}") for name, (title, rest) in entries.items()}
        texts = {text for pair in whole.values() for text in pair}
        new = list(texts - self.known.keys())
        self.known = {text: self.known[text] for text in texts & self.known.keys()}
        self.known.update(zip(new, vocabularies(new), strict=True))
        self.entries = {name: (self.known[title], self.known[text]) for name, (title, text) in whole.items()}

    def find(self, typed: str) -> Found:
        """The entries that meet the most words. Those that have the words themselves come before those that have
        synonyms, and then a title counts. Equals keep their order."""
        wanted, fits = wanted_in(typed), dict[str, tuple[int, int, int]]()
        for name, (title, entry) in self.entries.items():
            said = [word for word in wanted if says(entry, word)]
            meant = sum(word in said or any(term in entry.terms for term in word.related) for word in wanted)
            if met := max(len(wanted), 1) if typed in entry.literal else meant:
                fits[name] = met, len(said), sum(says(title, word) for word in said)
        most = max((met for met, _, _ in fits.values()), default=0)
        names = sorted((name for name in fits if fits[name][0] == most), key=fits.__getitem__, reverse=True)
        return Found(names, self.finished(typed, names[:SHORTLIST]))

    def finished(self, typed: str, names: list[str]) -> str:
        """Each word that none of these entries has is ended as most of them end it."""
        words = "".join(self.entries[name][1].words for name in names)

        def ended(word: re.Match[str]) -> str:
            endings = Counter(re.findall(f"(?<= ){word[0]}[^ ]*", words))
            return word[0] if word[0] in endings or not endings else str(endings.most_common(1)[0][0])

        return re.sub(r"\w+", ended, typed)
