"""Records as layers. A shape is checked against the pixels that Photoshop saved of it, and gives way if they differ."""

import dataclasses
import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from msgspec.structs import replace
from PIL import Image as Pillow

from design_tools.document.geometry import Box, union
from design_tools.document.layers import Adjustment, Frame, Group, Image, Layer, Text, descendants
from design_tools.document.masks import Mask
from design_tools.errors import DesignError
from design_tools.formats.psd.advanced_blending import in_frame, with_advanced_blending, with_masks
from design_tools.formats.psd.channel_adjustments import filters_of
from design_tools.formats.psd.descriptors import Settings
from design_tools.formats.psd.opening import Content, Opening
from design_tools.formats.psd.read_adjustments import adjustment_key
from design_tools.formats.psd.read_effects import STYLES, effects_of
from design_tools.formats.psd.read_shapes import FILLS, is_cut_by_path, masks_of, shape_layer, vector_of
from design_tools.formats.psd.read_text import text_layer
from design_tools.formats.psd.source import UNREADABLE, Entry, box_of
from design_tools.formats.raster_import import store_picture
from design_tools.formats.rebuilding.proof import difference, our_picture, with_saved_pixels
from design_tools.pixels.planes import to_bytes
from design_tools.pixels.tone_curves import from_linear

SMART_OBJECTS = {"SoLd", "SoLE", "PlLd", "plLd"}
ARTBOARD_GROUNDS = {1: dict.fromkeys(("Rd", "Grn", "Bl"), 255), 2: dict.fromkeys(("Rd", "Grn", "Bl"), 0), 3: None}
LOCK_ALL = 0x80000000
VISIBLY, MOST_WRONG = 24, 0.004  # levels; the share of a page that may be that far off
PROOF_PIXELS = 1_000_000


def layers_of(job: Opening, entries: Sequence[Entry]) -> tuple[Layer, ...]:
    return with_advanced_blending(job, entries, plain_layers(job, entries))


def plain_layers(job: Opening, entries: Sequence[Entry]) -> tuple[Layer, ...]:
    layers = [layer_of(job, entry) for entry in entries]
    for at, (layer, above) in enumerate(pairwise(layers)):
        if above.clipped and isinstance(layer, Group | Frame) and holds_adjustment(layer.children):
            layers[at] = replace(layer, isolated=True)  # adjustments stay inside a group that is clipped to
    return tuple(layers)


def layer_of(job: Opening, entry: Entry) -> Layer:
    masks, record = masks_of(job, entry), entry.record
    layer = replace(content_of(job, entry, bool(masks)), id=entry.id, name=entry.name)
    if isinstance(layer, Group | Frame):
        layer = replace(layer, isolated=layer.isolated or not entry.passes_through)
    extent, are_hidden = extent_of(job, entry, layer), masks and hides_effects(entry)
    if are_hidden:
        layer = with_effects(job, entry, layer, extent, masks)
    # A mask follows its layer's box, which changes with a text's words; and it comes before the layer's effects.
    if are_hidden or (masks and isinstance(layer, Text)):
        inner = replace(layer, id=f"{entry.id}i")
        layer = replace(in_frame((inner,), job.room), id=entry.id, name=f"{entry.name} mask")
    if not are_hidden:
        layer = with_effects(job, entry, layer, extent, masks)
    opacity, fill_opacity = entry.opacity, entry.fill_opacity
    if entry.passes_through and not layer.effects and not holds_adjustment(getattr(layer, "children", ())):
        opacity, fill_opacity = opacity * fill_opacity, 1  # our fill opacity would stop its children blending through
    return replace(
        with_masks(job.placed(layer), masks),
        visible=record.flags.visible,
        locked=bool(entry.value("lspf", 0) & LOCK_ALL),
        opacity=round(opacity, 3),
        fill_opacity=round(fill_opacity, 3),
        blend=entry.blend,
        clipped=bool(record.clipping),
    )


def hides_effects(entry: Entry) -> bool:
    """Its masks cut its effects off, instead of shaping them."""
    return bool((entry.value("lmgm") or entry.value("vmgm")) and entry.settings(*STYLES))


def with_effects(job: Opening, entry: Entry, layer: Layer, extent: Box, masks: list[Mask]) -> Layer:
    placed = job.placed(layer)
    try:
        if not isinstance(layer, Adjustment):
            layer = replace(layer, effects=tuple(effects_of(job, entry, placed, extent)))
    except UNREADABLE:
        job.lose(entry, "its effects cannot be read, and were left out")
    job.contents[entry.id] = Content(replace(placed, layer=layer), extent, masks)
    return layer


def holds_adjustment(children: tuple[Layer, ...]) -> bool:
    return any(isinstance(layer, Adjustment) for layer in descendants(children))


