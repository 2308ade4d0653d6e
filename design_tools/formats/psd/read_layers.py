"""Records as layers. A shape is checked against the pixels that Photoshop saved of it, and gives way if they differ."""

import dataclasses
import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from msgspec.structs import replace
from PIL import Image as Pillow

from design_tools.document.color import BLACK, WHITE
from design_tools.document.geometry import Box, union
from design_tools.document.layers import Adjustment, Frame, Group, Image, Layer, Text, descendants
from design_tools.errors import DesignError
from design_tools.formats.psd.advanced_blending import with_advanced_blending, with_masks
from design_tools.formats.psd.descriptors import BLEND_NAMED, PASS_THROUGH, Settings
from design_tools.formats.psd.opening import Opening
from design_tools.formats.psd.read_adjustments import adjustment_key, filters_of
from design_tools.formats.psd.read_effects import STYLES, effects_of
from design_tools.formats.psd.read_shapes import FILLS, is_cut_by_path, pixel_mask, shape_layer, vector_mask, vector_of
from design_tools.formats.psd.read_text import text_layer
from design_tools.formats.psd.source import UNREADABLE, Entry, box_of
from design_tools.formats.raster_reader import store_picture
from design_tools.formats.rebuilding.clips import plain
from design_tools.formats.rebuilding.proof import difference, our_picture, with_saved_pixels
from design_tools.pixels.planes import to_bytes
from design_tools.pixels.tone_curves import from_linear

SMART_OBJECTS = {"SoLd", "SoLE", "PlLd", "plLd"}
ARTBOARD_GROUNDS = {1: WHITE, 2: BLACK, 3: None}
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
    masks = list(pixel_mask(entry))
    if not (entry.blocks.keys() & FILLS and is_cut_by_path(entry)):
        masks += vector_mask(job, entry)
    layer, record = content_of(job, entry, bool(masks)), entry.record
    mode = ((entry.divider and entry.divider.blend_mode) or record.blend_mode).value
    layer = replace(layer, id=entry.id, name=entry.name)
    if isinstance(layer, Group | Frame):
        layer = replace(layer, isolated=layer.isolated or mode != PASS_THROUGH)
    extent = extent_of(job, entry, layer)
    hides_effects = masks and (entry.value("lmgm") or entry.value("vmgm")) and entry.settings(*STYLES)
    if hides_effects:
        layer = with_effects(job, entry, layer, extent)
    # A mask follows its layer's box, which changes with a text's words; and it comes before the layer's effects.
    if hides_effects or (masks and isinstance(layer, Text)):
        inner = replace(layer, id=f"{entry.id}i")
        layer = replace(in_frame((inner,), job.room), id=entry.id, name=f"{entry.name} mask")
    if not hides_effects:
        layer = with_effects(job, entry, layer, extent)
    opacity, fill_opacity = record.opacity / 255, entry.value("iOpa", 255) / 255
    if mode == PASS_THROUGH and not layer.effects and not holds_adjustment(getattr(layer, "children", ())):
        opacity, fill_opacity = opacity * fill_opacity, 1  # our fill opacity would stop its children blending through
    return replace(
        with_masks(job.placed(layer), masks),
        visible=record.flags.visible,
        locked=bool(entry.value("lspf", 0) & LOCK_ALL),
        opacity=round(opacity, 3),
        fill_opacity=round(fill_opacity, 3),
        blend=BLEND_NAMED.get(mode, "normal"),
        clipped=bool(record.clipping),
    )


def with_effects(job: Opening, entry: Entry, layer: Layer, extent: Box) -> Layer:
    if isinstance(layer, Adjustment):
        return layer
    try:
        return replace(layer, effects=tuple(effects_of(job, entry, job.placed(layer), extent)))
    except UNREADABLE:
        job.lose(entry, "its effects cannot be read, and were left out")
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
        if board := entry.settings("artb", "artd", "abdd"):
            return artboard(job, entry.children, board)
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
            saved = as_if_linear(saved) if saved and job.space.is_linear and not job.space.plate else saved
            return with_saved_pixels(job.placed(text), (saved, entry.box)) if saved else text
        if entry.blocks.keys() & FILLS:
            shape = shape_layer(job, entry)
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


def in_frame(children: tuple[Layer, ...], box: Box) -> Frame:
    inside = tuple(replace(child, x=plain(child.x) - box.x, y=plain(child.y) - box.y) for child in children)
    return Frame(children=inside, x=box.x, y=box.y, width=box.width, height=box.height)


def artboard(job: Opening, entries: list[Entry], board: Settings) -> Frame:
    box = box_of(*(board["artboardRect"][side] for side in ("Left", "Top", "Rght", "Btom")))
    kind = board.get("artboardBackgroundType", 3)
    fill = ARTBOARD_GROUNDS[kind] if kind in ARTBOARD_GROUNDS else job.space.color(board["Clr"])
    return replace(
        in_frame(plain_layers(dataclasses.replace(job, room=box), entries), box), fill=fill, clip=True, isolated=True
    )
