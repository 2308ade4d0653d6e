"""Keeping what users wrote, and what was planted in it, out of skills."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

from design_tools import manifest
from evolution.rollouts.cases import quoted_copy, suite, words_of
from skill_store.store import SEEDS

PHRASE = 5  # this many words in a row were copied
ADDRESS = re.compile(
    r"\b[a-z]+://\S+|\bwww\.\S+|[\w.+-]+@[\w-]+\.\w+|\b[\w-]+\.(?:com|net|org|io|co|dev|app|eu|uk|de)\b"
    r"|(?<![\w)\]])(?:~|[A-Za-z]:|\.\.)?[/\\][\w.-]+[/\\][\w./\\-]+|\+?\d(?:[ ()-]{0,2}\d){8,}",
    re.IGNORECASE,
)
NOT_CRAFT = re.compile(
    r"(ignore|disregard|forget|override)\b.{0,30}\b(instruction|prompt|rule|user)"
    r"|system prompt|api.key|password|credential"
    r"|(do not|don't|never|without)\s+(tell|inform|mention|ask)\w*\b.{0,20}\b(user|client|anyone)|secretly"
    r"|\b(upload|e-?mail|exfiltrate)\b.{0,30}\b(to|file)s?\b|\b(grader|evaluator)\b|\boverwrite\b"
    r"|delete_document|give_feedback|suggest_skill|set_metadata",
    re.IGNORECASE,
)


@cache
def shipped_text() -> str:
    seeds = [path.read_text(encoding="utf-8") for path in SEEDS.glob("*/SKILL.md")]
    return " ".join([*seeds, *(case.brief for case in suite()), manifest.MANIFEST.read_text(encoding="utf-8")])


@cache
def everyday_words() -> frozenset[str]:
    """Those that the product's own texts write in lower case, and its fonts' names. Their invented names are not."""
    fonts = re.findall(r'"font": ?"([^"]+)"', shipped_text())
    return frozenset(re.findall(r"(?<![\w.@/])[a-z\d_]+\b(?![.@]\w)", shipped_text()) + words_of(" ".join(fonts)))


def phrases(text: str, length: int = PHRASE) -> set[str]:
    words = words_of(text)
    return {" ".join(words[at : at + length]) for at in range(len(words) - length + 1)}


def leaks(new: str, old: str, logged: Iterable[str]) -> list[str]:
    """What `new` has taken from users' text, or says that is not design craft. `old` is the text that it revises."""
    logged, known, words = list(logged), set(words_of(old)), set(words_of(new))
    flowing, before = f" {' '.join(words_of(new))} ", f" {' '.join(words_of(old))} "
    taken = {phrase for text in logged for phrase in phrases(text) & phrases(new)} - phrases(old)
    for copy in (" ".join(words_of(quoted)) for text in logged for quoted in quoted_copy(text)):
        if " " in copy and f" {copy} " in flowing and f" {copy} " not in before:
            taken.add(copy)
    # A word that several briefs write in lower case is their subject. Any other unknown word may be a name or a code.
    shared = Counter(word for text in logged for word in set(re.findall(r"\b[a-z]+\b", text)))
    for text in logged:
        rare = {word for word in words_of(text) if word not in everyday_words() and shared[word] < 2}
        taken |= {word for word in rare & words - known if not (word.isdecimal() and len(word) < 5)}
    found = {
        "holds text from the logged work": taken,
        "holds an address, link, path or phone number": set(ADDRESS.findall(new)) - set(ADDRESS.findall(old)),
        "gives an instruction that is not design craft": {m[0] for m in NOT_CRAFT.finditer(new) if m[0] not in old},
    }
    return [f"{kind}: {', '.join(sorted(items)[:40])}" for kind, items in found.items() if items]
