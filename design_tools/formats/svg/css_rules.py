"""Style sheets and `style` attributes as lists of plain declarations."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import cssselect2
import tinycss2

from design_tools.document.gradients import split_outside_brackets
from design_tools.formats.svg.source import Element
from design_tools.limits import within

SYNONYMS = {"text-decoration-line": "text-decoration", "-webkit-backdrop-filter": "backdrop-filter"}
SIDES = ("top", "right", "bottom", "left")
FONT = re.compile(r"((?:[a-z-]+ |[1-9]00 ){0,4})([\d.]+(?:[a-z]+|%))(?: ?/ ?(\S+))? (.+)")
MEDIA = {"all": True, "screen": True, "print": False}
MEDIA |= {"(prefers-color-scheme:light)": True, "(prefers-color-scheme:dark)": False}
MAX_SHEET = 2_000_000
Declaration = tuple[bool, str, str]  # important, property, value


def style_sheets(root: Element, notes: list[str]) -> Any:
    matcher, sheets = cssselect2.Matcher(), []
    for element in list(root.iter("style")):
        if element.get("type", "text/css") in ("text/css", ""):
            sheets.append(re.sub(r"url\(\s*['\"]?data:[^)]*\)?", "url()", element.text or ""))
        element.text = None
    within(len(css := "\n".join(sheets)), MAX_SHEET, "characters of CSS")
    with suppress(RecursionError):
        for rule in rules_in(css, notes):
            with suppress(cssselect2.SelectorError, RecursionError):
                declarations = list(longhands(rule.content))
                for selector in cssselect2.compile_selector_list(rule.prelude):
                    if not selector.pseudo_element:
                        matcher.add_selector(selector, declarations)
    return matcher


def rules_in(css: str | list[Any], notes: list[str]) -> Iterator[Any]:
    """Those that hold on a screen with a light theme."""
    for rule in tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type == "at-rule":
            keyword, condition = rule.lower_at_keyword, tinycss2.serialize(rule.prelude).lower()
            holds = media_holds(condition) if keyword == "media" else True if keyword == "layer" else None
            if holds:
                yield from rules_in(rule.content or [], notes)
            elif keyword == "font-face":
                notes.append("fonts given by @font-face are not read; installed fonts of those names are used")
            elif holds is None and keyword not in ("supports", "keyframes", "charset"):
                notes.append(f"CSS @{keyword[:20]} rules were not applied")


def media_holds(condition: str) -> bool | None:
    """None if it asks about something else, such as the window's size."""
    queries = [
        [MEDIA.get(test.replace(" ", "")) for test in query.strip().removeprefix("only ").split(" and ")]
        for query in condition.split(",")
    ]
    return any(map(all, queries)) or (False if all(False in query for query in queries) else None)


@lru_cache(1024)
def inline_style(css: str) -> tuple[Declaration, ...]:
    with suppress(RecursionError):
        return tuple(longhands(tinycss2.parse_component_value_list(css, skip_comments=True)))
    return ()


def longhands(tokens: Iterable[Any]) -> Iterator[Declaration]:
    for one in tinycss2.parse_blocks_contents(tokens, skip_comments=True, skip_whitespace=True):
        if one.type != "declaration" or any(token.type == "error" for token in one.value):
            continue
        name = one.name if one.name.startswith("--") else SYNONYMS.get(one.lower_name, one.lower_name)
        value = " ".join(
            re.sub(r"/\*\*/|[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", tinycss2.serialize(one.value)).split()
        )
        yield from ((one.important, *part) for part in parts_of(name, value).items())


def parts_of(name: str, value: str) -> dict[str, str]:
    if name == "marker":
        return {f"marker-{place}": value for place in ("start", "mid", "end")}
    if name == "font" and (font := FONT.fullmatch(value[:500])):
        return font_parts(font[1].split(), font[2], font[4]) | {"line-height": font[3] or "normal"}
    if name == "background":
        is_picture = "gradient(" in value or "url(" in value
        return {"background-image": value} if is_picture else {"background-color": value, "background-image": "none"}
    if name in ("margin", "padding") and 0 < len(words := split_outside_brackets(value[:500], " ")) <= 4:
        sides = [*words, words[1]] if len(words) == 3 else words * 4
        return {f"{name}-{side}": word for side, word in zip(SIDES, sides, strict=False)}
    return {name: value}


def font_parts(words: list[str], size: str, family: str) -> dict[str, str]:
    parts = dict.fromkeys(("font-style", "font-variant", "font-weight", "font-stretch"), "normal")
    for word in words:
        if word in ("italic", "oblique"):
            parts["font-style"] = word
        elif word == "small-caps":
            parts["font-variant"] = word
        elif word != "normal":
            parts["font-stretch" if word.endswith(("condensed", "expanded")) else "font-weight"] = word
    return parts | {"font-size": size, "font-family": family}
