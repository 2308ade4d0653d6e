"""What each layer brings to the mix, in the file's own channels: its pixels, its masks and its effects' coats."""

import dataclasses
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from design_tools.document.geometry import IDENTITY, Box, translation
from design_tools.document.layers import Shape, Text
from design_tools.formats.psd.advanced_blending import alone, with_masks
from design_tools.formats.psd.channel_blends import Share, Sheet, clear_sheet, shares_of
from design_tools.formats.psd.opening import Opening
from design_tools.formats.psd.read_effects import effects_of
from design_tools.formats.psd.read_layers import hides_effects
from design_tools.formats.psd.read_shapes import shape_layer
from design_tools.formats.psd.source import ALPHA, WHITE_SAMPLE, Entry, Samples
from design_tools.formats.psd.spaces import Space
from design_tools.formats.rebuilding.proof import our_picture
from design_tools.layout.placed import Placed
from design_tools.limits import MAX_PIXELS, within
from design_tools.pixels.planes import Floats, solid, to_bytes
from design_tools.render.cache import remembered
from design_tools.render.coats import Coat, Silhouette
from design_tools.render.masks import mask_coverage
from design_tools.render.surface import Pixels, from_pillow

Coating = tuple[Coat, Sheet]  # how a coat is laid, and its paint


def part(area: Box, whole: Box) -> tuple[slice, slice]:
    """The rows and columns of `whole` that `area` covers."""
    x, y, width, height = area.moved(-whole.x, -whole.y).whole_pixels()
    return slice(y, y + height), slice(x, x + width)


def cut_out(sheet: Sheet, area: Box, whole: Box) -> Sheet:
    """A view."""
    return Sheet(sheet.colors[part(area, whole)], sheet.alpha[part(area, whole)])


def clear(job: Opening, area: Box) -> Sheet:
    within(area.area, MAX_PIXELS, "pixels")
    return clear_sheet(int(area.height), int(area.width), job.space.channels)


def plate_jobs(job: Opening) -> list[Opening]:
    plates = job.space.plates or (job.space,)
    return [dataclasses.replace(job, space=plate, reasons={}, notes=[]) for plate in plates]


def from_plates(space: Space, plates: Sequence[Pixels]) -> Sheet:
    colors = np.dstack([solid(plate)[..., :3] for plate in plates])[..., : space.channels]
    return Sheet(shares_of(colors), shares_of(plates[0][..., 3:]))


def own_pixels(job: Opening, entry: Entry, area: Box) -> Sheet:
    """What Photoshop saved of a layer. A shape or text that it saved nothing of is drawn."""
    stored = remembered(("psd", entry.id), lambda: samples_in(job, entry), lambda kept: sum(s.nbytes for s in kept))
    if not stored and entry.id in job.shapes:
        shapes = (job.placed(shape_layer(plate, entry)) for plate in plate_jobs(job))
        return from_plates(job.space, [from_pillow(our_picture((shape,), area, 1)) for shape in shapes])
    if not stored and isinstance(text := job.contents[entry.id].placed.layer, Text):
        drawn = shares_of(np.asarray(alone(job, text, area)))
        inks = job.space.separated(drawn[..., :3].reshape(-1, 3).astype(float))
        return Sheet(inks.reshape(*drawn.shape[:2], -1).astype(np.float32), drawn[..., 3:])
    sheet, shown = clear(job, area), entry.box.overlap(area)
    if stored and shown.area:
        white = np.float32(WHITE_SAMPLE[entry.header.depth])
        values = np.clip(np.dstack([samples[part(shown, entry.box)] for samples in stored]) / white, 0, 1)
        colors, alpha = cut_out(sheet, shown, area)
        colors[:] = values[..., : job.space.channels]
        alpha[:] = values[..., -1:] if len(stored) > job.space.channels else 1
    return sheet


def samples_in(job: Opening, entry: Entry) -> list[Samples]:
    found = [entry.samples(channel, entry.box) for channel in (*range(job.space.channels), ALPHA)]
    return [] if any(one is None for one in found[:-1]) else [one for one in found if one is not None]


def mask_share(job: Opening, entry: Entry, area: Box) -> Share:
    if not (masks := job.contents[entry.id].masks):
        return 1
    holder = Placed(Shape(), job.page, IDENTITY)
    coverage = mask_coverage(replace(holder, layer=with_masks(holder, masks)), IDENTITY, area)
    return shares_of(coverage[..., None])


def coatings(job: Opening, entry: Entry, shape: Floats, area: Box, kinds: tuple[type, ...]) -> list[Coating]:
    """The coats of these kinds of effect, cast by `shape`."""
    placed, extent, masks = job.contents[entry.id]
    if not any(isinstance(effect, kinds) for effect in placed.layer.effects):
        return []
    if outline := job.shapes.get(entry.id):
        placed = replace(outline, layer=with_masks(outline, () if hides_effects(entry) else masks))
    matrix, body, plates = translation(-area.x, -area.y) @ placed.matrix, to_bytes(shape.repeat(4, 2)), []
    for plate in plate_jobs(job):
        layer = replace(placed.layer, effects=tuple(effects_of(plate, entry, placed, extent)))
        plates.append(list(Silhouette(replace(placed, layer=layer), matrix, body).coats(kinds)))
    return [(same[0], from_plates(job.space, [coat.pixels for coat in same])) for same in zip(*plates, strict=True)]
