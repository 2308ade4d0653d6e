"""CSS: style sheets and `style` attributes become plain attributes, so that any branch can be read alone."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import cssselect2
import tinycss2

from design_tools.formats.svg.source import Element
from design_tools.limits import within

INHERITED = frozenset({
    "clip-rule", "color", "color-interpolation", "color-interpolation-filters", "direction", "dominant-baseline",
    "fill", "fill-opacity", "fill-rule", "font-family", "font-feature-settings", "font-kerning", "font-optical-sizing",
    "font-size", "font-stretch", "font-style", "font-variant", "font-variation-settings", "font-weight",
    "image-rendering", "kerning", "letter-spacing", "marker-end", "marker-mid", "marker-start", "paint-order",
    "shape-rendering", "space", "stroke", "stroke-dasharray", "stroke-dashoffset", "stroke-linecap", "stroke-linejoin",
    "stroke-miterlimit", "stroke-opacity", "stroke-width", "text-anchor", "text-rendering", "text-transform",
    "visibility", "white-space", "word-spacing", "writing-mode",
})  # fmt: skip
OWN = frozenset({
    "alignment-baseline", "background-color", "baseline-shift", "clip-path", "display", "filter", "flood-color",
    "flood-opacity", "isolation", "lighting-color", "mask", "mask-type", "mix-blend-mode", "opacity", "overflow",
    "stop-color", "stop-opacity", "text-decoration", "transform", "transform-box", "transform-origin", "unicode-bidi",
    "vector-effect",
})  # fmt: skip
CSS_ONLY = ("mix-blend-mode", "isolation", "font-kerning")  # these mean nothing as attributes
SYNONYMS = {"background": "background-color", "text-decoration-line": "text-decoration"}
FONT = re.compile(r"((?:[a-z-]+ |[1-9]00 ){0,4})([\d.]+(?:[a-z]+|%))(?: ?/ ?\S+)? (.+)")
MAX_SHEET = 2_000_000
Declaration = tuple[bool, str, str]  # important, property, value


def apply_styles(root: Element, notes: list[str]) -> None:
    matcher = style_sheets(root, notes)
    declared = [
        (wrapper.etree_element, [one for match in matcher.match(wrapper) for one in match[3]])
        for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree()
    ]
    variables: dict[Element, dict[str, str]] = {None: {}}
    for element, declarations in declared:
        declarations += inline_style(element.attrib.pop("style", "")[:20_000])
        style = {name: value for _, name, value in sorted(declarations, key=lambda one: one[0])}
        own = {name: style.pop(name) for name in list(style) if name.startswith("--")}
        parent = element.getparent()
        variables[element] = variables[parent] | own if own else variables[parent]
        for name in CSS_ONLY:
            element.attrib.pop(name, None)
        declare(element, style)
        for name, value in element.items():
            if name in INHERITED or name in OWN:
                if "var(" in value:
                    element.set(name, value := substituted(value, variables[element]))
                if value.strip() in ("inherit", ""):
                    del element.attrib[name]
                    if name in OWN and parent is not None and name in parent.attrib:
                        element.set(name, parent.get(name))


def substituted(value: str, variables: dict[str, str]) -> str:
    use = r"var\(\s*(--[\w-]+)\s*(?:,\s*((?:[^()]|\([^()]*\))*))?\)"
    return re.sub(use, lambda found: variables.get(found[1], found[2] or "")[:200], value[:500])


def declare(element: Element, style: dict[str, str]) -> None:
    element.attrib.update(style)
    if css := ";".join(f"{name}:{style[name]}" for name in CSS_ONLY if style.get(name, "").isalpha()):
        element.set("style", css)


def style_sheets(root: Element, notes: list[str]) -> Any:
    matcher, sheets = cssselect2.Matcher(), []
    for element in list(root.iter("style")):
        if element.get("type", "text/css") in ("text/css", ""):
            sheets.append(re.sub(r"url\(\s*['\"]?data:[^)]*\)?", "url()", element.text or ""))
        element.text = None
    within(len(css := "\n".join(sheets)), MAX_SHEET, "characters of CSS")
    for rule in tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            with suppress(cssselect2.SelectorError, RecursionError):
                declarations = list(longhands(rule.content))
                for selector in cssselect2.compile_selector_list(rule.prelude):
                    if not selector.pseudo_element:
                        matcher.add_selector(selector, declarations)
        elif rule.type == "at-rule" and rule.lower_at_keyword == "font-face":
            notes.append("fonts given by @font-face are not read; installed fonts of those names are used")
        elif rule.type == "at-rule" and rule.lower_at_keyword != "supports":
            notes.append(f"CSS @{rule.lower_at_keyword[:20]} rules were not applied")
    return matcher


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
        if name == "marker":
            yield from ((one.important, f"marker-{place}", value) for place in ("start", "mid", "end"))
        elif name == "font" and (font := FONT.fullmatch(value[:500])):
            yield from ((one.important, *part) for part in font_parts(font[1].split(), font[2], font[3]).items())
        elif name in INHERITED or name in OWN or name.startswith("--"):
            yield one.important, name, value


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
