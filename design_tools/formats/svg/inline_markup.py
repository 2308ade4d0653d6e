"""SVG that a caller has typed, as a tree. It is read as forgivingly as in a web page; a fault names its line."""

import copy
import html
import re
from collections.abc import Iterator
from html.entities import html5
from typing import get_args

from lxml import etree

from design_tools.document.layers import Role
from design_tools.errors import DesignError, unknown
from design_tools.formats.svg.cascade import apply_styles
from design_tools.formats.svg.elements import DRAWN, LEFT_OUT
from design_tools.formats.svg.source import Element, by_id, parse
from design_tools.vector.path_data import parse_path

OF_LAYER = "layer:"  # starts a link to one of the document's layers
FAULTS_SHOWN, EXCERPT = 8, 40
PROLOGUE = re.compile(r"([\s\ufeff]|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*>)*", re.DOTALL)
AMPERSAND = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(#\w+;|\w+;)?", re.DOTALL)
URL = re.compile(r"""url\(\s*['"]?([^'")]*?)\s*['"]?\s*\)""")
XLINK = ' xmlns:xlink="http://www.w3.org/1999/xlink"'
KNOWN = (
    *DRAWN, *LEFT_OUT, "defs", "symbol", "style", "title", "desc", "metadata", "view", "tspan", "textPath", "tref",
    "br", "linearGradient", "radialGradient", "stop", "pattern", "clipPath", "mask", "marker", "filter", "mpath",
)  # fmt: skip
WITH_OWN_ELEMENTS = ("foreignObject", "filter", "metadata", "desc", "flowRoot", *LEFT_OUT)


def at_line(element: Element, cause: object) -> str:
    named = f' id="{element.get("id")[:40]}"' if element.get("id") else ""
    return f"line {element.sourceline}, <{element.tag[:40]}{named}>: {cause}"


def typed_tree(markup: str, variables: dict[str, str], notes: list[str]) -> Element:
    """With its styles applied. `variables` are CSS custom properties that it may use without defining them."""
    root = parsed(markup)
    root.set("style", "".join(f"--{name}:{value};" for name, value in variables.items()) + root.get("style", ""))
    written = {element: {key: element.get(key) for key in ("fill", "stroke", "stop-color")} for element in root.iter()}
    apply_styles(root, notes)
    ids = by_id(root)
    if faults := list(dict.fromkeys(at_line(one, cause) for one in root.iter() for cause in faults_of(one, ids))):
        more = [f"and {len(faults) - FAULTS_SHOWN} more"] * (len(faults) > FAULTS_SHOWN)
        raise DesignError("\n".join(faults[:FAULTS_SHOWN] + more))
    notes += [at_line(element, slip) for element, paints in written.items() for slip in slips_of(element, paints)]
    return root


def parsed(markup: str) -> Element:
    """Loose elements need no <svg> round them, and no namespace needs declaring."""
    start = (PROLOGUE.match(markup) or [""])[0]
    body = AMPERSAND.sub(escaped, markup[len(start) :].rstrip())
    if not body.startswith("<"):
        raise DesignError(
            "svg: write SVG markup, such as '<svg viewBox=\"0 0 800 600\">...</svg>'; for a file, use import_file"
        )
    # What is added stays on the first line, so that the others keep their numbers.
    text = f"<svg{XLINK}>" + "\n" * start.count("\n") + body + "</svg>"
    try:
        holder = parse(text.encode(), "the drawing")
    except DesignError as error:
        if not isinstance(error.__cause__, etree.XMLSyntaxError):
            raise
        raise DesignError(malformed(text, error.__cause__)) from None
    if len(holder) != 1 or holder[0].tag != "svg":
        return holder
    return copy.copy(holder[0])  # as the root of a tree of its own


def escaped(match: re.Match[str]) -> str:
    """A bare ampersand is itself, and HTML's entities are known."""
    if match[0].startswith("<") or match[0].startswith("&#"):
        return match[0]
    return html.escape(html5.get(match[1], match[0]))


def malformed(text: str, error: etree.XMLSyntaxError) -> str:
    number, column = error.position
    line = text.split("\n")[number - 1]
    excerpt = line[: column + EXCERPT // 4].removeprefix(f"<svg{XLINK}>")[-2 * EXCERPT :]
    cause = re.sub(r", line \d+, column \d+$", "", error.msg)[:160]
    if tags := re.fullmatch(r"Opening and ending tag mismatch: (\S+) line (\d+) and (\S+)", cause):
        cause = f"<{tags[1]}> from line {tags[2]} is still open at </{tags[3]}>"
    elif cause.startswith("Premature end of data"):
        cause = "the markup ends before </svg>"
    return f"line {number}: {cause}, near {excerpt.strip()!r}"


def faults_of(element: Element, ids: dict[str, Element]) -> Iterator[object]:
    if element.tag not in KNOWN and next(element.iterancestors(*WITH_OWN_ELEMENTS), None) is None:
        yield unknown("SVG element", element.tag, KNOWN)
    links = [link for key, value in element.items() if key != "href" and "url(" in value for link in URL.findall(value)]
    if (link := element.get("href", "").strip()) and element.tag != "a":
        is_picture = element.tag in ("image", "feImage") and not link.startswith("#")
        links += [] if is_picture or (element.tag == "use" and link.startswith(OF_LAYER)) else [link]
    for link in links:
        if not link.startswith("#"):
            yield f"{link[:60]!r} is outside the drawing; only <image> links to a file, and URLs are never fetched"
        elif link[1:] not in ids:
            yield f"{unknown('id', link[1:], ids)} (each call needs its own <defs>)"
    if (role := element.get("data-role")) and role not in get_args(Role):
        yield unknown("role", role, get_args(Role))
    if {"data-max-lines", "data-min-size"} & set(element.attrib) and "inline-size" not in element.attrib:
        yield "text needs a width to fit; give it inline-size"


def slips_of(element: Element, paints: dict[str, str | None]) -> Iterator[str]:
    """What a browser passes over in silence. The rest of the drawing is still worth a look."""
    for name, value in paints.items():
        if value and value.strip() not in ("inherit", "unset") and name not in element.attrib:
            yield f"{name}={value[:40]!r} is not a colour, and was ignored"
    if element.tag == "path" and element.get("d"):
        try:
            parse_path(element.get("d"))
        except DesignError as error:
            yield f"drawn only up to a fault: {error}"
