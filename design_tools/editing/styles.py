"""Giving a layer a named style."""

from typing import Any

from msgspec.structs import asdict, replace

from design_tools.document.layers import Layer, Text
from design_tools.document.styles import Style
from design_tools.text.spans import restyle_paragraphs, restyled

CHARACTER = ("font", "size", "weight", "italic", "letter_spacing", "case", "fill", "stroke")
PARAGRAPH = ("line_height", "space_before", "space_after", "align", "keep_with_next", "starts_page")


def look_of(layer: Layer) -> dict[str, Any]:
    """The layer's value for each setting of a style that applies to its kind."""
    look = {
        key: getattr(layer, key) for key in ("fill", "stroke", "radius", "opacity", "effects") if hasattr(layer, key)
    }
    if isinstance(layer, Text):
        look |= {key: getattr(layer.style, key) for key in CHARACTER}
        look |= {key: getattr(layer.paragraph, key) for key in PARAGRAPH}
    return look


def styled(layer: Layer, style: Style, earlier: Style | None = None) -> Layer:
    """With the `earlier` definition, what the layer has since changed for itself is kept."""
    own = look_of(layer)
    new = {key: value for key, value in asdict(style).items() if key in own and value is not None}
    if earlier:
        new = {key: value for key, value in new.items() if getattr(earlier, key) in (None, own[key])}
    if isinstance(layer, Text):
        layer = restyled(layer, **{key: new.pop(key) for key in CHARACTER if key in new})
        layer = restyle_paragraphs(layer, None, **{key: new.pop(key) for key in PARAGRAPH if key in new})
    return replace(layer, **new, style_name=style.name)
