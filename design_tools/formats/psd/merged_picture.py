"""The picture of all the layers that a file holds. It has the last word on how the document should look."""

from typing import Any

import numpy as np
from msgspec.structs import replace
from PIL import Image as Pillow
from psd_tools.constants import Resource

from design_tools.formats.psd.knockouts import Layers, with_hole
from design_tools.formats.psd.opening import Opening
from design_tools.formats.psd.patching import hides_text, hole_for, is_glaring, only, widened
from design_tools.formats.psd.proofing import bands_of
from design_tools.formats.psd.read_layers import MOST_WRONG, VISIBLY, picture_layer, wrong_pixels
from design_tools.formats.psd.source import UNREADABLE, WHITE_SAMPLE, blocks_of, plane_of, samples_of
from design_tools.formats.rebuilding.proof import difference, our_picture, trimmed
from design_tools.pixels.planes import to_bytes
from design_tools.pixels.tone_curves import from_linear


def has_clear_ground(file: Any) -> bool:
    """Whether the channel after the colours is the merged picture's transparency."""
    section = file.layer_and_mask_information
    is_marked = (
        blocks_of(section).keys() & {"Mtrn", "Mt16", "Mt32"} or getattr(section.layer_info, "layer_count", 0) < 0
    )
    return bool(is_marked or 0 in (file.image_resources.get_data(Resource.ALPHA_IDENTIFIERS) or ()))


def merged_image(job: Opening, file: Any) -> Pillow.Image:
    header, count, space = file.header, job.space.channels, job.space
    channels = file.image_data.get_data(header)[: count + has_clear_ground(file)]
    samples = [samples_of(data, header.width, header.height, header.depth) for data in channels]
    if len(samples) <= count:
        return space.image([plane_of(one, is_light=True) for one in samples])
    # Its colours are stored over white.
    whole = np.float32(WHITE_SAMPLE[header.depth])
    alpha, planes = samples[count] / whole, []
    for one, white in zip(samples, (1, 0.5, 0.5) if space.mode == "LAB" else (1,) * count, strict=False):
        values = white + (one / whole - white) / np.maximum(alpha, 1e-3)
        planes.append(to_bytes(from_linear(values) if space.is_linear else values))
    image = space.image(planes)
    image.putalpha(Pillow.fromarray(to_bytes(alpha)))
    return image


def trusted_image(job: Opening, file: Any) -> Pillow.Image | None:
    """Other programs save stale pictures, and Photoshop a blank one unless asked to maximise compatibility."""
    version = file.image_resources.get_data(Resource.VERSION_INFO)
    if not (getattr(version, "has_composite", False) and version.writer.startswith("Adobe Photoshop")):
        return None
    try:
        image = merged_image(job, file)
    except UNREADABLE:
        return None
    return None if all(low == high for low, high in np.array(image.getextrema())) else image.convert("RGBA")


def with_merged_look(job: Opening, file: Any, layers: Layers) -> Layers:
    """Where the layers still look different, Photoshop's own pixels go on top."""
    if not (theirs := trusted_image(job, file)):
        return layers
    placed, bands = tuple(map(job.placed, layers)), bands_of(job.page)
    crops = (theirs.crop((band.x, band.y, band.right, band.bottom)) for band in bands)
    wrong = sum(wrong_pixels(our_picture(placed, band, 1), crop) for band, crop in zip(bands, crops, strict=True))
    if wrong <= MOST_WRONG * sum(band.area for band in bands):
        return layers
    ours = our_picture(placed, job.page, 1).convert("RGBA")
    changed = widened(difference(ours, theirs) > VISIBLY / 2)
    patch, box = trimmed(only(theirs, changed), job.page) or (Pillow.new("RGBA", (1, 1)), job.page)
    if hides_text(placed, changed, job.page) and not is_glaring(ours, theirs):
        job.notes.append(f"the page looks a little different from Photoshop's picture within {[*map(round, box)]}")
        return layers
    flat = replace(picture_layer(patch, box), name="Photoshop's picture")
    job.reasons[flat.id] = "it covers what we would draw differently; hide it before editing the layers under it"
    hole = hole_for(ours, theirs, changed, job.page)
    return (*(with_hole(job, layers, hole) if hole else layers), flat)
