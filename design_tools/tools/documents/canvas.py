"""A page's size, background and bleed."""

from typing import Literal

from msgspec.structs import replace

from design_tools.context import Context, Reply
from design_tools.document import tree
from design_tools.document.document import Document, Page
from design_tools.document.geometry import NO_SIDES, Box, Point, translation, union
from design_tools.document.layers import Adjustment
from design_tools.document.paint import visible
from design_tools.document.presets import page_size
from design_tools.document.scaling import scaled
from design_tools.editing.canvas import moved_by, require_bleed, require_room, with_grids_moved
from design_tools.editing.pages import with_pages
from design_tools.errors import DesignError
from design_tools.layout.pages import arranged
from design_tools.layout.repositioning import carried_together, resting
from design_tools.registry import tool
from design_tools.tools.arguments import BoxArg, Distance, LayerRefs, PageRef, PaintArg, PositionArg, Size
from design_tools.tools.documents.pages import PageRefs


@tool(
    {"width": 800, "content": "fit"},
    words="page size change artboard extend bigger dimensions, landscape portrait orientation, A4 A3, document size, "
    "page should be width by height",
)
def resize_canvas(
    doc: Document,
    *,
    width: Size | None = None,
    height: Size | None = None,
    preset: str | None = None,
    content: Literal["keep", "fit", "cover"] = "keep",
    at: PositionArg | None = None,
    pages: PageRefs | None = None,
) -> Document:
    """Change the size of pages. Layers keep their size, or scale to 'fit' or 'cover' it; `at` ('top left', 'center')
    is where the old page lies in the new. For a new layout use adapt_to_sizes."""
    if width is None and height is None and not preset:
        raise DesignError("give a width, a height or a preset")
    share: Point = at or ((0, 0) if content == "keep" else (0.5, 0.5))

    def resize(page: Page) -> Page:
        sides = (width, height) if preset else (width or page.width, height or page.height)
        wide, tall, safe_area = page_size(preset, *sides, doc.dpi)
        ratios = wide / page.width, tall / page.height
        factor = {"keep": 1, "fit": min(ratios), "cover": max(ratios)}[content]
        dx, dy = (wide - page.width * factor) * share[0], (tall - page.height * factor) * share[1]
        layers = page.children if factor == 1 else (scaled(layer, factor) for layer in page.children)
        top, right, bottom, left = (side * factor for side in page.margins)
        page = replace(page, width=wide, height=tall, safe_area=safe_area, margins=(top, right, bottom, left))
        children = tuple(moved_by(layer, dx, dy) if dx or dy else layer for layer in layers)
        page = replace(page, children=children, columns=page.columns and scaled(page.columns, factor))
        return require_room(with_grids_moved(page, factor, dx, dy))

    return with_pages(doc, pages, resize)


@tool({"layers": ["photo"]}, words="trim page artboard fit to artwork content bounds, cut page down", kind="edit")
def crop_canvas(
    ctx: Context,
    doc: Document,
    *,
    box: BoxArg | None = None,
    layers: LayerRefs | None = None,
    padding: Distance = 0,
    page: PageRef | None = None,
) -> Reply:
    """Crop a page to a `box` [x, y, width, height], to some `layers`, or else to all that is on it. What falls outside
    is kept."""
    matches = tree.find_all(doc, layers) if layers else []
    sheet = matches[0].page if matches and page is None else doc.page(page)
    placed = arranged(doc, sheet).children
    shown = (one.bounds for one in placed if one.layer.visible and not isinstance(one.layer, Adjustment))
    chosen = (resting(doc, found).bounds for found in matches if found.page.id == sheet.id)
    area: Box = (box or union(chosen if matches else shown)).grown(padding)
    if min(area.width, area.height) < 1:
        raise DesignError("there is nothing to crop to; give a box")
    width, height, _ = page_size(None, area.width, area.height, doc.dpi)
    shift = translation(-area.x, -area.y)
    children = carried_together(doc, ((layer, at, shift) for layer, at in zip(sheet.children, placed, strict=True)))
    sheet = replace(sheet, width=width, height=height, margins=NO_SIDES, safe_area=NO_SIDES, columns=None)
    if sheet.master:
        ctx.note("the master's layers are laid out again on the cropped page")
    cropped = with_grids_moved(replace(sheet, children=tuple(children)), 1, -area.x, -area.y)
    return Reply({"size": [round(width, 1), round(height, 1)]}, doc=doc.with_page(cropped))


@tool(
    {"fill": "linear-gradient(#fdf6ec, #f3d9b1)"},
    words="page colour color paper transparent backdrop, white or dark page",
)
def set_background(doc: Document, fill: PaintArg, pages: PageRefs | None = None) -> Document:
    """Set the colour or gradient behind `pages` (all by default), bleed included. 'none' is transparent."""
    return with_pages(doc, pages, lambda page: replace(page, background=visible(fill)))


@tool({"bleed": "3mm"}, words="print trim edge, 3 mm extra, overhang")
def set_bleed(doc: Document, bleed: Distance, pages: PageRefs | None = None) -> Document:
    """Set how far printing runs past the trim. Layers added with `bleed` or sized 'fill' follow it."""
    require_bleed(bleed, doc.dpi)
    return with_pages(replace(doc, medium="print") if bleed else doc, pages, lambda page: replace(page, bleed=bleed))
