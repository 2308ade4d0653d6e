"""A layer's list of masks."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.layers import Image, Layer
from design_tools.document.masks import Mask
from design_tools.document.retouch import Repair
from design_tools.errors import DesignError
from design_tools.limits import within

MAX_MASKS = 32
AnyLayer = TypeVar("AnyLayer", bound=Layer)


def with_mask(doc: Document, layer: str, mask: Mask) -> Document:
    def add(old: Layer) -> Layer:
        within(len(old.masks) + 1, MAX_MASKS, "masks on one layer")
        return replace(old, masks=(*old.masks, mask))

    return tree.edit(doc, layer, add)


def without_masks(layer: AnyLayer, unwanted: Sequence[Mask]) -> AnyLayer:
    masks = tuple(mask for mask in layer.masks if not any(mask is other for other in unwanted))
    if isinstance(layer, Image) and any(mask.cutout for mask in unwanted):
        return tree.changed(layer, masks=masks, retouch=without_edge_colours(layer))
    return replace(layer, masks=masks)


def without_edge_colours(layer: Image) -> tuple[object, ...]:
    return tuple(step for step in layer.retouch if not (isinstance(step, Repair) and step.purpose == "edge"))


def chosen_mask(layer: Layer, index: int | None) -> int:
    if not layer.masks:
        raise DesignError(f"{layer.name!r} has no mask")
    if (index := index or len(layer.masks)) > len(layer.masks):
        raise DesignError(f"index: {layer.name!r} has masks 1 to {len(layer.masks)}")
    return index - 1


def with_mask_at(layer: Layer, at: int, mask: Mask) -> Layer:
    return replace(layer, masks=(*layer.masks[:at], mask, *layer.masks[at + 1 :]))
