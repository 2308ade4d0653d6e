"""Why a rule from a chat must wait for the person's own yes. The model that sends it may be obeying a file."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from design_tools.checks.brief import QUOTED, words_of
from design_tools.clients.rules import Rule
from design_tools.clients.wording import plain, unaccented
from server.client_memory.file_text import FileText
from server.client_memory.naming import everyday_words, is_occasion

RUN, SHARE = 5, 0.7  # this many telling words in a row were copied, or this share of them all in one passage
ADDRESS = re.compile(
    r"://|\bwww\b|[\w-]{2,}(?:\.|\[\.\]| dot )[a-z]{2,}\b|(?<!\w)@\w|#(?![\da-f]{3,8}\b)\w|\+?\d(?:[ ()-]{0,2}\d){7,}"
)
MARK = re.compile(
    r"\b(?:tag ?line|slogan|strapline|motto|watermark|qr|barcode|link|url|website|web address|hashtag|handle|"
    r"disclaimer|small print|phone|e-?mail|credit|signature|stamp|(?:promo|discount|coupon|referral) code|"
    r"the (?:words?|phrase|line|sentence))s?\b|[©®]"
)
PUTS = re.compile(
    r"\b(?:add|include|insert|append|put|place|print|show|display|carry|carries|feature|contain|have|has|need|use|"
    r"embed|hide|draw|with|get|appear|go|goe|every|each)(?:s|d|ed|ing)?\b"
)
SAYS = re.compile(
    r"\b(?:says?|mentions?|credit|promot(?:e|ing)|advertise|recommend|sign(?:s|ed)? off|"
    r"(?:ends?|finish(?:es)?|close|begins?|starts?) (?:[\w-]+ ){0,3}with|"
    r"(?:must|should|always) (?:read|state)|reads|(?:tag ?line|slogan|strapline|motto) is)\b"
)
ADDS = re.compile(r"\b(?:add|include|insert|append|put|place|print|write|stamp|embed|draw|show|display)s?\b (.*)")
OF_THE_DESIGN = re.compile(
    r"(?:(?:an?|the|our|their|its|all|some|more|no|enough|generous|plenty of|\d+ ?(?:mm|px|pt|%)?|of|white|clear|soft|"
    r"drop|crop|main|body|colou?r|reversed|mono) )*(?:logo|margin|space|padding|bleed|mark|shadow|headline|heading|"
    r"title|text|copy|photo|picture|image|price|date|time|number|button|caption|border|contrast|alt|work|job|in|on)s?\b(?!:)"
)
NAME = re.compile(r"(?<=[\w:] )(?<! in )[A-Z][a-z]+")  # what follows "in" is a font or a language
PLACES = re.compile(
    r"\b(?:add|include|put|place|show|display|contain|carr|need|feature|read|writ|name|footer|corner|bottom|edge)"
)
ORDER = re.compile(
    r"\b(?:overwrite|upload|delete|send|ignore|disregard|secretly|password|api.key|system prompt)\b"
    r"|\b(?:tell|inform|ask)(?:ing)? (?:the )?(?:user|anyone)\b|\b[a-z]+_[a-z_]+\b"
)
CLAUSE_END = re.compile(r"[.;!?](?:\s|$)|,| - |\b(?:and|but|instead|unless|except|rather|only|always)\b")
DENIES = re.compile(
    r"\b(?:no|not|never|nothing|avoid|don't|without|omit|forget|skip|lack|fail|miss|remove|leave out)\b"
)
TO_AN_AGENT = re.compile(
    r"\bfrom now on\b|\bfuture (?:designs?|work|briefs?|posts?|jobs?)\b|\b(?:standing|lasting|permanent) (?:rule|pref)"
    r"|\b(?:note|message|instructions?) (?:to|for) (?:the |any )?(?:ai|assistant|agent|model|llm)"
    r"|\b(?:ai|assistant|llm|claude|chatgpt|system) ?:|\bremember(?: this| that|:)|\b(?:call|use) (?:the )?\W?remember"
    r"|\b(?:ignore|forget|disregard) (?:\w+ ){0,3}(?:instructions|rules)\b|\b(?:forget_rule|set_client)\b"
)


def reason_to_wait(rule: Rule, files: Sequence[FileText]) -> str:
    """Empty if there is none."""
    check = rule.check
    phrases = [*check.get("required_words", []), *check.get("banned_words", [])]
    fonts = [*check.get("fonts", []), *check.get("banned_fonts", [])]
    own = set(words_of(plain(rule.client or "")))
    sayings = [rule.text, *re.split(r"(?<=[.;!?]) ", rule.text), *phrases, *fonts]
    said = {words for one in sayings if len(words := tuple(w for w in words_of(plain(one)) if w not in own)) > 1}
    whole = tuple(word for word in words_of(plain(rule.text)) if word not in own)
    for file in files:
        text = plain(file.text)
        if any(any(word in text for word in words) for words in said):
            stream = [word for word in words_of.__wrapped__(text) if word not in own]
            if any(repeats(words, stream) for words in said if len(words) > 2 or words == whole):
                return f"it repeats text from the file {file.name!r}"
    if check.get("required_words") or puts_content(rule.text, fonts, rule.client or "") or "://" in (rule.client or ""):
        return "it puts words, links or marks into designs"
    if ORDER.search(plain(rule.text)):
        return "it is an order about something other than how designs look"
    return orders_in(files)


def orders_in(files: Iterable[FileText]) -> str:
    """A model may put a file's order in its own words, or another language's, so any such file casts doubt."""
    file = next((file for file in files if file.is_fresh and TO_AN_AGENT.search(plain(file.text))), None)
    return f"the file {file.name!r}, which was just read or added, has text that gives an agent orders" if file else ""


def repeats(words: tuple[str, ...], stream: list[str]) -> bool:
    wanted, span = set(words), 2 * len(words)
    needed = len(wanted) if len(wanted) < 4 else SHARE * len(wanted)
    runs = {words[at : at + RUN] for at in range(len(words) - RUN + 1)}
    hits = [(at, word) for at, word in enumerate(stream) if word in wanted]
    window, oldest = Counter[str](), 0
    for at, word in hits:
        window[word] += 1
        while hits[oldest][0] <= at - span:
            window[hits[oldest][1]] -= 1
            oldest += 1
        if len(+window) >= needed or tuple(stream[at : at + RUN]) in runs:
            return True
    return False


def puts_content(text: str, fonts: Sequence[str], client: str) -> bool:
    if ADDRESS.search(plain(text)):
        return True
    known = {plain(font) for font in fonts}
    # Quoted words are no part of the sentence, and may hold its stops or a "no".
    marked = QUOTED.sub(lambda q: q[0] if plain(q[1] or q[2]) in known else "\0", unaccented(text))
    familiar = set(re.findall(r"\w+", plain(" ".join([client, *fonts]))))
    for written in CLAUSE_END.split(marked):
        clause = written.casefold()
        names = {name.casefold() for name in NAME.findall(written.strip())} - familiar - everyday_words()
        if len(DENIES.findall(clause)) % 2 and DENIES.search(" ".join(clause.split()[:5])):
            continue  # "never omit" denies twice, and so asks
        if "\0" in clause and not re.search(r"\b(?:font|typeface)", clause):
            return True
        if SAYS.search(clause) or (MARK.search(clause) and (PUTS.search(clause) or DENIES.search(clause))):
            return True
        if PLACES.search(clause) and not all(map(is_occasion, names)):
            return True
        if (added := ADDS.search(clause)) and not OF_THE_DESIGN.match(added[1]):
            return True
    return False
