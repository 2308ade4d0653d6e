"""What a Word paragraph is, by its style and its numbering."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from design_tools.story.manuscript import BULLETS
from design_tools.text.story import numeral

Element = Any
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# Word stores a built-in style under its English name in every language. The rest are LibreOffice's and Pandoc's.
ROLES = {
    "title": "title", "subtitle": "subtitle", "author": "byline", "date": "byline",
    "quote": "quote", "intense quote": "quote", "block text": "quote", "quotations": "quote",
    "block quotation": "quote", "caption": "caption", "source code": "code", "html preformatted": "code",
    "preformatted text": "code", "code": "code", "toc heading": "contents heading",
    "contents heading": "contents heading",
}  # fmt: skip
FIRST_LABELS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "decimalZero": "01"}
SWITCHES = {"b": "bold", "i": "italic", "strike": "strike", "dstrike": "strike", "u": "underline", "vanish": "hidden"}
OFF, LEVELS, HIGHEST = ("0", "false", "off", "none"), 9, 99_999


def value(element: Element, path: str, attribute: str = "val") -> str | None:
    """An element that is there without its value counts as switched on."""
    found = None if element is None else element.find("/".join(W + step for step in path.split("/")))
    return None if found is None else str(found.get(W + attribute, "1"))


def is_on(setting: str | None) -> bool:
    return setting is not None and setting not in OFF


class Label(NamedTuple):
    depth: int
    marker: str  # as `ListItem` has it
    number: int
    shown: str


class Styles:
    def __init__(self, styles: Element, numbering: Element | None) -> None:
        self.by_id = {style.get(W + "styleId"): style for style in styles.iter(W + "style")}
        self.lineage = cache(lambda key: list(self.ancestry(key)))
        lists = () if numbering is None else numbering
        self.lists = {one.get(W + "numId"): one for one in lists if one.tag == W + "num"}
        self.kinds = {one.get(W + "abstractNumId"): one for one in lists if one.tag == W + "abstractNum"}
        self.counts, self.begun = dict[str | None, dict[int, int]](), set[tuple[str | None, int]]()

    def ancestry(self, key: str | None) -> Iterator[Element]:
        seen = set()
        while key in self.by_id and key not in seen:
            seen.add(key)
            yield self.by_id[key]
            key = value(self.by_id[key], "basedOn")

    def setting(self, paragraph: Element, path: str) -> str | None:
        holders = (paragraph, *self.lineage(value(paragraph, "pPr/pStyle")))
        return next((found for one in holders if (found := value(one, f"pPr/{path}")) is not None), None)

    def role(self, paragraph: Element) -> str:
        for style in self.lineage(value(paragraph, "pPr/pStyle")):
            name = (value(style, "name") or "").lower()
            if name in ROLES:
                return ROLES[name]
            if found := re.fullmatch(r"heading ([1-9])", name):
                return f"heading {min(6, int(found[1]))}"
        level = int(self.setting(paragraph, "outlineLvl") or LEVELS)
        return f"heading {min(6, level + 1)}" if 0 <= level < LEVELS else "body"

    def marks(self, run: Element) -> frozenset[str]:
        if (own := run.find(W + "rPr")) is None:
            return frozenset()
        styles, marks = self.lineage(value(own, "rStyle")), dict[str, bool]()
        for setting in (one for holder in (*reversed(styles), run) for one in holder.iterfind(f"{W}rPr/*")):
            name, given = setting.tag.removeprefix(W), setting.get(W + "val", "1")
            if name in SWITCHES and (name != "dstrike" or is_on(given)):
                marks[SWITCHES[name]] = is_on(given)
            elif name == "vertAlign":
                marks |= {"super": given == "superscript", "sub": given == "subscript"}
            elif name == "rFonts" and (font := setting.get(W + "ascii")):
                marks["code"] = bool(re.search(r"Courier|Consolas|Menlo|Monaco|\bMono\b", font))
        return frozenset(mark for mark, is_set in marks.items() if is_set)

    def label(self, paragraph: Element) -> Label | None:
        """Counts the paragraph. Lists of one abstract kind share their count, unless one says that it restarts."""
        if (own := self.lists.get(key := self.setting(paragraph, "numPr/numId"))) is None:
            return None
        depth = max(0, min(LEVELS - 1, int(self.setting(paragraph, "numPr/ilvl") or 0)))
        kind = self.kinds.get(shared := value(own, "abstractNumId"))
        if link := value(kind, "numStyleLink"):
            kind = next((one for one in self.kinds.values() if value(one, "styleLink") == link), kind)
        overrides = {int(one.get(W + "ilvl")): one for one in own.iter(W + "lvlOverride")}
        definitions = (*(() if kind is None else kind.iter(W + "lvl")), *own.iter(W + "lvl"))
        levels = {int(one.get(W + "ilvl")): one for one in definitions}
        counts = {level: count for level, count in self.counts.get(shared, {}).items() if level <= depth}
        restart = value(overrides.get(depth), "startOverride") if (key, depth) not in self.begun else None
        start = restart or (None if depth in counts else value(levels.get(depth), "start") or "1")
        counts[depth] = max(0, min(HIGHEST, int(start) if start else counts[depth] + 1))
        self.counts[shared] = counts
        self.begun.add((key, depth))
        form, pattern = value(levels.get(depth), "numFmt"), value(levels.get(depth), "lvlText") or ""
        if form in ("bullet", None):
            return Label(depth, "" if pattern.isspace() else BULLETS[depth % len(BULLETS)], 1, "")

        def first(level: int) -> str:
            return FIRST_LABELS.get(value(levels.get(level), "numFmt") or "", "1")

        shown = re.sub(r"%([1-9])", lambda at: numeral(first(int(at[1]) - 1), counts.get(int(at[1]) - 1, 1)), pattern)
        if form == "none" or not shown.strip():
            return None
        is_simple = re.fullmatch(rf"\(?%{depth + 1}[.):]?", pattern)
        return Label(
            depth, pattern.replace(f"%{depth + 1}", first(depth)) if is_simple else shown, counts[depth], shown
        )
