"""A film as still pictures, for a model that cannot watch it."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PIL import Image

from design_tools.errors import DesignError
from design_tools.limits import MAX_PICTURE_SIDE
from design_tools.motion.reel import Reel
from design_tools.motion.scenes import Scene, animations_on, length_of
from design_tools.motion.values import end_of
from design_tools.render.previews import fit_shelves, sheet_of
from design_tools.render.surface import to_pillow

PICTURES, TICKS, QUIET = 12, 600, 0.12  # a second in which nothing arrives or leaves counts for this much


@lru_cache(2)
def reel_within(scenes: tuple[Scene, ...], side: int) -> Reel:
    """Kept, since a player asks for one moment after another."""
    return Reel(scenes, side / max(scenes[0].placed.page.trim_box[2:]))


def moment_picture(scenes: tuple[Scene, ...], seconds: float, side: int) -> Image.Image:
    if seconds > (length := length_of(scenes)) + 1e-3:
        raise DesignError(f"time: it lasts only {length:g} s")
    return to_pillow(reel_within(scenes, side).frame(seconds).pixels)


def telling_moments(scenes: Sequence[Scene]) -> list[float]:
    """The first and the last, and those between closest together where most happens."""
    times = np.linspace(0, length_of(scenes), TICKS)
    weights = np.full(TICKS, QUIET)
    for scene in scenes:
        spans = [(0, scene.lead_in), *((one.start, end_of(one) or 0) for one in animations_on(scene.placed))]
        for start, end in spans:
            weights[(times >= scene.start + start) & (times < scene.start + min(end, scene.length))] = 1
    passed = np.cumsum(weights) - weights[0]
    chosen = np.interp(np.linspace(0, passed[-1], PICTURES), passed, times)
    return sorted({min(round(float(time), 2), length_of(scenes)) for time in chosen})


def filmstrip(scenes: tuple[Scene, ...], side: int) -> Image.Image:
    times, page = telling_moments(scenes), scenes[0].placed.page
    boxes = fit_shelves([(page.width, page.height)] * len(times), min(MAX_PICTURE_SIDE, max(400, side)))
    tile = max(1, round(max(boxes[0][2:])))
    return sheet_of([(f"{time:g} s", moment_picture(scenes, time, tile)) for time in times], boxes)
