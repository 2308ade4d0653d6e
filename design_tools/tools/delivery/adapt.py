"""One design at other sizes."""

from typing import Annotated, Any

from msgspec.structs import replace
from pydantic import Field

from design_tools.adaptation.drawn.adapting import KEPT_WHOLE
from design_tools.adaptation.sizes import SHORTEST_SIDE, anatomy_of, blank_page, refreshed
from design_tools.adaptation.slicing import slide_of
from design_tools.checks.design import check_page
from design_tools.checks.scene import Scene
from design_tools.context import Context, Reply
from design_tools.document import tree
from design_tools.document.document import Document, Page
from design_tools.document.geometry import Box
from design_tools.document.layers import descendants
from design_tools.errors import DesignError
from design_tools.layout.pages import lay_out
from design_tools.registry import tool
from design_tools.render.previews import encode_preview, pages_sheet
from design_tools.tools.arguments import PageRef

MOST_SIZES, MOST_SLIDES = 24, 20
NAMES_SHOWN = 8


@tool(
    {"sizes": ["300x250", "instagram-story"]},
    words="resize banner set ad formats responsive versions social story leaderboard landscape square other "
    "dimensions, reformat for platforms, Facebook, Pinterest",
    kind="edit",
)
def adapt_to_sizes(
    ctx: Context,
    doc: Document,
    sizes: Annotated[list[str], Field(min_length=1, max_length=MOST_SIZES)],
    page: PageRef | None = None,
    reset: bool = False,
) -> Reply:
    """Lay the design out anew as one linked page for each size ('300x250' or a preset), dropping what cannot stay
    legible. Roles (set_role) guide it. Later edits to the source reach every size; edits to '300x250/headline' stay
    on that size until `reset`."""
    source = doc.page(doc.page(page).linked_to or page)
    if not anatomy_of(doc, source).pieces:
        raise DesignError(f"{source.name!r} is empty; design it first, then adapt it")
    blanks = {blank.name: blank for blank in (blank_page(doc, source, size) for size in sizes)}
    made: list[Page] = []
    for done, blank in enumerate(blanks.values()):
        ctx.progress(done, len(blanks))
        same = (p for p in doc.pages if p.linked_to == source.id and p.name.startswith(blank.name))
        if old := next((p for p in same if (p.width, p.height) == (blank.width, blank.height)), None):
            made.append(refreshed(doc, replace(blank, id=old.id, name=old.name) if reset else old, source))
            doc = doc.with_page(made[-1])
        else:
            name = tree.unique_name(blank.name, {other.name for other in doc.pages + doc.masters})
            made.append(refreshed(doc, replace(blank, name=name), source))
            doc = replace(doc, pages=(*doc.pages, made[-1]))
    if whole := [one.name for one in made if is_extended(one, source)]:
        ctx.note(f"{', '.join(whole)}: the drawing is kept whole and its ground extended")
    roles = {piece.name[:40]: piece.role for piece in anatomy_of(doc, source).items[:12] if piece.role != "rule"}
    data = {"roles": roles, "sizes": {page.name: summary(doc, page) for page in made}, "boxes": {}}
    return Reply(data, [encode_preview(pages_sheet(doc, [source, *made]))], doc)


def is_extended(page: Page, source: Page) -> bool:
    is_other_shape = abs(page.width * source.height / (page.height * source.width) - 1) > 0.02
    return is_other_shape and page.adaptation is not None and page.adaptation.arrangement == KEPT_WHOLE


def summary(doc: Document, page: Page) -> dict[str, Any]:
    dropped = page.adaptation.dropped + page.adaptation.left_out if page.adaptation else ()
    findings = check_page(doc, page)
    errors = sorted({finding.rule for finding in findings if finding.severity == "error"})
    small = {finding.layer for finding in findings if finding.rule == "small-type"}
    too_small = [layer.name[:40] for layer in descendants(page.children) if layer.id in small][:NAMES_SHOWN]
    shown = [name[:40] for name in dropped[:NAMES_SHOWN]] + [f"and {len(dropped) - NAMES_SHOWN} more"] * (
        len(dropped) > NAMES_SHOWN
    )
    return {key: value for key, value in (("dropped", shown), ("too_small", too_small), ("errors", errors)) if value}


@tool({"slides": 3}, words="seamless panorama swipe split wide image into instagram tiles panels", kind="edit")
def slice_carousel(
    ctx: Context, doc: Document, slides: Annotated[int, Field(ge=2, le=MOST_SLIDES)], page: PageRef | None = None
) -> Reply:
    """Cut one wide page into equal, editable slides that join up when swiped. Replies a new `doc`."""
    source = doc.page(page)
    placed, width = lay_out(doc, source), source.width / slides
    if width < SHORTEST_SIDE:
        raise DesignError(f"each slide would be only {width:.0f}px wide; use fewer slides or a wider page")
    pages = tuple(slide_of(placed, Box(n * width, 0, width, source.height), f"slide {n + 1}") for n in range(slides))
    for text in Scene(doc, placed).copy:
        if text.ink.x // width != text.ink.right // width:
            ctx.note(f"{text.layer.name!r} is cut by the edge of slide {int(text.ink.x // width) + 1}")
    sliced = replace(doc, pages=pages)
    data = {"doc": ctx.create(sliced), "slides": slides, "size": [round(width, 1), round(source.height, 1)]}
    return Reply(data, [encode_preview(pages_sheet(sliced, pages))])
