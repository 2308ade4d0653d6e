"""Pages as frames, to be put on other pages, and layers as pages."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace
from PIL import Image

from design_tools.document import tree
from design_tools.document.color import Color
from design_tools.document.components import with_ids
from design_tools.document.document import Document, Page
from design_tools.document.geometry import Box, Matrix, scaling
from design_tools.document.layers import Container, Frame, Group, Layer, Shape, Text, descendants, new_id
from design_tools.errors import DesignError
from design_tools.layout.pages import lay_out, on_page
from design_tools.layout.placed import OnPage
from design_tools.layout.text_flow import grid_for
from design_tools.render.compositor import render_layer
from design_tools.render.extent import ink_box
from design_tools.text.spans import scaled_type

MEASURED_SIDE = 2048  # pixels, at most, that a layer is drawn at to find its edges


def frozen(here: OnPage, page: Page, threaded: bool = False) -> Layer:
    """A layer that stays just as it was laid out, with no need of its page, its master or its neighbours."""
    layer, (box, matrix, children) = here.layer, (here.placed.box, here.placed.matrix, here.placed.children)
    if isinstance(layer, Text):
        layer = frozen_text(layer, here, page, threaded)
    elif not isinstance(layer, Group):
        layer = replace(layer, width=box.width, height=box.height)
    if isinstance(layer, Container):
        inner = (OnPage(child, here.matrix @ child.matrix, (*here.ancestors, here)) for child in children)
        layer = replace(layer, children=tuple(frozen(child, page, threaded) for child in inner))
    layer = replace(layer, flow=None) if isinstance(layer, Frame) else layer
    unturned = {"rotation": 0, "skew": (0, 0), "flip_x": False, "flip_y": False, "matrix": Matrix(*matrix[:4])}
    return replace(layer, x=matrix.e, y=matrix.f, anchor=None, item=None, link=None, bleeds=False, **unturned)


def frozen_text(layer: Text, here: OnPage, page: Page, threaded: bool) -> Text:
    if not (block := here.placed.text):
        return layer
    box, grid = here.placed.box, grid_for(here, page)
    if block.part and not threaded:
        layer = replace(block.part, flow=replace(layer.flow, story=None), min_size=None)
    if grid:
        layer = replace(layer, flow=replace(layer.flow, grid=grid))
    if block.size != layer.style.size and not block.part:
        layer = replace(scaled_type(layer, block.size / layer.style.size), min_size=None)
    # A side that took what the text needs is left free, so that the same lines are found ready-made.
    is_free = layer.width is None and box.width == block.width and len(block.lines) == layer.text.count("\n") + 1
    height = None if layer.height is None and box.height == block.height else box.height
    return replace(layer, width=None if is_free else box.width, height=height, folio=False)


def pages_as_frames(doc: Document, pages: Sequence[Page], areas: Sequence[Box]) -> Iterator[Frame]:
    """All that each page shows in an area around its trim, with fresh ids. Threads stay if all pages are taken."""
    threaded, threads = len(pages) == len(doc.pages), dict[str, str]()
    for page in pages if threaded else ():
        texts = (layer for layer in descendants(page.children) if isinstance(layer, Text))
        threads |= {text.id: new_id() for text in texts if text.flow.story}
    for page, area in zip(pages, areas, strict=True):
        shown = [OnPage(placed, placed.matrix, ()) for placed in lay_out(doc, page).children]
        layers = tuple(frozen(here, page, threaded) for here in shown)
        if page.background and not isinstance(page.background, Color) and area != page.trim_box:
            ground = Shape(name="background", width=page.width, height=page.height, fill=page.background)
            layers = (ground, *layers)  # the frame's own fill is laid out for its larger box
        ids = {layer.id: threads.get(layer.id) or new_id() for layer in descendants(layers)}
        heads = (layer.flow.story for layer in descendants(layers) if isinstance(layer, Text))
        layers = with_ids(layers, ids | {head: threads[head] for head in heads if head in threads})
        layers = tuple(replace(layer, x=layer.x - area.x, y=layer.y - area.y) for layer in layers)  # type: ignore[operator]
        yield Frame(
            name=page.name, width=area.width, height=area.height, fill=page.background, clip=True, children=layers
        )


def layer_as_page(doc: Document, found: tree.Found) -> Page:
    """One layer alone on a clear page that just holds it and its effects."""
    here = on_page(doc, found)
    alone = replace(here.placed, layer=replace(here.layer, visible=True, clipped=False), matrix=here.matrix)
    reach = ink_box(alone, here.matrix)
    scale = min(4, MEASURED_SIDE / max(reach.width, reach.height, 1))
    patch = render_layer(alone, scaling(scale, scale) @ here.matrix, scaling(scale, scale).box(reach))
    if not patch or not (used := Image.fromarray(patch.pixels[..., 3]).getbbox()):
        raise DesignError(f"{here.layer.name!r} draws nothing, so there is nothing to export")
    ink = Box(patch.x + used[0], patch.y + used[1], used[2] - used[0], used[3] - used[1])
    ink, bounds = scaling(1 / scale, 1 / scale).box(ink), here.bounds
    is_its_box = ink.grown(1 / scale).contains(bounds) and bounds.grown(1 / scale).contains(ink)
    x, y, width, height = (bounds if is_its_box else ink).whole_pixels()
    layers = tree.with_fresh_ids((frozen(here._replace(placed=alone.moved(-x, -y)), found.page),))
    return Page(name=here.layer.name, width=max(1, width), height=max(1, height), background=None, children=layers)
