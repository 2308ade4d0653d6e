"""Inkscape's text boxes: `flowRoot`, and <text> with `shape-inside` or `inline-size`."""

import struct
from itertools import groupby

from msgspec.structs import replace

from design_tools.document.geometry import Box, scaling, translation, union
from design_tools.document.layers import Group, Layer, Text
from design_tools.document.type_styles import TextAlign
from design_tools.formats.rebuilding.lettering import letters_of, painted_in
from design_tools.formats.svg.characters import Chain, characters_of
from design_tools.formats.svg.geometry import SHAPES, figure_of
from design_tools.formats.svg.labels import label_of
from design_tools.formats.svg.paragraphs import Copy, Paragraph, alignment, line_reach, text_from
from design_tools.formats.svg.scope import Scope
from design_tools.formats.svg.source import Element, referred_to
from design_tools.formats.svg.text import style_of
from design_tools.limits import MAX_LENGTH, within
from design_tools.text.block import Line
from design_tools.text.face import Face
from design_tools.text.spans import from_pieces, slicer
from design_tools.vector.outlines import tight_box, transformed

PARAGRAPHS, SPANS = ("flowPara", "flowDiv"), ("flowSpan", "tspan", "a")
ANCHORS: dict[str, tuple[TextAlign, float]] = {"start": ("start", 0), "middle": ("center", 0.5), "end": ("end", 1)}
TYPO_METRICS = 68  # where a font's OS/2 table has its typographic ascender and descender
NORMAL_LINE = 1.25
LEAST_SHARE = 0.25  # of its size, to which text shrinks unless it is told how far
STAND_IN_SPILL = 1.5  # of its frame's height; another font may need that much for copy that did fit


def inkscape_leading(face: Face, size: float, height: float | None) -> tuple[float, float]:
    """Inkscape divides the em in the ratio of the typographic ascender and descender."""
    table = face.shaper.face.reference_table("OS/2").data[TYPO_METRICS : TYPO_METRICS + 4]
    up, down = map(abs, struct.unpack(">hh", table) if len(table) == 4 else face.metrics[:2])
    height = NORMAL_LINE * size if height is None else height
    above = (height - size) / 2 + size * (up / (up + down) if up else 0.8)
    return above, height - above


def flowed_layer(element: Element, scope: Scope) -> Layer | None:
    """None unless it wraps, and for a <text> whose own fixed lines are the better likeness."""
    zoom, typefaces = scope.matrix.scale, scope.job.typefaces
    shapes = frame_shapes(element, scope)
    if not (shapes or scope.x(element.get("inline-size")) > 0) or scope.font_size * zoom < 0.01:
        return None
    fixed = fixed_lines(element, scope)
    if scope.style.get("writing-mode", "").startswith(("tb", "vertical")) and element.tag == "text":
        return None
    if len(shapes) > 1 or not all(is_box for _, is_box in shapes) or element.get("shape-subtract", "none") != "none":
        if fixed:
            return None
        scope.job.notes.append(f"{label_of(element) or 'text'!r} flowed in a shape, and now wraps in that shape's box")
    if not (paragraphs := paragraphs_of(element, scope)):
        return None
    if shapes:
        frame, align = union(box for box, _ in shapes).grown(-scope.length(element.get("shape-padding"))), alignment
        baseline = frame.y * zoom + line_reach(paragraphs[0], inkscape_leading)[0]
    else:
        side, share = ANCHORS.get(scope.style.get("text-anchor", ""), ANCHORS["start"])
        share = 1 - share if scope.style.get("direction") == "rtl" else share
        width, (x, y, *_) = scope.x(element.get("inline-size")), scope.box(element)
        frame, baseline = Box(x - width * share, y, width, MAX_LENGTH / zoom), y * zoom

        def align(scope: Scope) -> TextAlign:
            return "justify" if alignment(scope) == "justify" else side

    if (width := round(frame.width * zoom, 4)) <= 0:
        return None
    within(width, MAX_LENGTH, "pixels in the width of a text")
    layer = text_from(paragraphs, lambda chain: style_of(chain, lambda: frame), inkscape_leading, align)
    layer = shrinking(layer, element, scope)
    lines, is_exact = typefaces.set(layer, width).lines, typefaces.has(layer.style)
    top = baseline - lines[0].baseline
    if fixed and (first := next((line for line in lines if line.text.strip()), None)):
        top = fixed[0][0] * zoom - first.baseline
    room = frame.bottom * zoom - top
    fits = [line for line in lines if line.baseline <= room] or list(lines[:1])
    if not is_exact and lines[-1].baseline <= room * STAND_IN_SPILL + layer.style.size:
        fits = list(lines)
    shown = [letters_of(line.text) for line in fits if line.text.strip()]
    if fixed and is_exact and shown != [words for _, words in fixed[: len(shown)]]:
        return None
    to_page = scope.matrix @ scaling(1 / zoom, 1 / zoom) @ translation(frame.x * zoom, top)
    parts = [
        painted_in(replace(part, width=width), width, typefaces.set(part, width).height, to_page)
        for part in cut_after(layer, fits)
    ]
    if len(parts) > 1:
        scope.job.notes.append(f"{label_of(element) or 'text'!r} overflowed its frame; the rest is a hidden layer")
    if scope.style.get("visibility") in ("hidden", "collapse"):
        parts[0] = replace(parts[0], visible=False)
    return parts[0] if len(parts) == 1 else Group(children=tuple(parts))


