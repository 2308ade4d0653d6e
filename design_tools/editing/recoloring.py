"""Finding the colours that a design uses, and swapping them."""

import math
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from design_tools.context import Reply
from design_tools.document import tree
from design_tools.document.color import Color, tinted
from design_tools.document.document import Document, Page
from design_tools.document.harmony import difference
from design_tools.document.layers import Container, Frame, Layer
from design_tools.errors import DesignError

CHANGES_SHOWN = 24


def recolored(
    doc: Document, layers: list[str] | None, page: int | str | None, change: Callable[[Color], Color]
) -> Document:
    """Changes every colour in the layers named, or else on one page or all. Locked layers and codes are passed over."""

    def visit(layer: Layer) -> Layer:
        is_code = isinstance(layer, Frame) and layer.is_code
        return layer if layer.locked or is_code else whole(layer)

    def whole(holder: Any) -> Any:
        if not isinstance(holder, Container | Page):
            return tree.rewrite(holder, Color, change)
        bare, children = replace(holder, children=()), tuple(map(visit, holder.children))
        own = tree.rewrite(bare, Color, change)
        return holder if own is bare and children == holder.children else replace(own, children=children)

    if layers:
        chosen = tree.find_all(doc, layers)
        ids = {found.layer.id for found in chosen}
        return tree.substitute(
            doc, [f for f in chosen if ids.isdisjoint(f.ids[:-1])], lambda found: [whole(found.layer)]
        )
    if page is not None:
        return doc.with_page(whole(doc.page(page)))
    pages, masters, styles = (tuple(map(whole, kind)) for kind in (doc.pages, doc.masters, doc.styles))
    return replace(doc, pages=pages, masters=masters, styles=styles)


def colors_in(doc: Document, layers: list[str] | None, page: int | str | None) -> list[Color]:
    """Opaque, at full strength, and each once."""
    seen: dict[Color, None] = {}

    def notice(color: Color) -> Color:
        if color.alpha:
            seen[untinted(doc, color)] = None
        return color

    recolored(doc, layers, page, notice)
    return list(seen)


def untinted(doc: Document, color: Color) -> Color:
    full = (swatch for swatch in doc.swatches if swatch.swatch == color.swatch and swatch.tint > color.tint)
    return replace(next(full, color), alpha=1)


def swapped(doc: Document, layers: list[str] | None, page: int | str | None, swaps: dict[Color, Color]) -> Reply:
    """Each use keeps its own opacity and tint."""

    def change(color: Color) -> Color:
        if (new := swaps.get(full := untinted(doc, color))) is None:
            return color
        return replace(tinted(new, color.tint / full.tint if full.tint else 1), alpha=color.alpha * new.alpha)

    changes = {old.swatch or old.hex: new.swatch or new.hex for old, new in list(swaps.items())[:CHANGES_SHOWN]}
    return Reply({"changed": changes}, doc=recolored(doc, layers, page, change))


def like(used: list[Color], wanted: Color, tolerance: float = 0) -> list[Color]:
    near = [c for c in used if c.rgb == wanted.rgb or (tolerance and difference(c, wanted) <= tolerance)]
    if not near:
        hint = ", ".join(color.hex for color in sorted(used, key=lambda color: math.dist(color.rgb, wanted.rgb))[:6])
        raise DesignError(f"nothing unlocked there is {wanted.hex}; the nearest colours in use are: {hint or 'none'}")
    return near


def by_lightness(used: list[Color], palette: list[Color]) -> dict[Color, Color]:
    """Dark goes to dark and light to light. Colours stay distinct if the palette has enough."""
    levels = sorted({color.luminance ** (1 / 3) for color in used})
    ordered = sorted(palette, key=lambda color: color.luminance)

    def chosen(color: Color) -> Color:
        level = color.luminance ** (1 / 3)
        if len(levels) == 1:
            return palette[0]
        spread = (level - levels[0]) / (levels[-1] - levels[0])
        share = levels.index(level) / (len(levels) - 1) if len(levels) <= len(palette) else spread
        return ordered[int(share * (len(ordered) - 1) + 0.5)]

    return {color: chosen(color) for color in used}
