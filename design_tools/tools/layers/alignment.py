"""Lining layers up with each other, and with a page's margins, columns and guides."""

from typing import Annotated, Literal

from msgspec.structs import replace
from pydantic import Field

from design_tools.context import Reply
from design_tools.document import tree
from design_tools.document.addressing import outermost
from design_tools.document.arrangement import Columns, Guide
from design_tools.document.document import Document, Page
from design_tools.document.geometry import union
from design_tools.document.layers import Group, Layer
from design_tools.document.tree import Found
from design_tools.document.units import resolve
from design_tools.editing.canvas import require_room
from design_tools.editing.pages import with_pages
from design_tools.errors import DesignError
from design_tools.layout.repositioning import resting, shifted
from design_tools.layout.snapping import nearest_line, room_of
from design_tools.limits import within
from design_tools.registry import tool
from design_tools.tools.arguments import Distance, LayerRefs, Length, OffsetArg, SidesArg, Size
from design_tools.tools.documents.pages import PageRefs

SHARE = {"left": 0, "top": 0, "center": 0.5, "middle": 0.5, "right": 1, "bottom": 1}
MAX_GUIDES = 500
ColumnCount = Annotated[int, Field(ge=1, le=48)]


@tool(
    {"layers": ["headline", "card"], "vertical": "top"},
    words="centre center line up edges flush, same edge, middle, left right top bottom, vertically horizontally, tops"
    " level",
)
def align_layers(
    doc: Document,
    layers: LayerRefs,
    *,
    horizontal: Literal["left", "center", "right"] | None = None,
    vertical: Literal["top", "middle", "center", "bottom"] | None = None,
    to: str | None = None,
) -> Document:
    """Line layers up once: with each other, or `to` 'page', 'margins' or another layer. One layer alone lines up
    inside its frame or the margins."""
    if not (horizontal or vertical):
        raise DesignError("give horizontal, vertical or both")
    matches = outermost(tree.find_all(doc, layers))
    together = union(resting(doc, found).bounds for found in matches)

    def align(found: Found) -> list[Layer]:
        if to in ("page", "margins"):
            target = found.page.trim_box if to == "page" else found.page.trim_box.inset(found.page.insets)
        elif to:
            if (key := tree.find(doc, to, found.page.id)).layer.id == found.layer.id:
                return [found.layer]
            target = resting(doc, key).bounds
        else:
            target = together if len(matches) > 1 else room_of(doc, found)
        own = resting(doc, found).bounds
        dx, dy = (
            target[axis] - own[axis] + (target[axis + 2] - own[axis + 2]) * SHARE[edge] if edge else None
            for axis, edge in enumerate((horizontal, vertical))
        )
        return [shifted(doc, found, dx, dy)]

    return tree.substitute(doc, matches, align)


@tool(
    {"layers": ["headline", "body", "row"], "direction": "vertical", "gap": 12},
    words="space evenly equal spacing, spread out, same distance apart",
)
def distribute_layers(
    doc: Document,
    layers: LayerRefs,
    direction: Literal["horizontal", "vertical"] = "horizontal",
    gap: Length | None = None,
) -> Document:
    """Make the gaps between layers equal, keeping the outer two in place; or set each to `gap`, from the first."""
    matches, axis = outermost(tree.find_all(doc, layers)), int(direction == "vertical")
    if len(matches) < (3 if gap is None else 2):
        raise DesignError("name at least three layers, or two with a gap")
    boxes = sorted(((resting(doc, f).bounds, f.layer.id) for f in matches), key=lambda pair: pair[0].center[axis])
    first, last = boxes[0][0], boxes[-1][0]
    if gap is None:
        gap = (last[axis] + last[axis + 2] - first[axis] - sum(box[axis + 2] for box, _ in boxes)) / (len(boxes) - 1)
    pen, steps = first[axis], {}
    for box, key in boxes:
        steps[key] = (None, pen - box.y) if axis else (pen - box.x, None)
        pen += box[axis + 2] + gap
    return tree.substitute(doc, matches, lambda found: [shifted(doc, found, *steps[found.layer.id])])


