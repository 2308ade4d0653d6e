"""Turning pictures into shapes."""

from typing import Annotated

import numpy as np
from msgspec.structs import replace
from PIL import Image as Pillow
from PIL import ImageFilter
from pydantic import Field

from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.geometry import scaling, translation, union
from design_tools.document.layers import Image
from design_tools.editing.layer_pixels import pixels_of
from design_tools.errors import DesignError
from design_tools.layout.pages import on_page
from design_tools.pixels.flat_colors import flat_labels
from design_tools.pixels.palettes import main_colors
from design_tools.registry import tool
from design_tools.tools.arguments import LayerRef, Share
from design_tools.vector.outlines import shape_of, tight_box, transformed
from design_tools.vector.reshaping import as_group
from design_tools.vector.tracing import traced

TRACE_SIDE = 1_200


@tool(
    {"layer": "photo", "colors": 3, "detail": 0.2},
    words="vectorize vectorise autotrace bitmap scan logo to vector, turn PNG or JPEG into vectors, SVG, convert "
    "sketch or drawing",
)
def trace_image(
    ctx: Context,
    doc: Document,
    layer: LayerRef,
    *,
    colors: Annotated[int, Field(ge=1, le=24)] = 6,
    detail: Share = 0.7,
    drop_background: bool = False,
) -> Document:
    """Replace an image with a group of shapes, one for each colour. `drop_background` leaves out the edge's colour."""
    found = tree.find(doc, layer)
    image, placed = tree.as_kind(found.layer, Image), on_page(doc, found).placed
    picture, box = pixels_of(placed, TRACE_SIDE)
    palette = [color for color, _ in main_colors(picture, colors)]
    enlarged = TRACE_SIDE / max(image.picture.width, image.picture.height)
    picture = picture.filter(ImageFilter.MedianFilter(3)) if detail < 0.5 else picture
    labels = flat_labels(picture, palette, 2 * int(np.clip(enlarged, 1, 6)) + 1) if palette else np.full((1, 1), -1)
    if drop_background:
        rim = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
        labels[labels == np.bincount(rim + 1).argmax() - 1] = -1
    matrix = translation(box.x, box.y) @ scaling(box.width / picture.width, box.height / picture.height)
    paths = {}
    for index, color in enumerate(palette):
        ctx.progress(index, len(palette))
        # Each colour runs a little under the later ones, so that no hairline shows between them.
        spread = np.asarray(Pillow.fromarray(labels == index).convert("L").filter(ImageFilter.BoxBlur(2))) > 0
        path = traced(spread & (labels >= index), round(16 - 14 * detail))
        if not path.isEmpty():
            paths[color] = transformed(path, matrix)
    if not paths:
        raise DesignError(f"nothing in {image.name!r} could be traced; try more colors or detail")
    shapes = [shape_of(path, name=f"{image.name} {n}", fill=color) for n, (color, path) in enumerate(paths.items(), 1)]
    group = as_group(placed, shapes, union(map(tight_box, paths.values())))
    return tree.edit(doc, image.id, lambda _: replace(group, filters=(), masks=()))