def extent_of(job: Opening, entry: Entry, layer: Layer) -> Box:
    if isinstance(layer, Text) and entry.box.area:
        return entry.box
    placed = job.placed(layer)
    if isinstance(layer, Frame) and not layer.clip:
        return placed.matrix.box(union(child.bounds for child in placed.children))
    return placed.bounds


def content_of(job: Opening, entry: Entry, is_masked: bool) -> Layer:
    if entry.children is not None:
        if board := artboard_of(job, entry):
            return artboard(job, entry.children, *board)
        children = plain_layers(job, entry.children)
        return (
            in_frame(children, job.room) if is_masked and not holds_adjustment(children) else Group(children=children)
        )
    saved = job.pixels(entry)
    try:
        if key := adjustment_key(entry):
            return Adjustment(x=job.room.x, y=job.room.y, filters=filters_of(job, entry, key))
        if "TySh" in entry.blocks:
            text = text_layer(job, entry)
            if entry.box.height > 1.3 * job.placed(text).bounds.height + text.style.size:
                job.lose(entry, "it follows a path or a shape only until the text is edited")
            saved = as_if_linear(saved) if saved and job.space.is_linear else saved
            return with_saved_pixels(job.placed(text), (saved, entry.box)) if saved else text
        if entry.blocks.keys() & FILLS:
            job.shapes[entry.id] = job.placed(shape := shape_layer(job, entry))
            if not saved or (entry.id not in job.reasons and looks_like(job, entry, shape, saved)):
                return shape
            job.reasons[entry.id] = "we would draw this shape or fill differently, so it is Photoshop's pixels"
    except (DesignError, *UNREADABLE):
        job.lose(entry, "its settings cannot be read, so only its pixels were kept")
    if entry.blocks.keys() & SMART_OBJECTS:
        job.lose(entry, "a smart object became pixels")
    if "tySh" in entry.blocks:
        job.lose(entry, "type from before Photoshop 6 became pixels")
    return picture_layer(saved, entry.box) if saved else picture_layer(Pillow.new("RGBA", (1, 1)), Box(0, 0, 1, 1))


def picture_layer(image: Pillow.Image, box: Box) -> Image:
    return Image(picture=store_picture(image), x=box.x, y=box.y, width=box.width, height=box.height)


def wrong_pixels(one: Pillow.Image, other: Pillow.Image, level: int = VISIBLY) -> int:
    return int(np.count_nonzero(difference(one, other) > level))


def looks_like(job: Opening, entry: Entry, shape: Layer, saved: Pillow.Image) -> bool:
    placed = job.placed(shape)
    x, y, width, height = union([entry.box, placed.bounds]).overlap(job.page).whole_pixels()
    if not width * height or (vector_of(entry) and not is_cut_by_path(entry)):
        return True
    shrink = int((width * height / PROOF_PIXELS) ** 0.5) + 1
    box = Box(x, y, math.ceil(width / shrink) * shrink, math.ceil(height / shrink) * shrink)
    left, top = x - entry.box.x, y - entry.box.y
    theirs = saved.convert("RGBA").crop((left, top, left + box.width, top + box.height)).reduce(shrink)
    ours = our_picture((placed,), box, 1 / shrink)
    wrong, allowed = wrong_pixels(ours, theirs) * shrink**2, MOST_WRONG * job.page.area - sum(job.misses)
    if wrong > allowed or wrong_pixels(ours, theirs, 3 * VISIBLY) * shrink**2 > box.area / 20:
        return False
    job.misses.append(wrong)
    return True


def as_if_linear(letters: Pillow.Image) -> Pillow.Image:
    """A 32-bit file mixes light, which makes dark letters thinner and light ones fatter than we would show them."""
    pixels = np.array(letters.convert("RGBA"))
    alpha, lightness = pixels[..., 3] / 255, np.asarray(letters.convert("L")) / 255
    pixels[..., 3] = to_bytes(lightness * from_linear(alpha) + (1 - lightness) * (1 - from_linear(1 - alpha)))
    return Pillow.fromarray(pixels)


def artboard_of(job: Opening, entry: Entry) -> tuple[Box, Settings | None] | None:
    """Its box and the colour of its ground."""
    if entry.children is None or not (board := entry.settings("artb", "artd", "abdd")):
        return None
    box = box_of(*(round(board["artboardRect"][side]) for side in ("Left", "Top", "Rght", "Btom")))
    return box, ARTBOARD_GROUNDS.get(board.get("artboardBackgroundType", 3), board.get("Clr"))


def artboard(job: Opening, entries: list[Entry], box: Box, ground: Settings | None) -> Frame:
    frame = in_frame(plain_layers(dataclasses.replace(job, room=box), entries), box)
    return replace(frame, fill=job.space.color(ground) if ground else None, clip=True, isolated=True)
