"""A skill's Markdown as a tree of plain values, from which the page makes elements. Links and markup stay text."""

from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from designer_rsi.studio.endpoints import Json

MARKDOWN = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference"])
DEEPEST = 50  # emphasis can nest without limit, and what draws the tree cannot


def tokens_in(markdown: str) -> Iterator[Token]:
    """Without the paragraphs of a tight list's items, which are not drawn as such."""
    for block in MARKDOWN.parse(markdown):
        yield from (token for token in block.children or [block] if not token.hidden)


def prose(markdown: str) -> list[Json | str]:
    """Each part is text, or has a `tag` and `children`. A numbered list may have a `start`."""
    whole: list[Json | str] = []
    open_parts = [whole]
    for token in tokens_in(markdown):
        here = open_parts[-1]
        if token.nesting < 0:
            open_parts.pop()
        elif token.nesting > 0 and len(open_parts) > DEEPEST:
            open_parts.append(here)
        elif token.nesting > 0:
            open_parts.append([])
            here.append({"tag": token.tag, "children": open_parts[-1], "start": token.attrs.get("start")})
        elif token.type in ("fence", "code_block"):
            here.append({"tag": "pre", "children": [token.content.rstrip()]})
        elif token.type == "softbreak":
            here.append(" ")
        else:
            here.append({"tag": token.tag, "children": [token.content]} if token.tag else token.content)
    return whole
