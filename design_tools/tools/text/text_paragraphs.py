"""Formatting paragraphs."""

import re
from typing import Annotated, Literal, NotRequired, Unpack

from msgspec.structs import replace
from pydantic import Field
from typing_extensions import TypedDict

from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.layers import Text
from design_tools.document.type_styles import DropCap, Hyphenation, TabStop, TextAlign
from design_tools.document.units import Percent
from design_tools.editing.text import chosen_paragraphs, edit_text, set_fields
from design_tools.errors import DesignError
from design_tools.registry import tool
from design_tools.text.hyphens import dictionary_for
from design_tools.text.spans import (
    paragraph_ranges,
    replace_ranges,
    restyle_paragraphs,
    restyle_ranges,
    restyled,
    slicer,
)
from design_tools.tools.arguments import Distance, LayerRef, Length, OffsetArg, PaintArg, record
from design_tools.tools.text.text_arguments import (
    FontArg,
    Language,
    LineHeight,
    Numbers,
    TypeOptions,
    Weight,
    Words,
    in_ems,
    require_some,
    style_fields,
)

MARKERS = {"bullet": "•", "disc": "•", "dash": "–", "check": "✓", "number": "1.", "decimal": "1.", "none": ""}
TYPED_MARKER = re.compile(r"(?:[-*•–]|\d{1,3}[.)])[ \t]+")


class ParagraphOptions(TypeOptions, total=False):
    align: TextAlign
    line_height: LineHeight
    space_before: Distance
    space_after: Distance
    indent: Length
    inset: Distance
    balance: bool
    keep_with_next: bool


@tool(
    {"layer": "body", "align": "justify", "space_after": 8},
    words="justify leading indent spacing balance widow heading subhead, space between paragraphs or lines, ragged",
)
def format_paragraph(
    doc: Document,
    layer: LayerRef,
    paragraphs: Numbers | None = None,
    match: Words | None = None,
    **options: Unpack[ParagraphOptions],
) -> Document:
    """Format all paragraphs, those numbered (from 1; -1 is the last; empty ones are not counted) or those that contain
    `match`. `indent` moves the first line and `inset` every line; `balance` evens out a headline's lines."""
    require_some(options)
    own = ParagraphOptions.__annotations__.keys() - TypeOptions.__annotations__.keys()

    def formatted(old: Text) -> Text:
        ranges = chosen_paragraphs(old, paragraphs, match)
        if ranges is None:
            new = restyled(old, **style_fields(options, old.style.size))
        else:
            new = restyle_ranges(old, ranges, lambda style: replace(style, **style_fields(options, style.size)))
        fields = {key: value for key, value in options.items() if key in own}
        if "line_height" in options:
            size = slicer(new)(*ranges[0])[0][1].size if ranges else new.style.size
            fields["line_height"] = in_ems(options["line_height"], size, "line_height", 0.1, 10)
        return restyle_paragraphs(new, ranges, **fields) if fields else new

    return edit_text(doc, layer, formatted)


@record
class Stop(TypedDict):
    at: OffsetArg
    align: NotRequired[Literal["left", "center", "right", "decimal"]]
    leader: NotRequired[Annotated[str, Field(max_length=1)]]


@tool(
    {"layer": "body", "stops": [{"at": "100%", "align": "right", "leader": "."}]},
    words="dotted leaders menu prices contents tabulate",
)
def set_tab_stops(
    doc: Document,
    layer: LayerRef,
    stops: Annotated[list[Stop], Field(max_length=50)],
    paragraphs: Numbers | None = None,
) -> Document:
    """Set where tab characters lead. {"at": "100%", "leader": "."} sets prices flush right after dots."""

    def tab(stop: Stop) -> TabStop:
        align = stop.get("align", "right" if stop["at"] == Percent(value=100) else "left")
        leader = stop.get("leader", "")
        if not leader.isprintable():
            raise DesignError("leader: write a character that shows, such as '.' or '_'")
        return TabStop(
            at=stop["at"], align="start" if align == "left" else "end" if align == "right" else align, leader=leader
        )

    return set_fields(doc, layer, paragraphs, tabs=tuple(map(tab, stops)))


