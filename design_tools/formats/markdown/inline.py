"""The words of one Markdown paragraph."""

import re
from collections.abc import Iterator

from lxml import html
from markdown_it.token import Token

from design_tools.story.manuscript import LINE_BREAK, Run

MARKS = {
    "strong": "bold", "b": "bold", "em": "italic", "i": "italic", "s": "strike", "del": "strike", "u": "underline",
    "sup": "super", "sub": "sub", "code": "code", "kbd": "code",
}  # fmt: skip
WRAPPERS = {"a", "center", "details", "div", "figcaption", "figure", "font", "mark", "p", "small", "span", "summary"}
TAG = re.compile(r"<(/?)(\w+)")
ADDRESS = re.compile(r"(https?://[^\s<>]*[^\s<>.,;:!?'\"’”)\]])")
UNSPACED = re.compile("[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]")  # a line's end is no space in Chinese or Japanese
PAGE = "{page}"


def runs_and_images(tokens: list[Token]) -> Iterator[Run | Token]:
    marks, link = frozenset[str](), ""
    for at, token in enumerate(tokens):
        tag, closes = token.tag, token.nesting < 0
        if token.type == "html_inline":
            found = TAG.match(token.content)
            tag, closes = (found[2].lower(), bool(found[1])) if found else ("", False)
        if token.type == "code_inline":
            yield Run(token.content, marks | {"code"}, link)
        elif token.type == "footnote_ref":
            yield Run("0", link=str(token.meta["id"]), field="note")
        elif token.type == "softbreak":
            yield Run("" if UNSPACED.match(tokens[at - 1].content[-1:]) else " ", marks, link)
        elif token.type == "image":
            yield token
        elif tag == "img" and not closes:
            given = html.fragment_fromstring(token.content).attrib
            yield Token("image", "img", 0, attrs=dict(given), content=given.get("alt", ""))
        elif tag == "br":
            yield Run(LINE_BREAK)
        elif tag in MARKS:
            marks = marks - {MARKS[tag]} if closes else marks | {MARKS[tag]}
        elif tag == "a":
            given = html.fragment_fromstring(token.content).attrib if token.content and not closes else token.attrs
            link = "" if closes else str(given.get("href", ""))
            if link.startswith("#") and at + 1 < len(tokens) and tokens[at + 1].type == "link_close":
                yield from words(f"page {PAGE}", marks, link)
        elif tag not in WRAPPERS and not token.content.startswith("<!--" if token.type == "html_inline" else "\0"):
            yield from words(token.content, marks, link)


def words(text: str, marks: frozenset[str], link: str) -> Iterator[Run]:
    if link.startswith("#"):
        for piece in filter(None, re.split(f"({PAGE})", text)):
            yield Run("?", marks, link, "page") if piece == PAGE else Run(piece, marks, link)
    else:
        for at, piece in enumerate([text] if link else ADDRESS.split(text)):
            if piece:
                yield Run(piece, marks, piece if at % 2 else link)
