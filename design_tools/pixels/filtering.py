"""Running one filter. Colours are changed without their transparency, so edges get no fringe."""

import math
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import numpy as np

from design_tools.document.adjustments import ColorAdjustment
from design_tools.document.filter_graph import FilterGraph
from design_tools.document.filters import Filter, GaussianBlur, Restyling
from design_tools.pixels.adjusting import adjusted
from design_tools.pixels.planes import alpha_of, masked, mixed, softened, solid
from design_tools.pixels.stage import Stage
from design_tools.render.surface import STRIP_PIXELS, Pixels, is_opaque

LARGEST_PLAIN_BLUR = 3_000_000  # pixels; past this, loading OpenCV pays for itself
MOST_THREADS = 8
FAINTEST_COLOR = 32  # the least alpha at which eight premultiplied bits still hold a colour


def filtered(pixels: Pixels, step: Filter, stage: Stage, keep_shape: bool) -> Pixels:
    """With `keep_shape`, even a blur leaves every pixel as opaque as it was."""
    if isinstance(step, ColorAdjustment):
        result = in_strips(pixels, 0, lambda strip, _: shaped_like(strip, adjusted(solid(strip), step)))
    elif isinstance(step, FilterGraph):
        from design_tools.pixels.graph.running import graph_over

        result = graph_over(pixels, step, stage)
    elif isinstance(step, Restyling):
        from design_tools.pixels.restyling import restyled

        margin = math.ceil(reach * stage.scale) + 2 if (reach := step.reach(stage.box)) else 0
        result = in_strips(pixels, margin, lambda rows, y: shaped_like(rows, restyled(rows, step, stage.moved(0, -y))))
    else:
        if isinstance(step, GaussianBlur) and pixels.size <= 4 * LARGEST_PLAIN_BLUR:
            result = softened(pixels, step.radius * stage.scale)
        else:
            from design_tools.pixels.movement import moved

            result = moved(pixels, step, stage)
        if keep_shape and not (is_opaque(pixels) and is_opaque(result)):
            result = in_strips(pixels, 0, lambda strip, y: refilled(strip, result[y : y + len(strip)]))
    return mixed(pixels, result, step.strength)


def shaped_like(original: Pixels, colors: Pixels) -> Pixels:
    return colors if is_opaque(original) else masked(colors, alpha_of(original))


def refilled(original: Pixels, blurred: Pixels) -> Pixels:
    """The blurred colours in the original shape. Where too little of them is left, the original colours."""
    usable = np.where(blurred[..., 3:] < FAINTEST_COLOR, original.view("<u4"), blurred.view("<u4")).view(np.uint8)
    return shaped_like(original, solid(usable))


def in_strips(pixels: Pixels, margin: int, work: Callable[[Pixels, int], Pixels]) -> Pixels:
    """Bounds memory and uses every core. `work` gets rows, with `margin` more on each side, and the first one's y."""
    rows, result = max(STRIP_PIXELS // pixels.shape[1], 8 * margin, 1), np.empty(pixels.shape, np.uint8)

    def run(top: int) -> None:
        first = max(0, top - margin)
        result[top : top + rows] = work(pixels[first : top + rows + margin], first)[top - first : top - first + rows]

    run(0)  # alone, so that the tables it builds are built once
    if tops := range(rows, len(pixels), rows):
        with ThreadPoolExecutor(min(MOST_THREADS, os.cpu_count() or 1)) as pool:
            for task in [pool.submit(copy_context().run, run, top) for top in tops]:
                task.result()
    return result
