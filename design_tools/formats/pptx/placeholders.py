"""Which texts are a slide's title, body and number, and what they inherit from its layout."""

import copy
import re
from collections.abc import Iterable

from lxml import etree
from msgspec.structs import replace
from pptx.oxml.ns import qn

from design_tools.document.document import Page
from design_tools.document.layers import Text, descendants
from design_tools.formats.pptx.drawing import Element, Holder, tag
from design_tools.formats.pptx.paragraphs import can_reflow
from design_tools.formats.pptx.runs import run_of
from design_tools.layout.pages import with_numbers
from design_tools.layout.placed import Placed, walk

TITLE, NUMBER = Holder("title"), Holder("sldNum", 1_000)
KINDS = {"subhead": "subTitle", "body": "body"}
PROMPTS = {"title": "Title", "subTitle": "Subtitle", "body": "Text"}
INHERITED = ("sz", "b", "i")


def by_role(texts: Iterable[Text]) -> dict[str, Holder]:
    """By layer id. A slide has one title and one subtitle at most."""
    holders: dict[str, Holder] = {}
    for text in texts:
        kinds = [holder.kind for holder in holders.values()]
        if text.role == "headline" and "title" not in kinds:
            holders[text.id] = TITLE
        elif (kind := KINDS.get(text.role or "")) == "body":
            holders[text.id] = Holder(kind, 2 + kinds.count(kind))
        elif kind and kind not in kinds:
            holders[text.id] = Holder(kind, 1)
    return holders


def holders_on(layers: tuple[Placed, ...], may_guess: bool) -> dict[str, Holder]:
    """Where no roles were given, the largest words are the title and the longest of the rest are the body."""
    texts = [
        here.layer
        for here in walk(layers)
        if isinstance(here.layer, Text)
        and can_reflow(here.layer)
        and not any(getattr(one.layer, "recipe", "") or one.layer.role == "logo" for one in here.ancestors)
    ]
    holders = by_role(texts)
    free = [text for text in texts if not text.role and any(map(str.isalpha, text.text))]
    if TITLE in holders.values() or not may_guess:
        return holders
    plain = [text for text in free if not (text.paragraph.marker or text.text.count("\n") > 2)]
    if title := max(plain, key=lambda text: text.style.size, default=None):
        holders[title.id] = TITLE
    rest = (text for text in free if text is not title)
    if len(holders) <= bool(title) and (body := max(rest, key=lambda text: len(text.text), default=None)):
        holders[body.id] = Holder("body", 2)
    return holders


def number_ranges(master: Page, number: int, last: int) -> dict[str, list[tuple[int, int]]]:
    """By layer id, where the page's number stands in each of a master's texts."""
    ranges: dict[str, list[tuple[int, int]]] = {}
    for layer in descendants(master.children):
        for found in re.finditer(r"\{page(:0\d)?\}", layer.text) if isinstance(layer, Text) and layer.folio else ():
            so_far = replace(layer, text=found.string[: found.end()], spans=())
            assert isinstance(so_far, Text)
            end = len(with_numbers(so_far, number, last).text)
            ranges.setdefault(layer.id, []).append((end - len(str(number)), end))
    return ranges


def holder_shapes(tree: Element) -> dict[Holder, Element]:
    marks = ((shape.find(f".//{qn('p:ph')}"), shape) for shape in tree.iterchildren(qn("p:sp")))
    return {Holder(mark.get("type"), int(mark.get("idx", 0))): shape for mark, shape in marks if mark is not None}


def pattern_from(shape: Element, holder: Holder) -> Element:
    """A layout's placeholder, in which new words look as this shape's do."""
    pattern = copy.deepcopy(shape)
    etree.strip_elements(pattern, qn("a:hlinkClick"))  # its address is the slide's
    body, levels = pattern.find(qn("p:txBody")), dict[int, Element]()
    for paragraph in body.findall(qn("a:p")):
        settings, ending = copy.deepcopy(paragraph[0]), paragraph[-1]
        level = int(settings.attrib.pop("lvl", 0))
        settings.tag = qn(f"a:lvl{level + 1}pPr")
        settings.append(tag("a:defRPr", *copy.deepcopy(ending), **{name: ending.get(name) for name in INHERITED}))
        levels.setdefault(level, settings)
    body.find(qn("a:lstStyle"))[:] = [levels[level] for level in sorted(levels)]
    if holder != NUMBER:
        body[2:] = [tag("a:p", tag("a:pPr", lvl=at), run_of(PROMPTS[holder.kind], None)) for at in sorted(levels)]
    return pattern


def is_same(one: Element | None, other: Element | None) -> bool:
    if one is None or other is None:
        return False
    return bool(
        etree.tostring(one, method="c14n", exclusive=True) == etree.tostring(other, method="c14n", exclusive=True)
    )


def inherit(shape: Element, pattern: Element) -> None:
    """Drops the type that the layout already gives, so that a change to the layout reaches the slide."""
    for paragraph in shape.iter(qn("a:p")):
        level = int(paragraph[0].get("lvl", 0)) + 1
        if (given := pattern.find(f".//{qn(f'a:lvl{level}pPr')}/{qn('a:defRPr')}")) is None:
            continue
        for look in list(paragraph.iter(qn("a:rPr"), qn("a:endParaRPr"))):
            look[:] = [part for part in look if not is_same(part, given.find(part.tag))]
            for name in INHERITED:
                if look.get(name) == given.get(name):
                    del look.attrib[name]
