"""Running a layer's filters."""

from design_tools.document.filters import Filter
from design_tools.pixels.planes import softened
from design_tools.pixels.stage import Stage
from design_tools.render.surface import Pixels


def filtered(pixels: Pixels, step: Filter, stage: Stage, keep_shape: bool) -> Pixels:
    return softened(pixels, step.radius * stage.scale)
