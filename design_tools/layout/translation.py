"""Putting a translation in a text layer's place, in the room that the layout has for it."""

from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.arrangement import Stack
from design_tools.document.document import Page
from design_tools.document.layers import Frame, Text
from design_tools.document.type_styles import ParagraphStyle, TextStyle
from design_tools.layout.mirroring import opposite
from design_tools.layout.overruns import OWN_MARGIN, container_of
from design_tools.layout.placed import OnPage, PlacedPage
from design_tools.layout.text_edges import alignment_share
from design_tools.text import icu
from design_tools.text.fonts import Fonts
from design_tools.text.languages import JOINED, least_line_height
from design_tools.text.spans import map_paragraphs, restyle_all, scaled_type, with_copy
from design_tools.text.typeset import typeset

SMALLEST, SMALLEST_UNWRAPPED = 0.5, 0.75  # shares of the original size
MOST_GROWTH = 1.4  # of the original height


def realigned(layer: Text) -> Text:
    """Aligned to the other side, whichever way its own words read."""

    def change(style: ParagraphStyle) -> ParagraphStyle:
        return replace(style, align=opposite(style.align))

    return map_paragraphs(layer, change)


def translated(layer: Text, text: str, language: str, font: str | None, turns: bool) -> Text:
    """With the direction, spacing and leading that the language needs. `turns` is for the other reading direction."""
    scripts, leading = {icu.script_of(character) for character in set(text)}, least_line_height(text)

    def character(style: TextStyle) -> TextStyle:
        spacing = 0 if scripts & JOINED else max(0, style.letter_spacing) if leading else style.letter_spacing
        axes = () if font else style.axes
        return replace(style, language=language, letter_spacing=spacing, font=font or style.font, axes=axes)

    def paragraph(style: ParagraphStyle) -> ParagraphStyle:
        return replace(
            style,
            direction="rtl" if icu.is_right_to_left(language) else "ltr",
            align=opposite(style.align) if turns and style.align in ("left", "right") else style.align,
            line_height=max(style.line_height, leading),
            drop_cap=None if scripts & JOINED else style.drop_cap,
        )

    return map_paragraphs(restyle_all(with_copy(layer, text), character), paragraph)


def free_room(here: OnPage, page: PlacedPage, share: float) -> tuple[float, float]:
    """How wide and tall a layer could grow on the page, keeping half of each gap. `share` is the side that it keeps."""
    own, (edges, inside) = here.bounds, container_of(here, page.page)
    if inside.width >= edges.width:
        margin = min(own.x - edges.x, edges.right - own.right, OWN_MARGIN * edges.width)
        inside = edges.inset((0, margin, 0, margin))
    left, right, below = own.x - inside.x, inside.right - own.right, inside.bottom - own.bottom
    family = {outer.layer.id for outer in (*here.ancestors, here)}
    stacks = {outer.layer.id for outer in here.ancestors if isinstance(outer.layer, Frame) and outer.layer.flow}
    for other in page.walk():
        box = other.bounds
        if other.layer.id in family or (other.layer.role == "decoration" and not box.contains(own)):
            continue
        if box.contains(own) and box.width < edges.width:  # a backdrop
            left, right = min(left, (own.x - box.x) / 2), min(right, (box.right - own.right) / 2)
            below = min(below, (box.bottom - own.bottom) / 2)
        elif box.y < own.bottom - 1 and box.bottom > own.y + 1:
            if stacks.isdisjoint(outer.layer.id for outer in other.ancestors):
                left = min(left, (own.x - box.right) / 2) if box.right <= own.x else left
                right = min(right, (box.x - own.right) / 2) if box.x >= own.right else right
        elif box.y >= own.bottom - 1 and box.x < own.right and box.right > own.x:
            is_pushed = other.layer.anchor or not stacks.isdisjoint(outer.layer.id for outer in other.ancestors)
            below = below if is_pushed else min(below, (box.y - own.bottom) / 2)
    spare = {0: right, 0.5: 2 * min(left, right), 1: left}[share]
    return own.width + max(0, spare, share_of_row(here)), min(own.height * MOST_GROWTH, own.height + max(0, below))


