"""Knockouts, Blend If and loose clipping, which we have no settings for. Each becomes a mask that gives its look."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace
from PIL import Image as Pillow

from design_tools.document.effects import Overlay
from design_tools.document.geometry import Box
from design_tools.document.layers import Adjustment, Container, Layer
from design_tools.document.masks import Mask
from design_tools.formats.psd.opening import Opening
from design_tools.formats.psd.source import ALPHA, Entry
from design_tools.formats.raster_reader import store_picture
from design_tools.formats.rebuilding.proof import our_picture
from design_tools.layout.placed import Placed
from design_tools.pixels.planes import to_bytes
from design_tools.render.masks import frame_matrix
from design_tools.render.traits import is_isolated

DEEP = 2
FULL_RANGE = (0, 0xFFFF)


def with_masks(placed: Placed, masks: Sequence[Mask]) -> Layer:
    """`masks` have their boxes in the layer's parent."""
    if not (masks and placed.box.area):
        return placed.layer
    to_unit = (placed.matrix @ frame_matrix(placed.box)).inverse()
    return replace(placed.layer, masks=(*placed.layer.masks, *(replace(m, box=to_unit.box(m.box)) for m in masks)))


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

    def masked(layer: Layer, coverage: Pillow.Image, inverted: bool = False) -> Layer:
        return with_masks(job.placed(layer), [Mask(source=store_picture(coverage), box=area, inverted=inverted)])

    def below() -> tuple[Placed, ...]:
        return (*under, *map(job.placed, done))

    for entry, layer in zip(entries, layers, strict=True):
        if entry.children and isinstance(layer, Container) and any(map(is_advanced, within_group(entry))):
            placed = job.placed(layer)
            inward = placed.matrix.inverse()
            behind = () if layer.isolated else tuple(replace(one, matrix=inward @ one.matrix) for one in below())
            layer = replace(
                layer, children=with_advanced_blending(job, entry.children, layer.children, inward.box(area), behind)
            )
        if entry.value("brst"):
            job.lose(entry, "it was limited to some channels, and now shows in all")
        is_mixed = layer.blend != "normal" or layer.fill_opacity < 1
        if layer.effects and (not entry.value("tsly", 1) or (is_mixed and entry.value("infx"))):
            job.lose(entry, "its effects follow Photoshop's default blending options, not its own")
        if ranges := blend_ranges(entry):
            job.lose(entry, "Blend If became a mask")
            backdrop = our_picture(below(), area, 1)
            own = backdrop if isinstance(layer, Adjustment) else alone(job, layer, area)
            layer = masked(layer, blend_if(ranges, own, backdrop))
        for knocker, shape in knockouts(job, entry, layer, area, 1):
            job.lose(knocker, "its knockout became masks on the layers below")
            has_ground = view is None and ALPHA not in entries[0].channels and entries[0].children is None
            done[has_ground:] = [one if one.clipped else masked(one, shape, True) for one in done[has_ground:]]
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


def freed(layer: Layer, base: Layer) -> Layer:
    return replace(layer, clipped=False, opacity=layer.opacity * base.opacity, visible=layer.visible and base.visible)


def within_group(entry: Entry) -> Iterator[Entry]:
    for child in entry.children or ():
        yield from (child, *within_group(child))


def is_advanced(entry: Entry) -> bool:
    is_set = any(entry.value(key) for key in ("knko", "brst", "infx")) or not entry.value("tsly", 1)
    return bool(is_set or entry.record.clipping or blend_ranges(entry))


def blends_apart(entry: Entry, base: Layer) -> bool:
    """Photoshop's "Blend Clipped Layers as Group" is off, and that changes the picture."""
    is_coated = any(isinstance(effect, Overlay) for effect in base.effects) and entry.value("infx", 0)
    return not entry.value("clbl", 1) and bool(base.blend != "normal" or base.fill_opacity < 1 or is_coated)


def alone(job: Opening, layer: Layer, area: Box) -> Pillow.Image:
    bare = replace(layer, opacity=1, fill_opacity=1, blend="normal", effects=(), clipped=False, visible=True)
    return our_picture((job.placed(bare),), area, 1).convert("RGBA")


def knockouts(job: Opening, entry: Entry, layer: Layer, area: Box, least: int) -> Iterator[tuple[Entry, Pillow.Image]]:
    """The shapes that this layer, or a deep knockout passing through it, cuts from the layers below."""
    if not layer.visible or layer.clipped:
        return
    if entry.value("knko", 0) >= least:
        # What is left of the layers below must come to 1 - opacity once the layer's own paint has covered it.
        cut = 1 - (1 - layer.opacity) / max(1 - layer.opacity * layer.fill_opacity, 1e-6)
        yield entry, alone(job, layer, area).getchannel("A").point(lambda level: round(level * cut))
    elif entry.children and isinstance(layer, Container) and not is_isolated(placed := job.placed(layer)):
        for child, inner in zip(entry.children, layer.children, strict=True):
            yield from knockouts(job, child, inner, placed.matrix.inverse().box(area), DEEP)


def blend_ranges(entry: Entry) -> dict[int, Any]:
    """By channel, with 0 for grey: the ranges of this layer and of the backdrop."""
    ranges = entry.record.blending_ranges
    every = enumerate([ranges.composite_ranges or [], *(ranges.channel_ranges or [])[:3]])
    return {channel: pair for channel, pair in every if any(tuple(one) != FULL_RANGE for one in pair)}


def blend_if(ranges: dict[int, Any], own: Pillow.Image, backdrop: Pillow.Image) -> Pillow.Image:
    coverage, levels = np.ones(own.size[::-1], np.float32), np.arange(256)
    for channel, pair in ranges.items():
        for image, (dark, light) in zip((own, backdrop), pair, strict=True):
            (start, full), (fading, end) = divmod(dark, 256), divmod(light, 256)
            rise, fall = (levels - start + 1) / max(1, full - start + 1), (end + 1 - levels) / max(1, end - fading + 1)
            table = np.clip(np.maximum(rise, fall) if start > end else np.minimum(rise, fall), 0, 1)
            coverage *= table[np.asarray(image.getchannel(channel - 1) if channel else image.convert("L"))]
    return Pillow.fromarray(to_bytes(coverage))
