"""Programs measure curves, place underlines and kern across styles differently. Mostly it does not show."""

import unicodedata

from design_tools.document.layers import Layer, Text
from design_tools.formats.rebuilding.proof import difference, on_grid, our_picture, with_saved_pixels
from design_tools.formats.svg.flatten import PROBE_SIDE, Excerpt, bare
from design_tools.formats.svg.scope import Scope, Unsupported
from design_tools.formats.svg.source import Element

REASON = "text that would be set visibly otherwise"


def spaces_plainly(character: str) -> bool:
    """It takes letter spacing by itself, as joined scripts, marks and emoji sequences do not."""
    kind = unicodedata.category(character)
    return character.isascii() or kind in ("Lu", "Ll") or (kind[0] in "NPSZ" and character < "\U00010000")


def is_doubtful(layer: Text, element: Element, scope: Scope) -> bool:
    """Only where resvg can judge: with the real fonts, and nothing that it does not know."""
    styles = {span.style for span in layer.runs()}
    if layer.paragraph.direction == "rtl" or element.get("aria-label"):
        return False
    if any(style.features or style.case != "none" or not scope.job.typefaces.has(style) for style in styles):
        return False
    if any(axis.tag == "opsz" for style in styles for axis in scope.job.typefaces.face(style).shaper.face.axis_infos):
        return False  # it would choose another optical size
    cuts = {(style.font, style.size, style.weight, style.italic, style.baseline_shift) for style in styles}
    is_spaced = any(style.letter_spacing for style in styles) and not all(map(spaces_plainly, layer.text))
    is_ruled = any(style.underline or style.strikethrough for style in styles)
    return len(cuts) > 1 or is_spaced or is_ruled or bool(element.xpath("*[@textLength]"))


def as_drawn(layer: Layer, element: Element, scope: Scope, outer: Scope) -> Layer:
    """Where it would show on the whole page, the text keeps resvg's pixels until it is edited."""
    if not scope.job.proves_text:
        return layer
    placed, excerpt = scope.job.typefaces.placed(layer), Excerpt(bare(element, "filter"), scope, outer)
    area = on_grid(scope.job.page, size := 2 * PROBE_SIDE / max(scope.job.page[2:]))
    if (difference(our_picture((placed,), area, size), excerpt.drawn(area, size), 2) > 24).mean() < 0.004:
        return layer
    if not isinstance(layer, Text) or not (cutting := excerpt.cutting(scope.job.page)):
        raise Unsupported(REASON)
    scope.job.reasons[layer.id] = f"{REASON}; it shows as pixels until it is edited"
    return with_saved_pixels(placed, cutting)
