"""Opening an SVG file as a document."""

import dataclasses
import math
from pathlib import Path

from design_tools.document.document import Document, Page
from design_tools.document.geometry import Box, union
from design_tools.document.layers import Group, Layer
from design_tools.document.paint import Stroke
from design_tools.document.tree import parts
from design_tools.errors import DesignError
from design_tools.formats.job import Imported
from design_tools.formats.rebuilding.clips import is_plain_group
from design_tools.formats.rebuilding.names import losses, with_names
from design_tools.formats.rebuilding.proof import resolution_for
from design_tools.formats.rebuilding.typefaces import Typefaces
from design_tools.formats.svg import values
from design_tools.formats.svg.elements import LEFT_OUT, build, in_viewport, natural_size
from design_tools.formats.svg.geometry import object_box
from design_tools.formats.svg.links import Loader
from design_tools.formats.svg.pages import Board, boards_in, dealt_out
from design_tools.formats.svg.scope import Import, Scope
from design_tools.formats.svg.source import Element, by_id
from design_tools.formats.svg.transform_boxes import resolve_transform_boxes
from design_tools.limits import MAX_LENGTH, within
from design_tools.storage.workspace import Workspace

UNSIZED = 1_000  # the viewport in which a file without any size is measured
MAX_NOTES = 12
MOST_CANVAS_PIXELS = 120_000_000  # a flattened part may cover every page


def read(data: bytes, path: Path, workspace: Workspace) -> Imported:
    loader = Loader(workspace)
    root = loader.load(data, path.name, path.parent)
    for element in root.iter(*LEFT_OUT):
        if element.getparent().tag != "switch" and not element.xpath("ancestor::foreignObject"):
            loader.notes.append(f"left out, as not supported: {LEFT_OUT[element.tag]}")
    if root.xpath("//*[@shape-rendering='crispEdges' or @shape-rendering='optimizeSpeed']"):
        loader.notes.append("shape-rendering is ignored, so edges between pixels are smoothed")
    job = Import(Typefaces(workspace, loader.notes), loader.notes, build, Box(0, 0, UNSIZED, UNSIZED), 1)
    scope = Scope(job, by_id(root), (UNSIZED, UNSIZED))
    width, height = page_size(root, scope, path.name)
    is_print = root.get("width", "").strip().endswith(("mm", "cm", "in"))
    inner = in_viewport(root, first := Box(0, 0, width, height), scope)
    boards = boards_in(root, inner) or [Board("page 1", first)]
    job.page = union(board.box.grown(board.bleed) for board in boards)
    finest = min(resolution_for(*board.box[2:]) for board in boards)
    job.resolution = min(finest, math.sqrt(MOST_CANVAS_PIXELS / job.page.area))
    resolve_transform_boxes(root, dataclasses.replace(scope, viewport=inner.viewport))
    layers = top_layers(build(root, inner))
    shares = dealt_out(layers, boards, job) if len(boards) > 1 else [layers]
    background = values.color(root.get("background-color", "none"))
    pages = tuple(
        Page(
            name=name, width=box.width, height=box.height, bleed=bleed, background=background, children=with_names(own)
        )
        for (name, box, bleed), own in zip(boards, shares, strict=True)
    )
    document = Document(medium="print" if is_print else "screen", pages=pages, fonts=job.typefaces.files)
    notes = list(dict.fromkeys(job.notes))
    if len(notes) > MAX_NOTES:
        notes[MAX_NOTES:] = [f"and {len(notes) - MAX_NOTES} more parts were left out or ignored"]
    return Imported(document, [loss for page in pages for loss in losses(page.children, job.reasons)], notes)


def page_size(root: Element, scope: Scope, name: str) -> tuple[float, float]:
    root.attrib.pop("id", None)
    width, height = natural_size(root, scope.styled(root))
    if min(width, height) >= 0 and not (width and height):
        layers = top_layers(build(root, scope))
        strokes = (stroke.width for stroke in parts(layers, Stroke))
        drawn = object_box(Group(children=layers), scope).grown(max(strokes, default=0) / 2)
        width, height = width or math.ceil(drawn.right) or 300, height or math.ceil(drawn.bottom) or 150
    if min(width, height) <= 1e-3:
        raise DesignError(f"{name} has no positive width and height; give its <svg> a size or a viewBox")
    within(max(width, height), MAX_LENGTH, f"pixels along a side of {name}")
    return width, height


def top_layers(whole: Layer | None) -> tuple[Layer, ...]:
    if isinstance(whole, Group) and is_plain_group(whole) and whole.visible and whole.opacity == 1 and not whole.name:
        return whole.children
    return (whole,) if whole else ()
