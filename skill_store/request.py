"""What a request asks for, as weighted terms."""

import re
from collections.abc import Collection
from typing import NamedTuple

from skill_store.terms import ARTICLES, BREAK, DEFINITE, Term, stemmed, terms_in, thesaurus, words_in

MAX_CHARACTERS = 2_000
HALF_STRESS_AT = 14  # words from the start
FAINT = 0.2  # the weight of copy, of what is denied, of vague words and of a long brief's end
TOPIC = 0.6  # the weight of the rest of a clause after one of TOPIC_STARTS
GIVEN = 0.75  # the weight of what is there already: "centre the icon" asks for no icon
PLAINLY = 0.6  # the least weight of a word that is plainly said
STRENGTHS = {"word": 1.0, "pair": 0.6, "idea": 0.8, "hint": 0.6}
TOPIC_STARTS = frozenset(
    words_in("for about that with called promote promoting advertising offering featuring showcasing")
)
ASKING = re.compile(r"\b(?:need|want|create|design|make|(?:i|we|would) like|looking for)(?: me| us)? an?$")
OPENING_ENDS = TOPIC_STARTS | {BREAK, "of", "on", "in", "saying"}
DENIALS = frozenset({"no", "not", "without", "never", "nothing"})
QUOTED = re.compile(r"""("[^"]*"|“[^”]*”|«[^»]*»|「[^」]*」|(?<!\w)['‘]\S[^\n]{0,200}?['’](?!\w))""")
PICTURE_FILE = re.compile(r"(?<![\w-])[\w-]+\.(?:jpe?g|png|webp|heic|tiff?)\b", re.IGNORECASE)
ADDRESS = re.compile(r"(?<!\S)(?:\S*(?:@|://)|www\.)\S+|#[0-9a-f]{6}\b", re.IGNORECASE)
AMOUNTS = "[2-9]|two|three|four|five|six|few|some|several|couple|multiple|different|distinct|unlike|alternative|rival"
SEVERAL = rf"{AMOUNTS}|design|creative|logo|(?:give|show|send|offer) (?:me|us)|explore|pitch|want|need|like"


class Request(NamedTuple):
    terms: dict[Term, float]
    substance: list[float]  # how much each word says; filler says nothing
    opening: range  # the words for the thing wanted, if it comes first: "I need a [wine label] for..."

    def opens_with(self, met: Collection[Term]) -> bool:
        places = {at for term in met if term.kind != "hint" for at in term.places}
        is_telling = any(term.places[0] in self.opening and tells_kind(term) for term in met)
        return is_telling and places.issuperset(self.opening)

    def is_plainly_said(self, term: Term, met: set[int]) -> bool:
        """Early, and with no word before it that goes unmet, as "beer" would in "a beer label"."""
        before = term.places[0] - 1
        is_qualified = before >= 0 and before not in met and self.substance[before] > FAINT
        return tells_kind(term) and self.terms[term] >= PLAINLY and not is_qualified


def tells_kind(term: Term) -> bool:
    return term.kind != "hint" and term.text not in thesaurus().common


def asks_for_several(text: str, things: Collection[str]) -> bool:
    """As "three logo concepts" and "options to choose from" do, and "vegan options" and quoted copy do not."""
    noun = "|".join(map(re.escape, things))
    asking = rf"\b(?:{SEVERAL}) (?:[\w-]+ ){{0,2}}(?:{noun})\b|^(?:{noun})\b|\b(?:{noun}) to (?:choose|pick|compare)"
    return bool(things and re.search(asking, " ".join(QUOTED.sub(".", text[:MAX_CHARACTERS]).split()), re.IGNORECASE))


def for_one(text: str, things: Collection[str]) -> str:
    """The request without its asking for several, so that "three logo concepts for us" reads as "logo for us"."""
    noun = rf"(?:{'|'.join(map(re.escape, things))})(?: to (?:choose|pick|compare)(?: from| between)?)?"
    amount = rf"(?:(?:a |{AMOUNTS})\b\s*)*"
    return re.sub(
        rf"\b{amount}(?:{noun} (?:for|of|on)(?: one)?\b|((?:[\w-]+ ){{0,2}}){noun}\b)",
        r"\1",
        text[:MAX_CHARACTERS],
        flags=re.IGNORECASE,
    )


def understand(text: str) -> Request:
    words, stress = stressed(PICTURE_FILE.sub("photo", ADDRESS.sub(" ", text[:MAX_CHARACTERS])))
    [stems], known = stemmed([words]), thesaurus()
    worth = [0 if known.is_filler(stem) else FAINT if stem in known.vague else 1 for stem in stems]

    def weight_of(term: Term) -> float:
        worths = [worth[at] for at in term.places]
        if term.kind in ("idea", "hint"):  # the thesaurus's phrases may be made of filler
            worths = [1 if len(worths) > 1 else max(*worths, FAINT)]
        return STRENGTHS[term.kind] * sum(worths) / len(worths) * max(stress[at] for at in term.places)

    # A term that is said twice counts once, where it weighs most.
    heaviest = {term.text: term for term in sorted(terms_in(stems, is_request=True), key=weight_of)}
    substance = [worth[at] * stress[at] * (0.5 if stem in known.common else 1) for at, stem in enumerate(stems)]
    return Request({term: weight_of(term) for term in heaviest.values()}, substance, opening_of(words, worth))


def opening_of(words: list[str], worth: list[float]) -> range:
    start = next((at for at, value in enumerate(worth) if value == 1), 0)
    end = next((at for at in range(start, len(words)) if not worth[at]), len(words))
    return range(start, end) if OPENING_ENDS.issuperset(words[end : end + 1]) else range(0)


def stressed(text: str) -> tuple[list[str], list[float]]:
    """The words, each with its weight. A brief names its deliverable early, or after its first "we need a", and goes
    on to its topic and its copy, which may be about anything."""
    words: list[str] = []
    stress: list[float] = []
    said, clause, before, has_asked = 0, 1.0, BREAK, False
    for number, part in enumerate(QUOTED.split(text)):
        is_copy = number % 2 == 1
        for word in words_in(part):
            role = FAINT if is_copy or before in DENIALS else GIVEN if before in DEFINITE else 1
            before = word
            if word in ARTICLES:
                if not (has_asked or is_copy) and ASKING.search(" ".join([*words[-2:], word])):
                    said, clause, has_asked = 0, 1.0, True
                continue
            words.append(word)
            stress.append(max(FAINT, 1 / (1 + (said / HALF_STRESS_AT) ** 2)) * clause * role)
            if not is_copy:
                said += word != BREAK
                clause = 1.0 if word == BREAK else TOPIC if word in TOPIC_STARTS else clause
    top = max(stress, default=1)  # a request that is all in quotes is no copy
    return words, [weight / top for weight in stress]
