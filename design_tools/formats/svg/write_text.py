"""Text as <text> with its fonts embedded, or as outlines."""

import hashlib
import re
import unicodedata
from itertools import pairwise

import skia

from design_tools.document.color import Color
from design_tools.document.geometry import IDENTITY, Box, Point, scaling, translation
from design_tools.document.layers import Text
from design_tools.document.paint import Gradient
from design_tools.formats.exporting import legal
from design_tools.formats.rebuilding.lettering import ANCHORS, letters_of
from design_tools.formats.svg.sheet import XML, Attributes, Sheet, data_url, given, node
from design_tools.formats.svg.source import Element
from design_tools.formats.svg.write_paints import drawn, painted, path_node, stroked
from design_tools.render.glyphs import decoration_path, draw_text, glyph_outlines, layer_space_path, run_path
from design_tools.render.surface import Surface, blank, skia_matrix, to_pillow
from design_tools.text.block import GlyphRun, Line, TextBlock
from design_tools.text.face import Face
from design_tools.text.subsetting import static_font
from design_tools.text.widths import word_spacing
from design_tools.vector.outlines import transformed

RIGHT_TO_LEFT_MARK = "\u200f"
EMOJI_SIDE = 256  # pixels
TEXT_ANCHORS = {"center": "middle", "right": "end"}


def text_nodes(sheet: Sheet, layer: Text, block: TextBlock, box: Box) -> list[Element]:
    """`box` is the layer's, moved to where the text is written."""
    onto_box = translation(box.x, box.y)
    rules = [
        part
        for rule in block.decorations
        for part in drawn(sheet, path_node(transformed(decoration_path(rule), onto_box)), box, rule.paint, None)
    ]
    runs = [run for run in block.runs if run.glyphs and run.text.strip()]
    if sheet.job.outline_text or not all(map(can_be_live, runs)):
        if not sheet.job.outline_text:
            sheet.outlined.append(layer.name)
        shapes = [part for run in runs for part in outlined(sheet, run, box)]
        return [node("g", *rules, *shapes, role="img", aria_label=" ".join(line.text for line in block.lines))]
    if len(runs) > 1 and any(run.right_to_left for run in runs):  # browsers would reorder runs that share a <text>
        return rules + [text_node(sheet, [Line((run,), run.text, run.box, 0, True)], box, "left") for run in runs]
    if not runs:
        return rules
    element = text_node(sheet, [line for line in block.lines if line.text.strip()], box, layer.paragraph.align)
    copy = (block.part or layer).text
    is_plain = len(block.lines) == 1 and (element.get("text-anchor") or layer.paragraph.align in ("start", "left"))
    if not is_plain and letters_of(copy) == letters_of("".join(element.itertext())):
        wraps = layer.width is not None or not all(line.ends_paragraph for line in block.lines)
        given(element, {"aria-label": copy, "data-align": layer.paragraph.align})
        given(element, {"data-width": box.width if wraps else None})
    return [*rules, element]


def can_be_live(run: GlyphRun) -> bool:
    """Not if a browser would have to turn, thicken or slant the letters, or would show a stroke inside them."""
    if run.matrix != IDENTITY or run.upright or run.face.synthetic_bold or run.face.synthetic_slant:
        return False
    stroke, fill = run.style.stroke, run.style.fill
    if not stroke:
        return True
    is_behind = stroke.align == "center" and stroke.behind_fill
    if isinstance(fill, Color) and fill.alpha == 1:
        return is_behind or stroke.align == "outside"
    is_covered = isinstance(fill, Gradient) and all(stop.color.alpha == 1 for stop in fill.stops)
    return is_behind and (is_covered or not has_overlaps(run))


def has_overlaps(run: GlyphRun) -> bool:
    """Variable fonts build letters of overlapping pieces, and a browser strokes every piece."""
    pieces, whole = (perimeter(path) for path in (glyph_outlines(run), run_path(run)))
    return pieces - whole > run.size / 50


def perimeter(path: skia.Path) -> float:
    measure = skia.PathMeasure(path, False, 10)
    length = measure.getLength()
    while measure.nextContour():
        length += measure.getLength()
    return float(length)


def outlined(sheet: Sheet, run: GlyphRun, box: Box) -> list[Element]:
    if not run.face.is_color:
        path = transformed(layer_space_path(run), translation(box.x, box.y))
        return drawn(sheet, path_node(path), box, run.style.fill, run.style.stroke)
    area = run.matrix.box(run.box.grown(run.size / 4))
    zoom = max(sheet.scale, EMOJI_SIDE / run.size)
    surface = Surface(blank(Box(0, 0, area.width * zoom, area.height * zoom)).pixels)
    surface.canvas.setMatrix(skia_matrix(scaling(zoom, zoom) @ translation(-area.x, -area.y)))
    draw_text(surface.canvas, TextBlock((Line((run,), run.text, run.box, 0, True),), 0, 0, run.size), box)
    place = Box(box.x + area.x, box.y + area.y, surface.view.width / zoom, surface.view.height / zoom)
    return [sheet.picture(to_pillow(surface.pixels), place)]


