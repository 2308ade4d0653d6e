"""Choosing which part of a picture shows. No pixel is discarded."""

import re
from typing import Annotated, Any

from msgspec.structs import replace
from pydantic import Field

from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.geometry import Box, Point, scaling, translation
from design_tools.document.layers import Image
from design_tools.document.masks import WHOLE
from design_tools.errors import DesignError
from design_tools.layout.placed import Placed
from design_tools.layout.repositioning import offset_of
from design_tools.registry import tool
from design_tools.render.images import shown_box
from design_tools.render.masks import frame_matrix
from design_tools.tools.arguments import STRING, BoxArg, LayerRef, PositionArg, parsed
from design_tools.tools.images import Fit
from design_tools.tools.picture_space import Pictured, pictured


def ratio(value: Any, doc: Document) -> float:
    found = re.fullmatch(r"\s*(\d+\.?\d*)\s*(?:[:/x]\s*(\d+\.?\d*))?\s*", str(value)[:30])
    if not (found and (height := float(found[2] or 1)) and 0.01 <= float(found[1]) / height <= 100):
        raise DesignError("write width:height, as in '16:9'")
    return float(found[1]) / height


Aspect = Annotated[float, parsed(ratio), STRING]


def with_box(target: Pictured, box: Box) -> Image:
    """The layer with this part of its local space as its box."""
    old, placed = target.image, target.here.placed
    x, y = offset_of(Placed(old, Box(0, 0, *box[2:]), placed.matrix @ translation(box.x, box.y)))
    into_box = frame_matrix(box).inverse() @ frame_matrix(placed.box)
    masks = tuple(mask if mask.on_picture else replace(mask, box=into_box.box(mask.box)) for mask in old.masks)
    if old.anchor:  # which goes on placing it along the axes that it holds
        x, y = x - old.anchor.dx, y - old.anchor.dy
    return replace(old, x=x, y=y, width=box.width, height=box.height, masks=masks)


def cut_down(target: Pictured, box: Box) -> Image:
    """The layer cropped to this part of its local space, with what is left staying where it was."""
    box = box.overlap(target.frame)
    crop = frame_matrix(target.frame).inverse().box(box).overlap(WHOLE)
    if min(crop.width * target.image.picture.width, crop.height * target.image.picture.height) < 0.5:
        raise DesignError("that leaves less than a pixel of the picture")
    return replace(with_box(target, box), crop=crop)


def with_aspect(target: Pictured, aspect: float) -> Image:
    """The layer as the largest box of this shape inside the one it has."""
    box = shown_box(target.image, target.here.placed.box)
    width, height = min(box.width, box.height * aspect), min(box.height, box.width / aspect)
    inner = Box(box.center[0] - width / 2, box.center[1] - height / 2, width, height)
    return replace(with_box(target, inner), fit="cover")


def window_around(centre: Point, width: float, height: float) -> Box:
    """Inside the unit square."""
    x, y = (min(max(0, at - side / 2), 1 - side) for at, side in zip(centre, (width, height), strict=True))
    return Box(x, y, width, height)


def sized(target: Pictured) -> Image:
    """The layer with a size of its own, so that it no longer follows its crop's."""
    image, box = target.image, target.here.placed.box
    return (
        image
        if image.width is not None and image.height is not None
        else replace(image, width=box.width, height=box.height)
    )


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
        image = replace(sized(target), crop=window_around(image.focus, 1 / zoom, 1 / zoom))
    elif source:
        wide, tall = image.picture.width, image.picture.height
        if min((source := source.overlap(Box(0, 0, wide, tall)))[2:]) < 1:
            raise DesignError(f"source: the picture is {wide}x{tall} pixels")
        crop = scaling(1 / wide, 1 / tall).box(source)
        image = replace(sized(target), crop=crop, focus=crop.center)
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
        return replace(image, focus=focus, crop=crop, fit=fit or image.fit)

    return tree.edit_as(doc, layer, Image, refocus)
