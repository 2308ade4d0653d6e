"""Filters that move pixels about. They work on premultiplied pixels, so that clear ones add no colour."""

import math
from collections.abc import Callable

import cv2
import numpy as np

from design_tools.document import filters as nodes
from design_tools.document.geometry import Matrix, rotation, scaling, translation
from design_tools.formats.raster_reader import picture_pixels
from design_tools.pixels.planes import mixed, solid, to_bytes
from design_tools.pixels.resampling import FINEST_CELL, by_cells, gaussian, noise, warped
from design_tools.pixels.stage import Stage, coordinates
from design_tools.render.surface import Pixels

MOST_DOUBLINGS = 10
BLOCK = 1024


def moved(pixels: Pixels, step: nodes.Movement, stage: Stage) -> Pixels:
    match step:
        case nodes.GaussianBlur():
            return gaussian(pixels, step.radius * stage.scale)
        case nodes.MotionBlur():
            dx, dy = rotation(step.angle).point(step.distance, 0)
            return smeared(pixels, stage, step.distance, lambda t: translation(dx * t, dy * t))
        case nodes.RadialBlur():
            return radial_blur(pixels, step, stage)
        case nodes.TiltShift():
            return tilt_shift(pixels, step, stage)
        case nodes.Pixelate():
            is_unseen = step.size * stage.scale < FINEST_CELL
            return pixels if is_unseen else by_cells(pixels, stage, step.size, lambda cells: cells.pixels)
        case nodes.Displace():
            return displaced(pixels, step, stage)
        case nodes.ChromaticAberration():
            return split_colors(pixels, step, stage)


def transformed(array: Pixels, stage: Stage, change: Matrix) -> Pixels:
    """`change` acts in the layer's space."""
    return warped(array, stage.matrix @ change @ stage.matrix.inverse(), array.shape)


def about(stage: Stage, center: tuple[float, float], change: Matrix) -> Matrix:
    x, y = stage.box.x + center[0] * stage.box.width, stage.box.y + center[1] * stage.box.height
    return translation(x, y) @ change @ translation(-x, -y)


def smeared(pixels: Pixels, stage: Stage, travel: float, motion: Callable[[float], Matrix]) -> Pixels:
    """The mean over a motion from -0.5 to 0.5. Each pass doubles the number of positions."""
    for doubling in range(min(MOST_DOUBLINGS, math.ceil(math.log2(max(travel * stage.scale, 1))))):
        one, other = (transformed(pixels, stage, motion(way * 0.25 / 2**doubling)) for way in (1, -1))
        pixels = np.asarray(cv2.addWeighted(one, 0.5, other, 0.5, 0), np.uint8)
    return pixels


def radial_blur(pixels: Pixels, step: nodes.RadialBlur, stage: Stage) -> Pixels:
    def motion(t: float) -> Matrix:
        zoom = math.exp(step.amount * t / 100)
        return about(stage, step.center, rotation(step.amount * t) if step.kind == "spin" else scaling(zoom, zoom))

    return smeared(pixels, stage, 2 * step.reach(stage.box), motion)


def tilt_shift(pixels: Pixels, step: nodes.TiltShift, stage: Stage) -> Pixels:
    """The blur grows from the band's edge to its full radius over a quarter of the height."""
    center, height = stage.unit().point(*step.center), stage.box.height or 1
    band = translation(*center) @ stage.matrix._replace(e=0, f=0) @ rotation(step.angle) @ scaling(height, height)
    depth = (np.abs(coordinates(band, pixels.shape)[1]) - step.band / 2) * 4
    result = pixels
    for before, share in ((0, 0.25), (0.25, 0.5), (0.5, 1)):
        amount = np.broadcast_to(to_bytes((depth - before) / (share - before)), pixels.shape[:2])
        result = mixed(result, gaussian(pixels, share * step.radius * stage.scale), amount)
    return result


def displaced(pixels: Pixels, step: nodes.Displace, stage: Stage) -> Pixels:
    result, (a, b, c, d, _, _) = np.empty_like(pixels), stage.matrix
    margin = math.ceil(step.reach(stage.box) * stage.scale) + 2
    for top, left in np.ndindex(math.ceil(len(pixels) / BLOCK), math.ceil(pixels.shape[1] / BLOCK)):
        y, x = top * BLOCK, left * BLOCK
        block, here = result[y : y + BLOCK, x : x + BLOCK], stage.moved(-x, -y)
        if step.map:
            picture = picture_pixels(step.map, *(round(side * stage.scale) for side in stage.box[2:]))
            shown = solid(warped(picture, here.unit() @ scaling(1 / picture.shape[1], 1 / len(picture)), block.shape))
            across, down = ((shown[..., channel] - np.float32(128)) / 128 for channel in (0, 1))
        else:
            across, down = (np.tanh(noise(here, step.size, 2 * step.seed + n, block.shape, True) / 2) for n in (0, 1))
        first_y, first_x = max(0, y - margin), max(0, x - margin)
        xs, ys = coordinates(translation(first_x - x + 0.5, first_y - y + 0.5), block.shape)
        sources = xs + (a * across + c * down) * step.amount, ys + (b * across + d * down) * step.amount
        source = pixels[first_y : y + BLOCK + margin, first_x : x + BLOCK + margin]
        block[:] = cv2.remap(source, sources[0], sources[1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return result


def split_colors(pixels: Pixels, step: nodes.ChromaticAberration, stage: Stage) -> Pixels:
    """Red goes one way and blue the other, each taking its transparency along."""

    def shift(plane: Pixels, way: int) -> Pixels:
        if step.angle is not None:
            return transformed(plane, stage, translation(*rotation(step.angle).point(way * step.amount, 0)))
        zoom = (1 + min(1, 2 * step.amount / (math.hypot(stage.box.width, stage.box.height) or 1))) ** way
        return transformed(plane, stage, about(stage, nodes.CENTER, scaling(zoom, zoom)))

    red, green, blue, alpha = (np.asarray(plane, np.uint8) for plane in cv2.split(pixels))
    if alpha.min() < 255:
        alpha = np.maximum(alpha, np.maximum(shift(alpha, 1), shift(alpha, -1)))
    return np.asarray(cv2.merge([shift(red, 1), green, shift(blue, -1), alpha]), np.uint8)
