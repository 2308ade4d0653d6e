"""The room that a layer has, and the page's lines that attract it."""

from design_tools.document.document import Document, Page
from design_tools.document.geometry import Box
from design_tools.document.layers import Frame
from design_tools.document.tree import Found
from design_tools.layout.repositioning import resting


def room_of(doc: Document, found: Found) -> Box:
    for outer in reversed(resting(doc, found).ancestors):
        if isinstance(outer.layer, Frame):
            return outer.matrix.box(outer.placed.box.inset(outer.layer.padding))
    return found.page.trim_box.inset(found.page.insets)


def nearest_line(page: Page, box: Box, axis: int) -> float:
    """How far a box must go for an edge to meet a column, margin or guide, or its centre a guide."""
    inside = page.trim_box.inset(page.insets)
    spans = [inside] if axis else page.column_boxes
    start, size = box[axis], box[axis + 2]
    guides = [guide.position for guide in page.guides if guide.axis == "xy"[axis]]
    steps = [line - edge for line in guides for edge in (start, start + size / 2, start + size)]
    if page.baseline_grid and axis:
        first, step = page.baseline_grid
        steps.append(round((start - first) / step) * step + first - start)
    if not steps and (axis or not page.columns):  # margins alone attract only what is near them
        spans = [span for span in spans if any(page.insets)]
        near = (span[axis] + share * (span[axis + 2] - size) - start for span in spans for share in (0, 1))
        return min((step for step in near if abs(step) < 0.05 * inside[axis + 2]), key=abs, default=0)
    return min(steps + [span[axis] + s * (span[axis + 2] - size) - start for span in spans for s in (0, 1)], key=abs)
