"""Masks that are made, or reshaped, pixel by pixel."""

from msgspec.structs import replace
from PIL import Image as Pillow

from design_tools.context import Context
from design_tools.document.document import Document
from design_tools.document.geometry import Box, scaling
from design_tools.document.layers import Adjustment, Image
from design_tools.document.masks import WHOLE, Mask
from design_tools.document.paint import Picture
from design_tools.editing.masks import with_mask
from design_tools.editing.picture_space import Pictured
from design_tools.errors import DesignError
from design_tools.formats.raster_import import store_picture
from design_tools.pixels import selections
from design_tools.render.compositor import render_layer
from design_tools.render.images import layer_pixels
from design_tools.render.masks import frame_matrix, mask_coverage
from design_tools.render.surface import Pixels, blank, canvas_on, image_of

MASK_SIDE = 3_000


def working_size(target: Pictured) -> tuple[int, int]:
    """How many pixels a mask of this layer is made with."""
    if isinstance(layer := target.here.layer, Image):
        return selections.size_for(layer.picture, MASK_SIDE)
    scale = min(4, MASK_SIDE / max(target.frame[2:]))
    return max(1, round(target.frame.width * scale)), max(1, round(target.frame.height * scale))


def own_pixels(target: Pictured) -> Pixels:
    """What the layer draws over its frame, before masks, filters and effects."""
    layer, size = target.here.layer, working_size(target)
    if isinstance(layer, Image):
        return layer_pixels(layer, *size)
    if isinstance(layer, Adjustment):
        raise DesignError("an adjustment layer has no pixels to choose from; use mask_from_shape or add_gradient_mask")
    bare = replace(target.here.placed, layer=replace(layer, masks=(), filters=(), effects=(), distortion=None))
    pixels = blank(view := Box(0, 0, *size)).pixels
    if patch := render_layer(bare, scaling(*size) @ frame_matrix(target.frame).inverse(), view):
        canvas_on(pixels).drawImage(image_of(patch.pixels), patch.x, patch.y)
    return pixels


def with_selection(ctx: Context, doc: Document, target: Pictured, shown: Pixels) -> Document:
    layer = target.here.layer
    if shown.min() == shown.max():
        ctx.note(f"the mask hides {'none' if shown.max() else 'all'} of {layer.name!r}")
    mask = Mask(source=store_picture(Pillow.fromarray(shown)), on_picture=isinstance(layer, Image), outside=1)
    return with_mask(doc, layer.id, mask)


def reshaped(target: Pictured, mask: Mask, grow: float, smooth: float) -> Mask:
    if not mask.on_picture:
        target = Pictured(target.here, target.here.placed.box)
    placed, frame = target.here.placed, target.frame
    scale = max(working_size(target)) / max(frame[2:]) if mask.on_picture else min(4, MASK_SIDE / max(frame[2:]))
    size = max(1, round(frame.width * scale)), max(1, round(frame.height * scale))
    alone = replace(placed, layer=replace(placed.layer, masks=(replace(mask, feather=0, strength=1),)))
    shown = mask_coverage(alone, scaling(*size) @ frame_matrix(frame).inverse(), Box(0, 0, *size))
    shown = selections.grown(shown, grow * scale)
    source: Picture = store_picture(Pillow.fromarray(selections.smoothed(shown, smooth * scale) if smooth else shown))
    return replace(mask, source=source, box=WHOLE, inverted=False, outside=abs(mask.inverted - mask.outside))
