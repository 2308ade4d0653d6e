"""Our layers are checked against Photoshop's compositing. One that looks different gives way to its exact pixels."""

import dataclasses
import math
from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile
from typing import NamedTuple

import numpy as np
from PIL import Image as Pillow

from design_tools.document.effects import OutlineEffect
from design_tools.document.geometry import Box
from design_tools.document.layers import Container
from design_tools.drawing import traits
from design_tools.formats.psd.advanced_blending import KNOCKOUT, options_of
from design_tools.formats.psd.channel_mixing import mixed_page, reach_of, runs_of
from design_tools.formats.psd.knockouts import Layers, with_knockouts
from design_tools.formats.psd.opening import Opening
from design_tools.formats.psd.patching import Run, patched
from design_tools.formats.psd.read_adjustments import adjustment_key
from design_tools.formats.psd.read_layers import MOST_WRONG, PROOF_PIXELS, wrong_pixels
from design_tools.formats.psd.source import Entry, every_entry
from design_tools.formats.rebuilding.proof import our_picture
from design_tools.layout.placed import up_to
from design_tools.pixels.planes import to_bytes

MOST_PROOFS = 200
NEARLY_VISIBLY = 20  # levels, leaving room for the edges and effects that both pictures draw our way
SAMPLED_BANDS, BAND_PIXELS = 4, 2_000_000
MOST_WRONG_IN_LAYER = 0.02  # the share of its own box that a layer with blending options may have wrong


class Suspect(NamedTuple):
    run: Run
    entries: list[Entry]  # the run's own, without their children
    options: list[str]


def proofed(job: Opening, entries: list[Entry], layers: Layers) -> Layers:
    """Adds the knockouts too. Their holes make the layers below look wrong, so those are checked first."""
    if not may_differ(job, every_entry(entries)):
        return layers
    is_wrong = wrong_share(job, entries, with_knockouts(job, entries, layers), job.page) > MOST_WRONG

    def suspects(layers: Layers) -> list[Suspect]:
        return [one for one in suspects_in(entries, layers, []) if is_wrong or one.options][:MOST_PROOFS]

    for suspect in takewhile(lambda one: KNOCKOUT not in one.options, suspects(layers)):
        layers = mended(job, entries, layers, suspect, has_holes=False)
    layers = with_knockouts(job, entries, layers)
    for suspect in dropwhile(lambda one: KNOCKOUT not in one.options, suspects(layers)):
        layers = mended(job, entries, layers, suspect, has_holes=True)
    return layers


def may_differ(job: Opening, every: list[Entry]) -> bool:
    is_fine = every[0].header.depth > 8 and any(map(adjustment_key, every))
    # A stroke effect magnifies whatever we draw differently at a shape's edge.
    effects = (effect for layer_id in job.shapes for effect in job.contents[layer_id].placed.layer.effects)
    is_traced = any(isinstance(effect, OutlineEffect) for effect in effects)
    return bool(job.space.plates) or is_fine or is_traced or any(map(options_of, every))


def suspects_in(entries: Sequence[Entry], layers: Layers, parents: list[str]) -> Iterator[Suspect]:
    """The smallest parts that can be swapped for a picture of the page: a layer and those clipped to it."""
    by_id = {layer.id: layer for layer in layers}
    for entry, clipped in runs_of(entries):
        layer, members = by_id[entry.id], [entry, *clipped]
        is_plain = layer.opacity == 1 and layer.blend == "normal" and not (layer.masks or traits.is_reworked(layer))
        if entry.children and isinstance(layer, Container) and is_plain and not (clipped or options_of(entry)):
            yield from suspects_in(entry.children, layer.children, [*parents, layer.id])
        else:
            options = dict.fromkeys(option for one in every_entry(members) for option in options_of(one))
            yield Suspect(Run(parents, [one.id for one in members if one.id in by_id]), members, list(options))


def mended(job: Opening, entries: list[Entry], layers: Layers, suspect: Suspect, has_holes: bool) -> Layers:
    run, members, options = suspect
    if not (area := reach_of(job, members[0]).overlap(job.page)).area:
        return layers
    allowed = min(MOST_WRONG / 8 * job.page.area / area.area, MOST_WRONG_IN_LAYER if options else 1)
    so_far = entries_up_to(entries, [*run.parents, members[-1].id], True)
    if (wrong := wrong_share(job, so_far, layers, area, ([*run.parents, run.ids[-1]], True))) <= allowed:
        return layers
    if KNOCKOUT not in options:  # what was wrong before is not its fault
        below = [*run.parents, run.ids[0]], False
        wrong -= wrong_share(job, entries_up_to(entries, *below), layers, area, below)
    if has_holes:
        wrong = min(wrong, wrong_share(job, entries, layers, area))
    if wrong <= allowed:
        return layers
    return patched(job, layers, run, (their_picture(job, so_far, area), area), reason_for(job, options))


def reason_for(job: Opening, options: list[str]) -> str:
    if options:
        return f"we have no setting for its {' or '.join(options)}"
    if not job.space.plates:
        return "we would draw it differently"
    name = "32 bits" if job.space.is_linear else {"L": "grey", "LAB": "Lab"}.get(job.space.mode, job.space.mode)
    return f"blending it in sRGB differs from this file's {name}"


def their_picture(job: Opening, entries: Sequence[Entry], area: Box) -> Pillow.Image:
    image, rows = Pillow.new("RGBA", (int(area.width), int(area.height))), math.ceil(BAND_PIXELS / area.width)
    for top in range(0, image.height, rows):
        colors, alpha = mixed_page(job, entries, Box(area.x, area.y + top, area.width, min(rows, image.height - top)))
        band = job.space.shown(colors)
        band.putalpha(Pillow.fromarray(to_bytes(alpha[..., 0])))
        image.paste(band, (0, top))
    return image


def bands_of(area: Box) -> list[Box]:
    """A large area is judged by a few bands across it."""
    if area.area <= PROOF_PIXELS:
        return [area]
    rows = math.ceil(PROOF_PIXELS / SAMPLED_BANDS / area.width)
    middles = (np.arange(SAMPLED_BANDS) + 0.5) / SAMPLED_BANDS * area.height
    return [Box(area.x, area.y + int(middle - rows / 2), area.width, rows) for middle in middles]


def wrong_share(
    job: Opening, entries: Sequence[Entry], layers: Layers, area: Box, stage: tuple[list[str], bool] | None = None
) -> float:
    placed, bands = tuple(map(job.placed, layers)), bands_of(area)
    shown = up_to(placed, *stage) if stage else placed
    wrong = sum(
        wrong_pixels(our_picture(shown, band, 1), their_picture(job, entries, band), NEARLY_VISIBLY) for band in bands
    )
    return wrong / sum(band.area for band in bands)


def entries_up_to(entries: Sequence[Entry], ids: list[str], inclusive: bool) -> list[Entry]:
    at = [entry.id for entry in entries].index(ids[0])
    if len(ids) == 1:
        return list(entries[: at + inclusive])
    inside = entries_up_to(entries[at].children or (), ids[1:], inclusive)
    return [*entries[:at], dataclasses.replace(entries[at], children=inside)]
