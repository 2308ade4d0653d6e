"""Scaling and stretching layers in place."""

import math

from msgspec.structs import replace

from design_tools.context import Context
from design_tools.document.document import Document
from design_tools.document.geometry import IDENTITY, Box, Matrix, Point, scaling, translation
from design_tools.document.layers import Frame, Layer
from design_tools.document.scaling import scaled
from design_tools.document.tree import Found
from design_tools.document.units import Offset, Percent, resolve
from design_tools.errors import DesignError
from design_tools.layout.placed import OnPage
from design_tools.layout.repositioning import carried, offset_of, pinned, resting
from design_tools.limits import MAX_LENGTH


def frame_around(found: Found, here: OnPage) -> tuple[Matrix, Box]:
    """The space that x and y are measured in. A group has none of its own."""
    frames = [outer for outer in here.ancestors if isinstance(outer.layer, Frame)]
    return (frames[-1].matrix, frames[-1].placed.box) if frames else (IDENTITY, found.page.trim_box)


def require_sensible(layer: Layer, box: Box, factor: float) -> None:
    if (longest := max(box.width, box.height) * factor) > MAX_LENGTH or (box.area and longest < 0.1) or factor <= 0:
        raise DesignError(f"{layer.name!r} would be {longest:,.2f}px across; keep it from 0.1 to {MAX_LENGTH:,}")


def magnified(doc: Document, found: Found, factor: float, origin: Point) -> Layer:
    placed = resting(doc, found).placed
    require_sensible(found.layer, box := placed.bounds, factor)
    x, y = offset_of(placed)
    still_x, still_y = box.x + box.width * origin[0], box.y + box.height * origin[1]
    return replace(
        scaled(pinned(doc, found.layer, placed), factor),
        x=still_x + (x - still_x) * factor,
        y=still_y + (y - still_y) * factor,
        anchor=found.layer.anchor,
    )


def resized_group(ctx: Context, doc: Document, found: Found, sides: list[Offset | str | None]) -> Layer:
    here = resting(doc, found)
    room, box = frame_around(found, here)[1], here.bounds
    if not (box.width and box.height):
        raise DesignError(f"group {found.layer.name!r} has no area to resize; use scale_layer")
    factors = [
        resolve(Percent(value=100) if isinstance(side, str) else side, whole) / now
        for side, whole, now in zip(sides, room[2:], box[2:], strict=True)
        if side not in (None, "hug") and side is not None
    ] or [1]
    if math.isclose(factors[0], factors[-1], rel_tol=0.005):
        return magnified(doc, found, factors[0], (0, 0))
    for factor in factors:
        require_sensible(found.layer, box, factor)
    ctx.note(f"{found.layer.name!r} was stretched; give one side only to keep a group's proportions")
    x, y = here.placed.bounds[:2]
    stretch = translation(x, y) @ scaling(*factors) @ translation(-x, -y)
    return replace(carried(pinned(doc, found.layer, here.placed), here.placed, stretch), anchor=found.layer.anchor)
