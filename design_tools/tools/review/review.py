"""Looking at a design."""

from typing import Annotated, Any, Literal

from pydantic import Field

from design_tools.context import Context, Reply
from design_tools.document.color import Color
from design_tools.document.document import Document
from design_tools.document.geometry import Box
from design_tools.errors import DesignError
from design_tools.layout.pages import lay_out
from design_tools.limits import MAX_PAGES, MAX_PICTURE_SIDE
from design_tools.motion.filmstrip import filmstrip, moment_picture
from design_tools.motion.scenes import film_asked_for, length_of, scenes_of
from design_tools.pixels.vision import Vision, as_seen
from design_tools.registry import tool
from design_tools.render.page import render_page
from design_tools.render.previews import (
    contact_sheet,
    encode_preview,
    labelled_pages,
    on_checkerboard,
    page_picture,
    pages_sheet,
)
from design_tools.tools.arguments import MEASURE, BoxArg, PageRef, PointArg

PAGES_SHOWN = 24
COMPARED: tuple[Vision, ...] = "deuteranopia", "protanopia", "tritanopia", "achromatopsia", "blurred"


@tool(
    {"max_size": 800},
    words="look see render show view zoom screenshot, how it looks now, what does it look like",
    kind="read",
)
def preview(
    ctx: Context,
    doc: Document,
    page: PageRef | None = None,
    max_size: Annotated[int, Field(ge=16)] = 1024,
    region: BoxArg | None = None,
    time: Annotated[Annotated[float, Field(ge=0)] | Literal["all"], MEASURE] | None = None,
) -> Reply:
    """See all pages, one `page`, a `region` [x, y, width, height], or motion at a `time` (seconds, or 'all')."""
    if time is not None:
        if region:
            raise DesignError("give `time` or `region`, not both")
        scenes, side = scenes_of(doc, film_asked_for(doc, page)), min(max_size, MAX_PICTURE_SIDE)
        picture = filmstrip(scenes, side) if time == "all" else moment_picture(scenes, time, side)
        return Reply({"size": picture.size, "seconds": length_of(scenes)}, [encode_preview(picture)])
    if page is None and region is None and len(doc.pages) > 1:
        if len(doc.pages) > PAGES_SHOWN:
            ctx.note(f"these are the first {PAGES_SHOWN} of {len(doc.pages)} pages; see preview_contact_sheet")
        picture = pages_sheet(doc, doc.pages[:PAGES_SHOWN], min(MAX_PICTURE_SIDE, max(400, max_size)))
        picture.thumbnail((min(max_size, MAX_PICTURE_SIDE),) * 2)
    else:
        picture = page_picture(doc, doc.page(page), max_size, region)
    return Reply({"size": picture.size}, [encode_preview(picture)])


@tool({}, words="overview thumbnails all pages compare variants documents side by side storyboard", kind="read")
def preview_contact_sheet(
    ctx: Context,
    doc: Document,
    *,
    pages: Annotated[list[PageRef], Field(max_length=PAGES_SHOWN)] | None = None,
    other_docs: Annotated[list[str], Field(max_length=PAGES_SHOWN)] | None = None,
    offset: Annotated[int, Field(ge=0, le=MAX_PAGES)] = 0,
) -> Reply:
    """See labelled pages side by side, 24 at a time: all or some `pages`, then those of `other_docs`, to compare."""
    sheets = [(page.name, doc, page) for page in doc.some_pages(pages)]
    for other in other_docs or ():
        document = ctx.draft(other).document
        sheets += [(f"{document.title or other}: {page.name}", document, page) for page in document.pages]
    if not (shown := sheets[offset : offset + PAGES_SHOWN]):
        raise DesignError(f"offset: there are only {len(sheets)} pages")
    more = {"next_offset": offset + PAGES_SHOWN} if len(sheets) > offset + PAGES_SHOWN else {}
    return Reply({"pages": [label for label, _, _ in shown]} | more, [encode_preview(labelled_pages(shown))])


@tool(
    {},
    words="colour blind colorblind accessibility squint test greyscale low vision, deuteranopia protanopia tritanopia",
    kind="read",
)
def simulate_vision(doc: Document, vision: Vision | None = None, page: PageRef | None = None) -> Reply:
    """See a page as someone with colour blindness or low vision does. With no `vision`, compare the main kinds."""
    picture = on_checkerboard(page_picture(doc, doc.page(page), 1024 if vision else 640))
    if vision:
        return Reply({"shown": [vision]}, [encode_preview(as_seen(picture, vision))])
    tiles = [("typical", picture), *((kind, as_seen(picture, kind)) for kind in COMPARED)]
    return Reply({"shown": [label for label, _ in tiles]}, [encode_preview(contact_sheet(tiles))])


@tool({"points": [[400, 360]]}, words="eyedropper pick colour color picker measure what colour is at")
def sample_pixels(
    doc: Document,
    points: Annotated[list[PointArg], Field(min_length=1, max_length=64)],
    *,
    size: Annotated[int, Field(ge=1, le=1000)] = 1,
    page: PageRef | None = None,
) -> dict[str, Any]:
    """The finished colour at page points, each averaged over a square of `size` pixels."""
    sheet, colors = doc.page(page), []
    for x, y in points:
        if not sheet.bleed_box.contains(Box(x, y, 0, 0)):
            raise DesignError(f"[{x:g}, {y:g}] is off the page, which is {sheet.width:g}x{sheet.height:g}")
        x, y = min(x, sheet.bleed_box.right - 1), min(y, sheet.bleed_box.bottom - 1)
        square = Box(x // 1 - size // 2, y // 1 - size // 2, size, size).overlap(Box(*sheet.bleed_box.whole_pixels()))
        *channels, alpha = render_page(lay_out(doc, sheet), 1, square).mean((0, 1)).tolist()
        red, green, blue = (min(255, round(255 * channel / alpha)) if alpha else 0 for channel in channels)
        colors.append(Color(red=red, green=green, blue=blue, alpha=alpha / 255).hex)
    return {"colors": colors}
