"""Photoshop blends in a file's own colour space and we blend in sRGB. Where that shows, its result is kept."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace
from PIL import Image as Pillow
from PIL import ImageFilter

from design_tools.document.document import Page
from design_tools.document.geometry import IDENTITY
from design_tools.document.layers import Container, Layer, Text
from design_tools.formats.psd.opening import Opening
from design_tools.formats.psd.read_layers import MOST_WRONG, PROOF_PIXELS, as_if_linear, picture_layer, wrong_pixels
from design_tools.formats.rebuilding.proof import difference, our_picture, trimmed
from design_tools.layout.placed import Placed, PlacedPage, walk
from design_tools.render import traits
from design_tools.render.flattening import up_to

MOST_PROOFS = 200
Layers = tuple[Layer, ...]


def proofed(job: Opening, layers: Layers, plates: Sequence[Layers]) -> Layers:
    """`plates` are the same layers, with the same ids, in the file's own channels."""
    zoom = min(1, (PROOF_PIXELS / job.page.area) ** 0.5)
    own = [tuple(map(job.placed, plate)) for plate in plates]

    def theirs(ids: list[str], scale: float) -> Pillow.Image:
        shown = [
            our_picture(up_to(plate, ids, True) if ids else plate, job.page, scale).convert("RGBA") for plate in own
        ]
        image = job.space.from_plates([np.asarray(plate)[..., :3] for plate in shown])
        image.putalpha(shown[0].getchannel("A"))
        return image

    def ours(ids: list[str], scale: float, inclusive: bool = True) -> Pillow.Image:
        placed = tuple(map(job.placed, layers))
        return our_picture(up_to(placed, ids, inclusive) if ids else placed, job.page, scale)

    def is_wrong(ids: list[str]) -> bool:
        return wrong_pixels(ours(ids, zoom), theirs(ids, zoom)) > MOST_WRONG * job.page.area * zoom**2

    if not is_wrong([]):
        return layers
    reason = f"blending it in sRGB differs from this file's {job.space.mode.replace('L', 'grey')}"
    for parents, run in list(runs_in(tuple(map(job.placed, layers)), []))[:MOST_PROOFS]:
        first, last = ([*parents, placed.layer.id] for placed in (run[0], run[-1]))
        if not is_wrong(last):
            continue
        exact = theirs(last, 1)
        changed = Pillow.fromarray((difference(ours(first, 1, False), exact, 0) > 2) * np.uint8(255))
        patch = Pillow.composite(exact, Pillow.new("RGBA", exact.size), changed.filter(ImageFilter.MaxFilter(3)))
        if not (cutting := trimmed(patch, job.page)):
            continue
        so_far = up_to(tuple(map(job.placed, layers)), last, True)
        page = PlacedPage(Page(width=job.page.width, height=job.page.height), so_far)
        outward = page.at(parents).matrix if parents else IDENTITY
        if any(isinstance(here.layer, Text) and here.bounds.overlap(cutting[1]).area for here in walk(so_far)):
            # A picture of the page would hide every edit to the text under it.
            is_text = any(isinstance(here.layer, Text) for here in walk(run))
            if is_text or traits.reads_backdrop(run[0]) or not job.space.is_linear:
                job.notes.append(f"{run[0].layer.name!r} looks a little different, since {reason}")
                continue
            alone = tuple(replace(placed, matrix=outward @ placed.matrix) for placed in run)
            cutting = trimmed(as_if_linear(our_picture(alone, job.page, 1)), job.page) or cutting
        box = outward.inverse().box(cutting[1])
        flat = replace(picture_layer(cutting[0], box), id=run[-1].layer.id, name=run[0].layer.name)
        layers = swapped(layers, parents, {placed.layer.id for placed in run}, flat)
        job.reasons[flat.id] = f"{reason}, so it is pixels, which may hold the layers under it"
    return layers


def runs_in(layers: tuple[Placed, ...], parents: list[str]) -> Iterator[tuple[list[str], tuple[Placed, ...]]]:
    """The smallest parts that can be swapped for a picture of the page, with the ids of their groups."""
    for base, clipped in traits.clip_runs(layers):
        layer = base.layer
        is_open = layer.opacity == 1 and layer.blend == "normal" and not (clipped or traits.is_reworked(layer))
        if isinstance(layer, Container) and is_open:
            yield from runs_in(base.children, [*parents, layer.id])
        else:
            yield parents, (base, *clipped)


def swapped(layers: Layers, parents: list[str], gone: set[str], flat: Layer) -> Layers:
    if not parents:
        return tuple(
            flat if layer.id == flat.id else layer for layer in layers if layer.id == flat.id or layer.id not in gone
        )
    return tuple(
        replace(layer, children=swapped(layer.children, parents[1:], gone, flat))
        if isinstance(layer, Container) and layer.id == parents[0]
        else layer
        for layer in layers
    )
