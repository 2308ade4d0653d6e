"""A page as a frame, to be put on another page."""

from msgspec.structs import replace
from PIL import Image

from design_tools.document import tree
from design_tools.document.document import Document, Page
from design_tools.document.geometry import Box, scaling, translation
from design_tools.document.layers import Container, Frame, Group, Layer, Text
from design_tools.errors import DesignError
from design_tools.layout.pages import lay_out, on_page
from design_tools.layout.placed import Placed
from design_tools.render.compositor import render_layer
from design_tools.render.extent import ink_box

MEASURED_SIDE = 2048  # pixels, at most, that a layer is drawn at to find its edges


def frozen(placed: Placed) -> Layer:
    """A layer that stays just as it was laid out, with no need of its page, its master or its neighbours."""
    layer = replace(placed.layer, x=0, y=0, rotation=0, skew=(0, 0), flip_x=False, flip_y=False, matrix=placed.matrix)
    layer = replace(layer, anchor=None, item=None, link=None, bleeds=False)
    if placed.matrix[:4] == (1, 0, 0, 1):
        layer = replace(layer, x=placed.matrix.e, y=placed.matrix.f, matrix=translation(0, 0))
    if isinstance(layer, Container):
        layer = replace(layer, children=tuple(map(frozen, placed.children)))
    if isinstance(layer, Group):
        return layer
    if isinstance(layer, Frame):
        layer = replace(layer, flow=None)
    if isinstance(layer, Text):
        layer = replace(layer, folio=False)
    return replace(layer, width=placed.box.width, height=placed.box.height)


def page_as_frame(doc: Document, page: Page, bleed: float) -> Frame:
    """All that a page shows, master included, with fresh ids. It is cut off `bleed` beyond the trim."""
    layers = tree.with_fresh_ids(tuple(map(frozen, lay_out(doc, page).children)))
    if bleed:
        layers = (Group(name="page", x=bleed, y=bleed, children=layers),)
    _, _, width, height = page.trim_box.grown(bleed)
    return Frame(name=page.name, width=width, height=height, fill=page.background, clip=True, children=layers)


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
    ink = scaling(1 / scale, 1 / scale).box(ink)
    x, y, width, height = (here.bounds if is_same_box(ink, here.bounds, 1 / scale) else ink).whole_pixels()
    layers = tree.with_fresh_ids((frozen(alone.moved(-x, -y)),))
    return Page(name=here.layer.name, width=max(1, width), height=max(1, height), background=None, children=layers)


def is_same_box(one: Box, other: Box, slack: float) -> bool:
    return one.grown(slack).contains(other) and other.grown(slack).contains(one)
