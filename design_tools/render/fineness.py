"""How many pixels stand for a layer in a vector file: a photo keeps its own, and nothing takes more than it can use."""

import math
from collections.abc import Iterable

from msgspec.structs import replace

from design_tools.document.filters import CellFilter
from design_tools.document.geometry import Box, Matrix, scaling, translation
from design_tools.document.layers import Adjustment, Group, Image
from design_tools.drawing import tree
from design_tools.layout.placed import OnPage, Placed, walk
from design_tools.limits import MAX_PIXELS
from design_tools.render.extent import ink_box
from design_tools.render.images import magnification, picture_box, shown_box

MAX_PATCH_PIXELS = 40_000_000  # unless a photo in the patch has more
CRISP_PIXELS = 4_000_000  # a coarser photo is enlarged to this if its patch also holds its corners, mask or border
SPARE = 0.9  # of the largest picture, leaving room for what a blur reads around it


def fineness(layers: tuple[Placed, ...], area: Box, wanted: float) -> float:
    """Pixels to the unit, `wanted` at most, for a picture of this area of the layers' parent."""
    if not area.area:
        return wanted
    shown = [here for here in walk(layers) if isinstance(here.layer, Adjustment) or reaches(here, area)]
    own = max(densities(shown), default=0)
    most = max(own, math.sqrt(MAX_PATCH_PIXELS / area.area))
    if own and all(map(is_photographic, shown)):
        most = max(own, math.sqrt(CRISP_PIXELS / area.area)) if any(has_edge(here, area) for here in shown) else own
    return min(wanted, most, math.sqrt(SPARE * MAX_PIXELS / area.area))


def pixel_grid(group: tree.Group, matrix: Matrix, view: Box, wanted: float) -> Matrix:
    """From the page to the pixels of a layer that `matrix` puts on it. Coarse pixels end on the layer's own edges."""
    if not (area := ink_box(group.placed, matrix).overlap(view)).area:
        return scaling(wanted, wanted)
    parent = matrix @ group.placed.matrix.inverse()
    layers = (one.placed for one in (group, *group.clipped))
    scale = fineness(tuple(replace(one, matrix=parent @ one.matrix) for one in layers), area, wanted)
    if scale == wanted:
        return scaling(scale, scale)
    across, down = (max(1, round(side * scale)) / side for side in area[2:])
    return scaling(across, down) @ translation(-area.x, -area.y)


def reaches(here: OnPage, area: Box) -> bool:
    return bool(ink_box(here.placed, here.matrix).overlap(area).area)


def densities(shown: Iterable[OnPage]) -> Iterable[float]:
    for here in shown:
        if isinstance(image := here.layer, Image) and (whole := picture_box(image, here.placed.box)).area:
            across, down = magnification(here.matrix)
            yield max(image.picture.width / (whole.width * across), image.picture.height / (whole.height * down))


def is_photographic(here: OnPage) -> bool:
    """It draws nothing finer than a photo's pixels, as type, shapes and halftone dots do."""
    layer = here.layer
    is_smooth = isinstance(layer, Adjustment | Group) or (isinstance(layer, Image) and layer.smooth)
    return is_smooth and not any(isinstance(step, CellFilter) for step in layer.filters)


def has_edge(here: OnPage, area: Box) -> bool:
    layer = here.layer
    if layer.masks or layer.effects or layer.distortion:
        return True
    if not isinstance(layer, Image):
        return False
    fills = here.matrix.box(shown_box(layer, here.placed.box)).grown(0.01).contains(area)
    return bool(layer.stroke or any(layer.radius) or here.matrix.b or here.matrix.c or not fills)
