"""Our layers are checked against Photoshop's compositing. One that looks different gives way to its exact pixels."""

import dataclasses
import math
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from PIL import Image as Pillow

from design_tools.document.effects import OutlineEffect
from design_tools.document.geometry import Box
from design_tools.document.layers import Container
from design_tools.formats.psd.advanced_blending import options_of
from design_tools.formats.psd.channel_mixing import mixed_page, reach_of
from design_tools.formats.psd.knockouts import Layers, knocks_out, with_knockouts
from design_tools.formats.psd.opening import Opening
from design_tools.formats.psd.patching import Run, patched
from design_tools.formats.psd.read_adjustments import adjustment_key
from design_tools.formats.psd.read_layers import MOST_WRONG, PROOF_PIXELS, wrong_pixels
from design_tools.formats.psd.source import Entry, every_entry
from design_tools.formats.rebuilding.proof import our_picture
from design_tools.layout.placed import Placed
from design_tools.pixels.planes import to_bytes
from design_tools.render import traits
from design_tools.render.flattening import up_to

MOST_PROOFS = 200
NEARLY_VISIBLY = 20  # levels, leaving room for the edges and effects that both pictures draw our way
SAMPLED_BANDS, BAND_PIXELS = 4, 2_000_000
MOST_WRONG_IN_LAYER = 0.02  # the share of its own box that a layer with blending options may have wrong
Suspect = tuple[Run, Box, list[str]]  # with all that it can change, and its blending options


def proofed(job: Opening, entries: list[Entry], layers: Layers) -> Layers:
    """Adds the knockouts too. They come last, since their holes make the layers below look wrong until their turn."""
    every = {entry.id: entry for entry in every_entry(entries)}
    is_fine = entries[0].header.depth > 8 and any(map(adjustment_key, every.values()))
    # A stroke effect magnifies whatever we draw differently at a shape's edge.
    effects = (effect for layer_id in job.shapes for effect in job.contents[layer_id].placed.layer.effects)
    is_traced = any(isinstance(effect, OutlineEffect) for effect in effects)
    if not (job.space.plates or is_fine or is_traced or any(map(options_of, every.values()))):
        return layers
    is_wrong = wrong_share(job, entries, with_knockouts(job, entries, layers), job.page) > MOST_WRONG

    def suspects(layers: Layers, of_knockouts: bool) -> Iterator[Suspect]:
        for run in runs_in(tuple(map(job.placed, layers)), [], every):
            members = every_entry([every[layer_id] for layer_id in run.ids])
            options = list(dict.fromkeys(option for member in members for option in options_of(member)))
            area = reach_of(job, members[0]).overlap(job.page)
            if area.area and (is_wrong or options) and any(map(knocks_out, members)) == of_knockouts:
                yield run, area, options

    layers = with_knockouts(job, entries, mended(job, entries, layers, suspects(layers, False)))
    return mended(job, entries, layers, suspects(layers, True))


def mended(job: Opening, entries: list[Entry], layers: Layers, suspects: Iterator[Suspect]) -> Layers:
    for run, area, options in islice(suspects, MOST_PROOFS):
        stages = ([*run.parents, run.ids[0]], False), ([*run.parents, run.ids[-1]], True)
        before, after = (entries_up_to(entries, *stage) for stage in stages)
        allowed = min(MOST_WRONG / 8 * job.page.area / area.area, MOST_WRONG_IN_LAYER if options else 1)
        if (wrong := wrong_share(job, after, layers, area, stages[1])) <= allowed:
            continue
        if wrong - wrong_share(job, before, layers, area, stages[0]) > allowed:
            layers = patched(job, layers, run, (their_picture(job, after, area), area), reason_for(job, options))
    return layers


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


def runs_in(layers: tuple[Placed, ...], parents: list[str], entries: dict[str, Entry]) -> Iterator[Run]:
    """The smallest parts that can be swapped for a picture of the page: a layer and those clipped to it."""
    starts = [at for at, placed in enumerate(layers) if not (at and entries[placed.layer.id].record.clipping)]
    for start, end in zip(starts, [*starts[1:], len(layers)], strict=False):
        layer, entry = layers[start].layer, entries[layers[start].layer.id]
        is_plain = layer.opacity == 1 and layer.blend == "normal" and not (layer.masks or traits.is_reworked(layer))
        if not layer.visible:
            continue
        if isinstance(layer, Container) and entry.children and is_plain and end == start + 1 and not options_of(entry):
            yield from runs_in(layers[start].children, [*parents, layer.id], entries)
        else:
            yield Run(parents, [placed.layer.id for placed in layers[start:end]])
