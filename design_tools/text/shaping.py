"""Turning one item's characters into glyphs."""

from itertools import accumulate
from typing import NamedTuple

import uharfbuzz as hb

from design_tools.text.caches import kept_by_length
from design_tools.text.items import Item
from design_tools.text.languages import JOINED

CONTEXT = 5  # as many characters on each side as HarfBuzz looks at
NO_LIGATURES = {"liga": 0, "clig": 0}


class Shaped(NamedTuple):
    """Glyphs in the order that they are seen, measured in pixels."""

    glyphs: tuple[int, ...]
    clusters: tuple[int, ...]
    advances: tuple[float, ...]  # with letter spacing
    offsets: tuple[tuple[float, float], ...] | None  # along the line and down from it; None if there are none
    spacing: float  # what the last advance has of letter spacing


def shape_item(text: str, item: Item, language: str, start: int, end: int, suffix: str = "") -> Shaped:
    """Shapes the part of `item` that lies in a range of the paragraph's `text`."""
    before, after = "", ""
    if item.script in JOINED:
        before, after = text[max(0, start - CONTEXT) : start], text[end : end + CONTEXT]
    how, language = item._replace(start=0, end=0, kerns_with=""), item.style.language or language
    shaped = shape(before, text[start:end] + suffix, after, how, language)
    if not item.kerns_with or end != item.end or suffix:
        return shaped
    letters = text[end - 1], item.kerns_with
    pair, one, other = (shape("", part, "", how, language).advances for part in ("".join(letters), *letters))
    kern = sum(pair) - sum(one) - sum(other) if len(pair) == 2 else 0
    return shaped._replace(advances=(*shaped.advances[:-1], shaped.advances[-1] + kern))


@kept_by_length(lambda shaped: len(shaped.glyphs))
def shape(before: str, text: str, after: str, item: Item, language: str) -> Shaped:
    style, buffer = item.style, hb.Buffer()
    buffer.add_codepoints(list(map(ord, before + text.replace("\t", " ") + after)), len(before), len(text))
    is_downwards = item.stance == "upright" and not item.face.is_color  # emoji have no vertical metrics to trust
    buffer.direction = "ttb" if is_downwards else "rtl" if item.level % 2 else "ltr"
    buffer.script, buffer.language = item.script or "Latn", language or "und"
    spacing = 0 if item.script in JOINED or item.stance == "across" else style.letter_spacing * style.size
    hb.shape(item.face.shaper, buffer, (NO_LIGATURES if spacing else {}) | dict(style.features))
    infos, unit = buffer.glyph_infos, style.size / item.face.shaper.face.upem
    clusters = [info.cluster - len(before) for info in infos]
    xs, ys, widths, heights = zip(*[position.position for position in buffer.glyph_positions], strict=True)
    if is_downwards:
        advances = [-height * unit for height in heights]
        offsets = [(-y * unit, -x * unit) for x, y in zip(xs, ys, strict=True)]
    elif item.stance == "upright":
        advances = [width * unit for width in widths]
        offsets = [(item.face.metrics.ascent * style.size, advance / 2) for advance in advances]
    else:
        advances = [width * unit for width in widths]
        offsets = [(x * unit, -y * unit) for x, y in zip(xs, ys, strict=True)] if any(xs) or any(ys) else []
    if item.stance == "across":
        drop, half = (1 + item.face.metrics.cap_height) / 2 * style.size, sum(advances) / 2
        offsets = [(drop, half - pen) for pen in accumulate(advances[:-1], initial=0.0)]
        advances = [0.0] * (len(advances) - 1) + [style.size]
    if spacing:
        ends = (one != following for one, following in zip(clusters, [*clusters[1:], -1], strict=True))
        advances = [advance + spacing * is_end for advance, is_end in zip(advances, ends, strict=True)]
    glyphs = tuple([info.codepoint for info in infos])
    return Shaped(glyphs, tuple(clusters), tuple(advances), tuple(offsets) or None, spacing)
