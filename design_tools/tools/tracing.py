"""Turning pictures into shapes."""

from typing import Annotated

import numpy as np
from msgspec.structs import replace
from PIL import Image as Pillow
from PIL import ImageFilter
from pydantic import Field

from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.color import Color
from design_tools.document.document import Document
from design_tools.document.geometry import Box, scaling, translation, union
from design_tools.document.layers import Image
from design_tools.errors import DesignError
from design_tools.layout.pages import on_page
from design_tools.layout.placed import Placed
from design_tools.pixels.palettes import main_colors, nearest
from design_tools.registry import tool
from design_tools.render.compositor import render_layer
from design_tools.render.surface import to_pillow
from design_tools.tools.arguments import LayerRef, Share
from design_tools.vector.outlines import shape_of, tight_box, transformed
from design_tools.vector.reshaping import as_group
from design_tools.vector.tracing import traced

TRACE_SIDE = 1_200


def pixels_of(placed: Placed, side: int) -> tuple[Pillow.Image, Box]:
    """A layer alone and upright, without its effects, and the box in its local space that the picture covers."""
    zoom = side / max(placed.box.width, placed.box.height, 0.01)
    matrix = scaling(zoom, zoom)
    bare = replace(placed, layer=replace(placed.layer, effects=(), distortion=None, visible=True))
    if not (patch := render_layer(bare, matrix, matrix.box(placed.box))):
        raise DesignError(f"{placed.layer.name!r} shows nothing")
    return to_pillow(patch.pixels), matrix.inverse().box(patch.box)


def flat_labels(picture: Pillow.Image, colors: list[Color], least: int) -> np.ndarray:
    """Each pixel's colour by index, or -1 where it is clear.

    A soft edge between two colours may look like a third, so such thin fringes go to their neighbours.
    """
    import cv2

    rgba = np.asarray(picture.convert("RGBA"))
    palette = np.array([color.rgb for color in colors], np.float32)
    labels = np.where(rgba[..., 3] > 127, nearest(rgba[..., :3], palette), -1)
    kernel = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (least, least))
    best, result = np.full(labels.shape, np.inf, np.float32), labels.copy()
    for index, color in enumerate(palette):
        miss = np.abs(rgba[..., :3] - color).sum(-1, dtype=np.float32)
        sure = cv2.morphologyEx((labels == index).view(np.uint8), cv2.MORPH_OPEN, kernel) | (miss < 24)
        miss[cv2.dilate(sure, kernel, iterations=2) == 0] = np.inf
        result[(miss < best) & (labels >= 0)] = index
        np.minimum(best, miss, out=best)
    # Each pixel then takes the commonest colour round it, which irons out the steps of the picture's own pixels.
    votes = [
        cv2.GaussianBlur((result == n).view(np.uint8) * np.uint8(255), (0, 0), least / 4)
        for n in range(-1, len(colors))
    ]
    return np.asarray(np.argmax(votes, axis=0) - 1)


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
