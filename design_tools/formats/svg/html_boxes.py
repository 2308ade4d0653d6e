"""As much of CSS layout as labels use: blocks, boxes that shrink to fit, and rows. Lengths are the page's."""

from dataclasses import dataclass, field
from typing import NamedTuple

import uharfbuzz as hb
from msgspec.structs import replace

from design_tools.document.geometry import Box
from design_tools.document.layers import Text
from design_tools.document.type_styles import Highlight, TextStyle
from design_tools.formats.rebuilding.lettering import ANCHORS
from design_tools.formats.svg import values
from design_tools.formats.svg.characters import Chain
from design_tools.formats.svg.css_rules import SIDES
from design_tools.formats.svg.html_flow import Item, display_of, holds_cells, is_row, items_in
from design_tools.formats.svg.paints import color_of
from design_tools.formats.svg.paragraphs import Paragraph, alignment, line_reach, text_from
from design_tools.formats.svg.scope import Scope, Unsupported
from design_tools.formats.svg.source import Element
from design_tools.formats.svg.text import style_of
from design_tools.limits import MAX_LENGTH, within
from design_tools.text.face import Face
from design_tools.text.spans import from_pieces

SHARES = ANCHORS | {"end": 1, "flex-end": 1, "middle": 0.5, "bottom": 1, "space-around": 0.5, "space-evenly": 0.5}
MOST_TRIES = 40  # widths that each element is laid out at, on average; nested rows multiply them
SHRINKING = ("inline-block", "inline-flex", "table", "table-cell", "inline-table")


class Part(NamedTuple):
    """An element's own box, or the text in one."""

    box: Box
    source: Text | tuple[Element, Scope]
    wraps_at: float | None = None


class Laid(NamedTuple):
    width: float
    height: float
    parts: list[Part]
    needs: float  # the width that it would shrink to
    margins: tuple[float, float] = (0, 0)  # above and below, which collapse with its neighbours'

    def at(self, x: float, y: float) -> list[Part]:
        return [part._replace(box=part.box.moved(x, y)) for part in self.parts]


def browser_leading(face: Face, size: float, height: float | None) -> tuple[float, float]:
    """A browser rounds a font's metrics, and the room above them, to whole pixels."""
    ascent, descent = (round(side * size) for side in face.metrics[:2])
    gap = face.shaper.get_metric_position_with_fallback(hb.OTMetricsTag.HORIZONTAL_LINE_GAP) / face.shaper.face.upem
    height = ascent + descent + round(gap * size) if height is None else height
    above = ascent + (height - ascent - descent) // 2
    return above, height - above


def html_style(chain: Chain) -> TextStyle:
    style = style_of(chain, lambda: Box(0, 0, 1, 1))
    for element, scope in chain[1:]:
        if (ground := color_of(element.get("background-color"), scope)) and ground.alpha:
            style = replace(style, highlight=Highlight(paint=ground, padding=0))
    return style


def share_of(keywords: str) -> float:
    """Of the spare room, that which goes before."""
    return SHARES.get(keywords.rpartition(" ")[2], 0)


def size_of(element: Element, scope: Scope, name: str, whole: float | None) -> float | None:
    if not (given := values.quantity(element.get(name))) or (given[1] == "%" and whole is None):
        return None
    size = scope.length(element.get(name), 0, (whole or 0) / scope.matrix.scale) * scope.matrix.scale
    within(abs(size), 10 * MAX_LENGTH, f"pixels in the {name} of an HTML box")
    return size


def shrinks_to_fit(element: Element) -> bool:
    return display_of(element) in SHRINKING and not holds_cells(element.getparent())


def border_width(element: Element, scope: Scope) -> float:
    words = element.get("border", "").split()
    if not {"solid", "dashed", "dotted", "double"} & set(words):
        return 0
    return max(0, next((scope.length(word) for word in words if values.quantity(word)), 3)) * scope.matrix.scale