def shrinking(layer: Text, element: Element, scope: Scope) -> Text:
    """Our own attributes, with which text shrinks to fit its width and a number of lines."""
    lines = round(scope.length(element.get("data-max-lines")))
    least = scope.length(element.get("data-min-size")) * scope.matrix.scale
    if lines < 1 and least <= 0:
        return layer
    least = min(least, layer.style.size) if least > 0 else layer.style.size * LEAST_SHARE
    return replace(layer, min_size=least, flow=replace(layer.flow, max_lines=max(1, lines)))


def cut_after(layer: Text, lines: list[Line]) -> list[Text]:
    """The copy of these lines, and as a hidden layer any more, which Inkscape does not draw."""
    letters = [at for at, letter in enumerate(layer.text) if not letter.isspace()]
    count = sum(not letter.isspace() for line in lines for letter in line.text)
    if not 0 < count < len(letters):
        return [layer]
    between, rest = slicer(layer), replace(layer, id=Group().id, name="overflow", visible=False)
    shown, hidden = between(0, letters[count - 1] + 1), between(letters[count], len(layer.text))
    return [from_pieces(layer, shown), from_pieces(rest, hidden)]


def frame_shapes(element: Element, scope: Scope) -> list[tuple[Box, bool]]:
    """The box of each shape that it flows in, and whether the shape is just that box."""
    if element.tag == "flowRoot":
        shapes = element.findall("flowRegion/*")
    else:
        shapes = list(referred_to({"shape-inside": element.get("shape-inside", "")}, scope.ids))
    found = []
    for shape in shapes:
        matrix = scope.transform(shape, "transform")
        if shape.tag == "use" and (target := scope.linked(shape)) is not None:
            shape, matrix = target, matrix @ translation(*scope.box(shape)[:2]) @ scope.transform(target, "transform")
        if shape.tag in SHAPES and (figure := figure_of(shape, scope)):
            path = transformed(figure.path, matrix)
            found.append((tight_box(path), bool(path.isRect()) or shape.tag == "rect"))
    return found


def fixed_lines(element: Element, scope: Scope) -> list[tuple[float, str]]:
    """The baseline and letters of each line that Inkscape wrote out for browsers."""
    if element.tag != "text" or element.find("tspan[@y]") is None:
        return []
    y, letters = 0.0, []
    for character in characters_of(element, scope):
        y = character.position.get("y", y)
        if character.text.strip():
            letters.append((y, character.text))
    return [(y, letters_of("".join(one for _, one in line))) for y, line in groupby(letters, lambda one: one[0])]


def paragraphs_of(element: Element, scope: Scope) -> list[Paragraph]:
    copy = Copy()

    def read(chain: Chain, block: Chain) -> None:
        parent, around = chain[-1]
        is_indented = parent is element and parent.xpath("flowRegion | tspan[@y]")  # spaces between its lines
        copy.add(None if is_indented and (parent.text or "").isspace() else parent.text, chain, block)
        for child in parent:
            inner = (*chain, (child, around.styled(child)))
            if child.get("display") == "none" or inner[-1][1].font_size * scope.matrix.scale < 0.01:
                pass
            elif child.tag in PARAGRAPHS:
                count = len(copy.paragraphs)
                read(inner, inner)
                copy.end(inner, even_if_empty=len(copy.paragraphs) == count)
            elif child.tag == "flowLine":
                read(inner, block)
                copy.end(block, even_if_empty=True)
            elif child.tag in SPANS:
                if parent is element and "y" in child.attrib and copy.open and is_word_end(copy.open[-1].text):
                    copy.add(" ", chain, block)
                read(inner, block)
            copy.add(None if is_indented and (child.tail or "").isspace() else child.tail, chain, block)

    read(whole := ((element, scope),), whole)
    copy.end(whole)
    return copy.paragraphs if any(one.text.strip() for part in copy.paragraphs for one in part.characters) else []


def is_word_end(letter: str) -> bool:
    """A line that ends with it has lost its space, as it does to programs that shrink SVG files."""
    return letter.isascii() and letter not in " -/"
