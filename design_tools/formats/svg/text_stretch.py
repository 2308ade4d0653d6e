"""Text whose letters are widened or narrowed to a length."""

from collections.abc import Callable

from design_tools.document.geometry import scaling, translation
from design_tools.document.layers import Layer
from design_tools.formats.svg import values
from design_tools.formats.svg.flatten import bare
from design_tools.formats.svg.geometry import object_box
from design_tools.formats.svg.scope import Scope
from design_tools.formats.svg.source import Element


def at_length(element: Element, scope: Scope, set_text: Callable[[Element, Scope], Layer | None]) -> Layer | None:
    """One stretched line is the plain line under a matrix, about its anchor. Any other text is set as it is."""
    length, starts = scope.x(element.get("textLength")), values.words(element.get("x", "0"))
    is_one_line = len(starts) == 1 and not element.xpath(".//*[@x or @y or @href]")
    if element.get("lengthAdjust") != "spacingAndGlyphs" or length <= 0 or not is_one_line:
        return set_text(element, scope)
    plain, x = bare(element, "textLength", "lengthAdjust"), scope.x(starts[0])
    if not (natural := object_box(set_text(plain, scope), scope).width):
        return None
    return set_text(plain, scope.moved(translation(x, 0) @ scaling(length / natural, 1) @ translation(-x, 0)))
