"""Rendering a page. The last picture of each view is kept, and only what an edit touched is drawn again."""

from design_tools.document.geometry import Box, Matrix, scaling, translation, union
from design_tools.layout.placed import Placed, PlacedPage
from design_tools.render.cache import keep, recall
from design_tools.render.compositor import draw_layers
from design_tools.render.damage import damage
from design_tools.render.extent import backdrop_reach
from design_tools.render.paints import fill_paint
from design_tools.render.surface import Patch, Pixels, Surface, blank, cropped, skia_matrix

LARGEST_KEPT_PAGE = 6_000_000  # pixels


def render_page(placed: PlacedPage, scale: float = 1, region: Box | None = None) -> Pixels:
    """The trim box, or another region of the page, at `scale` pixels to the unit."""
    page = placed.page
    region = region or page.trim_box
    view = Box(0, 0, max(1, round(region.width * scale)), max(1, round(region.height * scale)))
    # Each side is scaled to whole pixels, so that the edge is never a half-covered row.
    matrix = scaling(view.width / region.width, view.height / region.height) @ translation(-region.x, -region.y)
    if reach := backdrop_reach(placed.children):
        return render_area(placed, matrix, view, reach)
    if view.area > LARGEST_KEPT_PAGE:
        return drawn(placed, matrix, view)
    key = "page", page.id, page.background, page.trim_box, matrix, view
    earlier: tuple[tuple[Placed, ...], Pixels] | None = recall(key)
    pixels = redrawn(placed, matrix, *earlier) if earlier else drawn(placed, matrix, view)
    keep(key, (placed.children, pixels), pixels.nbytes)
    return pixels.copy()


def render_area(placed: PlacedPage, matrix: Matrix, view: Box, reach: float) -> Pixels:
    """With enough of the page around the view for whatever blurs its backdrop."""
    around = view.grown(reach * matrix.scale + 1).overlap(matrix.box(placed.page.trim_box))
    area = Box(*union([view, around] if around.area else [view]).whole_pixels())
    pixels = drawn(placed, translation(-area.x, -area.y) @ matrix, area.moved(-area.x, -area.y))
    return cropped(Patch(pixels, int(area.x), int(area.y)), view).pixels.copy()


def drawn(placed: PlacedPage, matrix: Matrix, view: Box, wanted: Box | None = None) -> Pixels:
    surface = Surface(blank(view).pixels, wanted)
    if placed.page.background:
        surface.canvas.setMatrix(skia_matrix(matrix))
        surface.canvas.drawPaint(fill_paint(placed.page.background, placed.page.trim_box, 1, matrix.scale))
    draw_layers(surface, placed.children, matrix)
    return surface.pixels


def redrawn(placed: PlacedPage, matrix: Matrix, before: tuple[Placed, ...], pixels: Pixels) -> Pixels:
    """Layers that touch the damage are drawn unclipped, since a clip changes how Skia smooths a path's edges."""
    old = Patch(pixels, 0, 0)
    touched = (box.grown(2).overlap(old.box) for box in damage(before, placed.children, matrix))
    if boxes := [box for box in touched if box.area]:
        wanted = Box(*union(boxes).whole_pixels())
        fresh = Patch(drawn(placed, matrix, old.box, wanted), 0, 0)
        cropped(old, wanted).pixels[:] = cropped(fresh, wanted).pixels
    return pixels
