"""Hiding part of a layer without erasing it."""

from typing import Annotated, Literal

import skia
from msgspec.structs import replace
from pydantic import Field

from design_tools.document import tree
from design_tools.document.color import BLACK
from design_tools.document.document import Document
from design_tools.document.geometry import Box
from design_tools.document.layers import Adjustment, Image, Layer
from design_tools.document.masks import Mask
from design_tools.document.paint import Gradient, Stop
from design_tools.editing.masks import chosen_mask, with_mask, with_mask_at, without_edge_colours, without_masks
from design_tools.editing.picture_space import pictured
from design_tools.errors import DesignError
from design_tools.layout.pages import on_page
from design_tools.registry import tool
from design_tools.render.masks import frame_matrix
from design_tools.render.surface import skia_rect
from design_tools.tools.arguments import BoxArg, Distance, LayerRef, Share
from design_tools.vector.booleans import silhouette
from design_tools.vector.outlines import outline_in, tight_box, transformed

Index = Annotated[int, Field(ge=1)]
ANGLES = {"top": 0, "right": 90, "bottom": 180, "left": 270}
FADED = [("add_gradient_mask", {"layer": "photo"})]


@tool({"layer": "photo", "shape": "headline"}, words="clipping mask photo inside text letters circle frame paste into")
def clip_to_shape(doc: Document, layer: LayerRef, shape: LayerRef | None = None) -> Document:
    """Show a layer only where `shape` (any sibling layer, even text) is drawn. It moves just above it, and both stay
    editable. Leave `shape` out to release it."""
    if shape is None:
        return tree.update(doc, layer, clipped=False)
    found, base = tree.find(doc, layer), tree.find(doc, shape)
    tree.require_unlocked(found)
    if found.layer is base.layer or found.parent is not base.parent:
        raise DesignError("the shape must be another layer with the same parent; see move_into")
    if base.layer.clipped or isinstance(base.layer, Adjustment):
        raise DesignError(f"{base.layer.name!r} is clipped itself or draws nothing, so it cannot be the shape")
    others = tree.swapped(found.parent.children, found.layer, [])
    at = tree.position_of(others, base.layer) + 1
    while at < len(others) and others[at].clipped:
        at += 1
    clipped = replace(found.layer, clipped=True)
    return tree.with_children(doc, found.page, found.ancestors, (*others[:at], clipped, *others[at:]))


@tool(
    {"layer": "photo", "toward": "bottom", "start": 0.4},
    words="fade out blend edge transparent dissolve soft, feather, melt into",
)
def add_gradient_mask(
    doc: Document,
    layer: LayerRef,
    *,
    toward: Literal["top", "right", "bottom", "left", "edges"] = "bottom",
    start: Share = 0.5,
    end: Share = 1,
) -> Document:
    """Fade a layer out `toward` a side: solid until `start` of the way there, and gone at `end`."""
    if end < start:
        raise DesignError("end must not be less than start")
    # Eased, since the eye sees a line where a straight ramp begins.
    shares = [step / 12 for step in range(13)]
    stops = tuple(Stop(start + (end - start) * t, replace(BLACK, alpha=1 - t * t * (3 - 2 * t))) for t in shares)
    fade = Gradient(kind="radial" if toward == "edges" else "linear", stops=stops, angle=ANGLES.get(toward))
    return with_mask(doc, layer, Mask(source=fade))


@tool(
    {"layer": "photo", "shape": "ellipse", "feather": 8},
    words="round circular avatar crop vector mask hole erase, round portrait",
)
def mask_from_shape(
    doc: Document,
    layer: LayerRef,
    shape: str,
    *,
    region: BoxArg | None = None,
    feather: Distance = 0,
    invert: bool = False,
) -> Document:
    """Show a layer only inside `shape`: 'circle', 'ellipse' or 'rectangle' (filling the layer, or a page `region`),
    or the outline of another layer, which is then hidden. `invert` cuts a hole."""
    here = pictured(doc, layer).here
    if shape in ("circle", "ellipse", "rectangle") and (region or not any(tree.every_layer(doc, shape))):
        box = region or here.placed.box
        if shape == "circle":
            box = Box(*box.center, 0, 0).grown(min(box.width, box.height) / 2)
        path = (skia.Path.Rect if shape == "rectangle" else skia.Path.Oval)(skia_rect(box))
        path = transformed(path, here.matrix.inverse()) if region else path
    else:
        other = on_page(doc, tree.find(doc, shape))
        if other.layer.id in [one.layer.id for one in (here, *here.ancestors)]:
            raise DesignError("the shape cannot be the layer itself, or hold it")
        path = transformed(silhouette(other.placed), here.matrix.inverse() @ other.matrix)
        doc = tree.update(doc, other.layer.id, visible=False)
    if not (box := tight_box(path)).overlap(here.placed.box).area:
        raise DesignError(f"the shape does not overlap {here.layer.name!r}, which is at {here.bounds.rounded()}")
    unit = frame_matrix(here.placed.box).inverse().box(box)
    return with_mask(doc, here.layer.id, Mask(source=outline_in(path, box), box=unit, feather=feather, inverted=invert))


@tool({"layer": "photo"}, after=FADED, words="reverse swap flip selection opposite")
def invert_mask(doc: Document, layer: LayerRef, index: Index | None = None) -> Document:
    """Swap what a layer's last mask, or mask `index`, shows and hides."""

    def invert(old: Layer) -> Layer:
        mask = old.masks[at := chosen_mask(old, index)]
        if mask.cutout and isinstance(old, Image):  # the edge colours are the subject's, and would tint the background
            old = tree.changed(old, retouch=without_edge_colours(old))
        return with_mask_at(old, at, replace(mask, inverted=not mask.inverted))

    return tree.edit(doc, layer, invert)


@tool({"layer": "photo"}, after=FADED, words="delete clear unmask restore bring back background")
def remove_mask(doc: Document, layer: LayerRef, index: Index | None = None) -> Document:
    """Remove all of a layer's masks, or only mask `index` (from 1)."""

    def remove(old: Layer) -> Layer:
        at = chosen_mask(old, index)
        return without_masks(old, [old.masks[at]] if index else old.masks)

    return tree.edit(doc, layer, remove)
