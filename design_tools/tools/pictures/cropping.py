"""Choosing which part of a picture shows. No pixel is discarded."""

import re
from typing import Annotated, Any

from msgspec.structs import replace
from pydantic import Field

from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.geometry import Box, scaling
from design_tools.document.layers import Image
from design_tools.editing.cropping import cut_down, sized, window_around, with_aspect
from design_tools.editing.picture_space import pictured
from design_tools.errors import DesignError
from design_tools.registry import tool
from design_tools.render.masks import frame_matrix
from design_tools.tools.arguments import STRING, BoxArg, LayerRef, PositionArg, parsed
from design_tools.tools.pictures.images import Fit


def ratio(value: Any, doc: Document) -> float:
    found = re.fullmatch(r"\s*(\d+\.?\d*)\s*(?:[:/x]\s*(\d+\.?\d*))?\s*", str(value)[:30])
    if not (found and (height := float(found[2] or 1)) and 0.01 <= float(found[1]) / height <= 100):
        raise DesignError("write width:height, as in '16:9'")
    return float(found[1]) / height


Aspect = Annotated[float, parsed(ratio), STRING]


@tool(
    {"layer": "photo", "aspect": "1:1"},
    words="trim cut square ratio zoom in close-up reframe uncrop, aspect 4:5 16:9 1:1, edges off, tighter",
)
def crop_image(
    doc: Document,
    layer: LayerRef,
    *,
    region: BoxArg | None = None,
    aspect: Aspect | None = None,
    zoom: Annotated[float, Field(ge=1, le=50)] | None = None,
    source: BoxArg | None = None,
) -> Document:
    """Crop an image in one of four ways: cut it down to a page `region` or to an `aspect` ('16:9'); or, in the same
    box, `zoom` in on its focus (1 undoes any crop) or show a `source` box of the file's pixels."""
    target = pictured(doc, layer)
    image = target.image
    if sum(way is not None for way in (region, aspect, zoom, source)) != 1:
        raise DesignError("give one of region, aspect, zoom and source")
    if region:
        image = cut_down(target, frame_matrix(target.frame).box(target.box(region)))
    elif aspect:
        image = with_aspect(target, aspect)
    elif zoom:
        image = replace(sized(target), crop=window_around(image.focus, 1 / zoom, 1 / zoom), framing=None)
    elif source:
        wide, tall = image.picture.width, image.picture.height
        if min((source := source.overlap(Box(0, 0, wide, tall)))[2:]) < 1:
            raise DesignError(f"source: the picture is {wide}x{tall} pixels")
        crop = scaling(1 / wide, 1 / tall).box(source)
        image = replace(sized(target), crop=crop, focus=crop.center, framing=None)
    return tree.edit(doc, image.id, lambda _: image)


@tool(
    {"layer": "photo", "focus": "top"},
    words="pan reposition inside frame face head cut off object-position fit, slide picture within its frame, off "
    "centre",
)
def set_focal_point(doc: Document, layer: LayerRef, focus: PositionArg, fit: Fit | None = None) -> Document:
    """Set the point of the whole picture ('top', '30% 40%') that stays in view, whatever the shape of its box."""

    def refocus(image: Image) -> Image:
        crop = image.crop if image.crop.contains(Box(*focus, 0, 0)) else window_around(focus, *image.crop[2:])
        return replace(image, focus=focus, crop=crop, fit=fit or image.fit, framing=None)

    return tree.edit_as(doc, layer, Image, refocus)
