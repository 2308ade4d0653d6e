"""What a page's size and bleed must allow, and what moves when they change."""

from msgspec.structs import replace

from design_tools.document.arrangement import Guide
from design_tools.document.document import Page
from design_tools.document.layers import Adjustment, Layer
from design_tools.errors import DesignError

MOST_BLEED_INCHES = 4


def require_room(page: Page) -> Page:
    if min(page.column_boxes[0][2:]) <= 0:
        raise DesignError(f"that leaves no room on {page.name!r}, which is {page.width:.0f}x{page.height:.0f}")
    return page


def require_bleed(bleed: float, dpi: float) -> float:
    if not 0 <= bleed <= MOST_BLEED_INCHES * dpi:
        raise DesignError(f"bleed must be from 0 to {MOST_BLEED_INCHES}in; printers usually ask for '3mm'")
    return bleed


def moved_by(layer: Layer, dx: float, dy: float) -> Layer:
    """Whatever fills the page, or is a share of it, follows the new size instead."""
    for axis, size, step in (("x", layer.width, dx), ("y", layer.height, dy)):
        own = getattr(layer, axis)
        if isinstance(own, int | float) and isinstance(size, int | float | None) and not isinstance(layer, Adjustment):
            layer = replace(layer, **{axis: own + step})
    return layer


def with_grids_moved(page: Page, factor: float, dx: float, dy: float) -> Page:
    guides = tuple(Guide(axis, at * factor + (dx if axis == "x" else dy)) for axis, at in page.guides)
    lines = page.baseline_grid and (page.baseline_grid[0] * factor + dy, page.baseline_grid[1] * factor)
    return replace(page, guides=guides, baseline_grid=lines)
