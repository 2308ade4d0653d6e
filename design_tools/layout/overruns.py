"""Text with no width that would run off its page or frame."""

from msgspec.structs import replace

from design_tools.document.document import Page
from design_tools.document.geometry import Box
from design_tools.document.layers import Frame, Text
from design_tools.layout.placed import OnPage
from design_tools.text.fonts import Fonts
from design_tools.text.typeset import typeset

OWN_MARGIN = 0.06  # of the container's width, where it has no margins
NARROWEST = 0.25  # of the container's width; text with less room was put over the edge on purpose


def container_of(here: OnPage, page: Page) -> tuple[Box, Box]:
    """The edges and margins of the nearest frame that has a width, or the page, less the padding in between."""
    edges, inside, left, right = page.trim_box, page.trim_box.inset(page.insets), 0.0, 0.0
    for outer in reversed(here.ancestors):
        if isinstance(frame := outer.layer, Frame):
            if frame.width is not None:
                edges, inside = outer.bounds, outer.matrix.box(outer.placed.box.inset(frame.padding))
                break
            left, right = left + frame.padding[3], right + frame.padding[1]
    return edges.inset((0, right, 0, left)), inside.inset((0, right, 0, left))


def room_for(here: OnPage, page: Page) -> float | None:
    """The width at which an overrunning text layer should wrap, or None if it is fine as it is."""
    layer, matrix, bounds = here.layer, here.matrix, here.bounds
    assert isinstance(layer, Text)
    if not layer.flow.stays_inside or layer.width is not None or layer.flow.vertical or layer.flow.track:
        return None
    edges, inside = container_of(here, page)
    past_left, past_right = bounds.x < edges.x - 0.5, bounds.right > edges.right + 0.5
    is_held = any(step.layer.anchor and step.layer.anchor.holds[0] for step in (*here.ancestors, here))
    if matrix.b or matrix.c or matrix.a <= 0 or not (past_left or past_right) or (past_left and not is_held):
        return None
    if inside.width >= edges.width:
        nearest = max(bounds.x - edges.x, edges.right - bounds.right)
        margin = OWN_MARGIN * edges.width if past_left and past_right else min(nearest, 2 * OWN_MARGIN * edges.width)
        inside = edges.inset((0, margin, 0, margin))
    room = (inside.right if past_right else bounds.right) - (inside.x if past_left else bounds.x)
    return room / matrix.a if room >= NARROWEST * edges.width else None


def kept_inside(layer: Text, room: float, height: float | None, fonts: Fonts) -> tuple[Text, float]:
    """How to set the layer, and its width. With a `min_size` it shrinks first, and wraps only if that fails."""
    unwrapped = replace(layer, flow=replace(layer.flow, max_lines=layer.text.count("\n") + 1))
    block = typeset(unwrapped, room, height, fonts)
    if layer.min_size and not block.overflow:
        return unwrapped, room
    return layer, typeset(layer, room, height, fonts).width if layer.min_size is None else room