@tool({"layer": "body", "marker": "1."}, words="bullets bulleted numbered checklist hanging indent")
def set_list_style(
    doc: Document,
    layer: LayerRef,
    marker: Annotated[str, Field(min_length=1, max_length=12)] = "•",
    *,
    paragraphs: Numbers | None = None,
    color: PaintArg | None = None,
    inset: Distance | None = None,
    spacing: Distance | None = None,
) -> Document:
    """Make paragraphs a list with hanging markers: any bullet, a first number ('1.', '01', 'a)', 'I.') or 'none'.
    Typed bullets are removed. Give some `paragraphs` an `inset` to nest them."""
    if not marker.isprintable():
        raise DesignError("marker: write characters that show, such as '•' or '1.'")
    label = MARKERS.get(marker, marker)
    fields = {"marker": label, "marker_fill": color}
    extra = {key: value for key, value in (("inset", inset), ("space_after", spacing)) if value is not None}

    def listed(old: Text) -> Text:
        ranges = chosen_paragraphs(old, paragraphs)
        new = restyle_paragraphs(old, ranges, **fields, **extra)
        typed = (TYPED_MARKER.match(old.text, *one) for one in ranges or paragraph_ranges(old.text) if label)
        return replace_ranges(new, [(*found.span(), "") for found in typed if found])

    return edit_text(doc, layer, listed)


@tool({"layer": "body", "lines": 2}, words="initial capital first letter large opening")
def set_drop_cap(
    doc: Document,
    layer: LayerRef,
    lines: Annotated[int, Field(ge=0, le=12)] = 3,
    *,
    characters: Annotated[int, Field(ge=1, le=10)] = 1,
    paragraph: int = 1,
    font: FontArg | None = None,
    weight: Weight | None = None,
    color: PaintArg | None = None,
) -> Document:
    """Drop a paragraph's first letter through several `lines`; 0 removes it."""
    look = {key: value for key, value in (("font", font), ("weight", weight), ("fill", color)) if value}

    def dropped(old: Text) -> Text:
        ranges = chosen_paragraphs(old, [paragraph]) or []
        own = replace(slicer(old)(*ranges[0])[0][1], paragraph=None, **look) if look else None
        drop = DropCap(lines=lines, characters=characters, style=own) if lines > 1 else None
        return restyle_paragraphs(old, ranges, drop_cap=drop)

    return edit_text(doc, layer, dropped)


@tool({"layer": "body", "language": "en"}, words="hyphenate hyphens divide words syllables rivers")
def set_hyphenation(
    doc: Document,
    layer: LayerRef,
    enabled: bool = True,
    *,
    language: Language | None = None,
    shortest_word: Annotated[int, Field(ge=4, le=30)] = 6,
    most_in_a_row: Annotated[int, Field(ge=1, le=20)] = 2,
    capitalized: bool = True,
    paragraphs: Numbers | None = None,
) -> Document:
    """Hyphenate by the dictionary of the text's `language` (English if it has none)."""
    rule = Hyphenation(shortest_word=shortest_word, most_in_a_row=most_in_a_row, capitalized=capitalized)

    def spoken(old: Text) -> Text:
        tag = language or old.style.language or doc.language
        if enabled and not dictionary_for(tag):
            raise DesignError(f"there is no hyphenation dictionary for {tag!r}; put soft hyphens (U+00AD) in the text")
        return restyled(old, language=tag)

    return set_fields(edit_text(doc, layer, spoken), layer, paragraphs, hyphenation=rule if enabled else None)


@tool({"layer": "body", "direction": "rtl"}, words="right to left arabic hebrew bidi vertical japanese tategaki")
def set_text_direction(
    doc: Document, layer: LayerRef, direction: Literal["auto", "ltr", "rtl", "vertical"]
) -> Document:
    """Set the reading direction; auto follows each paragraph's first letter. Vertical lines wrap at the layer's
    height and follow each other from the right."""
    doc = set_fields(doc, layer, None, direction="auto" if direction == "vertical" else direction)
    return edit_text(
        doc, layer, lambda old: replace(old, flow=tree.changed(old.flow, vertical=direction == "vertical"))
    )
