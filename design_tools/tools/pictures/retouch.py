"""Mending part of a picture. Each step is kept apart from the original, and can be removed."""

from typing import Annotated, Literal

import numpy as np
from msgspec.structs import replace
from PIL import Image as Pillow
from pydantic import Field

from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.geometry import Box, scaling
from design_tools.document.layers import Image
from design_tools.document.masks import WHOLE
from design_tools.document.retouch import Clone, DodgeBurn, Repair, Spot, Tones
from design_tools.editing.effect_stack import with_retouch
from design_tools.editing.picture_space import pictured
from design_tools.errors import DesignError
from design_tools.formats.raster_import import store_picture
from design_tools.pixels.retouching import spot_weights
from design_tools.registry import tool
from design_tools.render.images import layer_pixels
from design_tools.tools.arguments import BoxArg, LayerRef, PointArg, Share

HEALED_SIDE = 800
Form = Literal["ellipse", "rectangle"]


@tool(
    {"layer": "photo", "region": [40, 40, 30, 30]},
    words="remove erase blemish spot dust scratch object inpaint, take out unwanted thing from photo",
)
def heal_region(doc: Document, layer: LayerRef, region: BoxArg, shape: Form = "rectangle") -> Document:
    """Remove a blemish or small object from an image by filling a page `region` with matching texture from nearby."""
    from design_tools.pixels.healing import healed  # these load OpenCV
    from design_tools.pixels.selections import straight_rgb

    target = pictured(doc, layer)
    image, box = target.image, target.box(region)
    if box.overlap(WHOLE).area > 0.5:
        raise DesignError("region: it covers most of the picture, which leaves too little to heal it from")
    wide, tall = image.picture.width, image.picture.height
    shrink = min(1, HEALED_SIDE / max(scaling(wide, tall).box(box.overlap(WHOLE))[2:]))
    pixels = layer_pixels(image, round(wide * shrink), round(tall * shrink))
    tall, wide = pixels.shape[:2]
    spot = scaling(wide, tall).box(box)
    x, y, width, height = spot.grown(2 * max(spot[2:]) + 12).overlap(Box(0, 0, wide, tall)).whole_pixels()
    hole = np.zeros((height, width), bool)
    padded = scaling(1 / width, 1 / height).box(spot.grown(1).moved(-x, -y))
    window, weight = spot_weights(Spot(box=padded, round=shape == "ellipse"), hole.shape)
    hole[window] = weight > 0
    if hole.all() or not hole.any():
        raise DesignError("region: it must cover some of the picture's pixels, and leave some around it")
    patch = np.dstack([healed(straight_rgb(pixels[y : y + height, x : x + width]), hole), hole * np.uint8(255)])[window]
    where = Box(x + window[1].start, y + window[0].start, *patch.shape[1::-1])
    repair = Repair(box=scaling(1 / wide, 1 / tall).box(where), patch=store_picture(Pillow.fromarray(patch)))
    return with_retouch(doc, image, repair)


@tool({"layer": "photo", "region": [40, 40, 60, 60], "source": [300, 150]}, words="stamp copy duplicate patch cover")
def clone_region(
    doc: Document,
    layer: LayerRef,
    region: BoxArg,
    source: PointArg,
    *,
    shape: Form = "ellipse",
    softness: Share = 0.3,
    opacity: Share = 1,
) -> Document:
    """Paint a page `region` of an image with a copy of the part that is centred on the page point `source`."""
    target = pictured(doc, layer)
    box, (x, y) = target.box(region), target.point(source)
    spot = Spot(box=box, round=shape == "ellipse", softness=softness)
    return with_retouch(
        doc, target.image, Clone(spot=spot, offset=(x - box.center[0], y - box.center[1]), opacity=opacity)
    )


@tool({"layer": "photo", "region": [200, 50, 200, 200], "stops": 0.7}, words="lighten darken brighten area face local")
def dodge_burn(
    doc: Document,
    layer: LayerRef,
    region: BoxArg,
    stops: Annotated[float, Field(ge=-4, le=4)],
    *,
    tones: Tones = "all",
    shape: Form = "ellipse",
    softness: Share = 0.7,
) -> Document:
    """Lighten (positive `stops` of exposure; try 0.5) or darken a page `region` of an image."""
    target = pictured(doc, layer)
    spot = Spot(box=target.box(region), round=shape == "ellipse", softness=softness)
    return with_retouch(doc, target.image, DodgeBurn(spot=spot, stops=stops, tones=tones))


@tool(
    {"layer": "photo"},
    after=[("dodge_burn", {"layer": "photo", "region": [200, 50, 200, 200], "stops": 1})],
    words="revert reset original heal clone dodge burn",
)
def remove_retouch(doc: Document, layer: LayerRef, index: Annotated[int, Field(ge=1)] | None = None) -> Document:
    """Take back all of an image's healing, cloning, dodging and burning, or step `index` of describe_image's list."""

    def remove(image: Image) -> Image:
        if len(image.retouch) < (index or 1):
            raise DesignError(f"{image.name!r} has {len(image.retouch)} retouching steps")
        if index:
            return replace(image, retouch=image.retouch[: index - 1] + image.retouch[index:])
        return replace(image, retouch=tuple(s for s in image.retouch if isinstance(s, Repair) and s.purpose == "edge"))

    return tree.edit_as(doc, layer, Image, remove)
