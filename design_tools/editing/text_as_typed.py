"""Text that is read back as SVG, in the form in which someone would have typed it."""

import re
from collections.abc import Iterable

from lxml import etree
from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.layers import Container, Layer, Text
from design_tools.document.type_styles import Fonts, ParagraphStyle, TextStyle
from design_tools.formats.svg import values
from design_tools.formats.svg.fonts import CASES
from design_tools.formats.svg.source import Element
from design_tools.layout.placed import Placed
from design_tools.layout.text_edges import alignment_share
from design_tools.text.fonts import face_for
from design_tools.text.spans import restyle_all, scaled_type
from design_tools.text.typeset import typeset

ANCHORS = {0.5: "middle", 1: "end"}
CASE_NAMES = {case: name for name, case in CASES.items()}
OPTICAL_SIZE = re.compile(r"'opsz' ([\d.]+),?")


def as_set(layer: Layer, placed: Placed, fonts: Fonts) -> Layer:
    """With its text held at the fitted size and the optical size that it has now, which scaling would change."""
    if isinstance(layer, Container) and layer.children:
        pairs = zip(layer.children, placed.children, strict=True)
        return replace(layer, children=tuple(as_set(child, at, fonts) for child, at in pairs))
    if not (isinstance(layer, Text) and placed.text):
        return layer

    def held(style: TextStyle) -> TextStyle:
        optical = {tag: value for tag, value in face_for(style, fonts).axes if tag == "opsz"}
        return replace(style, axes=tuple((dict(style.axes) | optical).items()))

    return restyle_all(scaled_type(layer, placed.text.size / layer.style.size), held)


def drop_optical_size(root: Element, layers: Iterable[Layer]) -> None:
    """Wherever the layers themselves do not state it."""
    own = {f"{value:g}" for style in tree.parts(tuple(layers), TextStyle) for tag, value in style.axes if tag == "opsz"}
    for element in root.xpath("//*[contains(@style, 'opsz')]"):
        css = OPTICAL_SIZE.sub(lambda found: found[0] * (found[1] in own), element.attrib.pop("style"))
        if css := re.sub(r";?font-variation-settings:$|,$", "", css):
            element.set("style", css)


def as_typed(text: Element, layer: Text, fonts: Fonts) -> None:
    """Text in one style is written as its copy, so that it still wraps, fits and aligns once it is edited."""
    width = layer.width if isinstance(layer.width, int | float) else None
    block = typeset(layer, width, None, fonts)
    is_plain = len(text) and not layer.spans and all(set(line.attrib) <= {"x", "y"} for line in text)
    setting = ParagraphStyle(align=layer.paragraph.align, line_height=layer.paragraph.line_height)
    if not is_plain or layer.paragraph != setting or layer.flow.story or layer.flow.columns > 1:
        return
    if (width is None and len(block.lines) > 1) or not block.lines[0].text.strip() or text[0].get("x") is None:
        return
    first, share = block.lines[0].box, alignment_share(layer, fonts)
    written_share = next((at for at, name in ANCHORS.items() if name == text.get("text-anchor")), 0)
    left = float(text[0].get("x")) - first.x - first.width * written_share
    own = {"x": values.written(left + (width or block.width) * share), "y": text[0].get("y")}
    own |= {"text-anchor": ANCHORS.get(share), "text-transform": CASE_NAMES.get(layer.style.case)}
    if width:
        own |= {"inline-size": values.written(width), "line-height": values.written(layer.paragraph.line_height)}
        own["text-align"] = "justify" if layer.paragraph.align == "justify" else None
    if width and layer.min_size and layer.flow.max_lines:
        own |= {"data-max-lines": str(layer.flow.max_lines), "data-min-size": values.written(layer.min_size)}
    for key in ("aria-label", "data-width", "data-align", "word-spacing"):
        text.attrib.pop(key, None)
    text.attrib.update({key: value for key, value in own.items() if value})
    text[:] = []
    text.text, *lines = layer.text.split("\n")
    for line in lines:
        etree.SubElement(text, "br").tail = line
