"""Turning a manuscript's parts into layers with named styles."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any
from urllib.parse import unquote

from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.layers import Layer, Shape, Text, new_id
from design_tools.document.type_styles import FontFile, ParagraphStyle, TextStyle
from design_tools.story.blocks import heading_level
from design_tools.story.figures import figure_layer, is_crowded, table_layer
from design_tools.story.frames import frames_on
from design_tools.story.manuscript import Figure, ListItem, Manuscript, Part, Passage, Run, Table, slug
from design_tools.story.references import title_of
from design_tools.story.theme import Theme
from design_tools.text.languages import least_line_height
from design_tools.text.spans import Piece, from_pieces
from design_tools.text.story import NUMBERED, numeral

NAMES = {"body": "paragraph", "contents heading": "contents"}
LIST_STEP, ITEM_GAP, SMALL = 1.3, 0.3, 0.68  # in ems
LONGEST_WORD = 40  # past this, an address or a key may break rather than run off the page
UNBROKEN = re.compile(rf"[!-,.0-~]{{{LONGEST_WORD}}}(?=[!-~]{{8}})")


def grouped(parts: list[Part]) -> list[list[Part]]:
    """The items of a list go together, until its numbers start again."""
    groups, last = list[list[Part]](), None
    for part in parts:
        if isinstance(part, ListItem) and groups and isinstance(groups[-1][0], ListItem) and not part.starts_page:
            is_sibling = last and (part.depth, part.marker) == (last.depth, last.marker)
            if not (last and is_sibling and NUMBERED.fullmatch(part.marker) and part.number != last.number + 1):
                groups[-1].append(part)
                last = part if part.marker and not (last and part.depth > last.depth) else last
                continue
        groups.append([part])
        last = part if isinstance(part, ListItem) else None
    return groups


class Setter:
    def __init__(self, manuscript: Manuscript, doc: Document, theme: Theme, width: float) -> None:
        self.manuscript, self.theme, self.width = manuscript, theme, width
        self.blank, self.marked = cache(theme.text), cache(self.style_of)
        self.names = {key for page in doc.pages for key in page.keys}
        self.counts = dict[str, int]()
        self.ids = {id(part): new_id() for part in manuscript.parts}
        self.note_ids = {key: new_id() for key in manuscript.footnotes}
        self.targets = dict[str, str]()
        drawings = (part.content for part in manuscript.parts if isinstance(part, Figure))
        own = (
            font for one in drawings if isinstance(one, Document) for font in one.fonts if isinstance(font, FontFile)
        )
        self.fonts = tuple(dict.fromkeys((*doc.fonts, *own)))
        self.groups = grouped(manuscript.parts)
        for group in self.groups:
            self.targets |= {anchor: self.ids[id(group[0])] for part in group for anchor in part.anchors}
        for block in (block for page in doc.pages for frame in frames_on(page) for block in frame.children):
            if isinstance(block, Text) and heading_level(block):
                self.targets.setdefault(slug(title_of(block)), block.id)

    def name(self, kind: str) -> str:
        kind = NAMES.get(kind, "section" if kind.startswith("heading") else kind)
        if kind in ("title", "subtitle", "byline", "contents"):
            return tree.unique_name(kind, self.names)
        while True:
            self.counts[kind] = self.counts.get(kind, 0) + 1
            if (name := f"{kind} {self.counts[kind]}") not in self.names:
                return name

    def style_of(self, base: TextStyle, marks: frozenset[str]) -> TextStyle:
        own: dict[str, Any] = {"strikethrough": "strike" in marks, "underline": "underline" in marks}
        own |= {"italic": base.italic != ("italic" in marks), "weight": 700 if "bold" in marks else base.weight}
        if "code" in marks:
            own |= {"font": self.blank("code").style.font, "size": base.size * 0.88, "features": (("calt", 0),)}
        if marks & {"super", "sub"}:
            own |= {"size": base.size * SMALL, "baseline_shift": 0.52 if "super" in marks else -0.2}
        if "link" in marks:
            own["fill"] = self.theme.styles["link"].fill or base.fill
        if "label" in marks:
            own |= {"weight": 600, "fill": self.theme.look.accent}
        return replace(base, **own)

    def pieces(self, runs: list[Run], base: TextStyle) -> Iterator[Piece]:
        after_mark = False
        for text, marks, link, field in runs:
            text = UNBROKEN.sub("\\g<0>\u200b", text) if len(text) > LONGEST_WORD else text
            if field == "note":
                style = self.marked(base, frozenset({"super", "link"}))
                if link in self.note_ids:
                    yield from [(",", style)] * after_mark
                    yield "0", replace(style, field=field, link=f"#{self.note_ids[link]}")
            elif link.startswith("#"):
                if not (target := self.targets.get(unquote(link[1:])) or self.targets.get(slug(unquote(link[1:])))):
                    self.manuscript.lose(f"the link to {link[:60]}: nothing has that name")
                style = self.marked(base, marks)
                yield text, replace(style, link=f"#{target}", field=field) if target else style
            elif link:
                yield text, replace(self.marked(base, marks | {"link", "underline"}), link=link)
            else:
                style = self.marked(base, marks)
                yield text, replace(style, field=field) if field else style
            after_mark = field == "note"

    def written(self, text: Text, runs: list[Run]) -> Text:
        text = from_pieces(text, self.pieces(runs, text.style))
        if not text.text.isascii() and (least := least_line_height(text.text)) > max(1.2, text.paragraph.line_height):
            return replace(text, paragraph=replace(text.paragraph, line_height=least))
        return text

    def blocks(self) -> list[Layer]:
        """The story, and then its footnotes."""
        blocks = list[Layer]()
        for group, following in zip(self.groups, [*self.groups[1:], []], strict=False):
            items = [part for part in group if isinstance(part, ListItem)]
            blocks.append(self.listed(items) if items else self.block(group[0], following))
        for key, runs in self.manuscript.footnotes.items():
            blocks.append(self.written(replace(self.blank("footnote"), id=self.note_ids[key]), runs or [Run(" ")]))
        return blocks

    def block(self, part: Part, following: list[Part]) -> Layer:
        key, look = self.ids[id(part)], self.theme.look
        if isinstance(part, Passage):
            text = replace(self.blank(part.style), id=key, name=self.name(part.style))
            own: dict[str, Any] = {"starts_page": True} if part.starts_page else {}
            is_above_table = following and isinstance(following[0], Table)
            if part.style == "caption" and is_above_table and all(run.field != "figure" for run in part.runs):
                own |= {"keep_with_next": True, "space_before": 1.9 * look.size, "space_after": 0.3 * look.size}
            return self.written(replace(text, paragraph=replace(text.paragraph, **own)) if own else text, part.runs)
        if isinstance(part, Table):
            layer = table_layer(part, self.name("table"), self.blank("table text"), look, self.width, self.written)
            if is_crowded(layer, look, self.width):
                self.manuscript.lose(f"{layer.name!r} is too wide for its words; split it, or use wider pages")
            return replace(layer, id=key)
        if isinstance(part, Figure):
            return replace(figure_layer(part, self.name("figure"), look, self.width), id=key)
        rule = Shape(id=key, name=self.name("rule"), width=3 * look.size, height=look.size / 10, fill=look.accent)
        return replace(rule, role="decoration")

    def listed(self, items: list[ListItem]) -> Text:
        """One layer, which the text engine numbers."""
        text = replace(self.blank("list"), id=self.ids[id(items[0])], name=self.name("list"))
        em, pieces = text.style.size, list[Piece]()
        running = dict[int, tuple[str, int, str]]()  # by depth: the kind of marker, the last number, the first label
        for item in items:
            running = {depth: state for depth, state in running.items() if depth <= item.depth}
            label = item.marker
            if found := NUMBERED.fullmatch(label):
                kind, last, first = running.get(item.depth, ("", 0, ""))
                start = found[1] + numeral(found[2], item.number) + found[3]
                # The engine counts on from any number, but from no letter but the first.
                is_counted = (kind, last + 1) == (item.marker, item.number) and NUMBERED.fullmatch(first)
                label = first if is_counted and (first == kind or found[2].isdecimal()) else start
            if item.marker:
                running[item.depth] = item.marker, item.number, label
            inset = (item.depth + (not item.marker)) * LIST_STEP * em
            own: ParagraphStyle = replace(text.paragraph, marker=label, inset=inset, space_after=ITEM_GAP * em)
            base = replace(text.style, paragraph=replace(own, marker_fill=self.theme.look.accent))
            pieces += [*self.pieces(item.runs or [Run(" ")], base), ("\n", base)]
        text = from_pieces(text, pieces[:-1])
        return replace(text, paragraph=replace(text.paragraph, starts_page=items[0].starts_page))
