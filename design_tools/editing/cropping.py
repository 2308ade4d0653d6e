"""Changing which part of a picture shows, while the rest stays where it is."""

from msgspec.structs import replace

from design_tools.document.geometry import Box, Point, translation
from design_tools.document.layers import Image
from design_tools.document.masks import WHOLE
from design_tools.editing.picture_space import Pictured
from design_tools.errors import DesignError
from design_tools.layout.placed import Placed
from design_tools.layout.repositioning import offset_of
from design_tools.render.images import shown_box
from design_tools.render.masks import frame_matrix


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
    return replace(with_box(target, box), crop=crop, framing=None)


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
