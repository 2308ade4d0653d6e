"""Masks that are made, or reshaped, pixel by pixel."""

from typing import Annotated

from pydantic import Field

from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.editing.masks import chosen_mask, with_mask_at
from design_tools.editing.picture_space import pictured
from design_tools.editing.pixel_masks import own_pixels, reshaped, with_selection
from design_tools.errors import DesignError
from design_tools.pixels import selections
from design_tools.registry import tool
from design_tools.tools.arguments import ColorArg, Distance, LayerRef, Length, PointArg, Share
from design_tools.tools.pictures.masks import FADED, Index

Points = Annotated[list[PointArg], Field(min_length=1, max_length=40)]
Level = Annotated[float, Field(ge=0, le=100)]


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
