"""Remembering which pictures a rasterised layer was made from, so that a redaction reaches it too."""

from collections.abc import Iterator

from design_tools.document.effects import Reflection
from design_tools.document.filter_graph import FilterGraph
from design_tools.document.filters import Displace, MotionBlur, RadialBlur
from design_tools.document.geometry import Box
from design_tools.document.layers import Layer
from design_tools.document.masks import WHOLE
from design_tools.document.paint import Origin
from design_tools.layout.placed import Placed, walk
from design_tools.redaction.pictures import pictures_of
from design_tools.render.extent import ink_box
from design_tools.render.masks import frame_matrix


def moves_pixels(layer: Layer) -> bool:
    kinds = Reflection | Displace | MotionBlur | RadialBlur | FilterGraph
    return bool(layer.distortion) or any(isinstance(step, kinds) for step in (*layer.effects, *layer.filters))


def origins_of(placed: Placed, area: Box) -> Iterator[Origin]:
    """For a picture of `placed` that covers an area of its parent."""
    into_copy = frame_matrix(area).inverse()
    for here in walk((placed,)):
        moved = next((one for one in (*here.ancestors, here) if moves_pixels(one.layer)), None)
        ink = ink_box(moved.placed, moved.matrix) if moved else here.bounds
        for picture, box in pictures_of(here.placed) if here.placed.box.area and here.matrix.scale else ():
            matrix, shown = into_copy @ here.matrix @ frame_matrix(box), into_copy.box(ink).overlap(WHOLE)
            yield Origin(digest=picture.asset.digest, matrix=None if moved else matrix, shown=shown)
            for earlier in picture.origins:
                onward = None if moved or not earlier.matrix else matrix @ earlier.matrix
                part = shown if moved else matrix.box(earlier.shown).overlap(shown)
                yield Origin(digest=earlier.digest, matrix=onward, shown=part)
