"""Finding what a picture is of, with no model."""

from functools import lru_cache

import cv2
import numpy as np
import numpy.typing as npt

from design_tools.document.geometry import Box
from design_tools.document.layers import Image
from design_tools.document.masks import WHOLE
from design_tools.document.paint import Picture
from design_tools.formats.raster_reader import picture_grey, picture_pixels
from design_tools.pixels.selections import Floats, bounds_of, lab, size_for
from design_tools.render.surface import Pixels

SIDE = 160


def find_subject(layer: Image) -> Box:
    """In the unit square of the whole picture. A cut-out's subject is what is left of it."""
    for mask in layer.masks:
        if mask.on_picture and mask.box == WHOLE and isinstance(mask.source, Picture):
            shown = (picture_grey(mask.source, *size_for(mask.source, 400)) > 127) != mask.inverted
            if shown.any() and not shown.all():
                return bounds_of(shown)
    return subject_of(layer.picture)


@lru_cache(256)
def subject_of(picture: Picture) -> Box:
    pixels = picture_pixels(picture, *size_for(picture, SIDE))
    if 0 < (opaque := pixels[..., 3] > 127).mean() < 0.9:
        return bounds_of(opaque)
    weight = saliency(pixels) * (0.35 + detail(pixels)) * (1 + skin(pixels))
    if weight.max() < 0.05:
        return WHOLE
    weight = np.where(weight > 0.25 * np.quantile(weight, 0.998), weight, 0) ** 2
    (left, right), (top, bottom) = (middle_part(weight.sum(axis)) for axis in (0, 1))
    across, down = 0.06 * (right - left), 0.06 * (bottom - top)  # extremities carry little weight
    return Box(left - across, top - down, right - left + 2 * across, bottom - top + 2 * down).overlap(WHOLE)


def middle_part(weights: Floats) -> tuple[float, float]:
    """Where 1% and 99% of the weight lie, as shares of the length."""
    first, last = np.searchsorted(np.cumsum(weights) / weights.sum(), [0.01, 0.99])
    return int(first) / len(weights), min(1, (int(last) + 1) / len(weights))


def saliency(pixels: Pixels) -> Floats:
    """From 0 to 1: how much each pixel is both walled off from the picture's border and unlike it."""
    colours = cv2.GaussianBlur(lab(pixels), (0, 0), 0.8)
    return scaled(scaled(barrier_distance(colours), 10) + scaled(border_contrast(colours)))


def scaled(values: Floats, faintest: float = 1) -> Floats:
    """At most 1. A peak under `faintest` is only noise, and stays small."""
    result: Floats = values / max(float(values.max()), faintest)
    return result


def barrier_distance(colours: Floats) -> Floats:
    """The least range of colour that a path from the border must cross, by raster scans (Zhang et al., 2015)."""
    distance = np.zeros(colours.shape, np.float32)
    distance[1:-1, 1:-1] = np.inf
    planes = colours, colours.copy(), colours.copy(), distance
    for turn in range(8):
        value, high, low, least = (np.rot90(plane, turn) for plane in planes)
        for row in range(1, len(value) - 1):
            upper, lower = np.maximum(high[row - 1], value[row]), np.minimum(low[row - 1], value[row])
            better = upper - lower < least[row]
            for plane, new in ((high, upper), (low, lower), (least, upper - lower)):
                np.copyto(plane[row], new, where=better)
    result: Floats = distance.sum(2)
    return result


def border_contrast(colours: Floats) -> Floats:
    """Colour distance from the four borders. The most unlike border is left out, since the subject may touch it."""
    rim, maps = max(1, min(colours.shape[:2]) // 14), []
    for strip in (colours[:rim], colours[-rim:], colours[:, :rim], colours[:, -rim:]):
        samples = strip.reshape(-1, 3)
        centred = samples - samples.mean(0)
        precision = np.linalg.inv(centred.T @ centred / len(samples) + 25 * np.eye(3))
        offsets = colours - samples.mean(0)
        maps.append(scaled(np.sqrt(((offsets @ precision) * offsets).sum(2).clip(0))))
    result: Floats = (np.sum(maps, 0) - np.max(maps, 0)).astype(np.float32)
    return result


def detail(pixels: Pixels) -> Floats:
    """From 0 to 1: how sharp the picture is around each pixel. Photographers focus on the subject."""
    edges = np.abs(cv2.Laplacian(lab(pixels)[..., 0].copy(), cv2.CV_32F))
    return scaled(cv2.GaussianBlur(edges, (0, 0), max(pixels.shape) / 30))


def skin(pixels: Pixels) -> npt.NDArray[np.bool_]:
    """Every skin tone has much the same hue, whatever its lightness."""
    light, red, yellow = cv2.split(lab(pixels))
    hue, chroma = np.degrees(np.arctan2(yellow, red)), np.hypot(red, yellow)
    result: npt.NDArray[np.bool_] = (hue > 30) & (hue < 75) & (chroma > 10) & (chroma < 40) & (light > 22)
    return result
