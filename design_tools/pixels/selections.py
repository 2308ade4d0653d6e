"""Choosing pixels by colour, brightness or connection, and tidying the choice. 255 is chosen."""

from collections.abc import Sequence

import cv2
import numpy as np
import numpy.typing as npt

from design_tools.document.geometry import Box, Point
from design_tools.document.paint import Picture
from design_tools.pixels.lab import lab_of_levels
from design_tools.pixels.planes import to_bytes
from design_tools.render.surface import Pixels, to_pillow

Floats = npt.NDArray[np.float32]
Flags = npt.NDArray[np.bool_]


def size_for(picture: Picture, side: int) -> tuple[int, int]:
    """The picture's size once its longer side is at most `side`."""
    shrink = min(1, side / max(picture.width, picture.height))
    return max(1, round(picture.width * shrink)), max(1, round(picture.height * shrink))


def bounds_of(chosen: Flags) -> Box:
    """In the array's unit square."""
    (x, y, width, height), (tall, wide) = cv2.boundingRect(chosen.astype(np.uint8)), chosen.shape
    return Box(x / wide, y / tall, width / wide, height / tall)


def index_of(point: Point, shape: tuple[int, ...]) -> tuple[int, int]:
    """The column and row of a point in an array's unit square."""
    return min(max(0, int(point[0] * shape[1])), shape[1] - 1), min(max(0, int(point[1] * shape[0])), shape[0] - 1)


def window_of(box: Box, shape: tuple[int, ...]) -> tuple[slice, slice]:
    """The rows and columns, at least one of each, under a box in an array's unit square."""
    (left, top), (right, bottom) = (index_of(corner, shape) for corner in box.corners[::2])
    return slice(top, bottom + 1), slice(left, right + 1)


def straight_rgb(pixels: Pixels) -> Pixels:
    return pixels if pixels.shape[2] == 3 else np.array(to_pillow(pixels).convert("RGB"))


def to_shares(levels: Pixels) -> Floats:
    result: Floats = np.divide(levels, 255, dtype=np.float32)
    return result


def lab(pixels: Pixels) -> Floats:
    return lab_of_levels(straight_rgb(pixels))


def colour_distance(colours: Floats, colour: Floats) -> Floats:
    result: Floats = np.sqrt(np.square(colours - colour) @ np.ones(3, np.float32))
    return result


def up_to(distance: Floats, limit: float, softness: float) -> Floats:
    """1 as far as `limit`, falling to 0 over `softness` more."""
    return ((limit + 1e-2 - distance) / max(softness, 1e-3) + 1).clip(0, 1)


def by_colour(pixels: Pixels, rgb: tuple[int, int, int], tolerance: float, softness: float) -> Pixels:
    return to_bytes(up_to(colour_distance(lab(pixels), lab(np.array([[rgb]], np.uint8))), tolerance, softness))


def by_luminance(pixels: Pixels, low: float, high: float, softness: float) -> Pixels:
    grey = cv2.cvtColor(straight_rgb(pixels), cv2.COLOR_RGB2GRAY)
    levels = np.arange(256, dtype=np.float32) * np.float32(100 / 255)
    result: Pixels = to_bytes(up_to(levels, high, softness) * up_to(-levels, -low, softness))[grey]
    return result


def connected(chosen: Flags, column: int, row: int) -> Flags:
    """The part of `chosen` that a pixel in it touches."""
    filled = chosen.astype(np.uint8)
    cv2.floodFill(filled, None, (column, row), 2)
    result: Flags = (filled == 2) & chosen
    return result


def by_flood(pixels: Pixels, seeds: Sequence[Point], tolerance: float) -> Pixels:
    """What is joined to each seed by colours near the seed's own. A pixel that the edge crosses is partly chosen."""
    colours, result = lab(pixels), np.zeros(pixels.shape[:2], np.float32)
    for column, row in (index_of(seed, pixels.shape) for seed in seeds):
        distance = colour_distance(colours, colours[row, column])
        area = connected(distance <= tolerance + 1e-2, column, row)
        rim = cv2.dilate(area.astype(np.uint8), np.ones((3, 3))) > 0
        beyond = cv2.dilate(distance, np.ones((3, 3))).clip(1e-3)
        np.maximum(result, np.where(area, 1, rim * (1 - distance / beyond)), out=result)
    return to_bytes(result)


def grown(chosen: Pixels, by: float) -> Pixels:
    """Moves the edge out by this many pixels, or in if it is negative."""
    if by < 0:
        return 255 - grown(255 - chosen, -by)
    if by <= 4:  # keeps soft edges soft
        reach = 2 * round(by) + 1
        result: Pixels = cv2.dilate(chosen, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (reach, reach)))
        return result
    gap = cv2.distanceTransform((chosen < 128).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    return np.maximum(chosen, to_bytes(by + 1 - gap))


def smoothed(chosen: Pixels, radius: float) -> Pixels:
    """Rounds off corners, specks and pinholes smaller than the radius, and leaves the edge crisp."""
    return to_bytes((softened(to_shares(chosen), radius) - 0.5) * max(1, 2 * radius) + 0.5)


def softened(values: Floats, radius: float) -> Floats:
    """A Gaussian blur whose cost does not follow its radius."""
    (tall, wide), shrink = values.shape[:2], max(1, radius / 4)
    small = cv2.resize(
        values, (max(1, round(wide / shrink)), max(1, round(tall / shrink))), interpolation=cv2.INTER_AREA
    )
    result: Floats = cv2.resize(cv2.GaussianBlur(small, (0, 0), max(radius / shrink, 1e-2)), (wide, tall))
    return result
