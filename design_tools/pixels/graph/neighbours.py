"""Primitives that read the pixels around each one. OpenCV does these several times as fast as Skia does on a CPU."""

from itertools import product

import cv2
import numpy as np

from design_tools.document.filter_graph import FeConvolveMatrix, FeDisplacementMap, FeMorphology
from design_tools.document.geometry import Box, Matrix, Point
from design_tools.pixels.graph.plan import WIDEST_MORPHOLOGY, carried
from design_tools.pixels.planes import shrinking
from design_tools.render.surface import Patch, Pixels, blank, cropped

TILE = 256  # pixels along a side; the float copies that displacement needs stay in the processor's cache


def steps_for(sigma: float, side: int) -> tuple[int, float]:
    """How many times smaller to blur, and the sigma there. A blur far wider than the pixels leaves nothing of them."""
    step, left = shrinking(sigma)
    return (step, left) if step <= side else (side, min(sigma / side, 255))


def blurred(pixels: Pixels, sigmas: Point) -> Pixels:
    """Clear beyond the edges."""
    height, width = pixels.shape[:2]
    (across, wide), (down, tall) = steps_for(sigmas[0], width), steps_for(sigmas[1], height)
    if across * down > 1:
        pixels = cv2.copyMakeBorder(pixels, down, down + -height % down, across, across + -width % across, 0)
        small = cv2.resize(pixels, None, fx=1 / across, fy=1 / down, interpolation=cv2.INTER_AREA)
    else:
        small = pixels
    size = 2 * round(3 * wide) + 1, 2 * round(3 * tall) + 1
    small = cv2.GaussianBlur(small, size, sigmaX=wide or 1, sigmaY=tall or 1, borderType=cv2.BORDER_CONSTANT)
    if across * down == 1:
        return np.asarray(small)
    return np.ascontiguousarray(cv2.resize(small, pixels.shape[1::-1])[down : down + height, across : across + width])


def warped(pixels: Pixels, matrix: Matrix, area: Box) -> Pixels:
    """`matrix` leads to an area whose corner is 0, 0."""
    a, b, c, d, e, f = Matrix(e=-0.5, f=-0.5) @ matrix @ Matrix(e=0.5, f=0.5)  # OpenCV counts from pixels' centres
    return np.asarray(cv2.warpAffine(pixels, np.array([[a, c, e], [b, d, f]], float), area.whole_pixels()[2:]))


def morphed(pixels: Pixels, step: FeMorphology, radii: Point) -> Pixels:
    wide, tall = (2 * min(int(radius + 0.5), WIDEST_MORPHOLOGY) + 1 for radius in radii)
    change = cv2.dilate if step.operator == "dilate" else cv2.erode
    for shape in ((1, wide), (tall, 1)):
        pixels = change(pixels, np.ones(shape, np.uint8), borderType=cv2.BORDER_CONSTANT, borderValue=(0, 0, 0, 0))
    return pixels


def straight(pixels: Pixels) -> Pixels:
    return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_mRGBA2RGBA))


def displaced(source: Patch, guide: Patch, step: FeDisplacementMap, matrix: Matrix) -> Pixels:
    """Over the guide's area. It reads between pixels, so that a rough edge is not also a jagged one."""
    rows = np.zeros((2, 5), np.float32)  # from the guide's channels to a move across and down
    for selector, along in ((step.x_channel_selector, matrix[:2]), (step.y_channel_selector, matrix[2:4])):
        rows[:, "RGBA".index(selector)] += np.multiply(along, step.scale / 255)
        rows[:, 4] -= np.multiply(along, step.scale / 2)
    result, grid = blank(guide.box), np.dstack(np.meshgrid(*[np.arange(TILE, dtype=np.float32)] * 2))
    for y, x in product(range(guide.y, int(guide.box.bottom), TILE), range(guide.x, int(guide.box.right), TILE)):
        tile = cropped(guide, Box(x, y, TILE, TILE))
        if (near := cropped(source, carried(tile.box, step, matrix).grown(2))).pixels.size:
            corner = np.array([[0, 0, 0, 0, x - near.x], [0, 0, 0, 0, y - near.y]], np.float32)
            places = cv2.transform(straight(tile.pixels).astype(np.float32), rows + corner)
            places += grid[: len(places), : places.shape[1]]
            cropped(result, tile.box).pixels[:] = cv2.remap(near.pixels, places, None, cv2.INTER_LINEAR)
    return result.pixels


def convolved(pixels: Pixels, step: FeConvolveMatrix) -> Pixels:
    (wide, tall), (x, y) = map(int, step.order), step.target or (0, 0)
    divisor = step.divisor or round(sum(step.kernel_matrix), 6) or 1
    kernel = np.reshape(step.kernel_matrix[::-1], (tall, wide)) / divisor
    edge = {"duplicate": cv2.BORDER_REPLICATE, "wrap": cv2.BORDER_WRAP, "none": cv2.BORDER_CONSTANT}[step.edge_mode]
    padded = cv2.copyMakeBorder(straight(pixels) if step.preserve_alpha else pixels, y, tall, x, wide, edge)
    sums = cv2.filter2D(padded, -1, kernel, anchor=(0, 0), delta=255 * step.bias)[: len(pixels), : pixels.shape[1]]
    if step.preserve_alpha:
        return np.asarray(cv2.cvtColor(np.dstack([sums[..., :3], pixels[..., 3]]), cv2.COLOR_RGBA2mRGBA))
    return np.asarray(np.minimum(sums, sums[..., 3:]))
