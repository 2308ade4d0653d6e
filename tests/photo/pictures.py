"""Pictures whose contents are known exactly."""

import numpy as np
from PIL import Image


def place(bench, pixels, name="p", file="p.png", page=None, **placement):
    """A new transparent page of the picture's size, or of `page`, with the picture on it."""
    image = Image.fromarray(np.asarray(pixels).round().astype(np.uint8))
    image.save(bench.work / file)
    bench.new(*(page or image.size), background="transparent")
    bench.place_image(name=name, path=file, **placement)


def coordinates(width=200, height=200):
    """Red is x and green is y."""
    y, x = np.indices((height, width))
    return np.dstack([x, y, np.zeros_like(x)])


def disc(width, height, centre, radius):
    """How much of each pixel a disc covers."""
    y, x = np.indices((height, width)) + 0.5
    return (radius + 0.5 - np.hypot(x - centre[0], y - centre[1])).clip(0, 1)


def over(ground, coverage, colour, noise=0):
    mixed = np.multiply(ground, 1 - coverage[..., None]) + np.multiply(colour, coverage[..., None])
    return (mixed + np.random.default_rng(1).normal(0, noise, mixed.shape)).clip(0, 255)


def opaque_box(pixels):
    rows, columns = np.nonzero(pixels[..., 3] > 127)
    return [columns.min(), rows.min(), columns.max() + 1 - columns.min(), rows.max() + 1 - rows.min()]
