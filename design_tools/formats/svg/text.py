"""<text> as live text layers."""

import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import groupby, pairwise
from typing import get_args

import uharfbuzz as hb
from msgspec.structs import replace

from design_tools.document.geometry import Box, Matrix, scaling
from design_tools.document.layers import Group, Layer, Text, descendants
from design_tools.document.type_styles import TextAlign, TextStyle
from design_tools.formats.rebuilding.lettering import (
    ANCHORS,
    SLACK,
    Align,
    Direction,
    Row,
    advance,
    letters_of,
    text_layers,
    text_of,
    widened,
    wrapped,
)
from design_tools.formats.rebuilding.shapes import scaled_stroke
from design_tools.formats.rebuilding.typefaces import Typefaces
from design_tools.formats.svg import values
from design_tools.formats.svg.characters import Chain, Character, characters_of
from design_tools.formats.svg.fonts import font_style
from design_tools.formats.svg.geometry import object_box
from design_tools.formats.svg.paints import server, stroke_of
from design_tools.formats.svg.scope import Measure, Scope, Unsupported
from design_tools.formats.svg.source import Element
from design_tools.formats.svg.text_path import is_on_path, text_on_path
from design_tools.formats.svg.text_proof import as_drawn, is_doubtful, spaces_plainly
from design_tools.limits import MAX_LENGTH
from design_tools.text.face import Face
from design_tools.text.spans import Piece, with_copy

ALIGNS: dict[str, tuple[Align, Align]] = {"middle": ("center", "center"), "end": ("right", "left")}  # ltr, rtl
JOINABLE = (-0.35, 0.7)  # in ems: a gap that is kerning or a space, and not a new column


def text_layer(element: Element, scope: Scope, outer: Scope) -> Layer | None:
    characters = [
        one for one in characters_of(element, scope) if one.chain[-1][1].font_size * scope.matrix.scale > 0.01
    ]
    if not "".join(character.text for character in characters).strip():
        return None
    refuse_the_unsupported(characters, scope)
    # A gradient is measured against the text's box, which is known only once the text has been set.
    measure = cache(lambda: object_box(set_text(characters, scope, lambda: Box(0, 0, 1, 1)), scope))
    layer = set_text(characters, scope, measure)
    if is_on_path(characters):
        return layer  # resvg cannot judge it: it finds each letter's place on a path only to half a pixel
    texts = (one for one in descendants((layer,)) if isinstance(one, Text) and one.visible)
    return as_drawn(layer, element, scope, outer) if any(is_doubtful(one, element, scope) for one in texts) else layer


def refuse_the_unsupported(characters: list[Character], scope: Scope) -> None:
    if scope.style.get("writing-mode", "").startswith(("tb", "vertical")):
        raise Unsupported("vertical text")
    if any(character.position.get("rotate") for character in characters):
        raise Unsupported("letters turned one by one")
    for element, inner in {id(link): link for character in characters for link in character.chain}.values():
        if "overline" in element.get("text-decoration", "") or "override" in element.get("unicode-bidi", ""):
            raise Unsupported("an overline or a forced text direction")
        if inner.font_size * scope.matrix.scale > MAX_LENGTH:
            raise Unsupported("letters far larger than any page")


def set_text(characters: list[Character], scope: Scope, measure: Measure) -> Layer:
    chains = {id(character.chain): character.chain for character in characters}
    styles = {key: style_of(chain, measure) for key, chain in chains.items()}
    if is_on_path(characters):
        layers = text_on_path(characters, lambda some: rows_of(some, styles, scope), scope)
    else:
        layers = straight_text(characters, styles, scope)
    if all(chain[-1][1].style.get("visibility") in ("hidden", "collapse") for chain in chains.values()):
        layers = tuple(replace(layer, visible=False) for layer in layers)
    return layers[0] if len(layers) == 1 else Group(children=layers)


def straight_text(characters: list[Character], styles: dict[int, TextStyle], scope: Scope) -> tuple[Layer, ...]:
    zoom, typefaces = scope.matrix.scale, scope.job.typefaces
    rows = [row for row in joined(list(rows_of(characters, styles, scope)), typefaces) if row.text.strip()]
    matrix = scope.matrix @ scaling(1 / zoom, 1 / zoom)
    whole = as_paragraphs(characters[0].chain[0][0], rows, matrix, scope)
    return (whole,) if whole else tuple(text_layers(rows, matrix, typefaces))


