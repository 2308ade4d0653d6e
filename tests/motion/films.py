"""Looking at a bench's film."""

import numpy as np
from PIL import Image, ImageSequence

from design_tools.motion.reel import Reel
from design_tools.motion.scenes import film_asked_for, scenes_of
from design_tools.render.surface import to_pillow

RED, BLUE, WHITE = [255, 0, 0], [0, 0, 255], [255, 255, 255]


def reel(bench, page=None):
    return Reel(scenes_of(bench.document, film_asked_for(bench.document, page)), 1)


def frame(bench, seconds, page=None):
    return np.asarray(to_pillow(reel(bench, page).frame(seconds).pixels).convert("RGB")).astype(int)


def ink(pixels):
    """The left, top, right and bottom of what is not white, or None."""
    return Image.fromarray((pixels[..., :3].min(axis=2) < 128).astype(np.uint8)).getbbox()


def square(bench, name="square", **more):
    bench.add_rectangle(**{"name": name, "x": 80, "y": 80, "width": 40, "height": 40, "fill": "red"} | more)
    return bench


def played(path):
    """Each frame's start in seconds and its pixels, and the length."""
    frames, time = [], 0
    with Image.open(path) as file:
        for one in ImageSequence.Iterator(file):
            frames.append((time / 1000, np.asarray(one.convert("RGBA")).astype(int)))
            time += one.info["duration"]
    return frames, time / 1000
