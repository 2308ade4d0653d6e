"""Photoshop's own compositing: in the file's channels and depth, with every blending option.

It is slow and makes nothing editable. It shows where our layers look different, and gives the pixels for those places.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from design_tools.document import effects as fx
from design_tools.document.geometry import Box, union
from design_tools.document.layers import Adjustment
from design_tools.formats.psd.advanced_blending import blend_if, blend_ranges, shows_own_shadow
from design_tools.formats.psd.channel_adjustments import adjusted_channels
from design_tools.formats.psd.channel_blends import Share, Sheet, faded_to, laid, over, shares_of
from design_tools.formats.psd.channel_sources import Coating, clear, coatings, cut_out, mask_share, own_pixels
from design_tools.formats.psd.knockouts import DEEP, SHALLOW, is_background
from design_tools.formats.psd.opening import Opening
from design_tools.formats.psd.read_adjustments import adjustment_key
from design_tools.formats.psd.read_layers import artboard_of, hides_effects
from design_tools.formats.psd.source import Entry, every_entry
from design_tools.pixels.blending import anchor_of, dissolved
from design_tools.pixels.planes import Floats, to_bytes
from design_tools.render.extent import effect_reach
from design_tools.render.surface import Patch

INTERIOR = (fx.Overlay, fx.Satin, fx.InnerGlow)  # what "Blend Interior Effects as Group" takes in
EDGING = (fx.OuterGlow, fx.InnerShadow, fx.OutlineEffect, fx.Bevel)
WIDEST_SURROUND = 1_000  # pixels


class Bed(NamedTuple):
    """What a layer is laid on, and what a shallow and a deep knockout would show there."""

    area: Box
    sheet: Sheet
    shallow: Sheet
    deep: Sheet

    def within(self, area: Box) -> "Bed":
        return Bed(area, *(cut_out(sheet, area, self.area) for sheet in (self.sheet, self.shallow, self.deep)))

    def under(self, entry: Entry) -> Sheet:
        return {SHALLOW: self.shallow, DEEP: self.deep}.get(entry.value("knko"), self.sheet)


def sealed(area: Box, sheet: Sheet) -> Bed:
    """No knockout goes further down than this."""
    return Bed(area, sheet, sheet, sheet)


def mixed_page(job: Opening, entries: Sequence[Entry], area: Box) -> Sheet:
    has_ground = bool(entries) and is_background(entries[0]) and not any(e.record.clipping for e in entries[1:2])
    ground = stacked(job, entries[:has_ground], sealed(area, clear(job, area)))
    return stacked(job, entries[has_ground:], sealed(area, ground))


def runs_of(entries: Sequence[Entry]) -> Iterator[tuple[Entry, list[Entry]]]:
    """Each visible layer with the layers that are clipped to it."""
    starts = [at for at, entry in enumerate(entries) if not (at and entry.record.clipping)]
    for start, end in zip(starts, [*starts[1:], len(entries)], strict=False):
        if entries[start].record.flags.visible:
            yield entries[start], list(entries[start + 1 : end])


def stacked(job: Opening, entries: Sequence[Entry], bed: Bed, are_clipped: bool = False) -> Sheet:
    bed = bed._replace(sheet=bed.sheet.copy())
    runs = ((entry, list[Entry]()) for entry in entries if entry.record.flags.visible)
    for entry, clipped in runs if are_clipped else runs_of(entries):
        if (area := reach_of(job, entry).overlap(bed.area)).area:
            here = bed.within(area)
            result = restricted(entry, here.sheet, with_layer(job, entry, clipped, here))
            here.sheet.colors[:], here.sheet.alpha[:] = result
    return bed.sheet


def margin_of(job: Opening, entry: Entry) -> int:
    effects = job.contents[entry.id].placed.layer.effects
    return int(max(map(effect_reach, effects)) * job.contents[entry.id].placed.matrix.scale) + 3 if effects else 0


def reach_of(job: Opening, entry: Entry) -> Box:
    """All the pixels that a layer can change."""
    if adjustment_key(entry) or is_shapeless(job, entry):
        return job.page
    if board := artboard_of(job, entry):
        return board[0]
    boxes = [reach_of(job, child) for child in entry.children or ()]
    own = entry.box if entry.box.area or entry.children is not None else job.page
    return Box(*union([box for box in (own, *boxes) if box.area] or [own]).grown(margin_of(job, entry)).whole_pixels())


def is_shapeless(job: Opening, entry: Entry) -> bool:
    """ "Transparency Shapes Layer" is off, so its transparency acts as fill opacity does."""
    is_pixels = entry.children is None and entry.id not in job.shapes
    return is_pixels and not entry.value("tsly", 1)


def restricted(entry: Entry, before: Sheet, after: Sheet) -> Sheet:
    if not (spared := entry.value("brst")):
        return after
    is_spared = np.isin(np.arange(before.colors.shape[2]), spared)
    on_white = 1 - (1 - before.colors) * before.alpha
    return Sheet(np.where(is_spared, on_white, after.colors), after.alpha)


def with_layer(job: Opening, entry: Entry, clipped: list[Entry], bed: Bed) -> Sheet:
    if (key := adjustment_key(entry)) and isinstance(job.contents[entry.id].placed.layer, Adjustment):
        return with_adjustment(job, entry, key, clipped, bed)
    is_open = entry.passes_through and not (margin_of(job, entry) or artboard_of(job, entry))
    if holds_adjustment(entry):  # clipping to its group, or fading its fill, keeps an adjustment inside
        is_open = is_open and not clipped and entry.fill_opacity == 1
    if is_open and (not clipped or holds_blend(entry)):
        return passed_through(job, entry, clipped, bed)
    return with_paint(job, entry, clipped, bed)


def holds_adjustment(entry: Entry) -> bool:
    return any(map(adjustment_key, every_entry(entry.children)))


def holds_blend(entry: Entry) -> bool:
    return any(child.blend != "normal" and child.record.flags.visible for child in every_entry(entry.children))


def shown_share(job: Opening, entry: Entry, colors: Floats, backdrop: Sheet) -> Share:
    if not (ranges := blend_ranges(entry)):
        return 1
    if job.space.mode == "LAB":  # its grey is its lightness
        ranges = {max(1, channel): pair for channel, pair in ranges.items()}
    return blend_if(ranges, colors, *backdrop)


def with_adjustment(job: Opening, entry: Entry, key: str, clipped: list[Entry], bed: Bed) -> Sheet:
    before = bed.sheet.opaque()
    rows = adjusted_channels(job, entry, key, before.colors.reshape(-1, job.space.channels))
    changed = before._replace(colors=rows.reshape(before.colors.shape).astype(np.float32))
    colors = stacked(job, clipped, sealed(bed.area, changed), True).colors
    after = laid(before, colors, entry.blend, job.space.mode, entry.fill_opacity)
    amount = entry.opacity * mask_share(job, entry, bed.area) * shown_share(job, entry, colors, before)
    return Sheet(faded_to(before, after, amount).colors, bed.sheet.alpha)


def passed_through(job: Opening, entry: Entry, clipped: list[Entry], bed: Bed) -> Sheet:
    ground = bed.sheet
    if entry.value("knko"):
        ground = faded_to(ground, bed.under(entry), body_of(job, entry, bed.area).alpha)
    after = stacked(job, entry.children or (), bed._replace(sheet=ground, shallow=ground))
    if clipped:
        covered = stacked(job, clipped, sealed(bed.area, after), True)
        after = faded_to(after, covered, body_of(job, entry, bed.area).alpha)
    amount = entry.opacity * mask_share(job, entry, bed.area) * shown_share(job, entry, after.colors, bed.sheet)
    return faded_to(bed.sheet, faded_to(ground, after, entry.fill_opacity), amount)


def body_of(job: Opening, entry: Entry, area: Box) -> Sheet:
    if entry.children is None:
        return own_pixels(job, entry, area)
    sheet, (box, ground) = clear(job, area), artboard_of(job, entry) or (area, None)
    if (box := box.overlap(area)).area:
        colors, alpha = inside = cut_out(sheet, box, area)
        if ground:
            colors[:], alpha[:] = job.space.values(ground), 1
        colors[:], alpha[:] = stacked(job, entry.children, sealed(box, inside))
    return sheet


def with_paint(job: Opening, entry: Entry, clipped: list[Entry], bed: Bed) -> Sheet:
    """The layer's shape chooses between two stacks: the outside coats, and its paint under the inside coats."""
    area, model, backdrop = bed.area, job.space.mode, bed.sheet
    # Effects are cast from beyond the area too.
    around = area.grown(min(margin_of(job, entry), WIDEST_SURROUND)).overlap(reach_of(job, entry))
    body, mask = body_of(job, entry, around), mask_share(job, entry, around)
    shape, fill, amount = body.alpha, entry.fill_opacity * np.ones_like(backdrop.alpha), np.ones_like(body.alpha)
    if is_shapeless(job, entry):
        shape, fill = np.ones_like(shape), fill * cut_out(body, area, around).alpha
    shape, amount = (shape, amount * mask) if hides_effects(entry) else (shape * mask, amount)

    def coated(sheet: Sheet, coats: list[Coating], side: str, ground: Sheet = backdrop) -> Sheet:
        for coat, whole in coats:
            paint = cut_out(whole, area, around)
            if coat.side == side and coat.erases:
                sheet = faded_to(sheet, ground, paint.alpha)
            elif coat.side == side:
                sheet = over(sheet, paint, coat.blend, model, coat.opacity)
        return sheet

    shadows, interior, edging = (coatings(job, entry, shape, around, k) for k in ((fx.DropShadow,), INTERIOR, EDGING))
    own, shape = cut_out(Sheet(body.colors, shape), area, around)
    amount = cut_out(Sheet(amount, amount), area, around).alpha * entry.opacity
    paint, are_grouped = Sheet(own, shape).opaque(), entry.value("clbl", 1)
    if clipped and are_grouped:
        paint = stacked(job, clipped, sealed(area, paint), True)
    if entry.value("infx"):
        paint, interior = coated(paint, interior, "inside"), []
    ground = bed.under(entry)
    inside = coated(ground, shadows, "outside") if shows_own_shadow(entry) else ground
    inside = laid(inside, paint.colors, entry.blend, model, fill)
    inside = faded_to(backdrop, inside, shown_share(job, entry, paint.colors, backdrop))
    if clipped and not are_grouped:
        inside = stacked(job, clipped, bed._replace(sheet=inside), True)
    inside = coated(inside, interior + edging, "inside", ground)
    if entry.blend == "dissolve":
        shape, amount = speckled(job, entry, shape * amount, area), np.ones_like(amount)
    return faded_to(backdrop, faded_to(coated(backdrop, shadows + edging, "outside"), inside, shape), amount)


def speckled(job: Opening, entry: Entry, coverage: Floats, area: Box) -> Floats:
    """Our own speckles, since Photoshop's are not known."""
    anchor = anchor_of(job.contents[entry.id].placed.matrix, int(area.x), int(area.y))
    return shares_of(dissolved(Patch(to_bytes(coverage.repeat(4, 2)), 0, 0), 1, anchor).pixels[..., 3:])
