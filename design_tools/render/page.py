"""Rendering a page."""

from design_tools.document.geometry import Box, scaling, translation
from design_tools.layout.placed import PlacedPage
from design_tools.render.compositor import draw_layers
from design_tools.render.paints import fill_paint
from design_tools.render.surface import Pixels, blank, canvas_on, skia_matrix


def render_page(placed: PlacedPage, scale: float = 1, region: Box | None = None) -> Pixels:
    """The trim box, or another region of the page, at `scale` pixels to the unit."""
    region = region or placed.page.trim_box
    view = Box(0, 0, max(1, round(region.width * scale)), max(1, round(region.height * scale)))
    # Each side is scaled to whole pixels, so that the edge is never a half-covered row.
    matrix = scaling(view.width / region.width, view.height / region.height) @ translation(-region.x, -region.y)
    pixels = blank(view).pixels
    canvas = canvas_on(pixels)
    if placed.page.background:
        canvas.setMatrix(skia_matrix(matrix))
        canvas.drawPaint(fill_paint(placed.page.background, placed.page.trim_box))
    draw_layers(canvas, placed.children, matrix, view)
    return pixels
