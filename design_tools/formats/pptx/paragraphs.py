"""Text as paragraphs that PowerPoint breaks, bullets and numbers itself."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from msgspec.structs import replace

from design_tools.document.color import Color
from design_tools.document.geometry import Box, Matrix, union
from design_tools.document.layers import Text
from design_tools.document.type_styles import Fonts, ParagraphStyle
from design_tools.document.units import Percent
from design_tools.formats.exporting import legal
from design_tools.formats.pptx.drawing import Element, color_of, placement, tag
from design_tools.formats.pptx.runs import MOST_TABS, Pen, made_up, run_of
from design_tools.formats.pptx.terms import (
    ANCHORS,
    NUMERALS,
    PER_POINT,
    PUNCTUATION,
    SINGLE_SPACING,
    TAB_ALIGNS,
    WHOLE,
    baseline_drop,
)
from design_tools.formats.pptx.theme import is_opened_deck
from design_tools.text.block import TextBlock
from design_tools.text.fonts import face_for
from design_tools.text.paragraph import LINE_SEPARATOR
from design_tools.text.spans import map_paragraphs, paragraph_ranges, scaled_text
from design_tools.text.story import NUMBERED, Entry, story_of
from design_tools.text.typeset import typeset

SLACK = 0.1  # of its width, so that a slightly wider font does not wrap a line
TRIES = 8
ALIGNS = {0: "l", 0.5: "ctr", 1: "r"}
DEEPEST, MOST_COLUMNS, LAST_START, WIDEST_MARGIN = 8, 16, 32_767, 51_206_400  # PowerPoint's limits
SLIDE_NUMBER = "{5D1F6C0E-3B7A-4E52-9A41-7C2E8B90D3F6}"  # a field needs an id; any will do
UNSEEN = str.maketrans("", "", "\xad\u2060")


def can_reflow(layer: Text) -> bool:
    """PowerPoint has no drop caps, and neither wraps round shapes nor evens out columns."""
    paragraphs = (layer.paragraph, *(span.style.paragraph for span in layer.spans))
    has_own_columns = layer.flow.columns == 1 or (not layer.flow.even_columns and layer.flow.columns <= MOST_COLUMNS)
    return has_own_columns and not (layer.flow.wraps or any(style and style.drop_cap for style in paragraphs))


def as_set(layer: Text, block: TextBlock) -> Text:
    """The copy that this frame shows, at the size that it was shrunk to."""
    layer = block.part or layer
    return layer if block.size == layer.style.size else scaled_text(layer, block.size / layer.style.size)


def width_for_breaks(layer: Text, block: TextBlock, width: float, fonts: Fonts) -> float:
    """PowerPoint does not balance lines. The roomiest box in which it would still break them as we did."""
    plain, wanted = (
        map_paragraphs(layer, lambda style: replace(style, balance=False)),
        [line.text for line in block.lines],
    )
    for step in range(TRIES):
        room = width - (width - block.width) * step / TRIES
        if [line.text for line in typeset(plain, room + block.size / 8 * bool(step), None, fonts).lines] == wanted:
            return room
    return min(width, block.width + block.size / 8)


def framing(pen: Pen, layer: Text, block: TextBlock, matrix: Matrix) -> tuple[Element, Element]:
    """Where a text box lies so that its lines fall on ours, and its settings."""
    box, fonts = pen.box, pen.slide.job.doc.fonts
    story = story_of(layer, fonts)
    first, ink = story[0].body, union(line.box for line in block.lines) if block.lines else box
    is_wrapped = len(block.lines) > sum(len(entry.body.forced_breaks) for entry in story)
    is_one_sided = len({entry.body.share_before for entry in story}) == 1
    width, hugs = box.width, layer.width is None and not is_wrapped
    hugs = hugs and layer.id not in pen.slide.holders  # LibreOffice wraps every placeholder
    if is_wrapped and is_one_sided and layer.paragraph.balance and layer.flow.columns == 1:
        width = width_for_breaks(layer, block, width, fonts)
    elif not is_wrapped and is_one_sided and not hugs and "\t" not in layer.text:
        width = max(width, ink.width * (1 + SLACK) + block.size * (layer.width is None))
    tallest = max((style for _, style in first.pieces), key=lambda style: style.size)
    top = box.y + baseline_drop(tallest, first.style.line_height, fonts)
    if block.lines and layer.vertical_align == "top":  # a baseline grid may have moved it
        top += block.lines[0].box.y - box.y
    # LibreOffice spaces lines otherwise in a box that shrinks its text, so only an opened deck keeps that.
    shrinks = layer.min_size and is_opened_deck(pen.slide.job.doc)
    has_columns = layer.flow.columns > 1
    settings = tag(
        "a:bodyPr",
        tag("a:normAutofit" if shrinks else "a:noAutofit"),
        wrap="none" if hugs else "square",
        anchor=ANCHORS[layer.vertical_align],
        numCol=layer.flow.columns if has_columns else None,
        spcCol=layer.flow.gutter * matrix.scale if has_columns else None,
        **dict.fromkeys(("lIns", "tIns", "rIns", "bIns"), 0),
    )
    return placement(Box(box.x + (box.width - width) * first.share_before, top, width, box.height), matrix), settings


def paragraphs_of(pen: Pen, layer: Text) -> Iterator[Element]:
    fonts, numbers = pen.slide.job.doc.fonts, pen.slide.numbers.get(layer.id, [])
    story = story_of(layer, fonts)
    insets = sorted({entry.body.style.inset for entry in story if entry.marker})
    for entry, (start, end) in zip(story, paragraph_ranges(layer.text), strict=True):
        body, style = entry.body, entry.body.first_style
        level = min(insets.index(body.style.inset), DEEPEST) if entry.marker else 0
        fields = [(first - start, last - start) for first, last in numbers if start <= first < end]
        runs = runs_of(pen, entry, layer.text[start:end].removesuffix("\n"), fields)
        ending = pen.look(style, face_for(style, fonts), style.size, kind="a:endParaRPr")
        yield tag("a:p", settings_of(pen, entry, level), *runs, ending)


def settings_of(pen: Pen, entry: Entry, level: int) -> Element:
    body, style, unit = entry.body, entry.body.style, pen.points * PER_POINT
    margin = max(style.inset + entry.hang, -style.indent)
    stops = [
        tag(
            "a:tab",
            pos=unit * (pen.box.width * stop.at.value / 100 if isinstance(stop.at, Percent) else stop.at),
            algn=TAB_ALIGNS[stop.align],
        )
        for stop in style.tabs[:MOST_TABS]
    ]
    return tag(
        "a:pPr",
        tag("a:lnSpc", tag("a:spcPct", val=style.line_height / SINGLE_SPACING * WHOLE)),
        pen.spacing("a:spcBef", style.space_before),
        pen.spacing("a:spcAft", style.space_after),
        *bullet_of(style, pen.opacity),
        tag("a:tabLst", *stops) if stops else None,
        marL=min(max(margin * unit, 0), WIDEST_MARGIN),
        indent=min(max((style.indent - entry.hang) * unit, -WIDEST_MARGIN), WIDEST_MARGIN),
        lvl=level or None,
        algn="just" if style.align == "justify" else ALIGNS[body.share_before],
        rtl=1 if body.right_to_left else None,
    )


def bullet_of(style: ParagraphStyle, opacity: float) -> Iterator[Element]:
    if not style.marker:
        yield tag("a:buNone")
        return
    fill = style.marker_fill
    yield tag("a:buClr", color_of(fill, opacity)) if isinstance(fill, Color) else tag("a:buClrTx")
    yield tag("a:buFontTx")
    if not (numbered := NUMBERED.fullmatch(style.marker)):
        yield tag("a:buChar", char=style.marker)
        return
    before, first, after = numbered.groups()
    numeral, marks = NUMERALS.get(first, "arabic"), PUNCTUATION.get(f"{before}{{}}{after}", "Period")
    start = min(int(first), LAST_START) if first.isdecimal() and int(first) > 1 else None
    yield tag(
        "a:buAutoNum", type=numeral + ("Period" if marks == "Plain" and first.isalpha() else marks), startAt=start
    )


def runs_of(pen: Pen, entry: Entry, typed: str, fields: list[tuple[int, int]]) -> Iterator[Element]:
    """`fields` are the ranges that show the slide's number."""
    body = entry.body
    for (face, style), same in groupby(body.items, lambda item: (item.face, item.style)):
        items = list(same)
        start, end = items[0].start, items[-1].end
        extra = made_up(face, body.text[start:end], body.right_to_left) * (not pen.lacks(style, face))
        source = typed if style.case == "upper" and len(typed) == len(body.text) else body.text
        cuts = sorted({start, end, *(at for field in fields for at in field if start < at < end)})
        for first, last in pairwise(cuts):
            for words in filter(None, re.split(f"({LINE_SEPARATOR})", legal(source[first:last]).translate(UNSEEN))):
                look = pen.look(style, face, style.size, (style.letter_spacing + extra) * style.size)
                look.extend(pen.slide.link(style.link))
                if words == LINE_SEPARATOR:
                    yield tag("a:br", look)
                elif (first, last) in fields:
                    yield run_of(words, look, "a:fld", id=SLIDE_NUMBER, type="slidenum")
                else:
                    yield run_of(words, look)
