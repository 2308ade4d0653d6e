"""A layer as pixels: to measure, to trace, or to take its place."""

import numpy as np
from msgspec.structs import replace
from PIL import Image as Pillow

from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.geometry import Box, scaling, union
from design_tools.document.layers import Adjustment, Image
from design_tools.errors import DesignError
from design_tools.formats.raster_import import store_picture
from design_tools.layout.pages import lay_out, on_page
from design_tools.layout.placed import Placed, PlacedPage, up_to
from design_tools.pixels.planes import solid
from design_tools.pixels.tone_curves import Values
from design_tools.redaction.copies import origins_of
from design_tools.render.compositor import render_layer
from design_tools.render.extent import ink_box
from design_tools.render.page import render_page
from design_tools.render.surface import Patch, Pixels, Surface, blank, to_pillow

SAMPLE_SIDE = 384


class NothingShown(DesignError):
    pass


def colors_in(pixels: Pixels | None, name: str) -> Values:
    if pixels is None or not pixels[..., 3].any():
        raise NothingShown(f"{name!r} shows nothing to measure")
    return np.asarray(solid(pixels)[pixels[..., 3] > pixels[..., 3].max() // 2][:, :3] / 255)


def colors_of(doc: Document, layer: str) -> Values:
    """What the layer's next adjustment would be given."""
    found = tree.find(doc, layer)
    placed, page = on_page(doc, found).placed, found.page
    if isinstance(found.layer, Adjustment):
        below = up_to(lay_out(doc, page).children, [one.id for one in (*found.ancestors, found.layer)], True)
        return colors_in(render_page(PlacedPage(page, below), SAMPLE_SIDE / max(page.width, page.height)), layer)
    zoom = SAMPLE_SIDE / max(placed.box.width, placed.box.height, 1)
    bare, matrix = replace(placed, layer=replace(placed.layer, effects=(), distortion=None)), scaling(zoom, zoom)
    patch = render_layer(bare, matrix, matrix.box(placed.box))
    return colors_in(patch.pixels if patch else None, layer)


def pixels_of(placed: Placed, side: int) -> tuple[Pillow.Image, Box]:
    """A layer alone and upright, without its effects, and the box in its local space that the picture covers."""
    zoom = side / max(placed.box.width, placed.box.height, 0.01)
    matrix = scaling(zoom, zoom)
    bare = replace(placed, layer=replace(placed.layer, effects=(), distortion=None, visible=True))
    if not (patch := render_layer(bare, matrix, matrix.box(placed.box))):
        raise DesignError(f"{placed.layer.name!r} shows nothing")
    return to_pillow(patch.pixels), matrix.inverse().box(patch.box)


def baked(placed: Placed, scale: float) -> Image:
    """The layer's pixels, placed in its parent. They cover its box and any ink beyond."""
    device = scaling(scale, scale)
    matrix = device @ placed.matrix
    patch = render_layer(placed, matrix, ink_box(placed, matrix))
    if not patch or not patch.pixels.any():
        raise DesignError(f"{placed.layer.name!r} shows nothing to rasterize")
    columns, rows = (np.flatnonzero(patch.pixels[..., 3].any(axis)).tolist() for axis in (0, 1))
    ink = Box(patch.x + columns[0], patch.y + rows[0], columns[-1] + 1 - columns[0], rows[-1] + 1 - rows[0])
    sheet = blank(union([ink, device.box(placed.bounds)]))
    Surface(sheet.pixels).draw(Patch(patch.pixels, patch.x - sheet.x, patch.y - sheet.y))
    x, y, width, height = area = device.inverse().box(sheet.box)
    origins = tuple(dict.fromkeys(origins_of(placed, area)))
    return Image(
        picture=replace(store_picture(to_pillow(sheet.pixels)), origins=origins), x=x, y=y, width=width, height=height
    )
