"""Masks that are more than one sharp shape: soft ones stay outlines with a feather, and the rest become pixels."""

import math
from collections.abc import Callable

import skia
from msgspec.structs import replace
from PIL import Image as Pillow

from design_tools.document.color import BLACK, Color
from design_tools.document.filter_graph import FeGaussianBlur, FilterGraph
from design_tools.document.filters import GaussianBlur
from design_tools.document.geometry import IDENTITY, Box, scaling, translation
from design_tools.document.layers import Group, Shape
from design_tools.document.masks import WHOLE, Mask
from design_tools.formats.raster_import import store_picture
from design_tools.formats.rebuilding.clips import outline_mask
from design_tools.formats.rebuilding.proof import difference, on_grid, our_picture
from design_tools.formats.svg.scope import Scope
from design_tools.layout.placed import OnPage, Placed, walk
from design_tools.render.extent import ink_box
from design_tools.render.masks import mask_coverage
from design_tools.render.paths import layer_path
from design_tools.vector.booleans import stroked
from design_tools.vector.outlines import tight_box, transformed

LUMINANCE = 0.2125, 0.7154, 0.0721, 0
MOST_SOFT_SHAPES, PROOF_SIDE = 8, 200


def coverage(content: Placed, area: Box, zoom: float, by_alpha: bool) -> Pillow.Image:
    if by_alpha:
        return our_picture((content,), area, zoom).convert("RGBA").getchannel("A")
    return our_picture((content,), area, zoom, BLACK).convert("L", LUMINANCE)


def mask_picture(content: Placed, edge: skia.Path, by_alpha: bool, scope: Scope) -> Mask | None:
    """What the content lets through, within the box of its region. None if that is nothing."""
    job = scope.job
    if not (area := ink_box(content, content.matrix).overlap(tight_box(edge)).overlap(job.page)).area:
        return None
    job.spend_pixels((area := on_grid(area, job.resolution)).area * job.resolution**2)
    grey = coverage(content, area, job.resolution, by_alpha)
    return Mask(source=store_picture(grey), box=area) if grey.getbbox() else None


def blur_of(here: OnPage) -> float:
    """Of the plain blurs on it and around it."""
    variance = 0.0
    for one in (*here.ancestors, here):
        for step in one.layer.filters:
            if isinstance(step, GaussianBlur):
                variance += (step.radius * one.matrix.scale) ** 2
            elif isinstance(step, FilterGraph) and isinstance(blur := step.primitives[-1], FeGaussianBlur):
                variance += (max(blur.std_deviation) * (one.matrix @ step.matrix).scale) ** 2
    return float(variance**0.5)


def soft_masks(content: Placed, by_alpha: bool, scope: Scope, one_shape: Callable[[Placed], list[Mask]]) -> list[Mask]:
    """A white or fading shape with darker ones on it, perhaps blurred. Nothing if that comes out otherwise."""
    masks: list[Mask] = []
    for here in walk((content,)):
        if isinstance(layer := here.layer, Group):
            continue
        if not isinstance(layer, Shape) or len(masks) >= MOST_SOFT_SHAPES:
            return []
        if not isinstance(fill := layer.fill or (layer.stroke and layer.stroke.paint), Color):
            if masks or not (masks := one_shape(replace(here.placed, matrix=here.matrix))):
                return []
            continue
        path = (
            layer_path(here.placed)
            if layer.fill or not layer.stroke
            else stroked(layer_path(here.placed), layer.stroke)
        )
        mask = replace(outline_mask(transformed(path, here.matrix)), feather=blur_of(here))
        darkness = 1 - sum(share * level for share, level in zip(LUMINANCE, fill.rgb, strict=False)) / 255
        opacity = fill.alpha * math.prod(one.layer.opacity for one in (*here.ancestors, here))
        masks.append(replace(mask, inverted=True, strength=round(darkness * opacity, 4)) if masks else mask)
    if not masks or not (area := ink_box(content, content.matrix).overlap(scope.job.page)).area:
        return []
    area = on_grid(area, zoom := PROOF_SIDE / max(area[2:]))
    on_page = Placed(Shape(masks=tuple(masks)), WHOLE, IDENTITY)  # in a unit box, a mask's box is the page's
    theirs = coverage(content, area, zoom, by_alpha)
    ours = mask_coverage(on_page, scaling(zoom, zoom) @ translation(-area.x, -area.y), Box(0, 0, *theirs.size))
    return masks if (difference(Pillow.fromarray(ours), theirs) > 16).mean() < 0.002 else []
