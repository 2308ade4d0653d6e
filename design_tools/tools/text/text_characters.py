"""Formatting characters."""

import re
from typing import Annotated, Any, Literal, Unpack

from msgspec.structs import replace
from pydantic import Field

from design_tools.context import Context
from design_tools.document.document import Document
from design_tools.document.layers import Text
from design_tools.document.paint import visible
from design_tools.document.type_styles import Highlight, TextAlign, TextStyle
from design_tools.editing.font_axes import with_axes
from design_tools.editing.text import edit_text, ranges_of, restyle
from design_tools.errors import DesignError
from design_tools.registry import tool
from design_tools.text.fonts import face_for, features_of, plainly_named
from design_tools.text.spans import restyle_all, restyle_paragraphs, restyle_ranges, restyled
from design_tools.tools.arguments import Count, Distance, LayerRef, PaintArg, default
from design_tools.tools.text.text_arguments import (
    Axes,
    LineHeight,
    TypeOptions,
    Words,
    in_ems,
    require_some,
    style_fields,
)

SCRIPT_SIZE, SCRIPT_SHIFTS = 0.62, {"super": 0.55, "sub": -0.22, "normal": 0}  # shifts in ems of the smaller size
FEATURE = re.compile(r"""\s*(-?)["']?([A-Za-z0-9]{4})["']?(?:[ =]+(\d{1,2}|on|off))?\s*""")
FEATURE_NAMES = {
    "small-caps": "smcp", "oldstyle-nums": "onum", "lining-nums": "lnum", "tabular-nums": "tnum",
    "proportional-nums": "pnum", "diagonal-fractions": "frac", "slashed-zero": "zero", "ordinal": "ordn",
    "discretionary-ligatures": "dlig", "no-common-ligatures": "-liga", "swash": "swsh",
}  # fmt: skip


class CharacterOptions(TypeOptions, total=False):
    underline: bool
    strikethrough: bool


@tool(
    {"layer": "body", "weight": "bold", "align": "center"},
    words="font size colour bold italic leading tracking caps, letter spacing, line spacing, bigger smaller, "
    "uppercase, centred, typeface, tighter looser, line height, kerning, weight, underline, lower case, make it"
    " white or black",
)
def format_text(
    doc: Document,
    layer: LayerRef,
    *,
    align: TextAlign | None = None,
    vertical_align: Literal["top", "center", "bottom"] | None = None,
    line_height: LineHeight | None = None,
    **options: Unpack[CharacterOptions],
) -> Document:
    """Restyle a whole text layer, or all the text in a group or glob. Spans keep what they set differently."""
    require_some(options, align, vertical_align, line_height)

    def formatted(old: Text) -> Text:
        if options.keys() & {"weight", "italic"}:
            old = restyle_all(old, lambda style: plainly_named(style, doc.fonts))
        new = restyled(old, **style_fields(options, old.style.size))
        paragraph: dict[str, Any] = {"align": align} if align else {}
        if line_height:
            paragraph["line_height"] = in_ems(line_height, new.style.size, "line_height", 0.1, 10)
        if old.min_size and "size" in options:  # a size that is asked for is not undone by an older floor
            new = replace(new, min_size=old.min_size * min(1, new.style.size / old.style.size))
        return replace(restyle_paragraphs(new, None, **paragraph), vertical_align=vertical_align or old.vertical_align)

    return edit_text(doc, layer, formatted)


@tool(
    {"layer": "headline", "match": "Blue", "color": "#1d4ed8"},
    words="word part rich emphasis superscript subscript, one word or phrase within sentence, bold, different colour",
)
def format_span(
    doc: Document,
    layer: LayerRef,
    match: Words,
    *,
    occurrence: Count | None = None,
    position: Literal["super", "sub", "normal"] | None = None,
    **options: Unpack[CharacterOptions],
) -> Document:
    """Restyle the words that `match` inside a text layer: everywhere, or at one `occurrence` from 1."""
    require_some(options, position)

    def formatted(style: TextStyle) -> TextStyle:
        if position:
            factor = (1 if position == "normal" else SCRIPT_SIZE) / (SCRIPT_SIZE if style.baseline_shift else 1)
            style = replace(style, size=round(style.size * factor, 9), baseline_shift=SCRIPT_SHIFTS[position])
        return replace(plainly_named(style, doc.fonts), **style_fields(options, style.size))

    return edit_text(doc, layer, lambda old: restyle_ranges(old, ranges_of(old, match, occurrence), formatted))


@tool({"layer": "headline", "match": "Hour"}, words="marker pen background behind words label tape")
def highlight_text(
    doc: Document,
    layer: LayerRef,
    match: Words | None = None,
    *,
    color: PaintArg = default("#ffe566"),
    padding: Distance | None = None,
    radius: Distance = 0,
) -> Document:
    """Put a band of colour behind the words that `match`, or behind every line. Color 'none' removes it."""

    def highlighted(style: TextStyle) -> TextStyle:
        band = Highlight(paint=color, radius=radius / style.size)
        band = band if padding is None else replace(band, padding=padding / style.size)
        return replace(style, highlight=band if visible(color) else None)

    return restyle(doc, layer, match, highlighted)


def parse_feature(given: str) -> tuple[str, int]:
    if not (parts := FEATURE.fullmatch(FEATURE_NAMES.get(given.strip(), given))):
        raise DesignError(f"features: {given[:30]!r} is not a feature; write 'smcp', '-liga', 'salt 2' or 'small-caps'")
    return parts[2], 0 if parts[1] or parts[3] == "off" else 1 if parts[3] in (None, "on") else int(parts[3])


@tool(
    {"layer": "date", "features": ["tnum", "ss01"]},
    words="opentype ligatures small caps figures stylistic alternates, tabular oldstyle numerals, fractions, swashes",
)
def set_font_features(
    doc: Document, layer: LayerRef, features: Annotated[list[str], Field(max_length=50)], match: Words | None = None
) -> Document:
    """Set OpenType features for a layer or the words that `match`: 'smcp', 'onum', 'ss01', '-liga', 'salt 2'.
    An empty list resets them."""
    wanted = dict(map(parse_feature, features))

    def featured(style: TextStyle) -> TextStyle:
        face = face_for(style, doc.fonts)
        able = features_of(face)
        for tag in (tag for tag, value in wanted.items() if value and tag not in able):
            raise DesignError(f"{face.family} has no feature {tag!r}; it has {' '.join(able) or 'none'}")
        return replace(style, features=tuple(sorted((dict(style.features) | wanted).items())) if wanted else ())

    return restyle(doc, layer, match, featured)


@tool(
    {"layer": "headline", "axes": {"opsz": 14, "wght": 850}}, words="variable font width condensed optical size slant"
)
def set_font_axes(
    ctx: Context,
    doc: Document,
    layer: LayerRef,
    axes: Axes,
    match: Words | None = None,
) -> Document:
    """Set a variable font's axes, such as {"wdth": 75}, for a layer or the words that `match`. Optical size follows
    the text's size until it is set. An empty object resets them."""
    return restyle(doc, layer, match, lambda style: with_axes(ctx, doc, style, axes))
