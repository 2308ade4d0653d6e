"""Blend If and loose clipping, which we have no settings for. Each becomes a mask that gives its look."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace
from PIL import Image as Pillow

from design_tools.document.effects import Overlay
from design_tools.document.geometry import Box
from design_tools.document.layers import Adjustment, Container, Frame, Layer
from design_tools.document.masks import Mask
from design_tools.formats.psd.opening import Opening
from design_tools.formats.psd.read_adjustments import adjustment_key
from design_tools.formats.psd.read_effects import STYLES, listed_in
from design_tools.formats.psd.source import Entry, Samples, every_entry
from design_tools.formats.raster_import import store_picture
from design_tools.formats.rebuilding.clips import plain
from design_tools.formats.rebuilding.proof import our_picture
from design_tools.layout.placed import Placed
from design_tools.pixels.blending import NEUTRAL, luma
from design_tools.pixels.planes import Floats, to_bytes
from design_tools.render.masks import frame_matrix

KNOCKOUT = "knockout"
FULL_RANGE = (0, 0xFFFF)


def with_masks(placed: Placed, masks: Sequence[Mask]) -> Layer:
    """`masks` have their boxes in the layer's parent."""
    if not (masks and placed.box.area):
        return placed.layer
    to_unit = (placed.matrix @ frame_matrix(placed.box)).inverse()
    return replace(placed.layer, masks=(*placed.layer.masks, *(replace(m, box=to_unit.box(m.box)) for m in masks)))


def in_frame(children: tuple[Layer, ...], box: Box) -> Frame:
    inside = tuple(replace(child, x=plain(child.x) - box.x, y=plain(child.y) - box.y) for child in children)
    return Frame(children=inside, x=box.x, y=box.y, width=box.width, height=box.height)


def with_advanced_blending(
    job: Opening,
    entries: Sequence[Entry],
    layers: tuple[Layer, ...],
    view: Box | None = None,
    under: tuple[Placed, ...] = (),
) -> tuple[Layer, ...]:
    """`view` is the page in these layers' space, and `under` is what their group passes through to."""
    area, done = view or job.page, list[Layer]()
    base: tuple[Entry, Layer] | None = None

    def masked(layer: Layer, coverage: Pillow.Image) -> Layer:
        return with_masks(job.placed(layer), [Mask(source=store_picture(coverage), box=area)])

    def below() -> tuple[Placed, ...]:
        return (*under, *map(job.placed, done))

    for entry, layer in zip(entries, layers, strict=True):
        if any(map(is_advanced, every_entry(entry.children))):
            layer = with_children_blended(job, entry, layer, area, below())
        if entry.value("brst"):
            job.lose(entry, "it was limited to some channels, and now shows in all")
        is_mixed = layer.blend != "normal" or layer.fill_opacity < 1
        if layer.effects and (not entry.value("tsly", 1) or (is_mixed and entry.value("infx"))):
            job.lose(entry, "its effects follow Photoshop's default blending options, not its own")
        if ranges := blend_ranges(entry):
            job.lose(entry, "Blend If became a mask")
            backdrop = our_picture(below(), area, 1)
            own = backdrop if isinstance(layer, Adjustment) else alone(job, layer, area)
            layer = masked(layer, blend_if_mask(ranges, own, backdrop))
        if not layer.clipped:
            base = entry, layer
        elif base and isinstance(base[1], Adjustment):
            holder = job.placed(base[1])
            onto_parent = holder.matrix @ frame_matrix(holder.box)
            layer = with_masks(job.placed(layer), [replace(m, box=onto_parent.box(m.box)) for m in base[1].masks])
            job.lose(entry, "its clipping to an adjustment layer became a mask")
            layer = freed(layer, base[1])
        elif base and blends_apart(*base):
            job.lose(entry, "its clipping became a mask")
            layer = freed(masked(layer, alone(job, base[1], area).getchannel("A")), base[1])
        done.append(layer)
    return tuple(done)


def with_children_blended(job: Opening, entry: Entry, layer: Layer, view: Box, under: tuple[Placed, ...]) -> Layer:
    assert entry.children and isinstance(layer, Container)
    inward = job.placed(layer).matrix.inverse()
    area, behind = inward.box(view), tuple(replace(one, matrix=inward @ one.matrix) for one in under)
    behind = () if layer.isolated else behind
    if layer.children[0].id != entry.children[0].id:  # a frame that holds the group's mask
        return replace(layer, children=(with_children_blended(job, entry, layer.children[0], area, behind),))
    return replace(layer, children=with_advanced_blending(job, entry.children, layer.children, area, behind))