@tool({"margins": "40 32"}, words="safe area zone inset border keep clear of page edge, page margins")
def set_margins(
    doc: Document, margins: SidesArg | None = None, safe_area: SidesArg | None = None, pages: PageRefs | None = None
) -> Document:
    """Set the margins, as CSS shorthand, or the `safe_area` that a platform's buttons leave. Layers placed with `at`
    or 'fill' keep inside both."""
    if margins is None and safe_area is None:
        raise DesignError("give margins or safe_area")
    return with_pages(doc, pages, lambda page: require_room(tree.changed(page, margins=margins, safe_area=safe_area)))


@tool({"columns": 6, "gutter": 16}, words="layout grid 12 column, modular layout", kind="edit")
def set_column_grid(doc: Document, columns: ColumnCount, gutter: Distance = 0, pages: PageRefs | None = None) -> Reply:
    """Divide the space between the margins into columns, for snap_to_grid."""
    doc = with_pages(
        doc, pages, lambda page: require_room(replace(page, columns=Columns(count=columns, gutter=gutter)))
    )
    boxes = doc.page(pages[0] if pages else None).column_boxes
    return Reply({"column_width": round(boxes[0].width, 2), "column_x": [round(box.x, 2) for box in boxes]}, doc=doc)


@tool({"x": "50%"}, words="ruler guideline fold line")
def add_guide(
    doc: Document,
    *,
    x: OffsetArg | None = None,
    y: OffsetArg | None = None,
    clear: bool = False,
    pages: PageRefs | None = None,
) -> Document:
    """Add an upright guide at `x` or a level one at `y`, for snap_to_grid. `clear` removes the earlier ones."""
    if x is None and y is None and not clear:
        raise DesignError("give x or y")

    def add(page: Page) -> Page:
        new = [] if x is None else [Guide("x", resolve(x, page.width))]
        new += [] if y is None else [Guide("y", resolve(y, page.height))]
        within(len(guides := sorted({*(() if clear else page.guides), *new})), MAX_GUIDES, "guides")
        return replace(page, guides=tuple(guides))

    return with_pages(doc, pages, add)


@tool({"step": 24}, words="leading rhythm shared baselines align text lines")
def set_baseline_grid(
    doc: Document, step: Distance, start: Length | None = None, pages: PageRefs | None = None
) -> Document:
    """Make lines of text sit on shared baselines, `step` apart from `start` (the top margin). 0 removes the grid."""
    if 0 < step < 1:
        raise DesignError("step: must be at least 1px, or 0 to remove the grid")

    def lined(page: Page) -> Page:
        return replace(page, baseline_grid=(page.insets[0] if start is None else start, step) if step else None)

    return with_pages(doc, pages, lined)


@tool(
    {"layers": ["card"], "column": 4, "span": 3},
    after=[("set_column_grid", {"columns": 6, "gutter": 16})],
    words="columns guides pixel grid tidy",
)
def snap_to_grid(
    doc: Document,
    layers: LayerRefs,
    *,
    column: ColumnCount | None = None,
    span: ColumnCount = 1,
    step: Size | None = None,
) -> Document:
    """Move layers to the nearest column, guide or margin; or fit them to `span` columns from `column`; or round their
    position to multiples of `step`."""

    def snap(found: Found) -> list[Layer]:
        here, page = resting(doc, found), found.page
        box = here.bounds
        if step:
            return [shifted(doc, found, round(box.x / step) * step - box.x, round(box.y / step) * step - box.y)]
        if column is None:
            if not (page.columns or page.guides or page.baseline_grid or any(page.insets)):
                raise DesignError("the page has no grid; use set_column_grid or add_guide first, or give a step")
            return [shifted(doc, found, nearest_line(page, box, 0) or None, nearest_line(page, box, 1) or None)]
        if column + span - 1 > len(page.column_boxes):
            raise DesignError(f"the page has {len(page.column_boxes)} columns; see set_column_grid")
        cells = union(page.column_boxes[column - 1 : column + span - 1])
        moved = shifted(doc, found, cells.x - box.x, None)
        return [moved if isinstance(moved, Group) else replace(moved, width=cells.width / (here.matrix.scale or 1))]

    return tree.substitute(doc, outermost(tree.find_all(doc, layers)), snap)