def as_paragraphs(element: Element, rows: list[Row], matrix: Matrix, scope: Scope) -> Text | None:
    """Our own files say how their lines were wrapped. It holds unless another program has since changed them."""
    copy, width = element.get("aria-label", ""), scope.length(element.get("data-width")) * scope.matrix.scale
    align = element.get("data-align")
    if align not in get_args(TextAlign) or not rows or letters_of(copy) != letters_of("".join(r.text for r in rows)):
        return None
    layer = with_copy(text_of(rows), copy)
    step = min((below.baseline - above.baseline for above, below in pairwise(rows)), default=1.2 * layer.style.size)
    if not 0 < step < MAX_LENGTH or not 0 <= width < MAX_LENGTH:
        return None
    paragraph = replace(layer.paragraph, align=align, line_height=round(step / layer.style.size, 4))
    return wrapped(
        replace(layer, paragraph=paragraph), rows, width + 0.01 if width else None, matrix, scope.job.typefaces
    )


def style_of(chain: Chain, measure: Measure) -> TextStyle:
    scope = chain[-1][1]
    style, opacity = font_style(scope, scope.matrix.scale), values.share(scope.style.get("fill-opacity"))
    for span, _ in chain[1:]:
        opacity *= values.share(span.get("opacity"))
    fill, stroke = server(scope, "fill", measure, opacity), stroke_of(scope, measure)
    if (
        scope.style.get("visibility") in ("hidden", "collapse")
        and chain[0][1].style.get("visibility") != scope.style["visibility"]
    ):
        fill = stroke = None
    rules = ""
    for element in chain[-1][1].entered:
        if (rule := element.get("text-decoration", "none")) != "none":
            rules += rule
            owner = next((inner for span, inner in chain if span is element), chain[0][1])
            if stroke or "overline" in rule or owner.style.get("fill") != scope.style.get("fill"):
                raise Unsupported("an overline, or a rule with a paint of its own")
    if "SVG " in (face := scope.job.typefaces.face(style)).shaper.face.table_tags:
        raise Unsupported("a font whose letters are SVG drawings")
    shift = baseline_shift(chain, face)
    return replace(
        style,
        fill=fill,
        stroke=scaled_stroke(stroke, scope.matrix.scale),
        underline="underline" in rules,
        strikethrough="line-through" in rules,
        baseline_shift=round(shift, 5),
    )


def baseline_shift(chain: Chain, face: Face) -> float:
    """In ems of the character's own size, upwards."""

    def metric(tag: int) -> float:
        return float(face.shaper.get_metric_position_with_fallback(tag) / face.shaper.face.upem)

    (element, scope), shift, tags = chain[-1], 0.0, hb.OTMetricsTag
    scripts = {"super": metric(tags.SUPERSCRIPT_EM_Y_OFFSET), "sub": -metric(tags.SUBSCRIPT_EM_Y_OFFSET)}
    for span, inner in chain[1:]:
        given = span.get("baseline-shift", "")
        shift += scripts.get(given) or inner.length(given, 0, inner.font_size) / scope.font_size
    ascent, descent = face.metrics[:2]
    heights = {
        **dict.fromkeys(("before-edge", "text-before-edge"), ascent),
        **dict.fromkeys(("after-edge", "text-after-edge", "ideographic"), -descent),
        "middle": metric(tags.X_HEIGHT) / 2,
        "central": (ascent - descent) / 2,
        "hanging": ascent * 0.8,
        "mathematical": ascent / 2,
    }
    if (baseline := element.get("alignment-baseline", "auto")) in ("auto", "baseline"):
        stated = (inner.style.get("dominant-baseline") for _, inner in reversed(chain))
        baseline = next((one for one in stated if one != "no-change"), None)
    return shift - heights.get(baseline, 0)


def chunks_of(characters: list[Character]) -> Iterator[list[Character]]:
    """A new chunk starts at each absolute position."""
    starts = [at for at, one in enumerate(characters) if not at or "x" in one.position or "y" in one.position]
    return (characters[start:end] for start, end in zip(starts, [*starts[1:], len(characters)], strict=True))