def freed(layer: Layer, base: Layer) -> Layer:
    return replace(layer, clipped=False, opacity=layer.opacity * base.opacity, visible=layer.visible and base.visible)


def options_of(entry: Entry) -> list[str]:
    """The blending options that it uses and that our layers do not have."""
    is_mixed = entry.blend != "normal" or entry.fill_opacity < 1
    is_special = entry.blend == "hard-mix" or (entry.blend in NEUTRAL and adjustment_key(entry))
    used = {
        KNOCKOUT: entry.value("knko"),
        "Blend If": blend_ranges(entry),
        "choice of channels": entry.value("brst"),
        "fill opacity in this blend mode": is_special and entry.fill_opacity < 1,
        "shadow under its own fill": is_mixed and shows_own_shadow(entry),
        "way of blending its effects": entry.value("infx") and entry.settings(*STYLES),
        "way of blending clipped layers": not entry.value("clbl", 1),
        "way of blending its transparency": not entry.value("tsly", 1),
    }
    return [option for option, is_used in used.items() if is_used]


def shows_own_shadow(entry: Entry) -> bool:
    """ "Layer Knocks Out Drop Shadow" is off."""
    shadows = listed_in(entry.settings(*STYLES), "DrSh")
    return any(shadow.get("enab") and not shadow.get("layerConceals", True) for shadow in shadows)


def is_advanced(entry: Entry) -> bool:
    return bool(entry.record.clipping or options_of(entry))


def blends_apart(entry: Entry, base: Layer) -> bool:
    """Photoshop's "Blend Clipped Layers as Group" is off, and that changes the picture."""
    is_coated = any(isinstance(effect, Overlay) for effect in base.effects) and entry.value("infx", 0)
    return not entry.value("clbl", 1) and bool(base.blend != "normal" or base.fill_opacity < 1 or is_coated)


def alone(job: Opening, layer: Layer, area: Box) -> Pillow.Image:
    bare = replace(layer, opacity=1, fill_opacity=1, blend="normal", effects=(), clipped=False, visible=True)
    return our_picture((job.placed(bare),), area, 1).convert("RGBA")


def blend_ranges(entry: Entry) -> dict[int, Any]:
    """By channel, with 0 for grey: the ranges of this layer and of the backdrop."""
    ranges = entry.record.blending_ranges
    every = enumerate([ranges.composite_ranges or [], *(ranges.channel_ranges or [])[:4]])
    return {channel: pair for channel, pair in every if any(tuple(one) != FULL_RANGE for one in pair)}


def blend_if(ranges: dict[int, Any], own: Floats, backdrop: Floats, backdrop_alpha: Floats) -> Floats:
    """How much of a layer shows. Colours are height x width x channels, and a clear backdrop hides nothing."""
    coverage, levels = np.ones_like(backdrop_alpha), np.arange(256, dtype=np.float32)
    for channel, pair in ranges.items():
        for colors, weight, (dark, light) in zip((own, backdrop), (1, backdrop_alpha), pair, strict=True):
            (start, full), (fading, end) = divmod(dark, 256), divmod(light, 256)
            rise, fall = (levels - start + 1) / max(1, full - start + 1), (end + 1 - levels) / max(1, end - fading + 1)
            table = np.clip(np.maximum(rise, fall) if start > end else np.minimum(rise, fall), 0, 1)
            if (values := colors[..., channel - 1 : channel] if channel else grey_of(colors)).size:
                coverage *= 1 - weight * (1 - table[to_bytes(values)])
    return coverage


def grey_of(colors: Samples) -> Samples:
    """Black ink darkens the grey of the other three, which Photoshop rounds first."""
    if colors.shape[-1] == 1:
        return colors
    return np.round(255 * luma(colors)) / 255 * colors[..., 3:] if colors.shape[-1] == 4 else luma(colors)


def blend_if_mask(ranges: dict[int, Any], own: Pillow.Image, backdrop: Pillow.Image) -> Pillow.Image:
    above, below = (np.asarray(image.convert("RGBA")) / np.float32(255) for image in (own, backdrop))
    return Pillow.fromarray(to_bytes(blend_if(ranges, above[..., :3], below[..., :3], below[..., 3:])[..., 0]))
