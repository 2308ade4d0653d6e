"""Removing a picture's background."""

from typing import Annotated

import numpy as np
from msgspec.structs import replace
from PIL import Image as Pillow
from pydantic import Field

from design_tools.context import Context, Reply
from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.geometry import Box, scaling
from design_tools.document.masks import WHOLE, Mask
from design_tools.document.retouch import Repair
from design_tools.editing.masks import without_masks
from design_tools.editing.picture_space import pictured
from design_tools.editing.pixel_masks import MASK_SIDE
from design_tools.errors import DesignError
from design_tools.formats.raster_import import store_picture
from design_tools.pixels.cutout import Hints, cut_out, doubts
from design_tools.pixels.matting import edge_colours, edge_reach, soft_edge
from design_tools.pixels.modelled_cutout import modelled
from design_tools.pixels.selections import bounds_of, size_for, straight_rgb
from design_tools.registry import tool
from design_tools.render.images import layer_pixels
from design_tools.render.masks import frame_matrix
from design_tools.tools.arguments import BoxArg, LayerRef
from design_tools.tools.pictures.pixel_masks import Points


@tool(
    {"layer": "photo"},
    words="cut out cutout isolate subject product person transparent knockout matte, erase backdrop, no background",
    kind="edit",
)
def remove_background(
    ctx: Context,
    doc: Document,
    layer: LayerRef,
    *,
    keep: Points | None = None,
    remove: Points | None = None,
    region: BoxArg | None = None,
    model: Annotated[str, Field(max_length=500)] | None = None,
) -> Reply:
    """Cut out an image's subject with a mask, replacing an earlier cut-out. Hints, on the page: points to `keep` or
    `remove`, and a `region` around the subject. For hair or busy scenes, `model`: 'default' or 'portrait' (downloads),
    a Hugging Face name or a folder."""
    target = pictured(doc, layer)
    image = without_masks(target.image, [mask for mask in target.image.masks if mask.cutout])
    pixels = layer_pixels(image, *size_for(image.picture, MASK_SIDE))
    from_pixels = scaling(1 / pixels.shape[1], 1 / pixels.shape[0])
    x, y, width, height = from_pixels.inverse().box(image.crop.overlap(WHOLE)).whole_pixels()
    if min(width, height) < 8:
        raise DesignError(f"{image.name!r} has too few pixels to cut out")
    window, part = (slice(y, y + height), slice(x, x + width)), from_pixels.box(Box(x, y, width, height))
    rgb, into_part = straight_rgb(pixels[window]), frame_matrix(part).inverse()
    kept, removed = ([into_part.point(*target.point(point)) for point in points or ()] for points in (keep, remove))
    hints = Hints(kept, removed, into_part.box(target.box(region)) if region else None)
    ctx.progress(1, 4)
    alpha = modelled(ctx, model, rgb, hints) if model else soft_edge(rgb, cut_out(rgb, hints), edge_reach(rgb.shape))
    ctx.progress(3, 4)
    if not (alpha > 127).any():
        raise DesignError(f"no subject stands out in {image.name!r}; give a `region` around it, or points to `keep`")
    if reasons := doubts(rgb, alpha, by_colour=not model):
        advice = "give keep or remove points" + ("" if model else ", a region, or model: 'default'")
        ctx.note(f"unsure of this cut-out: {'; '.join(reasons)}. Preview it; if it is wrong, {advice}")
    whole = np.zeros(pixels.shape[:2], np.uint8)
    whole[window] = alpha
    mask = Mask(source=store_picture(Pillow.fromarray(whole)), on_picture=True, cutout=True)
    edge = Repair(box=part, patch=store_picture(Pillow.fromarray(edge_colours(rgb, alpha))), purpose="edge")
    cut = replace(image, masks=(*image.masks, mask), retouch=(*image.retouch, edge))
    subject = target.to_page.box(bounds_of(whole > 127)).rounded()
    return Reply({"subject": subject, "sure": not reasons}, doc=tree.edit(doc, image.id, lambda _: cut))
