"""Rendering a page. The last picture of each view is kept, and only what an edit touched is drawn again."""

from design_tools.document.geometry import Box, Matrix, scaling, translation, union
from design_tools.drawing.lowering import lower_all
from design_tools.layout.placed import Placed, PlacedPage
from design_tools.render.cache import keep, take, views
from design_tools.render.compositor import draw_groups
from design_tools.render.damage import damage, is_smeared
from design_tools.render.extent import SMOOTHING, backdrop_reach
from design_tools.render.paints import fill_paint
from design_tools.render.surface import Patch, Pixels, Surface, blank, cropped, skia_matrix, skia_rect

LARGEST_KEPT_PAGE = 6_000_000  # pixels
WIDEST_SURROUND = 2_000  # pixels


def render_page(placed: PlacedPage, scale: float = 1, region: Box | None = None) -> Pixels:
    """The trim box, or another region of the page, at `scale` pixels to the unit."""
    page = placed.page
    region = region or page.trim_box
    area = view = Box(0, 0, max(1, round(region.width * scale)), max(1, round(region.height * scale)))
    # Each side is scaled to whole pixels, so that the edge is never a half-covered row.
    matrix = scaling(view.width / region.width, view.height / region.height) @ translation(-region.x, -region.y)
    if reach := backdrop_reach(placed.children):  # whatever blurs its backdrop needs the page around the view
        around = view.grown(min(reach * matrix.scale + 1, WIDEST_SURROUND)).overlap(matrix.box(page.trim_box))
        area = Box(*union([view, around] if around.area else [view]).whole_pixels())
    matrix, size = translation(-area.x, -area.y) @ matrix, area.moved(-area.x, -area.y)
    if area == view and view.area > LARGEST_KEPT_PAGE:
        return drawn(placed, matrix, size)
    key = "page", page.id, page.background, page.trim_box, matrix, size
    earlier: tuple[tuple[Placed, ...], Pixels] | None = take(views, key)
    pixels = redrawn(placed, matrix, *earlier) if earlier else drawn(placed, matrix, size)
    keep(views, key, (placed.children, pixels), pixels.nbytes)
    return cropped(Patch(pixels, int(area.x), int(area.y)), view).pixels.copy()


def drawn(placed: PlacedPage, matrix: Matrix, view: Box, wanted: Box | None = None) -> Pixels:
    surface, page = Surface(blank(view).pixels, wanted), placed.page
    if page.background:
        surface.canvas.save()
        surface.canvas.clipRect(skia_rect(surface.wanted))
        surface.canvas.setMatrix(skia_matrix(matrix))
        surface.canvas.drawPaint(fill_paint(page.background, page.trim_box, 1, matrix.scale))
        surface.canvas.restore()
    draw_groups(surface, lower_all(placed.children), matrix)
    return surface.pixels


def redrawn(placed: PlacedPage, matrix: Matrix, before: tuple[Placed, ...], pixels: Pixels) -> Pixels:
    """Layers that touch the damage are drawn unclipped, since a clip changes how Skia smooths a path's edges."""
    old = Patch(pixels, 0, 0)
    touched = (box.grown(SMOOTHING).overlap(old.box) for box in damage(before, placed.children, matrix))
    if not (boxes := [box for box in touched if box.area]):
        return pixels
    wanted = Box(*union(boxes).whole_pixels())
    if wanted == old.box or is_smeared(wanted, placed.children, matrix):
        return drawn(placed, matrix, old.box)
    cropped(old, wanted).pixels[:] = cropped(Patch(drawn(placed, matrix, old.box, wanted), 0, 0), wanted).pixels
    return pixels