def rows_of(characters: list[Character], styles: dict[int, TextStyle], scope: Scope) -> Iterator[Row]:
    """Sizes are the page's. Nudges inside a chunk become letter spacing and baseline shifts."""
    zoom, typefaces, y = scope.matrix.scale, scope.job.typefaces, 0.0
    previous: Row | None = None
    has_rtl_letters = any(unicodedata.bidirectional(one.text) in ("R", "AL") for one in characters)
    for chunk in chunks_of(characters):
        first, inherited = chunk[0].position, chunk[0].chain[-1][1].style
        if "x" in first or not previous:
            x = first.get("x", 0) * zoom
        else:
            x = previous.x + advance(previous.pieces, typefaces) * (1 - ANCHORS[previous.align])
        y = (first["y"] * zoom if "y" in first else y) + first.get("dy", 0) * zoom
        baseline = y - (lift := styles[id(chunk[0].chain)]).baseline_shift * lift.size
        letters: list[Piece] = []
        for character in chunk:
            style, inner = styles[id(character.chain)], character.chain[-1][1]
            if letters:
                y += character.position.get("dy", 0) * zoom
                if nudge := character.position.get("dx"):
                    letters[-1:] = widened(letters[-1:], nudge * zoom)
            if (shift := round(style.baseline_shift - (y - baseline) / style.size, 4)) != style.baseline_shift:
                style = replace(style, baseline_shift=shift)
            letters.append((character.text, style))
            if character.text in " \xa0" and (extra := inner.length(inner.style.get("word-spacing"))):
                letters[-1:] = widened(letters[-1:], extra * zoom)
        is_rtl = inherited.get("direction") == "rtl"
        align = ALIGNS.get(inherited.get("text-anchor", ""), ("left", "right"))[is_rtl]
        pieces = merged(stretched(letters, chunk, zoom, typefaces))
        hanging = 0.0
        if align != "left" and pieces[-1][0].endswith(" "):  # SVG aligns a line with its last spaces, and we without
            hanging = (advance(pieces, typefaces) - typefaces.set(text_of([Row(pieces, 0, 0)])).width) * ANCHORS[align]
        direction: Direction = "rtl" if is_rtl else "ltr" if has_rtl_letters else "auto"
        yield (previous := Row(pieces, x + first.get("dx", 0) * zoom - hanging, baseline, align, direction))


def merged(letters: list[Piece]) -> tuple[Piece, ...]:
    return tuple(("".join(text for text, _ in same), style) for style, same in groupby(letters, lambda one: one[1]))


def stretched(letters: list[Piece], chunk: list[Character], zoom: float, typefaces: Typefaces) -> list[Piece]:
    """`textLength`, as letter spacing."""
    owners = {id(span): (span, inner) for one in chunk for span, inner in one.chain if "textLength" in span.attrib}
    for span, inner in owners.values():
        if (length := inner.x(span.get("textLength"), -1)) < 0:
            continue
        own = [at for at, one in enumerate(chunk) if any(span is link[0] for link in one.chain)]
        part = letters[own[0] : own[-1] + 1]
        is_whole = "".join(text for text, _ in part).split() == "".join(span.itertext()).split()
        is_spaceable = all(spaces_plainly(letter) for letter, _ in part) or not inner.job.proves_text
        if span.get("lengthAdjust") == "spacingAndGlyphs" or not is_whole or not is_spaceable:
            raise Unsupported("text stretched to a length")
        gap = (length * zoom - advance(merged(part), typefaces)) / max(1, len(part) - 1)
        letters[own[0] : own[-1]] = [widened([letter], gap)[0] for letter in part[:-1]]
    return letters


def joined(rows: list[Row], typefaces: Typefaces) -> Iterator[Row]:
    """Illustrator cuts a line at every kerned pair and change of style; this mends it, so that it can be edited."""
    line, tail = rows[0], rows[0]
    for row in rows[1:]:
        gap = None
        if abs(row.baseline - line.baseline) < 1e-3 and row.align == line.align == "left" and row.x > tail.x:
            gap = gap_between(tail, row, typefaces)
        if gap is None:
            yield line
            line = tail = row
        elif abs(gap) < SLACK * row.size:
            line, tail = line._replace(pieces=line.pieces + row.pieces), row._replace(x=row.x - gap)
        else:
            pieces = widened(line.pieces, row.x - tail.x - advance(tail.pieces, typefaces))
            line, tail = line._replace(pieces=(*pieces, *row.pieces)), row
    yield line


def gap_between(tail: Row, row: Row, typefaces: Typefaces) -> float | None:
    """How much further on `row` starts than it would by running on from `tail`. None if they are apart."""
    if any(run.right_to_left for one in (tail, row) for run in typefaces.set(text_of([one])).runs):
        return None
    natural = advance(tail.pieces + row.pieces, typefaces) - advance(row.pieces, typefaces)
    gap = row.x - tail.x - natural
    if typefaces.has(tail.pieces[-1][1]):
        return gap if JOINABLE[0] < gap / row.size < JOINABLE[1] else None
    # Another font's widths say little, and evening them out would only make the spacing ragged.
    return 0 if abs(gap) < JOINABLE[1] * row.size + 0.25 * natural else None
