"""The characters of a <text>, each with its style and any position of its own."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from design_tools.formats.svg import values
from design_tools.formats.svg.scope import Scope
from design_tools.formats.svg.source import Element
from design_tools.limits import MAX_TEXT, within

SPANS = ("tspan", "a", "tref", "textPath")
Chain = tuple[tuple[Element, Scope], ...]  # the <text>, and each span down to the character's own


@dataclass
class Character:
    text: str
    chain: Chain
    position: dict[str, float] = field(default_factory=dict)  # any of x, y, dx, dy and rotate


def pieces(chain: Chain) -> Iterator[tuple[str, Chain]]:
    element, scope = chain[-1]
    if element.tag == "tref":
        yield "" if (source := scope.linked(element)) is None else "".join(source.itertext()), chain
        return
    yield element.text or "", chain
    for child in element:
        is_misplaced = child.tag == "textPath" and element.tag not in ("text", "a")
        if child.tag in SPANS and not is_misplaced and child.get("display") != "none":
            yield from pieces((*chain, (child, scope.styled(child))))
        yield child.tail or "", chain


def keeps_spaces(scope: Scope) -> bool:
    return scope.style.get("space") == "preserve" or scope.style.get("white-space") in (
        "pre",
        "pre-wrap",
        "break-spaces",
    )


def characters_of(text: Element, scope: Scope) -> list[Character]:
    found: list[Character] = []
    for words, chain in pieces(((text, scope),)):
        within(len(found) + len(words), MAX_TEXT, "characters")
        keeps = keeps_spaces(chain[-1][1])
        for letter in words.translate({9: " ", 10: " ", 13: " ", 0x85: " ", 0x2028: " ", 0x2029: " "}):
            if keeps or letter != " " or (found and found[-1].text != " "):
                found.append(Character(letter, chain))
    if found and found[-1].text == " " and not keeps_spaces(found[-1].chain[-1][1]):
        found.pop()
    members: dict[tuple[Element, int], list[Character]] = {}
    for character in found:
        for depth, (element, _) in enumerate(character.chain):
            members.setdefault((element, depth), []).append(character)
    for (_, depth), own in members.items():  # outer elements come first, so inner ones overrule them
        if own[0].chain[depth][0].tag != "textPath":
            give_positions(*own[0].chain[depth], own)
    for character in found:
        if any(element.tag == "textPath" for element, _ in character.chain):
            character.position.pop("y", None)  # the path gives it
    return found


def give_positions(element: Element, scope: Scope, characters: list[Character]) -> None:
    for name, read in (("x", scope.x), ("dx", scope.x), ("y", scope.y), ("dy", scope.y), ("rotate", scope.length)):
        for character, word in zip(characters, values.words(element.get(name)), strict=False):
            character.position[name] = read(word)