def share_of_row(here: OnPage) -> float:
    """An equal part of the room that is spare in the row of fixed width that a layer is in, or else 0."""
    for outer in reversed(here.ancestors):
        if isinstance(row := outer.layer, Frame) and row.width is not None:
            if not isinstance(row.flow, Stack) or row.flow.direction != "row":
                break
            taken = sum(child.bounds.width + row.flow.gap for child in outer.placed.children)
            return (outer.placed.box.inset(row.padding).width - taken) / (len(row.children) + 0.5) * outer.matrix.scale
    return 0


def kept_side(here: OnPage, page: PlacedPage, fonts: Fonts) -> float:
    """The side that a widthless layer grows from: its anchor's, the middle if it is centred, or its alignment's."""
    assert isinstance(here.layer, Text)
    for step in (here, *reversed(here.ancestors)):
        if step.layer.anchor and step.layer.anchor.x in (0, 0.5, 1):
            return step.layer.anchor.x or 0
    return 0.5 if is_centred(here, page) else alignment_share(here.layer, fonts)


def refitted(new: Text, here: OnPage, page: PlacedPage, fonts: Fonts) -> Text:
    """`new` at a size that fits where the layer `here` lies."""
    old, box, block = here.layer, here.placed.box, here.placed.text
    assert isinstance(old, Text)
    least = min(new.min_size or new.style.size, new.style.size * SMALLEST)
    if not block or new.flow.story or new.flow.track or (new.width is not None and new.height is not None):
        return replace(new, min_size=least)
    new = scaled_type(new, block.size / new.style.size)
    share, (width, height) = kept_side(here, page, fonts), (box.width, box.height)
    if not (here.matrix.b or new.flow.vertical):
        wide, tall = (side / (here.matrix.scale or 1) for side in free_room(here, page, share))
        width, height = wide if new.width is None else width, tall if new.height is None else height
    # Scripts with tall marks need more leading, but a single line does not.
    if len(block.lines) == 1:
        single = replace(new, min_size=block.size * SMALLEST_UNWRAPPED, flow=replace(new.flow, max_lines=1))
        single = map_paragraphs(single, lambda style: replace(style, line_height=old.paragraph.line_height))
        if not typeset(single, width, None, fonts).overflow:
            new = replace(single, flow=new.flow, min_size=new.min_size)
            return settled(new, typeset(single, width, None, fonts).size, width, box.width, share, fonts)
    size = typeset(replace(new, min_size=least), width, height, fonts).size
    return settled(new, size, width, box.width, share, fonts)


def with_frames_in_place(before: PlacedPage, after: PlacedPage, right_to_left: bool) -> Page:
    """A frame that hugs its text, such as a button, grows from the side where reading starts, unless it is centred."""
    widths, shifts = {here.layer.id: here.placed.box.width for here in after.walk()}, dict[str, float]()
    for here in before.walk():
        layer = here.layer
        if isinstance(layer, Frame) and layer.width is None and not (layer.anchor and layer.anchor.holds[0]):
            share = 0.5 if is_centred(here, before) else right_to_left
            shifts[layer.id] = (here.placed.box.width - widths[layer.id]) * share

    def shifted(frame: Frame) -> Frame:
        shift = shifts.get(frame.id)
        return replace(frame, x=frame.x + shift) if shift and isinstance(frame.x, int | float) else frame

    return tree.rewrite(after.page, Frame, shifted)


def is_centred(here: OnPage, page: PlacedPage) -> bool:
    return not here.ancestors and abs(here.bounds.center[0] - page.page.width / 2) < 0.01 * page.page.width


def settled(layer: Text, size: float, room: float, old_width: float, share: float, fonts: Fonts) -> Text:
    layer = replace(scaled_type(layer, size / layer.style.size), min_size=layer.min_size and min(layer.min_size, size))
    if layer.width is not None or layer.flow.vertical:
        return layer
    width = typeset(layer, None, None, fonts).width
    if width > room + 0.5:
        layer, width = replace(layer, width=room), room
    is_held = layer.anchor and layer.anchor.holds[0]
    if is_held or not isinstance(layer.x, int | float):
        return layer
    return replace(layer, x=layer.x - (width - old_width) * share * layer.matrix.a)
