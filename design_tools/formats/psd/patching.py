"""Putting exact pixels in the place of layers that look different, without hiding live text if that can be helped."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from PIL import Image as Pillow
from PIL import ImageFilter

from design_tools.document.document import Page
from design_tools.document.geometry import IDENTITY, Box, Matrix
from design_tools.document.layers import Container, Layer, Text
from design_tools.document.masks import Mask
from design_tools.drawing.lowering import lower
from design_tools.formats.psd.knockouts import Layers, with_hole
from design_tools.formats.psd.opening import Opening
from design_tools.formats.psd.read_layers import VISIBLY, picture_layer
from design_tools.formats.raster_import import store_picture
from design_tools.formats.rebuilding.proof import Cutting, difference, our_picture, trimmed
from design_tools.layout.placed import Placed, PlacedPage, up_to, walk
from design_tools.pixels.planes import to_bytes
from design_tools.render.surface import Plane

GLARINGLY, MOST_GLARING = 3 * VISIBLY, 0.02  # levels; the share of its box that may be that far off to keep text live


class Run(NamedTuple):
    parents: list[str]  # the ids of its groups, outermost first
    ids: list[str]


def patched(job: Opening, layers: Layers, run: Run, theirs: Cutting, reason: str) -> Layers:
    """`theirs` is the page as Photoshop has it once the run is drawn."""
    (exact, area), placed = theirs, tuple(map(job.placed, layers))
    below, so_far = up_to(placed, [*run.parents, run.ids[0]], False), up_to(placed, [*run.parents, run.ids[-1]], True)
    page = PlacedPage(Page(width=job.page.width, height=job.page.height), so_far)
    members = [page.at([*run.parents, layer_id]).placed for layer_id in run.ids]
    outward, name = page.at(run.parents).matrix if run.parents else IDENTITY, members[0].layer.name
    before = our_picture(below, area, 1).convert("RGBA")
    changed = widened(difference(before, exact, 0) > 2)
    if hides_text(so_far, changed, area):
        if any(isinstance(here.layer, Text) for here in walk(tuple(members))) or lower(members[0]).reads_backdrop:
            if not is_glaring(our_picture(so_far, area, 1), exact):
                job.notes.append(f"{name!r} looks a little different, since {reason}")
                return layers
            reason += "; edits to the text under or in it will not show while it is there"
        else:  # the text goes on showing through wherever the layer let it
            alone = our_picture(tuple(replace(one, matrix=outward @ one.matrix) for one in members), area, 1)
            exact = as_sheer_as(alone.convert("RGBA"), before, exact)
            before, changed = Pillow.new("RGBA", exact.size), widened(np.asarray(exact.getchannel("A")) > 0)
    patch, box = trimmed(only(exact, changed), area) or (Pillow.new("RGBA", (1, 1)), Box(area.x, area.y, 1, 1))
    flat = replace(picture_layer(patch, outward.inverse().box(box)), id=run.ids[0], name=name)
    job.reasons[flat.id] = f"{reason}, so it is pixels, which may hold the layers under it"
    return swapped(job, layers, run, flat, hole_for(before, exact, changed, area), IDENTITY)


def widened(chosen: np.ndarray) -> Plane:
    return np.asarray(Pillow.fromarray(chosen * np.uint8(255)).filter(ImageFilter.MaxFilter(3)))


def only(image: Pillow.Image, where: Plane) -> Pillow.Image:
    return Pillow.composite(image, Pillow.new("RGBA", image.size), Pillow.fromarray(where))


def hides_text(layers: tuple[Placed, ...], where: Plane, area: Box) -> bool:
    boxes = (here.bounds.overlap(area).moved(-area.x, -area.y) for here in walk(layers) if isinstance(here.layer, Text))
    return any(where[y : y + h, x : x + w].any() for x, y, w, h in (box.whole_pixels() for box in boxes if box.area))


def is_glaring(ours: Pillow.Image, exact: Pillow.Image) -> bool:
    return bool((difference(ours, exact) > GLARINGLY).mean() > MOST_GLARING)


def as_sheer_as(alone: Pillow.Image, before: Pillow.Image, exact: Pillow.Image) -> Pillow.Image:
    """Pixels that turn `before` into `exact`, and are no more opaque than `alone` unless they have to be."""
    old, new = (np.asarray(image.convert("RGBa"), np.float32) / 255 for image in (before, exact))
    least = np.where(new > old, (new - old) / np.maximum(1 - old, 1e-3), (old - new) / np.maximum(old, 1e-3))
    own = np.asarray(alone, np.float32)[..., 3:] / 255
    alpha = np.maximum(own, least.max(2, keepdims=True) * (own > 0))
    colors = (new - old * (1 - alpha))[..., :3] / np.maximum(alpha, 1e-3)
    return Pillow.fromarray(to_bytes(np.dstack([colors, alpha])))


def hole_for(before: Pillow.Image, exact: Pillow.Image, changed: Plane, area: Box) -> Mask | None:
    """Where the patch is not opaque, what it holds of the layers below must not show a second time."""
    old, new = (np.asarray(image.getchannel("A")) for image in (before, exact))
    hole = changed * ((new < 255) & (old > 0))
    return Mask(source=store_picture(Pillow.fromarray(hole)), box=area, inverted=True) if hole.any() else None


def swapped(job: Opening, layers: Layers, run: Run, flat: Layer, hole: Mask | None, outward: Matrix) -> Layers:
    ids = [layer.id for layer in layers]
    at = ids.index((run.parents or run.ids)[0])
    below = with_hole(job, layers[:at], replace(hole, box=outward.inverse().box(hole.box))) if hole else layers[:at]
    if not run.parents:
        return (*below, flat, *layers[at + len(run.ids) :])
    group = layers[at]
    assert isinstance(group, Container)
    inside = run._replace(parents=run.parents[1:])
    children = swapped(job, group.children, inside, flat, hole, outward @ job.placed(group).matrix)
    return (*below, replace(group, children=children), *layers[at + 1 :])