def text_node(sheet: Sheet, lines: list[Line], box: Box, align: str) -> Element:
    element = node("text")
    element.set(f"{XML}space", "preserve")
    for line in lines:
        runs = [run for run in line.runs if run.glyphs]
        flows = all(runs_on(one, other) for one, other in pairwise(runs))
        # Programs disagree on whether the spacing after the last letter counts, so a spaced line hangs from its left.
        anchor = TEXT_ANCHORS.get(align) if flows and not runs[-1].style.letter_spacing else None
        for run in runs:
            span = given(node("tspan"), look_of(sheet, run, box))
            span.text = copy_of(run)
            if run is runs[0] or not flows:
                x = run.box.x + (runs[-1].box.right - run.box.x) * ANCHORS[align if anchor else "left"]
                given(span, {"x": box.x + x, "y": box.y + origin_of(run)[1]})
            sheet.characters.setdefault(run.face, set()).update(span.text)
            element.append(given(span, {"text-anchor": anchor}))
    for name, value in element[0].items():
        if name not in ("x", "y", "style") and all(span.get(name) == value for span in element):
            element.set(name, value)
            for span in element:
                del span.attrib[name]
    return element


def origin_of(run: GlyphRun) -> Point:
    heights = [y for _, y in run.positions]
    return run.box.x, max(heights, key=heights.count) if len(heights) > 2 else heights[-run.right_to_left]


def runs_on(one: GlyphRun, other: GlyphRun) -> bool:
    return abs(one.box.right - other.box.x) + abs(origin_of(one)[1] - origin_of(other)[1]) < 0.01


def copy_of(run: GlyphRun) -> str:
    text = legal(run.text).replace("\xad", "-" * run.text.endswith("\xad")).replace("\t", " ")
    if run.right_to_left and {unicodedata.bidirectional(end) for end in text[:1] + text[-1:]} - {"R", "AL"}:
        return RIGHT_TO_LEFT_MARK + text + RIGHT_TO_LEFT_MARK  # or its punctuation would change sides
    return text


def look_of(sheet: Sheet, run: GlyphRun, box: Box) -> Attributes:
    style, face = run.style, run.face
    # Left to itself, a reader would choose the optical size by the size in pixels.
    optical = {tag: value for tag, value in face.axes if tag == "opsz" and style.optical_scale}
    axes = tuple((optical | dict(style.axes)).items())
    settings = {"font-feature-settings": style.features, "font-variation-settings": axes}
    css = ";".join(
        f"{name}:" + ",".join(f"'{tag}' {value:g}" for tag, value in pairs if tag.isalnum())
        for name, pairs in settings.items()
        if pairs
    )
    font: Attributes = {
        "class": class_of(face),
        "font-family": f"'{plain_name(face)}'",
        "font-size": run.size,
        "font-weight": None if face.weight == 400 else face.weight,
        "font-style": "italic" if face.italic else None,
        "letter-spacing": style.letter_spacing * run.size or None,
        "word-spacing": word_spacing(run),
        "style": css or None,
        f"{XML}lang": style.language or None,
    }
    edge = stroked(sheet, style.stroke, box) | ({"paint-order": "stroke"} if style.stroke else {})
    return font | painted(sheet, style.fill, box, reach=run.size) | edge


def plain_name(face: Face) -> str:
    return re.sub(r"[^\w .+-]", "", face.family)


def class_of(face: Face) -> str:
    return "font-" + hashlib.sha256(repr((face.family, face.weight, face.italic, face.axes)).encode()).hexdigest()[:6]


def font_faces(sheet: Sheet) -> Element:
    """Browsers take the embedded subsets. Editors skip `@supports`, and take the installed font of the same name."""
    faces, rules = [], []
    for face, characters in sheet.characters.items():
        data = static_font(face, text="".join(sorted(characters)) + " ", keep_glyph_ids=False)
        alias = f"subset-{hashlib.sha256(data).hexdigest()[:8]}"
        cut = f"font-weight:{face.weight};font-style:{'italic' if face.italic else 'normal'}"
        faces.append(f"@font-face{{font-family:{alias};{cut};src:url({data_url('font/ttf', data)})}}")
        rules.append(f".{class_of(face)}{{font-family:{alias},'{plain_name(face)}'}}")
    style = node("style")
    exact = "text{text-rendering:geometricPrecision}"
    style.text = "\n".join([*faces, f"@supports (display:block){{{''.join(rules)}{exact}}}"])
    return style
