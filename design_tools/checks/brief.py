"""Which words a brief wants on the design. Briefs often give them without quotes, so all of its words may be."""

import itertools
import re
import unicodedata
from functools import lru_cache

Words = tuple[str, ...]
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"  # scripts, read in pairs of characters
WORD = re.compile(rf"([{UNSPACED}]+)|\d+|[%$€£¥₹]|[^\W\d_{UNSPACED}]+")
FILLER = re.compile(
    "an?|the|and|or|but|of|for|to|in|on|at|by|with|from|as|is|are|be|it|its|this|that|we|us|our|you|your|my|s|st|nd|rd|th"
)
QUOTED = re.compile(r"""["“„«「『]([^"“”„«»「」『』\n]{1,300})["”“»」』]|(?<!\w)['‘](\S.{0,300}?)['’](?!\w)""")
SENTENCE_START = re.compile(r"(?:^|[.!?\n]) *[A-Z](?=[a-z ])")
NAME = re.compile(r"(?<!\w)[A-ZÀ-ÞА-Я\d][\w'’%]*(?: [A-ZÀ-ÞА-Я\d][\w'’%]*)*")
CLAUSE_END = re.compile(r"[.;,!?](?:\s|$)|\n|\b(?:and|plus|but)\b", re.IGNORECASE)
TYPE = r"(?:text|word(?:s|ing|mark)?|type|typography|letter(?:s|ing)?|numerals?|numbers?|initials?|monogram|name)"
FAINT = r"(?:ghost(?:ed)?|faint(?:ly)?|faded|translucent|(?:semi-?)?transparent|tone.on.tone|low.contrast|barely \w+)"
LINK = r"(?:is|are|be|should|set|placed|shown|appears?|repeated|very|large|huge|(?-i:[A-Z\d]\w*))"
UNREAD = re.compile(
    r"water ?mark|filigrane|wasserzeichen|marca de agua|水印|透かし"
    rf"|\b(?:{FAINT}(?: {LINK})*|background|repeating) {TYPE}\b|\b{FAINT} (?:['\"“‘]|(?-i:[A-Z\d]{{2}}))"
    rf"|(?:\b{TYPE}|['\"”’])(?: {LINK})* (?:{FAINT}|in the background|as an? (?:background|texture|pattern))\b",
    re.IGNORECASE,
)
REFUSED = re.compile(r"\b(?:no|not|never|without|remove|avoid|delete|don['’]t)\b", re.IGNORECASE)


@lru_cache(4096)
def words_of(text: str) -> Words:
    """Without case, accents, plurals and filler, which a design changes freely."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if unicodedata.category(c)[0] != "M")
    words: list[str] = []
    for found in WORD.finditer(plain):
        words += map("".join, itertools.pairwise(found[0])) if found[1] and len(found[0]) > 1 else [found[0]]
    if len(words) > 2 and all(len(word) == 1 and word.isalpha() for word in words):  # S P A C E D out
        words = ["".join(words)]
    telling = [word for word in words if not FILLER.fullmatch(word)] or words
    return tuple(word.removesuffix("s") if len(word) > 3 else word for word in telling)


def phrases_in(text: str) -> set[Words]:
    """What is marked out as wording: quotations, names and figures."""
    quoted = [found[1] or found[2] for found in QUOTED.finditer(text)]
    named = NAME.findall(SENTENCE_START.sub(lambda start: start[0].lower(), text))
    return {words for words in map(words_of, quoted + named) if words}


def triples(words: Words) -> set[Words]:
    return set(zip(words, words[1:], words[2:], strict=False))


class Brief:
    def __init__(self, text: str) -> None:
        words = words_of(text)
        self.words, self.triples = frozenset(words), triples(words)
        self.phrases = phrases_in(text)
        self.marked = frozenset(word for phrase in self.phrases for word in phrase)
        asked = [
            clause[max(0, clause.rfind(" with ", 0, found.start())) :]
            for clause in CLAUSE_END.split(text)
            if (found := UNREAD.search(clause)) and not REFUSED.search(clause[: found.start()])
        ]
        self.watermark = frozenset(word for clause in asked for word in words_of(clause))
        self.leaves_watermark_open = any(not phrases_in(clause) for clause in asked)  # as in "watermark it"

    def copy_in(self, text: str) -> frozenset[str]:
        """The brief's words that a text carries. A stray word or two in a longer text are chance."""
        words = words_of(text)
        shared = self.words.intersection(words)
        carries = 2 * len(shared) >= len(set(words)) or len(shared & self.marked) > 1 or triples(words) & self.triples
        return shared if carries else frozenset()


@lru_cache(16)
def read_brief(text: str) -> Brief:
    return Brief(text)
