"""Tools that look at what is in a picture."""

import math
from typing import Annotated, Any, Literal, Unpack

import numpy as np
from msgspec.structs import replace
from pydantic import Field

from design_tools.context import Context, Reply
from design_tools.document import tree
from design_tools.document.color import Color
from design_tools.document.document import Document
from design_tools.document.geometry import NO_SIDES, Box, scaling
from design_tools.document.layers import Frame, Image
from design_tools.document.units import Percent
from design_tools.editing.cropping import cut_down, sized, with_aspect
from design_tools.editing.framing import framed
from design_tools.editing.picture_space import pictured
from design_tools.editing.placement import add_layer
from design_tools.errors import DesignError
from design_tools.formats.picture_files import picture_at
from design_tools.layout.collage import collage_cells
from design_tools.pixels.selections import bounds_of, lab, size_for, straight_rgb, window_of
from design_tools.pixels.subject import find_subject
from design_tools.registry import tool
from design_tools.render.images import layer_pixels, shown_box, shown_picture
from design_tools.render.masks import frame_matrix, mask_coverage
from design_tools.render.surface import from_pillow
from design_tools.tools.arguments import Distance, LayerRef, SidesArg
from design_tools.tools.pictures.cropping import Aspect
from design_tools.tools.placement import Placement

THIRDS = {
    "top": Box(0, 0, 1, 1 / 3),
    "bottom": Box(0, 2 / 3, 1, 1 / 3),
    "left": Box(0, 0, 1 / 3, 1),
    "right": Box(2 / 3, 0, 1 / 3, 1),
}


@tool(
    {"layer": "photo", "aspect": "1:1"},
    words="automatic auto reframe centre subject thumbnail, best framing",
    kind="edit",
)
def smart_crop(
    ctx: Context, doc: Document, layer: LayerRef, *, aspect: Aspect | None = None, tight: bool = False
) -> Reply:
    """Find an image's subject and keep it in view, in its box or at a new `aspect` ('4:5'). `tight` zooms in on it."""
    target = pictured(doc, layer)
    subject, image = find_subject(target.image), with_aspect(target, aspect) if aspect else sized(target)
    box = target.here.placed.box
    image, fits = framed(image, aspect or box.width / box.height, "tight" if tight else "subject")
    if not fits:
        ctx.note(f"the subject of {image.name!r} does not all fit a box of this shape")
    doc = tree.edit(doc, image.id, lambda _: replace(image, fit="cover"))
    return Reply({"subject": pictured(doc, image.id).to_page.box(subject).rounded()}, doc=doc)


@tool(
    {"layer": "photo"},
    after=[("mask_from_shape", {"layer": "photo", "shape": "circle"})],
    words="autocrop empty space padding margins shrink box to cut-out",
)
def trim_transparent(doc: Document, layer: LayerRef) -> Document:
    """Shrink an image's box to what is left by its transparency and masks, so that it aligns by what is seen."""
    target = pictured(doc, layer)
    pixels = layer_pixels(target.image, *size_for(target.image.picture, 4_000))
    area, from_local = Box(0, 0, *pixels.shape[1::-1]), frame_matrix(target.frame).inverse()
    coverage = mask_coverage(target.here.placed, scaling(*area[2:]) @ from_local, area)
    shown = shown_box(target.image, target.here.placed.box)
    seen, window = np.zeros(coverage.shape, bool), window_of(from_local.box(shown), coverage.shape)
    seen[window] = np.minimum(pixels[window][..., 3], coverage[window]) > 2
    if not seen.any():
        raise DesignError(f"nothing of {target.image.name!r} is visible")
    trimmed = cut_down(target, frame_matrix(target.frame).box(bounds_of(seen)).overlap(shown))
    fit = "contain" if trimmed.fit == "cover" else trimmed.fit  # so that a later resize never cuts into the subject
    return tree.edit(doc, trimmed.id, lambda _: replace(trimmed, fit=fit))


@tool(
    {"layer": "photo"},
    words="resolution dpi ppi size sharp enough brightness subject copy space where text, quality, pixel dimensions, "
    "low-res",
)
def describe_image(doc: Document, layer: LayerRef) -> dict[str, Any]:
    """An image's resolution as placed, its subject's page box, and each side's colour and `detail` (calm under 4,
    so fit for text), with its masks and retouching in order."""
    target = pictured(doc, layer)
    image, box = target.image, target.here.placed.box
    picture, _ = shown_picture(image, box, 240 / max(box.width, box.height))
    rgb = straight_rgb(pixels := from_pillow(picture))
    light = lab(rgb)[..., 0]
    sides = {}
    for side, third in THIRDS.items():
        window = window_of(third, rgb.shape)
        red, green, blue = (round(channel) for channel in rgb[window].mean((0, 1)))
        sides[side] = {"color": Color(red=red, green=green, blue=blue).hex, "detail": round(float(light[window].std()))}
    zoom = math.sqrt(target.frame.area / (image.picture.width * image.picture.height)) * target.here.matrix.scale
    return {
        "pixels": [image.picture.width, image.picture.height],
        "ppi": round(doc.dpi / zoom),
        "shown": f"{min(1, shown_box(image, box).area / target.frame.area):.0%}",
        "transparent": bool(pixels[..., 3].min() < 255),
        "brightness": round(float(light.mean())),
        "subject": target.to_page.box(find_subject(image)).rounded(),
        "sides": sides,
        "masks": ["cutout" if mask.cutout else type(mask.source).__name__.lower() for mask in image.masks],
        "retouch": [getattr(step, "purpose", type(step).__name__.lower()) for step in image.retouch],
    }


@tool(
    {"paths": ["photo.jpg", "other.jpg", "photo.jpg"], "layout": "feature", "width": 400, "height": 300},
    words="photo grid mosaic montage gallery moodboard several pictures",
)
def add_collage(
    ctx: Context,
    doc: Document,
    paths: Annotated[list[str], Field(min_length=1, max_length=64)],
    *,
    layout: Literal["rows", "grid", "feature"] = "rows",
    spacing: Distance = 12,
    radius: SidesArg = NO_SIDES,
    **place: Unpack[Placement],
) -> Document:
    """Fill a box (the page by default) with pictures, each cropped around its subject. 'rows' keeps their shapes
    as far as it can, 'grid' has equal cells, and 'feature' makes the first large."""
    doc = add_layer(doc, frame := Frame(name="collage", width="fill", height="fill"), place)
    target, images = pictured(doc, frame.id), []
    for done, path in enumerate(paths):
        ctx.progress(done, len(paths))
        images.append(Image(name=f"{target.here.layer.name} {done + 1}", picture=picture_at(ctx, path), radius=radius))
    room = Box(0, 0, *target.frame[2:])
    cells = collage_cells([image.picture.width / image.picture.height for image in images], room, layout, spacing)
    if min(min(cell[2:]) for cell in cells) < 1:
        raise DesignError("the box is too small for so many pictures at this spacing")
    children = []
    for image, cell in zip(images, cells, strict=True):
        x, y, width, height = (Percent(value=share) for share in scaling(100 / room.width, 100 / room.height).box(cell))
        image, _ = framed(image, cell.width / cell.height, "subject")
        children.append(replace(image, x=x, y=y, width=width, height=height))
    return tree.update(doc, frame.id, children=tuple(children))
