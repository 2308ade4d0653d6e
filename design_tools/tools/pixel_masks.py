"""Masks that are made, or reshaped, pixel by pixel."""

from typing import Annotated

from msgspec.structs import replace
from PIL import Image as Pillow
from pydantic import Field

from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.geometry import Box, scaling
from design_tools.document.layers import Adjustment, Image
from design_tools.document.masks import WHOLE, Mask
from design_tools.document.paint import Picture
from design_tools.errors import DesignError
from design_tools.formats.raster_reader import store_picture
from design_tools.pixels import selections
from design_tools.registry import tool
from design_tools.render.compositor import render_layer
from design_tools.render.images import layer_pixels
from design_tools.render.masks import frame_matrix, mask_coverage
from design_tools.render.surface import Pixels, blank, canvas_on, image_of
from design_tools.tools.arguments import ColorArg, Distance, LayerRef, Length, PointArg, Share
from design_tools.tools.masks import FADED, Index, chosen_mask, with_mask, with_mask_at
from design_tools.tools.picture_space import Pictured, pictured

MASK_SIDE = 3_000
Points = Annotated[list[PointArg], Field(min_length=1, max_length=40)]
Level = Annotated[float, Field(ge=0, le=100)]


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


@tool(
    {"layer": "photo", "color": "white"},
    words="chroma key green screen colour range make white transparent, remove white, drop out",
)
def mask_from_color(
    ctx: Context,
    doc: Document,
    layer: LayerRef,
    color: ColorArg,
    *,
    tolerance: Level = 15,
    softness: Level = 10,
    keep: bool = False,
) -> Document:
    """Hide a colour everywhere in a layer, or `keep` only it. `tolerance` is a Lab distance: black to white is 100."""
    target = pictured(doc, layer)
    chosen = selections.by_colour(own_pixels(target), color.rgb, tolerance, softness)
    return with_selection(ctx, doc, target, chosen if keep else 255 - chosen)


@tool(
    {"layer": "photo", "high": 60},
    words="luminosity brightness range highlights shadows scan signature blend if, keep dark ink, drop paper",
)
def mask_from_luminance(
    ctx: Context, doc: Document, layer: LayerRef, *, low: Level = 0, high: Level = 100, softness: Level = 10
) -> Document:
    """Show only the tones from `low` to `high` (0 black, 100 white), fading out over `softness`."""
    if high < low:
        raise DesignError("high must not be less than low")
    target = pictured(doc, layer)
    return with_selection(ctx, doc, target, selections.by_luminance(own_pixels(target), low, high, softness))


@tool({"layer": "photo", "points": [[20, 20]]}, words="magic wand select contiguous area erase sky backdrop")
def mask_from_flood(
    ctx: Context, doc: Document, layer: LayerRef, points: Points, *, tolerance: Level = 15, keep: bool = False
) -> Document:
    """Hide the area of like colour that is joined to each page point, or `keep` only it."""
    target = pictured(doc, layer)
    chosen = selections.by_flood(own_pixels(target), [target.point(point) for point in points], tolerance)
    return with_selection(ctx, doc, target, chosen if keep else 255 - chosen)


@tool({"layer": "photo", "feather": 2}, after=FADED, words="soften edge halo fringe choke expand contract density")
def refine_mask(
    doc: Document,
    layer: LayerRef,
    *,
    grow: Length = 0,
    smooth: Distance = 0,
    feather: Distance | None = None,
    strength: Share | None = None,
    index: Index | None = None,
) -> Document:
    """Tidy a layer's last mask, or mask `index`. A negative `grow` trims a halo; `smooth` rounds off specks and
    jags; `strength` under 1 lets hidden parts show through."""
    target = pictured(doc, layer)
    mask = target.here.layer.masks[at := chosen_mask(target.here.layer, index)]
    if grow or smooth:
        mask = reshaped(target, mask, grow, smooth)
    refined = tree.changed(mask, feather=feather, strength=strength)
    return tree.edit(doc, layer, lambda old: with_mask_at(old, at, refined))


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
