"""Calls that may clear a finding. Each is tried before it is offered."""

import colorsys
import math
from functools import lru_cache

from design_tools.checks.findings import Fix
from design_tools.checks.lettering import Lettering
from design_tools.checks.scene import Scene
from design_tools.document.color import BLACK, WHITE, Color
from design_tools.document.geometry import Box, Point
from design_tools.document.luminance import contrast
from design_tools.layout.placed import OnPage


def moved(here: OnPage, dx: float, dy: float) -> Fix:
    """Moves a layer by a distance on the page."""
    steps = {axis: round(step, 1) for axis, step in (("dx", dx), ("dy", dy)) if abs(step) >= 0.05}
    return "move_layer", {"layer": here.layer.id} | steps


def moves(scene: Scene, here: OnPage, shifts: list[Point]) -> list[Fix]:
    """Shortest first. A layer moves alone, or with its stack or a small group, but not with a whole drawing."""
    movers = [here]
    for parent in reversed(here.ancestors):
        if getattr(parent.layer, "flow", None):
            movers[-1] = parent
        elif parent.bounds.area < scene.page.trim_box.area / 4:
            movers[1:] = [parent]
    return [
        moved(one, *shift) for one in movers for shift in sorted(shifts, key=lambda s: math.hypot(*s)) if any(shift)
    ]


def aside(scene: Scene, text: Lettering, obstacle: Box, gap: float) -> list[Fix]:
    """Only short moves. To carry a text across the page is to make another layout."""
    farthest = max(2 * text.size, 0.08 * scene.short_side)
    return moves(scene, text.here, [s for s in clear_of(text.ink, obstacle, gap) if math.hypot(*s) <= farthest])


def into(box: Box, room: Box) -> Point:
    def step(before: float, after: float) -> float:
        return math.ceil(before) if before > 0 else math.floor(min(0, after))

    return step(room.x - box.x, room.right - box.right), step(room.y - box.y, room.bottom - box.bottom)


def clear_of(box: Box, other: Box, gap: float) -> list[Point]:
    down, up = math.ceil(other.bottom + gap - box.y), math.floor(other.y - gap - box.bottom)
    return [(0, down), (0, up), (math.ceil(other.right + gap - box.x), 0), (math.floor(other.x - gap - box.right), 0)]


def restyled(text: Lettering, **style: object) -> Fix:
    return "format_text", {"layer": text.layer.id} | style


def shrunk(text: Lettering, share: float) -> Fix:
    return restyled(text, size=max(1, math.floor(text.block.size * share)))


def resized(here: OnPage, **sides: float) -> Fix:
    """`sides` are in the layer's own units."""
    return "resize_layer", {"layer": here.layer.id} | {
        side: math.ceil(length * here.matrix.scale) for side, length in sides.items()
    }


def more_pages(last_frame: OnPage) -> Fix:
    return "thread_text", {"layers": [last_frame.layer.id], "add_pages": True}


def brought_inside(scene: Scene, text: Lettering, room: Box) -> list[Fix]:
    """Move it in; or, if it is too long for that, wrap it or shrink it."""
    ink, fixes = text.ink, []
    if ink.width <= room.width and ink.height <= room.height:
        fixes += moves(scene, text.here, [into(ink, room)])
    if (width := room.right - text.here.bounds.x) > 3 * text.size and ink.right > room.right:
        fixes.append(resized(text.here, width=(width - 1) / text.here.matrix.scale))
    if (share := min(ink.overlap(room).width / ink.width, ink.overlap(room).height / ink.height)) > 0.2:
        fixes += [shrunk(text, share * 0.97), shrunk(text, share * 0.8)]
    return fixes


def content_box(scene: Scene) -> Box:
    """Where text belongs: inside the margins and the safe area, and off the very edge."""
    page = scene.page
    edge = 3 * scene.doc.dpi / 25.4 if scene.printed else 0.02 * min(page.width, page.height)
    top, right, bottom, left = (max(m or edge, safe) for m, safe in zip(page.margins, page.safe_area, strict=True))
    return page.trim_box.inset((top, right, bottom, left))


def least_contrast(color: Color, backdrop: tuple[float, float]) -> float:
    own, (dark, light) = color.luminance, backdrop
    return max(1, contrast(own, light), contrast(dark, own))


@lru_cache(1024)
def legible_color(color: Color, backdrop: tuple[float, float], wanted: float) -> Color:
    """The nearest tint or shade of a colour that stands out from a range of luminance, or else black or white."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in color.rgb))
    for level in sorted((step / 25 for step in range(26)), key=lambda level: abs(level - lightness)):
        red, green, blue = (round(255 * channel) for channel in colorsys.hls_to_rgb(hue, level, saturation))
        if least_contrast(tried := Color(red=red, green=green, blue=blue), backdrop) >= wanted:
            return tried
    return max(BLACK, WHITE, key=lambda plain: least_contrast(plain, backdrop))