@dataclass
class Layout:
    scope: Scope
    items: dict[Element, list[Item]] = field(default_factory=dict)
    known: dict[tuple[Element, float, float | None], Laid] = field(default_factory=dict)

    def item(self, item: Item, room: float, tall: float | None, shrinks: bool) -> Laid:
        return self.text(item, room, shrinks) if isinstance(item, list) else self.box(*item, room, tall, shrinks)

    def text(self, paragraphs: list[Paragraph], room: float, shrinks: bool) -> Laid:
        typefaces, layer = self.scope.job.typefaces, text_from(paragraphs, html_style, browser_leading)
        block = typefaces.set(layer)
        needs, wraps_at = block.width, None
        chains = (one.chain for paragraph in paragraphs for one in paragraph.characters)
        if any(chain[-1][1].style.get("white-space") not in ("nowrap", "pre") for chain in chains):
            words = ((layer.text[start:end].replace(" ", "\n"), style) for start, end, style in layer.runs())
            # A browser lets a long word stick out, where we would break it. Other scripts break between letters.
            longest = typefaces.set(from_pieces(layer, words)).width if max(layer.text, default="") < "\u0e00" else 0
            wraps_at = min(max(room, longest, 1) + 0.01, MAX_LENGTH)
            needs, block = min(needs, max(room, longest)), typefaces.set(layer, wraps_at)
        width = needs if shrinks else room
        x = max(0, width - (wraps_at or needs)) * share_of(layer.paragraph.align)
        # Our own first line is held open by its letters only.
        y = line_reach(paragraphs[0], browser_leading)[0] - block.lines[0].baseline if block.lines else 0
        if shrinks and wraps_at:
            x = (needs - wraps_at) * share_of(layer.paragraph.align)
        return Laid(width, block.height, [Part(Box(x, y, wraps_at or needs, block.height), layer, wraps_at)], needs)

    def box(self, element: Element, scope: Scope, room: float, tall: float | None, shrinks: bool) -> Laid:
        margin, padding = (
            [size_of(element, scope, f"{edge}-{side}", room) or 0 for side in SIDES] for edge in ("margin", "padding")
        )
        top, right, bottom, left = (max(0, side) + border_width(element, scope) for side in padding)
        across, down = (left + right, top + bottom) if element.get("box-sizing") == "border-box" else (0, 0)
        given, height = size_of(element, scope, "width", room), size_of(element, scope, "height", tall)
        around = margin[1] + margin[3] + left + right
        width = max(0, room - around if given is None else given - across)
        if (most := size_of(element, scope, "max-width", room)) is not None:
            width = min(width, max(0, most - across))
        height = None if height is None else max(0, height - down)
        content = self.content(element, scope, width, height)
        if given is None and (shrinks or shrinks_to_fit(element)):
            content = rewrapped(self.content(element, scope, width := content.needs, height), content)
        # The margins of a plain block's first and last child are its own.
        is_open = display_of(element) == "block" and not shrinks
        passes = is_open and not top, is_open and not bottom and height is None
        above, below = (0 if passed else gap for passed, gap in zip(passes, content.margins, strict=True))
        if height is None:
            height = min(above + content.height + below, size_of(element, scope, "max-height", tall) or float("inf"))
        own = Box(margin[3], 0, left + width + right, top + height + bottom)
        if element.get("margin-left") == "auto":
            own = own._replace(x=(room - own.width) / (2 if element.get("margin-right") == "auto" else 1))
        margins = margin[0], margin[2]
        above_it, below_it = (max(a, b) if on else a for a, b, on in zip(margins, content.margins, passes, strict=True))
        parts = [Part(own, (element, scope)), *content.at(own.x + left, top + above)]
        needs = around + (content.needs if given is None else width)
        return Laid(around + width, own.height, parts, needs, (above_it, below_it))

    def content(self, element: Element, scope: Scope, room: float, tall: float | None) -> Laid:
        if (key := (element, round(room, 3), tall)) not in self.known:
            if len(self.known) > MOST_TRIES * (len(self.items) + 1):
                raise Unsupported("HTML too intricate to lay out")
            if element not in self.items:
                self.items[element] = items_in(element, scope)
            arranged = self.row if is_row(element) else self.column
            self.known[key] = arranged(element, scope, self.items[element], room, tall)
        return self.known[key]

    def column(self, element: Element, scope: Scope, items: list[Item], room: float, tall: float | None) -> Laid:
        is_flex, cross = display_of(element).endswith("flex"), element.get("align-items", "stretch")
        laid = [self.item(item, room, tall, is_flex and cross != "stretch") for item in items]
        parts, y = list[Part](), 0.0
        for number, (item, one) in enumerate(zip(items, laid, strict=True)):
            y += max(laid[number - 1].margins[1], one.margins[0]) if number else 0
            is_inline = not isinstance(item, list) and display_of(item[0]).startswith("inline")
            x = max(0, room - one.width) * share_of(alignment(scope)) * is_inline
            parts += one.at((room - one.width) * share_of(cross) if is_flex else x, y)
            y += one.height
        margins = (laid[0].margins[0], laid[-1].margins[1]) if laid else (0, 0)
        whole = Laid(room, y, parts, max((one.needs for one in laid), default=0), margins)
        drop = (tall - y) * share_of(element.get("justify-content", "")) if is_flex and tall is not None else 0
        return whole._replace(parts=whole.at(0, drop))

    def row(self, element: Element, scope: Scope, items: list[Item], room: float, tall: float | None) -> Laid:
        is_table = holds_cells(element)
        each = room / max(1, len(items))
        laid = [self.item(item, room, tall, True) for item in items]
        needs = sum(one.needs for one in laid)
        if is_table:  # columns of one width, so that the rows line up without knowing of each other
            needs = max((one.needs for one in laid), default=0) * len(laid)
            laid = [self.item(item, each, None, False) for item in items]
        elif needs > room and len(items) > 1:
            laid = [
                self.item(item, room * one.needs / needs, tall, True) for item, one in zip(items, laid, strict=True)
            ]
        height = max((one.height + sum(one.margins) for one in laid), default=0) if tall is None else tall
        x, parts = (room - sum(one.width for one in laid)) * share_of(element.get("justify-content", "")), []
        for item, one in zip(items, laid, strict=True):
            cell = item[0] if is_table and not isinstance(item, list) else None
            upright = element.get("align-items") if cell is None else cell.get("vertical-align")
            parts += one.at(x, one.margins[0] + (height - one.height - sum(one.margins)) * share_of(upright or ""))
            x += one.width
        return Laid(room, height, parts, min(needs, room) if len(items) > 1 else needs)


def rewrapped(tight: Laid, roomy: Laid) -> Laid:
    """Shrinking a box breaks no line anew, so its text keeps the room that it had, to use when it is edited."""
    parts = []
    for part, before in zip(tight.parts, roomy.parts, strict=True):
        if isinstance(part.source, Text) and part.wraps_at and before.wraps_at and is_even(part.source):
            x = part.box.x - (before.wraps_at - part.wraps_at) * share_of(part.source.paragraph.align)
            part = Part(part.box._replace(x=x, width=before.wraps_at), part.source, before.wraps_at)
        parts.append(part)
    return tight._replace(parts=parts)


def is_even(layer: Text) -> bool:
    """All of its paragraphs are aligned alike."""
    return all((span.style.paragraph or layer.paragraph).align == layer.paragraph.align for span in layer.spans)
