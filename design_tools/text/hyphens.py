"""Where words may be divided."""

import re
from functools import lru_cache

from design_tools.text.paragraph import SOFT_HYPHEN, Paragraph

LETTERS = re.compile(r"[^\W\d_]+")
ADDRESS = re.compile(r"[@/_\\]|\w\.\w")
LONGEST_WORD = 64


@lru_cache(64)
def dictionary_for(language: str) -> str | None:
    import pyphen

    tag = language.replace("-", "_") if language not in ("", "en") else "en_US"
    name: str | None = pyphen.language_fallback(tag)
    return name


@lru_cache(32_768)
def syllable_ends(word: str, dictionary: str) -> tuple[int, ...]:
    """Divisions that would change the spelling are left out."""
    import pyphen

    patterns = pyphen.Pyphen(filename=pyphen.LANGUAGES[dictionary], left=2, right=3)
    ends = tuple(int(at) for at in patterns.positions(word) if not at.data)
    patterns.hd.cache.clear()  # it has no bound
    return ends


def hyphen_points(paragraph: Paragraph, start: int, end: int) -> list[int]:
    """Offsets inside the word that lies between two breaks. A word with soft hyphens divides only at those."""
    rule, text = paragraph.style.hyphenation, paragraph.text
    if not rule or not rule.shortest_word <= end - start <= LONGEST_WORD:
        return []
    if SOFT_HYPHEN in text[max(0, start - 1) : end] or ADDRESS.search(text, max(0, start - 1), end):
        return []
    dictionary = dictionary_for(paragraph.items_in(start, end)[0].style.language)
    return [
        word.start() + at
        for word in LETTERS.finditer(text, start, end)
        if dictionary and len(word[0]) >= rule.shortest_word and (rule.capitalized or word[0].islower())
        for at in syllable_ends(word[0], dictionary)
    ]
